"""Fit ξ = (r / r0)^−γ to a projected correlation function, as the survey would measure it."""

import math
from dataclasses import dataclass
from typing import get_args

import numpy as np
import scipy

from phistar.arrays import Floats
from phistar.clustering.window import Window
from phistar.display import Plotted
from phistar.errors import FitError, require_known
from phistar.settings.power_law import Weights
from phistar.statistics.cosmic_variance import TYPICAL_GAMMA
from phistar.statistics.derivatives import jacobian
from phistar.statistics.estimate import Estimate

SHALLOWEST, STEEPEST = 1.0, 4.0
# An interval of γ this wide each way holds every slope that galaxies are known to have.
LARGEST_GAMMA_ERROR = 1.0
_LN_R0 = np.log(np.geomspace(0.01, 1000, 26))


@dataclass(frozen=True)
class PowerLawFit(Plotted):
    """The power law ξ = (r / r0)^−γ that best fits a projected correlation function.

    Attributes
    ----------
    parameters
        r0 in Mpc, and γ, with their errors. The error of a γ that was held is 0.
    chi_square
        The least χ² of a power law under the full resampled covariance, whatever the weights of the
        fit. It is corrected for noise in the covariance if the fit was.
    degrees_of_freedom
        The number of bins less the number of free parameters.
    window
        How w_p was measured, which a plot of the fit follows.
    simulated
        Whether w_p is known to be of simulated galaxies.
    """

    parameters: Estimate
    chi_square: float
    degrees_of_freedom: int
    window: Window | None = None
    simulated: bool = False

    @property
    def r0(self) -> float:
        """The correlation length, in Mpc."""
        return float(self.parameters.value[0])

    @property
    def gamma(self) -> float:
        """The slope γ."""
        return float(self.parameters.value[1])


def fit_power_law(
    wp: Estimate,
    window: Window,
    *,
    gamma: float | None = None,
    weights: Weights = "smooth",
    noisy_covariance: bool = True,
) -> PowerLawFit:
    """Fit ξ = (r / r0)^−γ to w_p by weighted least squares.

    The fit minimises Δᵀ W Δ, with Δ = measured w_p − `window.wp(r0, γ)`. Whatever W is, the errors
    follow from the full covariance C of w_p, as R C Rᵀ. Here R = (Dᵀ W D)⁻¹ Dᵀ W, and D holds the
    model's derivatives.

    Parameters
    ----------
    wp
        w_p in Mpc, with resampled errors, as from `Correlation.wp_over_regions`.
    window
        The bins of `wp`, and how it was measured. If it has `separations`, the errors include the
        cosmic variance of `Window.cosmic_modes`.
    gamma
        The value at which to hold γ. By default γ is fitted, between 1 and 4.
    weights
        `diagonal` is W = 1 / σ², which favours the bins that scatter low, since their errors are
        low too. `smooth` avoids that, by taking σ from a power law in r_p through the errors.
        `covariance` is W = C⁻¹. Where w_p is not quite a power law, it can pass below every point
        (Peelle's puzzle).
    noisy_covariance
        Whether to correct for the finite number of resamples; see Notes.

    Returns
    -------
    PowerLawFit
        r0 in Mpc and γ, with their errors, and χ².

    Raises
    ------
    FitError
        If a bin has no finite error, or the resamples are too few for the number of bins. If the
        fit is implausible: no positive amplitude fits, or γ is not between 1 and 4. If it is
        undetermined: the error of r0 exceeds r0, or that of γ exceeds 1.

    Notes
    -----
    A covariance of p bins from N resamples is noisy. With m = N − p + (free parameters), χ² is
    (N − 1) / (m − 2) times too high. With `covariance` weights, the parameters' true variance is
    also (N − 1)(N − 2) / [(m − 1)(m − 2)] times the formal one.

    References
    ----------
    Wang & Rowan-Robinson (2010), Eq. 33, for χ².
    """
    require_known("kind of weights", get_args(Weights), weights)
    whiten, free = _whitener(wp), 2 if gamma is None else 1
    root_weight = whiten
    if weights != "covariance":
        root_weight = np.diag(
            1 / (_smoothed(wp.error, window) if weights == "smooth" else wp.error)
        )
    r0, gamma = _least_squares(wp.value, root_weight, window, gamma)

    slopes = jacobian(lambda at: window.wp(r0 * at[0], at[1]), np.array([1, gamma]))
    design = (slopes / [r0, 1])[:, :free]
    response = np.zeros((2, len(wp.value)))
    response[:free] = np.linalg.pinv(root_weight @ design) @ root_weight

    # Only the part of the residuals that no change of the parameters absorbs is distributed as χ².
    residual = whiten @ (wp.value - window.wp(r0, gamma))
    residual -= whiten @ design @ np.linalg.lstsq(whiten @ design, residual)[0]
    chi_square, freedom = float(residual @ residual), len(residual) - free
    inflation = 1.0
    if noisy_covariance:
        count, left = wp.resamples, wp.resamples - freedom
        chi_square *= (left - 2) / (count - 1)
        if weights == "covariance":
            inflation = math.sqrt((count - 1) * (count - 2) / ((left - 1) * (left - 2)))
    parameters = wp.mapped(inflation * response, [r0, gamma])
    parameters = parameters.with_modes(
        "cosmic_variance", window.cosmic_modes(r0, gamma) @ response.T
    )
    for name, value, error, largest in zip(
        ("r0", "γ"), (r0, gamma), parameters.error, (r0, LARGEST_GAMMA_ERROR), strict=True
    ):
        if not error < largest:
            raise FitError(f"w_p leaves {name} undetermined, at {value:.3g} ± {error:.2g}")
    simulated = bool(wp.labels and wp.labels.simulated)
    return PowerLawFit(parameters, chi_square, freedom, window, simulated)


def _whitener(wp: Estimate) -> Floats:
    """The matrix that turns residuals into independent ones of unit variance."""
    if not np.isfinite(wp.error).all():
        raise FitError(
            "a fitted bin has too few random pairs: add randoms, or narrow the bins' range"
        )
    if wp.resamples < len(wp.value) + 3 or np.linalg.matrix_rank(
        np.vstack([*wp.modes.values()])
    ) < len(wp.value):
        raise FitError(f"{wp.resamples} resamples give no covariance of {len(wp.value)} bins")
    return np.linalg.inv(np.linalg.cholesky(wp.covariance))


def _smoothed(error: Floats, window: Window) -> Floats:
    """The power law in r_p that best follows the errors."""
    design = np.vander(np.log(window.rp), 2)
    return np.asarray(np.exp(design @ np.linalg.lstsq(design, np.log(error))[0]))


def _least_squares(
    wp: Floats, root_weight: Floats, window: Window, gamma: float | None
) -> tuple[float, float]:
    """The best r0 and γ, or the best r0 at a given `gamma`."""
    free = slice(2 if gamma is None else 1)

    def residual(at: Floats) -> Floats:
        slope = at[1] if gamma is None else gamma
        return root_weight @ (window.wp(math.exp(at[0]), slope) - wp)

    starts = np.array([(ln_r0, TYPICAL_GAMMA) for ln_r0 in _LN_R0])[:, free]
    best = int(np.argmin([np.linalg.norm(residual(start)) for start in starts]))
    # At γ = 1 a projection to infinity diverges.
    lowest, highest = np.array([[_LN_R0[0], SHALLOWEST + 1e-3], [_LN_R0[-1], STEEPEST]])[:, free]
    found = scipy.optimize.least_squares(
        residual, starts[best], lambda at: jacobian(residual, at), (lowest, highest), ftol=1e-12
    ).x
    is_lowest, is_highest = found < lowest + 1e-3, found > highest - 1e-3
    if best == 0 or is_lowest[0]:
        raise FitError("no power law of positive amplitude fits w_p")
    if is_highest[0]:
        raise FitError("w_p is too high for any power law in this volume")
    if is_lowest.any() or is_highest.any():
        end = f"≤ {SHALLOWEST:g}" if is_lowest.any() else f"≥ {STEEPEST:g}"
        raise FitError(f"the best power law has γ {end}, which is implausible")
    return math.exp(found[0]), float(found[1] if gamma is None else gamma)
