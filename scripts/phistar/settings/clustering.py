"""The survey file's `clustering` block. Lengths are comoving Mpc in the survey's H0."""

from collections.abc import Iterator
from typing import Annotated, Any, Literal

from pydantic import Discriminator, Field, Tag

from phistar.errors import require_known
from phistar.settings.base import Ignored, Name, Range, Settings
from phistar.settings.measurements import Column
from phistar.settings.power_law import PowerLawSettings
from phistar.settings.sky import Randoms

RESERVED_NAMES = ("bias_ratios", "bias_lines")
FEWEST_FITTED_BINS = 3

Length = Annotated[float, Field(ge=0.001, le=1000)]
EstimatorName = Literal["landy_szalay", "hamilton", "blanchard_alimi"]
ErrorMethod = Literal["jackknife", "matched_jackknife", "bootstrap"]
Radial = Literal["selection_function", "luminosity_function", "jswml", "observed"]


class LogarithmicBins(Settings):
    """`clustering.rp`: logarithmic bins of projected separation, `min` to `max` in comoving Mpc."""

    min: Length = 0.5
    max: Length = 20.0
    bins: int = Field(8, ge=FEWEST_FITTED_BINS, le=100)

    def _check(self) -> None:
        if self.min >= self.max:
            raise ValueError(f"min must be below max, not {self.min:g} and {self.max:g}")

    @property
    def edges(self) -> list[float]:
        """The `bins` + 1 edges, in Mpc."""
        ratio = self.max / self.min
        return [*(self.min * ratio ** (step / self.bins) for step in range(self.bins)), self.max]

    def within(self, bounds: Range | None) -> list[int]:
        """The indices of the bins with geometric centres within `bounds` (Mpc); None is all."""
        low, high = bounds or (self.min, self.max)
        edges = self.edges
        return [n for n in range(self.bins) if low**2 <= edges[n] * edges[n + 1] <= high**2]


class SeparationBins(LogarithmicBins):
    """`clustering.s`: bins of the separation in redshift space, in Mpc, and of μ from 0 to 1."""

    linear: bool = False
    mu_bins: int = Field(20, ge=5, le=200)

    @property
    def edges(self) -> list[float]:
        """The `bins` + 1 edges of s, in Mpc."""
        step = (self.max - self.min) / self.bins
        even = [*(self.min + step * place for place in range(self.bins)), self.max]
        return even if self.linear else super().edges


class RandomCatalogue(Randoms):
    """`randoms` as the user's own table. Without `redshift`, it gives only places on the sky."""

    redshift: Column | None = None
    weight: str | None = None


def _kind_of_randoms(given: Any) -> str:
    return "(file)" if isinstance(given, dict | RandomCatalogue) else "(number)"


RandomsChoice = Annotated[
    Annotated[float, Field(ge=1, le=1000), Tag("(number)")]
    | Annotated[RandomCatalogue, Tag("(file)")],
    Discriminator(_kind_of_randoms),
]
"""The number of randoms per galaxy, or a catalogue of them."""


class Partner(Settings):
    """A sample's `cross`: all galaxies in its redshift range, or a `population` of them."""

    population: Name | None = None

    shorthand = "population"


class Fiducial(Settings):
    """`clustering.fiducial`: ξ = (r / r0)^−γ, with `r0` in comoving Mpc.

    It serves relative bias, J₃ weights and fits of fixed γ.
    """

    r0: float = Field(3.5, gt=0, le=100)
    gamma: float = Field(1.8, ge=1.1, le=2.9)


class ClusteringSample(Settings):
    """An entry of `clustering.samples`: by default all galaxies, as a flux-limited sample.

    `volume_limited` is the redshift out to which every galaxy that is kept must be visible.
    """

    volume_limited: float | None = Field(None, gt=0)
    """Keep the galaxies that could be seen all the way out to this redshift."""
    redshift: Range | None = None
    population: Name | None = None
    cross: Partner | None = None
    """The galaxies with which to cross-correlate it."""

    @property
    def populations(self) -> list[str | None]:
        """Its own population, and then any partner's. None is the whole survey."""
        return [self.population, *([self.cross.population] if self.cross else [])]

    def _check(self) -> None:
        if self.volume_limited and self.redshift and self.redshift[1] != self.volume_limited:
            raise ValueError("redshift must end where the sample is volume_limited")


class CatalogueSettings(Settings):
    """The keys of `analyses.clustering` that decide a sample's galaxies and randoms."""

    where: str | None = None
    """A condition on the catalogue's rows, which must not depend on position."""
    randoms: RandomsChoice = 10.0
    radial: Radial = "selection_function"
    P: float = Field(0.0, ge=-20, le=20)
    """The randoms' density evolves as (1 + z)^P; with `jswml`, as 10^(0.4 P z)."""
    regions: int = Field(48, ge=8, le=1000)
    averages: list[str] = Field([], max_length=10)
    """Columns whose mean and scatter are tabulated for each sample."""

    @property
    def has_redshifts(self) -> bool:
        """Whether the user's own randoms have redshifts."""
        return isinstance(self.randoms, RandomCatalogue) and self.randoms.redshift is not None

    def takes_given_redshifts(self, choice: ClusteringSample) -> bool:
        """Whether the randoms' own redshifts suit a sample: they describe all galaxies."""
        return self.has_redshifts and not (choice.volume_limited or choice.population)

    def _ignored(self) -> Iterator[Ignored]:
        if self.radial == "observed":
            yield from self.ignoring(["P"], "with `radial: observed`")


class CountSettings(Settings):
    """The keys of `analyses.clustering` that decide the pair counts; `pi_max` is in Mpc."""

    rp: LogarithmicBins = LogarithmicBins()
    pi_max: Length = 40.0
    pi_bins: int = Field(10, ge=1, le=200)
    j3_weights: bool = True
    """Whether flux-limited samples take the minimum-variance weights 1 / (1 + 4π n J₃)."""
    fiducial: Fiducial = Fiducial()
    split_randoms: bool = True
    """Whether RR is counted only within parts of the randoms that are as large as the sample."""


class FitSettings(CountSettings, PowerLawSettings):
    """The keys of `analyses.clustering` that decide w_p, its errors and its fit.

    `bias_scale` is a value of r_p, in Mpc.
    """

    estimator: EstimatorName = "landy_szalay"
    errors: ErrorMethod = "jackknife"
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
    """`analyses.clustering`: the projected correlation function w_p(r_p), and power-law fits.

    `rp`, `pi_max`, `fit_range` and `bias_scale` are in comoving Mpc at the survey's H0, and
    `randoms` is the number per galaxy, or a catalogue.
    """

    samples: dict[Name, ClusteringSample] = Field(
        {"all": ClusteringSample()}, min_length=1, max_length=100
    )
    bias_ratios: dict[Name, Annotated[dict[Name, Name], Field(min_length=1)]] = Field(
        {}, max_length=20
    )
    """Each maps numerator samples to denominator samples; the ratios of its pairs are averaged."""
    s: SeparationBins | None = None
    """If given, ξ(s, μ), ξ(s) and the multipoles are measured too."""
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

    def samples_of(self, population: str | None) -> dict[str, ClusteringSample]:
        """A `population` that inherits the block leaves out the samples of other populations."""
        samples = self.samples.items()
        return {name: each for name, each in samples if not (population and any(each.populations))}

    def _ignored(self) -> Iterator[Ignored]:
        yield from super()._ignored()
        choices = [*self.samples.values()]
        choices += [
            ClusteringSample(population=each.cross.population) for each in choices if each.cross
        ]
        if all(map(self.takes_given_redshifts, choices)):
            yield from self.ignoring(["radial", "P"], "when the randoms have their own redshifts")
        elif self.has_redshifts and not any(map(self.takes_given_redshifts, choices)):
            yield Ignored("randoms.redshift", "for populations and volume-limited samples")
