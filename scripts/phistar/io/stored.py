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
    """The names and units of a table's columns, and a function that reads some of them."""

    names: list[str]
    read: Callable[[list[str]], Mapping[str, Any]]
    units: dict[str, str] = field(default_factory=dict)
    label: str = ""
    """The table's name within its file."""


def opened(path: Path, *, text: bool = False) -> IO[Any]:
    """A file that may be compressed. In text, bytes that are not UTF-8 become U+FFFD."""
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
    """Refuse a table of more than MAX_ROWS rows."""
    if count > MAX_ROWS:
        raise PhistarError(f"{source} has over {MAX_ROWS:,} rows, which is the limit")


def incomplete(source: str, evidence: str) -> PhistarError:
    """The refusal of a file that lacks rows by its own account."""
    return PhistarError(f"{source} is incomplete: {evidence}. Fetch all of its rows again")


def check_query_status(source: str, name: str, value: str) -> None:
    """Refuse the result of a query that its archive cut short (IVOA DALI, or VizieR's warning)."""
    is_status = name.upper() == "QUERY_STATUS" and value.upper().startswith(("OVERFLOW", "ERROR"))
    if is_status or "truncated result" in value:
        raise incomplete(source, f"the query was truncated, with {name} = {value:.60}")
