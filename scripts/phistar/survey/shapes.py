"""Boxes and circles on the sky, and their union. Positions are ICRS (ra, dec) in degrees."""

from dataclasses import dataclass
from typing import Protocol, Self

import numpy as np
import scipy

from phistar.arrays import Flags, Floats, Integers
from phistar.survey.frames import angles, convert, unit_vectors

Positions = tuple[Floats, Floats]


class Shape(Protocol):
    """A part of the sky over which points can be spread evenly, however scattered it is."""

    @property
    def area(self) -> float:
        """The sum of its pieces' solid angles in sr, which counts an overlap more than once."""

    def contains(self, ra: Floats, dec: Floats) -> Flags:
        """Whether each position (`ra`, `dec`, in degrees) lies in the shape."""

    def place(self, along: Floats, across: Floats) -> Positions:
        """Map points (`along`, `across`) of the unit square to (ra, dec), preserving `area`.

        Where pieces overlap, the points of all but one are NaN.
        """


def share_out(along: Floats, areas: Floats) -> tuple[Integers, Floats]:
    """Lay `areas` end to end from 0 to 1: the one that holds each of `along`, and how far in."""
    cumulative = np.r_[0, np.cumsum(areas)]
    piece, fraction = np.divmod(
        np.interp(along * cumulative[-1], cumulative, np.arange(len(cumulative))), 1
    )
    return np.minimum(piece.astype(int), len(areas) - 1), fraction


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

    @property
    def area(self) -> float:
        """The solid angle of the union, in sr."""
        return float(self.areas.sum())

    def contains(self, ra: Floats, dec: Floats) -> Flags:
        """Whether each position (`ra`, `dec`, in degrees) lies in the union."""
        longitude, latitude = convert(ra, dec, "icrs", self.frame)
        column = np.searchsorted(self.longitudes[1:-1], longitude, side="right")
        row = np.searchsorted(self.latitudes[1:-1], latitude, side="right")
        return self.inside[column, row]

    def place(self, along: Floats, across: Floats) -> Positions:
        """Map points (`along`, `across`) of the unit square to (ra, dec), preserving area."""
        columns, rows = np.nonzero(self.inside)
        cell, fraction = share_out(along, self.areas[columns, rows])
        column, row = columns[cell], rows[cell]
        longitude = self.longitudes[column] + fraction * np.diff(self.longitudes)[column]
        sines = np.sin(np.radians(self.latitudes))
        latitude = np.degrees(np.arcsin(sines[row] + across * np.diff(sines)[row]))
        return convert(longitude, latitude, self.frame, "icrs")


@dataclass(frozen=True, eq=False)
class Circles:
    """A union of circles.

    Attributes
    ----------
    ra, dec, radius
        The centre and radius of each, in degrees.
    """

    ra: Floats
    dec: Floats
    radius: Floats

    @property
    def _chords(self) -> Floats:
        return 2 * np.sin(np.radians(self.radius) / 2)

    @property
    def area(self) -> float:
        """The sum of the circles' solid angles, in sr."""
        return float(np.pi * np.sum(self._chords**2))

    def _owner(self, directions: Floats) -> Integers:
        """One circle that holds each of the unit vectors `directions`, or else their number."""
        # Lifting each centre into a fourth dimension puts every rim at the same distance from its
        # centre, so that one search for the nearest serves circles of all sizes.
        reach = self._chords.max()
        lift = np.sqrt(reach**2 - self._chords**2)
        tree = scipy.spatial.KDTree(np.c_[unit_vectors(self.ra, self.dec), lift])
        # A position that is not a number is put out of reach.
        points = np.nan_to_num(np.c_[directions, np.zeros(len(directions))], nan=9)
        return np.asarray(tree.query(points, distance_upper_bound=reach)[1])

    def contains(self, ra: Floats, dec: Floats) -> Flags:
        """Whether each position (`ra`, `dec`, in degrees) lies in any circle."""
        return self._owner(unit_vectors(ra, dec)) < len(self.radius)

    def place(self, along: Floats, across: Floats) -> Positions:
        """As `Shape.place`: `along` runs outward through each circle, and `across` round it."""
        circle, fraction = share_out(along, self._chords**2)
        offset = 2 * np.arcsin(self._chords[circle] / 2 * np.sqrt(fraction))[:, None]
        bearing = 2 * np.pi * across[:, None]
        centre = unit_vectors(self.ra, self.dec)
        north = unit_vectors(self.ra, self.dec + 90)
        east = np.cross(north, centre)
        sideways = np.cos(bearing) * north[circle] + np.sin(bearing) * east[circle]
        directions = np.cos(offset) * centre[circle] + np.sin(offset) * sideways
        ra, dec = np.where(self._owner(directions) == circle, angles(directions), np.nan)
        return ra, dec


@dataclass(frozen=True, eq=False)
class Union:
    """The sky that is in either of two shapes, `first` and `second`."""

    first: Shape
    second: Shape

    @property
    def area(self) -> float:
        """The sum of the two areas, in sr."""
        return self.first.area + self.second.area

    def contains(self, ra: Floats, dec: Floats) -> Flags:
        """Whether each position (`ra`, `dec`, in degrees) lies in either shape."""
        return self.first.contains(ra, dec) | self.second.contains(ra, dec)

    def place(self, along: Floats, across: Floats) -> Positions:
        """As `Shape.place`. An overlap keeps the points of `first`."""
        part, fraction = share_out(along, np.array([self.first.area, self.second.area]))
        placed = np.empty((2, len(along)))
        for number, shape in enumerate((self.first, self.second)):
            placed[:, part == number] = shape.place(
                fraction[part == number], across[part == number]
            )
        with np.errstate(invalid="ignore"):
            placed[:, (part == 1) & self.first.contains(*placed)] = np.nan
        return placed[0], placed[1]
