"""One quantity measured for each galaxy, some of the values being limits."""

from dataclasses import dataclass, fields, replace
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from phistar.arrays import Flags, Floats, Integers, as_indices, floats
from phistar.display import Printed
from phistar.errors import FitError, PhistarError

FEWEST_GALAXIES = 10
FEWEST_DETECTIONS = 5


@dataclass(frozen=True, eq=False)
class Measurements(Printed):
    """One positive quantity for each galaxy, with its limits and errors.

    Make one with `measured`, which checks the values.

    Attributes
    ----------
    name
        What error messages call the quantity.
    value
        The linear value of a detection, or else its limit, in any unit.
    is_limit, is_lower
        Censoring: `is_limit` is true where the galaxy is in the sample, but `value` is only a
        bound. That is an upper one, except where `is_lower`.
    selection_limit
        Truncation: with a true value below this, the galaxy would not be in the sample. It is in
        the unit of `value`, or None.
    multiplicity
        How many times each row is there: 1, except in a bootstrap replicate.
    weight
        Each one's weight, scaled so that they add up to the effective number, (Σw)²/Σw². A
        likelihood is then no sharper than so many galaxies allow.
    error
        The 1σ measurement error of ln `value`, or None.
    """

    name: str
    value: Floats
    is_limit: Flags
    is_lower: Flags
    selection_limit: Floats | None
    multiplicity: Floats
    weight: Floats
    error: Floats | None

    def __len__(self) -> int:
        return len(self.value)

    @cached_property
    def count(self) -> Floats:
        """How many galaxies each row counts for in a likelihood."""
        return self.multiplicity * self.weight

    @property
    def typical_error(self) -> float | None:
        """The r.m.s. error of ln `value`, or None."""
        return None if self.error is None else float(np.sqrt(np.mean(self.error**2)))

    def subset(self, rows: Flags | Integers) -> Measurements:
        """The galaxies that `rows` selects, as a boolean mask or as indices."""
        rows = as_indices(rows)
        columns = {each.name: getattr(self, each.name) for each in fields(self)[1:]}
        return replace(self, **{k: each[rows] for k, each in columns.items() if each is not None})

    def resampled(self, multiplicities: Floats | Integers) -> Measurements:
        """The bootstrap replicate in which each row is drawn `multiplicities` times."""
        part = self.subset(drawn := as_indices(multiplicities > 0))
        return replace(part, multiplicity=part.multiplicity * multiplicities[drawn])

    def weighted(self, weight: Floats) -> Measurements:
        """The same galaxies with another `weight`, of which only the ratios matter."""
        return replace(self, weight=weight * weight.sum() / (weight @ weight or 1))

    def without_selection(self) -> Measurements:
        """The same values and their limits, with no selection limits."""
        return self if self.selection_limit is None else self._unselected

    @cached_property
    def _unselected(self) -> Measurements:
        return replace(self, selection_limit=None)

    @cached_property
    def _distinct(self) -> int:
        return len(np.unique(self.value[~self.is_limit]))

    def require_enough(self) -> None:
        """Raise `FitError` unless there are at least 10 galaxies and 5 distinct detected values."""
        if (galaxies := self.multiplicity.sum()) < FEWEST_GALAXIES:
            raise FitError(
                f"Too few galaxies: {self.name!r} has {galaxies:.0f}, "
                f"and a fit needs {FEWEST_GALAXIES}."
            )
        if self.is_limit.all():
            raise FitError(
                f"Every value of {self.name!r} is a limit, so there is nothing to fit. "
                "The flag is 1 for a limit and 0 for a detection."
            )
        if self._distinct < FEWEST_DETECTIONS:
            raise FitError(
                f"Too few detections: {self.name!r} has {self._distinct} distinct, "
                f"and a fit needs {FEWEST_DETECTIONS}."
            )


def measured(
    values: ArrayLike,
    *,
    upper_limit: ArrayLike | None = None,
    lower_limit: ArrayLike | None = None,
    selection_limit: ArrayLike | None = None,
    error_dex: ArrayLike | None = None,
    weight: ArrayLike = 1.0,
    name: str = "values",
) -> Measurements:
    """Check one column of values and its limits, for the fits and tests of this package.

    Parameters
    ----------
    values
        Positive, linear values in any unit, one per galaxy. For a non-detection, its limit.
    upper_limit, lower_limit
        1 or true where the value is such a limit (censoring). By default none is.
    selection_limit
        The value below which a galaxy would not be in the sample (truncation), as one number or one
        per galaxy. For a flux cut it is the luminosity of the cut at each galaxy's distance. It is
        in the unit of `values`, to which it is converted if both carry astropy units.
    error_dex
        The 1σ measurement error of log₁₀ of each value, which the fits remove from the scatter.
        That of a limit may be NaN, which makes it a hard bound.
    weight
        The number of galaxies that each stands for. Only their ratios matter. Both quantities of a
        pair take the same weights.
    name
        What error messages call the quantity.

    Returns
    -------
    Measurements
        Plain arrays, in the unit of `values`.

    Raises
    ------
    PhistarError
        If a value is missing, not positive or below its selection limit, a flag is neither 0 nor 1,
        a selection limit or error is missing or negative, a weight is not positive, or the shapes
        differ.
    """
    value = floats(values).copy()
    if value.ndim != 1:
        raise PhistarError(f"{name!r} must be one column, but has the shape {value.shape}.")
    _refuse(~np.isfinite(value), f"{name!r} is missing or infinite")
    _refuse(
        value <= 0,
        f"{name!r} is not positive",
        "Give linear values or say `log: true`, and for a non-detection give its upper limit.",
    )
    is_upper = _flags(value, upper_limit, "upper", name)
    is_lower = _flags(value, lower_limit, "lower", name)
    _refuse(is_upper & is_lower, f"{name!r} is both an upper and a lower limit")
    is_limit = is_upper | is_lower
    truncation = None
    if selection_limit is not None:
        selection_limit = floats(selection_limit, getattr(values, "unit", None))
        truncation = _beside(value, selection_limit, f"{name!r} has selection limits")
        _refuse(~(truncation >= 0), f"The selection limit of {name!r} is missing or negative")
        _refuse(
            np.where(is_upper, value <= truncation, value < truncation),
            f"{name!r} is below its selection limit",
            "Such galaxies cannot be in the sample: check the limit's unit, or cut them.",
        )
    weights = _beside(value, weight, f"{name!r} has weights")
    _refuse(
        ~(np.isfinite(weights) & (weights > 0)),
        f"The weight of {name!r} is missing or not positive",
    )
    error = None
    if error_dex is not None:
        error = _beside(value, error_dex, f"{name!r} has errors")
        error = np.where(is_limit & np.isnan(error), 0, error)
        _refuse(
            ~(np.isfinite(error) & (error >= 0)), f"The error of {name!r} is missing or negative"
        )
        error = error * np.log(10) if error.any() else None
    ones = np.ones(len(value))
    return Measurements(name, value, is_limit, is_lower, truncation, ones, ones, error).weighted(
        weights
    )


def _flags(value: Floats, given: ArrayLike | None, side: str, name: str) -> Flags:
    flag = _beside(value, 0 if given is None else given, f"{name!r} has limit flags")
    _refuse((flag != 0) & (flag != 1), f"The {side}-limit flag of {name!r} is neither 0 nor 1")
    return np.asarray(flag == 1)


def _beside(value: Floats, other: ArrayLike, what: str) -> Floats:
    column = floats(other)
    if column.shape not in {(), value.shape}:
        raise PhistarError(f"{what} of shape {column.shape} for its {len(value)} values.")
    return np.broadcast_to(column, value.shape)


def _refuse(is_bad: Flags, fault: str, advice: str = "") -> None:
    if is_bad.any():
        raise PhistarError(f"{fault} in {is_bad.sum()} of {len(is_bad)} rows. {advice}".strip())
