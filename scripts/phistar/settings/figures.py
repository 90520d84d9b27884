"""The survey file's `figures` block."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, PlainSerializer, ValidationInfo

from phistar.settings.base import File, Ignored, Name, Settings, from_here, locate
from phistar.settings.measurements import Column


def _name_or_file(style: Any, info: ValidationInfo) -> Any:
    return locate(style, info) if str(style).endswith(".mplstyle") else style


def _written(style: str | Path) -> str:
    return from_here(style) if isinstance(style, Path) else style


Style = Annotated[
    str | Path, BeforeValidator(_name_or_file), PlainSerializer(_written, when_used="json")
]


class Overlay(Settings):
    """An entry of `figures.overlay`: published points to draw on the figure of an `analysis`.

    `x` and `y` are columns of the table `file`. Each has a unit, from the file or from its `unit`;
    `dex(solMass)` is log₁₀ of a mass. As for `references`, they are quoted for `H0` in km/s/Mpc.
    """

    analysis: Literal["luminosity_function", "jswml", "clustering", "angular_clustering"]
    population: Name | None = None
    """The population whose figure gets the points; by default, the whole sample's."""
    sample: Name | None = None
    """The clustering sample whose panel gets them; by default, every panel."""
    file: File
    table: str | None = None
    where: str | None = None
    """A condition on the file's rows."""
    x: Column
    y: Column
    error: str | tuple[str, str] | None = None
    """The 1σ error of `y` as that is written; or the errors below and above it."""
    H0: float | None = Field(None, ge=10, le=200)

    def _check(self) -> None:
        if self.H0 is None and self.analysis != "angular_clustering":
            raise ValueError("give the H0 for which the points are quoted: 100 if they are in h")

    def _ignored(self) -> Iterator[Ignored]:
        if self.analysis == "angular_clustering":
            yield from self.ignoring(["H0"], "on an angular correlation function")
        if self.analysis != "clustering":
            yield from self.ignoring(["sample"], "unless the analysis is clustering")


class FigureSettings(Settings):
    """`figures`: how they look, and what is drawn over them. No result depends on these keys."""

    style: Style | None = None
    """A style that matplotlib names, or a .mplstyle file."""
    header: bool = True
    """Whether a line states the survey, band and cosmology. A simulation is marked regardless."""
    overlay: dict[str, Overlay] = Field({}, max_length=20)
    """Published points, by their label."""

    def overlaid_on(self, analysis: str, population: str | None) -> dict[str, Overlay]:
        """The entries of `overlay` for one `analysis` of a `population`, or of the whole sample."""
        return {
            label: each
            for label, each in self.overlay.items()
            if (each.analysis, each.population) == (analysis, population)
        }
