"""The cone around a small field, outside which no clump needs to be filled with galaxies."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from phistar.arrays import Floats
from phistar.simulate.clumps import EXTENT, SIZES, Clumps
from phistar.survey.footprint import Footprint
from phistar.survey.frames import unit_vectors

_TRACING_POINTS = 1 << 14


@dataclass(frozen=True, eq=False)
class Cone:
    axis: Floats
    half_angle: float

    @classmethod
    def around(cls, footprint: Footprint) -> Self:
        """The whole sky, if the footprint reaches beyond a hemisphere."""
        directions = unit_vectors(*footprint.even_points(_TRACING_POINTS))
        axis = directions.sum(axis=0)
        axis /= np.linalg.norm(axis)
        # A tenth more takes in the corners that lie beyond the outermost points.
        half_angle = 1.1 * float(np.arccos(np.clip(directions @ axis, -1, 1).min()))
        return cls(axis, half_angle if half_angle < np.pi / 2 else np.pi)

    @property
    def solid_angle(self) -> float:
        return float(2 * np.pi * (1 - np.cos(self.half_angle)))

    def reached_by(self, clumps: Clumps) -> Clumps:
        """The clumps that can have members inside."""
        kept = []
        for size, centres in zip(SIZES, clumps.centres, strict=True):
            distance = np.linalg.norm(centres, axis=1)
            angle = np.arccos(np.clip(centres @ self.axis / distance, -1, 1))
            gap = distance * np.sin(np.clip(angle - self.half_angle, 0, np.pi / 2))
            kept.append(centres[gap < EXTENT * size])
        return replace(clumps, centres=tuple(kept))
