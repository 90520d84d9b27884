"""The one step that turns a catalogue into a sample."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from phistar.arrays import Floats
from phistar.display import Tabulated
from phistar.errors import PhistarError, notify, require_known
from phistar.io.catalogue import WEIGHTS, Catalogue
from phistar.io.stacking import stack
from phistar.io.tables import read_catalogue
from phistar.settings.ignored import check_sample_keys
from phistar.settings.sample import SampleSettings
from phistar.survey import checks, observables
from phistar.survey.cosmology import Distances
from phistar.survey.field_cuts import Cuts, FieldGalaxies, cut_to_footprint, select_field
from phistar.survey.joining import deepest_first, join_fields
from phistar.survey.luminosity_cuts import with_luminosity_cut
from phistar.survey.quantity import read_quantity, with_known_complete
from phistar.survey.sample import Sample
from phistar.survey.sectors import is_placed
from phistar.survey.sed_fit import SedFits
from phistar.survey.unstated_cuts import check_selection
from phistar.survey.unstated_k import notice_unstated_k

MAX_FRACTION_WITHOUT_VOLUME = 0.01

Log = list[tuple[str, int]]


@dataclass(frozen=True)
class Selected(Tabulated):
    """The result of `select`.

    Attributes
    ----------
    rows
        The rows of the catalogue that pass every cut, with any weights.
    sample
        The same galaxies in the same order, or None if the survey has no `limits`.
    cuts
        The description of each cut in order, with the number of rows left after it.
    corrections
        What was corrected without being asked for, in words, by name.
    """

    rows: Catalogue
    sample: Sample | None
    cuts: list[tuple[str, int]]
    corrections: dict[str, str]


def select(
    table: Any,
    settings: SampleSettings,
    *,
    seds: SedFits | None = None,
    fields: Mapping[str, Any] | None = None,
    simulated: bool = False,
) -> Selected:
    """Apply a survey's cuts, and compute its weights, luminosities and visible ranges.

    The targets are the rows that meet `cuts` and lie within the flux limits and the footprint.
    Redshift completeness is measured on them. The sample keeps those with near < z ≤ far, a
    positive weight and a K-correction. Each has the weight

        W = min(w / (C_im C_z), cap),

    where w is its `weight` column or 1, C_im the imaging completeness, and C_z the redshift
    success rate. If the survey gives none of these, C_z is measured against flux and on the sky.
    If `cuts` remove the faintest or the brightest, that is recorded as `selection.luminosity_cut`.
    The limit of rounded magnitudes or fluxes is moved to the edge of the last value's cell. If the
    survey has no `limits`, only its `cuts`, footprint and weights apply. Each of its `fields` is
    cut on its own, and they are then joined.

    Parameters
    ----------
    table
        A `Catalogue`, a mapping of arrays, an astropy table, a DataFrame, a structured array or a
        `Path`. It may be None if every field has a catalogue of its own.
    settings
        The survey, from `describe` or `load_survey`.
    seds
        The result of `fit_seds` for this table, if that has been run already.
    fields
        Tables by the name of a field, in place of that field's `catalogue`.
    simulated
        Whether to mark the sample as simulated, even if `settings` have no `simulation`.

    Returns
    -------
    Selected
        The rows that pass, their sample, and the number left after each cut.

    Raises
    ------
    PhistarError
        If a column is missing or unusable, no row is left, or the galaxies contradict the stated
        limits or footprint. The survey's `skip_checks` can allow the last.

    References
    ----------
    Loveday et al. (2015), section 2, for the weights and their cap.
    """
    require_known("field", settings.fields, *fields or {})
    check_sample_keys(settings)
    own = {name: each.catalogue for name, each in settings.fields.items()} | dict(fields or {})
    parts, distances = settings.parts, observables.distances_of(settings)
    sharing = [name for name in parts if own.get(name) is None]
    if sharing and table is None:
        raise PhistarError(f"there is no catalogue for {' and '.join(sharing) or 'the survey'}")
    own |= dict.fromkeys(sharing, table)
    sharing = [name for name in sharing if parts[name].table == settings.table]
    common = _opened(table, settings) if sharing else None

    found, log, removed = {}, [], []
    for name, part in parts.items():
        source = common if name in sharing else _opened(own[name], part)
        catalogue = observables.survey_rows(source, part)
        cuts = Cuts(catalogue, name)
        for condition in part.cuts:
            cuts.require(f"with {condition}", catalogue.where(condition))
        failed = ~cuts.kept
        if settings.has_limits:
            farthest = max(each.redshift_range[1] for each in parts.values())
            found[name] = select_field(
                catalogue, part, cuts, distances, farthest=farthest, seds=seds
            )
            if failed.any():
                removed.append((found[name], catalogue.subset(failed)))
        rows = found[name].rows if found else _weighted(catalogue, part, cuts)
        if part.columns.id:
            checks.check_ids(part, rows, part.columns.id)
        log += cuts.log
    if not found:
        return Selected(rows, None, log, {})
    if settings.fields:
        _check_fields(found, sharing)
    rows, sample = _joined(deepest_first(found), distances, log)
    sample = with_luminosity_cut(sample, removed)
    if simulated or getattr(settings, "simulation", None):  # a whole `Survey` has the key
        sample = replace(sample, selection=replace(sample.selection, simulated=True))
    checks.check_repeated_rows(settings, rows.source, sample)
    by_field = {name: part.skip_checks for name, part in parts.items()}
    check_selection(sample, f"{rows.source}: the sample", settings.skip_checks, by_field)
    notice_unstated_k(found.values())
    corrections = {
        "_".join(filter(None, [key, name.replace(".", "_")])): text
        for name, each in found.items()
        for key, text in each.corrections.items()
    }
    return Selected(_with_weights(rows, sample.weight), sample, log, corrections)


def _weighted(catalogue: Catalogue, settings: SampleSettings, cuts: Cuts) -> Catalogue:
    """The rows of a survey without `limits`, which has only the weights that it states."""
    if settings.footprint:
        ra, dec = observables.read_positions(catalogue, settings.columns)
        cuts.require("with a position", np.isfinite(ra + dec))
        cut_to_footprint(settings, cuts, ra, dec)
    weight = observables.read_weights(catalogue, settings.columns, cuts.kept)
    if settings.columns.weight:
        cuts.require("with a weight", weight > 0)
    weight = np.minimum(weight[cuts.kept], settings.completeness.cap or np.inf)
    return _with_weights(catalogue.subset(cuts.kept), weight)


def _with_weights(rows: Catalogue, weight: Floats) -> Catalogue:
    return rows.with_columns({WEIGHTS: weight}) if np.any(weight != 1) else rows


def make_sample(
    table: Any, settings: SampleSettings, *, fields: Mapping[str, Any] | None = None
) -> Sample:
    """Select a survey's flux-limited sample from a table.

    This is `select`, without the catalogue's rows and the record of the cuts.

    Parameters
    ----------
    table
        A `Catalogue`, a mapping of arrays, an astropy table, a DataFrame or a structured array.
    settings
        The survey, from `describe` or `load_survey`, with `columns`, `limits` and `footprint`.
    fields
        Tables by the name of a field, in place of that field's `catalogue`.

    Returns
    -------
    Sample
        The galaxies that pass the cuts, with their luminosities, weights and visible ranges.

    Raises
    ------
    PhistarError
        If the survey has no `limits`, or for any of the reasons of `select`.
    """
    sample = select(table, settings, fields=fields).sample
    if sample is None:
        raise PhistarError("a sample needs the survey's limits, columns and footprint")
    return sample


def _opened(table: Any, settings: SampleSettings) -> Catalogue:
    if isinstance(table, Path):
        return read_catalogue(table, settings.expressions, table=settings.table)
    return Catalogue.of(table).for_columns(settings.expressions, settings.table)


def _check_fields(found: dict[str, FieldGalaxies], sharing: list[str]) -> None:
    """Refuse galaxies that two fields both hold, if one of them has only an area."""
    for name in sharing:
        field, others = found[name], [found[each] for each in sharing if each != name]
        if not is_placed(field.footprint) and any(
            np.any(field.kept & each.kept) for each in others
        ):
            raise PhistarError(
                f"field {name} has only an area, and shares rows with another field: tell them "
                "apart by `cuts`, or give its footprint"
            )


def _joined(
    found: dict[str, FieldGalaxies], distances: Distances, log: Log
) -> tuple[Catalogue, Sample]:
    """The rows and the sample of all fields, after the cuts that remain, which `log` gains."""
    sample, kept = join_fields(found, distances)
    rows = stack([each.rows for each in found.values()])
    if len(found) > 1:
        log += [("in all fields", len(kept)), ("counted once", int(kept.sum()))]
    if (is_pinned := kept & ~(sample.vmax > 0)).any():
        z, flux = sample.redshift[is_pinned][0], sample.log_flux[is_pinned][0]
        cause = (
            f"{rows.source}: {is_pinned.sum()} galaxies have no volume within the limits, such as "
            f"that at z = {z:g} with {sample.selection.band.apparent(flux)}"
        )
        if is_pinned.sum() > MAX_FRACTION_WITHOUT_VOLUME * len(kept) + 1:
            raise PhistarError(f"{cause}; check the limits")
        notify("no_volume", f"{cause}; they are left out")
        kept &= ~is_pinned
        log.append(("with a volume", int(kept.sum())))
    measured = [
        read_quantity(each.rows, quantity)
        for each in found.values()
        if (quantity := each.settings.quantity)
    ]
    if measured:
        if len({(each.scale.unit, each.error is None) for each in measured}) > 1:
            raise PhistarError(
                "fields: their quantities must share a unit, and all have errors or none"
            )
        values = np.concatenate([each.values for each in measured])
        errors = [each.error for each in measured if each.error is not None]
        kept &= np.isfinite(values)
        log.append((f"with {measured[0].scale.title}", int(kept.sum())))
    if not kept.all():
        rows, sample = rows.subset(kept), replace(sample.subset(kept), row=np.arange(kept.sum()))
    if measured:
        scale, stated = measured[0].scale, next(iter(found.values())).settings.quantity
        sample = sample.with_quantity(
            values[kept], scale, np.concatenate(errors)[kept] if errors else None
        )
        sample = with_known_complete(sample, stated)
    return rows, sample
