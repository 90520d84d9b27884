"""CDS tables with their ReadMe, and the AAS's machine-readable tables, which carry their own."""

import re
from fnmatch import fnmatchcase
from functools import partial
from pathlib import Path
from typing import Any

from phistar.io.formats.rows import Lines, read_fixed
from phistar.io.stored import StoredTable, distinct, incomplete, opened

_HEADER_CHARACTERS = 2**20
_HEADING = r"(?mi)^Byte-(?:by|per)-byte Description of files?:"
_RULE = r"(?m)^(?:-{20,}|={20,}) *$"
# Bytes, format, unit and label; then `?=` may give the null, after any note mark and limits.
_COLUMN = re.compile(
    r"(?m)^ *(\d+)(?: *- *(\d+))? +\d*[AIFE][\d.]+ +(\S+) +(\S+)"
    r"(?: +\*?(?:[\[\]]\S*?[\[\]])?\*?\?=(\S+))?"
)


def readme_of(path: Path) -> Path:
    """The path at which the ReadMe of the CDS table at `path` would be."""
    return path.with_name("ReadMe")


def is_in_readme(path: Path) -> bool:
    """Whether the ReadMe beside a file describes it."""
    return readme_of(path).is_file() and bool(_description(_opening(readme_of(path)), path))


def tables(path: Path) -> list[StoredTable]:
    """The file's one table, from the byte-by-byte description in its header or its ReadMe."""
    text, start, records = _opening(path), 0, 0
    if sections := re.split(_HEADING, text)[1:]:
        description = sections[0]
        start = text.count("\n", 0, list(re.finditer(_RULE, text))[-1].end()) + 1
    else:
        readme = _opening(readme_of(path))
        description = _description(readme, path)
        summary = re.search(rf"(?m)^ *{re.escape(_served_name(path))} +\d+ +(\d+)\b", readme)
        records = int(summary[1]) if summary else 0
    # The list of columns ends at the rule that follows its first entry.
    listed = next(part for part in re.split(_RULE, description) if _COLUMN.search(part))
    columns = _COLUMN.findall(listed)
    names = distinct(column[3] for column in columns)
    fields = {
        name: (slice(int(first) - 1, int(last or first)), null or "---")
        for name, (first, last, _, _, null) in zip(names, columns, strict=True)
    }
    units = {name: column[2] for name, column in zip(names, columns, strict=True)}
    return [StoredTable(names, partial(_read, Lines(path, start), fields, records), units)]


def _read(lines: Lines, fields: dict[str, Any], records: int, wanted: list[str]) -> Any:
    columns = read_fixed(lines, fields, wanted)
    if (count := len(columns[wanted[0]])) < records:
        raise incomplete(lines.path.name, f"it has {count:,} of the {records:,} rows in its ReadMe")
    return columns


def _opening(path: Path) -> str:
    with opened(path, text=True) as file:
        text: str = file.read(_HEADER_CHARACTERS)
    return text


def _served_name(path: Path) -> str:
    return re.sub(r"\.(gz|bz2|xz)$", "", path.name)


def _description(readme: str, path: Path) -> str:
    """The ReadMe's section on a file. A heading may list several files, with wildcards."""
    for section in re.split(_HEADING, readme)[1:]:
        patterns = re.split(r"[\s,]+", re.split(_RULE, section, maxsplit=1)[0])
        if any(fnmatchcase(_served_name(path), each.removesuffix(".gz")) for each in patterns):
            return section
    return ""
