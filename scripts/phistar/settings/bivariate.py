"""The survey file's `bivariate` block."""

from typing import Annotated, Literal

from pydantic import Field

from phistar.settings.base import Name, Settings

Method = Literal["joint", "two_step"]
MarginalName = Literal[
    "lognormal", "schechter", "weibull", "exponential", "saunders", "double_power_law"
]
BIN_WIDTH = 0.25
SPACING = 4


class Quantity(Settings):
    """A pair's `x` or `y`: a column or expression of positive values. Its name alone will do.

    `selection_limit`, `complete_above` and `error` are in the values' unit, and are logarithmic if
    they are.
    """

    column: str
    log: bool | None = None
    """Whether the column holds log₁₀. If this is not said, values that look so are refused."""
    upper_limit: str | None = None
    """The flag or condition that holds where the value is an upper limit."""
    lower_limit: str | None = None
    error: str | None = None
    """The 1σ measurement errors, which are removed from the scatter."""
    selection_limit: Annotated[float, Field(strict=True)] | str | None = None
    """The truncation limit, below which a galaxy is not in the sample: a number, or a column."""
    complete_above: float | None = None
    """With `per_volume`, where the sample is known to be complete; by default, that is measured."""
    marginal: MarginalName | None = None
    """By default lognormal, unless the pair is `per_volume` and another fits clearly better."""
    label: str | None = None
    unit: str | None = None
    """For tables and figures only: nothing is converted."""

    shorthand = "column"

    def _check(self) -> None:
        for key in ("selection_limit", "complete_above"):
            if isinstance(limit := getattr(self, key), float) and limit <= 0 and not self.log:
                raise ValueError(f"{key} must be positive, unless `log: true`")


class Pair(Settings):
    """An entry of `bivariate.pairs`: two quantities, and the copula that joins their marginals."""

    x: Quantity
    y: Quantity
    copula: Literal["gaussian", "student", "clayton", "gumbel", "frank"] = "gaussian"
    """With the two marginals, the model behind the density and the conditional distribution."""
    per_volume: bool = False
    """Whether to give ψ in Mpc⁻³ dex⁻², from the survey's own selection."""
    x_bins: list[float] | None = Field(None, min_length=2, max_length=21)
    """Edges in log₁₀ x of the bins in which y is described. Integrals over x span them."""
    bin_width: float = Field(BIN_WIDTH, ge=0.05, le=2)
    """Of the binned ψ, in dex."""

    def _check(self) -> None:
        edges = self.x_bins or []
        if edges != sorted(set(edges)) or any(abs(each) > 100 for each in edges):
            raise ValueError("x_bins are ascending values of log₁₀ x")
        axes = self.x, self.y
        if self.per_volume and any(each.given("selection_limit") for each in axes):
            raise ValueError(
                "per_volume takes its limits from the survey, so leave out selection_limit. "
                "State a fixed cut as complete_above"
            )
        if not self.per_volume and any(each.given("complete_above") for each in axes):
            raise ValueError("complete_above needs `per_volume: true`")
        if not self.per_volume and self.bin_width != BIN_WIDTH:
            raise ValueError("bin_width needs `per_volume: true`")


class BivariateFitSettings(Settings):
    """The keys of `analyses.bivariate` on which the fits depend."""

    pairs: dict[Name, Pair] = Field(min_length=1, max_length=100)
    method: Method = "joint"
    fit_minimum: bool = True
    """Whether the marginals have an L_min, or start at 0."""
    compare: bool = True
    """Whether to fit every other marginal, copula and method too."""

    @property
    def in_volume(self) -> list[str]:
        """The names of the pairs that are wanted `per_volume`."""
        return [name for name, pair in self.pairs.items() if pair.per_volume]


class BivariateBootstrap(Settings):
    """`bivariate.bootstrap`: the number and size of the replicates that give the errors."""

    replicates: int = Field(200, ge=10, le=10_000)
    compared: int = Field(50, ge=10, le=10_000)
    """How many of them also refit the other models, which costs ten times as much."""
    draws: int = Field(2000, ge=100, le=10_000_000)
    """The most galaxies in a replicate. Errors of larger samples are scaled by √(draws/N)."""

    @property
    def places(self) -> int:
        """How many places in the order of work it takes to reach every replicate."""
        return max(self.replicates, SPACING * (min(self.compared, self.replicates) - 1) + 1)

    def replicate_at(self, place: int) -> int:
        """The order of work, which spreads the costly `compared` replicates over the batches."""
        turn, between = divmod(place, SPACING)
        if turn >= self.compared:
            return place
        return self.compared + place - turn - 1 if between else turn

    def fraction(self, count: int) -> float:
        """A replicate's size over that of a sample of `count` galaxies."""
        return min(self.draws / count, 1.0)


class BivariateSettings(BivariateFitSettings):
    """`analyses.bivariate`: joint distributions of pairs of quantities, with their limits."""

    bootstrap: BivariateBootstrap = BivariateBootstrap()
