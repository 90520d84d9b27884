"""ψ in bins, from Σ w/V, with no copula and no form for the marginals.

A galaxy with a limit is shared among the cells that it could be in, in proportion to what they
hold, until that is self-consistent (Turnbull 1976). A border of cells holds what lies beyond all
detections.
"""

import numpy as np

from phistar.arrays import Floats, Integers
from phistar.bivariate.measurements import Measurements

# A limit is placed within its bin to this fraction, and ψ is taken as even there.
PARTS = 4
MOST_ITERATIONS, TOLERANCE = 1000, 1e-5


class BinnedPair:
    """The galaxies of `x` and `y` on a grid with these `x_edges` and `y_edges`, in log₁₀.

    Results have a last two axes of x and y, each with a cell below and above the bins.
    """

    def __init__(self, x: Measurements, y: Measurements, x_edges: Floats, y_edges: Floats) -> None:
        in_x, self._x_covers = _kinds(x, x_edges)
        in_y, self._y_covers = _kinds(y, y_edges)
        self._kind = in_x * len(self._y_covers) + in_y
        is_detected = self._by_kind(np.where(x.is_limit | y.is_limit, 0.0, 1.0))[0]
        self.detections: Floats = self._x_covers.T @ is_detected @ self._y_covers
        """The number of galaxies in each cell that are detected in both."""

    def solve(self, density: Floats, region: Integers) -> tuple[Floats, Floats]:
        """Each cell's number per volume, and the same without each equal-area `region` in turn.

        `density` is each galaxy's w/V, in Mpc⁻³.
        """
        by_region = self._by_kind(density, region)
        whole, regions = by_region.sum(axis=0), len(by_region)
        totals = np.concatenate(
            [[whole], (whole - by_region).clip(0) * regions / max(regions - 1, 1)]
        )
        number = np.pad(1.0 * (self.detections[1:-1, 1:-1] > 0), 1, constant_values=1)
        for _ in range(MOST_ITERATIONS):
            before, number = number, self._shared(totals, number)
            # Columns of x differ by many orders of magnitude, so each is judged on its own.
            change = np.abs(number - before).sum(axis=-1)
            if np.all(change <= TOLERANCE * number.sum(axis=-1) + 1e-9 * number.max()):
                break
        return number[0], number[1:]

    def sums(self, values: Floats, number: Floats, group: Integers | None = None) -> Floats:
        """The galaxies' `values`, shared among cells as `number` is, for each `group` of them."""
        return self._shared(self._by_kind(values, group), number)

    def _by_kind(self, values: Floats, group: Integers | None = None) -> Floats:
        shape = len(self._x_covers), len(self._y_covers)
        kinds, groups = shape[0] * shape[1], 1 if group is None else int(group.max()) + 1
        index = self._kind if group is None else group * kinds + self._kind
        return np.asarray(np.bincount(index, values, groups * kinds)).reshape(groups, *shape)

    def _shared(self, by_kind: Floats, number: Floats) -> Floats:
        possible = self._x_covers @ number @ self._y_covers.T
        shares = by_kind / np.where(possible > 0, possible, np.inf)
        return np.asarray(number * (self._x_covers.T @ shares @ self._y_covers))


def _kinds(data: Measurements, edges: Floats) -> tuple[Integers, Floats]:
    """Each galaxy's kind, and for each kind the part of each cell in which such a galaxy may be."""
    log_value, cells = np.log10(data.value), np.arange(len(edges) + 1)
    place = np.where(
        data.is_limit,
        np.round(PARTS * np.interp(log_value, edges, cells[1:])),
        PARTS * np.searchsorted(edges, log_value, "right"),
    )
    kinds, kind = np.unique(3 * place + data.is_limit + data.is_lower, return_inverse=True)
    place, side = np.divmod(kinds[:, None], 3)
    below = (place / PARTS - cells).clip(0, 1)
    return kind, np.select([side == 0, side == 1], [place == PARTS * cells, below], 1 - below)
