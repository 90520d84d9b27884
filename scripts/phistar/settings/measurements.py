"""Survey-file blocks that say what was measured."""

from typing import Annotated, Any, Literal

from pydantic import Field, model_validator

from phistar.settings.base import Settings
from phistar.settings.units import Micron

LOWEST_REDSHIFT = 1e-5
HIGHEST_REDSHIFT = 20.0


class Column(Settings):
    """A column's name or an expression, and a unit that supplies or replaces the file's."""

    name: str
    unit: str | None = None

    shorthand = "name"


Angle = Column | Annotated[list[str], Field(min_length=2, max_length=4)]
"""One column, or the columns of a sexagesimal angle: [sign,] degrees or hours, minutes, seconds."""


class Columns(Settings):
    """`columns`: the column or expression that holds each quantity.

    Angles are in degrees or sexagesimal, unless a unit says otherwise, and magnitudes are in mag. A
    flux, a distance, or a redshift given as cz, needs a unit from the file or from its `unit`.
    """

    id: str | None = None
    ra: Angle | None = None
    dec: Angle | None = None
    glon: Column | None = None
    glat: Column | None = None
    redshift: Column | None = None
    distance: Column | None = None
    magnitude: str | None = None
    absolute_magnitude: str | None = None
    magnitude_error: str | None = None
    flux: Column | None = None
    flux_error: Column | None = None
    weight: str | None = None


class Band(Settings):
    """`band`: a `name` for labels, and the `wavelength` with its unit, as in `60 um`.

    That may be a frequency or an energy, under any of the three keys.
    """

    name: str | None = None
    wavelength: Micron | None = None
    luminosity_unit: str | None = None
    """For fluxes: a power gives νL_ν or the line's or band's L, and W/Hz gives L_ν."""

    shorthand = "name"

    @model_validator(mode="before")
    @classmethod
    def _from_other_axes(cls, block: Any) -> Any:
        if not isinstance(block, dict):
            return block
        axes = block.keys() & {"wavelength", "frequency", "energy"}
        if len(axes) > 1:
            raise ValueError(f"give one of {' and '.join(sorted(axes))}")
        return {"wavelength" if key in axes else key: value for key, value in block.items()}


class Quantity(Settings):
    """`quantity`: what is measured in place of the selection band's luminosity.

    With `log`, the `column` holds log₁₀ of a value in `unit`. With the unit `mag`, it holds an
    absolute magnitude. `error` is the 1σ error of the column's values, as they are written.
    """

    column: str
    log: bool = False
    unit: str | None = None
    label: str | None = None
    error: str | None = None
    evolves: bool | None = None
    """Whether it is corrected for the survey's `evolution`; by default, only a magnitude is."""
    complete: tuple[float | None, float | None] | None = None
    """Where the sample is known to be complete, in log₁₀ or mag; by default, that is measured."""

    shorthand = "column"

    def _check(self) -> None:
        low, high = self.complete or (None, None)
        if low is not None and high is not None and low >= high:
            raise ValueError(f"give the smaller end of `complete` first, not {[low, high]}")


class EvolutionSettings(Settings):
    """`evolution`: luminosity evolution about z = `pivot`, held fixed wherever it is not fitted.

    `linear`: brighter by Q (z − pivot) mag. `lookback`: L ∝ exp(Q H0 t), at look-back time t.
    """

    Q: float = Field(0.0, ge=-20, le=20)
    pivot: float = Field(0.0, ge=0, le=HIGHEST_REDSHIFT)
    law: Literal["linear", "lookback"] = "linear"
