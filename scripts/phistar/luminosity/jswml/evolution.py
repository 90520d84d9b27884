"""The best P and Q on a grid, by the two methods of Loveday et al. (2015), and their errors."""

from dataclasses import dataclass, replace

import numpy as np

from phistar.arrays import Floats
from phistar.display import Plotted
from phistar.luminosity.jswml import chi_square
from phistar.luminosity.jswml.grid import Grid
from phistar.luminosity.jswml.scan import Scan
from phistar.resampling.replicates import jackknife_error, jackknife_modes
from phistar.statistics.cosmic_variance import typical_four_pi_j3
from phistar.statistics.estimate import Estimate, Labels, Source, modes_of

Prior = tuple[float, float]
CLUSTERING_ROUNDS = 3
PRIOR_WIDTH = 1.0


@dataclass(frozen=True, eq=False, kw_only=True)
class GridMinimum(Estimate):
    """An `Estimate` of P and Q, in that order, at the minimum of χ² on a grid.

    Attributes
    ----------
    chi2
        The χ² that was minimised, by P and Q.
    ridge_slope
        dQ/dP along the valley of χ² in which P is best for each Q. None if either is held.
    """

    chi2: Floats
    ridge_slope: float | None


@dataclass(frozen=True, eq=False)
class EvolutionFit(Plotted):
    """The density evolution P and the luminosity evolution Q, by both methods.

    Attributes
    ----------
    P, Q
        The axes of the grid.
    lf_redshift
        The result of the LF–redshift method. It has a resampling mode for each jackknife region,
        and a mode of cosmic variance for each shell.
    mean_probability
        The result of the mean-probability method. Under given priors its errors are the posterior's
        width. It is None unless the selection is one sharp limit, which its probability assumes.
    curvature_error
        The errors of P and Q that Δχ² = 1 would give in the LF–redshift method.
    clustering
        4πJ₃ in Mpc³, as given or fitted.
    correlated_shells
        How many neighbouring shells fluctuate as one; 1 where 4πJ₃ is given.
    cosmic_scatter
        Each shell's cosmic variance, as the r.m.s. of the part of Δ_j that all regions have in
        common and that the jackknife therefore misses.
    """

    P: Floats
    Q: Floats
    lf_redshift: GridMinimum
    mean_probability: GridMinimum | None
    curvature_error: Floats
    clustering: float
    correlated_shells: float
    cosmic_scatter: Floats


def fit_evolution(
    scan: Scan,
    P: Floats,
    *,
    clustering: float | None = None,
    priors: tuple[Prior | None, Prior | None] = (None, None),
) -> EvolutionFit:
    """Fit the density evolution P and the luminosity evolution Q, by two methods.

    The LF–redshift method asks that Δ(z) be near 1 and that two redshift slices have one LF:

        χ² = Σ_j (Δ_j − 1)² / σ_j² + Σ_l (φ_l,near − φ_l,far)² / σ_l²,    σ_j² = 1/N_j + 4πJ₃/V_j

    Both sums are computed as deviances. The mean-probability method replaces the second by
    −(2/N) Σ_i W_i ln p_i, and adds Gaussian priors. Splines refine the minimum between grid points.

    Parameters
    ----------
    scan
        From `scan_evolution`, with the whole sample first and then each region omitted once.
    P
        The grid of P, in density ∝ 10^(0.4 P z): four or more ascending values, or one value to
        hold. Q is likewise held if the scan has only one.
    clustering
        4πJ₃ in Mpc³. By default it is fitted to the scatter of Δ.
    priors
        The mean and the σ of P, and those of Q, for the mean-probability method alone. It is
        drawn towards them, so None takes the LF–redshift value ± 1. The paper has (2, 1), (1, 1).

    Returns
    -------
    fit
        P and Q by each method; Q is in mag per unit redshift for the `linear` law. The LF–redshift
        errors combine the jackknife and cosmic variance, and are never below those of Δχ² = 1.

    Raises
    ------
    FitError
        If χ² has no single minimum, or is least on the edge of the grid (`GridEdgeError`).

    References
    ----------
    Loveday et al. (2015), section 5.
    """
    grid, rows = Grid(P, scan.Q), range(len(scan.omitted))
    slice_term = np.array([chi_square.slice_deviance(scan, row) for row in rows])
    length = 1.0
    if clustering is None:
        clustering, length = _fit_clustering(scan, grid, slice_term[0])
    density_term = np.array([chi_square.density_deviance(scan, P, row, clustering) for row in rows])

    chi2 = density_term + slice_term[:, None]
    plain = _by_curvature(grid, chi2[0])
    cosmic_scatter, response = _shell_response(scan, grid, plain.value, clustering)
    cosmic_scatter *= np.sqrt(length)
    pulls: dict[Source, Floats] = {
        "resampling": _jackknife_pulls(grid, chi2[1:], plain.value),
        "cosmic_variance": cosmic_scatter[:, None] * response,
    }
    labels = Labels("JSWML evolution", {"P": "", "Q": "mag"}, scan.shells.selection.simulated)
    lf_redshift = _with_scatter(grid, plain, pulls).labelled(labels)

    mean_probability = None
    if not scan.shells.selection.beyond_one_limit:
        mean_probability = _mean_probability(
            scan, grid, density_term, priors, lf_redshift, pulls["cosmic_variance"]
        ).labelled(labels)
    return EvolutionFit(
        P, scan.Q, lf_redshift, mean_probability, plain.error, clustering, length, cosmic_scatter
    )


def fit_with_jackknife_variances(scan: Scan, P: Floats) -> GridMinimum:
    """The LF–redshift fit on the grid of `P`, with jackknife variances and errors from Δχ² = 1.

    Loveday et al. (2015) treat real data this way. It is for comparison only: each σ grows with its
    own Δ, so χ² favours too high a Δ.
    """
    return _by_curvature(Grid(P, scan.Q), chi_square.jackknife_chi2(scan, P))


def _with_scatter(grid: Grid, plain: GridMinimum, pulls: dict[Source, Floats]) -> GridMinimum:
    """A `plain` minimum, with the errors that come of each source's `pulls`, −∇χ²/2."""
    modes = {source: rows @ plain.covariance for source, rows in pulls.items()}
    # Correlated terms only add variance, so a jackknife error below that of Δχ² = 1 is noise.
    shortfall = plain.error / np.where(grid.free, Estimate(plain.value, modes).error, 1)
    modes = {source: shifts * np.maximum(shortfall, 1) for source, shifts in modes.items()}
    return replace(plain, modes=modes, resamples=len(pulls["resampling"]))


def _mean_probability(
    scan: Scan,
    grid: Grid,
    density_term: Floats,
    priors: tuple[Prior | None, Prior | None],
    lf_redshift: GridMinimum,
    cosmic_pulls: Floats,
) -> GridMinimum:
    """The mean-probability fit. `density_term` is χ²'s first term, by row of the scan."""
    chosen = zip(grid.axes, priors, lf_redshift.value, strict=True)
    P_term, Q_term = (
        ((x - prior[0]) / prior[1] if prior else (x - best) / PRIOR_WIDTH) ** 2
        for x, prior, best in chosen
    )
    chi2 = density_term - 2 * scan.ln_probability[0] + P_term[:, None] + Q_term
    plain = _by_curvature(grid, chi2[0])
    is_centred = grid.free & [prior is None for prior in priors]
    if not is_centred.any():  # fixed priors decide much, so the errors are the posterior's width
        return plain
    # A centred prior scatters with the LF–redshift fit, which the posterior's width leaves out.
    pulls: dict[Source, Floats] = {
        "resampling": _jackknife_pulls(grid, chi2[1:], plain.value),
        "cosmic_variance": cosmic_pulls,
    }
    strength = is_centred / PRIOR_WIDTH**2
    moved = {source: rows + lf_redshift.modes[source] * strength for source, rows in pulls.items()}
    return _with_scatter(grid, plain, moved)


def _fit_clustering(scan: Scan, grid: Grid, slice_term: Floats) -> tuple[float, float]:
    """4πJ₃ and its correlation length in shells, iterated with the fit of P and Q it weights."""
    P = grid.axes[0]
    expected = grid.spline(chi_square.expected_counts(scan, P, 0))
    clustering = typical_four_pi_j3(scan.shells.selection.distances.H0)
    for _ in range(CLUSTERING_ROUNDS):
        best = grid.minimum(chi_square.density_deviance(scan, P, 0, clustering) + slice_term)
        clustering = chi_square.fit_clustering(scan, expected(best), fitted=int(grid.free.sum()))
    return clustering, chi_square.correlated_shells(scan, expected(best), clustering)


def _jackknife_pulls(grid: Grid, chi2: Floats, best: Floats) -> Floats:
    """−∇χ²/2 without each region. Its minimum is one Newton step from the whole sample's."""
    slopes = grid.gradient(grid.spline(np.moveaxis(chi2 / 2, 0, -1)), best).T
    return jackknife_modes(-slopes / (1 - 1 / len(chi2)))


def _shell_response(
    scan: Scan, grid: Grid, best: Floats, clustering: float
) -> tuple[Floats, Floats]:
    """The r.m.s. of Δ_j that the jackknife misses, and −∂²(χ²/2) / ∂Δ_j ∂(P, Q)."""
    ln_expected = [
        grid.spline(np.log(chi_square.expected_counts(scan, grid.axes[0], row)))
        for row in range(len(scan.omitted))
    ]
    expected = np.exp([spline(best) for spline in ln_expected])
    variance = chi_square.overdensity_variance(scan, expected[0], clustering)

    volume = scan.shells.volume
    missed = variance - jackknife_error(scan.observed[1:] / expected[1:]) ** 2
    missed_clustering = np.average(missed * volume, weights=(volume * variance) ** -2.0)
    cosmic_scatter = np.sqrt(np.clip(missed_clustering, 0, clustering) / volume)

    slope = grid.gradient(ln_expected[0], best).T
    slope -= np.average(slope, axis=0, weights=1 / variance)
    return cosmic_scatter, slope / variance[:, None]


def _by_curvature(grid: Grid, chi2: Floats) -> GridMinimum:
    """The minimum, with the errors of Δχ² = 1."""
    best = grid.interior_minimum(chi2)
    inverse = grid.inverse_curvature(chi2, best)
    ridge_slope = float(inverse[1, 1] / inverse[0, 1]) if grid.free.all() else None
    return GridMinimum(best, {"curvature": modes_of(inverse)}, chi2=chi2, ridge_slope=ridge_slope)
