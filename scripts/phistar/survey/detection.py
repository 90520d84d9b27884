"""A probability of detection against flux and redshift, and what it leaves of a visible range."""

from dataclasses import dataclass

import numpy as np

from phistar.arrays import Floats, kernel
from phistar.survey.cosmology import Distances, grid_position

FLUX_NODES, REDSHIFT_NODES = 2048, 2048
# A visible range is sampled at this many steps, which are merged into cells of like probability.
STEPS, CELLS = 128, 16


@dataclass(frozen=True, eq=False)
class Detection:
    """A table of the probability of detection, which is linear between its nodes.

    The field that has it is given limits at the table's ends, beyond which the probability is zero.

    Attributes
    ----------
    band
        The index of the band whose `log_flux` it depends on.
    redshifts
        Ascending, one for each row.
    flux_range
        The `log_flux` of the first and last columns, which are evenly spaced, in dex.
    probability
        By redshift and flux.
    """

    band: int
    redshifts: Floats
    flux_range: tuple[float, float]
    probability: Floats

    def at(self, redshift: Floats, log_flux: Floats) -> Floats:
        """The probability for galaxies at each `redshift` and `log_flux` (dex)."""
        return _interpolate_all(self.probability, self._row(redshift), self._column(log_flux))

    def flux_limits(self, redshift: float) -> tuple[float, float]:
        """The faintest and the brightest `log_flux` (dex) that can be detected at `redshift`."""
        row = self._row(np.array(redshift))
        seen = np.flatnonzero(self.probability[[int(row), int(np.ceil(row))]].any(axis=0))
        fluxes = np.linspace(*self.flux_range, self.probability.shape[1])
        fluxes[[0, -1]] = -np.inf, np.inf  # the field's limits hold there
        return (fluxes[seen[0]], fluxes[seen[-1]]) if len(seen) else (np.inf, -np.inf)

    def cells(
        self,
        near: Floats,
        far: Floats,
        level: Floats,
        curves: tuple[Floats, Floats, Floats],
        distances: Distances,
    ) -> tuple[Floats, Floats]:
        """Divide each galaxy's range, from the redshift `near` to `far`, into CELLS cells.

        Its log flux at z is `level` − common(z) − 0.4 K(z), where `curves` are the common part, K's
        basis and the coefficients, as for `limiting_redshift`. Returns the cells' edges in
        redshift, and the mean probability over each one's volume, both with a column for each
        galaxy.
        """
        common, basis, coefficients = curves
        # Even steps in √z follow the modulus nearby, and the table far away.
        roots, step = np.linspace(
            np.sqrt(near.min(initial=1)),
            np.sqrt(far.max(initial=0)) + 1e-9,
            REDSHIFT_NODES,
            retstep=True,
        )
        node, part = grid_position(roots**2)
        terms = np.column_stack([common, 0.4 * basis])
        terms = terms[node] + part[:, None] * (terms[node + 1] - terms[node])
        per_dex = self._column(np.ones(1)) - self._column(np.zeros(1))
        edges, probability = _cells(
            (np.sqrt(np.array([near, far])) - roots[0]) / step,
            self._column(level),
            (terms * per_dex, coefficients),
            (self._row(roots**2), distances.volume(roots**2)),
            self.probability,
        )
        return np.clip((roots[0] + step * edges) ** 2, near, far), probability

    def _row(self, redshift: Floats) -> Floats:
        return np.interp(redshift, self.redshifts, np.arange(len(self.redshifts)))

    def _column(self, log_flux: Floats) -> Floats:
        faint, bright = self.flux_range
        return np.asarray((log_flux - faint) * (self.probability.shape[1] - 1) / (bright - faint))


@kernel(inline="always")
def _interpolate(table: Floats, row: float, column: float) -> float:
    column = min(max(column, 0.0), table.shape[1] - 1.0)
    j, k = min(int(row), table.shape[0] - 2), min(int(column), table.shape[1] - 2)
    first = table[j, k] + (column - k) * (table[j, k + 1] - table[j, k])
    second = table[j + 1, k] + (column - k) * (table[j + 1, k + 1] - table[j + 1, k])
    value: float = first + (row - j) * (second - first)
    return value


@kernel()
def _interpolate_all(table: Floats, rows: Floats, columns: Floats) -> Floats:
    return np.array([_interpolate(table, rows[i], columns[i]) for i in range(len(rows))])


@kernel(inline="always")
def _between(table: Floats, place: float) -> float:
    node = min(int(place), len(table) - 2)
    value: float = table[node] + (place - node) * (table[node + 1] - table[node])
    return value


@kernel()
def _cells(
    ends: Floats,
    level: Floats,
    curves: tuple[Floats, Floats],
    grid: tuple[Floats, Floats],
    table: Floats,
) -> tuple[Floats, Floats]:
    """Redshifts are in nodes of the `grid`, and fluxes in columns of the `table`."""
    (terms, coefficients), (rows, volumes) = curves, grid
    edges, means = np.empty((CELLS + 1, len(level))), np.zeros((CELLS, len(level)))
    chance, volume, change = np.empty(STEPS), np.empty(STEPS), np.zeros(STEPS)
    for i in range(len(level)):
        first, width = ends[0, i], (ends[1, i] - ends[0, i]) / STEPS
        edges[:, i] = ends[1, i]
        if width <= 0:
            continue
        own, inner = coefficients[min(i, len(coefficients) - 1)], _between(volumes, first)
        for step in range(STEPS):
            place = first + (step + 0.5) * width
            modulus = _between(terms[:, 0], place)
            for term in range(len(own)):
                modulus += own[term] * _between(terms[:, term + 1], place)
            chance[step] = _interpolate(table, _between(rows, place), level[i] - modulus)
            outer = _between(volumes, place + width / 2)
            volume[step], inner = outer - inner, outer
            if step:  # a cell misplaces volume as p′ × dV × width³, which this evens out
                slope = abs(chance[step] - chance[step - 1])
                change[step] = change[step - 1] + np.cbrt(slope * volume[step])
        edges[0, i], cell, seen, total = first, 0, 0.0, 0.0
        for step in range(STEPS):
            if step and change[step] * CELLS > (cell + 1) * change[-1] and cell < CELLS - 1:
                cell, seen, total = cell + 1, 0.0, 0.0
                edges[cell, i] = first + step * width
            seen, total = seen + chance[step] * volume[step], total + volume[step]
            means[cell, i] = seen / total if total > 0 else 0.0
    return edges, means
