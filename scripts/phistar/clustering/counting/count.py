"""Count pairs in bins of their separation, exactly."""

import math
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from numpy.typing import ArrayLike

from phistar.arrays import Floats
from phistar.clustering.counting.binning import in_range
from phistar.clustering.counting.bins import Bins
from phistar.clustering.counting.counters import (
    BeamCounter,
    Layout,
    TreeCounter,
    sky_patches,
    suits_boxes,
)
from phistar.clustering.counting.pair_counts import PairCounts, Tally
from phistar.clustering.counting.points import Points
from phistar.errors import PhistarError

MAX_CELLS = 5_000_000


def count_pairs(
    first: Points,
    second: Points | None = None,
    *,
    rp_edges: ArrayLike | None = None,
    pi_edges: ArrayLike | None = None,
    s_edges: ArrayLike | None = None,
    mu_edges: ArrayLike | None = None,
    theta_edges: ArrayLike | None = None,
    j3: ArrayLike | None = None,
    regions: int = 0,
    threads: int = 1,
    shard: tuple[int, int] = (0, 1),
    progress: Callable[[float], None] | None = None,
) -> PairCounts:
    """Sum w₁w₂ over pairs, in bins of (r_p, π), of (s, μ), of s, or of the angle θ.

    The line of sight runs through each pair's midpoint, π is unsigned, and space is flat. Every
    pair falls in the bin that double precision gives it. The same pass gives the sums by region or
    by bootstrap replicate, if the points carry regions or multiplicities.

    Parameters
    ----------
    first, second
        The catalogues. Without `second`, each distinct pair within `first` counts once.
    rp_edges, pi_edges
        Bin edges of the projected and the line-of-sight separation, in Mpc. All edges increase,
        from 0 or more, and a bin includes its lower edge.
    s_edges, mu_edges
        Or those of the separation s in Mpc and, if wanted, of μ = π/s. μ = 1 is in the last bin.
    theta_edges
        Or those of the angle in degrees, for which the points need no distances.
    j3
        J₃ in Mpc³ for each bin, for minimum-variance weights: each member's weight is divided by
        1 + 4π n J₃, with n its `density`.
    regions
        The number of regions, which is needed only if the last may be empty.
    threads
        The number of threads. The result does not depend on it.
    shard
        (i, n) counts part i of n, from 0. The parts add up with `+`.
    progress
        Called with the fraction of the count that is done.

    Returns
    -------
    PairCounts
        The sums in each bin, and the weight of all possible pairs.

    Raises
    ------
    PhistarError
        If the edges or options are invalid, only one catalogue has regions, regions come with
        multiplicities, or `j3` comes without densities.

    References
    ----------
    Wang & Rowan-Robinson (2010), section 4.1, for the minimum-variance weights.
    """
    if threads < 1 or not 0 <= shard[0] < shard[1]:
        raise PhistarError("threads must be at least 1, and shard=(i, n) needs 0 ≤ i < n.")
    bins = Bins.of(rp=rp_edges, pi=pi_edges, s=s_edges, mu=mu_edges, theta=theta_edges)
    # The patches' catalogue is the resampled one, or else the larger.
    own, *others = sorted(
        [first] if second is None else [first, second],
        key=lambda points: (points.multiplicity is None, -len(points)),
    )
    other = others[0] if others else own
    shape = len(bins.rows), len(bins.separations) + 1
    regions, replicates = _resampling(own, other, regions, math.prod(shape))
    if not (bins.is_angular or (own.has_distances and other.has_distances)):
        raise PhistarError("Points without distances can be counted in theta_edges only.")
    volumes = _j3_volumes(own, other, bins, j3)
    layout = Layout(bins, sky_patches(own, shard[1]), regions, replicates, second is None)
    by_boxes = suits_boxes(bins) and not (replicates or volumes.size)
    counter = (
        TreeCounter(own, other, layout) if by_boxes else BeamCounter(own, other, layout, volumes)
    )

    numbers = range(shard[0], len(layout.patches), shard[1])
    inside, across = np.zeros((2, regions, *shape))
    totals = np.zeros((1 + replicates, *shape))
    done = np.cumsum([len(layout.patches[number]) for number in numbers])
    with ThreadPoolExecutor(threads) as pool:
        for place, sums in enumerate(pool.map(counter.count, numbers)):
            if own.region is not None and regions:
                region = own.region[layout.patches[numbers[place]][0]]
                inside[region] += sums[region]
                sums[region] = 0
                sums[region] = sums.sum(axis=0)
                across += sums
            else:
                totals += sums
            if progress:
                progress(done[place] / done[-1])
    if regions:
        totals[0] = inside.sum(axis=0) + across.sum(axis=0) / 2
    found = (
        in_range(sums).reshape(*sums.shape[:-2], *bins.shape).copy()
        for sums in (totals[0], inside, across, totals[1:])
    )
    return PairCounts(bins, Tally(*found), _possible(own, other, layout, volumes))


def _resampling(own: Points, other: Points, regions: int, cells: int) -> tuple[int, int]:
    """The number of regions, and that of replicates."""
    replicates = 0 if own.multiplicity is None else len(own.multiplicity)
    if other.multiplicity is not None and len(other.multiplicity) != replicates:
        raise PhistarError("Both catalogues must have the same number of bootstrap replicates.")
    if (own.region is None) != (other.region is None):
        raise PhistarError("Either both catalogues have regions, or neither.")
    labels = [points.region for points in (own, other) if points.region is not None]
    regions = max((max(regions, 1 + int(label.max(initial=0))) for label in labels), default=0)
    if regions and replicates:
        raise PhistarError("Count regions and bootstrap multiplicities in separate calls.")
    if max(regions, replicates) * cells > MAX_CELLS:
        raise PhistarError(f"Bins times regions or replicates may not exceed {MAX_CELLS:,}.")
    return regions, replicates


def _j3_volumes(own: Points, other: Points, bins: Bins, j3: ArrayLike | None) -> Floats:
    """4π J₃ for each cell of a histogram; empty without `j3`."""
    if j3 is None:
        return np.zeros(0)
    if own.density is None or other.density is None:
        raise PhistarError("J3 weights need the density at every point of both catalogues.")
    values, volumes = np.asarray(j3, dtype=float), np.zeros((len(bins.rows), bins.shape[0] + 2))
    if values.shape != bins.shape or not np.all((values >= 0) & (values < np.inf)):
        raise PhistarError(
            f"j3 needs one finite value, 0 or more, per bin: the shape {bins.shape}."
        )
    in_range(volumes)[:] = 4 * np.pi * values.reshape(len(values), -1)
    return volumes


def _possible(own: Points, other: Points, layout: Layout, volumes: Floats) -> Tally:
    """The weight of all pairs. J₃ weights enter at their largest scale, as for a mean density."""

    def sums(points: Points, power: int) -> tuple[float, Floats, Floats]:
        weight = points.weight
        if volumes.size and points.density is not None:
            weight = weight / (1 + points.density * volumes.max())
        weight = weight**power
        by_region: Floats = np.zeros(0)
        by_replicate = np.full(layout.replicates, weight.sum())
        if points.region is not None:
            by_region = np.bincount(points.region, weight, layout.regions).astype(float)
        if points.multiplicity is not None:
            by_replicate = points.multiplicity**power @ weight
        return weight.sum(), by_region, by_replicate

    first = sums(own, 1)
    second = first if layout.auto else sums(other, 1)
    total = first[0] * second[0]
    inside, replicates = first[1] * second[1], first[2] * second[2]
    across = first[1] * second[0] + first[0] * second[1] - 2 * inside
    if layout.auto:
        alone = sums(own, 2)
        total, inside, across = (total - alone[0]) / 2, (inside - alone[1]) / 2, across / 2
        replicates = (replicates - alone[2]) / 2
    ones = [1] * len(layout.bins.shape)
    return Tally(
        *(
            np.reshape(each, (*np.shape(each), *ones))
            for each in (total, inside, across, replicates)
        )
    )
