"""HEALPix maps, kept as runs of equal pixels so that memory follows the survey and not the sky.

astropy is imported where it is needed, because it is slow to load and most surveys have no map.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np

from phistar.arrays import Flags, Floats, Integers
from phistar.survey.frames import angles, convert, unit_vectors
from phistar.survey.shapes import Positions, share_out


def nested_pixels(nside: int, longitude: Floats, latitude: Floats) -> Integers:
    """The nested HEALPix pixel at each `longitude` and `latitude` in degrees; −1 for NaN."""
    from astropy_healpix import xyz_to_healpix

    with np.errstate(invalid="ignore"):
        directions = unit_vectors(longitude, latitude)
        return np.asarray(xyz_to_healpix(*directions.T, nside, order="nested"))


@dataclass(frozen=True, eq=False)
class SkyMap:
    """A HEALPix map of completeness. As a `Shape`, it is the pixels whose value is positive.

    Attributes
    ----------
    frame, nside
        The coordinate frame and the resolution of the pixels.
    starts
        The first nested pixel of each run, ascending from 0. A run ends where the next starts.
    values
        The value throughout each run.
    """

    frame: str
    nside: int
    starts: Integers
    values: Floats

    @classmethod
    def from_runs(
        cls, frame: str, nside: int, runs: Integers, values: Floats, elsewhere: float = 0
    ) -> Self:
        """A map with `values` in separate `runs`: rows of a nested pixel and one past the last."""
        order = np.argsort(runs[:, 0])
        starts = np.r_[0, runs[order].ravel()]
        levels = np.full(len(starts), float(elsewhere))
        levels[1::2] = values[order]
        has_pixels = np.diff(starts, append=12 * nside**2) > 0
        starts, levels = starts[has_pixels], levels[has_pixels]
        changes = np.diff(levels, prepend=np.nan) != 0
        return cls(frame, nside, starts[changes], levels[changes])

    @classmethod
    def from_pixels(
        cls,
        frame: str,
        nside: int,
        batches: Iterable[tuple[Integers, Floats]],
        elsewhere: float = 0,
    ) -> Self:
        """A map from `batches` of distinct nested pixels and their values, one batch at a time."""
        runs, levels = [np.empty((0, 2), dtype=np.int64)], [np.empty(0)]
        for pixels, values in batches:
            order = np.argsort(pixels)
            pixels, values = pixels[order].astype(np.int64), values[order]
            opens = (np.diff(pixels, prepend=-2) != 1) | (np.diff(values, prepend=np.nan) != 0)
            runs.append(np.c_[pixels[opens], pixels[np.roll(opens, -1)] + 1])
            levels.append(values[opens])
        return cls.from_runs(frame, nside, np.vstack(runs), np.concatenate(levels), elsewhere)

    @property
    def _lengths(self) -> Integers:
        return np.diff(self.starts, append=12 * self.nside**2)

    @property
    def area(self) -> float:
        """The solid angle of the pixels whose value is positive, in sr."""
        return float(self._lengths[self.values > 0].sum() * np.pi / (3 * self.nside**2))

    @property
    def effective_area(self) -> float:
        """The integral of the map over the sky, in sr."""
        return float(self._lengths @ self.values * np.pi / (3 * self.nside**2))

    def at(self, ra: Floats, dec: Floats) -> Floats:
        """The map's value at each position (`ra`, `dec`, in degrees); 0 where that is NaN."""
        pixels = nested_pixels(self.nside, *convert(ra, dec, "icrs", self.frame))
        run = np.searchsorted(self.starts, pixels, side="right") - 1
        return np.where(pixels < 0, 0, self.values[run])

    def contains(self, ra: Floats, dec: Floats) -> Flags:
        """Whether the map is positive at each position (`ra`, `dec`, in degrees)."""
        return self.at(ra, dec) > 0

    def place(self, along: Floats, across: Floats) -> Positions:
        """As `Shape.place`: `along` runs through the positive pixels in turn."""
        from astropy_healpix import healpix_to_xyz

        starts, lengths = self.starts[self.values > 0], self._lengths[self.values > 0]
        run, fraction = share_out(along, lengths.astype(float))
        step, within = np.divmod(fraction * lengths[run], 1)
        pixels = starts[run] + np.minimum(step.astype(np.int64), lengths[run] - 1)
        directions = healpix_to_xyz(pixels, self.nside, within, across, order="nested")
        return convert(*angles(np.column_stack(directions)), self.frame, "icrs")
