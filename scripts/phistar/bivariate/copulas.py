"""The interface of a copula, and the Archimedean families (Nelsen 2006).

Arguments are normal scores, x = Φ⁻¹(u) and y = Φ⁻¹(v), where u and v are the marginal CDFs and Φ
is the standard normal CDF. Unlike u and v, scores keep their precision in both tails. Every family
is symmetric in its two arguments.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import special

from phistar.bivariate.family import LOG, Family
from phistar.bivariate.newton import Range, Real

PERFECT_DEPENDENCE = "the dependence becomes perfect, as when one column is a function of the other"


@dataclass(frozen=True)
class Copula(Family, ABC):
    """A copula C(u, v): the joint CDF of two variables that are each uniform from 0 to 1.

    Its methods take the normal scores `x` = Φ⁻¹(u) and `y` = Φ⁻¹(v), which broadcast against each
    other. All parameters and results are dimensionless.
    """

    @classmethod
    @abstractmethod
    def near(cls, tau: float) -> Self:
        """A member whose Kendall's τ is roughly `tau`, from which to start a fit."""

    @property
    def tau(self) -> float:
        """Kendall's rank correlation τ, which can be compared between families."""
        return float(self._rough_tau)

    @property
    @abstractmethod
    def _rough_tau(self) -> Real:
        """The inverse of `near`, which is τ itself in all but Frank's family."""

    def weakened(self, factor: Real) -> Self:
        """The member whose correlation sin(πτ/2) is smaller by `factor`."""
        return self.near(2 / np.pi * np.arcsin(factor * np.sin(np.pi / 2 * self._rough_tau)))

    @abstractmethod
    def log_density(self, x: Real, y: Real) -> Real:
        """ln c at the normal scores `x` and `y`, where c = ∂²C/∂u∂v is the copula's density."""

    @abstractmethod
    def log_conditional(self, x: Real, y: Real) -> Real:
        """ln P(Y ≤ y | X = x) = ln ∂C/∂u, at the normal scores `x` and `y`."""

    @abstractmethod
    def log_cdf(self, x: Real, y: Real) -> Real:
        """ln P(X ≤ x, Y ≤ y) = ln C, at the normal scores `x` and `y`."""

    def log_survival(self, x: Real, y: Real) -> Real:
        """ln P(X > x, Y > y) = ln(1 − u − v + C), at the normal scores `x` and `y`."""
        either_below = np.expm1(self.log_cdf(x, y))
        return np.log(special.ndtr(-x) + special.ndtr(-y) + either_below)

    def conditional_quantile(self, x: Real, probability: Real) -> Real:
        """The normal score y at which P(Y ≤ y | X = x) is `probability`, given the score `x`.

        It is found by bisection, unless a family has a closed form.
        """
        y = np.zeros(np.broadcast(x, probability).shape)
        with np.errstate(divide="ignore"):
            for step in 8 * 0.5 ** np.arange(32):
                y += np.where(self.log_conditional(x, y) < np.log(probability), step, -step)
        return y


@dataclass(frozen=True)
class Clayton(Copula):
    """Clayton's copula, whose dependence is positive and tightest at the faint end.

        C(u, v) = (u^−θ + v^−θ − 1)^(−1/θ),    Kendall's τ = θ / (θ + 2)

    Attributes
    ----------
    theta
        θ > 0, which tends to 0 for independence. Fits keep it from 0.001 to 199.

    References
    ----------
    Nelsen (2006), An Introduction to Copulas.
    """

    theta: Real

    family = "clayton"
    ranges = (Range(1e-3, np.log(200), None, PERFECT_DEPENDENCE),)
    transforms = ((np.log1p, np.expm1),)

    @classmethod
    def near(cls, tau: float) -> Self:
        return cls(np.maximum(2 * tau / (1 - tau), 0.0))

    @property
    def _rough_tau(self) -> Real:
        return self.theta / (self.theta + 2)

    def _terms(self, x: Real, y: Real) -> tuple[Real, Real, Real]:
        """ln u, ln v and ln C."""
        log_u, log_v = special.log_ndtr(x), special.log_ndtr(y)
        low, high = np.minimum(log_u, log_v), np.maximum(log_u, log_v)
        rest = -np.exp(self.theta * (low - high)) * np.expm1(self.theta * high)
        return log_u, log_v, low - np.log1p(rest) / self.theta

    def log_density(self, x: Real, y: Real) -> Real:
        log_u, log_v, log_c = self._terms(x, y)
        return np.log1p(self.theta) + (self.theta + 1) * (2 * log_c - log_u - log_v) - log_c

    def log_conditional(self, x: Real, y: Real) -> Real:
        log_u, _, log_c = self._terms(x, y)
        return (self.theta + 1) * (log_c - log_u)

    def log_cdf(self, x: Real, y: Real) -> Real:
        return self._terms(x, y)[2]


@dataclass(frozen=True)
class Gumbel(Copula):
    """Gumbel's copula, whose dependence is positive and tightest at the bright end.

        C(u, v) = exp(−A),    A = (a^θ + b^θ)^(1/θ),    a = −ln u,    b = −ln v

    Kendall's τ is 1 − 1/θ.

    Attributes
    ----------
    theta
        θ ≥ 1, which is 1 for independence. Fits keep it from 1.0005 to 100.

    References
    ----------
    Nelsen (2006), An Introduction to Copulas.
    """

    theta: Real

    family = "gumbel"
    ranges = (Range(5e-4, np.log(100), None, PERFECT_DEPENDENCE),)
    transforms = (LOG,)

    @classmethod
    def near(cls, tau: float) -> Self:
        return cls(1 / (1 - tau))

    @property
    def _rough_tau(self) -> Real:
        return 1 - 1 / self.theta

    def _terms(self, x: Real, y: Real) -> tuple[Real, Real, Real]:
        """a, b and A."""
        a, b = -special.log_ndtr(x), -special.log_ndtr(y)
        low, high = np.minimum(a, b), np.maximum(a, b)
        return a, b, high * (1 + (low / high) ** self.theta) ** (1 / self.theta)

    def log_density(self, x: Real, y: Real) -> Real:
        a, b, norm = self._terms(x, y)
        fractions = np.log(a / norm) + np.log(b / norm)
        return a + b - norm + (self.theta - 1) * fractions + np.log1p((self.theta - 1) / norm)

    def log_conditional(self, x: Real, y: Real) -> Real:
        a, _, norm = self._terms(x, y)
        return a - norm + (self.theta - 1) * np.log(a / norm)

    def log_cdf(self, x: Real, y: Real) -> Real:
        return -self._terms(x, y)[2]


def _frank_theta(free: Real) -> Real:
    """θ from the optimiser's scale, kept off 0: at independence Frank's formula is 0/0."""
    return 4 * np.sinh(np.where(free == 0, 1e-9, free))


@dataclass(frozen=True)
class Frank(Copula):
    """Frank's copula, whose dependence has either sign and is weak in both tails.

        C(u, v) = −ln(1 − θ g(u) g(v) / g(1)) / θ,    g(t) = (1 − e^(−θt)) / θ

    Kendall's τ is 1 − 4 (1 − D₁(θ)) / θ, with D₁ the first Debye function.

    Attributes
    ----------
    theta
        θ ≠ 0, which has the sign of the dependence and tends to 0 for independence. Fits keep it
        within ±180.

    References
    ----------
    Nelsen (2006), An Introduction to Copulas.
    """

    theta: Real

    family = "frank"
    ranges = (Range(-4.5, 4.5, PERFECT_DEPENDENCE, PERFECT_DEPENDENCE),)
    transforms = ((lambda theta: np.arcsinh(theta / 4), _frank_theta),)

    @classmethod
    def near(cls, tau: float) -> Self:
        return cls(9 * tau / (1 - tau**2))

    @property
    def _rough_tau(self) -> Real:
        return 2 * self.theta / (9 + np.sqrt(81 + 4 * self.theta**2))

    @property
    def tau(self) -> float:
        size = abs(self.theta)
        if size < 0.01:
            return float(self.theta / 9)
        debye = special.spence(np.exp(-size)) / size
        return float(np.sign(self.theta) * (1 - 4 * (1 - debye) / size))

    def _g(self, t: Real) -> Real:
        return np.expm1(-self.theta * t) / -self.theta

    def _terms(self, x: Real, y: Real) -> tuple[Real, Real, Real, Real]:
        """u, v, and the weights of Y ≤ y and Y > y given x; they sum to g(1) − θ g(u) g(v)."""
        u, v = special.ndtr(x), special.ndtr(y)
        below = np.exp(-self.theta * u) * self._g(v)
        return u, v, below, np.exp(-self.theta * v) * self._g(1 - v)

    def log_density(self, x: Real, y: Real) -> Real:
        u, v, below, above = self._terms(x, y)
        return np.log(self._g(1.0)) - self.theta * (u + v) - 2 * np.log(below + above)

    def log_conditional(self, x: Real, y: Real) -> Real:
        *_, below, above = self._terms(x, y)
        return np.log(below / (below + above))

    def log_cdf(self, x: Real, y: Real) -> Real:
        u, v, below, above = self._terms(x, y)
        fraction = self.theta * self._g(u) * self._g(v) / self._g(1.0)
        small, large = np.log1p(-np.minimum(fraction, 0.5)), np.log((below + above) / self._g(1.0))
        return np.log(np.where(fraction < 0.5, small, large) / -self.theta)

    def log_survival(self, x: Real, y: Real) -> Real:
        return self.log_cdf(-x, -y)
