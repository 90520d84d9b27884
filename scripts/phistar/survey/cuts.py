"""The one step that turns a catalogue into a sample."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from phistar.arrays import Flags, Floats
from phistar.errors import PhistarError
from phistar.io.catalogue import Catalogue
from phistar.settings.measurements import LOWEST_REDSHIFT, Limits
from phistar.settings.sample import SampleSettings
from phistar.survey import checks, observables
from phistar.survey.completeness import (
    check_imaging_table,
    imaging_completeness,
    redshift_completeness,
    sky_completeness,
)
from phistar.survey.cosmology import tabulate_distances
from phistar.survey.evolution import Evolution
from phistar.survey.footprint import Footprint
from phistar.survey.kcorrection import k_curves
from phistar.survey.masks import make_footprint
from phistar.survey.sample import Sample
from phistar.survey.sed_fit import SedFits, fit_seds
from phistar.survey.selection import Selection
from phistar.survey.unstated_cuts import check_limits_filled


@dataclass(frozen=True)
class Selected:
    """The result of `select`.

    Attributes
    ----------
    rows
        The rows of the catalogue that pass every cut.
    sample
        The same galaxies in the same order, or None if the survey has no `limits`.
    cuts
        The description of each cut in order, with the number of rows left after it.
    """

    rows: Catalogue
    sample: Sample | None
    cuts: list[tuple[str, int]]


class _Cuts:
    """The rows that are left. Arrays keep the catalogue's length until the last cut is made."""

    def __init__(self, catalogue: Catalogue) -> None:
        self.source = catalogue.source
        self.kept = np.ones(len(catalogue), dtype=bool)
        self.log: list[tuple[str, int]] = []
        self.require("in the catalogue", self.kept)

    def require(self, name: str, passes: Flags) -> None:
        self.kept = self.kept & passes
        self.log.append((name, int(self.kept.sum())))
        if not self.kept.any():
            raise PhistarError(f"{self.source}: the sample is empty: no row is left {name}")


def select(table: Any, settings: SampleSettings, *, seds: SedFits | None = None) -> Selected:
    """Apply a survey's cuts, and compute its weights, luminosities and visible ranges.

    The targets are the rows that meet `cuts` and lie within the flux limits and the footprint.
    Redshift completeness is measured on them. The sample keeps those with near < z ≤ far, a
    positive weight and a K-correction. Each has the weight

        W = min(w / (C_im C_z), cap),

    where w is its `weight` column or 1, C_im the imaging completeness, and C_z the redshift
    success rate. If the survey has no `limits`, only its `cuts` apply.

    Parameters
    ----------
    table
        A `Catalogue`, a mapping of arrays, an astropy table, a DataFrame or a structured array.
    settings
        The survey, from `describe` or `load_survey`.
    seds
        The result of `fit_seds` for this table, if that has been run already.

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
    catalogue = observables.survey_rows(table, settings)
    cuts = _Cuts(catalogue)
    for condition in settings.cuts:
        cuts.require(f"with {condition}", catalogue.where(condition))
    if settings.limits is None:
        selected = Selected(catalogue.subset(cuts.kept), None, cuts.log)
    else:
        selected = _select_by_flux(catalogue, settings, settings.limits, cuts, seds)
    if settings.columns.id:
        checks.check_ids(settings, selected.rows, settings.columns.id)
    if selected.sample is not None:
        checks.check_repeated_rows(settings, catalogue.source, selected.sample)
        checks.check_fading(selected.sample)
        check_limits_filled(
            selected.sample, f"{catalogue.source}: the sample", settings.skip_checks
        )
    return selected


def make_sample(table: Any, settings: SampleSettings) -> Sample:
    """Select a survey's flux-limited sample from a table.

    This is `select`, without the catalogue's rows and the record of the cuts.

    Parameters
    ----------
    table
        A `Catalogue`, a mapping of arrays, an astropy table, a DataFrame or a structured array.
    settings
        The survey, from `describe` or `load_survey`, with `columns`, `limits` and `footprint`.

    Returns
    -------
    Sample
        The galaxies that pass the cuts, with their luminosities, weights and visible ranges.

    Raises
    ------
    PhistarError
        If the survey has no `limits`, or for any of the reasons of `select`.
    """
    sample = select(table, settings).sample
    if sample is None:
        raise PhistarError("a sample needs the survey's limits, columns and footprint")
    return sample


def _select_by_flux(
    catalogue: Catalogue,
    settings: SampleSettings,
    limits: Limits,
    cuts: _Cuts,
    seds: SedFits | None,
) -> Selected:
    ra, dec = observables.read_positions(catalogue, settings.columns)
    log_flux = observables.read_log_flux(catalogue, settings.columns)
    redshift = observables.read_redshifts(catalogue, settings, ra, dec)
    footprint = _cut_to_targets(settings, limits, cuts, ra, dec, log_flux)

    targets, has_redshift = cuts.kept, np.isfinite(redshift)
    if settings.completeness.is_measured and has_redshift[targets].all():
        raise PhistarError(
            f"{cuts.source}: every target has a redshift, so `completeness` has no loss to measure."
            " Keep the failures in the catalogue, and mark them by `reliable_redshift`, not `cuts`"
        )
    success = np.full(len(catalogue), np.nan)
    success[targets] = redshift_completeness(
        settings.completeness, catalogue.subset(targets), log_flux[targets], has_redshift[targets]
    )
    completeness = success * imaging_completeness(settings.completeness, catalogue)
    stated = observables.read_weights(catalogue, settings.columns, targets & has_redshift)
    uncapped = stated / np.maximum(completeness, 1e-300)
    if nside := settings.completeness.sky_nside:
        restored = np.where(has_redshift, 1 / np.maximum(success, 1e-300), 0)[targets]
        sky_map = sky_completeness(nside, ra[targets], dec[targets], np.nan_to_num(restored))
        footprint = footprint.with_map(sky_map)

    near, far = max(limits.redshift[0], LOWEST_REDSHIFT), limits.redshift[1]
    cuts.require("with a redshift", has_redshift)
    cuts.require(
        f"with {limits.redshift[0]:g} < z ≤ {far:g}", (redshift > near) & (redshift <= far)
    )
    cuts.require("with a weight", uncapped > 0)
    check_imaging_table(settings.completeness, catalogue, cuts.kept)
    if settings.k_correction.sed_fit:
        seds = seds or fit_seds(catalogue, settings)
        catalogue = catalogue.with_columns(seds.columns)
    usable_redshift = np.where(cuts.kept, redshift, near)
    curves = k_curves(
        settings.k_correction,
        catalogue,
        usable_redshift,
        far=far,
        kept=cuts.kept,
        fitted=seds.curves if seds else None,
    )
    cuts.require("with a K-correction", np.isfinite(curves.coefficients.sum(axis=1)))
    error = observables.read_log_flux_error(catalogue, settings.columns, cuts.kept)

    kept = cuts.kept
    coefficients = curves.coefficients[kept if len(curves.coefficients) > 1 else slice(None)]
    faint, bright = observables.flux_limits(limits)
    selection = Selection(
        redshift_range=(near, far),
        faint=faint,
        bright=bright,
        scale=observables.scale_of(settings),
        distances=tabulate_distances(settings.cosmology),
        footprint=footprint,
        evolution=Evolution(**settings.evolution.model_dump()),
        k_basis=curves.basis,
        mean_k_coefficients=coefficients.mean(axis=0),
    )
    sample = Sample.observe(
        selection,
        ra=ra[kept],
        dec=dec[kept],
        redshift=redshift[kept],
        log_flux=log_flux[kept],
        log_flux_error=None if error is None else error[kept],
        weight=np.minimum(uncapped[kept], settings.completeness.cap or np.inf),
        uncapped_weight=uncapped[kept],
        k_coefficients=coefficients,
    )
    if curves.rest_colour is not None:
        catalogue = catalogue.with_columns({"rest_colour": curves.rest_colour})
    return Selected(catalogue.subset(kept), sample, cuts.log)


def _cut_to_targets(
    settings: SampleSettings, limits: Limits, cuts: _Cuts, ra: Floats, dec: Floats, log_flux: Floats
) -> Footprint:
    """Keep the targets: the rows within the flux limits and footprint, with or without a z."""
    assert settings.footprint is not None
    measure = "flux" if limits.flux else "magnitude"
    faint, bright = observables.flux_limits(limits)
    cuts.require("with a position", np.isfinite(ra + dec))
    cuts.require(f"with a {measure}", np.isfinite(log_flux))
    # The margin keeps a value that equals a limit but for the rounding of a change of unit.
    within = (log_flux >= faint - 1e-12) & (log_flux <= bright + 1e-12)
    cuts.require(f"within the {measure} limits", within)
    checks.check_counts_at_limit(
        settings, cuts.source, log_flux[cuts.kept], faint, observables.scale_of(settings)
    )

    footprint = make_footprint(settings.footprint, (ra[cuts.kept], dec[cuts.kept]))
    inside = np.zeros(len(ra), dtype=bool)
    inside[cuts.kept] = footprint.contains(ra[cuts.kept], dec[cuts.kept])
    checks.check_mostly_inside(settings, cuts.source, inside[cuts.kept])
    cuts.require("inside the footprint", inside)
    checks.check_footprint_filled(settings, cuts.source, footprint, ra[inside], dec[inside])
    return footprint
