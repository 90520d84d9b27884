"""One sample from the galaxies of several fields (Avni & Bahcall 1980).

Where footprints overlap, a galaxy belongs to the deepest field whose limits it passes. So none is
counted twice, and no catalogue need be matched with another.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np

from phistar.arrays import Flags, Floats
from phistar.errors import PhistarError
from phistar.survey.cosmology import Distances
from phistar.survey.evolution import Evolution
from phistar.survey.field_cuts import FieldGalaxies
from phistar.survey.fields import Field, Limit, Photometry, shared_if_equal
from phistar.survey.limits import Measure
from phistar.survey.sample import Sample
from phistar.survey.sectors import Sectors, divide_sky
from phistar.survey.selection import Selection

MAX_FRACTION_UNMEASURED = 0.02
UNSEEN = -99.0  # dex


def deepest_first(fields: Mapping[str, FieldGalaxies]) -> dict[str, FieldGalaxies]:
    """The `fields` in the order in which they claim a galaxy."""
    depth = {name: np.quantile(each.photometry.log_flux, 0.1) for name, each in fields.items()}
    return {name: fields[name] for name in sorted(fields, key=depth.__getitem__)}


def join_fields(fields: Mapping[str, FieldGalaxies], distances: Distances) -> tuple[Sample, Flags]:
    """The sample of all `fields` in turn, and which of its galaxies no earlier field claims."""
    parts = list(fields.values())
    if len({each.band for each in parts}) > 1:
        units = " and ".join(sorted({each.band.unit for each in parts}))
        raise PhistarError(f"fields: their fluxes are in {units}, which are different things")
    if len({each.error is None for each in parts}) > 1:
        raise PhistarError("fields: give errors in all of them, or in none")
    measures = [Measure()]
    for condition in (condition for each in parts for condition in each.conditions):
        measures += [condition.measure] * (condition.measure not in measures)
    near, far = zip(*(each.redshift_range for each in parts), strict=True)
    main, *others = (
        _joined(
            [_photometry(measure, name, each, distances, max(far)) for name, each in fields.items()]
        )
        for measure in measures
    )
    stated = [_as_field(each, measures) for each in parts]
    ra, dec, redshift, weight, uncapped = (
        np.concatenate([getattr(each, name) for each in parts])
        for name in ("ra", "dec", "redshift", "weight", "uncapped_weight")
    )

    footprint, sector, is_first = parts[0].footprint, None, np.ones(len(redshift), dtype=bool)
    conditions = [Field(limits=stated[0].limits[1:], detection=stated[0].detection)]
    names = list(fields)
    if len(parts) > 1:
        sky = divide_sky(
            [each.footprint for each in parts], lambda a, b: _are_slices(parts[a], parts[b])
        )
        footprint, conditions = sky.footprint, _without_overlaps(stated, sky)
        sector = np.concatenate(
            [sky.label(own, each.ra, each.dec) for own, each in enumerate(parts)]
        )
        names = [names[min(covering)] for covering in sky.areas]
        own = np.repeat(np.arange(len(parts)), [len(each.redshift) for each in parts])
        for place, field in enumerate(stated):
            is_covered = np.array([place in covering for covering in sky.areas])[sector]
            is_first &= ~(is_covered & (own > place) & field.admits(redshift, [main, *others]))

    selection = Selection(
        redshift_range=(min(near), max(far)),
        faint=min(each.limits[0].faint for each in stated),
        bright=max(each.limits[0].bright for each in stated),
        fields=tuple(conditions),
        sector_names=tuple(names),
        band=parts[0].band,
        scale=parts[0].band.luminosity,
        distances=distances,
        footprint=footprint,
        evolution=Evolution(**parts[0].settings.evolution.model_dump()),
        k_basis=main.k_basis,
        mean_k_coefficients=main.k_coefficients.mean(axis=0),
    )
    errors = [each.error for each in parts if each.error is not None]
    sample = Sample.observe(
        selection,
        ra=ra,
        dec=dec,
        redshift=redshift,
        log_flux=main.log_flux,
        log_flux_error=np.concatenate(errors) if errors else None,
        weight=weight,
        uncapped_weight=uncapped,
        k_coefficients=main.k_coefficients,
        other_bands=tuple(others),
        sector=sector,
    )
    return sample, is_first


def _are_slices(first: FieldGalaxies, second: FieldGalaxies) -> bool:
    """Whether two fields are separate ranges of redshift from one catalogue, over equal areas."""
    near, far = zip(first.redshift_range, second.redshift_range, strict=True)
    is_alike = (
        first.rows.source == second.rows.source and first.footprint.area == second.footprint.area
    )
    return is_alike and max(near) >= min(far)


def _photometry(
    measure: Measure, name: str, field: FieldGalaxies, distances: Distances, far: float
) -> Photometry:
    """A field's galaxies in a `measure`, which it may take another field's limits to cut."""
    advice = f"another field limits {measure}, so the galaxies of {name} need values of it too"
    try:
        found = measure.photometry(
            field.rows, field.settings, field.photometry, field.redshift, distances, far
        )
    except PhistarError as error:
        raise PhistarError(f"fields: {advice}: {error}") from None
    is_missing = np.isnan(found.log_flux)
    if is_missing.mean() > MAX_FRACTION_UNMEASURED:
        raise PhistarError(f"fields: {advice}, and {is_missing.sum()} have none")
    return replace(found, log_flux=np.where(is_missing, UNSEEN, found.log_flux), label=str(measure))


def _joined(parts: Sequence[Photometry]) -> Photometry:
    """Fields with different curves of K(z) get columns of their own in one basis."""
    bases: list[Floats] = []
    starts = []
    for part in parts:
        same = [place for place, basis in enumerate(bases) if np.array_equal(basis, part.k_basis)]
        bases += [] if same else [part.k_basis]
        starts.append(sum(basis.shape[1] for basis in bases[: same[0] if same else -1]))
    basis = np.hstack(bases)
    coefficients = np.zeros((sum(len(part.log_flux) for part in parts), basis.shape[1]))
    ends = np.cumsum([len(part.log_flux) for part in parts])[:-1]
    for rows, part, start in zip(np.split(coefficients, ends), parts, starts, strict=True):
        rows[:, start : start + part.k_basis.shape[1]] = part.k_coefficients
    log_flux = np.concatenate([part.log_flux for part in parts])
    return Photometry(log_flux, basis, shared_if_equal(coefficients).copy(), parts[0].label)


def _as_field(part: FieldGalaxies, measures: list[Measure]) -> Field:
    limits = tuple(Limit(measures.index(measure), *ends) for measure, *ends in part.conditions)
    table = part.detection and replace(part.detection[0], band=measures.index(part.detection[1]))
    return Field(detection=table).within(part.redshift_range, limits)


def _without_overlaps(stated: Sequence[Field], sky: Sectors) -> list[Field]:
    """In each sector, each field less what earlier ones claim, by inclusion and exclusion."""
    terms: dict[object, Field] = {}
    for sector, covering in enumerate(sky.areas):
        for own, area in covering.items():
            earlier = [stated[place] for place in covering if place < own]
            subsets = (
                each for size in range(len(covering)) for each in combinations(earlier, size)
            )
            for claiming in subsets:
                term = stated[own]
                for other in claiming:
                    term = term.within(other.redshift_range, other.limits)
                key = sector, term.redshift_range, term.limits, term.detection
                fraction = (-1) ** len(claiming) * area / sky.footprint.effective_area
                fraction += terms[key].area_fraction if key in terms else 0
                terms[key] = replace(term, sector=sector, area_fraction=fraction)
    return [
        each for each in terms.values() if abs(each.area_fraction) > 1e-15 and not each.is_empty
    ]
