"""The constants and tables with which single precision finds a pair's cell.

A histogram has one column per bin of r_p or s, between one for too small and one for too large. A
column has one row per bin of π or μ, and one for what is out of range. So every pair has a cell.
"""

from typing import Any, NamedTuple

import numpy as np

from phistar.arrays import Floats, Integers
from phistar.clustering.counting.bins import Bins

# Evenly spaced columns are found by arithmetic, and others in a table.
LOGARITHMIC, LINEAR, TABULATED = range(3)
# That table of r_p² or s² is keyed on the exponent and the first 11 bits of the mantissa.
KEY_SHIFT = 12
# Uneven rows are looked up on an even grid of this many steps.
ROW_STEPS = 8192
# A bound on the relative error of r_p or s, beyond that of the coordinates.
RELATIVE_ERROR = 3e-5
# log2(1 + m) − m on [0, 1], in ascending powers, and a bound on its error.
LOG2_EXCESS = np.polynomial.Chebyshev.interpolate(lambda m: np.log2(1 + m) - m, 4, (0, 1)).convert(
    kind=np.polynomial.Polynomial
)
LOG2_ERROR = 1.6e-4
# Half of a square's bits, taken from these, give 1.00 to 1.09 times its inverse root.
INVERSE_ROOT = 0x5F400001


class Columns(NamedTuple):
    """How a squared separation, in Mpc², leads to its column."""

    edges: Floats
    spacing: int
    # If even, the squares that lie in the middle of the two columns that are out of range.
    ends: Any = np.zeros(2, np.float32)
    # If linear, a pair's place among them is the first term plus the last times the separation. If
    # logarithmic, it is a polynomial in the square's mantissa, plus the last term times its bits.
    terms: Any = np.zeros(6, np.float32)
    # That place is off by at most `error`, plus the float whose bits are `shift` less half of the
    # square's. The second part bounds the slack over the separation, and is for logarithms alone.
    error: Any = np.float32(0)
    shift: Any = np.int32(0)
    # If tabulated, the column for each key from `first_key` on; −1 if it is unsure.
    table: Integers = np.zeros(0, np.int16)
    first_key: int = 0


class Rows(NamedTuple):
    """How π in Mpc, or μ, leads to its row: by an even grid of `steps` from 0 to the last edge."""

    edges: Floats
    # With a single axis there are none.
    steps: int
    # The rows at the start and the end of each step, −1 below the first; empty if steps are rows.
    table: Integers = np.zeros((2, 0), np.int32)


class Binning(NamedTuple):
    """Columns of r_p and rows of π; or, if `is_spherical`, of s and of μ."""

    is_spherical: bool
    columns: Columns
    rows: Rows
    # Successive pairs go to different copies of a histogram, so that an addition need not wait for
    # the one before.
    copies: int

    @property
    def shape(self) -> tuple[int, int, int]:
        """The copies, columns and rows of a histogram."""
        return self.copies, len(self.columns.edges) + 1, len(self.rows.edges)


def make_binning(bins: Bins, slack: float, copies: int) -> Binning:
    """The way to `bins`, if rounding the coordinates moves a pair apart by at most `slack` Mpc."""
    rows = _rows(bins.rows) if len(bins.shape) == 2 else Rows(bins.rows, 0)
    return Binning(bins.is_spherical, _columns(bins.separations, slack), rows, copies)


def _rows(edges: Floats) -> Rows:
    if edges[0] == 0 and _even_step(edges):
        return Rows(edges, len(edges) - 1)
    grid = np.linspace(0, edges[-1], ROW_STEPS + 1)
    ends = grid * (1 - 1e-8), np.append(grid[1:], np.inf) * (1 + 1e-8)
    table = np.searchsorted(edges, ends, side="right") - 1
    return Rows(edges, ROW_STEPS, table.astype(np.int32))


def _columns(edges: Floats, slack: float) -> Columns:
    """The first bin is the second column."""
    least, most = edges[[0, -1]]
    terms = np.zeros(6)
    if step := _even_step(edges):
        spacing, ends = LINEAR, np.array([max(least - step / 2, 0), most + step / 2])
        terms[0], terms[-1] = step - least, 1
        errors = np.array([slack + RELATIVE_ERROR * ends[1], 0])
    elif least and (step := _even_step(np.log(edges))):
        spacing, ends = LOGARITHMIC, edges[[0, -1]] * np.exp([-step / 2, step / 2])
        terms = (
            np.append(LOG2_EXCESS.coef, 1)
            * 2.0 ** (-23 * np.array([0, 1, 2, 3, 4, 1]))
            * np.log(2)
            / 2
        )
        terms[0] += step - 127 * np.log(2) / 2 - np.log(least)
        # ln s is off by at most 1.12 slack/s, if that is under a tenth.
        errors = np.array([RELATIVE_ERROR + LOG2_ERROR * np.log(2) / 2, 1.12 * slack])
    if step and errors[0] + errors[1] / max(ends[0], 1e-30) < min(step, 1) / 10:
        shift = np.int32(INVERSE_ROOT + (np.frexp(errors[1] / step)[1] << 23))
        squares, steps = np.float32(ends**2), np.float32(terms / step)
        return Columns(edges, spacing, squares, steps, np.float32(errors[0] / step), shift)
    table, first_key = _column_table(edges, slack)
    return Columns(edges, TABULATED, table=table, first_key=first_key)


def _even_step(edges: Floats) -> float:
    """The step between `edges`; 0 if it varies."""
    steps = np.diff(edges)
    return float(steps.mean()) if np.ptp(steps) <= 1e-11 * steps[0] else 0.0


def _column_table(edges: Floats, slack: float) -> tuple[Integers, int]:
    ends = np.array([max(edges[edges > 0][0] / 2, 1e-9), 1.01 * edges[-1] + 2 * slack])
    first, last = np.square(ends).astype(np.float32).view(np.int32) >> KEY_SHIFT
    keys = np.arange(first + 1, max(first, last) + 1, dtype=np.int32)
    bounds = np.sqrt((keys << KEY_SHIFT).view(np.float32), dtype=np.float64)
    low = np.maximum(np.append(0, bounds) * (1 - RELATIVE_ERROR) - slack, 0)
    high = np.append(bounds, np.inf) * (1 + RELATIVE_ERROR) + slack
    below, up_to = np.searchsorted(edges, [low, high], side="right")
    return np.where(below == up_to, below, -1).astype(np.int16), int(first)
