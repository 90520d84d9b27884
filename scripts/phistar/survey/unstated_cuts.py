"""Detection of cuts that a sample's selection does not state, which would bias every volume.

In the checks, `what` names the galaxies in the PhistarError, and `skipped` are the checks to omit.
"""

from collections.abc import Callable, Collection
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from phistar.arrays import Floats
from phistar.resampling.regions import equal_area_regions
from phistar.settings.checks import Check, refuse
from phistar.survey.footprint import Positions
from phistar.survey.sample import Sample

MAX_FRACTION_EMPTY = 0.2
MAX_MISSING, MAX_FRACTION_MISSING = 25, 0.01
# Real surveys fade a little at their faint limit, which T_c reports.
MAX_FRACTION_MISSING_FAINT = 0.1
# In h⁻³ Mpc³. A smaller volume may be empty because it is a void.
LARGEST_VOID = 50_000
GALAXIES_TRIED = 4000
GALAXIES_PER_REGION, MOST_REGIONS = 50, 24
VALUES_AT_EDGE = 10


def check_limits_filled(sample: Sample, what: str, skipped: Collection[Check]) -> None:
    """Refuse a sample that ends sharply short of its limit in redshift or flux.

    The galaxies' own Vmax must predict over 25 more beyond the edge, and over 1% of the sample
    (10% at the faint limit). A gap in redshift must also be larger than a void.
    """
    if gap := _redshift_gap(sample):
        cause = (
            f"{what} has no galaxies at z = {gap[0]:.3g} to {gap[1]:.3g}. Volumes follow "
            "`limits.redshift`: narrow that, or replace the cut by an analysis's `redshift`"
        )
        refuse(skipped, "redshift_limit", cause)
    if beyond := _flux_gap(sample):
        cause = (
            f"{what} has no galaxies {beyond}. Volumes follow the survey's `limits`: narrow those, "
            "or leave out the cut that does this"
        )
        refuse(skipped, "flux_limit", cause)


def luminosity_cut(part: Sample, whole: Sample) -> tuple[float, float]:
    """The lowest and highest `log_luminosity` at which `part` ends sharply and `whole` goes on.

    An end without such a cut is −∞ or +∞.
    """
    cuts = []
    for sign, edge in zip((-1, 1), edges_of(part.log_luminosity), strict=True):
        expected = (float(np.sum(sign * (whole.log_luminosity - at) > 0)) for at in edge[:2])
        cuts.append(edge.outer if edge.missing(*expected) > MAX_MISSING else sign * np.inf)
    return cuts[0], cuts[1]


def check_sky_filled(part: Sample, whole: Sample, what: str, skipped: Collection[Check]) -> None:
    """Refuse a `part` that leaves over 20% of the sky of the `whole` sample all but empty."""
    if np.isnan(whole.ra).any():
        return
    some = slice(None, None, len(whole) // GALAXIES_TRIED + 1)
    regions = min(len(part) // GALAXIES_PER_REGION, MOST_REGIONS)
    if empty := fraction_left_empty((whole.ra[some], whole.dec[some]), regions, part.ra, part.dec):
        cause = f"{what} leaves {empty:.0%} of the sky empty: give a field as the `footprint`"
        refuse(skipped, "empty_footprint", cause)


def fraction_left_empty(tracers: Positions, regions: int, ra: Floats, dec: Floats) -> float:
    """The fraction of `regions` with under 5% of the mean number of galaxies at `ra`, `dec` (deg).

    The regions hold equal numbers of `tracers`, (ra, dec) in degrees. A fraction of 0.2 or less,
    which voids could explain, is returned as 0.
    """
    if regions < 2:
        return 0.0
    filled = np.bincount(equal_area_regions(*tracers, regions).label(ra, dec), minlength=regions)
    empty = float(np.mean(filled < 0.05 * filled.mean()))
    return empty if empty > MAX_FRACTION_EMPTY else 0.0


def _redshift_gap(sample: Sample) -> tuple[float, float] | None:
    selection = sample.selection
    near, far = selection.redshift_range
    first, last = edges_of(sample.redshift, within=(near, far))
    void = LARGEST_VOID * (100 / selection.distances.H0) ** 3
    for gap, is_cut in (
        ((near, first.outer), _is_cut(sample, first, lambda z: {"redshift_range": (z, far)})),
        ((last.outer, far), _is_cut(sample, last, lambda z: {"redshift_range": (near, z)})),
    ):
        if is_cut and np.diff(selection.volume(gap))[0] > void:
            return gap
    return None


def _flux_gap(sample: Sample) -> str | None:
    selection = sample.selection
    faint, bright = edges_of(sample.log_flux, within=(selection.faint, selection.bright))
    if _is_cut(sample, faint, lambda flux: {"faint": flux}, MAX_FRACTION_MISSING_FAINT):
        return f"fainter than {selection.band.apparent(faint.outer)}"
    if _is_cut(sample, bright, lambda flux: {"bright": flux}):
        return f"brighter than {selection.band.apparent(bright.outer)}"
    return None


def _is_cut(
    sample: Sample,
    edge: Edge,
    limits_at: Callable[[float], dict[str, Any]],
    tolerated: float = MAX_FRACTION_MISSING,
) -> bool:
    """Judged by the Vmax that galaxies with the mean K(z) lose if a limit moves to the edge."""
    selection = sample.selection
    some = sample.subset(np.arange(0, len(sample), len(sample) // GALAXIES_TRIED + 1))
    some = replace(some, k_coefficients=selection.mean_k_coefficients[None])
    whole = some.with_selection(selection).vmax

    def expected_past(at: float) -> float:
        left = some.with_selection(replace(selection, **limits_at(at))).vmax
        return len(sample) * float(np.mean((whole - left) / np.where(whole > 0, whole, np.inf)))

    missing = edge.missing(expected_past(edge.outer), expected_past(edge.inner))
    return missing > max(MAX_MISSING, tolerated * len(sample))


class Edge(NamedTuple):
    """The strip at one end of a distribution that holds its outermost values.

    Attributes
    ----------
    outer, inner
        The strip's bounds, in the unit of the values. No value lies beyond `outer`.
    number
        How many values it holds.
    """

    outer: float
    inner: float
    number: int

    def missing(self, past_outer: float, past_inner: float) -> float:
        """The number of galaxies missing beyond the edge, given those expected past each bound.

        It is `past_outer`, scaled down if the strip holds fewer than `past_inner` − `past_outer`:
        evolution and voids deplete the strip too, whereas a cut leaves it full.
        """
        return past_outer * self.number / max(past_inner - past_outer, self.number)


def borders(values: Floats) -> Floats:
    """Bin edges midway between the distinct `values`, and half a gap beyond the first and last."""
    padded = np.pad(np.unique(values), 1, mode="reflect", reflect_type="odd")
    return np.asarray((padded[1:] + padded[:-1]) / 2)


def edges_of(values: Floats, within: tuple[float, float] = (-np.inf, np.inf)) -> tuple[Edge, Edge]:
    """The strips that hold the ten lowest and the ten highest `values`, with any ties.

    Their bounds are clipped to `within`, in the unit of the values.
    """
    ordered, between = np.sort(values), np.clip(borders(values), *within)
    last = min(VALUES_AT_EDGE, len(values))
    low = between[1:][np.searchsorted(between[1:-1], ordered[last - 1])]
    high = between[np.searchsorted(between[1:-1], ordered[-last])]
    return (
        Edge(float(between[0]), float(low), max(int(np.sum(values < low)), last)),
        Edge(float(between[-1]), float(high), max(int(np.sum(values > high)), last)),
    )
