"""A catalogue's points in single precision, split into compact leaves as in a k-d tree.

Eight leaves make a group, eight groups a node of the next level, and so on, so that one vector
tests the boxes of all of a node's children. Each region is filled up to whole groups, and the first
group is left empty. An empty slot has no weight, and NaN for coordinates, which are near nothing.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy import float32, int32, uint32, uint64
from numpy.typing import NDArray

from phistar.arrays import Floats, Integers, kernel
from phistar.clustering.counting.vectors import (
    ALL_LANES,
    WIDTH,
    as_bits,
    count_bits,
    greatest,
    inner,
    lane_order,
    least,
    load,
    maximum,
    minimum,
    store,
)

LEAF = 16
GROUP = WIDTH * LEAF
AXES = 4
Singles = NDArray[np.float32]
# For cylinders, leaves this much longer in π / π_max than in r_p / r_p,max meet the fewest points.
ELONGATION = 1.4


class Tree(NamedTuple):
    """Node k of a level has the children 8k to 8k + 7. Leaf k has the slots 16k to 16k + 15."""

    # By (axis, slot): a position in Mpc or a unit vector, and then the distance.
    coordinates: Singles
    # By slot: the point's row in its catalogue, or −1; and its weight, or 0.
    row: Integers
    weight: Floats
    # By (node, bound, child): the four lower bounds, then the four upper ones.
    boxes: Singles
    # Where each level's nodes start in `boxes`, from the groups up to the root.
    levels: Integers
    # By group.
    region: Integers


def plant(position: Floats, weight: Floats, region: Integers | None, aspect: float) -> Tree:
    """The tree of points with these rows of `position`, a unit vector and a distance.

    If partners lie in a cylinder, `aspect` is its π_max / r_p,max, and the tree holds unit vectors.
    With an `aspect` of 0 it holds positions.
    """
    if region is None:
        rows, sizes = np.arange(len(position), dtype=int32), np.array([len(position)])
    else:
        rows = np.argsort(region.astype(np.int16), kind="stable").astype(int32)
        sizes = np.bincount(region, minlength=1)
    groups = np.append(1, -(-sizes // GROUP))
    nodes = [groups.sum()]
    while nodes[-1] > 1 or len(nodes) == 1:
        nodes.append(-(-nodes[-1] // WIDTH))
    levels = np.cumsum([0, *nodes])
    points = _sort_into_leaves(position, rows, sizes, nodes[0] * GROUP, ELONGATION * aspect)
    row, labels = points[AXES].view(int32), np.arange(-1, len(sizes)).repeat(groups)
    weights = np.append(weight, 0.0)[row]
    return Tree(points[:AXES], row, weights, _measure(points, levels), levels[:-1], labels)


@kernel()
def _sort_into_leaves(
    position: Floats, rows: Integers, sizes: Integers, slots: int, aspect: float
) -> Singles:
    """The coordinates, and the bits of each point's row. `rows` are by region, of these `sizes`."""
    points = np.empty((AXES + 1, slots), float32)
    spare = np.empty((AXES + 1, sizes.max() // 2 + 2 * GROUP), float32)
    row, ends = points[AXES].view(int32), np.empty(64, np.int64)
    points[:, :GROUP], row[:GROUP], start = np.nan, -1, GROUP
    for size in sizes:
        for slot, index in enumerate(rows[:size], start):
            point = position[uint32(index)]
            for axis in range(3):
                points[axis, uint64(slot)] = point[axis] * (1.0 if aspect else point[3])
            points[3, uint64(slot)], row[uint64(slot)] = point[3], index
        rows, ends[0], depth = rows[size:], start + size, 1
        filled = start + size + -size % GROUP
        points[:, start + size : filled], row[start + size : filled] = np.nan, -1
        while depth:
            stop = ends[depth - 1]
            if stop - start > LEAF:
                ends[depth] = _halve(points, start, stop, aspect, spare)
                depth += 1
            else:
                start, depth = stop, depth - 1
        start = filled
    return points


@inner
def _bounds(values: Singles, start: int, stop: int) -> tuple[Any, Any]:
    """The least and greatest value; ∞ and −∞ if all are NaN."""
    first = load(values, start)
    lower, upper = minimum(first, np.inf), maximum(first, -np.inf)
    for slot in range(start + WIDTH, stop, WIDTH):
        lower, upper = minimum(load(values, slot), lower), maximum(load(values, slot), upper)
    return least(lower), greatest(upper)


@inner
def _halve(points: Singles, start: int, stop: int, aspect: float, spare: Singles) -> int:
    """Split some points across their widest axis, into whole groups or leaves; return where."""
    axis, lower, upper = _widest(points, start, stop, aspect)
    unit = GROUP if stop - start > GROUP else LEAF
    wanted = (stop - start + unit - 1) // unit // 2 * unit
    keys = points[axis]
    low, high, missing = _bracket(keys, start, stop, lower, upper, wanted)
    left, right = start, 0
    for slot in range(start, stop, WIDTH):
        key = load(keys, slot)
        chosen = as_bits(key < low)
        tied = as_bits(key <= high) ^ chosen if missing else 0
        while tied and missing:
            chosen, tied, missing = chosen | (tied & -tied), tied & (tied - 1), missing - 1
        to_left, to_right = lane_order(chosen), lane_order(chosen ^ ALL_LANES)
        for axis in range(AXES + 1):
            values = load(points[axis], slot)
            store(spare[axis], right, values[to_right])
            store(points[axis], left, values[to_left])
        left, right = left + count_bits(chosen), right + WIDTH - count_bits(chosen)
    for axis in range(AXES + 1):
        for slot in range(0, right, WIDTH):
            store(points[axis], left + slot, load(spare[axis], slot))
    return left


@inner
def _widest(points: Singles, start: int, stop: int, aspect: float) -> tuple[int, Any, Any]:
    """The axis along which some points spread the most, and their bounds on it."""
    widest, lower, upper, width, scale = 3, float32(0), float32(0), -1.0, 1.0
    if aspect:
        lower, upper = _bounds(points[3], start, stop)
        width, scale = upper - lower, aspect * (lower + upper) / 2
    for axis in range(3):
        low, high = _bounds(points[axis], start, stop)
        if (high - low) * scale > width:
            widest, width, lower, upper = axis, (high - low) * scale, low, high
    return widest, lower, upper


@inner
def _bracket(
    keys: Singles, start: int, stop: int, low: Any, high: Any, wanted: int
) -> tuple[Any, Any, int]:
    """Two values and a number: take the keys below the first, and so many more up to the second.

    Those are `wanted` keys in all. Only ties keep the number above 0.
    """
    below, up_to, step = 0, stop - start, 0
    while below < wanted and step < 60:
        # Interpolation is the faster for smooth densities, and bisection is sure.
        share = 0.5 if step > 4 and step % 2 else (wanted - below) / (up_to - below)
        middle = float32(low + (high - low) * share)
        count = 0
        for slot in range(start, stop, WIDTH):
            count += count_bits(as_bits(load(keys, slot) < middle))
        if count <= wanted:
            low, below = middle, count
        else:
            high, up_to = middle, count
        step += 1
    return low, high, wanted - below


@kernel()
def _measure(points: Singles, levels: Integers) -> Singles:
    boxes = np.empty((levels[-1], 2 * AXES, WIDTH), float32)
    boxes[:, :AXES], boxes[:, AXES:] = np.inf, -np.inf
    for leaf in range(uint64(levels[1] * WIDTH)):
        box = boxes[leaf // WIDTH, :, leaf % WIDTH]
        for axis in range(AXES):
            box[axis], box[AXES + axis] = _bounds(points[axis], leaf * LEAF, (leaf + 1) * LEAF)
    for level in range(1, len(levels) - 1):
        for child, children in enumerate(boxes[levels[level - 1] : levels[level]]):
            box = boxes[levels[level] + child // WIDTH, :, child % WIDTH]
            for axis in range(AXES):
                box[axis] = least(load(children[axis], 0))
                box[AXES + axis] = greatest(load(children[AXES + axis], 0))
    return boxes
