"""A user's own model: log₁₀ φ as an expression or as a Python function."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Never

import numpy as np

from phistar.arrays import Floats
from phistar.errors import PhistarError
from phistar.io.expressions import Evaluator, Reference, parse
from phistar.models.base import LN10
from phistar.models.forms import Form, Parameter, StandardForm, Values
from phistar.models.standard import MODELS, StandardModel
from phistar.settings.models import OwnModelSettings, OwnParameter


@dataclass(frozen=True)
class OwnModel(Form):
    """A luminosity function of your own, to give to any fit in place of a class like `Schechter`.

    Parameters
    ----------
    log_phi
        log₁₀ φ, as an expression in `x`, `z` and the parameters, or as a function that takes those
        by name; `x` and `z` are then arrays. x is the absolute magnitude, with φ in Mpc⁻³ mag⁻¹, or
        log₁₀ of the luminosity or quantity, with φ in Mpc⁻³ dex⁻¹. A model that takes `z` evolves.
    given
        For each parameter, its start, or `{"start": …, "bounds": [low, high]}`.
    magnitudes
        Whether x is a magnitude. A fit to a sample sets this.
    """

    log_phi: str | Callable[..., Floats]
    given: Mapping[str, Any]
    magnitudes: bool = False

    def __post_init__(self) -> None:
        if isinstance(self.log_phi, str):
            OwnModelSettings.checked({"log_phi": self.log_phi, "parameters": self.given})
            return
        try:
            arguments = dict.fromkeys(["x", *"z" * self.evolves, *self.parameters])
            inspect.signature(self.log_phi).bind(**arguments)
        except TypeError as error:
            raise PhistarError(
                f"log_phi must take x, perhaps z, and each parameter: {error}"
            ) from None

    @property
    def title(self) -> str:
        return "user's"

    @cached_property
    def parameters(self) -> dict[str, Parameter]:
        stated = {name: OwnParameter.checked(each) for name, each in self.given.items()}
        return {name: Parameter(each.start, each.ends) for name, each in stated.items()}

    @cached_property
    def evolves(self) -> bool:
        if isinstance(self.log_phi, str):
            return OwnModelSettings(log_phi=self.log_phi, parameters=dict(self.given)).evolves
        return "z" in inspect.signature(self.log_phi).parameters

    def ln_density(self, values: Values, x: Floats, z: Floats | float) -> Floats:
        per_dex = -2.5 if self.magnitudes else 1.0
        variables = {"x": per_dex * x} | ({"z": z + 0 * x} if self.evolves else {})
        own = {name: values[name] for name in self.parameters}
        shape = np.broadcast_shapes(x.shape, *map(np.shape, own.values()))
        with np.errstate(all="ignore"):
            found = np.broadcast_to(self._log_phi(variables, own, shape), shape)
        return np.asarray(LN10 * found + np.log(abs(per_dex)))

    def _log_phi(self, variables: Values, values: Values, shape: tuple[int, ...]) -> Any:
        if isinstance(self.log_phi, str):
            try:
                return Evaluator(_Variables({**variables, **values})).value(parse(self.log_phi))
            except SyntaxError, KeyError:
                raise PhistarError(
                    "log_phi may use + - * / **, abs, exp, log10, sqrt, min, max and where"
                ) from None
        if shape == variables["x"].shape:
            return self.log_phi(**variables, **values)
        # One model at a time, since a function may well treat its parameters as plain numbers.
        by_model = {name: np.broadcast_to(each, shape) for name, each in values.items()}
        is_plain = {name: np.shape(each)[-1:] in ((), (1,)) for name, each in values.items()}
        return [
            self.log_phi(
                **variables,
                **{
                    name: each[row, 0] if is_plain[name] else each[row]
                    for name, each in by_model.items()
                },
            )
            for row in range(shape[0])
        ]


@dataclass(frozen=True)
class _Variables:
    """What an expression takes for its columns."""

    values: Values

    def read_numbers(self, column: Reference) -> Floats:
        return np.asarray(self.values[str(column)], dtype=float)

    def read_text(self, column: Reference) -> Never:
        raise SyntaxError

    read_flags = read_text

    def fault(self, name: str, cause: str) -> PhistarError:
        return PhistarError(f"log_phi: {name} {cause}")


type Kind = type[StandardModel] | OwnModel
"""What a fit takes as its model."""


def kind_of(model: str | OwnModelSettings) -> Kind:
    """The `model` of a survey file, as a fit takes it."""
    return MODELS[model] if isinstance(model, str) else OwnModel(model.log_phi, model.parameters)


def form_of(kind: Kind, knee: str, x: Floats) -> Form:
    """The form of a `kind` of model, for galaxies at `x` (dex) whose `Scale.knee` is `knee`."""
    if isinstance(kind, OwnModel):
        return replace(kind, magnitudes=knee == "M_star")
    return StandardForm(kind, knee, float(np.median(x[:: len(x) // 10_000 + 1])), float(x.max()))
