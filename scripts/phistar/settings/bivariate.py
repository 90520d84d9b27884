"""The survey file's `bivariate` block."""

from typing import Annotated, Literal

from pydantic import Field

from phistar.settings.base import Name, Settings

Method = Literal["joint", "two_step"]


class Quantity(Settings):
    """A column or expression of positive values. Its name alone will do."""

    column: str
    upper_limit: str | None = None
    """The flag or condition that holds where the value is an upper limit."""
    selection_limit: Annotated[float, Field(gt=0, strict=True)] | str | None = None
    """The least value that would have put a galaxy in the sample: a number, or a column."""
    marginal: Literal["lognormal", "schechter", "weibull", "exponential"] = "lognormal"
    label: str | None = None
    unit: str | None = None
    """For tables and figures only: nothing is converted."""

    shorthand = "column"


class Pair(Settings):
    x: Quantity
    y: Quantity
    copula: Literal["gaussian", "student", "clayton", "gumbel", "frank"] = "gaussian"
    """With the two marginals, the model behind the density and the conditional distribution."""


class BivariateFitSettings(Settings):
    """What the fits depend on."""

    pairs: dict[Name, Pair] = Field(min_length=1, max_length=100)
    method: Method = "joint"
    fit_minimum: bool = True
    """Whether the marginals have an L_min, or start at 0."""
    compare: bool = True
    """Whether to fit every other marginal, copula and method too."""


class BivariateBootstrap(Settings):
    replicates: int = Field(200, ge=10, le=10_000)
    compared: int = Field(50, ge=10, le=10_000)
    """How many of them also refit the other models, which costs ten times as much."""
    draws: int = Field(5000, ge=100, le=10_000_000)
    """The most galaxies in a replicate. Errors of larger samples are scaled by √(draws/N)."""

    def fraction(self, count: int) -> float:
        """A replicate's size over that of a sample of `count` galaxies."""
        return min(self.draws / count, 1.0)


class BivariateSettings(BivariateFitSettings):
    bootstrap: BivariateBootstrap = BivariateBootstrap()
