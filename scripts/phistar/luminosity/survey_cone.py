"""From a selection function, of any form, to the numbers of galaxies that a survey holds."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from phistar.arrays import Floats
from phistar.survey.selection import Selection


@dataclass(frozen=True)
class SurveyCone:
    """A survey between two redshifts, with a density ∝ (1 + z)^P.

    Each `ln_density` gives ln S(z), where S counts all galaxies above the faint limit.
    """

    selection: Selection
    P: float
    near: float
    far: float

    def ln_growth(self, redshift: Floats) -> Floats:
        return np.asarray(self.P * np.log((1 + redshift) / (1 + self.selection.evolution.pivot)))

    def farthest_seen(self, redshift: Floats) -> Floats:
        """z_max of a galaxy on the bright limit at `redshift`; Euclidean past the survey."""
        grid, faint = self._limits
        window = self.selection.bright - self.selection.faint
        bright = np.interp(redshift, grid, faint) + window
        return np.asarray(
            np.interp(bright, faint, grid) * 10 ** (np.maximum(bright - faint[-1], 0) / 2)
        )

    def too_bright(self, ln_density: Callable[[Floats], Floats], redshift: Floats) -> Floats:
        """The share of S(z) that the bright limit removes."""
        if not np.isfinite(self.selection.bright):
            return np.zeros(np.shape(redshift))
        ends = np.array([redshift, self.farthest_seen(redshift)])
        here, there = ln_density(ends) - self.ln_growth(ends)
        return np.asarray(np.exp(np.minimum(there - here, -1e-9)))

    def observed(self, ln_density: Callable[[Floats], Floats], redshift: Floats) -> Floats:
        """The density of galaxies between both flux limits."""
        return np.asarray(
            np.exp(ln_density(redshift)) * (1 - self.too_bright(ln_density, redshift))
        )

    def count(self, ln_density: Callable[[Floats], Floats]) -> float:
        """∫ S dV over the survey (Eq. 17)."""
        middle, volume = self._shells
        return float(self.observed(ln_density, middle) @ volume)

    @cached_property
    def _limits(self) -> tuple[Floats, Floats]:
        grid = np.geomspace(self.near, self.far, 1025)
        return grid, self.selection.luminosity_limits(grid)[0]

    @cached_property
    def _shells(self) -> tuple[Floats, Floats]:
        edges = self._limits[0]
        return np.sqrt(edges[1:] * edges[:-1]), np.diff(self.selection.volume(edges))
