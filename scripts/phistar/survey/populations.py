"""Named parts of a sample, such as red galaxies, or the sample in another magnitude."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from phistar.errors import PhistarError
from phistar.io.catalogue import Catalogue
from phistar.settings.checks import Check
from phistar.survey.sample import Sample
from phistar.survey.unstated_cuts import check_limits_filled, check_sky_filled, luminosity_cut


def with_derived_columns(rows: Catalogue, sample: Sample | None) -> Catalogue:
    """`rows` with the columns of their `sample` that a population's condition may use.

    These are `absolute_magnitude` (mag) or `log_luminosity` (log₁₀ νL_ν/L☉), and `sample_redshift`.
    """
    if sample is None:
        return rows
    scale = sample.selection.scale
    name = "absolute_magnitude" if scale.is_magnitude else "log_luminosity"
    derived = {name: scale.to_user(sample.log_luminosity), "sample_redshift": sample.redshift}
    return rows.with_columns(derived)


def select_population(
    rows: Catalogue,
    sample: Sample | None,
    *,
    where: str | None = None,
    magnitude: str | None = None,
    skip_checks: Collection[Check] = (),
) -> tuple[Catalogue, Sample | None]:
    """Choose a part of a sample by a condition, or take its luminosities from another magnitude.

    The limits and footprint stay the survey's, so a condition that cuts in redshift, flux or
    position is refused. One that cuts in luminosity is recorded as `selection.luminosity_cut`.

    Parameters
    ----------
    rows, sample
        The same galaxies as a catalogue and as a sample, as `select` returns them. `sample` is None
        for a survey without limits.
    where
        A condition on the columns of `rows`. With a sample it may also use `sample_redshift`, and
        `absolute_magnitude` (mag) or `log_luminosity` (log₁₀ νL_ν/L☉), as the survey is selected.
    magnitude
        A column or expression of apparent magnitudes, from which the luminosities are then taken.
        Visible ranges do not change, and rows without this magnitude are dropped.
    skip_checks
        The checks not to make: any of "empty_footprint", "flux_limit" and "redshift_limit".

    Returns
    -------
    rows : Catalogue
        The population's rows.
    sample : Sample or None
        Its galaxies, whose own mean K(z) is now the selection's.

    Raises
    ------
    PhistarError
        If the population is empty or fails a check, or if `magnitude` is given for a survey that is
        not selected by magnitude.
    """
    chosen = np.ones(len(rows), dtype=bool)
    if magnitude:
        if sample is None or not sample.selection.scale.is_magnitude:
            raise PhistarError("a population's `magnitude` needs a survey selected by magnitude")
        sample = sample.with_measured_flux(rows.magnitudes(magnitude) * -0.4)
        chosen &= np.isfinite(sample.log_luminosity)
    if where:
        chosen &= with_derived_columns(rows, sample).where(where)
    if not chosen.any():
        raise PhistarError(f"{rows.source}: the population with {where or magnitude} is empty")
    if sample is not None:
        part = replace(sample.subset(chosen).as_population(), row=np.arange(chosen.sum()))
        what = f"the population with {where or magnitude}"
        check_sky_filled(part, sample, what, skip_checks)
        check_limits_filled(part, what, skip_checks)
        cut = luminosity_cut(part, sample)
        sample = replace(part, selection=replace(part.selection, luminosity_cut=cut))
    return rows.subset(chosen), sample
