"""A catalogue's columns, handed out as plain arrays in known units."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import NDArray

from phistar.arrays import Flags, Floats, Integers
from phistar.errors import PhistarError, suggestion
from phistar.survey import cells
from phistar.survey.expressions import evaluate

if TYPE_CHECKING:
    from phistar.survey.settings.measurements import Angle, Column

MAX_ROWS = 20_000_000
NULL_CODES = (-99, -99.9, -99.99, -99.999, -999, -999.9, -999.99, -9999, -9999.9, -99999)
_UNIT_SPELLINGS = {
    "degrees": "deg",
    "degree": "deg",
    "h": "hourangle",
    "hour": "hourangle",
    "hours": "hourangle",
    "h:m:s": "hourangle",
    "d:m:s": "deg",
    "km/sec": "km/s",
}


@dataclass(frozen=True, eq=False)
class Catalogue:
    """Columns by name, in any letter case. `source` names the file in messages."""

    columns: dict[str, NDArray[Any]]
    units: dict[str, str] = field(default_factory=dict)
    source: str = "the catalogue"
    null_values: tuple[float, ...] = NULL_CODES

    @classmethod
    def of(cls, table: Any, source: str = "the catalogue") -> Self:
        """From a mapping of arrays, an astropy table, a DataFrame or a structured array."""
        if isinstance(table, cls):
            return table
        names = table.dtype.names if isinstance(table, np.ndarray) else list(table.keys())
        lengths = {len(table[name]) for name in names}
        if len(lengths) != 1:
            raise PhistarError(f"{source}: the columns differ in length, or there are none")
        if max(lengths) > MAX_ROWS:
            raise PhistarError(f"{source} has {max(lengths):,} rows; the limit is {MAX_ROWS:,}")
        units = {name: getattr(table[name], "unit", None) for name in names}
        return cls(
            {str(name).strip(): _plain_array(table[name]) for name in names},
            {str(name).strip(): str(unit) for name, unit in units.items() if str(unit or "")},
            source,
        )

    def __len__(self) -> int:
        return len(next(iter(self.columns.values())))

    def __contains__(self, name: str) -> bool:
        return bool(self._matches(name))

    def subset(self, chosen: Flags | Integers) -> Self:
        return replace(self, columns={name: array[chosen] for name, array in self.columns.items()})

    def with_columns(self, added: Mapping[str, NDArray[Any]]) -> Self:
        return replace(self, columns={**self.columns, **added})

    def text(self, name: str) -> cells.Texts:
        return np.strings.strip(self._column(name).astype(str))

    def numbers(self, name: str) -> Floats:
        """A column as float64, with NaN for every kind of null."""
        values = self._floats(name)
        # A code such as -99.9 is matched in single precision, in which it may have been stored.
        with np.errstate(over="ignore"):
            is_null = np.isin(values.astype(np.float32), np.array(self.null_values, np.float32))
        return np.where(is_null | np.isinf(values), np.nan, values)

    def flags(self, name: str) -> Flags:
        with self._naming_cells(name):
            return cells.parse_flags(self.text(name))

    def where(self, condition: str) -> Flags:
        """The rows for which a condition such as `NQ >= 3` holds."""
        return evaluate(condition, self, condition=True)

    def compute(self, expression: str) -> Floats:
        """A column, or arithmetic on columns such as `G - R`."""
        if expression in self:
            return self.numbers(expression)
        return evaluate(expression, self, condition=False)

    def magnitudes(self, expression: str) -> Floats:
        """As `compute`, with NaN also for the 99 or 99.99 that stands for no detection."""
        magnitudes = self.compute(expression)
        return np.where(magnitudes < 90, magnitudes, np.nan)

    def unit_of(self, column: Column) -> str | None:
        """The declared unit, or else the file's."""
        unit = (column.unit or self.units.get(self._resolve(column.name), "")).strip(' "[]()')
        return _UNIT_SPELLINGS.get(unit.casefold(), unit) if unit.strip("-") else None

    def quantity(self, column: Column, unit: str, *, assumed: str | None = None) -> Floats:
        """A column converted to `unit`. Without a known unit it is in `assumed`, or refused."""
        known = self.unit_of(column) or assumed
        if known is None:
            cause = f"has no unit; declare it, as in {{name: {column.name}, unit: {unit}}}"
            raise self.fault(column.name, cause)
        if known == unit:
            return self.numbers(column.name)
        from astropy.units import Unit

        try:
            factor = float(Unit(known).to(unit))
        except ValueError:
            advice = f"declare its `unit`, which may be any multiple, as in '0.001 {unit}'"
            cause = f"is in {known!r}, which is no form of {unit}; {advice}"
            raise self.fault(column.name, cause) from None
        return self.numbers(column.name) * factor

    def positions(
        self, longitude: Angle, latitude: Angle, *, hours: bool = True
    ) -> tuple[Floats, Floats]:
        """Degrees. A sexagesimal longitude is in hours, if `hours` and no unit says otherwise."""
        angles = self._angle(longitude, hours=hours), self._angle(latitude, hours=False)
        for angle, column, limit in zip(angles, (longitude, latitude), (360, 90), strict=True):
            for row in np.flatnonzero(np.abs(angle) > limit)[:1]:
                name = column[0] if isinstance(column, list) else column.name
                raise self.fault(name, f"has {angle[row]:g}° in row {row + 1}, beyond ±{limit}°")
        return angles[0] % 360, angles[1]

    def fault(self, name: str, cause: str) -> PhistarError:
        return PhistarError(f"{self.source}: column {name!r} {cause}")

    def _angle(self, column: Angle, *, hours: bool) -> Floats:
        if isinstance(column, list):
            return self._angle_from_parts(column) * (15 if hours else 1)
        values = self._column(column.name)
        if values.dtype.kind == "U" and cells.is_sexagesimal(values):
            with self._naming_cells(column.name):
                in_degrees = column.unit is not None and self.unit_of(column) == "deg"
                return cells.parse_sexagesimal(values, hours=hours and not in_degrees)
        return self.quantity(column, "deg", assumed="deg")

    def _angle_from_parts(self, names: list[str]) -> Floats:
        signs = self.text(names[0])
        if np.isin(signs, ["+", "-", "−", ""]).all():
            negative, names = np.isin(signs, ["-", "−"]), names[1:]
        else:
            whole = self._floats(names[0])
            negative = np.signbit(whole)
            if self._column(names[0]).dtype.kind == "i" and negative.any() and not whole.all():
                raise self.fault(names[0], "holds integers, so -00 has lost its sign")
        parts = [np.abs(self.numbers(name)) / 60**place for place, name in enumerate(names)]
        angle: Floats = np.where(negative, -1, 1) * np.sum(parts, axis=0)
        return angle

    def _floats(self, name: str) -> Floats:
        values = self._column(name)
        if values.dtype == np.float32:
            return _as_written(values)
        if values.dtype.kind != "U":
            return values.astype(float, copy=False)
        with self._naming_cells(name):
            return cells.parse_numbers(values)

    @contextmanager
    def _naming_cells(self, name: str) -> Iterator[None]:
        try:
            yield
        except cells.CellError as error:
            cell = str(self._column(name)[error.row])
            raise self.fault(
                name, f"has {cell!r:.40} in row {error.row + 1}, which {error}"
            ) from None

    def _matches(self, name: str) -> list[str]:
        if name in self.columns:
            return [name]
        return [known for known in self.columns if known.casefold() == name.strip().casefold()]

    def _resolve(self, name: str) -> str:
        matches = self._matches(name)
        if not matches:
            raise self.fault(name, f"is not there. {suggestion(name, self.columns)}")
        if len(matches) > 1 or f"{matches[0]} (repeated)" in self.columns:
            raise self.fault(name, "is ambiguous: more than one column has that name")
        return matches[0]

    def _column(self, name: str) -> NDArray[Any]:
        values = self.columns[self._resolve(name)]
        if values.ndim != 1:
            raise self.fault(name, f"holds an array of shape {values.shape[1:]} in each row")
        return values


def _plain_array(column: Any) -> NDArray[Any]:
    """Native byte order, one dimension where possible, and NaN or "" in place of a mask."""
    missing = (
        column.isna().to_numpy() if hasattr(column, "isna") else getattr(column, "mask", False)
    )
    if getattr(getattr(column, "dtype", None), "kind", "") in "iu" and np.any(missing):
        # By way of objects, so that 64-bit ids never pass through floats.
        column = column.astype(object)
    values = np.asarray(getattr(column, "unmasked", column))
    if values.dtype.kind == "S":
        values = np.strings.decode(values, errors="replace")
    elif values.dtype.kind not in "biuf":
        values = values.astype(str)
    values = values.astype(values.dtype.newbyteorder("="))
    if np.any(missing):
        values = np.where(missing, "" if values.dtype.kind == "U" else np.nan, values)
    return values.reshape(len(values)) if values.size == len(values) else values


def _as_written(single: Floats) -> Floats:
    """Single precision as the decimal that it stood for, so that 19.8 passes a limit of 19.8."""
    exact = single.astype(float)
    with np.errstate(all="ignore"):
        scale = 10.0 ** (6 - np.floor(np.log10(np.abs(exact))))
        rounded = np.round(exact * scale) / scale
    return np.where(rounded.astype(np.float32) == single, rounded, exact)
