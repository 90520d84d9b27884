"""A table whose columns stay where they are stored until they are asked for."""

import bz2
import gzip
import lzma
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Any

from phistar.errors import PhistarError

MAX_ROWS = 20_000_000
_COMPRESSIONS: dict[bytes, Callable[..., Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ": lzma.open,
}


@dataclass(frozen=True)
class StoredTable:
    """A table in a file or in memory, whose columns are read on demand.

    Attributes
    ----------
    names
        The names of all its columns.
    read
        Takes a list of names, and returns those columns by name.
    units
        The unit of each column that has one, as the file spells it.
    label
        The table's name within its file.
    """

    names: list[str]
    read: Callable[[list[str]], Mapping[str, Any]]
    units: dict[str, str] = field(default_factory=dict)
    label: str = ""


def opened(path: Path, *, text: bool = False) -> IO[Any]:
    """Open a file that may be compressed with gzip, bzip2 or xz, to read bytes or `text`.

    In text, bytes that are not UTF-8 become U+FFFD.
    """
    with path.open("rb") as file:
        start = file.read(6)
    opener = next((each for magic, each in _COMPRESSIONS.items() if start.startswith(magic)), open)
    return (
        opener(path, "rt", encoding="utf-8-sig", errors="replace") if text else opener(path, "rb")
    )


def distinct(names: Iterable[str]) -> list[str]:
    """Column names, with the blank ones numbered and the repeats marked."""
    seen: dict[str, None] = {}
    for place, name in enumerate(names):
        name = name.strip() or f"column {place + 1}"
        while name in seen:
            name += " (repeated)"
        seen[name] = None
    return list(seen)


def check_row_count(source: str, count: int) -> None:
    """Refuse the table named `source` if its `count` of rows is over MAX_ROWS."""
    if count > MAX_ROWS:
        raise PhistarError(f"{source} has over {MAX_ROWS:,} rows, which is the limit")


def incomplete(source: str, evidence: str) -> PhistarError:
    """The error for a file, `source`, whose own `evidence` shows that it lacks rows."""
    return PhistarError(f"{source} is incomplete: {evidence}. Fetch all of its rows again")


def check_query_status(source: str, name: str, value: str) -> None:
    """Refuse the file `source` if its header entry `name` = `value` says a query was cut short.

    That is a QUERY_STATUS of OVERFLOW or ERROR (IVOA DALI), or VizieR's "truncated result".
    """
    is_status = name.upper() == "QUERY_STATUS" and value.upper().startswith(("OVERFLOW", "ERROR"))
    if is_status or "truncated result" in value:
        raise incomplete(source, f"the query was truncated, with {name} = {value:.60}")
