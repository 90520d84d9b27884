"""The survey file's `luminosity_function`, `density_evolution` and `selection_function` blocks."""

from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from phistar.settings.base import Range, Settings

ModelName = Literal["schechter", "double_schechter", "saunders"]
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

    model: ModelName | None = None
    """By default Schechter's for magnitudes, and Saunders' for fluxes."""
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
    solar_magnitude: float | None = Field(None, ge=-10, le=30)
    photometric_redshifts: PhotometricRedshifts | None = None
    references: dict[str, ReferenceLF] = Field({}, max_length=6)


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
