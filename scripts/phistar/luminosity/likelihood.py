"""What the likelihoods of a parametric function have in common.

    ln L = Σ_i c_i ln λ_i − μ

λ is the expected density of galaxies like i, μ their expected number, and c a weight. The weights
are gathered on a grid, so that one evaluation costs the same for any number of galaxies.
"""

from abc import ABC, abstractmethod
from functools import cached_property

import numpy as np

from phistar.arrays import Flags, Floats, Integers
from phistar.errors import FitError
from phistar.luminosity.binned import require_in_measure
from phistar.models.base import Model

FEWEST_GALAXIES = 10
NARROWEST_RANGE = 0.05  # dex
EVERYTHING = (-np.inf, np.inf)


class Likelihood(ABC):
    """A likelihood that takes ln φ at its nodes, with a row for each model to be tried.

    Attributes
    ----------
    x, z
        The log luminosities (dex) and redshifts at which it needs φ.
    used
        Which galaxies enter it.
    weight, nearest_node
        Each used galaxy's c, and its index in the result of `intensity`.
    node_weight
        The weights on those same nodes.
    """

    x: Floats
    z: Floats | float = 0.0
    used: Flags
    weight: Floats
    nearest_node: Integers
    node_weight: Floats

    @abstractmethod
    def intensity(self, ln_phi: Floats) -> tuple[Floats, Floats]:
        """ln λ at the nodes that hold galaxies, and μ."""

    def totals(self, ln_phi: Floats) -> tuple[Floats, Floats]:
        """Σ c ln λ, and μ."""
        ln_intensity, expected = self.intensity(ln_phi)
        return ln_intensity @ self.node_weight, expected

    def adapt(self, ln_phi: Floats) -> bool:
        """Revise what depends on a first fit, such as the errors. Returns whether anything did."""
        return False

    @cached_property
    def nearest_weight(self) -> Floats:
        """The weights on the nodes if each goes wholly to its nearest, so that none is negative."""
        return np.asarray(np.bincount(self.nearest_node, self.weight, len(self.node_weight)), float)

    def __call__(self, model: Model) -> float:
        """Σ c ln(λ / μ) for a `model`, which does not depend on its amplitude."""
        total, expected = self.totals(model.at(self.z).ln_density(self.x))
        return float(total - self.weight.sum() * np.log(expected))

    def _occupy(self, grid: Floats, nearest: Integers) -> Integers:
        """Take the weights on a `grid`, and each galaxy's `nearest` node. Returns those in use."""
        is_occupied = grid != 0
        is_occupied[nearest] = True
        self.node_weight = grid[is_occupied]
        self.nearest_node = (np.cumsum(is_occupied) - 1)[nearest]
        return np.flatnonzero(is_occupied)


def fitted_range(
    x: Floats, usable: Flags, bounds: tuple[float, float]
) -> tuple[Flags, float, float]:
    """The `usable` galaxies within `bounds` (dex), and the finite range that a fit covers.

    That starts at the faintest galaxy, if it is within the bounds, and ends at most 1 dex beyond
    the brightest.
    """
    require_in_measure(bounds, x)
    low, high = bounds
    used = (x >= low) & (x <= high) & usable
    if (count := used.sum()) < FEWEST_GALAXIES or np.ptp(x[used]) < NARROWEST_RANGE:
        raise FitError(f"only {count} of {len(x)} galaxies lie in the luminosity `range`")
    if x.min() >= low:  # a galaxy that sets the end of the range is no random draw within it
        low, used[x.argmin()] = x.min(), False
    return used, low, min(high, x[used].max() + 1)
