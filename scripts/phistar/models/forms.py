"""What a fit varies: named parameters with starts and bounds, and the φ(x, z) that they give."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from phistar.arrays import Floats
from phistar.errors import PhistarError, require_known
from phistar.models.base import Model
from phistar.models.standard import StandardModel

# A slope, or an L* or amplitude in dex, with a larger error than this has not been measured.
LARGEST_USEFUL_ERROR = 3.0
SLOPES, AMPLITUDES = (-5.0, 5.0), (-20.0, 10.0)
# In dex, below the median galaxy and above the brightest.
KNEE_BELOW, KNEE_ABOVE = 4.0, 1.0
SYMBOLS = {
    "alpha": r"\alpha",
    "alpha_2": r"\alpha_2",
    "beta": r"\beta",
    "sigma": r"\sigma",
    "M_star": "M^*",
    "log_L_star": r"\log\,L^*",
    "log_x_star": r"\log\,x^*",
    "log_phi_star": r"\log\,\phi^*",
    "log_phi_star_2": r"\log\,\phi^*_2",
    "C": "C",
    "log_C": r"\log\,C",
}

Values = Mapping[str, Any]
"""Parameters by name: numbers, or columns that hold those of many models."""


@dataclass(frozen=True)
class Parameter:
    """A parameter of a model.

    Attributes
    ----------
    start, bounds
        Where a fit begins, and what it keeps within. The bounds are also the default prior.
    largest_error
        A fit with a larger error, or one that ends on a bound, has failed. None accepts both.
    """

    start: float
    bounds: tuple[float, float] = (-np.inf, np.inf)
    largest_error: float | None = None


class Form(ABC):
    """A family of models, whose parameters are named and scaled as the user's."""

    @property
    @abstractmethod
    def title(self) -> str:
        """Its name, for captions and messages."""

    @property
    @abstractmethod
    def parameters(self) -> dict[str, Parameter]:
        """Every parameter, by name."""

    @property
    @abstractmethod
    def evolves(self) -> bool:
        """Whether φ depends on redshift."""

    @abstractmethod
    def ln_density(self, values: Values, x: Floats, z: Floats | float) -> Floats:
        """ln φ, for φ in Mpc⁻³ dex⁻¹, at each log luminosity `x` (dex) and redshift `z`."""

    @property
    def starts(self) -> list[dict[str, float]]:
        """The points from which a fit is tried."""
        return [{name: each.start for name, each in self.parameters.items()}]

    @property
    def twins(self) -> dict[str, str]:
        """As `StandardModel.twins`."""
        return {}

    @property
    def optional(self) -> dict[str, float]:
        """As `StandardModel.optional`."""
        return {}

    def model(self, values: Values) -> Model:
        """The member of the family that has these `values`."""
        return Member(self, {name: values[name] for name in self.parameters})

    def quoted(self, values: Values) -> dict[str, Any]:
        """The `values` as results give them."""
        return dict(values)

    def units(self, knee: str, unit: str) -> dict[str, str]:
        """As `Model.units`."""
        return {}

    def symbol(self, name: str) -> str | None:
        """A parameter's symbol in TeX, if it has one."""
        return SYMBOLS.get(name)


@dataclass(frozen=True)
class Member(Model):
    """The model of a `form` that has these `values`, at one `redshift`."""

    form: Form
    values: dict[str, float]
    redshift: Floats | float = 0.0

    @property
    def title(self) -> str:
        return self.form.title

    @property
    def vector(self) -> Floats:
        return np.array(list(self.values.values()))

    def with_vector(self, vector: Floats) -> Self:
        return replace(self, values=dict(zip(self.values, vector.tolist(), strict=True)))

    def ln_density(self, log_luminosity: Floats) -> Floats:
        return self.form.ln_density(self.values, np.asarray(log_luminosity), self.redshift)

    def to_user(self, *, magnitudes: bool) -> dict[str, float]:
        return dict(self.values)

    def units(self, knee: str, unit: str) -> dict[str, str]:
        return self.form.units(knee, unit)

    def at(self, redshift: Floats | float) -> Self:
        return replace(self, redshift=redshift)


@dataclass(frozen=True)
class StandardForm(Form):
    """A named `kind` of model, for galaxies of this `typical` and `brightest` x, in dex.

    `knee` is a `Scale.knee`. An amplitude `C` is fitted as `log_C`.
    """

    kind: type[StandardModel]
    knee: str
    typical: float = 0.0
    brightest: float = 0.0

    @property
    def title(self) -> str:
        return self.kind.title

    @property
    def evolves(self) -> bool:
        return False

    @property
    def twins(self) -> dict[str, str]:
        return self.kind.twins

    @property
    def optional(self) -> dict[str, float]:
        return self.kind.optional

    @cached_property
    def parameters(self) -> dict[str, Parameter]:
        per_dex = -2.5 if self.knee == "M_star" else 1.0
        ends = per_dex * (self.typical - KNEE_BELOW), per_dex * (self.brightest + KNEE_ABOVE)
        found = {}
        for name, start in self.starts[0].items():
            bounds = self.kind.bounds.get(name, AMPLITUDES if name.startswith("log") else SLOPES)
            found[name] = Parameter(start, bounds, LARGEST_USEFUL_ERROR)
        knee = Parameter(
            found[self.knee].start, (min(ends), max(ends)), abs(per_dex) * LARGEST_USEFUL_ERROR
        )
        return found | {self.knee: knee}

    @property
    def starts(self) -> list[dict[str, float]]:
        return [self.values_of(each) for each in self.kind.guesses(self.typical)]

    def values_of(self, model: Model) -> dict[str, float]:
        """The inverse of `model`."""
        values = model.quoted(self.knee)
        if "C" in values:
            values["log_C"] = float(np.log10(values.pop("C")))
        return values

    def model(self, values: Values) -> StandardModel:
        linear = {"C": 10 ** values["log_C"]} if "log_C" in values else {}
        return self.kind.from_user({**values, **linear})

    def quoted(self, values: Values) -> dict[str, Any]:
        return self.model(values).quoted(self.knee)

    def ln_density(self, values: Values, x: Floats, z: Floats | float) -> Floats:
        return self.model(values).ln_density(x)

    def units(self, knee: str, unit: str) -> dict[str, str]:
        return self.kind.guesses(0.0)[0].units(knee, unit)


@dataclass(frozen=True)
class Evolving(Form):
    """A `base` form whose parameters are polynomials in z − `pivot`, of these `orders`.

    p(z) = p + p_1 (z − pivot) + p_2 (z − pivot)² + …
    """

    base: Form
    orders: Mapping[str, int]
    pivot: float

    def __post_init__(self) -> None:
        require_known("parameter to evolve called", self.base.parameters, *self.orders)

    @cached_property
    def coefficients(self) -> dict[str, tuple[str, int]]:
        """For each coefficient's name, its parameter and its power of z − pivot."""
        found = {}
        for name, order in self.orders.items():
            for power in range(1, order + 1):
                # A double Schechter function has an alpha_2 of its own.
                is_taken = f"{name}_{power}" in self.base.parameters
                found[f"{name}_{'z' * is_taken}{power}"] = name, power
        return found

    @property
    def title(self) -> str:
        return f"evolving {self.base.title}" if self.coefficients else self.base.title

    @property
    def evolves(self) -> bool:
        return True

    @cached_property
    def parameters(self) -> dict[str, Parameter]:
        found = {}
        for name, parameter in self.base.parameters.items():
            own = [key for key, (owner, _) in self.coefficients.items() if owner == name]
            # The pivot may lie far outside the survey, where the usual values mean nothing.
            is_extrapolated = own and parameter.largest_error
            found[name] = Parameter(parameter.start) if is_extrapolated else parameter
            found |= dict.fromkeys(own, Parameter(0.0))
        return found

    @property
    def starts(self) -> list[dict[str, float]]:
        return [each | dict.fromkeys(self.coefficients, 0.0) for each in self.base.starts]

    def at(self, values: Values, z: Floats | float) -> dict[str, Any]:
        """The parameters of the base form at the redshift `z`."""
        found = {name: values[name] for name in self.base.parameters}
        for key, (name, power) in self.coefficients.items():
            found[name] = found[name] + values[key] * (z - self.pivot) ** power
        return found

    def ln_density(self, values: Values, x: Floats, z: Floats | float) -> Floats:
        return self.base.ln_density(self.at(values, z), x, z)

    def model(self, values: Values) -> Model:
        return super().model(values).at(self.pivot)

    def units(self, knee: str, unit: str) -> dict[str, str]:
        units = self.base.units(knee, unit)
        return units | {key: units.get(name, "") for key, (name, _) in self.coefficients.items()}

    def symbol(self, name: str) -> str | None:
        owner, power = self.coefficients.get(name, (name, 0))
        symbol = self.base.symbol(owner)
        return f"({symbol})_{power}" if symbol and power else symbol


@dataclass(frozen=True)
class InSlice(Form):
    """A `base` form in one of several slices, which have only the `shared` parameters in common.

    The others take this slice's `label` after their names.
    """

    base: Form
    label: str
    shared: Collection[str]

    def __post_init__(self) -> None:
        require_known("parameter to share called", self.base.parameters, *self.shared)

    @cached_property
    def names(self) -> dict[str, str]:
        """Each parameter's name here, by its name in the base form."""
        return {
            name: name if name in self.shared else f"{name} at {self.label}"
            for name in self.base.parameters
        }

    @property
    def title(self) -> str:
        return self.base.title

    @property
    def evolves(self) -> bool:
        return self.base.evolves

    @cached_property
    def parameters(self) -> dict[str, Parameter]:
        return {self.names[name]: each for name, each in self.base.parameters.items()}

    @property
    def starts(self) -> list[dict[str, float]]:
        return [{self.names[name]: at for name, at in each.items()} for each in self.base.starts]

    def ln_density(self, values: Values, x: Floats, z: Floats | float) -> Floats:
        return self.base.ln_density(self._own(values), x, z)

    def model(self, values: Values) -> Model:
        return self.base.model(self._own(values))

    def _own(self, values: Values) -> Values:
        return {name: values[here] for name, here in self.names.items()}


def free_parameters(parameters: Mapping[str, Parameter], fixed: Values) -> dict[str, Parameter]:
    """The `parameters` that are not `fixed`. An unknown name is refused, as is fixing all."""
    require_known("parameter to fix called", parameters, *fixed)
    if not (free := {name: each for name, each in parameters.items() if name not in fixed}):
        raise PhistarError("every parameter is fixed: leave at least one free")
    return free
