"""The Gaussian and Student-t copulas, as functions of normal scores."""

from abc import abstractmethod
from dataclasses import dataclass, replace
from functools import cache
from typing import ClassVar, Self

import numpy as np
from scipy import ndimage, special

from phistar.arrays import Floats
from phistar.bivariate.copulas import PERFECT_DEPENDENCE, Copula
from phistar.bivariate.newton import Range, Real

_CORRELATION = Range(-5, 5, PERFECT_DEPENDENCE, PERFECT_DEPENDENCE)

_NODES, _WEIGHTS = np.polynomial.legendre.leggauss(20)
# √ν ln W, where W = √(χ²/ν) divides a pair of normal variates to make a pair of t variates.
_LOG_DIVISORS = np.arange(-12, 4.6, 0.5)

# The table of Student's quantiles extends ten cells past the range used, to avoid edge effects.
_CELL = 0.1
_LARGEST_SCORE = 9.0
_SCORES = _CELL * np.arange(101)
_LOG_DEGREES = _CELL * np.arange(-4, 57)


@dataclass(frozen=True)
class Elliptical(Copula):
    """The copula of a bivariate distribution with elliptical contours.

    That distribution's density depends only on q = (x² − 2ρxy + y²)/(1 − ρ²), where x and y are its
    own variates. Kendall's τ is (2/π) arcsin ρ.

    Attributes
    ----------
    rho
        The correlation ρ, between −1 and 1.
    """

    rho: Real

    @abstractmethod
    def _variate(self, score: Real) -> Real: ...

    @abstractmethod
    def _beyond(self, q: Real) -> Real:
        """The probability outside the ellipse q, whose last axis is the quadrature's."""

    @abstractmethod
    def _uncorrelated_cdf(self, first: Real, second: Real) -> Real:
        """The CDF for ρ = 0, at variates whose last axis has length 1."""

    @property
    def _rough_tau(self) -> Real:
        return 2 / np.pi * np.arcsin(self.rho)

    def weakened(self, factor: Real) -> Self:
        return replace(self, rho=self.rho * factor)

    def log_cdf(self, x: Real, y: Real) -> Real:
        """ln P(X ≤ x, Y ≤ y), at the normal scores `x` and `y`.

        Plackett's identity, ∂C/∂ρ = P(outside the ellipse q) / (2π √(1 − ρ²)), is integrated in
        atanh ρ from ρ = 0.
        """
        first, second = self._variate(x)[..., None], self._variate(y)[..., None]
        half = np.arctanh(self.rho)[..., None] / 2
        angle = half * (_NODES + 1)
        q = (first + second) ** 2 * ((1 + np.exp(-2 * angle)) / 4)
        q += (first - second) ** 2 * ((1 + np.exp(2 * angle)) / 4)
        gained = np.vecdot(self._beyond(q), half * _WEIGHTS / (2 * np.pi * np.cosh(angle)))
        at_zero = self._uncorrelated_cdf(first, second)
        # For ρ < 0 the two terms can cancel, down to their rounding.
        return np.log(np.maximum(at_zero + gained, 1e-13 * at_zero))

    def log_survival(self, x: Real, y: Real) -> Real:
        return self.log_cdf(-x, -y)


@dataclass(frozen=True)
class Gaussian(Elliptical):
    """The copula of the bivariate normal distribution.

        c = (1 − ρ²)^(−½) exp((x² + y² − q)/2),    q = (x² − 2ρxy + y²)/(1 − ρ²)

    x and y are the normal scores of the two quantities. Kendall's τ is (2/π) arcsin ρ.

    Attributes
    ----------
    rho
        The linear correlation coefficient ρ of the normal scores, between −1 and 1.

    References
    ----------
    Andreani et al. (2014), Eq. 10, which misprints the exponent −½ as −1.
    """

    family = "gaussian"
    ranges: ClassVar[tuple[Range, ...]] = (_CORRELATION,)
    transforms = ((np.arctanh, np.tanh),)

    @classmethod
    def near(cls, tau: float) -> Self:
        return cls(np.sin(np.pi / 2 * tau))

    def _variate(self, score: Real) -> Real:
        return np.asarray(score)

    def _beyond(self, q: Real) -> Real:
        # The cap keeps exp off its slow path for underflow.
        return np.exp(-0.5 * np.minimum(q, 1200))

    def _uncorrelated_cdf(self, first: Real, second: Real) -> Real:
        return (special.ndtr(first) * special.ndtr(second))[..., 0]

    def _residual(self, x: Real, y: Real) -> Real:
        return (y - self.rho * x) * (1 - self.rho**2) ** -0.5

    def log_density(self, x: Real, y: Real) -> Real:
        return 0.5 * (y**2 - self._residual(x, y) ** 2 - np.log1p(-(self.rho**2)))

    def log_conditional(self, x: Real, y: Real) -> Real:
        return special.log_ndtr(self._residual(x, y))

    def conditional_quantile(self, x: Real, probability: Real) -> Real:
        return self.rho * x + np.sqrt(1 - self.rho**2) * special.ndtri(probability)


@dataclass(frozen=True)
class Student(Elliptical):
    """The copula of Student's bivariate t distribution.

    It has tighter dependence in both tails than the Gaussian copula, and more outliers. It tends
    to that copula as ν grows. Kendall's τ is (2/π) arcsin ρ.

    Attributes
    ----------
    rho
        The correlation parameter ρ of the t variates, between −1 and 1.
    nu
        The degrees of freedom ν, from 2 to 100.
    """

    nu: Real

    family = "student"
    ranges = (_CORRELATION, Range(0.01, 0.5))
    transforms = ((np.arctanh, np.tanh), (lambda nu: 1 / nu, np.reciprocal))

    @classmethod
    def near(cls, tau: float) -> Self:
        return cls(Gaussian.near(tau).rho, 8.0)

    def _variate(self, score: Real) -> Real:
        """The t variate with this normal score, from a table: `stdtrit` would dominate the cost."""
        row = (np.log(self.nu) - _LOG_DEGREES[0]) / _CELL
        column = (np.clip(score, -_LARGEST_SCORE, _LARGEST_SCORE) + _SCORES[-1]) / _CELL
        cells = np.array(np.broadcast_arrays(row, column))
        found = ndimage.map_coordinates(_quantile_spline(), cells.reshape(2, -1), prefilter=False)
        return np.sinh(found).reshape(cells.shape[1:])

    def _beyond(self, q: Real) -> Real:
        nu = np.asarray(self.nu)[..., None]
        return (1 + q / nu) ** (-nu / 2)

    def _uncorrelated_cdf(self, first: Real, second: Real) -> Real:
        """The mean of Φ(xW) Φ(yW), by the trapezium rule in ln W."""
        nu = np.asarray(self.nu)[..., None]
        divisor = np.exp(_LOG_DIVISORS / np.sqrt(nu))
        weight = np.exp(nu * (np.log(divisor) - (divisor**2 - 1) / 2))
        both = special.ndtr(first * divisor) * special.ndtr(second * divisor)
        return np.vecdot(both, weight / weight.sum(axis=-1, keepdims=True))

    def _residual(self, first: Real, second: Real) -> Real:
        """Given the first variate, this is t-distributed with ν + 1 degrees of freedom."""
        variance = (self.nu + first**2) * ((1 - self.rho**2) / (self.nu + 1))
        return (second - self.rho * first) / np.sqrt(variance)

    def log_density(self, x: Real, y: Real) -> Real:
        nu, first, second = self.nu, self._variate(x), self._variate(y)
        q = first**2 + (second - self.rho * first) ** 2 / (1 - self.rho**2)
        constant = np.log(nu / 2) + 2 * (special.gammaln(nu / 2) - special.gammaln((nu + 1) / 2))
        margins = (nu + 1) / 2 * np.log((1 + first**2 / nu) * (1 + second**2 / nu))
        return constant - np.log1p(-(self.rho**2)) / 2 + margins - (nu / 2 + 1) * np.log1p(q / nu)

    def log_conditional(self, x: Real, y: Real) -> Real:
        residual = self._residual(self._variate(x), self._variate(y))
        return np.log(special.stdtr(self.nu + 1, residual))


@cache
def _quantile_spline() -> Floats:
    """Cubic spline coefficients of asinh t over ln ν and the normal score."""
    degrees = np.exp(_LOG_DEGREES)[:, None]
    lower = np.arcsinh(special.stdtrit(degrees, special.ndtr(-_SCORES)))
    return np.asarray(ndimage.spline_filter(np.hstack([lower[:, :0:-1], -lower])))
