"""Parquet files, from astropy, pandas or anything else."""

from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from phistar.io.formats.described import astropy_header, astropy_units
from phistar.io.stored import StoredTable, check_row_count, opened


def tables(path: Path) -> list[StoredTable]:
    """The file's one table. The index of a pandas frame is a column like any other."""
    from pyarrow.parquet import ParquetFile

    with opened(path) as file:
        table = ParquetFile(file)
        schema = table.schema_arrow
        check_row_count(path.name, table.metadata.num_rows)
    units = {field.name: (field.metadata or {}).get(b"unit", b"").decode() for field in schema}
    if header := (schema.metadata or {}).get(b"table_meta_yaml"):
        units |= astropy_units(astropy_header(header.decode().splitlines()))
    # pandas stores an index of even steps as its bounds alone.
    ranges = {
        index["name"]: range(index["start"], index["stop"], index["step"])
        for index in (schema.pandas_metadata or {}).get("index_columns", ())
        if isinstance(index, dict) and index["name"]
    }
    return [StoredTable([*schema.names, *ranges], partial(_read, path, ranges), units)]


def _read(path: Path, ranges: dict[str, range], wanted: list[str]) -> dict[str, Any]:
    from pyarrow.parquet import ParquetFile

    with opened(path) as file:
        table = ParquetFile(file).read([name for name in wanted if name not in ranges])
    return {
        name: np.array(ranges[name]) if name in ranges else _as_array(table[name].combine_chunks())
        for name in wanted
    }


def _as_array(column: Any) -> Any:
    import pyarrow as pa

    if pa.types.is_dictionary(column.type):
        column = column.dictionary_decode()
    missing = column.is_null().to_numpy(zero_copy_only=False)
    if hasattr(column.type, "value_type"):
        lengths = column.value_lengths().to_numpy(zero_copy_only=False)
        elements = _as_array(column.flatten())
        if len(np.unique(lengths)) == 1 and not missing.any():
            return elements.reshape(len(column), -1, *elements.shape[1:])
        ends = np.cumsum(np.nan_to_num(lengths)).astype(int)
        return np.fromiter(np.split(elements, ends[:-1]), dtype=object)
    if pa.types.is_integer(column.type) or pa.types.is_boolean(column.type):
        # Else nulls would pass 64-bit ids through floats.
        column = column.fill_null(pa.scalar(0).cast(column.type))
    elif pa.types.is_decimal(column.type) or "binary" in str(column.type):
        column = column.cast(pa.string())
    return np.ma.array(column.to_numpy(zero_copy_only=False), mask=missing)
