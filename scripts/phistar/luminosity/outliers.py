"""Galaxies whose luminosity is all but impossible, as when a redshift is wrong.

One is set aside only if two things hold. A gap parts it from the rest, too wide for any power law
that continues their tail; and the model that fits the rest expects next to nothing where it is. A
real tail has no such gap, however badly the model fits it.
"""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from phistar.arrays import Floats, Integers

MOST_OUTLIERS, SPACINGS = 25, 15
# For the last galaxy. For the gap before the last k, it is this over k².
UNLIKELY_GAP = 0.02
IMPOSSIBLE = 1e-4  # galaxies expected per dex
# In dex. Rounded values leave gaps of their own.
NARROWEST_GAP = 0.1
SIGMAS = 4


def isolated(x: Floats) -> Integers:
    """The indices of the values of `x` (dex), at either end, that a gap parts from the others.

    Under a power law, k times the gap after the k-th last value is exponential (Rényi 1953). Each
    such spacing is compared with the mean of the next ones, which makes an F ratio.
    """
    found, most = [np.empty(0, dtype=np.intp)], min(MOST_OUTLIERS, len(x) // 20)
    count = most + SPACINGS
    for values in (x, -x) if most else ():
        outer = np.argpartition(values, count)[: count + 1]
        outer = outer[np.argsort(values[outer])]
        gaps, rank = np.diff(values[outer]), np.arange(1, count + 1)
        following = sliding_window_view((gaps * rank)[1:], SPACINGS).sum(axis=1)
        gaps, rank = gaps[:most], rank[:most]
        chance = (following / np.maximum(following + gaps * rank, 1e-300)) ** SPACINGS
        is_wide = (chance < UNLIKELY_GAP / rank**2) & (gaps > NARROWEST_GAP)
        found.append(outer[: rank[is_wide].max(initial=0)])
    return np.concatenate(found)


def short_of(x: Floats, outliers: Integers, bounds: tuple[float, float]) -> tuple[float, float]:
    """The `bounds` (dex), narrowed so that the `outliers` among the values `x` lie beyond them."""
    if not len(outliers):
        return bounds
    low, high = bounds
    rest = np.delete(x, outliers)
    rest = rest[(rest >= low) & (rest <= high)]
    if np.any(x[outliers] <= rest.min()):
        low = rest.min() - 1e-9
    if len(bright := x[outliers][x[outliers] > rest.max()]):
        high = min(bright.min() - 1e-9, rest.max() + 1)
    return float(low), float(high)
