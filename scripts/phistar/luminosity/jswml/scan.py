"""The part of the fit of P and Q that needs the galaxies: one JSWML solution for each Q.

The likelihood depends on Δ_j and P_j only through their product, so P just rescales the result.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from phistar.arrays import Floats, Integers, kernel
from phistar.display import Printed
from phistar.errors import FitError
from phistar.luminosity.jswml.density import REDSHIFT_BINS, RadialDensity, Shells, choose_shells
from phistar.luminosity.jswml.iteration import NO_REGION, solve_shells
from phistar.luminosity.jswml.mean_probability import MeanProbability
from phistar.luminosity.jswml.shell_visibility import ShellVisibility
from phistar.survey.completeness_limit import complete_range
from phistar.survey.sample import Sample

SLICE_BIN_WIDTH = 0.1  # dex, which is 0.25 mag
FEWEST_IN_SLICE_BIN = 10


@dataclass(frozen=True, eq=False)
class Scan(Printed):
    """JSWML solutions over a grid of Q, for the whole sample and its jackknife subsamples.

    Attributes
    ----------
    Q
        The grid of luminosity evolution.
    omitted
        The region that each row leaves out; `NO_REGION` for the whole sample.
    shells
        The redshift bins, which are the same at every Q.
    shot_noise
        ΣW² / ΣW: the variance of a weighted count, over its mean.
    observed
        The weighted count, by row and shell.
    expected
        The count that Δ_j P_j = 1 would give, by row, Q and shell.
    slice_phi
        Σ W/V in Mpc⁻³, by row, Q, redshift slice (near, far) and luminosity bin of 0.1 dex.
    slice_variance
        Its Poisson variance Σ (W/V)², in Mpc⁻⁶.
    ln_probability
        (1/N) Σ W ln p, by row and Q. It is NaN except for the whole sample under one sharp limit.
    """

    Q: Floats
    omitted: tuple[int, ...]
    shells: Shells
    shot_noise: float
    observed: Floats
    expected: Floats
    slice_phi: Floats
    slice_variance: Floats
    ln_probability: Floats


@dataclass(frozen=True, eq=False)
class _Slices:
    """Where the far slice starts, and the luminosity bins in which the two slices compare."""

    split: int
    redshift: float
    centres: Floats
    usable: Integers


def scan_evolution(
    sample: Sample,
    Q: Floats,
    *,
    region: Integers,
    omitted: tuple[int, ...],
    redshift_bins: int = REDSHIFT_BINS,
    split: float | None = None,
) -> Scan:
    """Solve for the radial density at each Q of a grid, as the input of `fit_evolution`.

    Parameters
    ----------
    sample
        The galaxies. Its law and pivot of evolution are used, and its own Q is replaced.
    Q
        The grid of luminosity evolution, in mag per unit redshift for the `linear` law: four or
        more ascending values, or one value to hold.
    region
        Each galaxy's equal-area jackknife region, as from `Sample.regions`.
    omitted
        The region to leave out of each solution; `NO_REGION` (−1) leaves out none. `fit_evolution`
        needs −1 and then every region, which `join_scans` can assemble from batches.
    redshift_bins
        The number of equal bins for Δ(z), as for `fit_radial_density`.
    split
        The near and far slices meet at the bin edge nearest to this redshift. By default it is the
        sample's median.

    Returns
    -------
    scan
        The counts in each shell, the luminosity functions of both slices, and the mean ln p.

    Raises
    ------
    FitError
        If the radial density cannot be solved for, or Q is free and fewer than two luminosity bins
        are complete and hold ten galaxies in both slices.

    References
    ----------
    Loveday et al. (2015), sections 4 and 5.
    """
    if not sample.selection.scale.evolves:  # Q shows only in the selection band
        sample = sample.in_selection_band()
    ends = [sample.at_Q(q) for q in np.unique(Q[[0, -1]])]
    shells = choose_shells(ends, redshift_bins)
    slices = _choose_slices(ends, shells, split or float(np.median(sample.redshift)))
    if len(Q) > 1 and len(slices.usable) < 2:
        raise FitError(
            f"This survey cannot constrain Q: fewer than two luminosity bins are complete and hold "
            f"{FEWEST_IN_SLICE_BIN} galaxies on both sides of z = "
            f"{shells.edges[slices.split]:.3g}. Hold Q fixed by giving it one value."
        )

    expected = np.empty((len(omitted), len(Q), len(shells.redshift)))
    sums = np.zeros((2, len(omitted), len(Q), 2, len(slices.usable)))
    ln_probability = np.full((len(omitted), len(Q)), np.nan)
    mean_ln_probability = (
        None if sample.selection.beyond_one_limit else MeanProbability(sample, shells)
    )
    start = previous = None
    for cell, q in enumerate(Q):
        evolved = sample.at_Q(q)
        visibility = shells.visibility(evolved, region)
        solution = solve_shells(visibility, shells.volume, omitted=omitted, start=start)
        expected[:, cell] = shells.volume * solution.exposure
        sums[:, :, cell] = _slice_sums(
            evolved, visibility, slices, omitted, solution.weighted_volume
        )
        if mean_ln_probability and NO_REGION in omitted:
            row = omitted.index(NO_REGION)
            density = RadialDensity.from_solution(shells, solution, P=0.0, row=row)
            ln_probability[row, cell] = mean_ln_probability(evolved, visibility, density)
        # ln m is nearly linear in Q, so the next solution starts almost converged.
        growth = (
            1.0
            if previous is None
            else solution.weighted_volume / np.where(previous > 0, previous, 1)
        )
        start, previous = solution.weighted_volume * growth, solution.weighted_volume

    shot_noise = float(sample.weight @ sample.weight / sample.weight.sum())
    phi, variance = sums
    observed = solution.observed
    return Scan(Q, omitted, shells, shot_noise, observed, expected, phi, variance, ln_probability)


def join_scans(scans: Sequence[Scan]) -> Scan:
    """One scan from those of several batches of regions, in order."""
    by_region = ("observed", "expected", "slice_phi", "slice_variance", "ln_probability")
    joined: dict[str, Any] = {
        name: np.concatenate([getattr(scan, name) for scan in scans]) for name in by_region
    }
    omitted = tuple(region for scan in scans for region in scan.omitted)
    return replace(scans[0], omitted=omitted, **joined)


def _choose_slices(ends: Sequence[Sample], shells: Shells, near_split: float) -> _Slices:
    split = 1 + int(np.abs(shells.edges[1:-1] - near_split).argmin())
    redshift = shells.edges[split]
    luminosities = [_evolved_to(redshift, end) for end in ends]
    steady = ends[0].at_Q(0.0)
    faintest = complete_range(steady.in_redshift_range(redshift, np.inf))[0]
    faintest = max(faintest, min(each.min() for each in luminosities))
    bright = complete_range(steady.in_redshift_range(0, redshift))[1]
    brightest = min(bright, *(each.max() for each in luminosities))

    # A bin extends to its neighbours' centres, so the outermost two only bound the others.
    first = np.ceil(faintest / SLICE_BIN_WIDTH - 0.5) + 0.5
    centres = SLICE_BIN_WIDTH * np.arange(first, brightest / SLICE_BIN_WIDTH)
    edges = centres[:-1] + SLICE_BIN_WIDTH / 2
    if len(edges) < 2:
        return _Slices(split, redshift, np.zeros(1), np.arange(0))
    counts = [
        np.histogram(each[(ends[0].redshift > redshift) == far], edges)[0]
        for each in luminosities
        for far in (False, True)
    ]
    usable = 1 + np.flatnonzero(np.min(counts, axis=0) >= FEWEST_IN_SLICE_BIN)
    return _Slices(split, redshift, centres, usable)


def _evolved_to(redshift: float, sample: Sample) -> Floats:
    """The log luminosities at the slices' common edge, where the flux limits do not depend on Q.

    At any other pivot all galaxies would slide through the bins with Q, and put ripples in χ².
    """
    selection = sample.selection
    brightening = selection.evolution.brightening(np.array(redshift), selection.distances)
    return sample.log_luminosity + float(brightening)


def _slice_sums(
    sample: Sample,
    visibility: ShellVisibility,
    slices: _Slices,
    omitted: tuple[int, ...],
    weighted_volume: Floats,
) -> Floats:
    """Σ W/V and Σ (W/V)², by omitted region, slice and bin, with V taken within the slice."""
    sums = _assign_to_bins(
        (_evolved_to(slices.redshift, sample) - slices.centres[0]) / SLICE_BIN_WIDTH,
        len(slices.centres),
        (visibility.shell, visibility.near, visibility.far, visibility.area_fraction),
        (visibility.weight, visibility.region),
        slices.split,
        np.array(omitted),
        # The spare shell is for galaxies that are seen to the very end.
        np.pad(weighted_volume, ((0, 0), (0, 1))).T.copy(),
    )
    return sums[:, slices.usable].transpose(3, 2, 0, 1)


@kernel()
def _assign_to_bins(
    place: Floats,
    bins: int,
    positions: tuple[Integers, Floats, Floats, Floats],
    galaxies: tuple[Floats, Integers],
    split: int,
    omitted: Integers,
    weighted_volume: Floats,
) -> Floats:
    """Split each galaxy between the two nearest bin centres, which keeps χ² smooth in Q."""
    (shell, near, far, area_fraction), (weight, region) = positions, galaxies
    within = np.zeros_like(weighted_volume)
    for edge in range(1, len(weighted_volume)):
        within[edge] = within[edge - 1] + weighted_volume[edge - 1]
    sums = np.zeros((2, bins, len(omitted), 2))
    rows, volume = np.uint64(len(omitted)), np.empty(len(omitted))
    # The loops over rows are unsigned and free of branches, which is faster.
    for i in range(len(place)):
        if not 0 <= place[i] < bins - 1:
            continue
        is_far, lower_bin = np.uint64(shell[i] >= split), np.uint64(place[i])
        upper_bin, fraction = lower_bin + np.uint64(1), place[i] - lower_bin
        for k in range(len(near)):
            start = max(near[k, i], split) if is_far else near[k, i]
            end = max(far[k, i] if is_far else min(far[k, i], split), start)
            first, last = np.uint64(start), np.uint64(end)
            into_first, into_last = start - first, end - last
            area = area_fraction[k, min(i, area_fraction.shape[1] - 1)]
            for row in range(rows):
                outer = within[last, row] + into_last * weighted_volume[last, row]
                inner = within[first, row] + into_first * weighted_volume[first, row]
                volume[row] = (volume[row] if k else 0.0) + area * (outer - inner)
        own_region, own_weight = region[i], weight[i]
        for row in range(rows):
            counts = (own_region != omitted[row]) & (volume[row] > 0)
            density = own_weight / volume[row] if counts else 0.0
            upper = density * fraction
            sums[is_far, lower_bin, row, 0] += density - upper
            sums[is_far, lower_bin, row, 1] += (density - upper) ** 2
            sums[is_far, upper_bin, row, 0] += upper
            sums[is_far, upper_bin, row, 1] += upper**2
    return sums
