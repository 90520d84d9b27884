"""Several catalogues as one, with the columns that they share."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from phistar.io import cells
from phistar.io.catalogue import ROW_NUMBERS, Catalogue
from phistar.io.stored import StoredTable


def stack(parts: Sequence[Catalogue]) -> Catalogue:
    """The rows of all `parts` in turn. A column is left out if their units for it differ."""
    if len(parts) == 1:
        return parts[0]
    units = {
        name: {part.units.get(name) for part in parts} - {None}
        for name in parts[0].names
        if all(name in part for part in parts)
    }
    shared = [name for name, stated in units.items() if len(stated) < 2]
    read = partial(_read, parts)
    columns = read([name for name in shared if all(name in part.columns for part in parts)])
    return Catalogue(
        columns | {ROW_NUMBERS: np.concatenate([part.row_numbers for part in parts])},
        {name: str(*units[name]) for name in shared if units[name]},
        " and ".join(dict.fromkeys(part.source for part in parts)),
        tuple({code for part in parts for code in part.null_values}),
        StoredTable(shared, read),
    )


def _read(parts: Sequence[Catalogue], names: list[str]) -> dict[str, Any]:
    columns = {}
    for name in names:
        pieces = [part.column(name) for part in parts]
        if len({piece.dtype.kind in "biuf" for piece in pieces}) > 1:
            pieces = [piece.astype(cells.TEXT) for piece in pieces]
        columns[name] = np.concatenate(pieces)
    return columns
