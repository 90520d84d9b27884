"""A bivariate luminosity function: two marginals joined by a copula."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from phistar.arrays import Floats
from phistar.bivariate.copulas import Copula
from phistar.bivariate.elliptical import Elliptical
from phistar.bivariate.marginals import Marginal
from phistar.errors import PhistarError


@dataclass(frozen=True)
class BivariateModel:
    """ψ(x, y) = c(F(x), G(y)) f(x) g(y), normalised to 1 (Andreani et al. 2014, Eq. 7)."""

    x: Marginal
    y: Marginal
    copula: Copula

    @property
    def rho(self) -> float:
        """The correlation of a Gaussian or Student copula."""
        if not isinstance(self.copula, Elliptical):
            raise PhistarError(f"The {self.copula.family} copula has no ρ; use its `tau`.")
        return float(self.copula.rho)

    def density_per_dex(self, x: ArrayLike, y: ArrayLike) -> Floats:
        """The probability per dex of x and per dex of y, which is ψ x y ln²10."""
        x, y = np.asarray(x, dtype=float), np.asarray(y, dtype=float)
        dependence = np.exp(self.copula.log_density(self.x.score(x), self.y.score(y)).clip(max=700))
        return np.asarray(self.x.density_per_dex(x) * self.y.density_per_dex(y) * dependence)

    def conditional_quantile(self, x: ArrayLike, probability: ArrayLike) -> Floats:
        """The y below which this fraction of the galaxies at x lie; 0.5 is the median relation."""
        if np.any(np.abs(np.asarray(probability) - 0.5) > 0.5):
            raise PhistarError(f"A probability lies from 0 to 1, unlike {probability!r}.")
        score = self.x.score(np.asarray(x, dtype=float))
        return np.asarray(self.y.value_at(self.copula.conditional_quantile(score, probability)))
