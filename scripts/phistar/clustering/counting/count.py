"""Count pairs in bins of projected and line-of-sight separation, exactly."""

import math
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from phistar.arrays import Floats, Integers
from phistar.clustering.counting.beams import cones, search_radii, split, within_radius
from phistar.clustering.counting.binning import in_range, make_binning
from phistar.clustering.counting.kernel import Beams, Job, Side, count_bundle
from phistar.clustering.counting.pair_counts import PairCounts, Tally
from phistar.clustering.counting.points import Points
from phistar.errors import PhistarError

MAX_CELLS = 5_000_000
# The sky splits into patches for threads and shards, those into bundles that share a copy of
# their candidates, and those into beams.
PATCHES = 24
BUNDLE_SIZE = 8192
# Narrowing the candidates for one more beam costs about as much as pairing each this many times.
BEAM_COST = 8.0
LANES = 4


def count_pairs(
    first: Points,
    second: Points | None = None,
    *,
    rp_edges: ArrayLike,
    pi_edges: ArrayLike,
    j3: ArrayLike | None = None,
    regions: int = 0,
    threads: int = 1,
    shard: tuple[int, int] = (0, 1),
    progress: Callable[[float], None] | None = None,
) -> PairCounts:
    """Sum w₁w₂ over pairs, in bins of projected separation r_p and line-of-sight separation π.

    The line of sight runs through each pair's midpoint, π is unsigned, and space is flat. Every
    pair falls in the bin that double precision gives it. The same pass gives the sums by region or
    by bootstrap replicate, if the points carry regions or multiplicities.

    Parameters
    ----------
    first, second
        The catalogues. Without `second`, each distinct pair within `first` counts once.
    rp_edges, pi_edges
        Increasing bin edges in Mpc, from 0 or more. A bin includes its lower edge.
    j3
        J₃ in Mpc³ by (r_p bin, π bin), for minimum-variance weights: each member's weight is
        divided by 1 + 4π n J₃, with n its `density`.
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
    # The beams' catalogue is the resampled one, or else the larger.
    own, *others = sorted(
        [first] if second is None else [first, second],
        key=lambda points: (points.multiplicity is None, -len(points)),
    )
    other = others[0] if others else own
    counter = _prepare(own, other, second is None, rp_edges, pi_edges, j3, regions)
    patches = _patches(own, shard[1])[shard[0] :: shard[1]]

    shape = counter.job.binning.shape
    inside, across = np.zeros((2, counter.regions, *shape))
    totals = np.zeros((1 + counter.replicates, *shape))
    done = np.cumsum([len(patch) for patch in patches])
    with ThreadPoolExecutor(threads) as pool:
        for number, sums in enumerate(pool.map(counter.count, patches)):
            if counter.regions:
                region = counter.job.own.region[patches[number][0]]
                inside[region] += sums[region]
                sums[region] = 0
                sums[region] = sums.sum(axis=0)
                across += sums
            else:
                totals += sums
            if progress:
                progress(done[number] / done[-1])
    if counter.regions:
        totals[0] = inside.sum(axis=0) + across.sum(axis=0) / 2
    found = (in_range(sums).copy() for sums in (totals[0], inside, across, totals[1:]))
    return PairCounts(
        counter.job.binning.rp_edges,
        counter.job.binning.pi_edges,
        Tally(*found),
        _possible(own, None if second is None else other, counter),
    )


@dataclass(frozen=True)
class _Counter:
    """What every patch of one count needs."""

    job: Job
    everything: Integers
    regions: int
    replicates: int

    def count(self, patch: Integers) -> Floats:
        """Histograms of the pairs of the points indexed by `patch`.

        There is one for each region of the partner, or else the total and then one per replicate.
        """
        cells = math.prod(self.job.binning.shape)
        # With one side resampled, each member has its own histogram, to be weighted afterwards.
        by_member = self.replicates > 0 and not len(self.job.other.multiplicity)
        nearby = self._within_radius(patch, self.everything)
        # Lanes have to be cleared and folded, which only many pairs repay.
        many_pairs = len(patch) * len(nearby) > 1400 * cells * self.regions
        lanes = LANES if many_pairs and not self.replicates else 1
        width = self.job.own.multiplicity.shape[1] if self.replicates else 1
        sums = np.zeros((self.regions or 1, lanes, cells, width))

        size = max(1, min(BUNDLE_SIZE, 2**20 // cells)) if by_member else BUNDLE_SIZE
        for members, candidates in self._bundles(patch, nearby, size):
            rows = np.zeros((len(members) if by_member else 0, cells))
            if by_member:
                self._count_bundle(members, candidates, np.zeros((1, LANES, cells, 1)), rows)
                sums += rows.T @ self.job.own.multiplicity[members]
            else:
                self._count_bundle(members, candidates, sums, rows)
        folded = sums[:, 0] if lanes == 1 else sums.sum(axis=1)
        chosen = folded[..., 0] if self.regions else folded[0, :, : 1 + self.replicates].T
        return chosen.reshape(-1, *self.job.binning.shape)

    def _bundles(
        self, members: Integers, candidates: Integers, size: int
    ) -> Iterator[tuple[Integers, Integers]]:
        """Split by stages down to `size` points, so that few candidates are looked at in vain."""
        bounds = split(self.job.own.position, members, max(len(members) / 3, float(size)), 0.0)
        if len(bounds) == 2:
            yield members, candidates
            return
        for start, stop in pairwise(bounds):
            part = members[start:stop]
            yield from self._bundles(part, self._within_radius(part, candidates), size)

    def _within_radius(self, members: Integers, candidates: Integers) -> Integers:
        cone = cones(self.job.own.position, members, np.array([0, len(members)]))[0]
        return within_radius(self.job.other.position, self.job.search_radius[-1], candidates, cone)

    def _count_bundle(
        self, members: Integers, candidates: Integers, histograms: Floats, rows: Floats
    ) -> None:
        if not len(candidates):
            return
        position = self.job.own.position
        near, far = position[members[[len(members) // 6, 5 * len(members) // 6]], 3]
        window = self.job.binning.pi_edges[-1]
        windows = 1 + 1.5 * (far - near) / window
        search_radius = float(self.job.search_radius[0, candidates[len(candidates) // 2]])
        bounds = split(position, members, BEAM_COST * windows, search_radius)
        beams = Beams(members, bounds, cones(position, members, bounds))
        count_bundle(self.job, beams, candidates, histograms, rows)


def _prepare(
    own: Points,
    other: Points,
    auto: bool,
    rp_edges: ArrayLike,
    pi_edges: ArrayLike,
    j3: ArrayLike | None,
    regions: int,
) -> _Counter:
    farthest = max(points.position[-1:, 3].max(initial=0) for points in (own, other))
    binning = make_binning(rp_edges, pi_edges, farthest)
    replicates = 0 if own.multiplicity is None else len(own.multiplicity)
    if other.multiplicity is not None and len(other.multiplicity) != replicates:
        raise PhistarError("Both catalogues must have the same number of bootstrap replicates.")
    if (own.region is None) != (other.region is None):
        raise PhistarError("Either both catalogues have regions, or neither.")
    labels = [points.region for points in (own, other) if points.region is not None]
    regions = max((max(regions, 1 + int(label.max(initial=0))) for label in labels), default=0)
    if regions and replicates:
        raise PhistarError("Count regions and bootstrap multiplicities in separate calls.")
    if max(regions, replicates) * math.prod(binning.shape) > MAX_CELLS:
        raise PhistarError(f"Bins times regions or replicates may not exceed {MAX_CELLS:,}.")

    volumes = np.zeros(0 if j3 is None else binning.shape)
    if j3 is not None:
        if own.density is None or other.density is None:
            raise PhistarError("J3 weights need the density at every point of both catalogues.")
        values = np.asarray(j3, dtype=float)
        if values.shape != in_range(volumes).shape or not np.all((values >= 0) & (values < np.inf)):
            raise PhistarError("j3 needs one finite value, 0 or more, per (r_p bin, π bin).")
        in_range(volumes)[:] = 4 * np.pi * values
    search_radius = search_radii(other.position, binning.rp_edges[-1], binning.pi_edges[-1])
    everything = np.arange(len(other), dtype=np.uint32)
    job = Job(
        _side(own),
        _side(other),
        auto,
        search_radius[:1] if auto else search_radius,
        binning,
        volumes.ravel(),
    )
    return _Counter(job, everything, regions, replicates)


def _side(points: Points) -> Side:
    columns = np.zeros((0, 0))
    if points.multiplicity is not None:
        # The first column is the catalogue itself. Zeros fill out the last vector.
        used = 1 + len(points.multiplicity)
        columns = np.zeros((len(points), used + -used % 4))
        columns[:, 0], columns[:, 1:used] = 1, points.multiplicity.T
    region = np.zeros(0, np.int32) if points.region is None else points.region
    density = np.zeros(0) if points.density is None else points.density
    return Side(points.position, points.weight, region, density, columns)


def _patches(points: Points, shards: int) -> list[Integers]:
    """Pieces of the sky, each within one region; the largest first, so threads finish together."""
    if points.region is None:
        groups = [np.arange(len(points), dtype=np.uint32)]
    else:
        order = np.argsort(points.region.astype(np.int16), kind="stable").astype(np.uint32)
        groups = np.split(order, np.cumsum(np.bincount(points.region))[:-1])
    pieces = PATCHES * shards * max(1.0, math.sqrt(len(points) / 250_000))
    size = max(len(points) / pieces, 500 / shards)
    patches = [
        group[start:stop]
        for group in groups
        if len(group)
        for start, stop in pairwise(split(points.position, group, size, 0.0))
    ]
    return sorted(patches, key=len, reverse=True)


def _possible(own: Points, other: Points | None, counter: _Counter) -> Tally:
    """The weight of all pairs. J₃ weights enter at their largest scale, as for a mean density."""

    def sums(points: Points, power: int) -> tuple[float, Floats, Floats]:
        weight = points.weight
        if len(counter.job.j3) and points.density is not None:
            weight = weight / (1 + points.density * counter.job.j3.max())
        weight = weight**power
        by_region: Floats = np.zeros(0)
        by_replicate = np.full(counter.replicates, weight.sum())
        if points.region is not None:
            by_region = np.bincount(points.region, weight, counter.regions).astype(float)
        if points.multiplicity is not None:
            by_replicate = points.multiplicity**power @ weight
        return weight.sum(), by_region, by_replicate

    first = sums(own, 1)
    second = first if other is None else sums(other, 1)
    total = first[0] * second[0]
    inside, replicates = first[1] * second[1], first[2] * second[2]
    across = first[1] * second[0] + first[0] * second[1] - 2 * inside
    if other is None:
        alone = sums(own, 2)
        total, inside, across = (total - alone[0]) / 2, (inside - alone[1]) / 2, across / 2
        replicates = (replicates - alone[2]) / 2
    return Tally(
        *(np.asarray(sum_)[..., None, None] for sum_ in (total, inside, across, replicates))
    )
