"""Count pairs by their distance alone, accepting whole boxes of points that lie within an edge.

With one axis the bins are wide, and most pairs are far from any edge. Each leaf sums the pairs
within each edge, from the outermost in. Only the points that the edge may pass through are paired
with its own, in double precision. A bin holds the difference between its two edges.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy import float32, int32, uint32, uint64

from phistar.arrays import Floats, Integers, kernel
from phistar.clustering.counting.search import (
    WIDER,
    Reach,
    box_of_leaf,
    boxes_of_children,
    extent,
    points_at,
    slack_at,
)
from phistar.clustering.counting.tree import GROUP, LEAF, Tree
from phistar.clustering.counting.vectors import (
    WIDTH,
    as_bits,
    count_bits,
    inner,
    lane_order,
    load,
    store,
    total,
    where,
    zeros,
)


class Doubles(NamedTuple):
    """A tree, with (x, y, z, weight) in double precision for each slot, and each leaf's weight."""

    tree: Tree
    points: Floats
    leaf_weights: Floats


class Straddling(NamedTuple):
    """The groups that reach inside an edge, and the leaves and points that it may pass through."""

    groups: Integers
    leaves: Integers
    slots: Integers


def in_double_precision(tree: Tree, position: Floats) -> Doubles:
    """The `tree` of the points with these rows of `position`, a unit vector and a distance."""
    return Doubles(tree, *_cartesian(tree, position))


@kernel()
def _cartesian(tree: Tree, position: Floats) -> tuple[Floats, Floats]:
    points, weights = np.empty((len(tree.row), 4)), np.zeros(len(tree.row) // LEAF)
    for slot in range(uint64(len(tree.row))):
        row = tree.row[slot]
        for axis in range(3):
            points[slot, axis] = position[row, axis] * position[row, 3] if row >= 0 else np.nan
        points[slot, 3] = tree.weight[slot]
        weights[slot // uint64(LEAF)] += tree.weight[slot]
    return points, weights


@kernel(no_cfunc_wrapper=True)
def count_edge_by_edge(job: Any, runs: Integers, groups: Integers, histograms: Floats) -> None:
    """As `count_pair_by_pair`, for the `job` (own, other, auto, edges) and two rows."""
    own, other, auto, edges = job
    size = len(other.tree.region) + 1
    lists = Straddling(
        np.empty(size, int32), np.empty(size * WIDTH, int32), np.empty(size * GROUP, int32)
    )
    members, within = np.empty((5, LEAF)), np.empty(len(edges))
    for number in range(len(runs)):
        group, region, start, stop = runs[number]
        for leaf in range(group * WIDTH, (group + 1) * WIDTH):
            if own.tree.row[leaf * LEAF] < 0:
                break
            for member in range(LEAF):
                for column in range(4):
                    members[column, member] = own.points[uint64(leaf * LEAF + member), column]
                members[4, member] = member
            within[:] = 0
            if auto and groups[stop - 1] == group:
                _add_own_pairs(members, edges, within)
            _add_other_pairs(job, leaf, members, groups[start:stop], lists, within)
            for edge in range(1, len(edges)):
                # The same pairs, added in two orders, leave their rounding in an empty bin.
                difference = within[edge] - within[edge - 1]
                if abs(difference) > 1e-13 * abs(within[edge]):
                    histograms[region, 2 * edge, 0] += difference


@inner
def _add_own_pairs(members: Floats, edges: Floats, within: Floats) -> None:
    """`members` has the rows x, y, z, weight and number, for the points of one leaf."""
    weights, numbers = load(members[3], 0, LEAF), load(members[4], 0, LEAF)
    for member in range(1, LEAF):
        squares = where(numbers < member, _squares(members, members[:, member]), np.inf)
        for edge in range(len(edges) - 1, -1, -1):
            is_within = squares < edges[edge] ** 2
            if not as_bits(is_within):
                break
            within[edge] += members[3, member] * total(where(is_within, weights, 0))


@inner
def _add_other_pairs(
    job: Any, leaf: int, members: Floats, groups: Integers, lists: Straddling, within: Floats
) -> None:
    own, other, auto, edges = job
    box, last = box_of_leaf(own.tree, leaf), leaf if auto else len(other.leaf_weights)
    slack = slack_at(box[-1], Reach(edges[-1], 0.0))
    for edge in range(len(edges) - 1, -1, -1):
        inside, outside = max(edges[edge] - slack, 0) / WIDER, (edges[edge] + slack) * WIDER
        shell = box, float32(inside**2), float32(outside**2)
        weights, near, leaves, points = zeros(), 0, 0, 0
        for group in groups:
            is_inside, bits = _sides(shell, boxes_of_children(other.tree.boxes[uint32(group)]))
            is_before = lane_order(0) < last - group * WIDTH
            weights += where(is_inside & is_before, load(other.leaf_weights, group * WIDTH), 0)
            bits &= as_bits(is_before)
            leaves = _append(lists.leaves, leaves, group * WIDTH, bits & ~as_bits(is_inside))
            lists.groups[uint64(near)] = group
            near += bits != 0
        if not near:
            return
        groups = lists.groups[:near]
        for partner in lists.leaves[:leaves]:
            for half in range(0, LEAF, WIDTH):
                slot = partner * LEAF + half
                is_inside, bits = _sides(shell, points_at(other.tree, slot))
                weights += where(is_inside, load(other.tree.weight, slot), 0)
                points = _append(lists.slots, points, slot, bits & ~as_bits(is_inside))
        within[edge] += total(weights) * own.leaf_weights[leaf]
        within[edge] += _within(members, other.points, lists.slots[:points], edges[edge] ** 2)


@inner
def _sides(shell: Any, others: Any) -> tuple[Any, int]:
    """Which `others` are within an edge of all of a box; and, as bits, which may be of some."""
    box, inside, outside = shell
    least, most = extent(box, others)
    return most < inside, as_bits(least <= outside)


@inner
def _append(numbers: Integers, count: int, first: int, bits: int) -> Any:
    store(numbers, count, lane_order(bits) + first)
    return count + count_bits(bits)


@inner
def _within(members: Floats, points: Floats, slots: Integers, limit: float) -> Any:
    """The weight of the pairs of `members` with these points, whose s² is below the `limit`."""
    sums = zeros(LEAF)
    for slot in slots:
        point = points[uint32(slot)]
        sums += where(_squares(members, point) < limit, point[3], 0)
    return total(sums * load(members[3], 0, LEAF))


@inner
def _squares(members: Floats, point: Floats) -> Any:
    dx, dy = point[0] - load(members, 0, LEAF), point[1] - load(members, LEAF, LEAF)
    dz = point[2] - load(members, 2 * LEAF, LEAF)
    return dx * dx + dy * dy + dz * dz
