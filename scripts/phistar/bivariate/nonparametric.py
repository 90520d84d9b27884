"""Non-parametric statistics of values with limits: Kaplan–Meier curves and Gehan's test."""

from dataclasses import dataclass

import numpy as np
import scipy
from scipy import special

from phistar.arrays import Floats
from phistar.bivariate.measurements import Measurements
from phistar.display import Plotted, Tabulated
from phistar.errors import FitError

MOST_ITERATIONS = 5000


@dataclass(frozen=True)
class KaplanMeier(Plotted):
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

    def quantile(self, probability: float = 0.5) -> tuple[float, float, float]:
        """A quantile and its 68% interval: where the CDF reaches p, p − σ and p + σ.

        σ is the CDF's error at the quantile (Woodruff 1952). The three are in the unit of the data,
        and each is NaN if it lies among the limits beyond all detections.
        """
        nearest = min(int(np.searchsorted(self.cdf, probability)), len(self.cdf) - 1)
        # The error is 0 on a top step that reaches 1, where the one below tells more.
        error = self.cdf_error[max(nearest - 1, 0) : nearest + 1].max()
        levels = probability + np.array([0, -error, error])
        found = np.interp(levels, self.midpoint, self.value)
        is_known = (levels >= self.cdf_below[0]) & (levels <= self.cdf[-1])
        middle, low, high = np.where(is_known, found, np.nan).tolist()
        return middle, low, high


def kaplan_meier(data: Measurements) -> KaplanMeier:
    """The Kaplan–Meier estimate of the cumulative distribution of values with limits.

        F(L) = Π (1 − dⱼ/nⱼ),    var F(L) = F² Σ dⱼ / (nⱼ (nⱼ − dⱼ))

    Both run over the distinct detected values above L. At the j-th, dⱼ galaxies are detected, and
    nⱼ are known to lie at or below it. The variance is Greenwood's. With weights, d and n are
    sums of them, and each term of the variance is Σ w² (δ − d/n)² / (n − d)², with δ = 1 for those
    detected there.

    If there are lower limits, F is the self-consistent estimate of Turnbull (1974), with errors
    from its information matrix. For limits of one kind and equal weights the two agree.

    Parameters
    ----------
    data
        The values and their limits, from `measured`. Selection limits and errors are ignored.

    Returns
    -------
    KaplanMeier
        F and its error at each distinct detected value.

    References
    ----------
    Kaplan & Meier (1958), J. Am. Stat. Assoc. 53, 457.
    """
    if data.is_lower.any():
        return _turnbull(data)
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


def _turnbull(data: Measurements) -> KaplanMeier:
    """Probability lies on the m detected values, and in a cell beyond each end."""
    value, index = np.unique(data.value[~data.is_limit], return_inverse=True)
    detected = np.bincount(index, data.count[~data.is_limit])
    # By the gap between cells in which each lies; a limit that equals a detection includes it.
    is_upper, gaps = data.is_limit & ~data.is_lower, len(value) + 1
    upper = np.bincount(np.searchsorted(value, data.value, "right"), data.count * is_upper, gaps)
    lower = np.bincount(np.searchsorted(value, data.value), data.count * data.is_lower, gaps)
    mass = np.r_[upper[0], detected, lower[-1]]
    for _ in range(MOST_ITERATIONS):
        cdf, beyond = np.cumsum(mass)[:-1], np.cumsum(mass[::-1])[-2::-1]
        from_above, from_below = upper / cdf.clip(1e-300), lower / beyond.clip(1e-300)
        shares = np.r_[np.cumsum(from_above[::-1])[::-1], 0] + np.r_[0, np.cumsum(from_below)]
        before, mass = mass, (np.r_[0, detected, 0] + mass * shares) / data.count.sum()
        if np.abs(mass - before).sum() < 1e-9:
            break
    cdf, beyond = np.cumsum(mass)[:-1], np.cumsum(mass[::-1])[-2::-1]
    # The information on F is tridiagonal. An end with no limit beyond it is fixed.
    link = detected / mass[1:-1] ** 2
    diagonal = np.r_[link, 0] + np.r_[0, link]
    diagonal += upper / cdf.clip(1e-100) ** 2 + lower / beyond.clip(1e-100) ** 2
    diagonal[[0, -1]] += 1e100 * (mass[[0, -1]] == 0)
    forward, backward = (
        scipy.linalg.cholesky_banded([np.r_[0, link[::way]], diagonal[::way]])[1, ::way] ** 2
        for way in (1, -1)
    )
    return KaplanMeier(
        value, detected, cdf[1:], cdf[:-1], (forward + backward - diagonal)[1:] ** -0.5
    )


@dataclass(frozen=True)
class GehanTest(Tabulated):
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
    """Test whether two samples with limits have the same distribution.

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
    is_lower = np.append(first.is_lower, second.is_lower)
    is_upper = np.append(first.is_limit, second.is_limit) & ~is_lower
    count = np.append(first.count, second.count)
    detected, upper, lower = (
        np.bincount(index, count * rows, len(value))
        for rows in (~is_upper & ~is_lower, is_upper, is_lower)
    )
    fainter = (np.cumsum(detected + upper) - detected)[index] + is_lower * detected[index]
    at_or_above = np.cumsum((detected + lower)[::-1])[::-1]
    brighter = (at_or_above - detected)[index] + is_upper * detected[index]
    score = ~is_upper * fainter - ~is_lower * brighter
    squares = count * np.append(first.weight, second.weight)
    spread = first.count.sum() * second.count.sum() * (squares @ score**2)
    if spread == 0:
        raise FitError(f"Gehan's test of {first.name!r} needs two samples that can be ordered.")
    z = first.count @ score[: len(first)] / np.sqrt(spread / (count.sum() * (count.sum() - 1)))
    return GehanTest(float(z), float(2 * special.ndtr(-abs(z))))
