"""A bivariate luminosity function: two marginals joined by a copula."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from phistar.arrays import Floats
from phistar.bivariate.copulas import Copula
from phistar.bivariate.elliptical import Elliptical
from phistar.bivariate.marginals import Marginal
from phistar.display import Plotted
from phistar.errors import PhistarError


@dataclass(frozen=True)
class BivariateModel(Plotted):
    """The joint distribution of two positive quantities: two marginals joined by a copula.

        ψ(x, y) = c(F(x), G(y)) f(x) g(y)

    f and g are the marginal densities, F and G their CDFs, and c is the copula's density. ψ is a
    probability density, normalised to 1; `BivariateLF` gives it an amplitude.

    Attributes
    ----------
    x, y
        The marginal distributions, each in the unit of the values to which it was fitted.
    copula
        The dependence between them.

    References
    ----------
    Andreani et al. (2014), Eq. 7.
    """

    x: Marginal
    y: Marginal
    copula: Copula

    @property
    def rho(self) -> float:
        """The correlation ρ of a Gaussian or Student copula. Any other raises `PhistarError`."""
        if not isinstance(self.copula, Elliptical):
            raise PhistarError(f"The {self.copula.family} copula has no ρ; use its `tau`.")
        return float(self.copula.rho)

    def density_per_dex(self, x: ArrayLike, y: ArrayLike) -> Floats:
        """The joint probability density of log₁₀ x and log₁₀ y, ψ x y ln²10.

        Parameters
        ----------
        x, y
            Linear values in the marginals' units. They broadcast against each other.

        Returns
        -------
        Floats
            The probability per dex². It is 0 at or below either L_min.
        """
        x, y = np.asarray(x, dtype=float), np.asarray(y, dtype=float)
        dependence = np.exp(self.copula.log_density(self.x.score(x), self.y.score(y)).clip(max=700))
        return np.asarray(self.x.density_per_dex(x) * self.y.density_per_dex(y) * dependence)

    def conditional_quantile(self, x: ArrayLike, probability: ArrayLike) -> Floats:
        """The value of y below which a given fraction of the galaxies at x lie.

        Parameters
        ----------
        x
            Linear values, in the unit of the x marginal.
        probability
            P(Y ≤ y | X = x), from 0 to 1; 0.5 gives the median relation. It broadcasts against `x`.

        Returns
        -------
        Floats
            Linear values, in the unit of the y marginal.
        """
        if np.any(np.abs(np.asarray(probability) - 0.5) > 0.5):
            raise PhistarError(f"A probability lies from 0 to 1, unlike {probability!r}.")
        score = self.x.score(np.asarray(x, dtype=float))
        return np.asarray(self.y.value_at(self.copula.conditional_quantile(score, probability)))
