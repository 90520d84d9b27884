"""Compact regions of equal area, for jackknife and bootstrap errors."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from phistar.arrays import Floats, Integers, floats
from phistar.errors import PhistarError


@dataclass(frozen=True)
class _Split:
    axis: int
    at: float
    below: _Split | int
    above: _Split | int


@dataclass(frozen=True)
class Regions:
    """A division of the whole sky along meridians and parallels."""

    count: int
    _origin: float
    _root: _Split | int

    def label(self, ra: ArrayLike, dec: ArrayLike) -> Integers:
        """The region, from 0 to count − 1, of each position."""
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
    """Split points that cover a footprint evenly, again and again across the longer side."""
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
