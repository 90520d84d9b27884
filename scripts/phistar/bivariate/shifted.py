"""The distributions of one luminosity L above a minimum (Andreani et al. 2014, section 2.3).

Each is written in s = ln(L − L_min), so that its density in L is p(s) / (L − L_min). L may be any
positive quantity, in any unit; L_min and L* are in the same unit.
"""

from abc import abstractmethod
from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np
from scipy import special

from phistar.bivariate.family import LINEAR, LOG, Transform
from phistar.bivariate.marginals import (
    LARGEST_SCORE,
    LOCATION,
    NARROWS,
    WIDENS,
    Distribution,
    Marginal,
)
from phistar.bivariate.newton import Range, Real

_TOO_STEEP = "α falls to −1, where it cannot be normalised without a `selection_limit`"


@dataclass(frozen=True)
class Shifted(Marginal):
    """A distribution of L − L_min, written in s = ln(L − L_min)."""

    @abstractmethod
    def _log_density(self, s: Real) -> Real: ...

    @abstractmethod
    def _cdf(self, s: Real) -> Real: ...

    @abstractmethod
    def _score(self, s: Real) -> Real: ...

    @abstractmethod
    def _excess_at(self, score: Real) -> Real: ...

    def _log_excess(self, value: Real) -> Real:
        return np.log(np.maximum(value - self.L_min, 1e-300))

    def log_density(self, value: Real) -> Real:
        s = self._log_excess(value)
        return self._log_density(s) - s

    def cdf(self, value: Real) -> Real:
        return self._cdf(self._log_excess(value))

    def score(self, value: Real) -> Real:
        return self._score(self._log_excess(value)).clip(-LARGEST_SCORE, LARGEST_SCORE)

    def value_at(self, score: Real) -> Real:
        return self.L_min + self._excess_at(score)


@dataclass(frozen=True)
class Lognormal(Shifted):
    """The three-parameter lognormal distribution, in which s = ln(L − L_min) is normal.

        f(L) = exp(−(s − μ)² / 2σ²) / (√(2π) σ (L − L_min))

    Attributes
    ----------
    mu, sigma
        The mean μ and standard deviation σ of s. They are natural logarithms, not dex.
    L_min
        The lower end of the distribution, in the unit of L.

    References
    ----------
    Andreani et al. (2014), Eq. 15, which prints 1/L for 1/(L − L_min).
    """

    mu: Real
    sigma: Real

    family = "lognormal"
    ranges = (LOCATION, Range(-7, 2.5, NARROWS, WIDENS))
    transforms = (LINEAR, LOG)

    @classmethod
    def near(cls, mean: float, spread: float) -> Self:
        return cls(mean, spread)

    def _log_density(self, s: Real) -> Real:
        return -0.5 * self._score(s) ** 2 - np.log(self.sigma * np.sqrt(2 * np.pi))

    def _cdf(self, s: Real) -> Real:
        return special.ndtr(self._score(s))

    def _score(self, s: Real) -> Real:
        return (s - self.mu) * (1 / self.sigma)

    def _excess_at(self, score: Real) -> Real:
        return np.exp(self.mu + self.sigma * score)

    def blurred(self, error: Real | None) -> Distribution:
        if error is None or np.any(self.L_min):
            return super().blurred(error)
        return Lognormal(self.mu, np.hypot(self.sigma, error))


@dataclass(frozen=True)
class SchechterMarginal(Shifted):
    """The Schechter function normalised to 1, which is a gamma distribution.

        f(L) = t^α e^(−t) / (L* Γ(α + 1)),    t = (L − L_min)/L*

    Attributes
    ----------
    L_star
        The characteristic luminosity L*, in the unit of L.
    alpha
        The faint-end slope α. It must exceed −1, or f cannot be normalised.
    L_min
        The lower end of the distribution, in the unit of L.

    References
    ----------
    Schechter (1976); Andreani et al. (2014), section 2.3.
    """

    L_star: Real
    alpha: Real

    family = "schechter"
    ranges = (LOCATION, Range(-5, 12, _TOO_STEEP, NARROWS))

    @classmethod
    def from_free(cls, free: Real, **held: Real) -> Self:
        # The mean and the shape are orthogonal; L* and α are not.
        return cls(np.exp(free[0] - free[1]), np.expm1(free[1]), **held)

    @property
    def free(self) -> tuple[float, ...]:
        return np.log(self.L_star * (self.alpha + 1)), np.log1p(self.alpha)

    @classmethod
    def near(cls, mean: float, spread: float) -> Self:
        shape = max(spread**-2, 1 / spread)
        return cls(np.exp(mean - special.digamma(shape)), shape - 1)

    def _log_density(self, s: Real) -> Real:
        log_t = s - np.log(self.L_star)
        return (self.alpha + 1) * log_t - np.exp(log_t) - special.gammaln(self.alpha + 1)

    def _cdf(self, s: Real) -> Real:
        return special.gammainc(self.alpha + 1, np.exp(s) / self.L_star)

    def _score(self, s: Real) -> Real:
        shape, t = np.broadcast_arrays(self.alpha + 1, np.exp(s) / self.L_star)
        score = np.asarray(special.ndtri(self._cdf(s)))
        far = score > 3  # There the CDF is too near 1 to keep its precision.
        score[far] = -special.ndtri(special.gammaincc(shape[far], t[far]))
        return score

    def _excess_at(self, score: Real) -> Real:
        shape, tail = self.alpha + 1, special.ndtr(-np.abs(score))
        low, high = special.gammaincinv(shape, tail), special.gammainccinv(shape, tail)
        return self.L_star * np.where(score < 0, low, high)


@dataclass(frozen=True)
class Exponential(Shifted):
    """The exponential distribution.

        F(L) = 1 − e^(−t),    t = (L − L_min)/L*

    Attributes
    ----------
    L_star
        The scale L*, which is the mean of L − L_min, in the unit of L.
    L_min
        The lower end of the distribution, in the unit of L.

    References
    ----------
    Andreani et al. (2014), section 2.3.
    """

    L_star: Real

    family = "exponential"
    ranges: ClassVar[tuple[Range, ...]] = (LOCATION,)
    transforms: ClassVar[tuple[Transform, ...]] = (LOG,)

    @classmethod
    def near(cls, mean: float, spread: float) -> Self:
        return cls(np.exp(mean + spread))

    @property
    def _power(self) -> Real:
        return 1.0

    def _log_hazard(self, s: Real) -> Real:
        """ln(−ln(1 − F))."""
        return self._power * (s - np.log(self.L_star))

    def _log_density(self, s: Real) -> Real:
        log_hazard = self._log_hazard(s)
        return np.log(self._power) + log_hazard - np.exp(log_hazard)

    def _cdf(self, s: Real) -> Real:
        return -np.expm1(-np.exp(self._log_hazard(s)))

    def _score(self, s: Real) -> Real:
        return -special.ndtri_exp(-np.exp(self._log_hazard(s)))

    def _excess_at(self, score: Real) -> Real:
        return self.L_star * (-special.log_ndtr(-score)) ** (1 / self._power)


@dataclass(frozen=True)
class Weibull(Exponential):
    """The Weibull distribution.

        F(L) = 1 − exp(−t^shape),    t = (L − L_min)/L*

    Attributes
    ----------
    L_star
        The scale L*, in the unit of L.
    shape
        The positive exponent; 1 gives the exponential distribution.
    L_min
        The lower end of the distribution, in the unit of L.

    References
    ----------
    Andreani et al. (2014), section 2.3.
    """

    shape: Real

    family = "weibull"
    ranges = (LOCATION, Range(-3, 7, WIDENS, NARROWS))
    transforms = (LOG, LOG)

    @classmethod
    def near(cls, mean: float, spread: float) -> Self:
        return cls(np.exp(mean + spread / 2), 1 / spread)

    @property
    def _power(self) -> Real:
        return self.shape
