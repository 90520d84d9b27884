"""What Eq. 10 of Andreani et al. (2014) gives as it is printed, which may explain their high ρ.

The right density is that of `phistar.bivariate.Gaussian`.
"""

import numpy as np

from phistar.bivariate.elliptical import Gaussian
from phistar.bivariate.marginal_fit import fit_marginal
from phistar.bivariate.measurements import Measurements
from phistar.bivariate.newton import Real, maximise


def rho_with_misprint(x: Measurements, y: Measurements) -> float:
    """A deliberately WRONG ρ of `x` and `y`: Eq. 10 as printed, with limits taken as detections.

    Its prefactor 1/|Σ|, in place of |Σ|^(−½), favours a large |ρ| whatever the data. The lognormal
    marginals still allow for the limits, as the paper's step 1 says; its step 4 does not say how
    the fit of ρ does.
    """
    scores = [fit_marginal(data).marginal.score(data.value) for data in (x, y)]

    def objective(point: Real) -> Real:
        copula = Gaussian.from_free(point)
        return (copula.log_density(*scores) - np.log1p(-(copula.rho**2)) / 2) @ x.count

    # There is a peak at each sign of ρ; the higher one has the sign of the data's correlation.
    start = [np.sign(scores[0] * scores[1] @ x.count)]
    point, _ = maximise(objective, start, Gaussian.ranges, rows=len(x), what="Eq. 10 as printed")
    return float(Gaussian.from_free(point).rho)
