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
    waiting = (
        np.empty((edges, BATCH), np.int64),
        np.zeros(edges, np.int64),
        np.empty((4, BATCH * LEAF)),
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
    (points, box, itself), (lists, lengths, _) = leaf, waiting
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


@kernel(**BARE, fastmath={"contract", "reassoc"})
def _move_down(
    leaf: Any, leaves: Floats, edge: int, limit: float, waiting: Any, sums: Floats
) -> None:
    """Move the pairs that lie below an `edge`, of the leaves that wait at it, to the bin below."""
    (points, _, itself), (lists, lengths, packed) = leaf, waiting
    for place in range(uint64(lengths[edge])):
        partner, start = lists[edge, place], place * uint64(LEAF)
        share = 0.5 if partner == itself else 1.0
        for column in range(uint64(4)):
            for slot in range(uint64(LEAF)):
                value = leaves[uint64(partner), column, slot]
                packed[column, start + slot] = value * share if column == 3 else value
    below = 0.0
    for slot in range(LEAF):
        x, y, z, near = points[0, slot], points[1, slot], points[2, slot], 0.0
        for k in range(uint64(lengths[edge] * LEAF)):
            dx, dy, dz, weight = packed[0, k] - x, packed[1, k] - y, packed[2, k] - z, packed[3, k]
            near += weight if dx * dx + dy * dy + dz * dz < limit else 0.0
        below += points[3, slot] * near
    sums[edge] += below
    sums[edge + 1] -= below
    lengths[edge] = 0
