"""Angles in degrees, from decimal or sexagesimal columns."""

from typing import TYPE_CHECKING

import numpy as np

from phistar.arrays import Floats
from phistar.io import cells
from phistar.io.units import Unit

if TYPE_CHECKING:
    from phistar.io.catalogue import Catalogue
    from phistar.settings.measurements import Angle, Column

_DEGREES = Unit("deg")


def read_angle(rows: Catalogue, column: Angle, *, hours: bool, limit: float) -> Floats:
    """The angle that `column` gives for each of `rows`, in degrees; beyond ±`limit` it is refused.

    With `hours`, sexagesimal values are in hours, unless their unit or their text says degrees.
    """
    if isinstance(column, list):
        name, angle = column[0], _from_parts(rows, column) * (15 if hours else 1)
    else:
        name, angle = column.name, _from_column(rows, column, hours=hours)
    for row in np.flatnonzero(np.abs(angle) > limit)[:1]:
        raise rows.fault(
            name, f"has {angle[row]:g}° in row {rows.row_number(row)}, beyond ±{limit}°"
        )
    return angle


def _from_column(rows: Catalogue, column: Column, *, hours: bool) -> Floats:
    if reference := rows.reference(column.name):
        values = rows.read(reference)
        if values.dtype == cells.TEXT and cells.is_sexagesimal(values):
            in_degrees = Unit.parse(column.unit) == _DEGREES
            with rows.naming_cells(reference):
                return cells.parse_sexagesimal(values, hours=hours and not in_degrees)
    return rows.quantity(column, "deg", assumed=_DEGREES)


def _from_parts(rows: Catalogue, names: list[str]) -> Floats:
    """From the columns of [sign,] whole units, minutes and seconds."""
    first = rows.reference(names[0])
    stored = rows.read(first) if first else rows.numbers(names[0])
    if stored.dtype == cells.TEXT and set(stored.tolist()) <= {"+", "-", "−", ""}:
        negative, names = (stored == "-") | (stored == "−"), names[1:]
    else:
        whole = rows.read_floats(first) if first else stored
        negative = np.signbit(whole)
        if stored.dtype.kind == "i" and negative.any() and not whole.all():
            raise rows.fault(names[0], "holds integers, so -00 has lost its sign")
    parts = [np.abs(rows.numbers(name)) / 60**place for place, name in enumerate(names)]
    angle: Floats = np.where(negative, -1, 1) * np.sum(parts, axis=0)
    return angle
