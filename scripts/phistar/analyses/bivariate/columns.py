"""A pair's columns as `Measurements`, however the catalogue has them."""

import re

import numpy as np

from phistar.arrays import Floats, Integers
from phistar.bivariate.measurements import Measurements, measured
from phistar.io.catalogue import WEIGHTS, Catalogue
from phistar.settings.base import values_in
from phistar.settings.bivariate import Pair, Quantity
from phistar.settings.measurements import Column

LARGEST_LOGARITHM = 60
# Logarithms of masses and luminosities lie above this, and within this factor of each other.
LEAST_LOGARITHM, NARROW = 5, 2.2


def read_columns(rows: Catalogue, pair: Pair) -> tuple[Integers, Measurements, Measurements]:
    """The indices of the rows that have both of a `pair`'s values, and those values."""
    rows.load(values_in(pair.model_dump(), str, skipped={"copula", "marginal", "label", "unit"}))
    x, y = _linear_values(rows, pair.x), _linear_values(rows, pair.y)
    known = np.flatnonzero(~np.isnan(x) & ~np.isnan(y))
    return known, _measured(rows, pair.x, x, known), _measured(rows, pair.y, y, known)


def _measured(rows: Catalogue, quantity: Quantity, values: Floats, known: Integers) -> Measurements:
    keywords = {
        "weight": rows.columns.get(WEIGHTS),
        "selection_limit": _selection_limits(rows, quantity),
    }
    for key in quantity.given("upper_limit", "lower_limit"):
        keywords[key] = is_limit = rows.where(flag := getattr(quantity, key))
        if blank := np.count_nonzero(is_limit & np.isnan(values)):
            cause = f"is empty in {blank} rows that {flag!r} marks as limits"
            raise rows.fault(quantity.column, f"{cause}; give each limit, or cut those rows")
    if quantity.error:
        keywords["error_dex"] = _errors_in_dex(rows, quantity, quantity.error, values)
    given = {key: each[known] for key, each in keywords.items() if each is not None}
    data = measured(values[known], **given, name=quantity.column)
    data.require_enough()
    if data.typical_error and data.typical_error > np.log(data.value).std():
        raise rows.fault(
            quantity.error or "",
            f"is {data.typical_error / np.log(10):.2g} dex, which is more than the scatter of "
            f"{quantity.column!r}. Give 1σ errors of the values as they are written",
        )
    return data


def _errors_in_dex(rows: Catalogue, quantity: Quantity, error: str, values: Floats) -> Floats:
    unit, own = (rows.unit_of(Column(name=each)) for each in (quantity.column, error))
    if quantity.log or (unit and unit.is_log):
        return rows.numbers(error)
    linear = rows.quantity(Column(name=error), unit.name) if unit and own else rows.numbers(error)
    return linear / np.where(values > 0, values * np.log(10), np.nan)


def _linear_values(rows: Catalogue, quantity: Quantity) -> Floats:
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


def _selection_limits(rows: Catalogue, quantity: Quantity) -> Floats | None:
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
