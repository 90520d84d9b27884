"""The laws by which luminosities and comoving densities change with redshift."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from phistar.arrays import Floats
from phistar.survey.cosmology import Distances


@dataclass(frozen=True)
class Evolution:
    """Luminosity evolution, by which luminosities are corrected to the redshift `pivot`.

    Attributes
    ----------
    Q
        The rate, positive if galaxies were brighter in the past: in mag per unit redshift for the
        linear law, and in e-folds per Hubble time for the look-back law.
    pivot
        The redshift z₀ at which the correction is zero.
    law
        "linear": galaxies are brighter by Q (z − z₀) mag.
        "lookback": L ∝ exp(Q H0 t), with t the look-back time.

    References
    ----------
    Lin et al. (1999), as used by Loveday et al. (2015), for the linear law.
    Wang & Rowan-Robinson (2010), Eq. 13, for the look-back law.
    """

    Q: float = 0.0
    pivot: float = 0.0
    law: Literal["linear", "lookback"] = "linear"

    def brightening(self, redshift: Floats, distances: Distances) -> Floats:
        """log₁₀[L(`redshift`) / L(pivot)], in dex. `distances` supply the look-back times."""
        if self.law == "linear":
            return 0.4 * self.Q * (redshift - self.pivot)
        elapsed = distances.lookback(redshift) - distances.lookback(self.pivot)
        return self.Q * elapsed / float(np.log(10))


@dataclass(frozen=True)
class DensityEvolution:
    """The comoving density g(z) of galaxies of one luminosity; calling it with z gives g.

    Attributes
    ----------
    P
        The dimensionless rate, positive if galaxies were more numerous in the past.
    pivot
        The redshift at which g = 1.
    law
        "power": g ∝ (1 + z)^P (Wang & Rowan-Robinson 2010, Eq. 6).
        "exponential": g ∝ 10^(0.4 P z), which JSWML uses (Loveday et al. 2015).
    """

    P: float = 0.0
    pivot: float = 0.0
    law: Literal["power", "exponential"] = "power"

    def __call__(self, redshift: ArrayLike) -> Floats:
        return np.exp(self.ln(redshift))

    def ln(self, redshift: ArrayLike) -> Floats:
        """ln g at `redshift`. Under either law it is proportional to P."""
        if self.law == "power":
            return np.asarray(self.P * (np.log1p(redshift) - np.log1p(self.pivot)))
        return np.asarray(0.4 * np.log(10) * self.P * np.subtract(redshift, self.pivot))

    def slope(self, redshift: Floats) -> Floats:
        """d ln g / d ln z at `redshift`."""
        return self.P * redshift * (1 / (1 + redshift) if self.law == "power" else 0.4 * np.log(10))
