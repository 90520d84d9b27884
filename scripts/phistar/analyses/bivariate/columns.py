"""A pair's columns as linear values, however the catalogue has them."""

import re

import numpy as np

from phistar.arrays import Floats
from phistar.io.catalogue import Catalogue
from phistar.settings.bivariate import Quantity
from phistar.settings.measurements import Column

LARGEST_LOGARITHM = 60
# Logarithms of masses and luminosities lie above this, and within this factor of each other.
LEAST_LOGARITHM, NARROW = 5, 2.2


def linear_values(rows: Catalogue, quantity: Quantity) -> Floats:
    """A `quantity`'s linear values. Those that look like undeclared logarithms are refused."""
    stored, values = rows.numbers(quantity.column), rows.linear(quantity.column)
    known = stored[np.isfinite(stored)]
    largest = np.abs(known).max(initial=0)
    if quantity.log:
        if largest > LARGEST_LOGARITHM:
            raise rows.fault(quantity.column, f"reaches {largest:.3g}, so it is no logarithm")
        return 10**stored
    if quantity.log is None and len(known) and np.array_equal(stored, values, equal_nan=True):
        is_named = re.match(r"`?(log|lg)", quantity.column.strip(), re.IGNORECASE)
        is_narrow = known.min() > max(LEAST_LOGARITHM, largest / NARROW)
        if largest < LARGEST_LOGARITHM and (is_named or is_narrow):
            raise rows.fault(
                quantity.column,
                f"runs from {known.min():.3g} to {known.max():.3g}, like a logarithm. Add "
                "`log: true` beside `column`, or `log: false` if it is linear",
            )
    return values


def selection_limits(rows: Catalogue, quantity: Quantity) -> Floats | None:
    """Each row's linear truncation limit, in the unit of the values if the file gives both."""
    limit = quantity.selection_limit
    if limit is None:
        return None
    if not isinstance(limit, str):
        return np.full(len(rows), 10**limit if quantity.log else limit)
    unit, own = (rows.unit_of(Column(name=each)) for each in (quantity.column, limit))
    if unit and own and (own.is_log or not quantity.log):
        return rows.quantity(Column(name=limit), unit.name)
    return 10 ** rows.numbers(limit) if quantity.log else rows.linear(limit)
