"""Rows of a text file, streamed so that only the cells of the wanted columns are kept."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import batched, chain, islice
from operator import itemgetter
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from phistar.errors import PhistarError
from phistar.io.cells import TEXT, Texts, typed
from phistar.io.stored import check_query_status, check_row_count, opened

_CELLS_AT_A_TIME = 200_000
_NO_ROW = re.compile(r'\s*#(?!N/A)|[-=\s,;|"]*$|```\w*$')
_STATUS = re.compile(r"[#\\]\s*(?:INFO\s+|\+*)([\w ]+?)\s*[=:\t]\s*['\"]?([^\t'\"]*)")
_END = "\0"


class Lines(NamedTuple):
    """A run of the lines of a text file.

    Attributes
    ----------
    path
        The file, which may be compressed.
    start, stop
        The first line and the one after the last, counted from 0. None is the end of the file.
    """

    path: Path
    start: int = 0
    stop: int | None = None

    def stream(self) -> Iterator[str]:
        """The lines one at a time, with their line endings."""
        with opened(self.path, text=True) as file:
            yield from islice(file, self.start, self.stop)


def is_row(line: str) -> bool:
    """Whether a line holds cells, and is no comment, rule or blank row."""
    return not _NO_ROW.match(line)


def check_remark(source: str, line: str) -> None:
    """Refuse the file `source` if the comment `line` says that its query was cut short."""
    if status := _STATUS.match(line):
        check_query_status(source, status[1], status[2].strip())


def split(lines: Iterable[str], separator: str) -> Iterator[list[str]]:
    """The cells of each row. A space as the separator stands for any run of white space."""
    if separator == " ":
        lines = (line.replace("\t", " ").strip() for line in lines)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def read_separated(
    lines: Lines, separator: str, names: list[str], wanted: list[str]
) -> dict[str, NDArray[Any]]:
    """The `wanted` columns, typed, from `lines` in which `separator` divides the cells `names`."""
    source, width = lines.path.name, len(names)

    def held() -> Iterator[str]:
        for line in lines.stream():
            if not _NO_ROW.match(line):
                yield line
            else:
                check_remark(source, line)

    def rows() -> Iterator[list[str]]:
        # An open quotation mark would swallow the rest of the file, and this last line with it.
        for number, row in enumerate(split(chain(held(), [_END]), separator), 1):
            if row == [_END]:
                return
            if len(row) != width:
                if row[-1].endswith(_END):
                    break
                if len(row) < width and separator == " ":
                    raise PhistarError(f"{source}: row {number} has too few cells for its columns")
                if any(map(str.strip, row[width:])):
                    cause = f"row {number} has {len(row)} cells"
                    raise PhistarError(
                        f"{source}: its rows do not fit its {width} columns: {cause}"
                    )
                row += [""] * (width - len(row))
            yield row
        raise PhistarError(f"{source}: a quotation mark is opened and never closed")

    columns = gather(source, rows(), [names.index(name) for name in wanted])
    return {name: typed(columns.pop(0)) for name in wanted}


def read_fixed(
    lines: Lines, fields: dict[str, tuple[slice, str]], wanted: list[str]
) -> dict[str, NDArray[Any]]:
    """The `wanted` columns of fixed width. `fields` gives each one's slice of a line, and null."""
    rows = (line for line in lines.stream() if line.strip() and line[0] not in "#\\")
    columns = gather(lines.path.name, rows, [fields[name][0] for name in wanted])
    return {name: with_null(columns.pop(0), fields[name][1]) for name in wanted}


def with_null(cells: Texts, null: str) -> NDArray[Any]:
    """Typed cells, in which those that equal `null`, as text or as a number, have no value."""
    cells = np.strings.strip(cells)
    cells[cells == null] = ""
    if re.fullmatch(r"[-+]?\d+\.?\d*", null) and (values := typed(cells)).dtype != TEXT:
        cells[values == float(null)] = ""
    return typed(cells)


def gather(source: str, rows: Iterable[Sequence[str]], places: list[Any]) -> list[Texts]:
    """The cells at `places` (indices or slices) of each row, by column. `source` names the file."""
    pick = itemgetter(*places, places[0])  # with two places or more, it always gives a tuple
    parts: list[list[Texts]] = [[] for _ in places]
    count = 0
    for batch in batched(map(pick, rows), _CELLS_AT_A_TIME // len(places) + 1, strict=False):
        check_row_count(source, count := count + len(batch))
        for place, part in enumerate(parts):
            part.append(np.array([row[place] for row in batch], dtype=TEXT))
    if not count:
        raise PhistarError(f"{source} has a header but no rows")
    return [np.concatenate(parts.pop(0)) for _ in places]
