"""The likelihood of each galaxy's luminosity at its redshift (Sandage, Tammann & Yahil 1979)."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from phistar.arrays import Floats
from phistar.errors import FitError
from phistar.luminosity.binned import require_in_measure
from phistar.luminosity.eddington import scattering_matrix
from phistar.luminosity.likelihood import EVERYTHING, FEWEST_GALAXIES, Likelihood
from phistar.luminosity.parabolas import LAGRANGE, nodes_around, spread_on_grid
from phistar.survey.sample import Sample

# The grid's step in dex. It moves M* by under 0.001 mag.
STEP = 0.02


class StyLikelihood(Likelihood):
    """λ = μ p(x | z), where p is φ normalised between the flux limits at z, within `bounds` (dex).

    μ is the number expected for a uniform density. It sets the amplitude, and no shape. p depends
    on a galaxy only through the log luminosity of its faint limit and its log(S/S_lim), which are
    the rows and columns of the grid. With errors, φ is first scattered in flux, since the limits
    cut the observed flux.
    """

    def __init__(self, sample: Sample, bounds: tuple[float, float] | None = None) -> None:
        selection = sample.selection
        x, faint = sample.log_luminosity, sample.luminosity_limits()[0]
        window = selection.bright - selection.faint
        low, high = bounds or EVERYTHING
        require_in_measure((low, high), x)
        self.used = (x >= low) & (x <= high) & (sample.weight > 0)
        high = high if np.isfinite(high) else x.max(initial=-np.inf) + 1
        # A galaxy whose flux limits admit almost none of the range does not constrain the shape.
        roomy = self.used & (faint < high - 2 * STEP) & (faint + window > low + 2 * STEP)
        if (count := roomy.sum()) < FEWEST_GALAXIES:
            raise FitError(f"only {count} of {len(x)} galaxies lie in the luminosity `range`")
        faint, log_flux_ratio = faint[roomy], np.maximum(x - faint, 0)[roomy]

        # The rows span the survey's volume as well as its galaxies, for μ.
        near, far = selection.luminosity_limits(selection.redshift_range)[0]
        first, last = np.clip(near, faint.min() - 1, faint.min()), np.clip(far, faint.max(), high)
        limits = nodes_around(first, last, STEP)
        ratios = nodes_around(0, min(window, high - limits[0]), STEP)
        grid, nearest = spread_on_grid(
            (faint, log_flux_ratio), (limits, ratios), sample.weight[roomy]
        )
        self._row, self._column = np.divmod(self._occupy(grid, nearest), len(ratios))
        self._by_row = np.bincount(self._row, self.node_weight, len(limits))
        self._by_x = np.bincount(self._row + self._column, self.node_weight)
        # The cramped galaxies share a last node, at which p = 1.
        self.weight, is_roomy = sample.weight[self.used], roomy[self.used]
        nearest = np.full(len(is_roomy), len(self.node_weight))
        nearest[is_roomy], self.nearest_node = self.nearest_node, nearest
        self.node_weight = np.append(self.node_weight, self.weight[~is_roomy].sum())

        widths = _quadrature(ratios, *np.clip([low - limits, high - limits], 0, window))
        self._scatter = None
        if sample.log_luminosity_error is not None:
            error = sample.log_luminosity_error[roomy]
            self._scatter = scattering_matrix(log_flux_ratio, error, ratios)
            widths = widths @ self._scatter.T
        rows, span = widths.shape[1:]
        steps = np.arange(rows + span - 1) - (span - len(ratios)) // 2
        self.x = limits[0] + ratios[0] + STEP * steps
        integrals = np.zeros((2, rows, len(self.x)))
        place = np.arange(rows)[:, None]
        integrals[:, place, place + np.arange(span)] = widths
        shell_edges = np.append(limits, limits[-1] + STEP) - STEP / 2 - selection.faint
        shells = np.diff(selection.volume(selection.redshift_at_modulus(shell_edges)))
        self._volumes = shells @ integrals
        self._rows = np.unique(self._row)
        self._integrals = integrals[:, self._rows].mT.copy()
        self._total = self.weight.sum()

    def intensity(self, ln_phi: Floats) -> tuple[Floats, Floats]:
        ln_phi, phi, ln_integral, expected = self._normalised(ln_phi)
        if self._scatter is None:
            ln_observed = ln_phi[..., self._row + self._column]
        else:
            true = sliding_window_view(phi, len(self._scatter), axis=-1)
            observed = np.ascontiguousarray(true) @ self._scatter
            ln_observed = np.log(observed[..., self._row, self._column])
        ln_p = ln_observed - ln_integral[..., np.searchsorted(self._rows, self._row)]
        ln_p = np.concatenate([ln_p, np.zeros((*ln_p.shape[:-1], 1))], axis=-1)
        return ln_p + np.log(expected)[..., None], expected

    def totals(self, ln_phi: Floats) -> tuple[Floats, Floats]:
        if self._scatter is not None:
            return super().totals(ln_phi)
        ln_phi, _, ln_integral, expected = self._normalised(ln_phi)
        held = np.flatnonzero(self._by_x)
        ln_p = ln_phi[..., held] @ self._by_x[held] - ln_integral @ self._by_row[self._rows]
        return ln_p + self._total * np.log(expected), expected

    def _normalised(self, ln_phi: Floats) -> tuple[Floats, Floats, Floats, Floats]:
        """ln φ and φ with a peak of 1, the ln of its integral in each occupied row, and μ."""
        peak = ln_phi.max(axis=-1, keepdims=True)
        phi = np.exp(np.maximum(ln_phi - peak, -600))
        integral = np.maximum(phi @ self._integrals[0], phi @ self._integrals[1])
        expected = np.exp(peak[..., 0]) * (phi @ self._volumes.T).max(axis=-1)
        return ln_phi - peak, phi, np.log(integral), expected


def _quadrature(ratios: Floats, lowest: Floats, highest: Floats) -> Floats:
    """Weights that integrate each row between two values of log(S/S_lim), by parabolas.

    A parabola through a wildly steep φ dips below zero, which must not look like a good fit. So a
    second set gives a positive lower bound for the integral.
    """
    start, stop = (np.clip((end[:, None] - ratios) / STEP, -0.5, 0.5) for end in (lowest, highest))
    weights = np.zeros(start.shape)
    for shift, polynomial in LAGRANGE.items():
        weights += np.roll(polynomial.integ()(stop) - polynomial.integ()(start), shift, axis=1)
    return STEP * np.array([weights, np.maximum(weights, 0) / 2])
