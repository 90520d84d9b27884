"""The named luminosity functions.

Each one's first field is its logarithmic amplitude, so the other fields give the shape alone. The
fields may be arrays, which a fit uses to try many models in one call.
"""

from abc import abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import ClassVar, Self

import numpy as np

from phistar.arrays import Floats
from phistar.errors import PhistarError, require_known
from phistar.models.base import KNEES, LN10, Model

_PER_MAGNITUDE = float(np.log10(0.4))


@dataclass(frozen=True)
class StandardModel(Model):
    """A luminosity function with an amplitude, a knee and a faint-end slope.

    Attributes
    ----------
    log_amplitude
        log₁₀ of the normalisation: φ* or C.
    log_star
        The characteristic log luminosity, in dex: log₁₀(L*/L☉) or −0.4 M*.
    alpha
        The faint-end slope, in the sign convention of the subclass.
    """

    log_amplitude: float
    log_star: float
    alpha: float

    title: ClassVar[str]
    bounds: ClassVar[dict[str, tuple[float, float]]] = {}
    """Of the quoted parameters that are neither the knee, an amplitude nor a faint-end slope."""
    twins: ClassVar[dict[str, str]] = {}
    """Parameters whose exchange leaves φ as it is. The first pair is kept in descending order."""
    optional: ClassVar[dict[str, float]] = {}
    """Values that remove a component, which the data must show to be there."""

    @abstractmethod
    def ln_shape(self, relative: Floats) -> Floats:
        """ln(φ / amplitude) at `relative` = log₁₀(L/L*), for φ per dex."""

    @classmethod
    @abstractmethod
    def from_user(cls, values: Mapping[str, float]) -> Self:
        """The model with these `values`, named as `to_user` names them."""

    @classmethod
    @abstractmethod
    def guesses(cls, typical: float) -> list[Self]:
        """Starting models for a flux-limited sample of median log luminosity `typical`, in dex."""

    def quoted(self, knee: str) -> dict[str, float]:
        values = super().quoted(knee)
        return {knee if name in KNEES else name: value for name, value in values.items()}

    def units(self, knee: str, unit: str) -> dict[str, str]:
        amplitudes = dict.fromkeys(("log_phi_star", "log_phi_star_2"), "dex(Mpc-3)")
        return {knee: unit, **amplitudes, "C": "Mpc-3 dex-1", "log_C": "dex(Mpc-3 dex-1)"}

    @property
    def vector(self) -> Floats:
        """The fields as an array, in order, with `log_amplitude` first."""
        return np.array(list(vars(self).values()))

    def with_vector(self, vector: Floats) -> Self:
        return type(self)(*vector.tolist())

    def ln_density(self, log_luminosity: Floats) -> Floats:
        return LN10 * self.log_amplitude + self.ln_shape(log_luminosity - self.log_star)

    def scaled(self, factor: float) -> Self:
        """The same shape, with φ multiplied by `factor`."""
        return replace(self, log_amplitude=self.log_amplitude + float(np.log10(factor)))

    def in_other_h0(self, ratio: float) -> Self:
        """The model for a Hubble constant `ratio` times as large: L* ∝ H₀⁻² and φ ∝ H₀³."""
        moved = replace(self, log_star=self.log_star - 2 * float(np.log10(ratio)))
        return moved.scaled(ratio**3)

    def _star_to_user(self, magnitudes: bool) -> dict[str, float]:
        return {"M_star": -2.5 * self.log_star} if magnitudes else {"log_L_star": self.log_star}


@dataclass(frozen=True)
class Schechter(StandardModel):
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

    title = "Schechter"

    def ln_shape(self, relative: Floats) -> Floats:
        return _ln_schechter(relative, self.alpha)

    def to_user(self, *, magnitudes: bool) -> dict[str, float]:
        star = self._star_to_user(magnitudes)
        return {"alpha": self.alpha, **star, "log_phi_star": self.log_amplitude}

    @classmethod
    def from_user(cls, values: Mapping[str, float]) -> Self:
        return cls(values["log_phi_star"], _star_from_user(values), values["alpha"])

    @classmethod
    def guesses(cls, typical: float) -> list[Self]:
        return [cls(-2.0, typical, -1.0)]


@dataclass(frozen=True)
class DoubleSchechter(StandardModel):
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

    title = "double Schechter"
    twins = {"alpha": "alpha_2", "log_phi_star": "log_phi_star_2"}
    optional = {"log_phi_star_2": -20, "alpha_2": -1}

    def ln_shape(self, relative: Floats) -> Floats:
        second = LN10 * self.log_ratio + _ln_schechter(relative, self.alpha_2)
        return _ln_sum(_ln_schechter(relative, self.alpha), second)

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
    def guesses(cls, typical: float) -> list[Self]:
        # The likelihood has a ridge along which either part vanishes, so one start is not enough.
        seconds = (0.0, -0.5, -1.5), (0.5, -0.7, -1.5), (0.0, -2.0, -1.9)
        return [cls(-2.0, typical + shift, -0.5, *second) for shift, *second in seconds]


@dataclass(frozen=True)
class ModifiedSchechter(StandardModel):
    """A Schechter function whose fall at the bright end has an index, in Mpc⁻³ dex⁻¹.

        φ = ln(10) φ* (L/L*)^(1+α) exp[−(L/L*)^β]

    Its quoted parameters are those of `Schechter`, which has β = 1, and `beta`. Papers on widths
    and velocities often write α for our 1 + α, and take a factor β/Γ out of φ*.

    References
    ----------
    Sheth et al. (2003); Papastergis et al. (2011).
    """

    beta: float

    title = "modified Schechter"
    bounds = {"beta": (0.05, 10)}

    def ln_shape(self, relative: Floats) -> Floats:
        return _ln_schechter(relative, self.alpha, self.beta)

    def to_user(self, *, magnitudes: bool) -> dict[str, float]:
        star = self._star_to_user(magnitudes)
        return {"alpha": self.alpha, **star, "log_phi_star": self.log_amplitude, "beta": self.beta}

    @classmethod
    def from_user(cls, values: Mapping[str, float]) -> Self:
        return cls(values["log_phi_star"], _star_from_user(values), values["alpha"], values["beta"])

    @classmethod
    def guesses(cls, typical: float) -> list[Self]:
        return [cls(-2.0, typical, -1.0, 1.0)]


@dataclass(frozen=True)
class DoublePowerLaw(StandardModel):
    """Two power laws that meet at L*, in Mpc⁻³ dex⁻¹, as used for quasars.

        φ = φ* / [(L/L*)^−(1+α) + (L/L*)^−(1+β)]

    Its quoted parameters are the faint slope `alpha`, the bright slope `beta`, the knee, and
    `log_phi_star`. With `M_star`, φ* is quoted per magnitude; otherwise per dex.

    References
    ----------
    Boyle, Shanks & Peterson (1988); Kulkarni, Worseck & Hennawi (2019), who exchange α and β.
    """

    beta: float

    title = "double power law"
    bounds = {"beta": (-15, 0)}
    twins = {"alpha": "beta"}

    def ln_shape(self, relative: Floats) -> Floats:
        fall = -LN10 * relative
        return -_ln_sum((1 + self.alpha) * fall, (1 + self.beta) * fall)

    def to_user(self, *, magnitudes: bool) -> dict[str, float]:
        slopes, star = {"alpha": self.alpha, "beta": self.beta}, self._star_to_user(magnitudes)
        return slopes | star | {"log_phi_star": self.log_amplitude + magnitudes * _PER_MAGNITUDE}

    def units(self, knee: str, unit: str) -> dict[str, str]:
        return {knee: unit, "log_phi_star": f"dex(Mpc-3 {'mag' if unit == 'mag' else 'dex'}-1)"}

    @classmethod
    def from_user(cls, values: Mapping[str, float]) -> Self:
        log_amplitude = values["log_phi_star"] - ("M_star" in values) * _PER_MAGNITUDE
        return cls(log_amplitude, _star_from_user(values), values["alpha"], values["beta"])

    @classmethod
    def guesses(cls, typical: float) -> list[Self]:
        return [cls(-4.0, typical + shift, -1.4, -3.6) for shift in (0.0, 0.6)]


@dataclass(frozen=True)
class Saunders(StandardModel):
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

    title = "Saunders"
    bounds = {"sigma": (0.02, 5)}

    def ln_shape(self, relative: Floats) -> Floats:
        softened = _ln_sum(0.0, LN10 * relative) / LN10
        return np.asarray((1 - self.alpha) * LN10 * relative - softened**2 / (2 * self.sigma**2))

    def to_user(self, *, magnitudes: bool) -> dict[str, float]:
        star = self._star_to_user(magnitudes)
        return {"alpha": self.alpha, **star, "sigma": abs(self.sigma), "C": 10**self.log_amplitude}

    @classmethod
    def from_user(cls, values: Mapping[str, float]) -> Self:
        log_amplitude = np.log10(values["C"])
        return cls(log_amplitude, _star_from_user(values), values["alpha"], values["sigma"])

    @classmethod
    def guesses(cls, typical: float) -> list[Self]:
        return [cls(-2.0, typical - 1.3, 1.2, 0.7)]


MODELS: dict[str, type[StandardModel]] = {
    "schechter": Schechter,
    "double_schechter": DoubleSchechter,
    "modified_schechter": ModifiedSchechter,
    "double_power_law": DoublePowerLaw,
    "saunders": Saunders,
}


def model_from_user(name: str, values: Mapping[str, float]) -> StandardModel:
    """Build a luminosity function from its parameters as papers quote them.

    Parameters
    ----------
    name
        A key of `MODELS`, such as `schechter`.
    values
        The quoted parameters that its class lists. The knee is one of `M_star` (mag), `log_L_star`
        and `log_x_star`.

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
    knee = next((each for each in KNEES if each in values), KNEES[0])
    expected = MODELS[name].guesses(0.0)[0].quoted(knee)
    if set(values) != set(expected):
        raise PhistarError(
            f"a {name} function takes {', '.join(expected)}, not {', '.join(values)}"
        )
    if min(values.get("C", 1), values.get("sigma", 1)) <= 0:
        raise PhistarError("C and sigma must be positive")
    return MODELS[name].from_user(values)


def _ln_schechter(relative: Floats, alpha: float, beta: float = 1.0) -> Floats:
    ln_ratio = LN10 * relative
    return np.asarray(np.log(LN10) + (1 + alpha) * ln_ratio - np.exp(beta * ln_ratio))


def _ln_sum(first: Floats | float, second: Floats) -> Floats:
    """As `np.logaddexp`, from functions that NumPy vectorises."""
    smaller = np.exp(np.maximum(-np.abs(first - second), -40))
    return np.asarray(np.maximum(first, second) + np.log(1 + smaller))


def _star_from_user(values: Mapping[str, float]) -> float:
    knee = next(name for name in KNEES if name in values)
    return -0.4 * values[knee] if knee == "M_star" else values[knee]
