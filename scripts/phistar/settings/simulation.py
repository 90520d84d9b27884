"""The survey file's `simulation` block: the galaxies that a simulated survey observes."""

from typing import Any, Literal

from pydantic import Field

from phistar.settings.base import Name, Range, Settings
from phistar.settings.corrections import KCorrection
from phistar.settings.hrs_simulation import HrsSimulation
from phistar.settings.measurements import HIGHEST_REDSHIFT, EvolutionSettings

DEEPEST_CLUSTERING = 0.5
_MODEL_KEYS = {
    "schechter": {"log_phi_star"},
    "double_schechter": {"log_phi_star", "alpha_2", "log_phi_star_2"},
    "saunders": {"sigma", "C"},
}


class InputLuminosityFunction(Settings):
    """Parameters under the names that a fit reports, in the survey's H0."""

    model: Literal["schechter", "double_schechter", "saunders"]
    alpha: float = Field(ge=-5, le=5)
    M_star: float | None = None
    log_L_star: float | None = None
    log_phi_star: float | None = Field(None, le=10)
    alpha_2: float | None = Field(None, ge=-5, le=5)
    log_phi_star_2: float | None = Field(None, le=10)
    sigma: float | None = Field(None, gt=0, le=2)
    C: float | None = Field(None, gt=0)
    range: Range | None = None
    """No galaxy lies outside these absolute magnitudes or log luminosities."""

    def _check(self) -> None:
        needed = _MODEL_KEYS[self.model] | {"alpha"}
        if set(self.parameters) not in (needed | {"M_star"}, needed | {"log_L_star"}):
            names = ", ".join(sorted(needed))
            raise ValueError(f"a {self.model} function takes M_star or log_L_star, and {names}")

    @property
    def parameters(self) -> dict[str, float]:
        return self.model_dump(exclude={"model", "range"}, exclude_none=True)


class InputDensityEvolution(Settings):
    """Density ∝ (1 + z)^P (power) or 10^(0.4 P z) (exponential); φ is given at z = pivot."""

    P: float = Field(0.0, ge=-30, le=30)
    law: Literal["power", "exponential"] = "power"
    pivot: float = Field(0.0, ge=0, le=HIGHEST_REDSHIFT)

    def follows(self, law: str) -> bool:
        return self.law == law or not self.P

    def factor(self, redshift: Any) -> Any:
        """The comoving density at a redshift, or an array of them, over that at the pivot."""
        if self.law == "power":
            return ((1 + redshift) / (1 + self.pivot)) ** self.P
        return 10 ** (0.4 * self.P * (redshift - self.pivot))


class GalaxyType(Settings):
    """One kind of galaxy. What it leaves out is taken from the block around it."""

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
        return 1.0 if self.bias is None else self.bias


class Shells(Settings):
    """Equal redshift bins, whose densities are lognormal with variance `volume` / their own."""

    bins: int = Field(65, ge=1, le=1000)
    volume: float = Field(30000.0, gt=0)


class Structure(Settings):
    """A void or a wall: a range of redshift whose density is this many times the mean."""

    redshift: Range
    density: float = Field(ge=0, le=1000)


class InputClustering(Settings):
    """ξ = (r / r0)^−γ out to the redshift `depth`, and random velocities in km/s."""

    r0: float = Field(ge=1, le=20)
    gamma: float = Field(1.8, ge=1.2, le=2.6)
    velocity_dispersion: float = Field(0.0, ge=0, le=2000)
    depth: float = Field(0.2, gt=0, le=DEEPEST_CLUSTERING)


class MissingRedshifts(Settings):
    """The fraction of sources without a redshift, ∝ flux^−slope, and lower in the north."""

    share: float = Field(ge=0, le=0.3)
    flux_slope: float = Field(1.0, ge=0, le=3)
    sky_contrast: float = Field(0.0, ge=0, le=1)
    """The fraction varies as 1 − sky_contrast × sin b, with b the Galactic latitude."""


class PhotometricRedshifts(Settings):
    """The fraction of sources whose redshift has a Gaussian error in ln z."""

    share: float = Field(ge=0, le=0.7)
    relative_error: float = Field(gt=0, le=1)


class SimulationSettings(GalaxyType):
    types: dict[Name, GalaxyType] = Field({}, max_length=32)
    scatter: float = Field(0.0, ge=0, le=1)
    """The photometric error, in magnitudes, or in dex for a survey selected by flux."""
    shells: Shells | None = None
    structures: list[Structure] = Field([], max_length=100)
    clustering: InputClustering | None = None
    missing_redshifts: MissingRedshifts | None = None
    photometric_redshifts: PhotometricRedshifts | None = None
    truth: dict[str, float] = {}
    """Further inputs, by their path in summary.json."""
    hrs: HrsSimulation | None = None

    def _check(self) -> None:
        for name, kind in self.galaxy_types.items():
            if kind.luminosity_function is None and self.hrs is None:
                raise ValueError(f"luminosity_function is required for {name} galaxies")

    @property
    def galaxy_types(self) -> dict[str, GalaxyType]:
        """Each type with what it inherits; one named `all` if none is listed."""
        shared = {key: getattr(self, key) for key in GalaxyType.model_fields}
        return {
            name: GalaxyType(**shared | {key: getattr(kind, key) for key in kind.given(*shared)})
            for name, kind in (self.types or {"all": GalaxyType()}).items()
        }
