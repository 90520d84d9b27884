"""Named parts of a sample, such as red galaxies, or the sample in another magnitude."""

from collections.abc import Collection
from dataclasses import replace
from typing import Any

import numpy as np
from pydantic import ValidationError

from phistar.errors import PhistarError, notify
from phistar.io.catalogue import Catalogue
from phistar.settings.base import first_fault
from phistar.settings.checks import Check
from phistar.settings.sample import PopulationChoice
from phistar.survey.luminosity_cuts import luminosity_cut
from phistar.survey.quantity import read_other_band, read_quantity, with_known_complete
from phistar.survey.sample import Sample
from phistar.survey.unstated_cuts import check_selection

MAX_FRACTION_UNMEASURED = 0.01
_DERIVED_NAMES = {"M": "absolute_magnitude", "log_L": "log_luminosity", "log_x": "log_x"}


def with_derived_columns(rows: Catalogue, sample: Sample | None) -> Catalogue:
    """`rows` with the columns of their `sample` that a population or a pair may use.

    These are `sample_redshift`, `sample_distance` (the luminosity distance in Mpc), and what is
    measured: `absolute_magnitude` (mag), `log_luminosity` or `log_x`. A quantity leaves the
    selection band's luminosity there too, if its name is free.
    """
    if sample is None:
        return rows
    distance = sample.selection.distances.luminosity(sample.redshift)
    derived = {"sample_redshift": sample.redshift, "sample_distance": distance}
    for each in (sample.in_selection_band(), sample):
        scale = each.selection.scale
        derived[_DERIVED_NAMES[scale.name]] = scale.to_user(each.log_luminosity)
    return rows.with_columns(derived)


def select_population(
    rows: Catalogue, sample: Sample | None, *, skip_checks: Collection[Check] = (), **keys: Any
) -> tuple[Catalogue, Sample | None]:
    """Choose a part of a sample by a condition, or measure another quantity or band in it.

    The limits and footprint stay the survey's, so a condition that cuts in redshift, flux or
    position is refused. One that cuts in luminosity is recorded as `selection.luminosity_cut`.

    Parameters
    ----------
    rows, sample
        The same galaxies as a catalogue and as a sample, as `select` returns them. `sample` is None
        for a survey without limits.
    skip_checks
        The checks not to make: any of "empty_footprint", "flux_limit" and "redshift_limit".
    **keys
        The keys of a population in a survey file: `where`, a condition on the columns of `rows` and
        those of `with_derived_columns`; `quantity`; or `magnitude` or `flux`, with its error,
        `band` and `k_correction`; and `volume_fraction`. Visibility does not change, and rows that
        lack what is measured are dropped.

    Returns
    -------
    rows : Catalogue
        The population's rows.
    sample : Sample or None
        Its galaxies, whose own mean K(z) is now the selection's.

    Raises
    ------
    PhistarError
        If the population is empty or fails a check, or if its band has no K-correction.
    """
    try:
        choice = PopulationChoice.model_validate(keys)
    except ValidationError as error:
        raise PhistarError(first_fault(error)) from None
    if sample is None and (needy := set(choice.given(*dict(choice))) - {"where"}):
        raise PhistarError(f"a population's `{min(needy)}` needs a survey with `limits`")
    if sample is not None and choice.given("quantity", "magnitude", "flux", "band"):
        rows, sample = _measured(rows, sample, choice)
    chosen = np.ones(len(rows), dtype=bool)
    if choice.where:
        chosen = with_derived_columns(rows, sample).where(choice.where)
    what = f"the population with {choice.where}" if choice.where else "the population"
    if not chosen.any():
        raise PhistarError(f"{rows.source}: {what} is empty")
    if sample is None:
        return rows.subset(chosen), None

    part = replace(sample.subset(chosen).as_population(), row=np.arange(chosen.sum()))
    if choice.volume_fraction:  # it is not expected to fill the survey
        skip_checks = {*skip_checks, "empty_footprint", "redshift_limit"}
    if choice.where:
        check_selection(part, what, skip_checks)
    selection = replace(
        part.selection,
        luminosity_cut=luminosity_cut(part, sample.log_luminosity),
        volume_fraction=choice.volume_fraction or 1.0,
    )
    return rows.subset(chosen), replace(part, selection=selection)


def _measured(
    rows: Catalogue, sample: Sample, choice: PopulationChoice
) -> tuple[Catalogue, Sample]:
    if choice.quantity:
        found = read_quantity(with_derived_columns(rows, sample), choice.quantity)
    else:
        found = read_other_band(rows, sample, choice)
    is_known = np.isfinite(found.values)
    if not is_known.any():
        raise PhistarError(
            f"{rows.source}: the population is empty: no galaxy has its magnitude or flux"
        )
    if (lacking := np.mean(~is_known)) > MAX_FRACTION_UNMEASURED:
        notify(
            "unmeasured",
            f"{lacking:.0%} of the sample lack what this population measures, and are left out",
        )
    return rows.subset(is_known), with_known_complete(sample.with_quantity(*found), choice.quantity)
