"""A table's columns as a paper prints them, worked out from their names and units.

A value and its error become one column, as do the two ends of a range. The parts of an error, the
edges of a bin that has a centre, and pair counts are left to the ECSV file.
"""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, NamedTuple

from phistar.io.symbols import Label, in_words, label, slice_in_words
from phistar.io.text import Text, joined, literal, markup
from phistar.results import ResultTable
from phistar.rounding import DIGITS_WITHOUT_ERROR, ERROR_DIGITS, Rounded, rounded

REMARKS = ("note", "failure", "left_out")

_ERROR_PARTS = re.compile(r"(.+_)?(poisson|jackknife|structure)_error|wp_error_.+")
_WORKING = re.compile(r"[DR]{2}|wp_(landy_szalay|hamilton|blanchard_alimi)|upper_limit|unit")
_NAMED = ("estimator", "method", "family", "model", "variation", "recipe", "axis")
_PARAMETERS = ("parameter", "quantity")
_POSITION_PLACES = 4  # enough to find a galaxy


class Cell(NamedTuple):
    """A cell, in the halves to the left and right of where its column is aligned."""

    left: Text = Text()
    right: Text = Text()


@dataclass(frozen=True)
class Column:
    """A printed column. One of text has only right halves, and so is flush left."""

    label: Label
    cells: list[Cell]
    is_text: bool = False
    has_intervals: bool = False

    @property
    def has_halves(self) -> bool:
        """Whether it is aligned inside its cells, as at a ±."""
        return not self.is_text and any(cell.right for cell in self.cells)


MISSING = Cell(literal("–"))


def printed_columns(table: ResultTable, H0: float | None) -> list[Column]:
    """The columns of `table` but for its `REMARKS`, with labels for `H0` in km/s/Mpc."""
    values = {name: array.tolist() for name, array in table.arrays.items() if name not in REMARKS}
    has_totals = any(_errors(name, values) for name in values)
    used = {name for name in values if _WORKING.fullmatch(name)}
    used |= {name for name in values if has_totals and _ERROR_PARTS.fullmatch(name)}
    used |= {"error", "prior_sigma"}
    used |= {f"{name}_{end}" for name in values for end in ("error", "error_dex")}
    used -= {"mean_error"}
    columns = []
    for name, cells in values.items():
        if name in used:
            continue
        unit = table.units.get(name)
        low, high = (f"{name}_low", f"{name}_high") if name != "median" else ("low", "high")
        stem = re.fullmatch(r"(?:(.+)_)?(min|low)", name)
        end = stem and name[:-3] + {"min": "max", "low": "high"}[stem[2]]
        if stem and end in values:
            used.add(end)
            centre = "redshift" if stem[1] == "z" else stem[1]
            if centre not in values:
                columns.append(
                    Column(label(stem[1] or "bin", unit, H0), _ranges(cells, values[end]))
                )
        elif low in values and high in values:
            used |= {low, high}
            intervals = list(map(_interval, cells, values[low], values[high], strict=True))
            columns.append(Column(label(name, unit, H0), intervals, has_intervals=True))
        else:
            columns.append(_column(name, values, unit, H0))
    return [each for each in columns if not each.cells or set(each.cells) != {MISSING}]


def _column(name: str, values: dict[str, list[Any]], unit: str | None, H0: float | None) -> Column:
    cells, heading = values[name], label(name, unit, H0)
    if any(isinstance(cell, str | bool) for cell in cells):
        return Column(heading, [Cell(right=text) for text in _words(name, values, H0)], True)
    if in_dex := values.get(f"{name}_error_dex"):
        logarithms = [math.log10(cell) if cell > 0 else math.nan for cell in cells]
        heading = Label(heading.symbol, markup("log $y$"))
        return Column(heading, list(map(_measured, logarithms, in_dex, strict=True)))
    if errors := _errors(name, values):
        printed = list(map(_measured, cells, errors, strict=True))
        if name == "phi" and "upper_limit" in values:
            rows = zip(printed, cells, values["upper_limit"], strict=True)
            printed = [cell if phi > 0 else _upper_limit(limit) for cell, phi, limit in rows]
        return Column(heading, printed)
    if values.keys() & _PARAMETERS:  # each row has its own scale
        return Column(heading, [_numbers([cell])[0] for cell in cells])
    return Column(heading, _numbers(cells, _POSITION_PLACES if name in ("ra", "dec") else None))


def _errors(name: str, values: dict[str, list[Any]]) -> list[float] | None:
    if name == "mean":  # over mocks, where `mean_error` is the mean of their errors
        return None
    if name == "slope" and "jackknife_error" in values:
        return list(map(max, values["poisson_error"], values["jackknife_error"], strict=True))
    return values.get({"value": "error", "prior_mean": "prior_sigma"}.get(name, f"{name}_error"))


def _words(name: str, values: dict[str, list[Any]], H0: float | None) -> Iterator[Text]:
    for row, cell in enumerate(values[name]):
        if isinstance(cell, bool):
            yield literal("yes" if cell else "no")
        elif name in _PARAMETERS:
            *branches, leaf = cell.split(".")
            unit = values["unit"][row] if "unit" in values else None
            yield joined(", ", [*map(slice_in_words, branches), label(leaf, unit, H0).whole])
        else:
            yield in_words(cell) if name in _NAMED else literal(cell)


def _measured(value: float, error: float | None) -> Cell:
    if not math.isfinite(value):
        return MISSING
    return _cell(rounded(value, error if error and math.isfinite(error) else None))


def _cell(number: Rounded) -> Cell:
    value, power = _digits(number.value), _power(number.exponent)
    if number.error is None:
        return Cell(value, power)
    if power:
        return Cell(markup(t"({value}"), markup(t" ± {number.error}){power}"))
    return Cell(value, literal(f" ± {number.error}"))


def _upper_limit(limit: float) -> Cell:
    if not limit > 0:
        return MISSING
    number = rounded(limit, limit)  # two digits, as for an error
    return Cell(markup(t"< {number.value}"), _power(number.exponent))


def _interval(centre: float, low: float, high: float) -> Cell:
    """A value with its distances up and down to the ends of its interval."""
    steps = [step for step in (high - centre, centre - low) if 0 < step < math.inf]
    if not steps:
        return _measured(centre, None)
    number = rounded(centre, min(steps))
    up, down = (
        _at_power(rounded(step, min(steps)), number.exponent) if math.isfinite(step) else "∞"
        for step in (high - centre, centre - low)
    )
    errors = markup(f"^[+{up}]_[−{down}]")
    return Cell(_digits(number.value), errors + _power(number.exponent))


def _ranges(lows: Sequence[float], highs: Sequence[float]) -> list[Cell]:
    ends = [cell.left + cell.right for cell in _numbers([*lows, *highs])]
    pairs = zip(ends[: len(lows)], ends[len(lows) :], strict=True)
    return [Cell(low, markup(t" to {high}")) for low, high in pairs]


def _numbers(values: Sequence[float], places: int | None = None) -> list[Cell]:
    """Numbers without errors, to `places` decimals; by default, to any that suit them all."""
    places = places or _common_places(
        [abs(value) for value in values if math.isfinite(value) and value]
    )
    if places is None:
        return [_infinite(value) or _measured(value, None) for value in values]
    resolution = 10.0 ** (ERROR_DIGITS - 1 - places)
    return [
        _infinite(value) or Cell(_digits(_at_power(rounded(value, resolution), 0)))
        for value in values
    ]


def _common_places(sizes: list[float]) -> int | None:
    """The decimals that suit all `sizes`: few if those are exact, as for the centres of bins."""

    def exact(places: int) -> int:
        return sum(math.isclose(size, round(size, places), rel_tol=1e-9) for size in sizes)

    largest = max(sizes, default=1)
    if largest < 1e9 and all(size == int(size) for size in sizes):
        return 0
    if rounded(largest, None).exponent:
        return None
    usual = max(DIGITS_WITHOUT_ERROR - 1 - math.floor(math.log10(largest)), 0)
    for places in range(usual + 1):
        if exact(places) == len(sizes):
            return places
    if exact(usual + 1) - exact(usual) > len(sizes) / 3:
        return usual + 1
    return usual if min(sizes) * 10**usual >= 10 else None


def _infinite(value: float) -> Cell | None:
    if math.isnan(value):
        return MISSING
    return Cell(literal("−∞" if value < 0 else "∞")) if math.isinf(value) else None


def _at_power(number: Rounded, exponent: int) -> str:
    return f"{Decimal(number.value).scaleb(number.exponent - exponent):f}"


def _digits(number: str) -> Text:
    return literal(number.replace("-", "−"))


def _power(exponent: int) -> Text:
    return markup(f" × 10^[{exponent}]".replace("-", "−")) if exponent else Text()
