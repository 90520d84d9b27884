"""Published points, converted to a survey's units and H₀."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from phistar.arrays import Floats
from phistar.errors import PhistarError
from phistar.io.units import Unit
from phistar.survey.scale import Scale

if TYPE_CHECKING:
    from phistar.io.catalogue import Catalogue
    from phistar.settings.figures import Overlay
    from phistar.settings.measurements import Column

_UNITS = {"clustering": ("Mpc", "Mpc"), "angular_clustering": ("deg", "")}


@dataclass(frozen=True)
class PublishedPoints:
    """Points to draw beside a result, in the survey's H₀.

    Attributes
    ----------
    x
        `log_luminosity`, r_p in Mpc, or θ in degrees.
    y, low, high
        φ in Mpc⁻³ dex⁻¹, w_p in Mpc, or w; and the ends of its error bar.
    sample
        The clustering sample that they are compared with, if one is named.
    """

    x: Floats
    y: Floats
    low: Floats
    high: Floats
    sample: str | None = None


type Overlays = Mapping[str, PublishedPoints]


def read_points(
    label: str, overlay: Overlay, hubble: float, scale: Scale | None = None
) -> PublishedPoints:
    """The points of the `overlay` with this `label`, for H₀ = `hubble`.

    `scale` is the measure of a luminosity function; without it, x keeps the file's unit. Rows with
    no x, or no positive y, are left out, as a logarithmic axis cannot show them.

    Raises
    ------
    PhistarError
        If the file cannot be read, a unit is missing or of the wrong kind, or no row is left.
    """
    try:
        with np.errstate(all="ignore"):
            x, y, low, high = _converted(label, overlay, hubble, scale)
        shown = np.isfinite(x) & np.isfinite(y) & (y > 0)
        if not shown.any():
            advice = "the unit of a logarithm is written dex(…)"
            raise PhistarError(f"{overlay.file.name} has no row with an x and y above 0; {advice}")
    except PhistarError as error:
        raise PhistarError(f"figures.overlay {label!r}: {error}") from None
    return PublishedPoints(x[shown], y[shown], low[shown], high[shown], overlay.sample)


def _converted(label: str, overlay: Overlay, hubble: float, scale: Scale | None) -> list[Floats]:
    from phistar.analyses.luminosity_function.references import hubble_ratio
    from phistar.io.tables import read_catalogue

    errors = (overlay.error,) * 2 if isinstance(overlay.error, str) else overlay.error or ()
    named = [overlay.x.name, overlay.y.name, *errors, *filter(None, [overlay.where])]
    rows = read_catalogue(overlay.file, named, table=overlay.table)
    if overlay.where:
        rows = rows.subset(rows.where(overlay.where))
    ratio = hubble_ratio(label, overlay.H0, hubble, scale)
    if overlay.analysis in _UNITS:
        across, up = _UNITS[overlay.analysis]
        unit, factor = _unit(rows, overlay.x, across)
        x = unit.linear(rows.numbers(overlay.x.name)) * factor / ratio
        x, growth = np.where(x > 0, x, np.nan), 1 / ratio
    else:
        x = _log_luminosity(rows, overlay.x, scale) - 2 * np.log10(ratio)
        up, growth = "Mpc-3 dex-1", ratio**3
    unit, factor = _unit(rows, overlay.y, up)
    y = rows.numbers(overlay.y.name)
    # Tables give a lower error with either sign.
    below, above = [np.nan_to_num(np.abs(rows.numbers(each))) for each in errors] or (0, 0)
    return [x, *(unit.linear(each) * factor * growth for each in (y, y - below, y + above))]


def _log_luminosity(rows: Catalogue, column: Column, scale: Scale | None) -> Floats:
    stated = rows.unit_of(column) or Unit("mag")
    wanted = stated.name if scale is None else "mag" if scale.is_magnitude else scale.linear_unit
    unit, factor = _unit(rows, column, wanted)
    values = rows.numbers(column.name)
    if wanted == "mag":
        return -0.4 * factor * values
    return np.asarray((values if unit.is_log else np.log10(values)) + np.log10(factor))


def _unit(rows: Catalogue, column: Column, wanted: str) -> tuple[Unit, float]:
    """The stated unit of a `column`, and how many of the unit `wanted` make one of it."""
    unit = rows.unit_of(column) or (None if wanted else Unit(""))
    factor = unit and unit.factor_to(wanted)
    if not (unit and factor):
        found = f"is in {str(unit)!r}" if unit else "has no unit"
        forms = {"mag": "mag", "": "no unit, or dex for a logarithm"}.get(wanted)
        forms = forms or f"a unit like {wanted}, or dex({wanted}) for a logarithm, without h"
        raise rows.fault(column.name, f"{found}; this figure needs {forms}")
    return unit, abs(factor)  # to astropy, a magnitude is −0.4 dex
