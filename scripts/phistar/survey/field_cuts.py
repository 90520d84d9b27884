"""The cuts that turn one field's catalogue into its galaxies."""

from dataclasses import dataclass, replace

import numpy as np

from phistar.arrays import Flags, Floats
from phistar.errors import PhistarError
from phistar.io.catalogue import Catalogue
from phistar.settings.checks import refuse
from phistar.settings.sample import SampleSettings
from phistar.survey import checks, observables
from phistar.survey.completeness import (
    check_imaging_table,
)
from phistar.survey.cosmology import Distances
from phistar.survey.detection import Detection
from phistar.survey.fields import Photometry, k_at
from phistar.survey.footprint import SQUARE_DEGREES, Footprint
from phistar.survey.kcorrection import KCurves, band_curves, k_curves
from phistar.survey.limits import (
    Condition,
    Measure,
    conditions_of,
    read_detection,
    without_distance,
)
from phistar.survey.masks import make_footprint
from phistar.survey.measures import band_scale
from phistar.survey.rounding import unrounded_limit
from phistar.survey.scale import FluxScale
from phistar.survey.sectors import BareArea
from phistar.survey.sed_bands import K_COLUMN
from phistar.survey.sed_fit import SedFits, fit_seds
from phistar.survey.weights import Targets, weigh

MAX_FRACTION_UNDETECTABLE = 0.05
FEWEST_TO_SHOW_INTENT = 30


class Cuts:
    """The rows that are left. Arrays keep the catalogue's length until the last cut is made."""

    def __init__(self, catalogue: Catalogue, field: str = "") -> None:
        self.source = f"{catalogue.source}, field {field}" if field else catalogue.source
        self.is_field, self._prefix = bool(field), f"{field}: " if field else ""
        self.kept = np.ones(len(catalogue), dtype=bool)
        self.log: list[tuple[str, int]] = []
        self.require("in the catalogue", self.kept)

    def require(self, name: str, passes: Flags) -> None:
        """Keep the rows that `passes` flags, and record how many are left under `name`."""
        self.kept = self.kept & passes
        self.log.append((self._prefix + name, int(self.kept.sum())))
        if not self.kept.any():
            raise PhistarError(f"{self.source}: the sample is empty: no row is left {name}")


@dataclass(frozen=True, eq=False, kw_only=True)
class FieldGalaxies:
    """The galaxies that one field selects, and its conditions.

    Attributes
    ----------
    rows, ra, dec, redshift, weight, uncapped_weight
        As in `Selected` and `Sample`.
    photometry, error, band
        The selection band's fluxes and K(z), their errors in dex, and its measure.
    conditions, redshift_range
        The sharp limits, among which are the ends of any detection table.
    detection
        That table, and what it is a function of.
    kept
        Which rows of the catalogue these are.
    corrections
        What was corrected without being asked for, in words, by name.
    """

    settings: SampleSettings
    rows: Catalogue
    ra: Floats
    dec: Floats
    redshift: Floats
    weight: Floats
    uncapped_weight: Floats
    photometry: Photometry
    error: Floats | None
    band: FluxScale
    footprint: Footprint
    conditions: list[Condition]
    redshift_range: tuple[float, float]
    detection: tuple[Detection, Measure] | None
    kept: Flags
    corrections: dict[str, str]


def select_field(
    catalogue: Catalogue,
    settings: SampleSettings,
    cuts: Cuts,
    distances: Distances,
    *,
    farthest: float,
    seds: SedFits | None = None,
) -> FieldGalaxies:
    """Cut a `catalogue` as `select` describes, by the `settings` of one field.

    K-corrections must hold out to z = `farthest`, the end of the whole survey.
    """
    source = observables.selection_band(settings)
    band = band_scale(settings.band, observables.flux_unit(catalogue, source))
    band = replace(band, is_absolute=settings.measure == "absolute_magnitude")
    ra, dec = observables.read_positions(catalogue, settings.columns)
    log_flux = observables.read_log_flux(catalogue, source)
    redshift = observables.read_redshifts(catalogue, settings, ra, dec)
    conditions = conditions_of(settings, catalogue)
    if settings.has_positions:
        cuts.require("with a position", np.isfinite(ra + dec))
    corrections = {}
    if rounded := unrounded_limit(log_flux, cuts.kept, conditions[0].faint, band):
        limit, log_flux = rounded
        if limit != conditions[0].faint:
            corrections["rounding"] = (
                f"The values are rounded, so the limit is {band.to_user(limit):.6g} {band.unit}"
            )
            conditions[0] = conditions[0]._replace(faint=limit)
    _cut_in_flux(catalogue, settings, cuts, conditions, log_flux, band)
    footprint = cut_to_footprint(settings, cuts, ra, dec)
    among = cuts.kept
    targets = Targets(
        catalogue.subset(among),
        ra[among],
        dec[among],
        log_flux[among],
        np.isfinite(redshift[among]),
    )
    uncapped = np.zeros(len(catalogue))
    uncapped[among], footprint, reweighted = weigh(targets, settings, footprint)

    near, far = settings.redshift_range
    assert settings.limits is not None
    depth, symbol = ("distance", "D/Mpc") if settings.limits.distance else ("redshift", "z")
    low, high = getattr(settings.limits, depth)
    cuts.require(f"with a {depth}", np.isfinite(redshift))
    cuts.require(f"with {low:g} < {symbol} ≤ {high:g}", (redshift > near) & (redshift <= far))
    cuts.require("with a weight", uncapped > 0)
    check_imaging_table(settings.completeness, catalogue, cuts.kept)
    redshift = np.where(cuts.kept, redshift, near)
    catalogue, curves = _k_curves(
        catalogue, settings, cuts, (redshift, log_flux), band, farthest, seds
    )
    curves = band_curves(curves, band.unit, distances)
    if band.is_absolute:
        curves = KCurves(without_distance(distances), np.ones((1, 1)))
    photometry = Photometry(log_flux, curves.basis, curves.coefficients)

    def measured(measure: Measure) -> Floats:
        return measure.photometry(
            catalogue, settings, photometry, redshift, distances, far
        ).log_flux

    for condition in conditions[1:]:
        if condition.measure.is_absolute:
            cuts.require(
                "within the absolute magnitude limits", condition.holds(measured(condition.measure))
            )
        elif (
            condition.measure.other
            and not (known := np.isfinite(measured(condition.measure)))[cuts.kept].all()
        ):
            cuts.require(f"with a K-correction in {condition.measure}", known)
    detection = None
    if settings.completeness.detection:
        table, ends = read_detection(settings, catalogue)
        _cut_to_detectable(settings, cuts, table, ends, redshift, measured(ends.measure))
        conditions, detection = [*conditions, ends], (table, ends.measure)
        near, far = max(near, table.redshifts[0]), min(far, table.redshifts[-1])

    kept = cuts.kept
    stated_error = settings.columns.flux_error or settings.columns.magnitude_error
    error = observables.read_log_flux_error(catalogue, source, stated_error, kept)
    return FieldGalaxies(
        settings=settings,
        rows=catalogue.subset(kept),
        ra=ra[kept],
        dec=dec[kept],
        redshift=redshift[kept],
        weight=np.minimum(uncapped[kept], settings.completeness.cap or np.inf),
        uncapped_weight=uncapped[kept],
        photometry=photometry.subset(kept),
        error=None if error is None else error[kept],
        band=band,
        footprint=footprint,
        conditions=conditions,
        redshift_range=(float(near), float(far)),
        detection=detection,
        kept=kept,
        corrections=corrections | reweighted,
    )


def _cut_in_flux(
    catalogue: Catalogue,
    settings: SampleSettings,
    cuts: Cuts,
    conditions: list[Condition],
    log_flux: Floats,
    band: FluxScale,
) -> None:
    """Make the cuts that need no redshift."""
    name = settings.measure.replace("_", " ")
    cuts.require(f"with {'an' if band.is_absolute else 'a'} {name}", np.isfinite(log_flux))
    cuts.require(f"within the {name} limits", conditions[0].holds(log_flux))
    for each in conditions[1:]:
        if not each.measure.is_absolute:
            values = each.measure.log_flux(catalogue, settings, log_flux)
            cuts.require(f"within the limits of {each.measure}", each.holds(values))


def cut_to_footprint(settings: SampleSettings, cuts: Cuts, ra: Floats, dec: Floats) -> Footprint:
    """Build the footprint, and add to `cuts` that `ra` and `dec` (deg) lie within it."""
    assert settings.footprint is not None
    if not settings.has_positions:
        area = (settings.footprint.area or np.nan) / SQUARE_DEGREES
        return BareArea(area=area, effective_area=area)
    footprint = make_footprint(settings.footprint, (ra[cuts.kept], dec[cuts.kept]))
    inside = np.zeros(len(ra), dtype=bool)
    inside[cuts.kept] = footprint.contains(ra[cuts.kept], dec[cuts.kept])
    # A footprint may choose a part of the catalogue, if enough galaxies show that they fill it.
    outside = np.count_nonzero(cuts.kept & ~inside)
    if inside.sum() < min(outside, FEWEST_TO_SHOW_INTENT) and not (cuts.is_field and inside.any()):
        cause = f"{cuts.source}: {outside} of {cuts.kept.sum()} galaxies lie outside the footprint"
        refuse(
            settings.skip_checks,
            "outside_footprint",
            f"{cause}; check its frame and the columns' units",
        )
    cuts.require("inside the footprint", inside)
    return footprint


def _k_curves(
    catalogue: Catalogue,
    settings: SampleSettings,
    cuts: Cuts,
    observed: tuple[Floats, Floats],
    band: FluxScale,
    farthest: float,
    seds: SedFits | None,
) -> tuple[Catalogue, KCurves]:
    """The selection band's K(z), and the catalogue with the columns that come of finding it."""
    redshift, log_flux = observed
    if fit := settings.k_correction.sed_fit:
        seds = seds or fit_seds(catalogue, settings, chosen=cuts.kept, farthest=farthest)
        catalogue = catalogue.with_columns(seds.columns)
        checks.check_sed_band(settings, catalogue, np.where(cuts.kept, log_flux, np.nan), band)
    fitted = seds.curves if seds else None
    curves = k_curves(
        settings.k_correction, catalogue, redshift, far=farthest, kept=cuts.kept, fitted=fitted
    )
    cuts.require("with a K-correction", np.isfinite(curves.coefficients.sum(axis=1)))
    added = {} if curves.rest_colour is None else {"rest_colour": curves.rest_colour}
    if fit:  # a poor fit has taken the mean K(z)
        added[K_COLUMN + fit.band] = k_at(curves.basis, curves.coefficients, redshift)
    return catalogue.with_columns(added), curves


def _cut_to_detectable(
    settings: SampleSettings,
    cuts: Cuts,
    table: Detection,
    ends: Condition,
    redshift: Floats,
    log_flux: Floats,
) -> None:
    is_covered = (redshift >= table.redshifts[0]) & (redshift <= table.redshifts[-1])
    detectable = (
        is_covered & ends.holds(log_flux) & (table.at(redshift, np.nan_to_num(log_flux)) > 0)
    )
    missed = np.flatnonzero(cuts.kept & ~detectable)
    if len(missed) > MAX_FRACTION_UNDETECTABLE * cuts.kept.sum():
        assert settings.completeness.detection is not None
        raise PhistarError(
            f"{cuts.source}: {settings.completeness.detection.file.name} gives {len(missed)} of "
            f"{cuts.kept.sum()} galaxies no chance of detection, such as row {missed[0] + 1}. "
            "Check its columns and units, extend it, or narrow the `limits` to where it holds"
        )
    cuts.require("with a chance of detection", detectable)
