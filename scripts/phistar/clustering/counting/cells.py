"""Find each pair's cell of (r_p, π) or of (s, μ).

The line of sight runs through a pair's midpoint. With t = r₁r₂|û₁ − û₂|² and S = (r₁ + r₂)²,

    r_p² = t (4r₁r₂ − t) / (S − t),    π² = (r₁ − r₂)² S / (S − t),    s² = (r₁ − r₂)² + t.

Single precision finds the cell at both ends of a pair's rounding error. Where the two differ, the
pair is unsure, and is redone in double precision. Two short loops are faster than one long one,
whose chain of dependent operations would stall the processor. Below, ε is `ROUNDING`.
"""

import math
from typing import Any, NamedTuple

from numpy import float32, int32, uint32, uint64

from phistar.arrays import Floats, Integers
from phistar.clustering.counting.binning import (
    KEY_SHIFT,
    LINEAR,
    LOGARITHMIC,
    TABULATED,
    Binning,
    Columns,
    Rows,
)
from phistar.clustering.counting.search import ROUNDING
from phistar.clustering.counting.tree import Singles
from phistar.clustering.counting.vectors import (
    ALL_LANES,
    WIDTH,
    absolute,
    as_bits,
    as_float32,
    as_int32,
    count_bits,
    inner,
    lane_order,
    load,
    maximum,
    minimum,
    sqrt,
    store,
    truncate,
    view_as_float32,
    view_as_int32,
    where,
)

# Beyond this squared chord, 162°, 4 − |û₁ − û₂|² has lost too many bits.
WIDEST = 3.9


class Pairs(NamedTuple):
    """Pairs that wait to be counted. Those in one vector share their first member."""

    # The slot of that member, by vector; and that of the second, by pair.
    first: Integers
    second: Integers
    # s², or else |û₁ − û₂|², which becomes r_p².
    square: Singles
    # r₂, which becomes the pair's place on the grid of π or μ; and the error of that.
    along: Singles
    margin: Singles
    cell: Integers
    unsure: Integers
    # The second member's weight, where that depends on the cell.
    weight: Floats


@inner
def find_cells(pairs: Pairs, count: int, distances: Singles, slack: float, binning: Binning) -> int:
    """Fill in the cells of `count` pairs, list the places of the unsure ones, and count those.

    `distances` are those of the first members, by slot. `slack` is as `slack_at` gives it.
    """
    if not binning.is_spherical:
        _project(pairs, count, distances, slack, binning.rows)
    elif binning.rows.steps:
        _find_mu(pairs, count, distances, slack, binning)
    else:
        for k in range(0, count, WIDTH):
            store(pairs.along, k, 0)
            store(pairs.margin, k, 0)
    if binning.rows.table.size:
        _look_up_rows(pairs, count, binning.rows)
    # Inlined with a constant, each case gets a loop of its own.
    if binning.columns.spacing == LOGARITHMIC:
        return _place(pairs, count, binning, LOGARITHMIC)
    if binning.columns.spacing == LINEAR:
        return _place(pairs, count, binning, LINEAR)
    return _place(pairs, count, binning, TABULATED)


@inner
def _project(pairs: Pairs, count: int, distances: Singles, slack: float, rows: Rows) -> None:
    """Find r_p² and π. With g = S / (S − t), π is off by at most g (slack + 16 ε π)."""
    per_step, beyond = float32(rows.steps / rows.edges[-1]), float32(rows.steps + 0.5)
    error = min(float32(slack * per_step + 16 * ROUNDING * rows.steps), beyond)
    for vector in range(uint64(count // WIDTH)):
        k, near = vector * uint64(WIDTH), distances[uint32(pairs.first[vector])]
        square, far = load(pairs.square, k), load(pairs.along, k)
        gap, product = absolute(near - far), near * far
        across = product * (4 - square)
        inverse = 1 / sqrt(across + gap * gap)
        root_g = (near + far) * inverse
        store(pairs.square, k, product * square * across * (inverse * inverse))
        store(pairs.along, k, minimum(gap * per_step * root_g, beyond))
        store(pairs.margin, k, where(square < WIDEST, root_g * root_g * error, beyond))


@inner
def _find_mu(pairs: Pairs, count: int, distances: Singles, slack: float, binning: Binning) -> None:
    """Find μ, which is off by at most √g (2 slack + 20 ε √g s) / s."""
    steps = binning.rows.steps
    per_step, beyond = float32(steps / binning.rows.edges[-1]), float32(steps + 0.5)
    error = float32(2 * slack + 80 * ROUNDING * binning.columns.edges[-1])
    for vector in range(uint64(count // WIDTH)):
        k, near = vector * uint64(WIDTH), distances[uint32(pairs.first[vector])]
        square, far = load(pairs.square, k), load(pairs.along, k)
        gap, total = absolute(near - far), near + far
        across = total * total - square
        factor = total * per_step / sqrt((across + gap * gap) * square)
        margin = minimum(error * factor, beyond)
        store(pairs.along, k, minimum(gap * factor, beyond))
        store(pairs.margin, k, where(square < 15 * across, margin, beyond))


@inner
def _look_up_rows(pairs: Pairs, count: int, rows: Rows) -> None:
    """Turn places on the fine grid into rows."""
    for k in range(0, count, WIDTH):
        place, margin = load(pairs.along, k), load(pairs.margin, k)
        low = rows.table[0][truncate(maximum(place - margin, 0))]
        high = rows.table[1][truncate(minimum(place + margin, rows.steps))]
        store(pairs.along, k, as_float32(where(low < 0, len(rows.edges) - 1, low)))
        store(pairs.margin, k, where(low == high, float32(0), 1))


@inner
def _place(pairs: Pairs, count: int, binning: Binning, spacing: int) -> int:
    columns, unsure = binning.columns, 0
    ends, errors = (columns.ends[0], columns.ends[1]), (columns.error, columns.shift)
    terms = columns.terms
    constants = ends, errors, (terms[0], terms[1], terms[2], terms[3], terms[4], terms[5])
    length = int32(len(binning.rows.edges))
    copies = (lane_order(0) & (binning.copies - 1)) * (length * (len(columns.edges) + 1))
    for k in range(0, count, WIDTH):
        square = load(pairs.square, k)
        if spacing == TABULATED:
            column, is_sure = _tabulated_column(square, columns)
        else:
            column, is_sure = _even_column(square, constants, spacing == LOGARITHMIC)
        place, margin = load(pairs.along, k), load(pairs.margin, k)
        row = truncate(place - margin)
        store(pairs.cell, k, column * length + row + copies)
        sure = as_bits(is_sure & (row == truncate(place + margin)))
        if sure != ALL_LANES:
            store(pairs.unsure, unsure, lane_order(sure ^ ALL_LANES) + k)
            unsure += WIDTH - count_bits(sure)
    return unsure


@inner
def _even_column(square: Any, constants: Any, is_logarithmic: bool) -> tuple[Any, Any]:
    (least, most), (error, shift), (c0, c1, c2, c3, c4, slope) = constants
    square = minimum(maximum(square, least), most)
    if is_logarithmic:
        bits = view_as_int32(square)
        m = as_float32(bits & 0x007FFFFF)
        place = as_float32(bits) * slope + (c0 + m * (c1 + m * (c2 + m * (c3 + m * c4))))
        margin = view_as_float32(shift - (bits >> 1)) + error
        low, high = truncate(place - margin), truncate(place + margin)
    else:
        root = sqrt(square)
        low, high = truncate(root * slope + (c0 - error)), truncate(root * slope + (c0 + error))
    return low, low == high


@inner
def _tabulated_column(square: Any, columns: Columns) -> tuple[Any, Any]:
    key = (view_as_int32(square) >> KEY_SHIFT) - columns.first_key
    column = as_int32(columns.table[minimum(maximum(key, 0), len(columns.table) - 1)])
    return column, column >= 0


@inner
def exact_cell(first: Floats, second: Floats, binning: Binning) -> int:
    """The cell of two points in double precision, from their unit vectors and distances."""
    chord_squared = opposite_squared = 0.0
    for axis in range(3):
        chord_squared += (first[axis] - second[axis]) ** 2
        opposite_squared += (first[axis] + second[axis]) ** 2
    product, total, difference = first[3] * second[3], first[3] + second[3], first[3] - second[3]
    # Two forms of |r₁ + r₂|². Neither cancels, and the first is exact along the line of sight.
    if chord_squared < 2:
        sight_squared = total**2 - product * chord_squared
    else:
        sight_squared = difference**2 + product * opposite_squared
    apart, along = total, 0.0
    if sight_squared > 0:
        apart = product * math.sqrt(chord_squared * opposite_squared / sight_squared)
        along = abs(difference) * math.sqrt(total**2 / sight_squared)
    if binning.is_spherical:
        apart = math.sqrt(difference**2 + product * chord_squared)
        along = min(along / apart, 1 - 1e-16) if apart > 0 else 0.0  # the last bin of μ includes 1
    columns, rows = binning.columns.edges, binning.rows.edges
    row = _edges_up_to(along, rows) or len(rows)
    return _edges_up_to(apart, columns) * len(rows) + row - 1


@inner
def _edges_up_to(value: float, edges: Floats) -> int:
    count = 0
    for k in range(uint64(len(edges))):
        count += edges[k] <= value
    return count
