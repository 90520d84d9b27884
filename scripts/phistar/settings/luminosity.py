"""The survey file's `luminosity_function`, `density_evolution` and `selection_function` blocks."""

import re
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field

from phistar.models.standard import model_from_user
from phistar.settings.base import Range, Settings
from phistar.settings.models import ModelChoice, ModelName, OwnModelSettings, PosteriorChoice

Rate = Annotated[float, Field(ge=-20, le=20)]
Slices = Annotated[list[Range], Field(max_length=20)]
WIDEST_RANGE = 50


def _logarithmic(bounds: tuple[float, float]) -> tuple[float, float]:
    if bounds[1] - bounds[0] > WIDEST_RANGE:
        raise ValueError("range is in absolute magnitudes, or in log10 of the luminosity")
    return bounds


LuminosityRange = Annotated[Range, AfterValidator(_logarithmic)]


class RedshiftAnalysis(Settings):
    """The keys common to analyses of a redshift range that have jackknife errors."""

    redshift: Range | None = None
    """A part of the survey's redshift range; by default, all of it."""
    regions: int = Field(32, ge=2, le=1000)
    """Equal-area regions for jackknife errors."""


class ReferenceLF(Settings):
    """An entry of `references`: a published luminosity function to draw.

    `parameters` are named as a fit reports them, and quoted for `H0` in km/s/Mpc.
    """

    model: ModelName
    H0: float | None = Field(None, ge=10, le=200)
    """The H0 for which the parameters are quoted; by default, the survey's."""
    parameters: dict[str, float]

    def _check(self) -> None:
        model_from_user(self.model, self.parameters)


class PhotometricRedshifts(Settings):
    """`luminosity_function.photometric_redshifts`: a Monte Carlo test of redshift errors.

    Galaxies that meet `where` get Gaussian errors in z, of standard deviation `sigma`.
    """

    where: str
    """The condition that a galaxy's redshift is photometric."""
    sigma: float = Field(gt=0, le=1)
    realisations: int = Field(100, ge=2, le=100_000)


class LuminosityFunctionSettings(RedshiftAnalysis):
    """`analyses.luminosity_function`: the 1/Vmax, SWML and STY estimates.

    `range` is in mag or log₁₀(νL_ν/L☉), and `solar_magnitude` in mag. `Q` and `P` are the rates of
    luminosity evolution and of density evolution (1 + z)^P for which to correct.
    """

    model: ModelChoice | None = None
    """A name or an expression. By default Schechter's for magnitudes, and Saunders' for fluxes."""
    compare: Annotated[list[ModelName], Field(max_length=10)] | bool = False
    """Other models to rank against it; `true` takes all."""
    evolving: dict[str, Annotated[int, Field(ge=0, le=5)]] = {}
    """For each parameter that evolves, the order of its polynomial in z − `evolution.pivot`."""
    posterior: PosteriorChoice = None
    range: LuminosityRange | None = None
    """Of absolute magnitude or log luminosity, for the bins and the fit."""
    bins: int | None = Field(None, ge=2, le=500)
    fixed: dict[str, float] = {}
    normalisation: Literal["counts", "vmax"] = "counts"
    Q: Rate | None = None
    """Replaces the survey's luminosity evolution."""
    P: Rate = 0.0
    """A density evolution (1 + z)^P to divide out."""
    slices: Slices | None = None
    """Redshift slices with no correction for evolution; by default, three of equal count."""
    corrected_slices: Slices = []
    fit_slices: bool = True
    """Whether the stated slices get parametric fits as well as bins."""
    shared: list[str] = []
    """Parameters that take one value in all the slices."""
    density_range: LuminosityRange | None = None
    """That of every integrated density; by default, that of the whole sample's bins."""
    solar_magnitude: float | None = Field(None, ge=-10, le=30)
    photometric_redshifts: PhotometricRedshifts | None = None
    references: dict[str, ReferenceLF] = Field({}, max_length=6)

    def _check(self) -> None:
        if self.shared and not self.has_slices:
            raise ValueError("shared needs `slices` or `corrected_slices` that are fitted")
        if self.normalisation == "vmax" and isinstance(self.model, OwnModelSettings):
            raise ValueError("normalisation: vmax needs a named model, whose amplitude is known")

    @property
    def has_slices(self) -> bool:
        """Whether slices are stated, and are to be fitted."""
        return self.fit_slices and bool(self.slices or self.corrected_slices)

    @property
    def model_evolves(self) -> bool:
        """Whether the model is an expression in z."""
        return isinstance(self.model, OwnModelSettings) and self.model.evolves

    @property
    def evolves(self) -> bool:
        """Whether φ(x, z) is to be fitted."""
        return bool(self.evolving) or self.model_evolves

    @property
    def with_usual_model(self) -> Self:
        """These settings, with the default model and nothing held."""
        return self.model_copy(update={"model": None, "fixed": {}, "evolving": {}})

    @property
    def unevolving(self) -> Self:
        """The settings of the fits without evolution. An expression in z has no such form."""
        if self.model_evolves:
            return self.with_usual_model
        # The second slope and amplitude of a double Schechter function only look like coefficients.
        twins = ("alpha_2", "log_phi_star_2") if self.model == "double_schechter" else ()
        own = self.model.parameters if isinstance(self.model, OwnModelSettings) else twins
        fixed = {
            name: value
            for name, value in self.fixed.items()
            if name in own or re.sub(r"_z?\d$", "", name) not in self.evolving.keys() - {name}
        }
        return self.model_copy(update={"fixed": fixed, "evolving": {}})


class DensityEvolutionSettings(RedshiftAnalysis):
    """`analyses.density_evolution`: fits of pure density or pure luminosity evolution."""

    slices: Slices = []
    """Further redshift ranges to fit."""
    other_Om0: list[Annotated[float, Field(gt=0, le=1)]] = Field([], max_length=10)
    """Further flat cosmologies in which to fit; 1 is Einstein–de Sitter."""


class ReferenceSelection(Settings):
    """An entry of `selection_function.references`: a published selection function to draw.

    S = ψ z^−α [1 + (z/z*)^γ]^(−β/γ), as in Eq. 16 of Wang & Rowan-Robinson (2010), with ψ in Mpc⁻³
    for this `H0` in km/s/Mpc.
    """

    H0: float = Field(ge=10, le=200)
    psi: float = Field(gt=0)
    alpha: float
    beta: float
    gamma: float = Field(gt=0)
    z_star: float = Field(gt=0)


class SelectionFunctionSettings(RedshiftAnalysis):
    """`analyses.selection_function`: a stepwise S(z) in `bins` of ln z, and a parametric fit."""

    P: Rate = 0.0
    """The density evolution (1 + z)^P that is assumed."""
    bins: int = Field(40, ge=5, le=500)
    references: dict[str, ReferenceSelection] = Field({}, max_length=6)
