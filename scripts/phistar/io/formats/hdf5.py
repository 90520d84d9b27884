"""HDF5 files, of compound datasets or of one dataset for each column."""

from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from phistar.errors import PhistarError
from phistar.io.formats.described import astropy_header, astropy_units
from phistar.io.stored import StoredTable, check_row_count, opened

_ASTROPY_HEADER = ".__table_column_meta__"


def tables(path: Path) -> list[StoredTable]:
    """A table for each compound dataset, and one for the plain datasets.

    If the names of plain datasets repeat, each group of them is a table of its own.
    """
    try:
        import h5py
    except ImportError:
        advice = "run `pip install h5py`, or use Python 3.14 if that finds no build"
        raise PhistarError(f"{path.name} is an HDF5 file, which needs h5py: {advice}") from None

    with opened(path) as stream, h5py.File(stream) as file:
        keys: list[str] = []
        file.visit(keys.append)
        datasets = [
            key for key in keys if getattr(file[key], "ndim", 0) and _ASTROPY_HEADER not in key
        ]
        found = [_compound(path, file, key) for key in datasets if file[key].dtype.names]
        plain = [key.rpartition("/") for key in datasets if not file[key].dtype.names]
        is_one_table = len({name for _, _, name in plain}) == len(plain)
        groups: dict[str, dict[str, str]] = {}
        for group, slash, name in plain:
            groups.setdefault("" if is_one_table else group, {})[name] = group + slash + name
        for label, places in groups.items():
            units = {name: _attribute(file[key], "unit", "units") for name, key in places.items()}
            stated = {name: str(unit) for name, unit in units.items() if unit is not None}
            found.append(StoredTable(list(places), partial(_read, path, places), stated, label))
    return found


def _compound(path: Path, file: Any, key: str) -> StoredTable:
    names, units = list(file[key].dtype.names), {}
    if key + _ASTROPY_HEADER in file:
        units = astropy_units(
            astropy_header([line.decode() for line in file[key + _ASTROPY_HEADER]])
        )
    return StoredTable(names, partial(_read, path, dict.fromkeys(names, key)), units, key)


def _attribute(dataset: Any, *names: str) -> Any:
    for name, value in dataset.attrs.items():
        if name.casefold() in names:
            first = np.ravel(value)[0]
            return first.decode(errors="replace") if isinstance(first, bytes) else first
    return None


def _read(path: Path, places: dict[str, str], wanted: list[str]) -> dict[str, Any]:
    import h5py

    columns = {}
    with opened(path) as stream, h5py.File(stream) as file:
        for name in wanted:
            dataset = file[places[name]]
            check_row_count(path.name, len(dataset))
            values = dataset.fields(name)[()] if dataset.dtype.names else dataset[()]
            if values.dtype == object and isinstance(values.flat[0], bytes):
                values = np.array([cell.decode(errors="replace") for cell in values], dtype="T")
            null = _attribute(dataset, "_fillvalue", "missing_value")
            columns[name] = values if null is None else np.ma.masked_equal(values, null)
    return columns
