"""FITS tables, binary and ASCII."""

from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from phistar.io.formats.rows import with_null
from phistar.io.plain import plain_array
from phistar.io.stored import StoredTable, check_query_status, check_row_count, incomplete


def tables(path: Path) -> list[StoredTable]:
    """Each table extension that has rows."""
    from astropy.io import fits

    found = []
    with fits.open(path) as file:
        for place, unit in enumerate(file):
            for name, value in unit.header.items():
                check_query_status(path.name, name, str(value))
            if isinstance(unit, fits.BinTableHDU | fits.TableHDU) and unit.header["NAXIS2"]:
                check_row_count(path.name, unit.header["NAXIS2"])
                units = {column.name: column.unit for column in unit.columns if column.unit}
                read = partial(_read, path, place)
                found.append(StoredTable(list(unit.columns.names), read, units, unit.name))
    return found


def _read(path: Path, place: int, wanted: list[str]) -> dict[str, Any]:
    from astropy.io import fits

    with fits.open(path, character_as_bytes=True) as file:
        unit = file[place]
        try:
            stored = unit.data.view(np.ndarray)
        except TypeError:  # astropy's word for a buffer that is too small
            raise incomplete(path.name, "it ends before the last row in its header") from None
        if isinstance(unit, fits.TableHDU):
            columns = {name: _from_text(unit.columns[name], stored[name]) for name in wanted}
        else:
            columns = {name: _from_binary(unit, name, stored[name]) for name in wanted}
        for column in unit.columns:
            del column.array  # or astropy copies every column out of the file as it closes
    return columns


def _from_binary(unit: Any, name: str, stored: Any) -> Any:
    """A binary table's column, masked where the stored value, before TSCAL and TZERO, is TNULL."""
    column, values = unit.columns[name], unit.data.field(name)
    if values.dtype == object:
        return np.fromiter((_as_list(row, column.null) for row in values), dtype=object)
    if column.format.endswith("L"):
        return plain_array(values, stored.reshape(values.shape) == 0)
    has_null = column.null is not None and stored.dtype.kind in "iu"
    missing = stored.reshape(values.shape) == column.null if has_null else False
    if has_null and values.dtype.kind == "u" and not np.any(missing):
        missing = values == column.null  # astropy itself writes an unsigned column's null unscaled
    return plain_array(_to_its_decimals(values, column, stored), missing)


def _as_list(row: Any, null: Any) -> Any:
    return "".join(map(str, row)) if row.dtype.kind in "SU" else np.ma.masked_equal(row, null)


def _from_text(column: Any, stored: Any) -> Any:
    cells = plain_array(stored)
    if column.format.startswith("A"):
        return cells
    values = with_null(np.strings.replace(cells, "D", "E"), str(column.null or "").strip())
    if column.bscale in (None, 1) and not column.bzero:
        return values
    numbers = np.array([float(value) if value != "" else np.nan for value in values.tolist()])
    return _to_its_decimals(numbers * (column.bscale or 1) + (column.bzero or 0), column, values)


def _to_its_decimals(values: Any, column: Any, stored: Any) -> Any:
    """17770 × 0.001 as the 17.77 that it stands for, so that it passes a limit of 17.77."""
    if column.bscale in (None, 1) or stored.dtype.kind == "f":
        return values
    return np.round(values, 6 - int(np.floor(np.log10(abs(column.bscale)))))
