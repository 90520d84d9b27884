"""What can be said about values with upper limits without a model."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from phistar.arrays import Floats
from phistar.bivariate.measurements import Measurements
from phistar.errors import FitError


@dataclass(frozen=True)
class KaplanMeier:
    """A cumulative distribution that steps up at each distinct detected value."""

    value: Floats
    count: Floats
    cdf: Floats
    """P(L ≤ value)."""
    cdf_below: Floats
    """P(L < value). Its first entry is the fraction that the limits put below every detection."""
    cdf_error: Floats

    @property
    def midpoint(self) -> Floats:
        """Half way up each step: (i − ½)/N when there are no limits or ties."""
        return (self.cdf + self.cdf_below) / 2


def kaplan_meier(data: Measurements) -> KaplanMeier:
    """The product-limit estimate for upper limits, with Greenwood's errors.

    F(L) = Π (1 − dⱼ/nⱼ) over the detected values above L, where dⱼ galaxies are detected at the
    j-th and nⱼ are known to lie at or below it (Kaplan & Meier 1958).
    """
    value, index = np.unique(data.value, return_inverse=True)
    detected = np.bincount(index, data.count * ~data.is_limit).astype(float)
    at_or_below = np.cumsum(np.bincount(index, data.count))
    steps = detected > 0
    detected, at_or_below = detected[steps][::-1], at_or_below[steps][::-1]
    cdf = np.cumprod(np.append(1.0, 1 - detected / at_or_below))
    greenwood = detected[:-1] / (at_or_below * (at_or_below - detected))[:-1]
    error = cdf[:-1] * np.sqrt(np.cumsum(np.append(0.0, greenwood)))
    return KaplanMeier(value[steps], detected[::-1], cdf[-2::-1], cdf[:0:-1], error[::-1])


@dataclass(frozen=True)
class GehanTest:
    z: float
    """Standard normal if the samples share a distribution; positive if the first is brighter."""
    p_value: float
    """Two-sided."""


def gehan_test(first: Measurements, second: Measurements) -> GehanTest:
    """Gehan's (1965) generalised Wilcoxon test, with the permutation variance.

    Each galaxy scores U, the number certainly fainter less the number certainly brighter. The
    first sample's total has variance n₁n₂ ΣU² / (N(N − 1)). That assumes that both samples have
    the same distribution of limits.
    """
    value, index = np.unique(np.append(first.value, second.value), return_inverse=True)
    is_limit = np.append(first.is_limit, second.is_limit)
    count = np.append(first.count, second.count)
    detected = np.bincount(index, count * ~is_limit, len(value))
    fainter = np.cumsum(np.bincount(index, count)) - detected
    brighter = detected.sum() - np.cumsum(detected)
    score = np.where(is_limit, -(brighter + detected)[index], (fainter - brighter)[index])
    spread = first.count.sum() * second.count.sum() * (count @ score**2)
    if spread == 0:
        raise FitError(f"Gehan's test of {first.name!r} needs two samples that can be ordered.")
    z = first.count @ score[: len(first)] / np.sqrt(spread / (count.sum() * (count.sum() - 1)))
    return GehanTest(float(z), float(2 * special.ndtr(-abs(z))))
