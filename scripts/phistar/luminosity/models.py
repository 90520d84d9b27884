"""Parametric luminosity functions, in Mpc⁻³ dex⁻¹, of x = −0.4 M or log₁₀ of L or a quantity.

Every model's first field is its logarithmic amplitude, so the other fields give the shape alone.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from phistar.arrays import Floats
from phistar.errors import PhistarError, require_known
from phistar.statistics.derivatives import jacobian
from phistar.survey.scale import Scale

KNEES = ("M_star", "log_L_star", "log_x_star")
LN10 = float(np.log(10))
_NODES, _WEIGHTS = np.polynomial.legendre.leggauss(64)


@dataclass(frozen=True)
class Model(ABC):
    """A parametric luminosity function.

    `model(x)` is φ in Mpc⁻³ dex⁻¹ at the log luminosity x, and `type(model)(*model.vector)`
    rebuilds the model.

    Attributes
    ----------
    log_amplitude
        log₁₀ of the normalisation: φ* in Mpc⁻³, or C in Mpc⁻³ dex⁻¹.
    log_star
        The characteristic log luminosity, in dex: log₁₀(L*/L☉) or −0.4 M*.
    alpha
        The faint-end slope, in the sign convention of the subclass.
    """

    log_amplitude: float
    log_star: float
    alpha: float

    @abstractmethod
    def ln_shape(self, relative: Floats) -> Floats:
        """ln(φ / amplitude) at `relative` = log₁₀(L/L*), for φ per dex."""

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
            By the names that each subclass lists. `log_phi_star` is log₁₀ of φ* in Mpc⁻³, and `C`
            is in Mpc⁻³ dex⁻¹, whichever measure L* has.
        """

    @classmethod
    @abstractmethod
    def from_user(cls, values: Mapping[str, float]) -> Self:
        """The model with these `values`, named as `to_user` names them."""

    @classmethod
    @abstractmethod
    def guess(cls, typical: float) -> Self:
        """A starting model for a flux-limited sample of median log luminosity `typical`, in dex."""

    def quoted(self, knee: str) -> dict[str, float]:
        """As `to_user`, with L* under the name `knee`, which is a `Scale.knee`."""
        values = self.to_user(magnitudes=knee == "M_star")
        return {knee if name in KNEES else name: value for name, value in values.items()}

    @property
    def vector(self) -> Floats:
        """The fields as an array, in order, with `log_amplitude` first."""
        return np.array(list(vars(self).values()))

    def ln_density(self, log_luminosity: Floats) -> Floats:
        """ln φ at `log_luminosity` (dex), for φ in Mpc⁻³ dex⁻¹."""
        return LN10 * self.log_amplitude + self.ln_shape(log_luminosity - self.log_star)

    def __call__(self, log_luminosity: Floats) -> Floats:
        """φ at `log_luminosity` (dex), in Mpc⁻³ dex⁻¹."""
        return np.exp(self.ln_density(log_luminosity))

    def scaled(self, factor: float) -> Self:
        """The same shape, with φ multiplied by `factor`."""
        return replace(self, log_amplitude=self.log_amplitude + float(np.log10(factor)))

    def in_other_h0(self, ratio: float) -> Self:
        """The model for a Hubble constant `ratio` times as large: L* ∝ H₀⁻² and φ ∝ H₀³."""
        moved = replace(self, log_star=self.log_star - 2 * float(np.log10(ratio)))
        return moved.scaled(ratio**3)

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
            return np.array(list(type(self)(*vector).to_user(magnitudes=magnitudes).values()))

        return jacobian(quoted, self.vector)

    def _star_to_user(self, magnitudes: bool) -> dict[str, float]:
        return {"M_star": -2.5 * self.log_star} if magnitudes else {"log_L_star": self.log_star}


@dataclass(frozen=True)
class Schechter(Model):
    """The Schechter function, in Mpc⁻³ dex⁻¹.

        φ = ln(10) φ* (L/L*)^(1+α) exp(−L/L*)

    Its quoted parameters are `alpha`, `M_star` or `log_L_star`, and `log_phi_star`.

    Attributes
    ----------
    log_amplitude
        log₁₀ of φ* in Mpc⁻³.
    log_star
        log₁₀(L*/L☉) or −0.4 M*, in dex.
    alpha
        The faint-end slope α. At −1, φ per dex is flat; below that it rises to the faint end.

    References
    ----------
    Schechter (1976).
    """

    def ln_shape(self, relative: Floats) -> Floats:
        return _ln_schechter(relative, self.alpha)

    def to_user(self, *, magnitudes: bool) -> dict[str, float]:
        star = self._star_to_user(magnitudes)
        return {"alpha": self.alpha, **star, "log_phi_star": self.log_amplitude}

    @classmethod
    def from_user(cls, values: Mapping[str, float]) -> Self:
        return cls(values["log_phi_star"], _star_from_user(values), values["alpha"])

    @classmethod
    def guess(cls, typical: float) -> Self:
        return cls(-2.0, typical, -1.0)


@dataclass(frozen=True)
class DoubleSchechter(Model):
    """The sum of two Schechter functions with one L*, in Mpc⁻³ dex⁻¹.

        φ = ln(10) [φ* (L/L*)^(1+α) + φ*₂ (L/L*)^(1+α₂)] exp(−L/L*)

    Its quoted parameters are those of `Schechter`, then `alpha_2` and `log_phi_star_2`.

    Attributes
    ----------
    log_amplitude
        log₁₀ of φ* in Mpc⁻³.
    log_star
        log₁₀(L*/L☉) or −0.4 M*, in dex.
    alpha
        The slope α of the first component.
    log_ratio
        log₁₀(φ*₂/φ*).
    alpha_2
        The slope α₂ of the second component.
    """

    log_ratio: float
    alpha_2: float

    def ln_shape(self, relative: Floats) -> Floats:
        second = LN10 * self.log_ratio + _ln_schechter(relative, self.alpha_2)
        return np.asarray(np.logaddexp(_ln_schechter(relative, self.alpha), second))

    def to_user(self, *, magnitudes: bool) -> dict[str, float]:
        return {
            "alpha": self.alpha,
            **self._star_to_user(magnitudes),
            "log_phi_star": self.log_amplitude,
            "alpha_2": self.alpha_2,
            "log_phi_star_2": self.log_amplitude + self.log_ratio,
        }

    @classmethod
    def from_user(cls, values: Mapping[str, float]) -> Self:
        first = Schechter.from_user(values)
        log_ratio = values["log_phi_star_2"] - first.log_amplitude
        return cls(first.log_amplitude, first.log_star, first.alpha, log_ratio, values["alpha_2"])

    @classmethod
    def guess(cls, typical: float) -> Self:
        return cls(-2.0, typical, -0.5, -0.5, -1.5)


@dataclass(frozen=True)
class Saunders(Model):
    """A power law with a lognormal bright end, in Mpc⁻³ dex⁻¹, as used for infrared galaxies.

        φ = C (L/L*)^(1−α) exp[−log₁₀²(1 + L/L*) / (2σ²)]

    Its quoted parameters are `alpha`, `M_star` or `log_L_star`, `sigma` and `C`.

    Attributes
    ----------
    log_amplitude
        log₁₀ of C in Mpc⁻³ dex⁻¹.
    log_star
        log₁₀(L*/L☉) or −0.4 M*, in dex.
    alpha
        The faint-end slope α. Its sign is opposite to Schechter's: φ per dex is flat at +1.
    sigma
        The width σ of the bright end, in dex.

    References
    ----------
    Saunders et al. (1990), as given by Wang & Rowan-Robinson (2010), Eq. 4.
    """

    sigma: float

    def ln_shape(self, relative: Floats) -> Floats:
        softened = np.logaddexp(0, LN10 * relative) / LN10
        return np.asarray((1 - self.alpha) * LN10 * relative - softened**2 / (2 * self.sigma**2))

    def to_user(self, *, magnitudes: bool) -> dict[str, float]:
        star = self._star_to_user(magnitudes)
        return {"alpha": self.alpha, **star, "sigma": abs(self.sigma), "C": 10**self.log_amplitude}

    @classmethod
    def from_user(cls, values: Mapping[str, float]) -> Self:
        log_amplitude = float(np.log10(values["C"]))
        return cls(log_amplitude, _star_from_user(values), values["alpha"], values["sigma"])

    @classmethod
    def guess(cls, typical: float) -> Self:
        return cls(-2.0, typical - 1.3, 1.2, 0.7)


MODELS: dict[str, type[Model]] = {
    "schechter": Schechter,
    "double_schechter": DoubleSchechter,
    "saunders": Saunders,
}


def usual_model(scale: Scale) -> str:
    """The name of the default model: Saunders for a luminosity from fluxes, and else Schechter."""
    return "saunders" if scale.name == "log_L" else "schechter"


def model_from_user(name: str, values: Mapping[str, float]) -> Model:
    """Build a luminosity function from its parameters as papers quote them.

    Parameters
    ----------
    name
        `schechter`, `double_schechter` or `saunders`.
    values
        `alpha`, and one of `M_star` (mag), `log_L_star` and `log_x_star`. A Schechter function adds
        `log_phi_star` (log₁₀ Mpc⁻³), and a double one also `alpha_2` and `log_phi_star_2`. A
        Saunders function adds `sigma` (dex) and `C` (Mpc⁻³ dex⁻¹).

    Returns
    -------
    model
        A function of log luminosity that gives φ in Mpc⁻³ dex⁻¹.

    Raises
    ------
    PhistarError
        If the name is unknown, a parameter is missing or extra, or C or sigma is not positive.
    """
    require_known("luminosity function", MODELS, name)
    expected = MODELS[name].guess(0.0).quoted(next((x for x in KNEES if x in values), KNEES[1]))
    if set(values) != set(expected):
        raise PhistarError(
            f"A {name} function takes {', '.join(expected)}, not {', '.join(values)}."
        )
    if min(values.get("C", 1), values.get("sigma", 1)) <= 0:
        raise PhistarError("C and sigma must be positive.")
    return MODELS[name].from_user(values)


def _ln_schechter(relative: Floats, alpha: float) -> Floats:
    return np.asarray(np.log(LN10) + (1 + alpha) * LN10 * relative - np.exp(LN10 * relative))


def _star_from_user(values: Mapping[str, float]) -> float:
    knee = next(name for name in KNEES if name in values)
    return -0.4 * values[knee] if knee == "M_star" else values[knee]
