"""Text tables: find the header and the separator, then let pandas parse the rows."""

import csv
import io
import re
import warnings
from collections import Counter
from dataclasses import replace

import pandas as pd

from phistar.errors import PhistarError
from phistar.survey.catalogue import Catalogue

_SEPARATORS = "\t;|, "
_LINES_EXAMINED = 100
_NUMBER_OR_ANGLE = re.compile(r"[-+−<>]?[\d.,: ]*\d[\d.,: ]*([eEdD][-+]?\d+)?")
_NOTHING = re.compile(r'[-=\s,;|"]*|```\w*')


def read_delimited(text: str, source: str) -> Catalogue:
    """Takes comments, titles, blank rows, and VizieR's rows of units and dashes."""
    lines = _first_table(text, source)
    is_comment = [line.lstrip().startswith("#") and not line.startswith("#N/A") for line in lines]
    rows = [line for line, comment in zip(lines, is_comment, strict=True) if not comment]
    if not rows:
        raise PhistarError(f"{source} has no rows")
    separator, width = _separator(rows[:_LINES_EXAMINED])

    def header_among(candidates: list[str]) -> tuple[int, list[str]] | None:
        split = (_split(line, separator) for line in candidates)
        return next(((n, row) for n, row in enumerate(split) if _is_header(row, width)), None)

    comments = [line.lstrip("# \t") for line in reversed(lines[: is_comment.index(False)])]
    if found := header_among(rows[:_LINES_EXAMINED]):
        names, rows = found[1], rows[found[0] + 1 :]
    elif found := header_among(comments):
        names = found[1]
    else:
        raise PhistarError(f"{source}: no row gives names to its {width} columns")

    seen: set[str] = set()
    for place, name in enumerate(names):
        names[place] = f"{name} (repeated)" if name in seen else name or f"column {place + 1}"
        seen.add(name)
    units = {}
    if rows and not any(map(_NUMBER_OR_ANGLE.fullmatch, second := _split(rows[0], separator))):
        units, rows = dict(zip(names, second, strict=False)), rows[1:]
    if not rows:
        raise PhistarError(f"{source} has a header but no rows")
    return replace(Catalogue.of(_parse(rows, names, separator, source), source), units=units)


def _first_table(text: str, source: str) -> list[str]:
    """The lines that hold anything, up to the second table of a VizieR export if there is one."""
    opening, *tables = re.split(r"\n#Table\b", text)
    headers = [re.findall(r"(?m)^[^#\s].*", table[:100_000])[:1] for table in tables]
    if headers and headers[0] in headers[1:]:
        raise PhistarError(f"{source} holds several tables of the same columns; join them")
    lines = re.split(r"\r\n?|\n", "\n#".join([opening, *tables[:1]]))
    return [line for line in lines if not _NOTHING.fullmatch(line)]


def _split(line: str, separator: str) -> list[str]:
    line = " ".join(line.split()) if separator == " " else line
    return [cell.strip() for cell in next(csv.reader([line], delimiter=separator), [])]


def _separator(rows: list[str]) -> tuple[str, int]:
    """The first separator that splits most of the later rows into one number of cells."""
    later = rows[len(rows) // 2 :]
    for separator in _SEPARATORS:
        widths = Counter(len(_split(row, separator)) for row in later)
        width = widths.most_common(1)[0][0]
        if width > 1 and widths[1] <= len(later) // 4:
            return separator, width
    return ",", 1


def _is_header(row: list[str], width: int) -> bool:
    named = {cell for cell in row if cell}
    # Rows may end in a separator that the header lacks, or leave their last cells out.
    fits = len(row) >= width - 1 and len(named) > max(width, len(row)) / 2
    return fits and not any(map(_NUMBER_OR_ANGLE.fullmatch, named))


def _parse(rows: list[str], names: list[str], separator: str, source: str) -> pd.DataFrame:
    body = "\n".join(rows)
    options = {
        "sep": r"\s+" if separator == " " else separator,
        "names": names,
        "index_col": False,
        "skipinitialspace": True,
        "keep_default_na": False,
        "na_values": [""],
        "low_memory": False,
        "float_precision": "round_trip",
    }
    try:
        with warnings.catch_warnings(action="error", category=pd.errors.ParserWarning):
            frame = pd.read_csv(io.StringIO(body), dtype_backend="numpy_nullable", **options)
    except (ValueError, pd.errors.ParserWarning) as error:
        cause = " ".join(str(error).split("C error:")[-1].split())
        raise PhistarError(
            f"{source}: its rows do not fit its {len(names)} columns: {cause}"
        ) from None
    if separator == " " and (short := frame[names[-1]].isna()).any():
        raise PhistarError(f"{source}: row {short.argmax() + 1} has too few cells for its columns")
    # An integer cannot keep the sign of a declination's -00 degrees; a float can.
    degrees = [
        name
        for name, column in frame.items()
        if column.dtype.kind == "i" and column.eq(0).any() and column.abs().max() <= 90
    ]
    if degrees and re.search(r"-0+(?![\d.])", body):
        frame[degrees] = pd.read_csv(io.StringIO(body), usecols=degrees, dtype=float, **options)
    return frame
