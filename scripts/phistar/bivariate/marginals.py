"""What the distribution of one quantity can do, and how measurement errors blur it."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import ClassVar, Self

import numpy as np
from scipy import special

from phistar.bivariate.family import Family
from phistar.bivariate.newton import Range, Real

# Φ(−37) is near the smallest double.
LARGEST_SCORE = 37.0

NARROWS = "the distribution shrinks to a single value"
WIDENS = "the distribution widens without end, as it does for a power law"
LOCATION = Range(-300, 300, WIDENS, WIDENS)
_HERMITE = np.polynomial.hermite_e.hermegauss(11)


class Distribution(ABC):
    """The probability distribution of one positive quantity L, in any unit."""

    @abstractmethod
    def log_density(self, value: Real) -> Real:
        """ln of the probability per unit L, at a linear `value` of L."""

    @abstractmethod
    def score(self, value: Real) -> Real:
        """The normal score, or Gaussianised value, z = Φ⁻¹(F(L)) of a linear `value` of L.

        Φ is the standard normal CDF (Andreani et al. 2014, Eqs. 2 to 5). z is clipped to ±37.
        """

    def cdf(self, value: Real) -> Real:
        """The cumulative distribution F = P(L ≤ `value`), for a linear `value`."""
        return special.ndtr(self.score(value))

    def tails(self, value: Real) -> tuple[Real, Real]:
        """F and 1 − F, each to its full precision, for a linear `value`."""
        score = self.score(value)
        return special.ndtr(score), special.ndtr(-score)

    def density_per_dex(self, value: Real) -> Real:
        """The probability per dex of L, at a linear `value` of L."""
        return np.exp(self.log_density(value)) * value * np.log(10)


def score_of(below: Real, above: Real) -> Real:
    """The normal score with these probabilities on either side. The smaller is the more precise."""
    score = special.ndtri(np.maximum(np.minimum(below, above), 1e-300))
    return np.where(below < above, score, -score).clip(-LARGEST_SCORE, LARGEST_SCORE)


@dataclass(frozen=True)
class Blurred(Distribution):
    """The `true` distribution, convolved with a normal `error` of ln L by Gauss–Hermite's rule."""

    true: Distribution
    error: Real

    def _shifted(self, value: Real) -> Iterator[tuple[Real, Real, float]]:
        """The true values that might give `value`, their ratio to it, and their probability."""
        for node, weight in zip(*_HERMITE, strict=True):
            ratio = np.exp(node * self.error)
            yield value * ratio, ratio, weight / np.sqrt(2 * np.pi)

    def log_density(self, value: Real) -> Real:
        terms = (
            np.exp(self.true.log_density(true)) * (weight * ratio)
            for true, ratio, weight in self._shifted(value)
        )
        return np.log(sum(terms) + 1e-300)

    def score(self, value: Real) -> Real:
        below = above = 0.0
        for true, _, weight in self._shifted(value):
            under, over = self.true.tails(true)
            below, above = below + weight * under, above + weight * over
        return score_of(below, above)


@dataclass(frozen=True)
class Marginal(Family, Distribution):
    """A parametric distribution of one positive quantity L, in any unit.

    Attributes
    ----------
    L_min
        The lower end of the distribution, in the unit of L.
    """

    family: ClassVar[str]
    ranges: ClassVar[tuple[Range, ...]]
    L_min: Real = field(default=0.0, kw_only=True)

    @classmethod
    @abstractmethod
    def near(cls, mean: float, spread: float) -> Self:
        """A member from which to fit a sample whose ln L has this `mean` and deviation `spread`."""

    @abstractmethod
    def value_at(self, score: Real) -> Real:
        """The linear value of L that has the normal score `score`."""

    def density_per_dex(self, value: Real) -> Real:
        """The probability per dex of L, at a linear `value` of L; 0 at or below L_min."""
        return np.where(value > self.L_min, super().density_per_dex(value), 0.0)

    def blurred(self, error: Real | None) -> Distribution:
        """The distribution of values that are measured with this 1σ `error` of ln L, if any."""
        return self if error is None else Blurred(self, error)
