"""Count pairs in bins of their separation, exactly."""

import math
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from phistar.arrays import Floats, Integers, floats, kernel
from phistar.clustering.counting.bins import Bins, Layout
from phistar.clustering.counting.pair_counts import PairCounts, Tally
from phistar.clustering.counting.points import Points
from phistar.errors import PhistarError

if TYPE_CHECKING:
    from phistar.clustering.counting.counter import Counter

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
    regions, replicates = _resampling(own, other, regions, math.prod(bins.shape))
    if not (bins.is_angular or (own.has_distances and other.has_distances)):
        raise PhistarError("Points without distances can be counted in theta_edges only.")
    volumes = _j3_volumes(own, other, bins, j3)
    # This imports Numba, which is slow, and which nothing else here needs.
    from phistar.clustering.counting.counter import Counter

    layout = Layout(bins, regions, replicates, second is None)
    found = _found(Counter(own, other, layout, volumes), threads, shard, progress)
    return PairCounts(bins, found, _possible(own, other, layout, volumes))


def _found(
    counter: Counter, threads: int, shard: tuple[int, int], progress: Callable[[float], None] | None
) -> Tally:
    bins, regions, replicates, _ = counter.layout
    patches = counter.patches(shard[1])[shard[0] :: shard[1]]
    size = math.prod(bins.shape)
    by_region = np.zeros((2, regions, size))
    totals = np.zeros((1 + replicates, *bins.shape))
    with ThreadPoolExecutor(threads) as pool:
        results = (pool.map if threads > 1 else map)(counter.count, patches)
        for done, (labels, sums) in enumerate(results, start=1):
            totals += sums.sum(axis=0)
            if regions:
                _add_by_region(labels, sums.reshape(-1, size), *by_region)
            if progress:
                progress(done / len(patches))
    inside, across = by_region.reshape(2, regions, *bins.shape)
    return Tally(totals[0], inside, across, totals[1:])


@kernel()
def _add_by_region(labels: Integers, sums: Floats, inside: Floats, across: Floats) -> None:
    """Each row of `sums` holds the pairs between the two regions in that row of `labels`."""
    for row, (one, two) in enumerate(labels):
        for cell, found in enumerate(sums[row]):
            if one == two:
                inside[one, cell] += found
            else:
                across[one, cell] += found
                across[two, cell] += found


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
    """4π J₃ for each bin; empty without `j3`."""
    if j3 is None:
        return np.zeros(0)
    if own.density is None or other.density is None:
        raise PhistarError("J3 weights need the density at every point of both catalogues.")
    values = floats(j3)
    if values.shape != bins.shape or not np.all((values >= 0) & (values < np.inf)):
        raise PhistarError(
            f"j3 needs one finite value, 0 or more, per bin: the shape {bins.shape}."
        )
    return 4 * np.pi * values


def _possible(own: Points, other: Points, layout: Layout, volumes: Floats) -> Tally:
    """The weight of all pairs. J₃ weights enter at their largest scale, as for a mean density."""

    def sums(points: Points, power: int) -> tuple[float, Floats, Floats]:
        weight = points.weight
        if volumes.size and points.density is not None:
            weight = weight / (1 + points.density * volumes.max())
        weight = weight if power == 1 else weight**power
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
