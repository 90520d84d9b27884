"""Bin edges, and the constants and tables with which single precision finds a pair's cell.

A histogram has one row per π bin and one more for π out of range. A row has one cell per r_p bin,
between a cell for r_p too small and one for r_p too large. So every pair has a cell.
"""

import numpy as np
from numpy.typing import ArrayLike

from phistar.arrays import Floats, Integers, floats
from phistar.clustering.counting.kernel import (
    KEY_SHIFT,
    LINEAR,
    LOGARITHMIC,
    ROUNDING,
    STEPS,
    TABULATED,
    Binning,
)
from phistar.errors import PhistarError

MAX_BINS = 1000
# Negative cells mark the pairs that have to be redone in double precision.
UNSURE = -(1 << 30)
# log2(m) − (m − 1) on [1, 2], in ascending powers.
LOG2_EXCESS = np.polynomial.Chebyshev.interpolate(lambda m: np.log2(m) - m + 1, 4, (1, 2)).convert(
    kind=np.polynomial.Polynomial
)


def make_binning(rp_edges: ArrayLike, pi_edges: ArrayLike, farthest: float) -> Binning:
    """Check the bin edges, in Mpc, and prepare the constants and tables that assign pairs to bins.

    `farthest` is the largest distance of any point, in Mpc, which bounds the rounding errors.
    """
    rp, pi = _checked_edges("rp_edges", rp_edges), _checked_edges("pi_edges", pi_edges)
    even_pi = pi[0] == 0 and _is_even(pi)
    grid = np.linspace(0, pi[-1], len(pi) if even_pi else 2049)
    slack = 1e-8 * grid
    rows = _shared_bin(pi, grid + slack, np.append((grid - slack)[1:], np.inf))
    pi_table = np.where(rows < 0, UNSURE, (rows - 1) % len(pi) * (len(rp) + 1)).astype(np.int32)

    table: Integers = np.zeros(0, np.int32)
    width, terms, first_key = 1.0, np.zeros(6), 0
    if even_pi and rp[0] > 1e-9 and _is_even(np.log(rp)):
        spacing, width = LOGARITHMIC, np.log(rp[-1] / rp[0]) / (len(rp) - 1)
        terms = np.append(LOG2_EXCESS.coef, 2.0**-23)
        terms[0] -= 127 + 2 * np.log2(rp[0])
        terms *= np.log(2) / 2
    elif even_pi and _is_even(rp):
        spacing, width = LINEAR, (rp[-1] - rp[0]) / (len(rp) - 1)
        terms[0], terms[-1] = -rp[0], 1
    else:
        spacing = TABULATED
        table, first_key = _rp_table(rp, farthest)
    # The first bin is the second column.
    terms[0] += width
    terms = (terms * STEPS / width).astype(np.float32)
    return Binning(rp, pi, spacing, width, terms, table, first_key, grid[1], pi_table)


def in_range(histograms: Floats) -> Floats:
    """Drop the out-of-range cells, turning (..., rows, columns) into (..., r_p bins, π bins)."""
    return histograms[..., :-1, 1:-1].swapaxes(-1, -2)


def _is_even(edges: Floats) -> bool:
    steps = np.diff(edges)
    return bool(np.ptp(steps) <= 1e-11 * steps[0])


def _rp_table(edges: Floats, farthest: float) -> tuple[Integers, int]:
    """The column for each key of r_p², and the first key. One more entry, at the end, is unsure."""
    error = 5 * ROUNDING * farthest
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


def _checked_edges(name: str, values: ArrayLike) -> Floats:
    edges = floats(values, "Mpc").copy()
    if edges.ndim != 1 or not 2 <= len(edges) <= MAX_BINS + 1:
        raise PhistarError(f"{name} must list the edges of 1 to {MAX_BINS} bins.")
    if not (edges[0] >= 0 and (np.diff(edges) > 0).all() and edges[-1] <= 1e8):
        raise PhistarError(f"{name} must increase, from 0 or more to at most 1e8.")
    return edges
