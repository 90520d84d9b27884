"""Survey-file blocks that say what was measured, and within which limits."""

from typing import Annotated, Literal

from pydantic import Field

from phistar.settings.base import Range, Settings
from phistar.settings.units import Jansky, Micron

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
    flux, or a redshift given as cz, needs a unit from the file or from its `unit`.
    """

    id: str | None = None
    ra: Angle | None = None
    dec: Angle | None = None
    glon: Column | None = None
    glat: Column | None = None
    redshift: Column | None = None
    magnitude: str | None = None
    magnitude_error: str | None = None
    flux: Column | None = None
    flux_error: Column | None = None
    weight: str | None = None


class Limits(Settings):
    """`limits`: `magnitude` as [bright, faint] or `flux` as [faint, bright], and `redshift`.

    A flux has a unit, as in `0.3 Jy`. Both limits are inclusive, and the bright one may be null.
    The sample keeps near < z ≤ far.
    """

    magnitude: tuple[float | None, float] | None = None
    flux: tuple[Jansky, Jansky | None] | None = None
    redshift: Range

    def _check(self) -> None:
        if len(self.given("magnitude", "flux")) != 1:
            raise ValueError("give either magnitude or flux limits")
        low, high = self.magnitude or self.flux or (None, None)
        if low is not None and high is not None and low >= high:
            raise ValueError(f"give the smaller limit first, not {[low, high]}")
        if self.redshift[0] < 0 or self.redshift[1] > HIGHEST_REDSHIFT:
            raise ValueError(f"redshift limits lie in 0 to {HIGHEST_REDSHIFT:g}: give z, not cz")


class Band(Settings):
    """`band`: a `name` for labels, and the `wavelength` of νL_ν with its unit, as in `60 um`."""

    name: str | None = None
    wavelength: Micron | None = None


class EvolutionSettings(Settings):
    """`evolution`: luminosity evolution about z = `pivot`, held fixed wherever it is not fitted.

    `linear`: brighter by Q (z − pivot) mag. `lookback`: L ∝ exp(Q H0 t), at look-back time t.
    """

    Q: float = Field(0.0, ge=-20, le=20)
    pivot: float = Field(0.0, ge=0, le=HIGHEST_REDSHIFT)
    law: Literal["linear", "lookback"] = "linear"
