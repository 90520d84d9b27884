"""Numbers, angles and flags from cells of text."""

import re
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from phistar.arrays import Flags, Floats

TEXT = np.dtypes.StringDType()
"""Of variable width, so that one long cell costs only its own length."""
type Texts = NDArray[Any]

LARGEST_EXACT = 2**53
"""A float holds every integer up to this one."""
NULL_WORDS = [
    *("", "null", "nan", "na", "n/a", "#n/a", "none", "<na>", "\\n", "?"),
    *("-", "--", "---", "–", "—", ".", "..", "...", "…"),
]
_TRUE_WORDS = ["1", "1.0", "true", "t", "yes", "y", "<"]
_FALSE_WORDS = ["0", "0.0", "false", "f", "no", "n", "=", ""]
_SEXAGESIMAL = re.compile(
    r"([-+]?) *(\d+) *([:hd° ]) *(\d+(?:\.\d*)?)(?: *[:m'′ ] *(\d+(?:\.\d*)?))? *[ms\"″'′]?"
)


class CellError(ValueError):
    """A cell that cannot be read. `row` is its index in the column, and the message the cause."""

    def __init__(self, row: int, cause: str) -> None:
        super().__init__(cause)
        self.row = row


def typed(cells: Texts) -> NDArray[Any]:
    """`cells` as integers, floats or booleans where that loses nothing, or else stripped text."""
    cells = np.strings.strip(cells)
    for kind in (np.int64, np.uint64):
        with suppress(ValueError, OverflowError):
            integers = cells.astype(kind)
            # An integer cannot keep the sign of a declination's -00 degrees; a float can.
            has_signed_zero = np.strings.startswith(cells[integers == 0], "-").any()
            return cells.astype(float) if has_signed_zero else integers
    with suppress(ValueError):
        numbers = _with_nan(cells, cells == "").astype(float)
        is_integral = np.all(np.isnan(numbers) | (numbers == np.floor(numbers)))
        return cells if is_integral and parse_integers(cells) is not None else numbers
    if len(cells) and cells[0].lower() in ("true", "false"):
        words = np.strings.lower(cells)
        if np.all((words == "true") | (words == "false") | (words == "")):
            return np.where(words == "", np.nan, words == "true")
    return cells


def _with_nan(cells: Texts, is_null: Flags) -> Texts:
    if is_null.any():
        cells = cells.copy()
        cells[is_null] = "nan"
    return cells


def _among(cells: Texts, words: list[str]) -> Flags:
    return np.fromiter(map(set(words).__contains__, cells.tolist()), bool, len(cells))


def _tidy(cells: Texts) -> Texts:
    """Lower case, with ASCII minus signs, and "nan" for each way of writing no value."""
    tidy = np.strings.replace(np.strings.lower(np.strings.strip(cells)), "−", "-")
    return _with_nan(tidy, _among(tidy, NULL_WORDS))


def parse_numbers(cells: Texts) -> Floats:
    """`cells` as floats, with NaN for a null. Raises a CellError at one that is no number.

    Fortran's 1.2D+10 is read, and so is 0,25 where the comma cannot group thousands.
    """
    with suppress(ValueError):
        return _with_nan(cells, cells == "").astype(float)
    tidy = np.strings.replace(_tidy(cells), "d", "e")
    with_comma = np.flatnonzero(np.strings.find(tidy, ",") >= 0)
    if with_comma.size:
        grouped = re.compile(r"[-+]?[1-9]\d{0,2}(,\d{3})+")
        if any(np.strings.find(tidy, ".") >= 0) or all(map(grouped.fullmatch, tidy[with_comma])):
            cause = "has a comma that may group thousands; save numbers without separators"
            raise CellError(with_comma[0], cause)
        tidy = np.strings.replace(tidy, ",", ".")
    numbers = np.empty(len(tidy))
    for row, cell in enumerate(tidy.tolist()):
        try:
            numbers[row] = float(cell)
        except ValueError:
            if cell[0] in "<>":
                raise CellError(row, "is a limit; flag limits in a column of their own") from None
            raise CellError(row, "is not a number") from None
    return numbers


def parse_integers(cells: Texts) -> NDArray[np.object_] | None:
    """`cells` as Python's exact integers, with NaN for a null; or None if any cell is neither."""
    nulls = set(NULL_WORDS)
    try:
        numbers = [
            np.nan if cell.lower() in nulls else int(cell.replace("−", "-")) for cell in cells
        ]
    except ValueError:
        return None
    return np.array(numbers, dtype=object)


def is_sexagesimal(cells: Texts) -> bool:
    """Whether any of the first thousand cells with a value is written like `12:30:45.6`."""
    return any(map(_SEXAGESIMAL.fullmatch, _tidy(cells[cells != ""][:1000])))


def parse_sexagesimal(cells: Texts, *, hours: bool) -> Floats:
    """Degrees from `12:30:45.6`, `-00 30 45` or `12h30m45s`, with NaN for a null.

    `hours` says whether a cell that is marked neither h, d nor ° is in hours.
    """
    angles = np.full(len(cells), np.nan)
    for row, cell in enumerate(_tidy(cells).tolist()):
        if cell == "nan":
            continue
        parts = _SEXAGESIMAL.fullmatch(cell)
        if not parts or max(float(parts[4]), float(parts[5] or 0)) > 60:
            raise CellError(row, "is not a sexagesimal angle")
        angle = int(parts[2]) + float(parts[4]) / 60 + float(parts[5] or 0) / 3600
        if parts[3] == "h" or (hours and parts[3] not in "d°"):
            if angle > 24:
                raise CellError(row, "is past 24 hours; declare `unit: deg` if it is in degrees")
            angle *= 15
        angles[row] = -angle if parts[1] == "-" else angle
    return angles


def parse_flags(cells: Texts) -> Flags:
    """`cells` as flags: true for 1, true, yes or <; false for 0, false, no, = or a null."""
    tidy = _tidy(cells)
    for row in np.flatnonzero(~_among(tidy, [*_TRUE_WORDS, *_FALSE_WORDS, "nan"]))[:1]:
        raise CellError(row, "is not a flag: use 1 or 0")
    return _among(tidy, _TRUE_WORDS)
