"""The survey file's `simulation` block: the galaxies that a simulated survey observes."""

from collections.abc import Iterator
from typing import Any, Literal

from pydantic import Field

from phistar.models.standard import model_from_user
from phistar.settings.base import Ignored, Name, Range, Settings
from phistar.settings.corrections import KCorrection
from phistar.settings.hrs_simulation import HrsSimulation
from phistar.settings.measurements import HIGHEST_REDSHIFT, EvolutionSettings
from phistar.settings.models import ModelChoice

DEEPEST_CLUSTERING = 0.5


class InputLuminosityFunction(Settings):
    """`simulation.luminosity_function`: parameters as a fit reports them, at the survey's H0.

    `M_star` is in mag and `log_L_star` is log₁₀ L, or `log_x_star` in mocks of a quantity; `range`
    is in the survey's measure. `log_phi_star` is log₁₀(φ*/Mpc⁻³), and `C` is in Mpc⁻³ dex⁻¹.
    """

    model: ModelChoice
    """A name; or an expression without z, whose parameters take their `start`."""
    alpha: float | None = Field(None, ge=-5, le=5)
    beta: float | None = Field(None, ge=-15, le=10)
    M_star: float | None = None
    log_L_star: float | None = None
    log_x_star: float | None = None
    log_phi_star: float | None = Field(None, le=10)
    alpha_2: float | None = Field(None, ge=-5, le=5)
    log_phi_star_2: float | None = Field(None, le=10)
    sigma: float | None = Field(None, gt=0, le=2)
    C: float | None = Field(None, gt=0)
    range: Range | None = None
    """No galaxy lies outside these absolute magnitudes or log luminosities."""

    def _check(self) -> None:
        if isinstance(self.model, str):
            model_from_user(self.model, self.parameters)
        elif self.model.evolves or not self.range or self._beside_model:
            raise ValueError("an expression to simulate needs `range` alone beside it, and no z")

    @property
    def _beside_model(self) -> dict[str, float]:
        return self.model_dump(exclude={"model", "range"}, exclude_none=True)

    @property
    def parameters(self) -> dict[str, float]:
        """The model's parameters by name."""
        if isinstance(self.model, str):
            return self._beside_model
        return {name: each.start for name, each in self.model.parameters.items()}


class InputDensityEvolution(Settings):
    """`simulation.density_evolution`: (1 + z)^P (power), or 10^(0.4 P z) (exponential).

    The luminosity function is given at z = `pivot`.
    """

    P: float = Field(0.0, ge=-30, le=30)
    law: Literal["power", "exponential"] = "power"
    pivot: float = Field(0.0, ge=0, le=HIGHEST_REDSHIFT)

    def follows(self, law: str) -> bool:
        """Whether `law` describes this evolution, as either does when P = 0."""
        return self.law == law or not self.P

    def factor(self, redshift: Any) -> Any:
        """The comoving density at a redshift, or an array of them, over that at the pivot."""
        if self.law == "power":
            return ((1 + redshift) / (1 + self.pivot)) ** self.P
        return 10 ** (0.4 * self.P * (redshift - self.pivot))


class GalaxyType(Settings):
    """An entry of `simulation.types`. What it leaves out is taken from `simulation` itself.

    `k_scatter` is in mag per unit redshift, and `bias` is relative to `simulation.clustering`.
    """

    luminosity_function: InputLuminosityFunction | None = None
    density_evolution: InputDensityEvolution | None = None
    luminosity_evolution: EvolutionSettings | None = None
    k_correction: KCorrection | None = None
    """By default, the survey's own."""
    k_scatter: float | None = Field(None, ge=0, le=5)
    """Each galaxy adds s (z − pivot) to K(z), with s uniform and of this standard deviation."""
    bias: float | None = Field(None, ge=0, le=1)
    """The type's correlation function is bias² times that under `clustering`."""

    @property
    def relative_bias(self) -> float:
        """`bias`, or 1 if that is not given."""
        return 1.0 if self.bias is None else self.bias


class Shells(Settings):
    """`simulation.shells`: equal redshift bins with lognormal fluctuations in density.

    A bin of volume V has the variance `volume` / V, with both in Mpc³.
    """

    bins: int = Field(65, ge=1, le=1000)
    volume: float = Field(30000.0, gt=0)


class Structure(Settings):
    """An entry of `simulation.structures`: a void or a wall, of `density` times the mean."""

    redshift: Range
    density: float = Field(ge=0, le=1000)


class InputClustering(Settings):
    """`clustering` of a simulation or validation: clusters of galaxies with ξ = (r / r0)^−γ.

    `r0` is in comoving Mpc and `velocity_dispersion` in km/s. Clusters extend to z = `depth`.
    """

    r0: float = Field(ge=1, le=20)
    gamma: float = Field(1.8, ge=1.2, le=2.6)
    velocity_dispersion: float = Field(0.0, ge=0, le=2000)
    f_sigma8: float = Field(0.0, ge=0, le=1)
    """The amplitude of coherent infall. With any, the clusters trace a lognormal field."""
    depth: float = Field(0.2, gt=0, le=DEEPEST_CLUSTERING)


class MissingRedshifts(Settings):
    """`simulation.missing_redshifts`: `share` is the fraction of sources without a redshift.

    The chance goes as flux^−`flux_slope` × (1 − `sky_contrast` sin b), at Galactic latitude b.
    """

    share: float = Field(ge=0, le=0.3)
    flux_slope: float = Field(1.0, ge=0, le=3)
    sky_contrast: float = Field(0.0, ge=0, le=1)
    """The fraction varies as 1 − sky_contrast × sin b, with b the Galactic latitude."""


class InputPhotometricRedshifts(Settings):
    """`simulation.photometric_redshifts`: `share` is the fraction of sources with a photo-z.

    Their ln z has a Gaussian error, of standard deviation `relative_error`.
    """

    share: float = Field(ge=0, le=0.7)
    relative_error: float = Field(gt=0, le=1)


class SimulationSettings(GalaxyType):
    """`simulation`: the galaxies that a simulated survey observes, and its errors of measurement.

    `scatter` is in mag, or in dex for a survey selected by flux.
    """

    types: dict[Name, GalaxyType] = Field({}, max_length=32)
    scatter: float = Field(0.0, ge=0, le=1)
    """The photometric error, in magnitudes, or in dex for a survey selected by flux."""
    shells: Shells | None = None
    structures: list[Structure] = Field([], max_length=100)
    clustering: InputClustering | None = None
    missing_redshifts: MissingRedshifts | None = None
    photometric_redshifts: InputPhotometricRedshifts | None = None
    truth: dict[str, float] = {}
    """Further inputs, by their path in summary.json."""
    hrs: HrsSimulation | None = None

    def _check(self) -> None:
        for name, kind in self.galaxy_types.items():
            if kind.luminosity_function is None and self.hrs is None:
                raise ValueError(f"luminosity_function is required for {name} galaxies")

    def _ignored(self) -> Iterator[Ignored]:
        if self.hrs:
            yield from self.ignoring(self.keys_but("hrs"), "beside `hrs`")
        replaced = self.replaced_in(self.galaxy_types.values(), GalaxyType.model_fields)
        yield from self.ignoring(replaced, "when every type has its own")
        listed = {f"types.{name}.": kind for name, kind in self.types.items()}
        for place, kind in {"": self, **listed}.items():
            if kind.relative_bias != 1 and not self.clustering:
                yield Ignored(f"{place}bias", "without simulation.clustering")

    @property
    def galaxy_types(self) -> dict[str, GalaxyType]:
        """Each type with what it inherits; one named `all` if none is listed."""
        shared = {key: getattr(self, key) for key in GalaxyType.model_fields}
        return {
            name: GalaxyType(**shared | {key: getattr(kind, key) for key in kind.given(*shared)})
            for name, kind in (self.types or {"all": GalaxyType()}).items()
        }
