"""Galaxies whose luminosity is all but impossible, as when a redshift is wrong.

One is set aside only if two things hold. A gap parts it from the rest, too wide for any power law
that continues their tail; and the model that fits the rest expects next to nothing where it is. A
real tail has no such gap, however badly the model fits it.
"""

import numpy as np

from phistar.arrays import Floats, Integers

# The tail is this many galaxies at each end, or a fifth of a small sample.
TAIL, MOST_OUTLIERS = 100, 25
UNLIKELY_GAP = 1e-3
IMPOSSIBLE = 1e-4  # galaxies expected per dex
# In dex. Rounded values leave gaps of their own.
NARROWEST_GAP = 0.1
SIGMAS = 4


def isolated(x: Floats) -> Integers:
    """The indices of the values of `x` (dex), at either end, that a gap parts from the others.

    Under a power law, k times the gap after the k-th last value is exponential (Rényi 1953), and
    the median of those products gives its scale.
    """
    found = [np.empty(0, dtype=np.intp)]
    count = min(TAIL, len(x) // 5)
    for values in (x, -x) if count >= 4 else ():
        outer = np.argpartition(values, count)[: count + 1]
        outer = outer[np.argsort(values[outer])]
        gaps = np.diff(values[outer])
        spacings = gaps * np.arange(1, count + 1)
        scale = np.median(spacings) / np.log(2) or spacings.mean()
        is_wide = (spacings > -np.log(UNLIKELY_GAP) * scale) & (gaps > NARROWEST_GAP)
        last = np.flatnonzero(is_wide[: min(MOST_OUTLIERS, count // 4)]).max(initial=-1)
        found.append(outer[: last + 1])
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
