"""How strongly one sample clusters against another (Wang & Rowan-Robinson 2010, Eqs. 29 and 30)."""

from collections.abc import Sequence

import numpy as np

from phistar.arrays import Floats
from phistar.clustering.power_law import PowerLawFit
from phistar.statistics.estimate import Estimate


def relative_bias(fit: PowerLawFit, fiducial_r0: float) -> Estimate:
    """b = (r0 / fiducial r0)^(γ/2), for a fit whose γ was held at the fiducial one."""
    bias = (fit.r0 / fiducial_r0) ** (fit.gamma / 2)
    return fit.parameters.mapped([bias * fit.gamma / 2 / fit.r0, 0], bias)


def bias_ratio(pairs: Sequence[tuple[PowerLawFit, PowerLawFit]]) -> Estimate:
    """b₁ / b₂ from fits at one fixed γ, averaged over pairs of samples by inverse variance.

    With the same regions behind all fits, the error allows for the structure that the two
    samples share, and for the overlap of nested pairs.
    """
    biases = Estimate.joined([relative_bias(fit, 1.0) for pair in pairs for fit in pair])
    ln_ratios = biases.through(lambda bias: np.log(bias[::2] / bias[1::2]))
    weight = ln_ratios.error**-2 / np.sum(ln_ratios.error**-2)
    ratio = np.exp(weight @ ln_ratios.value)
    return ln_ratios.mapped(ratio * weight, ratio)


def bias_line(position: Floats, biases: Sequence[Estimate]) -> Estimate:
    """The intercept and slope of the weighted straight line through relative biases."""
    bias = Estimate.joined(biases)
    response = np.linalg.pinv(np.vander(position, 2, increasing=True) / bias.error[:, None])
    response /= bias.error
    return bias.mapped(response, response @ bias.value)
