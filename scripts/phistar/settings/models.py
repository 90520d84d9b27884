"""Models in the survey file: by name or as an expression, and the posterior of their fit."""

import ast
import math
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Discriminator, Field, Tag, WithJsonSchema

from phistar.errors import require_known
from phistar.models.standard import MODELS
from phistar.settings.base import Range, Settings

MOST_PARAMETERS = 30


def _known(name: str) -> str:
    require_known("model", MODELS, name)
    return name


ModelName = Annotated[
    str, AfterValidator(_known), WithJsonSchema({"type": "string", "enum": list(MODELS)})
]


class OwnParameter(Settings):
    """A parameter of a user's model. A number alone is its `start`; a bound may be null."""

    start: float
    bounds: tuple[float | None, float | None] = (None, None)

    shorthand = "start"

    def _check(self) -> None:
        if not self.ends[0] <= self.start <= self.ends[1] or self.ends[0] == self.ends[1]:
            raise ValueError(f"the start, {self.start:g}, must lie between two ascending bounds")

    @property
    def ends(self) -> tuple[float, float]:
        """The bounds, with infinity for none."""
        low, high = self.bounds
        return -math.inf if low is None else low, math.inf if high is None else high


class OwnModelSettings(Settings):
    """A user's model: log₁₀ φ as an expression in x, z and the `parameters`.

    x is the absolute magnitude, with φ in Mpc⁻³ mag⁻¹; or a logarithm, with φ in Mpc⁻³ dex⁻¹.
    """

    log_phi: str
    parameters: dict[str, OwnParameter] = Field(min_length=1, max_length=MOST_PARAMETERS)

    def _check(self) -> None:
        if taken := {"x", "z"} & set(self.parameters):
            raise ValueError(f"{taken.pop()} is a variable, and cannot be a parameter")
        require_known("parameter", [*self.parameters, "x", "z"], *self._names)
        for name in sorted({"x", *self.parameters} - set(self._names)):
            raise ValueError(f"log_phi does not use {name}")

    @property
    def _names(self) -> list[str]:
        try:
            nodes = list(ast.walk(ast.parse(" ".join(self.log_phi.split()), mode="eval")))
        except SyntaxError, RecursionError, MemoryError:
            raise ValueError(f"log_phi is not an expression: {self.log_phi:.60}") from None
        if any(isinstance(node, ast.BitXor) for node in nodes):
            raise ValueError("log_phi: write a power as **, not ^")
        called = [node.func for node in nodes if isinstance(node, ast.Call)]
        return [node.id for node in nodes if isinstance(node, ast.Name) and node not in called]

    @property
    def evolves(self) -> bool:
        """Whether the expression uses z."""
        return "z" in self._names


ModelChoice = Annotated[
    Annotated[ModelName, Tag("(name)")] | Annotated[OwnModelSettings, Tag("(own)")],
    Discriminator(lambda model: "(name)" if isinstance(model, str) else "(own)"),
]


class Prior(Settings):
    """A parameter's prior: `normal: [mean, sigma]`, `uniform: [low, high]`, or their product."""

    normal: tuple[float, Annotated[float, Field(gt=0)]] | None = None
    uniform: Range | None = None

    def _check(self) -> None:
        if not self.given("normal", "uniform"):
            raise ValueError("give normal: [mean, sigma] or uniform: [low, high]")


class PosteriorSettings(Settings):
    """`luminosity_function.posterior`. `true` takes the defaults."""

    priors: dict[str, Prior] = {}
    """By default, uniform within each parameter's bounds."""
    chains: int = Field(4, ge=2, le=64)
    samples: int = Field(4000, ge=200, le=1_000_000)
    """The number of nearly independent samples to keep, over all chains."""


def _switched(block: Any) -> Any:
    return ({} if block else None) if isinstance(block, bool) else block


PosteriorChoice = Annotated[
    PosteriorSettings | None,
    BeforeValidator(_switched, json_schema_input_type=PosteriorSettings | bool | None),
]
