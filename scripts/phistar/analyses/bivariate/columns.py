"""Reading a pair's columns, however the catalogue has them."""

import re
from dataclasses import replace

import numpy as np

from phistar.analyses.bivariate.fits import PairProblem, choose_families
from phistar.arrays import Floats, Integers
from phistar.bivariate.goodness import residual_grid
from phistar.bivariate.measurements import Measurements, measured
from phistar.bivariate.volumes import in_volume
from phistar.errors import PhistarError
from phistar.io.catalogue import WEIGHTS, Catalogue
from phistar.settings.base import values_in
from phistar.settings.bivariate import BivariateFitSettings, Pair, Quantity
from phistar.settings.measurements import Column
from phistar.survey.populations import with_derived_columns
from phistar.survey.sample import Sample

MOST_BINS = 200
ROUNDING = 0.005  # dex
LARGEST_LOGARITHM = 60
# Logarithms of masses and luminosities lie above this, and within this factor of each other.
LEAST_LOGARITHM, NARROW = 5, 2.2


def read_pair(
    rows: Catalogue, pair: Pair, settings: BivariateFitSettings, sample: Sample | None = None
) -> PairProblem:
    """Read and check a pair's columns. `sample` holds the same galaxies, if the survey has limits.

    A galaxy that lacks either value is left out, but a limit without a value is an error.
    """
    derived = with_derived_columns(Catalogue({}), sample).columns
    rows = rows.with_columns({name: each for name, each in derived.items() if name not in rows})
    known, x, y = _read_columns(rows, pair)
    volume = None
    if pair.per_volume:
        if sample is None:
            raise PhistarError("per_volume needs the survey's sample")
        volume = in_volume(
            sample.subset(known), x, y, complete=(_complete(pair.x), _complete(pair.y))
        )
    problem = PairProblem(
        pair, settings, known, x, y, volume, choose_families(pair, volume), (np.zeros(0),) * 2
    )
    _check_bins(problem)
    x, y = problem.fitted_by(settings.method)
    x.require_enough()
    y.require_enough()
    return replace(problem, grid=(residual_grid(x), residual_grid(y)))


def _complete(quantity: Quantity) -> float | None:
    least = quantity.complete_above
    return least if least is None or quantity.log else float(np.log10(least))


def _check_bins(problem: PairProblem) -> None:
    (low, high), log_x = problem.x_range, np.log10(problem.x.value)
    if high <= log_x.min() or low >= log_x.max():
        raise PhistarError(
            f"x_bins hold no galaxy: log₁₀ x runs from {log_x.min():.3g} to {log_x.max():.3g}"
        )
    if problem.volume and low < problem.volume.complete[0] - ROUNDING:
        raise PhistarError(
            f"x_bins start at {low:g}, but the survey is complete only above log₁₀ x = "
            f"{problem.volume.complete[0]:.2f}"
        )
    if problem.volume and max(len(problem.edges(axis)) for axis in (0, 1)) > MOST_BINS:
        raise PhistarError(f"the values span over {MOST_BINS} bins: check them, or widen bin_width")


def _read_columns(rows: Catalogue, pair: Pair) -> tuple[Integers, Measurements, Measurements]:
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
