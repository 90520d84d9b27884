"""The fit of the redshift-success curve to the targets that did and did not get a redshift."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import OptimizeResult, minimize
from scipy.special import expit

from phistar.arrays import Flags, Floats
from phistar.errors import FitError

# Bins of this width, in magnitudes, are fine enough to leave the likelihood as it is.
BIN_WIDTH = 0.01
FEWEST_OUTCOMES = 20
# Where a survey sees only the curve's shoulder, b and c trade off without end.
C_LIMITS = (0.05, 20.0)


@dataclass(frozen=True, eq=False)
class SuccessFit:
    """a, b and c of `completeness.redshift_success`, and their 1σ errors."""

    best: Floats
    error: Floats


def fit_redshift_success(magnitude: Floats, succeeded: Flags) -> SuccessFit:
    """Maximise the binomial likelihood of C = [1 + exp(a (m − b))]^−c."""
    known = np.isfinite(magnitude)
    magnitude, succeeded = magnitude[known], succeeded[known]
    if min(succeeded.sum(), (~succeeded).sum()) < FEWEST_OUTCOMES:
        raise FitError(
            f"The redshift-success curve needs {FEWEST_OUTCOMES} targets with a redshift and as "
            f"many without; the catalogue has {succeeded.sum()} and {(~succeeded).sum()}."
        )
    steps, which = np.unique(np.round(magnitude / BIN_WIDTH), return_inverse=True)
    m, targets, successes = steps * BIN_WIDTH, np.bincount(which), np.bincount(which, succeeded)

    def ln_success(parameters: Floats) -> tuple[Floats, Floats]:
        a, b, c = parameters
        softplus, logistic = np.logaddexp(0, a * (m - b)), expit(a * (m - b))
        slopes = np.array([-c * logistic * (m - b), c * logistic * a, -softplus])
        return np.minimum(-c * softplus, -1e-300), slopes

    def cost(parameters: Floats) -> tuple[float, Floats]:
        ln_c, slopes = ln_success(parameters)
        failures, failure = targets - successes, -np.expm1(ln_c)
        ln_likelihood = successes @ ln_c + failures @ np.log(failure)
        return -float(ln_likelihood), -slopes @ (successes - failures * np.exp(ln_c) / failure)

    def best_within(c_limits: tuple[float, float], start: ArrayLike) -> OptimizeResult:
        bounds = [(1e-3, 100), (None, None), c_limits]
        return minimize(cost, start, jac=True, bounds=bounds, options={"ftol": 1e-12})

    found = best_within(C_LIMITS, [2.0, float(np.quantile(magnitude, 0.999)), 1.0])
    ln_c, slopes = ln_success(found.x)
    information = (slopes * targets * np.exp(ln_c) / -np.expm1(ln_c)) @ slopes.T
    error = np.sqrt(np.abs(np.diag(np.linalg.pinv(information, rcond=0))))
    if not error[0] < found.x[0]:
        raise FitError("Redshift success does not fall with this column, so its curve has no fit.")

    # The likelihood is far from Gaussian along the valley of b and c. No point in that valley may
    # lie more errors away than its likelihood says.
    for c in np.geomspace(*C_LIMITS, 13):
        other = best_within((c, c), [*found.x[:2], c])
        sigmas = np.sqrt(max(2 * (other.fun - found.fun), 1))
        if sigmas < 3:
            error = np.maximum(error, np.abs(other.x - found.x) / sigmas)
    return SuccessFit(found.x, error)
