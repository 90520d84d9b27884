"""Non-parametric statistics of values with upper limits: Kaplan–Meier curves and Gehan's test."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from phistar.arrays import Floats
from phistar.bivariate.measurements import Measurements
from phistar.errors import FitError


@dataclass(frozen=True)
class KaplanMeier:
    """A cumulative distribution that steps up at each distinct detected value.

    Attributes
    ----------
    value
        The distinct detected values in increasing order, in the unit of the data.
    count
        The number of detections at each.
    cdf
        P(L ≤ value).
    cdf_below
        P(L < value). Its first entry is the fraction that the limits put below every detection.
    cdf_error
        The 1σ error of `cdf`, by Greenwood's formula.
    """

    value: Floats
    count: Floats
    cdf: Floats
    cdf_below: Floats
    cdf_error: Floats

    @property
    def midpoint(self) -> Floats:
        """The CDF half way up each step: (i − ½)/N when there are no limits or ties."""
        return (self.cdf + self.cdf_below) / 2


def kaplan_meier(data: Measurements) -> KaplanMeier:
    """The Kaplan–Meier estimate of the cumulative distribution of values with upper limits.

        F(L) = Π (1 − dⱼ/nⱼ),    var F(L) = F² Σ dⱼ / (nⱼ (nⱼ − dⱼ))

    Both run over the distinct detected values above L. At the j-th, dⱼ galaxies are detected, and
    nⱼ are known to lie at or below it. The variance is Greenwood's. With weights, d and n are
    sums of them, and each term of the variance is Σ w² (δ − d/n)² / (n − d)², with δ = 1 for those
    detected there.

    Parameters
    ----------
    data
        The values and upper limits, from `measured`. Selection limits are ignored.

    Returns
    -------
    KaplanMeier
        F and its error at each distinct detected value.

    References
    ----------
    Kaplan & Meier (1958), J. Am. Stat. Assoc. 53, 457.
    """
    value, index = np.unique(data.value, return_inverse=True)
    detected = np.bincount(index, data.count * ~data.is_limit).astype(float)
    at_or_below = np.cumsum(np.bincount(index, data.count))
    steps = detected > 0
    detected, at_or_below = detected[steps][::-1], at_or_below[steps][::-1]
    cdf = np.cumprod(np.append(1.0, 1 - detected / at_or_below))
    squares = data.count * data.weight
    among_detected = np.bincount(index, squares * ~data.is_limit)[steps][::-1]
    among_all, hazard = np.cumsum(np.bincount(index, squares))[steps][::-1], detected / at_or_below
    spread = among_detected * (1 - 2 * hazard) + among_all * hazard**2
    greenwood = spread[:-1] / (at_or_below - detected)[:-1] ** 2
    error = cdf[:-1] * np.sqrt(np.cumsum(np.append(0.0, greenwood)))
    return KaplanMeier(value[steps], detected[::-1], cdf[-2::-1], cdf[:0:-1], error[::-1])


@dataclass(frozen=True)
class GehanTest:
    """The result of Gehan's two-sample test.

    Attributes
    ----------
    z
        The statistic, which is standard normal if the samples have the same distribution. It is
        positive if the first is brighter.
    p_value
        The two-sided probability of so large a |z| in that case.
    """

    z: float
    p_value: float


def gehan_test(first: Measurements, second: Measurements) -> GehanTest:
    """Test whether two samples with upper limits have the same distribution.

    This is Gehan's generalised Wilcoxon test. Each of the N = n₁ + n₂ galaxies scores U, the number
    that are certainly fainter less the number that are certainly brighter, and

        z = Σ₁ U / √(n₁n₂ ΣU² / (N(N − 1))),

    with Σ₁ over the first sample. That permutation variance assumes that both samples have the same
    distribution of limits. With weights, numbers are sums of them, and each U is weighted.

    Parameters
    ----------
    first, second
        The two samples, from `measured`, in the same unit. Selection limits are ignored.

    Returns
    -------
    GehanTest
        z and its two-sided p-value.

    Raises
    ------
    FitError
        If a sample is empty, or no two galaxies can be ordered.

    References
    ----------
    Gehan (1965), Biometrika 52, 203.
    """
    value, index = np.unique(np.append(first.value, second.value), return_inverse=True)
    is_limit = np.append(first.is_limit, second.is_limit)
    count = np.append(first.count, second.count)
    detected = np.bincount(index, count * ~is_limit, len(value))
    fainter = np.cumsum(np.bincount(index, count)) - detected
    brighter = detected.sum() - np.cumsum(detected)
    score = np.where(is_limit, -(brighter + detected)[index], (fainter - brighter)[index])
    squares = count * np.append(first.weight, second.weight)
    spread = first.count.sum() * second.count.sum() * (squares @ score**2)
    if spread == 0:
        raise FitError(f"Gehan's test of {first.name!r} needs two samples that can be ordered.")
    z = first.count @ score[: len(first)] / np.sqrt(spread / (count.sum() * (count.sum() - 1)))
    return GehanTest(float(z), float(2 * special.ndtr(-abs(z))))
