"""The best P and Q on a grid, by the two methods of Loveday et al. (2015), and their errors."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy.interpolate import NdBSpline, make_interp_spline
from scipy.optimize import minimize

from phistar.arrays import Floats
from phistar.errors import FitError
from phistar.luminosity import evolution_misfit as misfit
from phistar.luminosity.evolution_scan import Scan
from phistar.resampling.replicates import jackknife_error

Variance = float | Literal["fit", "jackknife"]
Prior = tuple[float, float]
PARAMETERS = ("P", "Q")
TYPICAL_CLUSTERING = 30000.0  # 4πJ₃ in h⁻³ Mpc³
CLUSTERING_ROUNDS = 3


class GridEdgeError(FitError):
    """χ² is least at the grid's edge. `sides` has −1, 0 or +1 for each of P and Q."""

    def __init__(self, best: Floats, sides: Floats) -> None:
        axis = int(np.abs(sides).argmax())
        super().__init__(
            f"χ² is least at {PARAMETERS[axis]} = {best[axis]:.3g}, the edge of the grid"
        )
        self.sides = sides


@dataclass(frozen=True, eq=False)
class Estimate:
    """P and Q, and χ² by P and Q.

    Each row of `modes` is the shift in (P, Q) from one independent 1σ disturbance.
    """

    best: Floats
    modes: Floats
    chi2: Floats
    ridge_slope: float | None
    """dQ/dP along the valley of χ², in which P is best for each Q."""

    @property
    def covariance(self) -> Floats:
        return self.modes.T @ self.modes

    @property
    def error(self) -> Floats:
        return np.sqrt(np.diag(self.covariance))


@dataclass(frozen=True, eq=False)
class EvolutionFit:
    """The modes of `lf_redshift` are one for each jackknife region, then one for each shell."""

    P: Floats
    Q: Floats
    lf_redshift: Estimate
    mean_probability: Estimate
    curvature_error: Floats
    """The LF–redshift method's errors if Δχ² = 1 were right."""
    clustering: float | None
    """4πJ₃ in Mpc³, unless the variances are the jackknife's."""
    unseen: Floats
    """The r.m.s. overdensity of each shell that all regions share, so that no jackknife sees it."""


def fit_evolution(
    scan: Scan,
    P: Floats,
    *,
    variance: Variance = "fit",
    priors: tuple[Prior, Prior] = ((2.0, 1.0), (1.0, 1.0)),
) -> EvolutionFit:
    """Fit P and Q; one that has a single value on its grid is held there.

    `variance` is that of Δ_j: 4πJ₃ in Mpc³, that fitted to the scatter of Δ_j, or the jackknife's.
    The priors on P and Q, each a mean and a width, belong to the mean-probability method alone.
    """
    grid = _Grid(P, scan.Q)
    rows = range(len(scan.omitted))
    clustering = None
    if variance == "jackknife":
        density_term, slice_term = misfit.jackknife_chi2(scan, P)
    else:
        slice_term = np.array([misfit.slice_deviance(scan, row) for row in rows])
        clustering = _fit_clustering(scan, grid, slice_term[0]) if variance == "fit" else variance
        density_term = np.array([misfit.density_deviance(scan, P, row, clustering) for row in rows])

    chi2 = density_term + slice_term[:, None]
    best = grid.interior_minimum(chi2[0])
    inverse = grid.inverse_curvature(chi2[0], best)
    modes = _jackknife_modes(grid, chi2, best, inverse)
    if clustering is None:
        # Weights that come from the same few regions add scatter, and hide it from the jackknife.
        freedom = len(rows) - 2
        modes *= np.sqrt(freedom / (freedom - 4))
        unseen, response = np.zeros(len(scan.shells.volume)), np.zeros((1, 2))
    else:
        unseen, response = _shell_response(scan, grid, best, clustering)
    modes = np.vstack([modes, unseen[:, None] * response @ inverse])
    lf_redshift = Estimate(best, modes, chi2[0], grid.ridge_slope(inverse))

    pulls = [(axis - mean) / width for axis, (mean, width) in zip(grid.axes, priors, strict=True)]
    posterior = (
        density_term[0] - 2 * scan.ln_probability[0] + pulls[0][:, None] ** 2 + pulls[1] ** 2
    )
    mean_probability = _posterior_estimate(grid, posterior)
    curvature_error = np.sqrt(np.diag(inverse))
    return EvolutionFit(
        P, scan.Q, lf_redshift, mean_probability, curvature_error, clustering, unseen
    )


def jackknife_modes(estimates: Floats) -> Floats:
    """Rows whose outer products add up to the jackknife covariance."""
    return np.asarray((estimates - estimates.mean(axis=0)) * np.sqrt(1 - 1 / len(estimates)))


class _Grid:
    """Cubic splines through values on the grid, which refine it without end."""

    def __init__(self, P: Floats, Q: Floats) -> None:
        self.axes = (P, Q)
        self.free = np.array([len(axis) > 1 for axis in self.axes])
        self.bounds = np.array([axis[[0, -1]] for axis in self.axes])

    def spline(self, values: Floats) -> NdBSpline:
        knots = [axis[0] + np.array([-1.0, 1.0]) for axis in self.axes]
        for axis in np.flatnonzero(self.free):
            along = make_interp_spline(self.axes[axis], values, axis=axis)
            knots[axis], values = along.t, np.moveaxis(along.c, 0, axis)
        return NdBSpline(tuple(knots), np.ascontiguousarray(values), tuple(3 * self.free))

    def gradient(self, spline: NdBSpline, point: Floats) -> Floats:
        return np.array([spline(point, nu=order) for order in np.eye(2, dtype=int)])

    def minimum(self, chi2: Floats) -> Floats:
        cell = np.unravel_index(chi2.argmin(), chi2.shape)
        start = np.array([axis[index] for axis, index in zip(self.axes, cell, strict=True)])
        spline = self.spline(chi2 - chi2.min())
        found = minimize(
            spline, start, jac=lambda x: self.gradient(spline, x), bounds=self.bounds, tol=1e-12
        )
        return np.asarray(found.x)

    def interior_minimum(self, chi2: Floats) -> Floats:
        best = self.minimum(chi2)
        sides = 1.0 * (best >= self.bounds[:, 1]) - (best <= self.bounds[:, 0])
        if sides.any():
            raise GridEdgeError(best, sides)
        return best

    def inverse_curvature(self, chi2: Floats, best: Floats) -> Floats:
        """The inverse Hessian of χ²/2, with zeros for a parameter that is held."""
        spline = self.spline(chi2 / 2)
        orders = np.eye(2, dtype=int)[self.free]
        hessian = np.array([[spline(best, nu=one + other) for one in orders] for other in orders])
        hessian = hessian.reshape(len(orders), len(orders))
        if not np.all(np.linalg.eigvalsh(hessian) > 0):
            raise FitError("This survey cannot constrain P and Q: χ² has no single minimum.")
        return np.asarray(orders.T @ np.linalg.inv(hessian) @ orders)

    def ridge_slope(self, inverse: Floats) -> float | None:
        return float(inverse[1, 1] / inverse[0, 1]) if self.free.all() else None


def _fit_clustering(scan: Scan, grid: _Grid, slice_term: Floats) -> float:
    """4πJ₃ weights the fit and is measured about it, so the two take turns."""
    P = grid.axes[0]
    expected = grid.spline(misfit.expected_counts(scan, P, 0))
    clustering = TYPICAL_CLUSTERING * (100 / scan.shells.selection.distances.H0) ** 3
    for _ in range(CLUSTERING_ROUNDS):
        best = grid.minimum(misfit.density_deviance(scan, P, 0, clustering) + slice_term)
        clustering = misfit.fit_clustering(scan, expected(best), fitted=int(grid.free.sum()))
    return clustering


def _jackknife_modes(grid: _Grid, chi2: Floats, best: Floats, inverse: Floats) -> Floats:
    """Each region's minimum is one Newton step from the whole sample's."""
    regions = len(chi2) - 1
    slopes = grid.gradient(grid.spline(np.moveaxis(chi2[1:] / 2, 0, -1)), best).T
    return jackknife_modes(-slopes @ inverse * regions / (regions - 1))


def _shell_response(
    scan: Scan, grid: _Grid, best: Floats, clustering: float
) -> tuple[Floats, Floats]:
    """The r.m.s. of Δ_j that the jackknife misses, and −∂²(χ²/2) / ∂Δ_j ∂(P, Q)."""
    ln_expected = [
        grid.spline(np.log(misfit.expected_counts(scan, grid.axes[0], row)))
        for row in range(len(scan.omitted))
    ]
    expected = np.exp([spline(best) for spline in ln_expected])
    variance = misfit.overdensity_variance(scan, expected[0], clustering)

    volume = scan.shells.volume
    missed = variance - jackknife_error(scan.observed[1:] / expected[1:]) ** 2
    missed_clustering = np.average(missed * volume, weights=(volume * variance) ** -2.0)
    unseen = np.sqrt(np.clip(missed_clustering, 0, clustering) / volume)

    slope = grid.gradient(ln_expected[0], best).T
    slope -= np.average(slope, axis=0, weights=1 / variance)
    return unseen, slope / variance[:, None]


def _posterior_estimate(grid: _Grid, chi2: Floats) -> Estimate:
    """The priors decide much here, so the errors are the posterior's width, not a scatter."""
    best = grid.interior_minimum(chi2)
    inverse = grid.inverse_curvature(chi2, best)
    variances, directions = np.linalg.eigh(inverse)
    modes = (directions * np.sqrt(np.abs(variances))).T
    return Estimate(best, modes, chi2, grid.ridge_slope(inverse))
