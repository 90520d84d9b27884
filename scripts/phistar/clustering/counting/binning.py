"""The constants and tables with which single precision finds a pair's cell.

A histogram has one row per bin of π or μ, and one more for what is out of range. A row has one cell
per bin of r_p or s, between a cell for too small and one for too large. So every pair has a cell.
"""

import numpy as np

from phistar.arrays import Floats, Integers
from phistar.clustering.counting.bins import Bins
from phistar.clustering.counting.kernel import (
    KEY_SHIFT,
    LINEAR,
    LOGARITHMIC,
    ROUNDING,
    STEPS,
    TABULATED,
    Binning,
)

# Negative cells mark the pairs that have to be redone in double precision.
UNSURE = -(1 << 30)
# log2(m) − (m − 1) on [1, 2], in ascending powers.
LOG2_EXCESS = np.polynomial.Chebyshev.interpolate(lambda m: np.log2(m) - m + 1, 4, (1, 2)).convert(
    kind=np.polynomial.Polynomial
)


def make_binning(bins: Bins, farthest: float) -> Binning:
    """Prepare the constants and tables that assign pairs to `bins`.

    `farthest` is the largest distance of any point, in Mpc, which bounds the rounding errors.
    """
    apart, along = bins.separations, bins.rows
    even_rows = along[0] == 0 and _is_even(along)
    grid = np.linspace(0, along[-1], len(along) if even_rows else 2049)
    slack = 1e-8 * grid
    rows = _shared_bin(along, grid + slack, np.append((grid - slack)[1:], np.inf))
    row_table = np.where(rows < 0, UNSURE, (rows - 1) % len(along) * (len(apart) + 1)).astype(
        np.int32
    )

    table: Integers = np.zeros(0, np.int32)
    width, terms, first_key = 1.0, np.zeros(6), 0
    if even_rows and apart[0] > 1e-9 and _is_even(np.log(apart)):
        spacing, width = LOGARITHMIC, np.log(apart[-1] / apart[0]) / (len(apart) - 1)
        terms = np.append(LOG2_EXCESS.coef, 2.0**-23)
        terms[0] -= 127 + 2 * np.log2(apart[0])
        terms *= np.log(2) / 2
    elif even_rows and _is_even(apart):
        spacing, width = LINEAR, (apart[-1] - apart[0]) / (len(apart) - 1)
        terms[0], terms[-1] = -apart[0], 1
    else:
        spacing = TABULATED
        table, first_key = _column_table(apart, farthest)
    # The first bin is the second column.
    terms[0] += width
    terms = (terms * STEPS / width).astype(np.float32)
    return Binning(
        bins.is_spherical, apart, along, spacing, width, terms, table, first_key, grid[1], row_table
    )


def in_range(histograms: Floats) -> Floats:
    """Drop the out-of-range cells, turning (..., rows, columns) into (..., columns, rows)."""
    return histograms[..., :-1, 1:-1].swapaxes(-1, -2)


def _is_even(edges: Floats) -> bool:
    steps = np.diff(edges)
    return bool(np.ptp(steps) <= 1e-11 * steps[0])


def _column_table(edges: Floats, farthest: float) -> tuple[Integers, int]:
    """The column for each key of a square, and the first key. A last entry is unsure."""
    error = 8 * ROUNDING * farthest
    ends = np.array([max(edges[edges > 0][0] / 2, 1e-9), 1.01 * edges[-1] + 2 * error])
    first, last = np.square(ends).astype(np.float32).view(np.int32) >> KEY_SHIFT
    keys = np.arange(first + 1, max(first, last) + 1, dtype=np.int32)
    bounds = np.sqrt((keys << KEY_SHIFT).view(np.float32), dtype=np.float64)
    low = np.maximum(np.append(0, bounds) * (1 - 3e-5) - error, 0)
    columns = _shared_bin(edges, low, np.append(bounds, np.inf) * (1 + 3e-5) + error)
    return np.append(columns, UNSURE).astype(np.int32), int(first)


def _shared_bin(edges: Floats, low: Floats, high: Floats) -> Integers:
    """The number of edges up to each interval, or UNSURE where an edge lies inside it."""
    below = np.searchsorted(edges, low, side="right")
    return np.where(below == np.searchsorted(edges, high, side="right"), below, UNSURE)
