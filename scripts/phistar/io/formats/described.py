"""Text tables whose header describes each column: ECSV, IPAC and SExtractor."""

import json
import re
from functools import partial
from itertools import pairwise, takewhile
from pathlib import Path
from typing import Any

import numpy as np

from phistar.io.formats.rows import Lines, check_remark, is_row, read_fixed, read_separated, split
from phistar.io.stored import StoredTable, check_query_status, distinct


def astropy_header(lines: list[str]) -> dict[str, Any]:
    """Parse the `lines` of YAML in which astropy describes an ECSV, Parquet or HDF5 table."""
    from astropy.table.meta import get_header_from_yaml

    header: dict[str, Any] = get_header_from_yaml(lines)
    return header


def astropy_units(header: dict[str, Any]) -> dict[str, str]:
    """The units that an `astropy_header` states, by column name."""
    return {str(each["name"]): str(each["unit"]) for each in header["datatype"] if each.get("unit")}


def ecsv_tables(path: Path) -> list[StoredTable]:
    """An ECSV file's one table (astropy's APE 6)."""
    above = _comments(path)
    header = astropy_header([line[2:].rstrip("\n") for line in above[1:] if line[:2] == "# "])
    for name, value in header.get("meta", {}).items():
        check_query_status(path.name, str(name), str(value))
    names = distinct(str(column["name"]) for column in header["datatype"])
    subtypes = {str(each["name"]): each.get("subtype", "") for each in header["datatype"]}
    arrays = {name: kind.partition("[")[0] for name, kind in subtypes.items() if "[" in kind}
    rows = Lines(path, len(above) + 1), header.get("delimiter", " "), names
    return [StoredTable(names, partial(_read_ecsv, rows, arrays), astropy_units(header))]


def _read_ecsv(
    rows: tuple[Lines, str, list[str]], arrays: dict[str, str], wanted: list[str]
) -> Any:
    columns = read_separated(*rows, wanted)
    for name in columns.keys() & arrays:
        kind = np.float32 if arrays[name] == "float32" else None
        cells = (cell.replace("null", "NaN") or "[]" for cell in columns[name])
        lists = [np.array(json.loads(cell), dtype=kind) for cell in cells]
        is_regular = len(set(map(len, lists))) == 1
        columns[name] = np.array(lists) if is_regular else np.fromiter(lists, dtype=object)
    return columns


def ipac_tables(path: Path) -> list[StoredTable]:
    """An IPAC file's one table, whose header rows give names, types, units and nulls."""
    above = list(takewhile(lambda line: line[0] in "\\|" or line.isspace(), Lines(path).stream()))
    for line in above:
        check_remark(path.name, line)
    heads = [line for line in above if line.startswith("|")]
    places = [
        slice(*ends) for ends in pairwise(bar.start() for bar in re.finditer(r"\|", heads[0]))
    ]
    written, _, units, nulls = (
        [head[place].strip("| ") for place in places] for head in [*heads, "", "", ""][:4]
    )
    names = distinct(name.strip("-") for name in written)
    fields = dict(zip(names, zip(places, nulls, strict=True), strict=True))
    read = partial(read_fixed, Lines(path, len(above)), fields)
    return [StoredTable(names, read, dict(zip(names, units, strict=True)))]


def sextractor_tables(path: Path) -> list[StoredTable]:
    """SExtractor's ASCII_HEAD table. The later elements of a vector X are X_1, X_2 and so on."""
    above = _comments(path)
    rows = Lines(path, len(above))
    heads = [re.match(r"# +(\d+) +(\S+).*?(?:\[([^\[\]]*)\])?\s*$", line) for line in above]
    described = [head for head in heads if head]
    width = len(next(split(filter(is_row, rows.stream()), " "), []))
    spans = pairwise([*(int(head[1]) - 1 for head in described), width])
    parts = {
        head[2]: [head[2], *(f"{head[2]}_{index}" for index in range(1, stop - start))]
        for head, (start, stop) in zip(described, spans, strict=True)
    }
    units = {name: head[3] or "" for head in described for name in parts[head[2]]}
    return [StoredTable(list(units), partial(read_separated, rows, " ", list(units)), units)]


def _comments(path: Path) -> list[str]:
    return list(takewhile(lambda line: line[0] == "#" or line.isspace(), Lines(path).stream()))
