"""What every parametric function can do. It is in Mpc⁻³ dex⁻¹, of x = −0.4 M or log₁₀ of L or x."""

from abc import ABC, abstractmethod
from typing import Self

import numpy as np

from phistar.arrays import Floats
from phistar.statistics.derivatives import jacobian

KNEES = ("M_star", "log_L_star", "log_x_star")
LN10 = float(np.log(10))
_NODES, _WEIGHTS = np.polynomial.legendre.leggauss(64)


class Model(ABC):
    """A parametric luminosity function: `model(x)` is φ in Mpc⁻³ dex⁻¹ at the log luminosity x."""

    @property
    @abstractmethod
    def title(self) -> str:
        """The function's name, for captions and messages."""

    @property
    @abstractmethod
    def vector(self) -> Floats:
        """The parameters as an array, to which a fit's `uncertainty` refers."""

    @abstractmethod
    def with_vector(self, vector: Floats) -> Self:
        """The same kind of model, with another `vector`."""

    @abstractmethod
    def ln_density(self, log_luminosity: Floats) -> Floats:
        """ln φ at `log_luminosity` (dex), for φ in Mpc⁻³ dex⁻¹."""

    @abstractmethod
    def to_user(self, *, magnitudes: bool) -> dict[str, float]:
        """Give the parameters as papers quote them.

        Parameters
        ----------
        magnitudes
            Whether to give L* as `M_star`, in mag, or as `log_L_star`, log₁₀(L*/L☉).

        Returns
        -------
        parameters
            By the names that each model lists, in the units that it states.
        """

    def quoted(self, knee: str) -> dict[str, float]:
        """As `to_user`, with L* under the name `knee`, which is a `Scale.knee`."""
        return self.to_user(magnitudes=knee == "M_star")

    def units(self, knee: str, unit: str) -> dict[str, str]:
        """The units of those parameters that have one, if the `knee` is in this `unit`."""
        return {}

    def at(self, redshift: Floats | float) -> Self:
        """The function at a `redshift`. Unless it evolves, that is itself."""
        return self

    def __call__(self, log_luminosity: Floats) -> Floats:
        """φ at `log_luminosity` (dex), in Mpc⁻³ dex⁻¹."""
        return np.exp(self.ln_density(log_luminosity))

    def integral(self, lower: Floats | float, upper: Floats | float, *, power: int = 0) -> Floats:
        """∫ 10^(`power` x) φ dx, by Gauss–Legendre quadrature, between finite limits in dex.

        `power` = 0 gives the number density in Mpc⁻³. `power` = 1 gives the luminosity density, in
        L☉ Mpc⁻³ or, for magnitudes, in luminosities of an M = 0 source per Mpc³.
        """
        half_width = np.asarray(upper - lower)[..., None] / 2
        x = np.asarray(lower)[..., None] + half_width * (1 + _NODES)
        return np.asarray((half_width * np.exp(self.ln_density(x) + power * LN10 * x)) @ _WEIGHTS)

    def bin_average(self, lower: Floats, upper: Floats) -> Floats:
        """The mean φ from `lower` to `upper` (dex), in Mpc⁻³ dex⁻¹.

        This is what a binned estimate measures. At the bright end it is far from φ(centre).
        """
        return self.integral(lower, upper) / (upper - lower)

    def user_jacobian(self, *, magnitudes: bool) -> Floats:
        """Differentiate the quoted parameters with respect to `vector`.

        Parameters
        ----------
        magnitudes
            As for `to_user`.

        Returns
        -------
        J
            A row for each parameter of `to_user`, in its order, and a column for each element of
            `vector`. A covariance C of the vector becomes J C Jᵀ, as in `Estimate.mapped`.
        """

        def quoted(vector: Floats) -> Floats:
            return np.array(list(self.with_vector(vector).to_user(magnitudes=magnitudes).values()))

        return jacobian(quoted, self.vector)
