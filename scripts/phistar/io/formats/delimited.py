"""Delimited text, with titles, comments, blank rows, and VizieR's rows of units and dashes."""

import re
from collections import Counter
from functools import partial
from itertools import islice, pairwise
from pathlib import Path

from phistar.errors import PhistarError
from phistar.io.formats.rows import Lines, check_remark, is_row, read_separated, split
from phistar.io.stored import StoredTable, distinct

_SEPARATORS = "\t;|, "
_ROWS_EXAMINED = 100
_NUMBER_OR_ANGLE = re.compile(r"[-+−<>]?[\d.,: ]*\d[\d.,: ]*([eEdD][-+]?\d+)?")


def tables(path: Path) -> list[StoredTable]:
    """One table, or each of those that VizieR and CasJobs open with `#Table`."""
    labels = {}
    if next(Lines(path).stream(), "").startswith("#"):
        for place, line in enumerate(Lines(path).stream()):
            if line.startswith("#"):
                check_remark(path.name, line)
                if opening := re.match(r"#Table(?:\d*\s*$|\t([\w.+-]*))", line):
                    labels[place] = opening[1] or ""
    if len(labels) < 2:
        return [_table(Lines(path), "".join(labels.values()))]
    parts = (
        Lines(path, start, stop) for start, stop in pairwise([*labels, None]) if start is not None
    )
    return [_table(part, labels[part.start]) for part in parts if any(map(is_row, part.stream()))]


def _table(lines: Lines, label: str) -> StoredTable:
    source = lines.path.name
    numbered = (each for each in enumerate(lines.stream(), lines.start) if is_row(each[1]))
    examined = dict(islice(numbered, _ROWS_EXAMINED))
    if not examined:
        raise PhistarError(f"{source} has no rows")
    separator, width = _separator(list(examined.values()))
    rows = {place: _cells(line, separator) for place, line in examined.items()}
    above = list(lines._replace(stop=min(rows)).stream())
    comments = [_cells(line.lstrip("# \t"), separator) for line in reversed(above)]

    if (place := next((n for n, row in rows.items() if _is_header(row, width)), None)) is not None:
        header, start = rows[place], place + 1
    elif found := [row for row in comments if _is_header(row, width)]:
        header, start = found[0], min(rows)
    else:
        raise PhistarError(f"{source}: no row gives names to its {width} columns")
    names, units = distinct(header), {}
    second = next((n for n in rows if n >= start), None)
    if second is not None and not any(map(_NUMBER_OR_ANGLE.fullmatch, rows[second])):
        units, start = _units(names, rows[second]), second + 1
    read = partial(read_separated, lines._replace(start=start), separator, names)
    return StoredTable(names, read, units, label)


def _cells(line: str, separator: str) -> list[str]:
    return [cell.strip() for cell in next(split([line], separator), [])]


def _separator(rows: list[str]) -> tuple[str, int]:
    """The first separator that splits most of the later rows into one number of cells."""
    later = rows[len(rows) // 2 :]
    for separator in _SEPARATORS:
        widths = Counter(len(_cells(row, separator)) for row in later)
        width = widths.most_common(1)[0][0]
        if width > 1 and widths[1] <= len(later) // 4:
            return separator, width
    return ",", 1


def _is_header(row: list[str], width: int) -> bool:
    named = {cell for cell in row if cell}
    # Rows may end in a separator that the header lacks, or leave their last cells out.
    fits = len(row) >= width - 1 and len(named) > max(width, len(row)) / 2
    return fits and not any(map(_NUMBER_OR_ANGLE.fullmatch, named))


def _units(names: list[str], row: list[str]) -> dict[str, str]:
    """Brackets mean a logarithm, unless they are around every unit and the name says nothing."""
    units = {name: unit for name, unit in zip(names, row, strict=False) if unit.strip("-")}
    if not all(unit.startswith("[") for unit in units.values()):
        return units
    return {
        name: unit if re.search(r"(?i)log|\blg", name) else unit.strip("[]")
        for name, unit in units.items()
    }
