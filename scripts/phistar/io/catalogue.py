"""A catalogue's columns, handed out as plain arrays in known units.

Wherever a method takes a column's name, an expression over columns may stand.
"""

import ast
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from functools import partial, reduce
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import NDArray

from phistar.arrays import Flags, Floats, Integers
from phistar.display import Printed
from phistar.errors import PhistarError, suggestion
from phistar.io import cells
from phistar.io.angles import read_angle
from phistar.io.expressions import Evaluator, Reference, as_reference, parse, references, terms
from phistar.io.plain import as_written, plain_array
from phistar.io.stored import StoredTable, check_row_count, distinct
from phistar.io.units import Unit

if TYPE_CHECKING:
    from phistar.settings.measurements import Angle, Column

NULL_CODES = (-99, -99.9, -99.99, -99.999, -999, -999.9, -999.99, -9999, -9999.9, -99999)
# Columns that phistar adds, under names that no expression can use by accident.
ROW_NUMBERS, WEIGHTS = "(row)", "(weight)"
FAINTEST_MAGNITUDE = 90
"""A magnitude such as 99 or 99.99 stands for no detection."""


@dataclass(frozen=True, eq=False)
class Catalogue(Printed):
    """A table whose columns are read on demand, by name in any letter case or by expression.

    `read_catalogue` opens one from a file, and `Catalogue.of` wraps a table in memory.

    Attributes
    ----------
    columns
        The columns that have been read so far, as stored, and those that were added.
    units
        The unit of each column that has one, as the file spells it.
    source
        The file's name in messages.
    null_values
        The numbers that mean no value.
    stored, stored_rows
        The table from which columns are read, and the indices of these rows in it; None is all.
    tables
        All the tables of its file, until `for_columns` has chosen one.
    """

    columns: dict[str, NDArray[Any]]
    units: dict[str, str] = field(default_factory=dict)
    source: str = "the catalogue"
    null_values: tuple[float, ...] = NULL_CODES
    stored: StoredTable | None = None
    stored_rows: Integers | None = None
    tables: tuple[StoredTable, ...] = ()

    @classmethod
    def of(cls, table: Any, source: str = "the catalogue") -> Self:
        """Wrap a mapping of arrays, an astropy table, a DataFrame or a structured array.

        Units are kept, and `source` names the table in messages. A Catalogue is returned as it is.
        """
        if isinstance(table, cls):
            return table
        if any(getattr(getattr(table, "index", None), "names", ())):
            table = table.reset_index(allow_duplicates=True)
        keys = list(table.dtype.names if isinstance(table, np.ndarray) else table.keys())
        given = dict(zip(distinct(map(str, keys)), (table[key] for key in keys), strict=True))
        if len(set(map(len, given.values()))) != 1:
            raise PhistarError(f"{source}: the columns differ in length, or there are none")
        units = {name: str(getattr(column, "unit", None) or "") for name, column in given.items()}
        stored = StoredTable(list(given), partial(_pick, given))
        return cls({}, {name: unit for name, unit in units.items() if unit}, source, stored=stored)

    @property
    def names(self) -> list[str]:
        """The names of all columns, whether or not they have been read."""
        added = (name for name in self.columns if name not in (ROW_NUMBERS, WEIGHTS))
        return list(dict.fromkeys([*(self.stored.names if self.stored else ()), *added]))

    def __len__(self) -> int:
        if not self.columns:
            self.load(self.names[:1])
        return len(next(iter(self.columns.values())))

    def __contains__(self, name: str) -> bool:
        return bool(self._matches(name))

    def for_columns(self, expressions: Iterable[str], table: str | None = None) -> Self:
        """The file's table that has most columns of `expressions`, with those read in one pass.

        `table` picks one by its name, or by its place counted from 1.
        """
        expressions, tables = list(expressions), self.tables
        labels = [each.label or str(place) for place, each in enumerate(tables, 1)]
        options = [
            self
            if each is self.stored
            else replace(self, columns={}, units=each.units, stored=each)
            for each in tables
        ]
        if table and tables:
            spellings = enumerate(zip(labels, options, strict=True), 1)
            options = [
                option
                for place, (label, option) in spellings
                if table.casefold() in (str(place), label.casefold())
            ]
            if not options:
                raise PhistarError(
                    f"{self.source} has no table {table!r}. {suggestion(table, labels)}"
                )
        counts = [len(option._named(expressions)) for option in options]
        best = [
            option for option, count in zip(options, counts, strict=True) if count == max(counts)
        ]
        if len(best) > 1 and max(counts):
            raise PhistarError(
                f"{self.source} holds several tables with these columns ({', '.join(labels)}); "
                "join them, or choose one with `table`, by name or by its place counted from 1"
            )
        chosen = replace(best[0] if best and (table or max(counts)) else self, tables=())
        chosen.load(expressions)
        return chosen

    def load(self, expressions: Iterable[str]) -> None:
        """Read the columns that `expressions` use into `columns`, in one pass over the file."""
        wanted = [name for name in self._named(expressions) if name not in self.columns]
        if not wanted or self.stored is None:
            return
        # astropy may keep a column's mask in a column of its own.
        masks = [f"{name}.mask" for name in wanted if f"{name}.mask" in self.stored.names]
        found = self.stored.read(list(dict.fromkeys([*wanted, *masks])))
        for name in wanted:
            check_row_count(self.source, len(found[name]))
            values = plain_array(found[name], np.asarray(found.get(f"{name}.mask", False), bool))
            values = values if self.stored_rows is None else values[self.stored_rows]
            if self.columns and len(values) != len(self):
                raise self.fault(name, f"has {len(values)} rows, where others have {len(self)}")
            self.columns[name] = values

    def subset(self, chosen: Flags | Integers) -> Self:
        """The rows that are `chosen`, by flag or by index."""
        rows = np.arange(len(self)) if self.stored_rows is None else self.stored_rows
        columns = {name: array[chosen] for name, array in self.columns.items()}
        return replace(self, columns=columns, stored_rows=rows[chosen], tables=())

    @property
    def row_numbers(self) -> Integers:
        """Each row's place in its own table, counted from 1."""
        rows = np.arange(len(self)) if self.stored_rows is None else self.stored_rows
        return self.columns.get(ROW_NUMBERS, rows + 1)

    def with_columns(self, added: Mapping[str, NDArray[Any]]) -> Self:
        """This catalogue with the `added` columns, which replace any of the same names."""
        return replace(self, columns={**self.columns, **added}, tables=())

    def text(self, expression: str) -> cells.Texts:
        """`expression` as stripped text, with "" for a null. Whole numbers keep all digits."""
        if column := self.reference(expression):
            return self.read_text(column)
        words = [
            "" if number != number else str(int(number) if number % 1 == 0 else number)
            for number in self._evaluate(expression, Evaluator(self).value).tolist()
        ]
        return np.array(words, dtype=cells.TEXT)

    def numbers(self, expression: str) -> Floats:
        """`expression` as float64, with no change of unit, and with NaN for every kind of null."""
        if column := self.reference(expression):
            return self._without_nulls(self.read_floats(column))
        return self._evaluate(expression, Evaluator(self).value).astype(float)

    def where(self, condition: str) -> Flags:
        """Whether `condition`, a flag or a test such as `NQ >= 3`, holds in each row."""
        return np.asarray(self._evaluate(condition, Evaluator(self).truth) == 1)

    def linear(self, expression: str) -> Floats:
        """As `numbers`, but 10^x for a column whose unit says that it is a logarithm."""
        column = self.reference(expression)
        unit = column and self._stated_unit(column)
        return unit.linear(self.numbers(expression)) if unit else self.numbers(expression)

    def magnitudes(self, expression: str) -> Floats:
        """`expression` in mag, whatever multiple the file uses; NaN also for 90 mag or more."""
        tree = self._tree(expression)
        constants = {node.value for node in ast.walk(tree) if isinstance(node, ast.Constant)}
        added = terms(tree) or []

        def convert(column: Reference, values: Floats) -> Floats:
            unit = self._stated_unit(column)
            if unit and column in added and unit.name.endswith("Jy"):
                raise self.fault(str(column), f"is in {unit}, so it is a flux and no magnitude")
            factor = abs(unit.factor_to("mag") or 1) if unit and "mag" in unit.name else 1
            # In `ERROR / 1000` the user has converted already.
            values = values * (1 if constants & {factor, round(1 / factor)} else factor)
            return np.where(values < FAINTEST_MAGNITUDE, values, np.nan) if added else values

        magnitudes = self._evaluate(expression, Evaluator(self, convert).value).astype(float)
        return np.where(magnitudes < FAINTEST_MAGNITUDE, magnitudes, np.nan)

    def unit_of(self, column: Column) -> Unit | None:
        """The declared unit of `column`, or else the file's. A sum has that of its first column."""
        if column.unit is not None:
            return Unit.parse(column.unit)
        added = terms(self._tree(column.name)) or []
        unit = self._stated_unit(added[0]) if added else None
        return None if unit and unit.is_log and len(added) > 1 else unit

    def quantity(self, column: Column, unit: str, *, assumed: Unit | None = None) -> Floats:
        """`column` converted to `unit`. Without a known unit it is in `assumed`, or refused."""
        known, values = self.unit_of(column), self.numbers(column.name)
        tree = self._tree(column.name)
        stated = {each: self._stated_unit(each) for each in terms(tree) or references(tree)}
        if known is None and (assumed is None or set(stated.values()) - {None, assumed}):
            cause = f"has no unit; declare it, as in {{name: {column.name}, unit: {unit}}}"
            raise self.fault(column.name, cause)
        known = known or assumed or Unit("")

        def factor(source: Unit, target: str) -> float:
            if (found := source.factor_to(target)) is None:
                advice = f"declare its `unit`, which may be any multiple, as in '0.001 {unit}'"
                cause = f"is in {str(source)!r}, which is no form of {unit}; {advice}"
                raise self.fault(column.name, cause)
            return found

        def convert(each: Reference, numbers: Floats) -> Floats:
            own = stated[each]
            return own.linear(numbers) * factor(own, known.name) if own else numbers

        if terms(tree) and len(set(stated.values()) - {None}) > 1 and not known.is_log:
            values = self._evaluate(column.name, Evaluator(self, convert).value)
        return known.linear(values) * factor(known, unit)

    def positions(
        self, longitude: Angle, latitude: Angle, *, hours: bool = True
    ) -> tuple[Floats, Floats]:
        """Each row's `longitude`, from 0 to 360, and `latitude`, in degrees.

        A sexagesimal longitude is in hours if `hours`, unless a unit says otherwise.
        """
        east = read_angle(self, longitude, hours=hours, limit=360)
        return east % 360, read_angle(self, latitude, hours=False, limit=90)

    def fault(self, name: str, cause: str) -> PhistarError:
        """An error, for the caller to raise, that names this file, column `name` and `cause`."""
        advice = "; the file is in another encoding: save it as UTF-8" * ("\ufffd" in cause)
        return PhistarError(f"{self.source}: column {name!r} {cause}{advice}")

    def row_number(self, row: int) -> int:
        """The place in the file, counted from 1, of the row with index `row` here."""
        return int(self.row_numbers[row])

    def reference(self, expression: str) -> Reference | None:
        """The column or element that an expression names, if that is all that it does."""
        return as_reference(self._tree(expression))

    def column(self, name: str) -> NDArray[Any]:
        """The whole column `name`, as it is stored."""
        name = self._resolve(name)
        self.load([name])
        return self.columns[name]

    def read(self, column: Reference) -> NDArray[Any]:
        """One value of `column` for each row, as it is stored."""
        name, values = self._resolve(column.name), self.column(column.name)
        shape = values.shape[1:] or (1,) * len(column.element)
        if len(shape) != len(column.element) or not all(np.less(column.element, shape)):
            example = name + "[0]" * len(shape)
            cause = (
                f"holds an array of shape {shape} in each row; pick one element, as in {example}"
            )
            raise self.fault(str(column), f"{cause}, counting from 0")
        values = reduce(partial(np.take, axis=1), column.element[: values.ndim - 1], values)
        return values.astype(cells.TEXT) if values.dtype.kind == "U" else values

    def read_floats(self, column: Reference) -> Floats:
        """A column as float64, with its null codes still in it."""
        values = self.read(column)
        if values.dtype == np.float32:
            return as_written(values)
        if values.dtype != cells.TEXT:
            return values.astype(float, copy=False)
        with self.naming_cells(column):
            return cells.parse_numbers(values)

    def read_numbers(self, column: Reference) -> NDArray[Any]:
        """Floats with NaN for nulls, or exact objects if the column has integers beyond 2⁵³."""
        values, numbers = self.read(column), self._without_nulls(self.read_floats(column))
        if values.dtype.kind == "f" or not np.any(np.abs(numbers) >= cells.LARGEST_EXACT):
            return numbers
        exact = (
            cells.parse_integers(values) if values.dtype == cells.TEXT else values.astype(object)
        )
        return numbers if exact is None else np.where(np.isnan(numbers), np.nan, exact)

    def read_text(self, column: Reference) -> cells.Texts:
        """A column as stripped text. Any that was not UTF-8 is refused."""
        text = np.strings.strip(self.read(column).astype(cells.TEXT, copy=False))
        with self.naming_cells(column):
            for row in np.flatnonzero(np.strings.find(text, "\ufffd") >= 0)[:1]:
                raise cells.CellError(row, "is not UTF-8 text")
        return text

    def read_flags(self, column: Reference) -> Flags:
        """Whether a `column` of flags is set in each row. A null is not set."""
        if self.read(column).dtype != cells.TEXT:
            numbers = self._without_nulls(self.read_floats(column))
            if np.all((numbers == 0) | (numbers == 1) | np.isnan(numbers)):
                return np.asarray(numbers == 1)
        with self.naming_cells(column):
            return cells.parse_flags(self.read_text(column))

    @contextmanager
    def naming_cells(self, column: Reference) -> Iterator[None]:
        """Turn a CellError into a message with the file, the column, the row and the cell."""
        try:
            yield
        except cells.CellError as error:
            cell, row = str(self.read(column)[error.row]), self.row_number(error.row)
            raise self.fault(str(column), f"has {cell!r:.40} in row {row}, which {error}") from None

    def _tree(self, expression: str) -> ast.expr:
        try:
            return ast.Name(expression) if expression in self else parse(expression)
        except SyntaxError:
            raise self._unreadable(expression) from None

    def _evaluate(self, expression: str, evaluate: Callable[[ast.expr], Any]) -> NDArray[Any]:
        self.load([expression])
        try:
            with np.errstate(all="ignore"):
                return np.broadcast_to(evaluate(self._tree(expression)), len(self))
        except SyntaxError, KeyError:
            raise self._unreadable(expression) from None

    def _unreadable(self, expression: str) -> PhistarError:
        if not any(sign in expression for sign in "<>=") and (
            "\ufffd" in "".join(self.names) or get_close_matches(expression, self.names, cutoff=0.8)
        ):
            return self._absent(expression)
        example = "G - R, or NQ >= 3 and `60F` > 1.2"
        return PhistarError(f"cannot read {expression!r}; write it like {example}")

    def _absent(self, name: str) -> PhistarError:
        return self.fault(name, f"is not there. {suggestion(name, self.names)}")

    def _named(self, expressions: Iterable[str]) -> list[str]:
        """The columns of this table that some expressions use."""
        found: list[str] = []
        for expression in expressions:
            with suppress(PhistarError):  # whatever evaluates it will say what is wrong
                for column in references(self._tree(expression)):
                    found += self._matches(column.name)
        return list(dict.fromkeys(found))

    def _stated_unit(self, column: Reference) -> Unit | None:
        return Unit.parse(self.units.get(self._resolve(column.name)))

    def _without_nulls(self, values: Floats) -> Floats:
        # A code such as -99.9 is matched in single precision, in which it may have been stored.
        codes = np.array(self.null_values)
        is_short = np.abs(codes) < 2**24
        with np.errstate(over="ignore"):
            is_null = np.isin(values.astype(np.float32), codes[is_short].astype(np.float32))
        for code in codes[~is_short]:
            is_null |= np.isclose(values, code, rtol=0 if abs(code) < 2**64 else 1e-7, atol=0)
        return np.where(is_null | np.isinf(values), np.nan, values)

    def _matches(self, name: str) -> list[str]:
        names = self.names
        if name in names:
            return [name]
        return [known for known in names if known.casefold() == name.strip().casefold()]

    def _resolve(self, name: str) -> str:
        matches = self._matches(name)
        if not matches:
            raise self._absent(name)
        if len(matches) > 1 or f"{matches[0]} (repeated)" in self.names:
            raise self.fault(name, "is ambiguous: more than one column has that name")
        return matches[0]


def _pick(columns: Mapping[str, Any], names: list[str]) -> dict[str, Any]:
    return {name: columns[name] for name in names}
