"""Catalogue files, in the formats that archives deliver."""

import re
import warnings
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from phistar.errors import PhistarError
from phistar.io.catalogue import Catalogue
from phistar.io.formats import cds, delimited, described, fits, hdf5, parquet, votable
from phistar.io.stored import StoredTable, opened

MAX_BYTES = 8 * 2**30
READ_WHOLE_BYTES = 2**24
_OPENING_BYTES = 2**16
# How each format opens.
_READERS: dict[bytes, Callable[[Path], list[StoredTable]]] = {
    rb"\ASIMPLE  =": fits.tables,
    rb"\APAR1": parquet.tables,
    rb"\A\x89HDF": hdf5.tables,
    rb"\A\s*<(\?xml|VOTABLE)": votable.tables,
    rb"\A# %ECSV": described.ecsv_tables,
    rb"(?m)^Byte-by-byte Description": cds.tables,
    rb"\A(\\.*\n|\s*\n)*\|.*\|\s*\n(\|.*\n)* ": described.ipac_tables,
    rb"\A# +1 +\w+.*\n# +\d+ +\w+": described.sextractor_tables,
}
_UNREADABLE = {
    rb"(?s)\APK\x03\x04.*xl/": "an Excel workbook (xlsx)",
    rb"(?s)\APK\x03\x04.*opendocument": "an OpenDocument spreadsheet (ods)",
    rb"\APK\x03\x04": "a zip archive",
    rb"\A\xd0\xcf\x11\xe0": "an Excel workbook (xls)",
}


def read_catalogue(
    path: Path | str, columns: Iterable[str] | None = None, *, table: str | int | None = None
) -> Catalogue:
    """Open a catalogue file, whose format is recognised from its content.

    Parameters
    ----------
    path
        A FITS, VOTable, Parquet, HDF5, ECSV, IPAC, SExtractor, CDS or delimited text file of up to
        8 GB. It may be compressed with gzip, bzip2 or xz.
    columns
        Names or expressions, whose columns are read now, from the table that has them. Others are
        read when they are first used. By default a file under 16 MB is read whole.
    table
        Which of a file's tables to read: its name, or its place counted from 1.

    Returns
    -------
    Catalogue
        The table, with the units that the file states.

    Raises
    ------
    PhistarError
        If the file is missing, too large, unreadable or incomplete by its own account, or if
        `table` is unknown or several tables have the `columns`.
    """
    path = Path(path)
    if not path.is_file():
        raise PhistarError(f"{path} does not exist")
    if path.stat().st_size > MAX_BYTES:
        raise PhistarError(f"{path.name} is over {MAX_BYTES >> 30} GB; keep the columns in use")
    with _naming_file(path):
        checksum = _checksum(path)
        tables = tuple(
            replace(each, read=partial(_read_unchanged, path, checksum, each.read))
            for each in _reader(path)(path)
        )
    if not tables:
        raise PhistarError(f"{path.name} holds no table with rows")
    # A table of one column before the others holds header cards, as SExtractor writes them.
    first = next((each for each in tables if len(each.names) > 1), tables[0])
    catalogue = Catalogue({}, first.units, path.name, stored=first, tables=tables)
    if columns is not None or table is not None:
        catalogue = catalogue.for_columns(columns or (), None if table is None else str(table))
    if columns is None and path.stat().st_size < READ_WHOLE_BYTES:
        catalogue.load(catalogue.names)
    return catalogue


def _reader(path: Path) -> Callable[[Path], list[StoredTable]]:
    with opened(path) as file:
        opening = file.read(_OPENING_BYTES).removeprefix(b"\xef\xbb\xbf")
    advice = "save the table as CSV (UTF-8), FITS or ECSV"
    for start, kind in _UNREADABLE.items():
        if re.search(start, opening):
            raise PhistarError(f"{path.name} is {kind}; {advice}")
    for start, reader in _READERS.items():
        if re.search(start, opening):
            return reader
    if b"\0" in opening:
        raise PhistarError(f"{path.name} is not UTF-8 text; {advice}")
    return cds.tables if cds.is_in_readme(path) else delimited.tables


def _read_unchanged(
    path: Path, checksum: int, read: Callable[[list[str]], Mapping[str, Any]], names: list[str]
) -> Mapping[str, Any]:
    if _checksum(path) != checksum:
        raise PhistarError(f"{path.name} has changed since it was opened; read it again")
    with _naming_file(path):
        return read(names)


def _checksum(path: Path) -> int:
    """Of the file's size and its two ends: enough to notice that another has taken its place."""
    size = path.stat().st_size
    with path.open("rb") as file:
        start = file.read(_OPENING_BYTES)
        file.seek(max(size - _OPENING_BYTES, 0))
        return zlib.crc32(start + file.read()) ^ size


@contextmanager
def _naming_file(path: Path) -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore"):  # about headers and odd units
            yield
    except PhistarError:
        raise
    except Exception as error:  # each format's parser has exceptions of its own
        cause = next(iter(str(error).strip().splitlines()), type(error).__name__)
        raise PhistarError(f"{path.name} cannot be read as a table: {cause}") from error
