"""The survey file's `bivariate` block."""

from typing import Annotated, Literal

from pydantic import Field

from phistar.settings.base import Name, Settings

Method = Literal["joint", "two_step"]


class Quantity(Settings):
    """A pair's `x` or `y`: a column or expression of positive values. Its name alone will do.

    `selection_limit` is in the values' unit, and is a logarithm if they are.
    """

    column: str
    log: bool | None = None
    """Whether the column holds log₁₀. If this is not said, values that look so are refused."""
    upper_limit: str | None = None
    """The flag or condition that holds where the value is an upper limit."""
    selection_limit: Annotated[float, Field(strict=True)] | str | None = None
    """The truncation limit, below which a galaxy is not in the sample: a number, or a column."""
    marginal: Literal["lognormal", "schechter", "weibull", "exponential"] = "lognormal"
    label: str | None = None
    unit: str | None = None
    """For tables and figures only: nothing is converted."""

    shorthand = "column"

    def _check(self) -> None:
        if isinstance(self.selection_limit, float) and self.selection_limit <= 0 and not self.log:
            raise ValueError("selection_limit must be positive, unless `log: true`")


class Pair(Settings):
    """An entry of `bivariate.pairs`: two quantities, and the copula that joins their marginals."""

    x: Quantity
    y: Quantity
    copula: Literal["gaussian", "student", "clayton", "gumbel", "frank"] = "gaussian"
    """With the two marginals, the model behind the density and the conditional distribution."""


class BivariateFitSettings(Settings):
    """The keys of `analyses.bivariate` on which the fits depend."""

    pairs: dict[Name, Pair] = Field(min_length=1, max_length=100)
    method: Method = "joint"
    fit_minimum: bool = True
    """Whether the marginals have an L_min, or start at 0."""
    compare: bool = True
    """Whether to fit every other marginal, copula and method too."""


class BivariateBootstrap(Settings):
    """`bivariate.bootstrap`: the number and size of the replicates that give the errors."""

    replicates: int = Field(200, ge=10, le=10_000)
    compared: int = Field(50, ge=10, le=10_000)
    """How many of them also refit the other models, which costs ten times as much."""
    draws: int = Field(5000, ge=100, le=10_000_000)
    """The most galaxies in a replicate. Errors of larger samples are scaled by √(draws/N)."""

    def fraction(self, count: int) -> float:
        """A replicate's size over that of a sample of `count` galaxies."""
        return min(self.draws / count, 1.0)


class BivariateSettings(BivariateFitSettings):
    """`analyses.bivariate`: joint distributions of pairs of quantities, with upper limits."""

    bootstrap: BivariateBootstrap = BivariateBootstrap()
