"""The terms of χ² on the (P, Q) grid (Loveday et al. 2015, section 5).

    χ² = Σ_j (Δ_j − 1)² / σ_j² + Σ_l (φ_l,near − φ_l,far)² / σ_l²

Δ_j is the overdensity of redshift shell j, and φ_l the luminosity function of a redshift slice in
bin l. Row 0 of a scan must be the whole sample, and its other rows must omit each region once.
"""

import numpy as np
import scipy

from phistar.arrays import Floats
from phistar.luminosity.jswml.scan import Scan
from phistar.resampling.replicates import jackknife_error

# Limits on the clustering variance 4πJ₃, in Mpc³. The lower one stands for none at all.
LEAST_CLUSTERING, MOST_CLUSTERING = 1e-3, 1e15
RESCALINGS = 6


def area_kept(scan: Scan, row: int) -> float:
    """The fraction of the survey's area in a `row` of the scan: 1 for row 0, else 1 − 1/regions."""
    return 1.0 if row == 0 else 1 - 1 / (len(scan.omitted) - 1)


def expected_counts(scan: Scan, P: Floats, row: int) -> Floats:
    """The weighted count N_j at Δ = 1, by `P`, Q and shell, scaled to the total of that `row`."""
    expected = scan.shells.density_evolution(P)[:, None] * scan.expected[row]
    return np.asarray(expected * (scan.observed[row].sum() / expected.sum(axis=-1, keepdims=True)))


def overdensity_variance(scan: Scan, expected: Floats, clustering: float) -> Floats:
    """σ_j² = 1/N_j + 4πJ₃/V_j, with the shot noise raised for the weights.

    `expected` is the weighted count N_j, and `clustering` is 4πJ₃ in Mpc³.
    """
    return scan.shot_noise / expected + clustering / scan.shells.volume


def fit_clustering(scan: Scan, expected: Floats, fitted: int) -> float:
    """The 4πJ₃, in Mpc³, at which Σ (Δ_j − 1)²/σ_j² equals its degrees of freedom.

    `expected` is N_j, and `fitted` the number of free parameters of evolution. If shot noise
    explains the scatter, the result is `LEAST_CLUSTERING`.
    """
    squares = (scan.observed[0] / expected - 1) ** 2
    freedom = max(len(squares) - 1 - fitted, 1)

    def excess(ln_clustering: float) -> float:
        variance = overdensity_variance(scan, expected, np.exp(ln_clustering))
        return float((squares / variance).sum() - freedom)

    bounds = np.log([LEAST_CLUSTERING, MOST_CLUSTERING])
    return (
        LEAST_CLUSTERING
        if excess(bounds[0]) <= 0
        else float(np.exp(scipy.optimize.brentq(excess, *bounds)))
    )


def correlated_shells(scan: Scan, expected: Floats, clustering: float) -> float:
    """1 + 2 Σ ρ_k: the number of adjacent shells that count as one independent fluctuation.

    ρ_k is the correlation of shells k apart, and the sum stops at the first that is not positive.
    `expected` is N_j, and `clustering` is 4πJ₃ in Mpc³.
    """
    sigma = np.sqrt(overdensity_variance(scan, expected, clustering))
    residual = (scan.observed[0] / expected - 1) / sigma
    clustered = np.sqrt(max(clustering, LEAST_CLUSTERING) / scan.shells.volume) / sigma
    lags = range(1, len(sigma) // 4)
    rho = np.array([residual[k:] @ residual[:-k] / (clustered[k:] @ clustered[:-k]) for k in lags])
    return 1 + 2 * float(np.minimum(rho, 1) @ np.cumprod(rho > 0))


def density_deviance(scan: Scan, P: Floats, row: int, clustering: float) -> Floats:
    """The first term of χ², by `P` and Q, for a `row` of the scan at its best overall density.

    σ_j² = 1/N_j + 4πJ₃/V_j, where `clustering` is 4πJ₃ in Mpc³. It depends on P and Q, which biases
    a plain sum of squares. This is the negative-binomial deviance that has that variance: the same
    to second order, and free of the bias.
    """
    count = scan.observed[row] / scan.shot_noise
    mean = expected_counts(scan, P, row) / scan.shot_noise
    shape = area_kept(scan, row) * scan.shells.volume / max(clustering, LEAST_CLUSTERING)
    for _ in range(RESCALINGS):
        weight = shape / (shape + mean)
        mean *= ((weight @ count) / (weight * mean).sum(axis=-1))[..., None]
    terms = scipy.special.xlogy(count, count / mean) - (count + shape) * np.log1p(
        (count - mean) / (mean + shape)
    )
    return np.asarray(2 * terms.sum(axis=-1))


def slice_deviance(scan: Scan, row: int) -> Floats:
    """The second term of χ², by Q, for a `row`: the slices' Poisson deviance from their mean."""
    phi = scan.slice_phi[row]
    per_galaxy = scan.slice_variance[0] / scan.slice_phi[0]
    count = phi / per_galaxy
    common = count.sum(axis=1, keepdims=True) / (1 / per_galaxy).sum(axis=1, keepdims=True)
    return np.asarray(2 * scipy.special.xlogy(count, phi / common).sum(axis=(1, 2)))


def jackknife_chi2(scan: Scan, P: Floats) -> Floats:
    """χ² by `P` and Q as a plain sum of squares, with every σ from the jackknife in that cell."""
    rows = range(len(scan.omitted))
    first = np.empty((len(P), len(scan.Q)))
    for cell in range(len(P)):
        expected = np.concatenate([expected_counts(scan, P[[cell]], row) for row in rows])
        delta = scan.observed[:, None] / expected
        first[cell] = _sum_of_squares(delta[0] - 1, jackknife_error(delta[1:]) ** 2)

    variance = (jackknife_error(scan.slice_phi[1:] / area_kept(scan, 1)) ** 2).sum(axis=1)
    near, far = np.moveaxis(scan.slice_phi[0], 1, 0)
    return first + _sum_of_squares(near - far, variance)


def _sum_of_squares(residual: Floats, variance: Floats) -> Floats:
    """An empty shell has no jackknife variance, and is left out."""
    return np.asarray((residual**2 / np.where(variance > 0, variance, np.inf)).sum(axis=-1))
