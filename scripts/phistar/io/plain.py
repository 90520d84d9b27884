"""Any library's column as a plain NumPy array."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from phistar.arrays import Floats
from phistar.io.cells import TEXT


def plain_array(column: Any, missing: Any = False) -> NDArray[Any]:
    """`column` in native byte order, in one dimension where possible, with NaN or "" where masked.

    `missing` flags further cells to mask. Masked integers become text, which keeps their digits.
    """
    own = column.isna().to_numpy() if hasattr(column, "isna") else getattr(column, "mask", False)
    if hasattr(column, "isna") and column.dtype.kind in "iub" and np.any(own):
        column = column.fillna(column.dtype.type(0))  # else pandas passes 64-bit ids through floats
    values = np.asarray(getattr(column, "unmasked", column))
    missing = np.broadcast_to(np.logical_or(own, missing), values.shape)
    if values.dtype == object and any(isinstance(row, list | np.ndarray) for row in values[:1000]):
        values, missing = _padded(values, missing), np.zeros((), dtype=bool)
    if values.dtype.kind == "S":
        values = _decoded(values)
    elif values.dtype.kind not in "biuf" or (values.dtype.kind in "iu" and missing.any()):
        values = values.astype(TEXT)
    else:
        values = values.astype(float if values.dtype == bool else values.dtype.newbyteorder("="))
    if missing.any():
        values[missing] = "" if values.dtype == TEXT else np.nan
    return values.reshape(len(values)) if values.size == len(values) else values


def _decoded(cells: NDArray[np.bytes_]) -> NDArray[Any]:
    text = [cell.decode(errors="replace").strip() for cell in cells.ravel().tolist()]
    return np.array(text, dtype=TEXT).reshape(cells.shape)


def _padded(lists: NDArray[np.object_], missing: NDArray[np.bool_]) -> NDArray[Any]:
    """Lists of any lengths as the rows of one array, in which what a list lacks is null."""
    rows = [
        plain_array(np.zeros(0) if is_null or row is None else np.ma.atleast_1d(row))
        for row, is_null in zip(lists, missing, strict=True)
    ]
    kinds = {row.dtype for row in rows if row.size}
    shape = len(rows), max(row.size for row in rows)
    are_floats = all(kind.kind == "f" for kind in kinds)
    kind = np.result_type(np.float32, *kinds) if are_floats else TEXT
    padded = np.full(shape, np.nan if are_floats else "", dtype=kind)
    for place, row in enumerate(rows):
        padded[place, : row.size] = row.ravel()
    return padded


def as_written(single: NDArray[np.float32]) -> Floats:
    """float32 as the float64 of the decimal it stood for, so that 19.8 passes a limit of 19.8."""
    exact = single.astype(float)
    with np.errstate(all="ignore"):
        scale = 10.0 ** (6 - np.floor(np.log10(np.abs(exact))))
        rounded = np.round(exact * scale) / scale
    return np.where(rounded.astype(np.float32) == single, rounded, exact)
