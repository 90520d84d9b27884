"""The relative bias of galaxy samples (Wang & Rowan-Robinson 2010, Eqs. 29 and 30)."""

from collections.abc import Sequence

import numpy as np

from phistar.arrays import Floats
from phistar.clustering.power_law import PowerLawFit
from phistar.statistics.estimate import Estimate


def relative_bias(fit: PowerLawFit, fiducial_r0: float) -> Estimate:
    """The bias of a sample relative to a fiducial power law of the same slope.

        b = (w_p / fiducial w_p)^½ = (r0 / fiducial r0)^(γ/2)

    Parameters
    ----------
    fit
        A power law whose γ was held at the fiducial slope.
    fiducial_r0
        The fiducial correlation length, in Mpc.

    Returns
    -------
    Estimate
        b, dimensionless, with the error that follows from that of r0.

    References
    ----------
    Wang & Rowan-Robinson (2010), Eq. 30.
    """
    bias = (fit.r0 / fiducial_r0) ** (fit.gamma / 2)
    return fit.parameters.mapped([bias * fit.gamma / 2 / fit.r0, 0], bias)


def bias_ratio(pairs: Sequence[tuple[PowerLawFit, PowerLawFit]]) -> Estimate:
    """The ratio of two populations' biases, averaged over pairs of samples.

        b₁ / b₂ = (r0₁ / r0₂)^(γ/2)

    The average is of ln(b₁ / b₂), weighted by inverse variance. Its error allows for the cosmic
    variance that is common to the two samples, and for the overlap of nested pairs.

    Parameters
    ----------
    pairs
        The fits to the numerator's and the denominator's sample in each pair. All must hold γ at
        one value, and take their errors from the same regions.

    Returns
    -------
    Estimate
        b₁ / b₂, dimensionless.

    References
    ----------
    Wang & Rowan-Robinson (2010), Eq. 29.
    """
    biases = Estimate.joined([relative_bias(fit, 1.0) for pair in pairs for fit in pair])
    ln_ratios = biases.through(lambda bias: np.log(bias[::2] / bias[1::2]))
    weight = ln_ratios.error**-2 / np.sum(ln_ratios.error**-2)
    ratio = np.exp(weight @ ln_ratios.value)
    return ln_ratios.mapped(ratio * weight, ratio)


def bias_line(position: Floats, biases: Sequence[Estimate]) -> Estimate:
    """Fit b = intercept + slope × `position` to relative `biases`, weighted by inverse variance.

    `position` is each sample's abscissa, such as log luminosity less a pivot, in dex. The result is
    (intercept, slope per unit of `position`); its errors include the covariance between samples.
    """
    bias = Estimate.joined(biases)
    response = np.linalg.pinv(np.vander(position, 2, increasing=True) / bias.error[:, None])
    response /= bias.error
    return bias.mapped(response, response @ bias.value)
