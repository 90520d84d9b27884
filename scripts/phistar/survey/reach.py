"""Whether galaxies fill their selection: a cut that it does not state would bias every volume."""

from collections.abc import Collection
from dataclasses import replace
from typing import Any

import numpy as np

from phistar.survey.checks import MAX_SHARE_EMPTY, refuse, share_left_empty
from phistar.survey.sample import Sample
from phistar.survey.settings.sample import Check

MAX_MISSING, MAX_SHARE_MISSING = 25, 0.01
# Magnitudes that are rounded to 0.1 seem to lack 7% at the faint limit.
MAX_SHARE_MISSING_FAINT = 0.1
# In h⁻³ Mpc³. A smaller volume may be empty because it is a void.
LARGEST_VOID = 50_000
GALAXIES_TRIED = 4000
GALAXIES_PER_REGION, MOST_REGIONS = 50, 24


def check_limits_filled(sample: Sample, what: str, skipped: Collection[Check]) -> None:
    """Refuse galaxies that end short of a limit, beyond which many like them would be seen."""
    selection = sample.selection
    near, far = selection.redshift_range
    nearest, farthest = float(sample.redshift.min()), float(sample.redshift.max())
    tolerated = max(MAX_SHARE_MISSING, MAX_MISSING / len(sample))
    void = LARGEST_VOID * (100 / selection.distances.H0) ** 3
    for gap, kept in (((near, nearest), (nearest, far)), ((farthest, far), (near, farthest))):
        is_large = np.diff(selection.volume(gap))[0] > void
        if is_large and _share_lost(sample, redshift_range=kept) > tolerated:
            cause = (
                f"{what} has no galaxies at z = {gap[0]:.3g} to {gap[1]:.3g}: give a cut in "
                "redshift as `limits.redshift`, or as an analysis's `redshift`"
            )
            refuse(skipped, "redshift_limit", cause)
    for end, reached, allowed in (
        ("faint", float(sample.log_flux.min()), max(tolerated, MAX_SHARE_MISSING_FAINT)),
        ("bright", float(sample.log_flux.max()), tolerated),
    ):
        if _share_lost(sample, **{end: reached}) > allowed:
            cause = (
                f"{what} has no galaxies {end}er than {selection.scale.apparent(reached)}: "
                f"give that as the {end} one of the survey's `limits`"
            )
            refuse(skipped, "flux_limit", cause)


def check_sky_filled(part: Sample, whole: Sample, what: str, skipped: Collection[Check]) -> None:
    """Refuse a part of a sample that keeps to a part of its sky."""
    regions = min(len(part) // GALAXIES_PER_REGION, MOST_REGIONS)
    if regions < 2:
        return
    some = slice(None, None, len(whole) // GALAXIES_TRIED + 1)
    empty = share_left_empty((whole.ra[some], whole.dec[some]), regions, part.ra, part.dec)
    if empty > MAX_SHARE_EMPTY:
        cause = f"{what} leaves {empty:.0%} of the sky empty: give a field as the `footprint`"
        refuse(skipped, "empty_footprint", cause)


def _share_lost(sample: Sample, **narrower: Any) -> float:
    """The mean share of its Vmax that a galaxy with the mean K(z) loses under narrower limits."""
    selection = sample.selection
    some = sample.subset(np.arange(0, len(sample), len(sample) // GALAXIES_TRIED + 1))
    some = replace(some, k_coefficients=selection.mean_k_coefficients[None])
    whole, left = (
        some.with_selection(each).vmax for each in (selection, replace(selection, **narrower))
    )
    return float(np.mean((whole - left) / np.where(whole > 0, whole, np.inf)))
