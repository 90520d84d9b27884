"""The survey file's `jswml` block."""

from collections.abc import Iterator
from typing import Annotated

from pydantic import Field

from phistar.settings.base import File, Ignored, Range, Settings
from phistar.settings.luminosity import LuminosityRange, ReferenceLF
from phistar.settings.models import ModelName

LARGEST_EVOLUTION = 50.0

Cells = Annotated[int, Field(ge=5, le=200)]
Prior = tuple[float, Annotated[float, Field(gt=0)]]
"""The mean and the standard deviation of a Gaussian."""


class ReferenceDensity(Settings):
    """`jswml.reference_density`: a published overdensity Δ(z) to draw, from a table's columns."""

    label: str
    file: File
    redshift: str
    delta: str


class ScanSettings(Settings):
    """The keys of `analyses.jswml` that decide the solutions at each Q."""

    Q: Range | float = (-1.0, 3.0)
    """A range to search, or a value to hold."""
    Q_cells: Cells = 30
    redshift_bins: int = Field(65, ge=2, le=250)
    split: float | None = Field(None, gt=0)
    """Where the two slices of the LF–redshift method meet; by default, the median redshift."""
    regions: int = Field(24, ge=3, le=100)


class JswmlSettings(ScanSettings):
    """`analyses.jswml`: the joint fit of luminosity function, radial density and evolution.

    Density goes as 10^(0.4 P z), and `Q` is the rate of the survey's `evolution`. `range` is in mag
    or log₁₀(νL_ν/L☉), `solar_magnitude` in mag, and `clustering_variance` (4πJ₃) in Mpc³.
    """

    P: Range | float = (-3.0, 6.0)
    P_cells: Cells = 25
    clustering_variance: float | None = Field(None, ge=0)
    """4πJ₃ in Mpc³; by default, it is fitted to the scatter of Δ."""
    P_prior: Prior | None = None
    """Of the mean-probability method; by default, the LF–redshift method's value ± 1."""
    Q_prior: Prior | None = None
    range: LuminosityRange | None = None
    """Of the luminosity function; by default, that of the galaxies."""
    bins: int | None = Field(None, ge=2, le=500)
    models: list[ModelName] | None = None
    """By default, both Schechter forms for magnitudes, and Saunders's for fluxes."""
    slices: int = Field(5, ge=1, le=20)
    compare_uncapped: bool = False
    compare_jackknife_variances: bool = False
    solar_magnitude: float | None = Field(None, ge=-10, le=30)
    references: dict[str, ReferenceLF] = Field({}, max_length=6)
    reference_density: ReferenceDensity | None = None

    def _check(self) -> None:
        for name, given in (("P", self.P), ("Q", self.Q)):
            if max(map(abs, given if isinstance(given, tuple) else [given])) > LARGEST_EVOLUTION:
                raise ValueError(f"{name} must lie within ±{LARGEST_EVOLUTION:g}")

    def _ignored(self) -> Iterator[Ignored]:
        held = [name for name in "PQ" if not isinstance(getattr(self, name), tuple)]
        for name in held:
            yield from self.ignoring([f"{name}_cells", f"{name}_prior"], f"when {name} is held")
        if len(held) == 2:
            yield from self.ignoring(["compare_jackknife_variances"], "when P and Q are held")
