"""The likelihood of each galaxy's luminosity at its redshift (Sandage, Tammann & Yahil 1979)."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from phistar.arrays import Floats
from phistar.errors import FitError
from phistar.luminosity.eddington import scattering_matrix
from phistar.luminosity.models import Model
from phistar.survey.sample import Sample

# The grid's step in dex. It moves M* by under 0.001 mag.
STEP = 0.02
FEWEST_GALAXIES = 10


class StyLikelihood:
    """Σ w ln p(x | z), where p is φ normalised between the flux limits at z, within `bounds`.

    p depends on a galaxy only through its faint limit and its height above that limit. Galaxies
    are shared out over a grid of those two, so one evaluation costs the same for any number.
    With errors, φ is first scattered in flux, because the limits cut the observed flux.
    """

    def __init__(self, sample: Sample, bounds: tuple[float, float] | None = None) -> None:
        x, faint = sample.log_luminosity, sample.luminosity_limits()[0]
        selection = sample.selection
        window = selection.bright - selection.faint
        low, high = bounds or (-np.inf, x.max(initial=-np.inf) + 1)
        # Where the limits leave next to none of the range, a galaxy says nothing about shape.
        roomy = (faint < high - 2 * STEP) & (faint + window > low + 2 * STEP)
        self.in_bounds = (x >= low) & (x <= high)
        self.used = self.in_bounds & roomy & (sample.weight > 0)
        if (count := self.used.sum()) < FEWEST_GALAXIES:
            raise FitError(
                f"only {count} of {len(x)} galaxies lie in the luminosity `range`: too few to fit"
            )
        self.weight = sample.weight[self.used]
        faint, height = faint[self.used], np.maximum(x - faint, 0)[self.used]

        # The rows span the survey's volume as well as its galaxies, for `expected_count`.
        near, far = selection.luminosity_limits(selection.redshift_range)[0]
        self._origin = np.clip(near, faint.min() - 1, faint.min())
        rows = int((np.clip(far, faint.max(), high) - self._origin) / STEP) + 2
        columns = int(min(window, high - self._origin) / STEP) + 3
        self._shape = rows, columns
        self._share_out((faint - self._origin) / STEP, height / STEP)

        limit = self._origin + STEP * np.arange(rows)[:, None]
        cell = STEP * (np.arange(columns + 1) - 0.5)
        allowed = np.maximum(low - limit, 0), np.minimum(high - limit, window)
        self._widths = np.diff(np.clip(cell, *allowed))
        dimming = self._origin - selection.faint + STEP * (np.arange(rows + 1) - 0.5)
        self._shells = np.diff(selection.volume(selection.redshift_at_dimming(dimming)))
        self._scatter = None
        if sample.log_luminosity_error is not None:
            error = sample.log_luminosity_error[self.used]
            self._scatter = scattering_matrix(height, error, step=STEP, nodes=columns)

    def __call__(self, model: Model) -> float:
        return float(self.node_weight @ self.ln_probability(model))

    def ln_probability(self, model: Model) -> Floats:
        """ln p at the occupied nodes; `nearest_node` gives each galaxy's."""
        density = self._observed_density(model)
        total = np.einsum("ij,ij->i", density, self._widths)
        row, column = self._occupied
        return np.asarray(np.log(density[row, column] / total[row]))

    def _observed_density(self, model: Model) -> Floats:
        """φ after errors, with a row for each faint limit and a column for each height."""
        rows, columns = self._shape
        span = columns if self._scatter is None else len(self._scatter)
        x = self._origin + STEP * (np.arange(rows + span - 1) - (span - columns) // 2)
        true = sliding_window_view(np.exp(np.clip(model.ln_density(x), -300, 300)), span)
        return true if self._scatter is None else np.ascontiguousarray(true) @ self._scatter

    def expected_count(self, model: Model) -> float:
        """How many galaxies within the bounds a survey with this luminosity function holds."""
        density = np.einsum("ij,ij->i", self._observed_density(model), self._widths)
        return float(density @ self._shells)

    def _share_out(self, row: Floats, column: Floats) -> None:
        """Share each weight among four nodes, which interpolates ln p bilinearly."""
        rows, columns = self._shape
        node = row.astype(np.intp) * columns + column.astype(np.intp)
        down, right = row % 1, column % 1
        grid = np.zeros(rows * columns)
        for row_step, row_share in ((0, 1 - down), (columns, down)):
            for column_step, column_share in ((0, 1 - right), (1, right)):
                share = self.weight * row_share * column_share
                grid += np.bincount(node + row_step + column_step, share, minlength=grid.size)
        occupied = np.flatnonzero(grid)
        self._occupied = np.divmod(occupied, columns)
        self.node_weight = grid[occupied]
        place = np.cumsum(grid > 0) - 1
        self.nearest_node = place[node + columns * (down > 0.5) + (right > 0.5)]
