"""Estimates from density-corrected volumes, with errors that include those of the density.

A galaxy moves an estimate directly, and also through Δ(z). To first order it changes ln m, the
shells' density-weighted volumes, by δ_i, where

    (H + q qᵀ / Σq) δ_i = W_i (e_j − m S_i / V_i) + q W_i (V⁰_i / V_i − 1) / Σq.

H is the likelihood's curvature, j the galaxy's shell, and V⁰ its volume at Δ = 1. The terms in
q = Σ_i W_i V⁰_i m S_i / V_i² keep Δ normalised to the number of galaxies.
"""

from dataclasses import replace
from functools import cached_property

import numpy as np

from phistar.arrays import Floats, Integers
from phistar.luminosity.binned import BinnedLF, bin_index
from phistar.luminosity.cosmic_variance import cell_covariance
from phistar.luminosity.jswml.density import RadialDensity, choose_shells, finer_nearby
from phistar.luminosity.jswml.iteration import solve_shells
from phistar.resampling.replicates import sum_by_region
from phistar.statistics.estimate import Estimate, modes_of
from phistar.survey.sample import Sample


class CorrectedVolumes:
    """A sample's radial density, and each galaxy's Vmax corrected for it.

    `P` and `redshift_bins` are as for `jswml_lf`. Raises `FitError` if Δ(z) cannot be solved for.

    Attributes
    ----------
    density
        Δ(z).
    volume
        V_i = Σ_j Δ_j P_j V_j S_ij, in Mpc³.
    """

    def __init__(self, sample: Sample, *, P: float = 0.0, redshift_bins: int | None = None) -> None:
        shells = choose_shells([sample], redshift_bins or finer_nearby(sample))
        self._sample, self._visibility = sample, shells.visibility(sample)
        solution = solve_shells(self._visibility, shells.volume)
        self._curvature = solution.curvature[0]
        self.density = RadialDensity.from_solution(shells, solution, P=P)
        self.volume = self._visibility.over_shells(self.density.weighted_volume)

    def with_density(self, influence: Floats) -> Floats:
        """Add each galaxy's effect through Δ(z) to its direct `influence` (a row for each value).

        The direct influences must be in proportion to 1 / `volume`.
        """
        total = influence.copy()
        weight, shell, m = (
            self._visibility.weight,
            self._visibility.shell,
            self.density.weighted_volume,
        )
        q, excess, _ = self._normalisation
        for row, direct in zip(total, influence, strict=True):
            if direct.any():
                response = self._response(direct)[0]
                mean = self._visibility.over_shells(response * m) * self._inverse
                row -= weight * (response[shell] - mean) + excess * (response @ q) / q.sum()
        return total

    def luminosity_function(self, edges: Floats, region: Integers | None = None) -> BinnedLF:
        """φ in the bins of `edges` (dex), as `jswml_lf` describes it."""
        sample, shells = self._sample, len(self.density.weighted_volume)
        lf = self.density.luminosity_function(sample, edges, self.volume)
        if region is None:
            return lf
        bins, shell = len(lf.phi), self._visibility.shell
        index = bin_index(sample.log_luminosity, np.append(lf.lower, lf.upper[-1]))
        direct = sample.weight * self._inverse / np.append(lf.width, np.inf)[index]
        index = np.minimum(index, bins - 1)  # a galaxy in no bin has no direct influence
        response = np.zeros((bins, shells))
        response[: index.max() + 1] = self._response(direct, index)

        q, excess, _ = self._normalisation

        def influence_of(group: Integers, groups: int) -> Floats:
            pulls = sum_by_region(group, shell, sample.weight, regions=groups, bins=shells)
            pulls[: group.max() + 1] -= self._by_shell(sample.weight, group)
            pulls += np.outer(np.bincount(group, excess, groups), q / q.sum())
            sums = sum_by_region(group, index, direct, regions=groups, bins=bins)
            return sums - pulls @ response.T

        by_region = influence_of(region, int(region.max()) + 1)
        estimate = Estimate.from_sums(lf.phi, lf.estimate.modes["poisson"], by_region)
        cell, covariance = cell_covariance(sample, region)
        by_cell = influence_of(cell, len(covariance))
        modes = modes_of(by_cell.T @ covariance @ by_cell)
        return replace(lf, estimate=estimate.with_modes("cosmic_variance", modes))

    @cached_property
    def _inverse(self) -> Floats:
        return 1 / np.where(self.volume > 0, self.volume, np.inf)

    @cached_property
    def _normalisation(self) -> tuple[Floats, Floats, Floats]:
        """q, each galaxy's W (V⁰/V − 1), and the matrix H + q qᵀ / Σq."""
        shells, weight = self.density.shells, self._visibility.weight
        uniform = self._visibility.over_shells(
            shells.volume * shells.density_evolution(self.density.P)
        )
        counted = weight * uniform * self._inverse
        q = self._by_shell(counted)[0]
        # The ridge keeps empty shells where they are.
        return (
            q,
            counted - weight,
            self._curvature + np.outer(q, q) / q.sum() + 1e-9 * np.eye(len(q)),
        )

    def _by_shell(self, values: Floats, group: Integers | None = None) -> Floats:
        """Σ_i `values` × m_j S_ij / V_i, by `group` and shell."""
        m = self.density.weighted_volume
        return m * self._visibility.over_galaxies(values * self._inverse, len(m), group)

    def _response(self, direct: Floats, group: Integers | None = None) -> Floats:
        return np.linalg.solve(self._normalisation[2], self._by_shell(direct, group).T).T


def jswml_lf(
    sample: Sample,
    edges: Floats,
    *,
    P: float = 0.0,
    redshift_bins: int | None = None,
    region: Integers | None = None,
) -> BinnedLF:
    """Estimate the luminosity function by joint stepwise maximum likelihood, at a fixed evolution.

        φ = Σ (W_i / V_i) / Δx

    The sum runs over the galaxies in a bin of width Δx. W_i is a galaxy's weight, and V_i its Vmax
    corrected for the radial density that `fit_radial_density` finds.

    Parameters
    ----------
    sample
        The galaxies. Their luminosity evolution is held fixed.
    edges
        Ascending bin edges in log luminosity (dex), as from `Scale.edges`.
    P
        The assumed density evolution, 10^(0.4 P z).
    redshift_bins
        The number of equal bins for Δ(z), as for `fit_radial_density`. By default there are up to
        65, even in √z over the galaxies' redshifts.
    region
        Each galaxy's equal-area jackknife region, as from `Sample.regions`. Without it the errors
        are Poisson only; with it they include the jackknife and cosmic variance.

    Returns
    -------
    lf
        φ in Mpc⁻³ dex⁻¹, with the density of z = 0. Its Poisson errors take Δ(z) as known; the
        jackknife includes the noise of Δ.

    Raises
    ------
    FitError
        If too few galaxies link the shells, or the solution does not converge.

    References
    ----------
    Cole (2011).
    Loveday et al. (2015), Eq. 10.
    """
    return CorrectedVolumes(sample, P=P, redshift_bins=redshift_bins).luminosity_function(
        edges, region
    )
