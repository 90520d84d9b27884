"""Find what may hold a partner of the points in a box: groups of leaves, leaves, and points.

The search is in single precision, with limits widened so that rounding loses no pair.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy import float32, int32

from phistar.arrays import Integers, kernel
from phistar.clustering.counting.tree import Singles, Tree
from phistar.clustering.counting.vectors import (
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

ROUNDING = 2.0**-24
# Limits on a length are widened by this factor, for the rounding in its arithmetic.
WIDER = 1 + 32 * ROUNDING
# A test of r_p itself pays where the simple bound on it is wider by this factor.
LOOSE = 1.07


class Reach(NamedTuple):
    """The largest s in Mpc; or, with a `depth`, the largest r_p and π."""

    radius: float
    depth: float


class Limits(NamedTuple):
    """Bounds on a partner's s²; or, with a `depth`, on its r₁r₂|û₁ − û₂|² and |r₁ − r₂|."""

    square: Any
    depth: Any
    # The largest r_p², where the observer is so near that those bounds alone are loose; or else 0.
    across: Any


@kernel()
def near_groups(
    own: Tree, first: int, last: int, other: Tree, auto: bool, reach: Reach
) -> tuple[Integers, Integers, Integers]:
    """For each of `own`'s groups from `first` to before `last`, those of `other` within reach.

    Within one catalogue (`auto`) a group looks only at itself and those before it. Returns the
    pairs of regions that met; runs of partners in one region, as rows (own group, place among those
    pairs, start, stop); and the list of groups that the runs are slices of.
    """
    capacity = len(other.region) + WIDTH
    parents, children = np.empty(capacity, int32), np.empty(capacity, int32)
    found, size = np.empty(capacity, int32), 0
    places = np.full(other.region[-1] + 1, -1)
    met: list[int] = []
    runs: list[int] = []
    for group in range(first, last):
        if own.region[group] != own.region[group - 1]:
            places[:] = -1
        box = _box_of_children(own.boxes[group])
        limits = limits_for(box, reach)
        parents[0], count = 0, 1
        for level in other.levels[:0:-1]:
            count = near_children(other.boxes[level:], parents[:count], box, limits, children)
            parents, children = children, parents
        while auto and count and parents[count - 1] > group:
            count -= 1
        if size + count > len(found):
            found = np.concatenate((found, found))
        start = size
        for place in range(count):
            found[size], region = parents[place], other.region[parents[place]]
            size += 1
            if place == count - 1 or other.region[parents[place + 1]] != region:
                if places[region] < 0:
                    places[region] = len(met) // 2
                    met.extend((own.region[group], region))
                runs.extend((group, places[region], start, size))
                start = size
    return np.array(met).reshape(-1, 2), np.array(runs).reshape(-1, 4), found


@inner
def _box_of_children(node: Singles) -> Any:
    x0, y0, z0, r0, x1, y1, z1, r1 = boxes_of_children(node)
    lower = least(x0), least(y0), least(z0), least(r0)
    return (*lower, greatest(x1), greatest(y1), greatest(z1), greatest(r1))


@inner
def boxes_of_children(node: Singles) -> Any:
    """The bounds of a node's children, as vectors."""
    lower = load(node, 0), load(node, WIDTH), load(node, 2 * WIDTH), load(node, 3 * WIDTH)
    upper = load(node, 4 * WIDTH), load(node, 5 * WIDTH), load(node, 6 * WIDTH)
    return (*lower, *upper, load(node, 7 * WIDTH))


@inner
def box_of_leaf(tree: Tree, leaf: int) -> Any:
    """A leaf's lower bounds, and then its upper ones."""
    box = tree.boxes[leaf // WIDTH, :, leaf % WIDTH]
    return box[0], box[1], box[2], box[3], box[4], box[5], box[6], box[7]


@kernel(forceinline=True)
def slack_at(distance: float, reach: Reach) -> float:
    """A bound on how far single precision moves apart a pair with a member at this `distance`."""
    return 2.1 * ROUNDING * (distance + reach.radius + reach.depth)


@inner
def limits_for(box: Any, reach: Reach) -> Limits:
    """What a partner of any point in a `box` obeys.

    With t = r₁r₂|û₁ − û₂|², r_p² = t [1 − π² / (r₁ + r₂)²]; and always t ≤ r_p² + π².
    """
    (radius, depth), slack = reach, slack_at(box[-1], reach)
    total = 2 * (box[3] - slack) - depth
    across = np.hypot(radius, depth) if depth else radius
    if depth and total > depth:
        across = min(across, radius / np.sqrt(1 - (depth / total) ** 2))
    along = depth + slack if depth else 0
    tighter = 1.001 * (radius + slack) if across > LOOSE * radius else 0
    return Limits(
        float32(((across + slack) * WIDER) ** 2), float32(along * WIDER), float32(tighter**2)
    )


@inner
def extent(box: Any, others: Any) -> tuple[Any, Any]:
    """The least and greatest squared distance, in three axes, from a `box` to each of `others`."""
    near_x, far_x = _gap(box[0], box[4], others[0], others[4])
    near_y, far_y = _gap(box[1], box[5], others[1], others[5])
    near_z, far_z = _gap(box[2], box[6], others[2], others[6])
    return (
        near_x * near_x + near_y * near_y + near_z * near_z,
        far_x * far_x + far_y * far_y + far_z * far_z,
    )


@inner
def _gap(low: Any, high: Any, lower: Any, upper: Any) -> tuple[Any, Any]:
    one, other = low - upper, lower - high
    return maximum(0, maximum(one, other)), minimum(one, other)


@inner
def near_bits(box: Any, others: Any, limits: Limits) -> Any:
    """Which of the `others`, each a box, may hold a partner of a point in this `box`."""
    least, most = extent(box, others)
    if not limits.depth:
        return as_bits(least <= limits.square)
    near, far = _gap(box[3], box[7], others[3], others[7])
    product = box[3] * others[3]
    bits = as_bits((least * product <= limits.square) & (near <= limits.depth))
    if limits.across:
        gap = minimum(0 - far, limits.depth)
        bits &= as_bits(is_within_rp((least, most), product, gap * gap, limits))
    return bits


@inner
def is_within_rp(squares: Any, product: Any, gap_squared: Any, limits: Limits) -> Any:
    """Whether r_p can be within its limit R, that is r₁r₂ (4 − c²) (r₁r₂c² − R²) ≤ R² (r₁ − r₂)².

    `squares` are the least and greatest c² = |û₁ − û₂|², `product` is the least r₁r₂, and
    `gap_squared` is the greatest (r₁ − r₂)². Rounding cannot undo the margins in 4 and in R.
    """
    excess = maximum(0, product * squares[0] - limits.across)
    return product * (3.999 - squares[1]) * excess <= limits.across * gap_squared


@inner
def near_children(boxes: Singles, nodes: Any, box: Any, limits: Limits, children: Any) -> int:
    """List the `children` of these `nodes` that are near a `box`, and count them."""
    count = 0
    for node in nodes:
        bits = near_bits(box, boxes_of_children(boxes[np.uint32(node)]), limits)
        store(children, count, lane_order(bits) + node * WIDTH)
        count += count_bits(bits)
    return count


@inner
def points_at(tree: Tree, slot: int) -> Any:
    """A vector of points, as boxes of no size."""
    coordinates = tree.coordinates
    x, y = load(coordinates[0], slot), load(coordinates[1], slot)
    z, distance = load(coordinates[2], slot), load(coordinates[3], slot)
    return x, y, z, distance, x, y, z, distance
