"""The box and the circle around some galaxies, and the empty boxes among them, in round numbers."""

import numpy as np
import scipy

from phistar.arrays import Flags, Floats
from phistar.resampling.regions import widest_gap
from phistar.statistics.edges import SPACINGS, roundest
from phistar.survey.frames import angles, convert, unit_vectors
from phistar.survey.shapes import Cells, Positions, Shape

Bounds = tuple[float, float, float, float]
"""West, east, south and north, in degrees."""

_NO_BOX = (0, 360, 0, 0)
_MOST_CELLS = 1 << 16
_CELLS_PER_GALAXY = 8
_SMALLEST_SIZE = 1e-4  # degrees
# Clustering leaves gaps of up to so many mean spacings in a ring of galaxies.
_GAP_IN_RING = 25


def box_shape(frame: str, bounds: Bounds) -> Cells:
    """One box in `frame`, as a shape."""
    return Cells.from_boxes(frame, np.array([bounds]), np.empty((0, 4)))


def bounding_box(longitude: Floats, latitude: Floats) -> Bounds:
    """The box around `longitude` and `latitude` (deg), as round as their spacing allows."""
    share = min(SPACINGS / len(longitude), 0.1)
    low, high = _sine(latitude.min()), _sine(latitude.max())
    slack = max(share * (high - low), 1e-9)
    south, north = _round_latitude(low, -slack), _round_latitude(high, slack)
    if south == north:
        south, north = max(south - _SMALLEST_SIZE, -90), min(north + _SMALLEST_SIZE, 90)
    middle, gap = widest_gap(longitude)
    if gap < 360 * min(_GAP_IN_RING / len(longitude), 0.1):
        return 0, 360, south, north
    slack, margin = share * (360 - gap), _SMALLEST_SIZE * (gap > 360 - _SMALLEST_SIZE)
    west = roundest((middle + gap / 2 - margin) % 360, -slack)
    east = roundest((middle - gap / 2 + margin) % 360, slack)
    return *_in_range(west, east), south, north


def bounding_circle(directions: Floats) -> tuple[float, float, float]:
    """The ra, dec and radius, in degrees, of the smallest circle around the unit `directions`."""

    def radius(centre: Floats) -> float:
        cosine = (directions @ centre).min() / np.linalg.norm(centre)
        return float(np.degrees(np.arccos(np.clip(cosine, -1, 1))))

    mean = directions.sum(axis=0) / np.linalg.norm(directions.sum(axis=0))
    scale = max(radius(mean), _SMALLEST_SIZE)
    sideways = scipy.linalg.null_space(mean[None]) * np.radians(scale)
    found = scipy.optimize.minimize(
        lambda shift: radius(mean + sideways @ shift) / scale,
        [0, 0],
        method="Nelder-Mead",
        options={"initial_simplex": [[0, 0], [0.1, 0], [0, 0.1]], "xatol": 1e-6, "fatol": 1e-6},
    )
    (ra,), (dec,) = angles((mean + sideways @ found.x)[None])
    slack = scale * min(SPACINGS / len(directions), 0.1) / 2
    along = min(slack / np.cos(np.radians(dec)), 180)
    ra, dec = (
        roundest(ra - along, 2 * along) % 360,
        np.clip(roundest(dec - slack, 2 * slack), -90, 90),
    )
    reach = max(radius(unit_vectors(np.array(ra), np.array(dec))), _SMALLEST_SIZE)
    return float(ra), float(dec), min(roundest(reach, slack), 180)


class EmptyBoxes:
    """A search for boxes that hold no galaxy, on a grid of cells of equal area.

    The grid covers `extent` in `frame`, and `galaxies` are in that frame too. Only what a box takes
    from `shape` counts as its area. `density` is the number of galaxies in a steradian.
    """

    def __init__(
        self, frame: str, extent: Bounds, galaxies: Positions, shape: Shape, density: float
    ) -> None:
        self.frame, self._extent, self._density = frame, extent, density
        west, east, south, north = extent
        width, low, high = (east - west) % 360 or 360, _sine(south), _sine(north)
        x, y = (galaxies[0] - west) % 360, np.sin(np.radians(galaxies[1]))
        near = (x <= width) & (y >= low) & (y <= high)
        self._x, self._y, self._is_ring = x[near], y[near], width == 360

        area = np.radians(width) * (high - low)
        cells = min(_CELLS_PER_GALAXY * density * area, _MOST_CELLS)
        aspect = width * np.cos(np.radians((south + north) / 2)) / (north - south)
        columns, rows = np.clip(np.sqrt([cells * aspect, cells / aspect]), 4, 2048).astype(int)
        self._xs, self._ys = np.linspace(0, width, columns + 1), np.linspace(low, high, rows + 1)
        self._is_empty = np.histogram2d(self._y, self._x, [self._ys, self._xs])[0] == 0
        x, y = np.meshgrid(*((edges[1:] + edges[:-1]) / 2 for edges in (self._xs, self._ys)))
        self._centres = convert(west + x.ravel(), np.degrees(np.arcsin(y.ravel())), frame, "icrs")
        self._is_left = shape.contains(*self._centres).reshape(x.shape)

    def remove(self, hole: Shape) -> None:
        """Count `hole` as taken already."""
        self._is_left &= ~hole.contains(*self._centres).reshape(self._is_left.shape)

    def band_on_equator(self) -> Bounds:
        """The empty band about latitude 0, which has no height unless galaxies flank it."""
        if not (np.any(self._y > 0) and np.any(self._y < 0)):
            return _NO_BOX
        sine = np.abs(self._y).min()
        slack = SPACINGS / (2 * self._density * np.radians(self._xs[-1]))
        edge = _round_latitude(sine, -min(slack, sine / 4))
        return 0, 360, -edge, edge

    def largest(self) -> Bounds:
        """The empty box that takes most from what is left. If there is none, it has no height."""
        count, (first, last, bottom, top) = _best_rectangle(
            self._is_empty, self._is_left, wraps=self._is_ring
        )
        if not count:
            return _NO_BOX
        west, east, south, north = self._extent
        step, low, high = self._xs[1], self._ys[bottom], self._ys[top]
        middle, half = (first + last) * step / 2, (last - first) * step / 2
        x, y = self._x - middle, self._y
        x = (x + 180) % 360 - 180 if self._is_ring else x

        # Each side moves out to the nearest galaxy, if there is one, and back to a round number.
        # A band round the sky may spare its outer rows, so that it can close on itself.
        spared = min(self._ys[1] - self._ys[0], (high - low) / 4) * self._is_ring
        beside = x[(y > low + spared) & (y < high - spared)]
        if len(beside):
            slack = min(np.degrees(SPACINGS / (self._density * (high - low))), half / 4)
            before, after = (
                (beside % 360 - 360, beside % 360)
                if self._is_ring
                else (beside[beside < 0], beside[beside > 0])
            )
            origin = west + middle
            if len(before):
                west = roundest((origin + before.max()) % 360, slack)
            if len(after):
                east = roundest((origin + after.min()) % 360, -slack)
        width = (east - west) % 360 or 360
        level = y[(self._x + self._extent[0] - west) % 360 < width]
        slack = min(SPACINGS / (self._density * np.radians(width)), (high - low) / 8)
        if len(below := level[level < (low + high) / 2]):
            south = _round_latitude(below.max(), slack)
        if len(above := level[level > (low + high) / 2]):
            north = _round_latitude(above.min(), -slack)
        return *_in_range(west, east), south, north


def _best_rectangle(is_empty: Flags, counts: Flags, *, wraps: bool) -> tuple[int, tuple[int, ...]]:
    """The empty rectangle with most cells that count: their number, its columns and its rows.

    The ranges exclude their ends. If the grid `wraps`, the columns may run on past its last.
    """
    columns = is_empty.shape[1]
    if wraps:
        is_empty, counts = np.tile(is_empty, 2), np.tile(counts, 2)
    totals = np.pad(counts.cumsum(axis=0).cumsum(axis=1), ((1, 0), (1, 0)))
    place = np.arange(is_empty.shape[1])
    # Each cell has the tallest empty column that ends in it, widened as far as it will go.
    run_start = np.maximum.accumulate(np.where(is_empty, 0, place + 1), axis=1)
    run_end = np.minimum.accumulate(np.where(is_empty, len(place), place)[:, ::-1], axis=1)[:, ::-1]
    first, last, bottom = place * 0, place * 0 + len(place), place * 0
    best: tuple[int, tuple[int, ...]] = 0, (0, 0, 0, 0)
    for top, empty in enumerate(is_empty, 1):
        bottom = np.where(empty, bottom, top)
        first = np.where(empty, np.maximum(first, run_start[top - 1]), 0)
        last = np.where(empty, np.minimum(last, run_end[top - 1]), len(place))
        end = np.minimum(last, first + columns)
        taken = totals[top, end] - totals[top, first] - totals[bottom, end] + totals[bottom, first]
        if taken[at := taken.argmax()] > best[0]:
            best = int(taken[at]), (first[at], end[at], bottom[at], top)
    return best


def _sine(latitude: float) -> float:
    return float(np.sin(np.radians(latitude)))


def _round_latitude(sine: float, slack: float) -> float:
    """The roundest latitude in degrees whose sine lies from `sine` to `sine + slack`."""
    start, end = np.degrees(np.arcsin(np.clip([sine, sine + slack], -1, 1)))
    return float(end) if abs(end) == 90 else roundest(start, end - start)


def _in_range(west: float, east: float) -> tuple[float, float]:
    return round(west % 360, 9), round(east % 360, 9) or 360
