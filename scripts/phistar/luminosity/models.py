"""Parametric luminosity functions, per dex and Mpc³, of x = log L (or −0.4 M).

Every model starts with its logarithmic amplitude, so that the other fields give the shape alone.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import astuple, dataclass, replace
from typing import Self

import numpy as np

from phistar.arrays import Floats
from phistar.errors import PhistarError, require_known
from phistar.statistics.derivatives import jacobian

LN10 = float(np.log(10))
_NODES, _WEIGHTS = np.polynomial.legendre.leggauss(64)


@dataclass(frozen=True)
class Model(ABC):
    """A luminosity function; `model(x)` is φ and `type(model)(*model.vector)` is the model."""

    log_amplitude: float
    log_star: float
    alpha: float

    @abstractmethod
    def ln_shape(self, relative: Floats) -> Floats:
        """ln(φ / amplitude) at `relative` = log(L / L*)."""

    @abstractmethod
    def to_user(self, *, magnitudes: bool) -> dict[str, float]:
        """The parameters as papers quote them."""

    @classmethod
    @abstractmethod
    def from_user(cls, values: Mapping[str, float]) -> Self:
        """The inverse of `to_user`."""

    @classmethod
    @abstractmethod
    def guess(cls, typical: float) -> Self:
        """A start for fitting a flux-limited sample whose median log luminosity is `typical`."""

    @property
    def vector(self) -> Floats:
        return np.array(astuple(self))

    def ln_density(self, log_luminosity: Floats) -> Floats:
        return LN10 * self.log_amplitude + self.ln_shape(log_luminosity - self.log_star)

    def __call__(self, log_luminosity: Floats) -> Floats:
        return np.exp(self.ln_density(log_luminosity))

    def scaled(self, factor: float) -> Self:
        return replace(self, log_amplitude=self.log_amplitude + float(np.log10(factor)))

    def in_other_h0(self, ratio: float) -> Self:
        """The same galaxies, for a Hubble constant that is `ratio` times as large."""
        moved = replace(self, log_star=self.log_star - 2 * float(np.log10(ratio)))
        return moved.scaled(ratio**3)

    def integral(self, lower: Floats | float, upper: Floats | float, *, power: int = 0) -> Floats:
        """∫ L^power φ dx between finite limits, by Gauss–Legendre quadrature."""
        half_width = np.asarray(upper - lower)[..., None] / 2
        x = np.asarray(lower)[..., None] + half_width * (1 + _NODES)
        return np.asarray((half_width * np.exp(self.ln_density(x) + power * LN10 * x)) @ _WEIGHTS)

    def bin_average(self, lower: Floats, upper: Floats) -> Floats:
        """What a binned estimate measures, which at the bright end is far from φ(centre)."""
        return self.integral(lower, upper) / (upper - lower)

    def user_jacobian(self, *, magnitudes: bool) -> Floats:
        """∂(`to_user`)/∂(`vector`); a covariance C of the vector becomes J C Jᵀ."""

        def quoted(vector: Floats) -> Floats:
            return np.array(list(type(self)(*vector).to_user(magnitudes=magnitudes).values()))

        return jacobian(quoted, self.vector)

    def _star_to_user(self, magnitudes: bool) -> dict[str, float]:
        return {"M_star": -2.5 * self.log_star} if magnitudes else {"log_L_star": self.log_star}


@dataclass(frozen=True)
class Schechter(Model):
    """φ = ln 10 φ* (L/L*)^(1+α) exp(−L/L*) (Schechter 1976)."""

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
    """Two Schechter functions with one L*; `log_ratio` is log(φ*₂ / φ*)."""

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
    """φ = C (L/L*)^(1−α) exp(−log²(1 + L/L*) / 2σ²) (Saunders et al. 1990); C is per dex."""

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


def usual_model(*, magnitudes: bool) -> str:
    """The form that is fitted unless another is asked for."""
    return "schechter" if magnitudes else "saunders"


def model_from_user(name: str, values: Mapping[str, float]) -> Model:
    """The model called `name`, from parameters as papers quote them."""
    require_known("luminosity function", MODELS, name)
    expected = MODELS[name].guess(0.0).to_user(magnitudes="M_star" in values)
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
    return -0.4 * values["M_star"] if "M_star" in values else values["log_L_star"]
