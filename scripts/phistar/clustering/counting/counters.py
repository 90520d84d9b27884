"""The two ways to count the pairs of one patch of sky: pair by pair, or by whole boxes."""

import math
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from phistar.arrays import Floats, Integers
from phistar.clustering.counting.beams import cones, search_radii, split, within_radius
from phistar.clustering.counting.binning import make_binning
from phistar.clustering.counting.bins import Bins
from phistar.clustering.counting.kernel import Beams, Job, Side, count_bundle
from phistar.clustering.counting.points import Points
from phistar.clustering.counting.trees import Forest, count_tree, plant

# The sky splits into patches for threads and shards, those into bundles that share a copy of
# their candidates, and those into beams.
PATCHES = 24
BUNDLE_SIZE = 8192
# Narrowing the candidates for one more beam costs about as much as pairing each this many times.
BEAM_COST = 8.0
LANES = 4
WIDE_BIN = 0.75


class Layout(NamedTuple):
    """One count's `bins`, the point indices of its `patches`, and what is resampled."""

    bins: Bins
    patches: list[Integers]
    regions: int
    replicates: int
    auto: bool


def sky_patches(points: Points, shards: int) -> list[Integers]:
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


class BeamCounter:
    """Counts pair by pair, in any `bins`. `volumes` is 4π J₃ for each cell, or is empty."""

    def __init__(self, own: Points, other: Points, layout: Layout, volumes: Floats) -> None:
        bins, self.patches, self.regions, self.replicates, auto = layout
        own_side = _side(own, bins)
        other_side = own_side if auto else _side(other, bins)
        farthest = max(side.position[-1:, 3].max(initial=0) for side in (own_side, other_side))
        self.depth = float(bins.separations[-1] if bins.is_spherical else bins.rows[-1])
        radii = search_radii(
            other_side.position, bins.separations[-1], self.depth, bins.is_spherical
        )
        binning = make_binning(bins, farthest)
        self.job = Job(
            own_side, other_side, auto, radii[:1] if auto else radii, binning, volumes.ravel()
        )
        self.everything = np.arange(len(other), dtype=np.uint32)

    def count(self, number: int) -> Floats:
        """Histograms of the pairs of the patch of this `number`.

        There is one for each region of the partner, or else the total and then one per replicate.
        """
        patch = self.patches[number]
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
        windows = 1 + 1.5 * (far - near) / self.depth
        search_radius = float(self.job.search_radius[0, candidates[len(candidates) // 2]])
        bounds = split(position, members, BEAM_COST * windows, search_radius)
        beams = Beams(members, bounds, cones(position, members, bounds))
        count_bundle(self.job, beams, candidates, histograms, rows)


def _side(points: Points, bins: Bins) -> Side:
    columns = np.zeros((0, 0))
    if points.multiplicity is not None:
        # The first column is the catalogue itself. Zeros fill out the last vector.
        used = 1 + len(points.multiplicity)
        columns = np.zeros((len(points), used + -used % 4))
        columns[:, 0], columns[:, 1:used] = 1, points.multiplicity.T
    region = np.zeros(0, np.int32) if points.region is None else points.region
    density = np.zeros(0) if points.density is None else points.density
    position = points.position
    if bins.is_angular:
        position = np.column_stack([position[:, :3], np.ones(len(points))])
    return Side(position, points.weight, region, density, columns)


def suits_boxes(bins: Bins) -> bool:
    """Whether `TreeCounter` is the faster. In space, few boxes fit into a narrow outer bin."""
    inner, outer = bins.separations[-2:]
    return bins.is_angular or (len(bins.shape) == 1 and inner < WIDE_BIN * outer)


class TreeCounter:
    """Counts by whole boxes, in bins of s or θ alone, with no weights but the points' own."""

    def __init__(self, own: Points, other: Points, layout: Layout) -> None:
        self.layout, self.squared_edges = layout, layout.bins.separations**2
        partners = layout.patches if layout.auto else sky_patches(other, 1)
        self.own = _forest(own, layout.patches, layout.bins)
        self.other = self.own if layout.auto else _forest(other, partners, layout.bins)
        self.region = [0 if other.region is None else other.region[each[0]] for each in partners]

    def count(self, number: int) -> Floats:
        """As `BeamCounter.count`."""
        columns = len(self.squared_edges) + 1
        by_tree = np.zeros((len(self.region), columns))
        count_tree(self.own, number, self.other, self.layout.auto, self.squared_edges, by_tree)
        # What was put in a bin and taken out again leaves its rounding behind.
        by_tree[np.abs(by_tree) < 1e-14 * np.abs(by_tree).max(axis=1, keepdims=True)] = 0
        sums = np.zeros((self.layout.regions or 1, 2, columns))
        np.add.at(sums[:, 0], np.array(self.region, dtype=np.intp), by_tree)
        return sums


def _forest(points: Points, patches: list[Integers], bins: Bins) -> Forest:
    order = np.concatenate([np.zeros(0, np.uint32), *patches])
    rows = points.position.take(order, axis=0)
    if not bins.is_angular:
        rows[:, :3] *= rows[:, 3:]
    rows[:, 3] = points.weight[order]
    return plant(rows, np.cumsum([0, *map(len, patches)]))
