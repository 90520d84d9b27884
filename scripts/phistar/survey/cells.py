"""Numbers, angles and flags from cells that a table reader left as text."""

import re

import numpy as np
from numpy.typing import NDArray

from phistar.arrays import Floats

Texts = NDArray[np.str_]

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
    """A cell that cannot be read, by its place in the column."""

    def __init__(self, row: int, cause: str) -> None:
        super().__init__(cause)
        self.row = row


def _tidy(cells: Texts) -> Texts:
    """Lower case, with ASCII minus signs, and "nan" for each way of writing no value."""
    tidy = np.strings.replace(np.strings.lower(np.strings.strip(cells)), "−", "-")
    return np.where(np.isin(tidy, NULL_WORDS), "nan", tidy)


def parse_numbers(cells: Texts) -> Floats:
    """Floats, with NaN for a null. Takes Fortran's 1.2D+10, and 0,25 where that is unambiguous."""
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


def is_sexagesimal(cells: Texts) -> bool:
    return any(map(_SEXAGESIMAL.fullmatch, _tidy(cells[:1000])))


def parse_sexagesimal(cells: Texts, *, hours: bool) -> Floats:
    """Degrees from `12:30:45.6`, `-00 30 45` or `12h30m45s`. `hours` holds unless a cell says."""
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


def parse_flags(cells: Texts) -> NDArray[np.bool_]:
    """True for 1, true, yes or <; false for 0, false, no, = or nothing."""
    tidy = _tidy(cells)
    for row in np.flatnonzero(~np.isin(tidy, [*_TRUE_WORDS, *_FALSE_WORDS, "nan"]))[:1]:
        raise CellError(row, "is not a flag: use 1 or 0")
    return np.isin(tidy, _TRUE_WORDS)
