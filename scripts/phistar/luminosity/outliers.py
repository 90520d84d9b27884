"""Galaxies whose luminosity is all but impossible, as when a redshift is wrong.

One is set aside only if two things hold. It lies farther out than any power law through the next
galaxies would put it; and the model that fits the rest expects next to nothing where it is. A real
tail carries on from its own inner part, however badly the model fits it.
"""

import numpy as np
import scipy
from numpy.lib.stride_tricks import sliding_window_view

from phistar.arrays import Floats, Integers

MOST_OUTLIERS, SPACINGS = 25, 15
# For the last galaxy. For the gap before the last k, it is this over k².
UNLIKELY_GAP = 0.02
# For the last k galaxies to be spread so widely.
UNLIKELY_SPREAD = 1e-4
IMPOSSIBLE = 1e-4  # galaxies expected per dex
# In dex. Rounded values leave gaps of their own.
NARROWEST_GAP = 0.1
SIGMAS = 4


def isolated(x: Floats) -> Integers:
    """The indices of the values of `x` (dex), at either end, that lie apart from the others.

    Under a power law, k times the gap after the k-th last value is exponential (Rényi 1953). Each
    such spacing, and the sum of the last k, is compared with the next ones, which makes an F ratio.
    """
    found, most = [np.empty(0, dtype=np.intp)], min(MOST_OUTLIERS, len(x) // 20)
    count = most + SPACINGS
    for values in (x, -x) if most else ():
        outer = np.argpartition(values, count)[: count + 1]
        outer = outer[np.argsort(values[outer])]
        gaps, rank = np.diff(values[outer]), np.arange(1, count + 1)
        following = sliding_window_view((gaps * rank)[1:], SPACINGS).sum(axis=1)
        gaps, rank = gaps[:most], rank[:most]
        spacings = gaps * rank
        chance = (following / np.maximum(following + spacings, 1e-300)) ** SPACINGS
        is_apart = (chance < UNLIKELY_GAP / rank**2) & (gaps > NARROWEST_GAP)
        share = following / np.maximum(following + np.cumsum(spacings), 1e-300)
        chance = np.where(
            np.cumsum(gaps) > NARROWEST_GAP, scipy.special.betainc(SPACINGS, rank, share), 1
        )
        is_apart[chance.argmin()] |= chance.min() < UNLIKELY_SPREAD
        found.append(outer[: rank[is_apart].max(initial=0)])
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
