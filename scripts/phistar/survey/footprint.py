"""Where on the sky a survey looked: its area, its completeness, and points drawn from it.

Throughout, `ra` and `dec` are ICRS coordinates in degrees, and `Positions` is a pair of them.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
import scipy

from phistar.arrays import Flags, Floats, Integers
from phistar.errors import PhistarError
from phistar.resampling.regions import Regions, equal_area_regions
from phistar.survey.frames import convert, unit_vectors

SQUARE_DEGREES = (180 / np.pi) ** 2
_GOLDEN_RATIO = (np.sqrt(5) - 1) / 2
_DRAWN_AT_ONCE = 1 << 20
_POINTS_PER_REGION = 1024

Positions = tuple[Floats, Floats]


@dataclass(frozen=True, eq=False)
class Cells:
    """A union of boxes, as flags on the grid that all their edges make. Its area is exact.

    Attributes
    ----------
    frame
        The coordinate frame of the grid.
    longitudes, latitudes
        The ascending edges of the cells, in degrees, which span the whole sky.
    inside
        Whether each cell belongs to the union, indexed by longitude and then latitude.
    """

    frame: str
    longitudes: Floats
    latitudes: Floats
    inside: Flags

    @classmethod
    def from_boxes(cls, frame: str, boxes: Floats, holes: Floats) -> Self:
        """`boxes` less `holes`. Each row is a west, east, south and north bound in degrees."""
        bounds = np.vstack([boxes, holes])
        longitudes = np.unique(np.r_[0, 360, bounds[:, :2].ravel() % 360])
        latitudes = np.unique(np.r_[-90, 90, bounds[:, 2:].ravel()])
        centres = (longitudes[:-1] + longitudes[1:]) / 2
        inside = np.zeros((len(centres), len(latitudes) - 1), dtype=bool)
        for number, (west, east, south, north) in enumerate(bounds):
            columns = (centres - west) % 360 < ((east - west) % 360 or 360)
            inside[columns, slice(*np.searchsorted(latitudes, [south, north]))] = number < len(
                boxes
            )
        return cls(frame, longitudes, latitudes, inside)

    @property
    def areas(self) -> Floats:
        """The solid angle of each cell in sr; 0 for a cell that is not `inside`."""
        heights = np.diff(np.sin(np.radians(self.latitudes)))
        return np.where(self.inside, np.outer(np.radians(np.diff(self.longitudes)), heights), 0)

    def contains(self, ra: Floats, dec: Floats) -> Flags:
        """Whether each position (`ra`, `dec`, in degrees) lies in the union."""
        longitude, latitude = convert(ra, dec, "icrs", self.frame)
        column = np.searchsorted(self.longitudes[1:-1], longitude, side="right")
        row = np.searchsorted(self.latitudes[1:-1], latitude, side="right")
        return self.inside[column, row]

    def place(self, along: Floats, across: Floats) -> Positions:
        """Map points (`along`, `across`) of the unit square to (ra, dec), preserving area."""
        columns, rows = np.nonzero(self.inside)
        cumulative = np.r_[0, np.cumsum(self.areas[columns, rows])]
        cell, fraction = np.divmod(
            np.interp(along * cumulative[-1], cumulative, range(len(cumulative))), 1
        )
        cell = np.minimum(cell.astype(int), len(columns) - 1)
        column, row = columns[cell], rows[cell]
        longitude = self.longitudes[column] + fraction * np.diff(self.longitudes)[column]
        sines = np.sin(np.radians(self.latitudes))
        latitude = np.degrees(np.arcsin(sines[row] + across * np.diff(sines)[row]))
        return convert(longitude, latitude, self.frame, "icrs")


@dataclass(frozen=True, eq=False)
class SkyMap:
    """A HEALPix map of completeness.

    Attributes
    ----------
    frame
        The coordinate frame of the pixels.
    values
        A value for each pixel of the whole sky, in ring order.
    """

    frame: str
    values: Floats

    def pixels(self, ra: Floats, dec: Floats) -> Integers:
        """The ring-ordered pixel that holds each position (`ra`, `dec`, in degrees)."""
        # Imported here because most surveys have no map, and astropy is slow to import.
        from astropy_healpix import npix_to_nside, xyz_to_healpix

        directions = unit_vectors(*convert(ra, dec, "icrs", self.frame))
        return np.asarray(xyz_to_healpix(*directions.T, npix_to_nside(len(self.values))))

    def at(self, ra: Floats, dec: Floats) -> Floats:
        """The map's value at each position (`ra`, `dec`, in degrees)."""
        return self.values[self.pixels(ra, dec)]


@dataclass(frozen=True, eq=False, kw_only=True)
class Footprint(ABC):
    """The region of sky that a survey covers, with its angular completeness.

    `make_footprint` builds one. Its methods take and return ICRS coordinates in degrees.

    Attributes
    ----------
    area
        The solid angle over which the completeness is positive, in sr.
    effective_area
        `area` times the mean completeness, in sr. Survey volumes are proportional to it.
    maps
        HEALPix maps whose product is the completeness. Without any, it is 1 inside.
    """

    area: float
    effective_area: float
    maps: tuple[SkyMap, ...] = ()
    _regions: dict[int, Regions] = field(default_factory=dict, init=False, repr=False)

    @abstractmethod
    def _covers(self, ra: Floats, dec: Floats) -> Flags: ...

    @abstractmethod
    def _candidates(self, count: int, rng: np.random.Generator) -> Positions: ...

    @abstractmethod
    def even_points(self, count: int = 1 << 17) -> Positions:
        """(ra, dec) in degrees of up to `count` fixed points that cover the footprint evenly."""

    def _mapped(self, ra: Floats, dec: Floats) -> Floats:
        completeness = np.ones(len(ra))
        for sky_map in self.maps:
            completeness *= sky_map.at(ra, dec)
        return completeness

    def completeness(self, ra: Floats, dec: Floats) -> Floats:
        """The fraction of galaxies that the survey keeps at each `ra`, `dec` (deg); 0 outside."""
        return self._covers(ra, dec) * self._mapped(ra, dec)

    def contains(self, ra: Floats, dec: Floats) -> Flags:
        """Whether the completeness is positive at each `ra`, `dec` (deg)."""
        return self.completeness(ra, dec) > 0

    def regions(self, count: int) -> Regions:
        """`count` compact jackknife regions of equal area, with area weighted by completeness."""
        if count not in self._regions:
            ra, dec = self.even_points(_POINTS_PER_REGION * max(count, 32))
            completeness = self.completeness(ra, dec)
            # Keeping a point whenever the running total passes an integer thins without noise.
            kept = np.diff(np.floor(np.cumsum(completeness / completeness.max())), prepend=0) > 0
            self._regions[count] = equal_area_regions(ra[kept], dec[kept], count)
        return self._regions[count]

    def with_map(self, sky_map: SkyMap) -> Self:
        """This footprint with its completeness multiplied by `sky_map`, and its areas updated.

        The areas are measured on up to 2¹⁹ even points.
        """
        ra, dec = self.even_points(1 << 19)
        factor = sky_map.at(ra, dec)
        return replace(
            self,
            area=self.area * float(np.mean(factor > 0)),
            effective_area=self.area * float(np.mean(factor * self._mapped(ra, dec))),
            maps=(*self.maps, sky_map),
        )

    def draw(self, count: int, rng: np.random.Generator) -> Positions:
        """`count` random (ra, dec) in degrees, with a density proportional to the completeness."""
        highest = np.prod([sky_map.values.max() for sky_map in self.maps])
        positions, filled = np.empty((2, count)), 0
        while filled < count:
            ra, dec = self._candidates(min(2 * count + 1000, _DRAWN_AT_ONCE), rng)
            kept = np.flatnonzero(rng.random(len(ra)) * highest < self._mapped(ra, dec))
            kept = kept[: count - filled]
            positions[:, filled : filled + len(kept)] = ra[kept], dec[kept]
            filled += len(kept)
        return positions[0], positions[1]


@dataclass(frozen=True, eq=False, kw_only=True)
class BoxFootprint(Footprint):
    """A footprint of boxes less holes.

    Attributes
    ----------
    cells
        The boxes, with the holes that share their frame already cut out.
    holes
        The holes in other frames.
    """

    cells: Cells
    holes: tuple[Cells, ...] = ()

    @classmethod
    def from_cells(cls, cells: Cells, holes: tuple[Cells, ...] = ()) -> Self:
        """`cells` less `holes`. The area is exact without holes, else measured on 2¹⁹ points."""
        area = float(cells.areas.sum())
        if area and holes:
            lattice = 1 << 19
            unmeasured = cls(area=area, effective_area=area, cells=cells, holes=holes)
            area *= len(unmeasured.even_points(lattice)[0]) / lattice
        if not area:
            raise PhistarError("the footprint's holes leave nothing of its boxes")
        return cls(area=area, effective_area=area, cells=cells, holes=holes)

    def _clear_of_holes(self, ra: Floats, dec: Floats) -> Flags:
        clear = np.ones(len(ra), dtype=bool)
        for hole in self.holes:
            clear &= ~hole.contains(ra, dec)
        return clear

    def _covers(self, ra: Floats, dec: Floats) -> Flags:
        return self.cells.contains(ra, dec) & self._clear_of_holes(ra, dec)

    def _candidates(self, count: int, rng: np.random.Generator) -> Positions:
        ra, dec = self.cells.place(rng.random(count), rng.random(count))
        clear = self._clear_of_holes(ra, dec)
        return ra[clear], dec[clear]

    def even_points(self, count: int = 1 << 17) -> Positions:
        steps = np.arange(count) + 0.5
        ra, dec = self.cells.place(steps / count, steps * _GOLDEN_RATIO % 1)
        kept = self._clear_of_holes(ra, dec) & (self._mapped(ra, dec) > 0)
        return ra[kept], dec[kept]


@dataclass(frozen=True, eq=False, kw_only=True)
class PointFootprint(Footprint):
    """A footprint of stated area, traced by the user's randoms or else by the galaxies.

    Attributes
    ----------
    ra, dec
        The positions of the tracers, in degrees.
    are_randoms
        Whether they are randoms. If not, every position counts as inside, and `draw` is refused.
    """

    ra: Floats
    dec: Floats
    are_randoms: bool

    def _covers(self, ra: Floats, dec: Floats) -> Flags:
        if not self.are_randoms:
            return np.ones(len(ra), dtype=bool)

        # The search radius, in radians: such a circle holds 20 randoms on average.
        radius = np.sqrt(20 * self.area / (np.pi * len(self.ra)))
        tree = scipy.spatial.KDTree(unit_vectors(self.ra, self.dec))
        covered: Flags = tree.query(unit_vectors(ra, dec), distance_upper_bound=radius)[0] <= radius
        return covered

    def _candidates(self, count: int, rng: np.random.Generator) -> Positions:
        if not self.are_randoms:
            raise PhistarError("an area alone cannot place points: give boxes, a map or randoms")
        chosen = rng.permutation(len(self.ra))[:count]
        return self.ra[chosen], self.dec[chosen]

    def even_points(self, count: int = 1 << 17) -> Positions:
        step = -(-len(self.ra) // count)
        kept = self._mapped(self.ra[::step], self.dec[::step]) > 0
        return self.ra[::step][kept], self.dec[::step][kept]
