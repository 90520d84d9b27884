"""The likelihood of each galaxy's luminosity at its redshift (Sandage, Tammann & Yahil 1979)."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.polynomial import Polynomial

from phistar.arrays import Floats
from phistar.errors import FitError
from phistar.luminosity.eddington import scattering_matrix
from phistar.luminosity.models import Model
from phistar.luminosity.parametric import FEWEST_GALAXIES
from phistar.survey.sample import Sample

# The grid's step in dex. It moves M* by under 0.001 mag.
STEP = 0.02
# Quadratic Lagrange weights of three adjacent nodes, by the offset in steps from the middle one.
LAGRANGE = {-1: Polynomial([0, -0.5, 0.5]), 0: Polynomial([1, 0, -1]), 1: Polynomial([0, 0.5, 0.5])}


class StyLikelihood:
    """Σ w ln p(x | z), where p is φ normalised between the flux limits at z, within `bounds` (dex).

    p depends on a galaxy only through the log luminosity of its faint limit and its log(S/S_lim).
    The weights are assigned to a grid of those two, so one evaluation costs the same for any number
    of galaxies. With errors, φ is first scattered in flux, since the limits cut the observed flux.

    Attributes
    ----------
    in_bounds
        Which of the sample's galaxies lie within `bounds`.
    used
        Which of them enter the likelihood.
    weight, nearest_node
        Each used galaxy's weight, and its index in the result of `ln_probability`.
    typical
        Their median log luminosity.
    """

    def __init__(self, sample: Sample, bounds: tuple[float, float] | None = None) -> None:
        selection = sample.selection
        x, faint = sample.log_luminosity, sample.luminosity_limits()[0]
        window = selection.bright - selection.faint
        low, high = bounds or (-np.inf, x.max(initial=-np.inf) + 1)
        self.in_bounds = (x >= low) & (x <= high)
        # A galaxy whose flux limits admit almost none of the range does not constrain the shape.
        roomy = (faint < high - 2 * STEP) & (faint + window > low + 2 * STEP)
        self.used = self.in_bounds & roomy & (sample.weight > 0)
        if (count := self.used.sum()) < FEWEST_GALAXIES:
            raise FitError(f"only {count} of {len(x)} galaxies lie in the luminosity `range`")
        self.weight, self.typical = sample.weight[self.used], float(np.median(x[self.used]))
        faint, log_flux_ratio = faint[self.used], np.maximum(x - faint, 0)[self.used]

        # The rows span the survey's volume as well as its galaxies, for `expected_count`.
        near, far = selection.luminosity_limits(selection.redshift_range)[0]
        self._limits = _nodes(
            np.clip(near, faint.min() - 1, faint.min()), np.clip(far, faint.max(), high)
        )
        self._log_flux_ratios = _nodes(0, min(window, high - self._limits[0]))
        self._assign_to_grid((faint - self._limits[0]) / STEP, log_flux_ratio / STEP + 1)

        shell_edges = np.append(self._limits, self._limits[-1] + STEP) - STEP / 2 - selection.faint
        self._shells = np.diff(selection.volume(selection.redshift_at_modulus(shell_edges)))
        self._widths = self._quadrature(
            *np.clip([low - self._limits, high - self._limits], 0, window)
        )
        self._scatter = None
        if sample.log_luminosity_error is not None:
            error = sample.log_luminosity_error[self.used]
            self._scatter = scattering_matrix(log_flux_ratio, error, self._log_flux_ratios)

    def __call__(self, model: Model) -> float:
        """The weighted log-likelihood of `model`, which does not depend on its amplitude."""
        return float(self._node_weight @ self.ln_probability(model))

    def ln_probability(self, model: Model) -> Floats:
        """ln p, for p per dex, at the occupied nodes; `nearest_node` gives each galaxy's."""
        density = self._observed_density(model)
        # A parabola through a wildly steep φ dips below zero, which must not look like a good fit.
        total = np.einsum("ij,kij->ki", density, self._widths).max(axis=0)
        row, column = self._occupied
        return np.asarray(np.log(density[row, column] / total[row]))

    def expected_count(self, model: Model) -> float:
        """The number of galaxies within the bounds that `model` predicts for a uniform density."""
        density = np.einsum("ij,ij->i", self._observed_density(model), self._widths[0])
        return float(density @ self._shells)

    def adapt(self, model: Model) -> bool:
        """False, since nothing here depends on a first fit."""
        return False

    def _observed_density(self, model: Model) -> Floats:
        """φ after errors, with a row for each faint limit and a column for each log(S/S_lim)."""
        rows, columns = len(self._limits), len(self._log_flux_ratios)
        span = columns if self._scatter is None else len(self._scatter)
        steps = np.arange(rows + span - 1) - (span - columns) // 2
        ln_density = model.ln_density(self._limits[0] + self._log_flux_ratios[0] + STEP * steps)
        true = sliding_window_view(np.exp(np.clip(ln_density, -300, 300)), span)
        return true if self._scatter is None else np.ascontiguousarray(true) @ self._scatter

    def _quadrature(self, lowest: Floats, highest: Floats) -> Floats:
        """Weights that integrate each row between two values of log(S/S_lim), by parabolas.

        A second set gives a positive lower bound for the integral.
        """
        start, stop = (
            np.clip((log_flux_ratio[:, None] - self._log_flux_ratios) / STEP, -0.5, 0.5)
            for log_flux_ratio in (lowest, highest)
        )
        weights = np.zeros(start.shape)
        for shift, polynomial in LAGRANGE.items():
            weights += np.roll(polynomial.integ()(stop) - polynomial.integ()(start), shift, axis=1)
        return STEP * np.array([weights, np.maximum(weights, 0) / 2])

    def _assign_to_grid(self, row: Floats, column: Floats) -> None:
        """Split each weight among the nine nearest nodes, which interpolates ln p by parabolas."""
        columns = len(self._log_flux_ratios)
        nearest_row, nearest_column = np.rint(row), np.rint(column)
        node = (nearest_row * columns + nearest_column).astype(np.intp)
        across = {
            right: polynomial(column - nearest_column) for right, polynomial in LAGRANGE.items()
        }
        grid = np.zeros(len(self._limits) * columns)
        for down, polynomial in LAGRANGE.items():
            in_row = self.weight * polynomial(row - nearest_row)
            for right, part in across.items():
                grid += np.roll(np.bincount(node, in_row * part, grid.size), down * columns + right)
        self._occupied = np.divmod(np.flatnonzero(grid), columns)
        self._node_weight = grid[grid != 0]
        self.nearest_node = (np.cumsum(grid != 0) - 1)[node]


def _nodes(first: float, last: float) -> Floats:
    """A grid on which the nearest node to any value in the range has both its neighbours."""
    return first + STEP * np.arange(-1, (last - first) // STEP + 3)
