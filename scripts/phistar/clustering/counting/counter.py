"""Prepare a count, and run it for one patch of space at a time."""

import math
from itertools import pairwise
from typing import Any

import numpy as np

from phistar.arrays import Floats, Integers
from phistar.clustering.counting.binning import make_binning
from phistar.clustering.counting.bins import Bins, Layout
from phistar.clustering.counting.edge_by_edge import count_edge_by_edge, in_double_precision
from phistar.clustering.counting.pair_by_pair import REPLICATES, Job, Side, count_pair_by_pair
from phistar.clustering.counting.points import Points
from phistar.clustering.counting.search import Reach, near_groups, slack_at
from phistar.clustering.counting.tree import AXES, Tree, plant
from phistar.clustering.counting.vectors import WIDTH

# Each shard has about this many patches for its threads to share, if the catalogue allows.
PATCHES = 16
# The fewest and the most groups of leaves in a patch, and the most cells in its histograms.
PATCH_SIZES = 4, 64
PATCH_CELLS = 4_000_000
# With no more bins than this, neighbouring pairs often share one.
FEW_BINS = 200


class Counter:
    """The pairs of `own` with `other`. `volumes` is 4π J₃ for each bin, or is empty."""

    def __init__(self, own: Points, other: Points, layout: Layout, volumes: Floats) -> None:
        self.layout, bins = layout, layout.bins
        self.reach = Reach(bins.separations[-1], 0.0 if bins.is_spherical else bins.rows[-1])
        catalogues = [own] if layout.auto else [own, other]
        sides = [_side(each, bins, self.reach, volumes) for each in catalogues]
        self.own, self.other = sides[0].tree, sides[-1].tree
        self.width = max(sides[0].multiplicity.shape[1], 1)
        self.job: Any
        if not (layout.replicates or volumes.size) and suits_edges(self.own, bins):
            doubles = [in_double_precision(side.tree, side.position) for side in sides]
            self.kernel, self.shape = count_edge_by_edge, (1, len(bins.separations) + 1, 2)
            self.job = doubles[0], doubles[-1], layout.auto, bins.separations
        else:
            farthest = sides[0].position[:, 3].max(initial=0)
            copies = WIDTH if math.prod(bins.shape) <= FEW_BINS and not layout.replicates else 1
            binning = make_binning(bins, slack_at(farthest, self.reach), copies)
            self.kernel, self.shape = count_pair_by_pair, binning.shape
            j3 = np.zeros(self.shape if volumes.size else 0)
            if volumes.size:
                j3[:, 1:-1, :-1] = volumes.reshape(len(volumes), -1)
            self.job = Job(sides[0], sides[-1], layout.auto, self.reach, binning, j3.ravel())

    def patches(self, shards: int) -> list[tuple[int, int]]:
        """Ranges of groups of leaves. They do not depend on the threads, so neither do the sums."""
        count, (fewest, most) = len(self.own.region), PATCH_SIZES
        size = min(max(count // PATCHES, fewest) // shards, most)
        # Each group may be of a new region, and meet all others.
        size = min(size, PATCH_CELLS // (math.prod(self.shape) * self.layout.regions or 1))
        return list(pairwise([*range(1, count, max(size, 1)), count]))

    def count(self, patch: tuple[int, int]) -> tuple[Integers, Floats]:
        """The pairs of regions that meet in a `patch`, and their sums by (those, replicate, bin).

        The first replicate is the catalogue itself.
        """
        bins, _, replicates, auto = self.layout
        labels, runs, groups = near_groups(self.own, *patch, self.other, auto, self.reach)
        histograms = np.zeros((len(labels), math.prod(self.shape), self.width))
        self.kernel(self.job, runs, groups, histograms)
        sums = histograms.reshape(-1, *self.shape, self.width).sum(axis=1)
        sums = sums[:, 1:-1, :-1, : 1 + replicates].reshape(-1, *bins.shape, 1 + replicates)
        return labels, np.moveaxis(sums, -1, 1)


def suits_edges(tree: Tree, bins: Bins) -> bool:
    """Whether `bins` are counted faster edge by edge than pair by pair.

    One way tests the pairs within a leaf's half-width of each edge. The other tests all that may be
    within the last edge, each for 1.2 times as much, and bins those that are, for 4 times as much.
    """
    if len(bins.shape) == 2:
        return False
    boxes = tree.boxes[: len(tree.region)]
    widths = (boxes[:, AXES : AXES + 3] - boxes[:, :3]).sum(axis=1) / 4
    edges, dimensions = bins.separations / bins.separations[-1], 2 if bins.is_angular else 3
    half = np.median(widths[widths >= 0]) / bins.separations[-1] if len(boxes) > 1 else 0
    near_an_edge = np.sum((edges + half) ** dimensions - (edges - half).clip(0) ** dimensions)
    return bool(near_an_edge < 1.2 * (1 + half) ** dimensions + 4)


def _side(points: Points, bins: Bins, reach: Reach, volumes: Floats) -> Side:
    position = points.position
    if bins.is_angular and points.has_distances:
        position = np.column_stack([position[:, :3], np.ones(len(points))])
    tree = plant(position, points.weight, points.region, reach.depth / reach.radius)
    density, columns = np.zeros(0), np.zeros((0, 0))
    if volumes.size and points.density is not None:
        density = np.append(points.density, 0.0)[tree.row]
    if points.multiplicity is not None:
        used, is_point = 1 + len(points.multiplicity), tree.row >= 0
        columns = np.zeros((len(tree.row), used + -used % REPLICATES))
        columns[:, 0], columns[is_point, 1:used] = 1, points.multiplicity.T[tree.row[is_point]]
    return Side(tree, position, density, columns)
