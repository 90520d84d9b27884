"""Where on the sky a survey looked: its area, its completeness, and points drawn from it.

Throughout, `ra` and `dec` are ICRS coordinates in degrees, and `Positions` is a pair of them.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
import scipy

from phistar.arrays import Flags, Floats
from phistar.display import Printed
from phistar.errors import PhistarError
from phistar.resampling.regions import Regions, equal_area_regions
from phistar.survey.frames import unit_vectors
from phistar.survey.shapes import Cells, Shape
from phistar.survey.shapes import Positions as Positions
from phistar.survey.sky_map import SkyMap as SkyMap

SQUARE_DEGREES = (180 / np.pi) ** 2
_GOLDEN_RATIO = (np.sqrt(5) - 1) / 2
_DRAWN_AT_ONCE = 1 << 20
_POINTS_PER_REGION = 1024
_MEASURING_POINTS = 1 << 19
_LARGEST_LATTICE = 1 << 21


@dataclass(frozen=True, eq=False, kw_only=True)
class Footprint(Printed, ABC):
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
            ra, dec = self.even_weighted_points(_POINTS_PER_REGION * max(count, 32))
            self._regions[count] = equal_area_regions(ra, dec, count)
        return self._regions[count]

    def even_weighted_points(self, count: int) -> Positions:
        """As `even_points`, thinned so that their density follows the completeness."""
        ra, dec = self.even_points(count)
        completeness = self.completeness(ra, dec)
        # Keeping a point whenever the running total passes an integer thins without noise.
        kept = np.diff(np.floor(np.cumsum(completeness / completeness.max())), prepend=0) > 0
        return ra[kept], dec[kept]

    def with_map(self, sky_map: SkyMap) -> Self:
        """This footprint with its completeness multiplied by `sky_map`, and its areas updated.

        The areas are measured on up to 2¹⁹ even points.
        """
        ra, dec = self.even_points(_MEASURING_POINTS)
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
class ShapeFootprint(Footprint):
    """A footprint of boxes, circles and maps, less holes.

    Attributes
    ----------
    cells
        The boxes, circles or pixels over which points are spread.
    outlines, holes
        Further shapes that a position must lie in, and those that it must not.
    """

    cells: Shape
    outlines: tuple[Shape, ...] = ()
    holes: tuple[Shape, ...] = ()

    @classmethod
    def from_shapes(
        cls, outline: Shape | None, maps: tuple[SkyMap, ...] = (), holes: tuple[Shape, ...] = ()
    ) -> Self:
        """The sky that is in the `outline`, if there is one, and all `maps`, but not in `holes`.

        The smallest of them has an exact area. What the others and its own overlaps take from
        that is measured on 2¹⁹ points.
        """
        shapes: list[Shape] = [*maps, *([outline] if outline else [])]
        cells, *outlines = sorted(shapes, key=lambda shape: shape.area)
        area = effective_area = cells.area
        whole = cls(
            area=area,
            effective_area=area,
            maps=maps,
            cells=cells,
            outlines=tuple(outlines),
            holes=holes,
        )
        if isinstance(cells, SkyMap):
            effective_area = cells.effective_area
        if area and (outlines or holes or not isinstance(cells, Cells | SkyMap)):
            ra, dec = whole._placed(*_lattice(_MEASURING_POINTS))
            kept = whole._allowed(ra, dec)
            total = cells.at(ra, dec).sum() if isinstance(cells, SkyMap) else _MEASURING_POINTS
            area *= np.count_nonzero(kept) / _MEASURING_POINTS
            effective_area *= whole._mapped(ra[kept], dec[kept]).sum() / total
        if not area and maps:
            raise PhistarError("the footprint's map is zero all over what its other keys cover")
        if not area:
            raise PhistarError("the footprint's holes leave nothing of its boxes or circles")
        return replace(whole, area=float(area), effective_area=float(effective_area))

    def _placed(self, along: Floats, across: Floats) -> Positions:
        ra, dec = self.cells.place(along, across)
        return ra[np.isfinite(ra)], dec[np.isfinite(ra)]

    def _allowed(self, ra: Floats, dec: Floats) -> Flags:
        allowed = np.ones(len(ra), dtype=bool)
        for outline in self.outlines:
            allowed &= outline.contains(ra, dec)
        for hole in self.holes:
            allowed &= ~hole.contains(ra, dec)
        return allowed

    def _covers(self, ra: Floats, dec: Floats) -> Flags:
        return self.cells.contains(ra, dec) & self._allowed(ra, dec)

    def _candidates(self, count: int, rng: np.random.Generator) -> Positions:
        ra, dec = self._placed(rng.random(count), rng.random(count))
        allowed = self._allowed(ra, dec)
        return ra[allowed], dec[allowed]

    def even_points(self, count: int = 1 << 17) -> Positions:
        """(ra, dec) in degrees of up to `count` fixed points that cover the footprint evenly."""
        # Where most of the cells' points are dropped, more are laid, with a tenth to spare.
        laid = min(count * int(0.9 * self.cells.area / self.area), _LARGEST_LATTICE)
        ra, dec = self._placed(*_lattice(max(laid, count)))
        kept = self._allowed(ra, dec) & (self._mapped(ra, dec) > 0)
        return ra[kept], dec[kept]


def _lattice(count: int) -> tuple[Floats, Floats]:
    """Fibonacci's lattice on the unit square."""
    steps = np.arange(count) + 0.5
    return steps / count, steps * _GOLDEN_RATIO % 1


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
