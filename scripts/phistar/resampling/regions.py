"""Compact regions of equal area, for jackknife and bootstrap errors."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from phistar.arrays import Floats, Integers, floats
from phistar.display import Printed
from phistar.errors import PhistarError


@dataclass(frozen=True)
class _Split:
    axis: int
    at: float
    below: _Split | int
    above: _Split | int


@dataclass(frozen=True)
class Regions(Printed):
    """A division of the whole sky along meridians and parallels, from `equal_area_regions`.

    Attributes
    ----------
    count
        The number of regions.
    """

    count: int
    _origin: float
    _root: _Split | int

    def label(self, ra: ArrayLike, dec: ArrayLike) -> Integers:
        """The region, from 0 to count − 1, of each position; `ra` and `dec` are in degrees."""
        ra, dec = floats(ra, "deg"), floats(dec, "deg")
        coordinates = (ra - self._origin) % 360, dec
        labels = np.empty(len(ra), dtype=np.intp)
        pending = [(self._root, np.arange(len(ra)))]
        while pending:
            node, members = pending.pop()
            if isinstance(node, int):
                labels[members] = node
            else:
                below = coordinates[node.axis][members] < node.at
                pending += [(node.below, members[below]), (node.above, members[~below])]
        return labels


def equal_area_regions(ra: ArrayLike, dec: ArrayLike, count: int) -> Regions:
    """Divide a footprint into compact regions of equal area.

    The points are cut recursively in right ascension or declination, across their longer side, so
    that the regions hold equal numbers. Right ascension is counted from the widest gap between the
    points, so a footprint may span RA = 0.

    Parameters
    ----------
    ra, dec
        Points that cover the footprint evenly, such as randoms, in degrees.
    count
        The number of regions; it need not be a power of two.

    Returns
    -------
    regions
        Its `label` method gives the region of any position.

    Raises
    ------
    PhistarError
        If `count` is below 1 or exceeds the number of points.
    """
    ra, dec = floats(ra, "deg"), floats(dec, "deg")
    if not 1 <= count <= len(ra):
        raise PhistarError(f"{len(ra)} points cannot be split into {count} `regions`")
    origin, _ = widest_gap(ra)
    return Regions(count, origin, _bisect(np.array([(ra - origin) % 360, dec]), 0, count))


def widest_gap(longitude: Floats) -> tuple[float, float]:
    """The middle and the width, in degrees, of the widest range of longitude with no point."""
    ordered = np.sort(longitude % 360)
    gaps = np.diff(ordered, append=ordered[0] + 360)
    widest = gaps.argmax()
    return float(ordered[widest] + gaps[widest] / 2) % 360, float(gaps[widest])


def _bisect(points: Floats, first: int, count: int) -> _Split | int:
    if count == 1:
        return first
    width = points[0].std() * np.cos(np.radians(points[1])).mean()
    axis = int(points[1].std() > width)
    ordered = points[:, np.argsort(points[axis])]
    half = count // 2
    cut = round(ordered.shape[1] * half / count)
    return _Split(
        axis,
        float(ordered[axis, cut - 1 : cut + 1].mean()),
        _bisect(ordered[:, :cut], first, half),
        _bisect(ordered[:, cut:], first + half, count - half),
    )
