"""The survey file's `clustering` block. Lengths are comoving Mpc in the survey's H0."""

from typing import Annotated, Literal

from pydantic import Field

from phistar.errors import require_known
from phistar.settings.base import Name, Range, Settings

RESERVED_NAMES = ("bias_ratios", "bias_lines")
FEWEST_FITTED_BINS = 3

Length = Annotated[float, Field(ge=0.001, le=1000)]
Radial = Literal["selection_function", "luminosity_function", "jswml", "observed"]


class LogarithmicBins(Settings):
    min: Length = 0.5
    max: Length = 20.0
    bins: int = Field(8, ge=FEWEST_FITTED_BINS, le=100)

    def _check(self) -> None:
        if self.min >= self.max:
            raise ValueError(f"min must be below max, not {self.min:g} and {self.max:g}")

    @property
    def edges(self) -> list[float]:
        ratio = self.max / self.min
        return [*(self.min * ratio ** (step / self.bins) for step in range(self.bins)), self.max]

    def within(self, bounds: Range | None) -> list[int]:
        """The bins whose geometric centres lie between the bounds; all if there are none."""
        low, high = bounds or (self.min, self.max)
        edges = self.edges
        return [n for n in range(self.bins) if low**2 <= edges[n] * edges[n + 1] <= high**2]


class Fiducial(Settings):
    """The ξ = (r / r0)^−γ behind relative bias, J₃ weights and fits of fixed γ."""

    r0: float = Field(3.5, gt=0, le=100)
    gamma: float = Field(1.8, ge=1.1, le=2.9)


class ClusteringSample(Settings):
    """Galaxies whose clustering is measured: by default all, as a flux-limited sample."""

    volume_limited: float | None = Field(None, gt=0)
    """Keep the galaxies that could be seen all the way out to this redshift."""
    redshift: Range | None = None
    population: Name | None = None

    def _check(self) -> None:
        if self.volume_limited and self.redshift and self.redshift[1] != self.volume_limited:
            raise ValueError("redshift must end where the sample is volume_limited")


class CatalogueSettings(Settings):
    """The keys that decide a sample's galaxies and randoms."""

    where: str | None = None
    """A condition on the catalogue's rows, which must not depend on position."""
    randoms: float = Field(10.0, ge=1, le=1000)
    """Per galaxy."""
    radial: Radial = "selection_function"
    P: float = Field(0.0, ge=-20, le=20)
    """The randoms' density evolves as (1 + z)^P; with `jswml`, as 10^(0.4 P z)."""
    regions: int = Field(48, ge=8, le=1000)
    averages: list[str] = Field([], max_length=10)
    """Columns whose mean and scatter are tabulated for each sample."""


class CountSettings(Settings):
    """The keys that decide the pair counts."""

    rp: LogarithmicBins = LogarithmicBins()
    pi_max: Length = 40.0
    pi_bins: int = Field(10, ge=1, le=200)
    j3_weights: bool = True
    """For flux-limited samples."""
    fiducial: Fiducial = Fiducial()


class FitSettings(CountSettings):
    """The keys that decide what is made of the counts."""

    estimator: Literal["landy_szalay", "hamilton", "blanchard_alimi"] = "landy_szalay"
    errors: Literal["jackknife", "matched_jackknife", "bootstrap"] = "jackknife"
    fit_range: Range | None = None
    bias_scale: Length | None = None
    """The r_p of the relative bias; by default, the middle of the bins."""
    galaxy_bootstraps: int = Field(0, ge=0, le=10_000)
    """Replicates for the recipe of Wang & Rowan-Robinson (2010), reported beside the default."""

    def _check(self) -> None:
        fitted = len(self.rp.within(self.fit_range))
        if fitted < FEWEST_FITTED_BINS:
            raise ValueError(f"fit_range holds {fitted} bins of rp; a fit needs 3")
        if self.bias_scale and not self.rp.min <= self.bias_scale < self.rp.max:
            raise ValueError("bias_scale must lie within rp")
        if 0 < self.galaxy_bootstraps < fitted + 3:
            raise ValueError(f"a fit to {fitted} bins needs {fitted + 3} galaxy_bootstraps")


class ClusteringSettings(CatalogueSettings, FitSettings):
    samples: dict[Name, ClusteringSample] = Field(
        {"all": ClusteringSample()}, min_length=1, max_length=100
    )
    bias_ratios: dict[Name, Annotated[dict[Name, Name], Field(min_length=1)]] = Field(
        {}, max_length=20
    )
    """Each maps samples to those that divide them; the pairs are averaged."""
    shards: int = Field(1, ge=1, le=1000)
    """Jobs over which each sample's pairs are counted."""
    samples_per_job: int = Field(1, ge=1, le=100)
    """Small samples are counted sooner together, but are then recounted together too."""

    def _check(self) -> None:
        super()._check()
        for name in self.samples.keys() & RESERVED_NAMES:
            raise ValueError(f"{name!r} cannot name a sample")
        for pairs in self.bias_ratios.values():
            require_known("sample for bias_ratios", self.samples, *pairs, *pairs.values())
        fitted = len(self.rp.within(self.fit_range))
        if self.regions < fitted + 3:
            raise ValueError(f"a fit to {fitted} bins needs at least {fitted + 3} regions")
