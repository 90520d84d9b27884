"""Count pairs by their distance alone, accepting whole boxes of points that lie in one bin.

With one axis the bins are wide, and most pairs are far from any edge. Each patch of sky becomes a
k-d tree. A leaf walks the other trees, and only the leaves that straddle an edge are paired point
by point, in double precision.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy import uint64

from phistar.arrays import Floats, Integers, kernel

LEAF = 16
# Leaves that are copied together, to make one long vector loop.
BATCH = 32
VECTOR = 8
BARE = {"_nrt": False, "no_cpython_wrapper": True, "no_cfunc_wrapper": True}


class Forest(NamedTuple):
    """Trees whose nodes are in depth-first order. A node of n leaves is followed by 2n − 2 more."""

    # By (leaf, x y z or weight, point). Points of no weight fill up each tree's last leaf.
    leaves: Floats
    # By node: the box's lower and upper corners, and the sum of weights.
    boxes: Floats
    # By node: its first leaf, and its number of leaves.
    spans: Integers
    # Each tree's first node, and then the end of the last.
    roots: Integers


@kernel()
def plant(points: Floats, bounds: Integers) -> Forest:
    """A tree of each `points[bounds[k] : bounds[k + 1]]`. Their rows are (x, y, z, weight)."""
    sizes = (np.diff(bounds) + LEAF - 1) // LEAF
    roots = np.append(0, np.cumsum(2 * sizes - 1))
    leaves = np.zeros((sizes.sum(), 4, LEAF))
    boxes, spans = np.empty((roots[-1], 7)), np.empty((roots[-1], 2), np.int64)
    first = 0
    for tree, size in enumerate(sizes):
        spans[roots[tree]] = first, size
        for node in range(roots[tree], roots[tree + 1]):
            leaf, count = spans[node]
            start = bounds[tree] + LEAF * (leaf - first)
            rows = points[start : min(start + LEAF * count, bounds[tree + 1])]
            _measure(rows, boxes[node])
            if count > 1:
                half = count // 2
                _select(rows, int(np.argmax(boxes[node, 3:6] - boxes[node, :3])), LEAF * half)
                spans[node + 1], spans[node + 2 * half] = (leaf, half), (leaf + half, count - half)
            else:
                for slot in range(len(rows)):
                    for column in range(4):
                        leaves[leaf, column, slot] = rows[slot, column]
        first += size
    return Forest(leaves, boxes, spans, roots)


@kernel(**BARE)
def _measure(rows: Floats, box: Floats) -> None:
    x0 = y0 = z0 = np.inf
    x1 = y1 = z1 = -np.inf
    weight = 0.0
    for k in range(uint64(len(rows))):
        x, y, z = rows[k, 0], rows[k, 1], rows[k, 2]
        x0, y0, z0 = min(x0, x), min(y0, y), min(z0, z)
        x1, y1, z1 = max(x1, x), max(y1, y), max(z1, z)
        weight += rows[k, 3]
    box[0], box[1], box[2], box[3], box[4], box[5], box[6] = x0, y0, z0, x1, y1, z1, weight


@kernel(**BARE)
def _select(rows: Floats, axis: int, rank: int) -> None:
    """Move the `rank` rows that are lowest on `axis` to the front (Hoare 1961)."""
    low, high = 0, len(rows) - 1
    while low < high:
        pivot, left, right = rows[rank, axis], low, high
        while left <= right:
            while rows[left, axis] < pivot:
                left += 1
            while rows[right, axis] > pivot:
                right -= 1
            if left <= right:
                for k in range(4):
                    rows[left, k], rows[right, k] = rows[right, k], rows[left, k]
                left, right = left + 1, right - 1
        low, high = left if right < rank else low, right if rank < left else high


@kernel()
def count_tree(
    own: Forest, tree: int, other: Forest, auto: bool, squared_edges: Floats, sums: Floats
) -> None:
    """Add the pairs of one `tree` of `own` to `sums`, which has a row for each tree of `other`.

    Column k is for pairs with k edges at or below them. Within one catalogue (`auto`), a leaf is
    paired with itself and those before it.
    """
    edges, root = len(squared_edges), own.roots[tree]
    lists, slots = (np.empty((edges, BATCH), np.int64), np.zeros(edges, np.int64)), BATCH * LEAF
    waiting = (
        *lists,
        np.zeros((4, slots + VECTOR)),
        np.empty(slots, np.int64),
        np.empty(slots + 1, uint64),
    )
    for partner in range(tree + 1 if auto else len(other.roots) - 1):
        nodes = other.roots[partner], other.roots[partner + 1]
        if _extent(own.boxes[root], other.boxes[nodes[0]])[0] < squared_edges[-1]:
            for node in range(root, own.roots[tree + 1]):
                if own.spans[node, 1] == 1:
                    stop = min(node + 1, nodes[1]) if auto else nodes[1]
                    itself = own.spans[node, 0] if auto else -1
                    leaf = own.leaves[own.spans[node, 0]], own.boxes[node], itself
                    _walk(leaf, other, nodes[0], stop, squared_edges, waiting, sums[partner])


@kernel(**BARE)
def _walk(
    leaf: Any, other: Forest, node: int, stop: int, edges: Floats, waiting: Any, sums: Floats
) -> None:
    """Pair a `leaf` with the nodes up to `stop`. It is its points, box, and number in `other`."""
    (points, box, itself), (lists, lengths, _, _, _) = leaf, waiting
    lowest, last = len(edges), len(edges) - 1
    while node < stop:
        first, count = other.spans[node, 0], other.spans[node, 1]
        least, most = _extent(box, other.boxes[node])
        if least >= edges[last]:
            node += 2 * count - 1
            continue
        top = last
        while top >= 0 and edges[top] > most:
            top -= 1
        is_whole = top < 0 or edges[top] <= least
        if count > 1 and (not is_whole or first <= itself < first + count):
            node += 1
            continue
        # All go above the highest edge that they straddle, and those below each are moved down.
        sums[top + 1] += box[6] * other.boxes[node, 6] * (0.5 if first == itself else 1.0)
        while top >= 0 and edges[top] > least:
            lists[top, lengths[top]] = first
            lengths[top] += 1
            if lengths[top] == BATCH:
                _move_down(leaf, other.leaves, top, edges[top], waiting, sums)
            lowest, top = min(lowest, top), top - 1
        if first == itself:  # no point pairs with itself
            for slot in range(LEAF):
                sums[int(edges[0] == 0)] -= points[3, slot] ** 2 / 2
        node += 2 * count - 1
    for edge in range(lowest, len(edges)):
        if lengths[edge]:
            _move_down(leaf, other.leaves, edge, edges[edge], waiting, sums)


@kernel(inline="always")
def _extent(first: Floats, second: Floats) -> tuple[float, float]:
    """Bounds on the squared distances between two boxes, with room for rounding."""
    least = most = 0.0
    for axis in range(3):
        one, other = first[axis] - second[axis + 3], second[axis] - first[axis + 3]
        least += max(max(one, other), 0.0) ** 2
        most += min(one, other) ** 2
    return least * (1 - 1e-14), most * (1 + 1e-14)


@kernel(**BARE, forceinline=True, fastmath={"contract", "reassoc"})
def _move_down(
    leaf: Any, leaves: Floats, edge: int, limit: float, waiting: Any, sums: Floats
) -> None:
    """Move the pairs that lie below an `edge`, of the leaves that wait at it, to the bin below."""
    (points, box, itself), (lists, lengths, packed, is_kept, kept) = leaf, waiting
    # Many of those leaves' points are on one side of the edge for the whole box.
    x, y, z = (box[0] + box[3]) / 2, (box[1] + box[4]) / 2, (box[2] + box[5]) / 2
    room = 1e-15 * (abs(x) + abs(y) + abs(z))
    wide, deep, tall = box[3] - x + room, box[4] - y + room, box[5] - z + room
    within, beyond, inside = limit * (1 - 1e-14), limit * (1 + 1e-14), 0.0
    for place in range(uint64(lengths[edge])):
        partner, start = uint64(lists[edge, place]), place * uint64(LEAF)
        share = 0.5 if lists[edge, place] == itself else 1.0
        for slot in range(uint64(leaves.shape[2])):
            dx, dy = abs(leaves[partner, 0, slot] - x), abs(leaves[partner, 1, slot] - y)
            dz, weight = abs(leaves[partner, 2, slot] - z), share * leaves[partner, 3, slot]
            least = _above_0(dx - wide) ** 2 + _above_0(dy - deep) ** 2 + _above_0(dz - tall) ** 2
            is_inside = (dx + wide) ** 2 + (dy + deep) ** 2 + (dz + tall) ** 2 < within
            inside += weight if is_inside else 0.0
            is_kept[start + slot] = 0 if is_inside | (least > beyond) else 1
    count = uint64(0)
    for slot in range(uint64(lengths[edge] * LEAF)):
        kept[count] = slot
        count += uint64(is_kept[slot])
    for place in range(count):
        partner, slot = lists[edge, kept[place] // uint64(LEAF)], kept[place] % uint64(LEAF)
        for column in range(3):
            packed[column, place] = leaves[uint64(partner), column, slot]
        packed[3, place] = leaves[uint64(partner), 3, slot] * (0.5 if partner == itself else 1.0)
    for place in range(count, count + uint64(VECTOR)):
        packed[3, place] = 0
    below = inside * box[6]
    for one in range(0, LEAF, 2):
        first = points[0, one], points[1, one], points[2, one]
        second = points[0, one + 1], points[1, one + 1], points[2, one + 1]
        near_first = near_second = 0.0
        for k in range((count + uint64(VECTOR - 1)) & ~uint64(VECTOR - 1)):
            other, weight = (packed[0, k], packed[1, k], packed[2, k]), packed[3, k]
            near_first += weight if _squared(first, other) < limit else 0.0
            near_second += weight if _squared(second, other) < limit else 0.0
        below += points[3, one] * near_first + points[3, one + 1] * near_second
    sums[edge] += below
    sums[edge + 1] -= below
    lengths[edge] = 0


@kernel(inline="always")
def _above_0(value: float) -> float:
    return value if value > 0 else 0.0


@kernel(inline="always")
def _squared(first: Any, second: Any) -> Any:
    dx, dy, dz = first[0] - second[0], first[1] - second[1], first[2] - second[2]
    return dx * dx + dy * dy + dz * dz
