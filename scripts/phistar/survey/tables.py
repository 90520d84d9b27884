"""Catalogue files, in the formats that archives deliver."""

import re
import warnings
from pathlib import Path
from typing import Any

from astropy.table import Table
from astropy.utils.data import get_readable_fileobj

from phistar.errors import PhistarError
from phistar.survey.catalogue import Catalogue

MAX_BYTES = 8 * 2**30
_OPENING_BYTES = 2**16
# How each format opens, and astropy's name for it.
_SIGNATURES = {
    rb"\ASIMPLE  =": "fits",
    rb"\APAR1": "parquet",
    rb"\A\x89HDF": "hdf5",
    rb"\A\s*<(\?xml|VOTABLE)": "votable",
    rb"\A# %ECSV": "ascii.ecsv",
    rb"(?m)^Byte-by-byte Description": "ascii.cds",
    rb"\A(\\.*\n|\s*\n)*\|.*\|\s*\n(\|.*\n)* ": "ascii.ipac",
    rb"\A# +1 +\w+.*\n# +\d+ +\w+": "ascii.sextractor",
}


def read_catalogue(path: Path | str) -> Catalogue:
    """Read a table, whose format is told by its content. It may be compressed."""
    path = Path(path)
    if not path.is_file():
        raise PhistarError(f"{path} does not exist")
    if path.stat().st_size > MAX_BYTES:
        raise PhistarError(f"{path.name} is over {MAX_BYTES >> 30} GB; keep the columns in use")
    try:
        with warnings.catch_warnings(action="ignore"):  # about headers and odd units
            return Catalogue.of(_read(path), path.name)
    except PhistarError:
        raise
    except Exception as error:  # each format's parser has exceptions of its own
        cause = next(iter(str(error).strip().splitlines()), type(error).__name__)
        raise PhistarError(f"{path.name} cannot be read as a table: {cause}") from error


def _read(path: Path) -> Any:
    with get_readable_fileobj(path, encoding="binary") as file:
        opening = file.read(_OPENING_BYTES).removeprefix(b"\xef\xbb\xbf")
    kind = next((kind for start, kind in _SIGNATURES.items() if re.search(start, opening)), None)
    if kind == "parquet":
        return _read_parquet(path)
    if kind == "hdf5":
        return _read_hdf5(path)
    if kind == "votable":
        return Table.read(path, format=kind, use_names_over_ids=True)
    if kind == "fits":
        return Table.read(path, format=kind)
    if b"\0" in opening:
        raise PhistarError(f"{path.name} is not UTF-8 text; save it as CSV (UTF-8), FITS or ECSV")
    if kind is None and (readme := _readme_for(path)):
        return Table.read(path, format="ascii.cds", readme=str(readme))
    with get_readable_fileobj(path, encoding="binary") as file:
        text = file.read().decode("utf-8-sig", errors="replace")
    if kind:
        return Table.read(text.splitlines(), format=kind)
    from phistar.survey.delimited import read_delimited

    return read_delimited(text, path.name)


def _readme_for(path: Path) -> Path | None:
    """The CDS ReadMe beside a table, if it describes that table."""
    readme = path.with_name("ReadMe")
    heading = rf"Byte-by-byte Description of file:.*(?<!\S){re.escape(path.name)}(?![\w.])"
    found = readme.is_file() and re.search(heading, readme.read_text(errors="replace"))
    return readme if found else None


def _read_parquet(path: Path) -> Any:
    """astropy alone knows the units and masks that it wrote; pandas alone keeps nullable ids."""
    import pandas as pd
    from pyarrow.parquet import read_schema

    if b"table_meta_yaml" in (read_schema(path).metadata or {}):
        return Table.read(path, format="parquet")
    return pd.read_parquet(path, dtype_backend="numpy_nullable")


def _read_hdf5(path: Path) -> Any:
    """One compound dataset, or one dataset for each column."""
    try:
        import h5py
    except ImportError:
        advice = "run `pip install h5py`, or use Python 3.14 if that finds no build"
        raise PhistarError(f"{path.name} is an HDF5 file, which needs h5py: {advice}") from None

    with h5py.File(path) as file:
        names: list[str] = []
        file.visit(names.append)
        datasets = {
            name: file[name]
            for name in names
            if getattr(file[name], "ndim", 0) and not name.endswith("__table_column_meta__")
        }
        tables = [name for name, dataset in datasets.items() if dataset.dtype.names]
        if len(tables) > 1:
            raise PhistarError(f"{path.name} holds several tables ({', '.join(tables)}); keep one")
        if tables:
            return Table.read(file, path=tables[0], format="hdf5")
        columns = {name.rpartition("/")[2]: dataset[()] for name, dataset in datasets.items()}
        if len(columns) < len(datasets):
            raise PhistarError(f"{path.name} repeats column names in several groups; keep one")
        return columns
