"""Galaxies in groups whose terms in the likelihood have one form."""

from typing import Any, NamedTuple

import numpy as np

from phistar.arrays import Flags, Floats, Integers
from phistar.bivariate.measurements import Measurements
from phistar.bivariate.newton import Real


class Known(NamedTuple):
    """One quantity in a group of galaxies, which are all detections, or all limits of one kind.

    Attributes
    ----------
    value
        Linear values or normal scores: of detections, or below which the values lie. It is None for
        lower limits, and in a group that holds only truncation limits.
    is_limit
        Whether the values are only known to lie between `truncation` and `value`.
    truncation
        The lower limits or selection limits, on the scale of `value`; None if no term has them.
    error
        The 1σ errors of ln L, or None.
    span
        With errors, the linear values between which the middle 68% of the whole sample lie.
    """

    value: Real
    is_limit: bool
    truncation: Real | None = None
    error: Real | None = None
    span: Floats | None = None

    @property
    def columns(self) -> dict[str, Floats]:
        """Those fields that have an entry for each galaxy, by name."""
        every = {"value": self.value, "truncation": self.truncation, "error": self.error}
        return {name: each for name, each in every.items() if each is not None}

    def take(self, rows: slice | Flags | Integers) -> Known:
        """The galaxies that `rows` selects."""
        taken: dict[str, Any] = {name: each[rows] for name, each in self.columns.items()}
        return self._replace(**taken)


class Group(NamedTuple):
    """Galaxies or pseudo-points whose terms in the likelihood have one form.

    Attributes
    ----------
    axes
        What is known of each quantity.
    weight
        How many galaxies each row counts for.
    """

    axes: tuple[Known, ...]
    weight: Floats


class Grouped(NamedTuple):
    """A sample, arranged for summing its likelihood.

    Attributes
    ----------
    observed
        The galaxies, split by which of their values are upper or lower limits.
    selected
        All galaxies' truncation limits, without values, for the probability of selection.
    """

    observed: list[Group]
    selected: Group

    @property
    def rows(self) -> int:
        """The number of rows in `observed` or in `selected`, whichever is larger."""
        return max(sum(len(group.weight) for group in self.observed), len(self.selected.weight))


def alike_groups(*axes: Measurements) -> Grouped:
    """Group galaxies by which values are limits. `axes` are their one or two quantities."""
    count, whole = axes[0].count, list(map(_whole, axes))
    kind = sum(
        (data.is_limit.view(np.uint8) + data.is_lower) * 3**place for place, data in enumerate(axes)
    )
    members = (np.flatnonzero(kind == each) for each in np.flatnonzero(np.bincount(kind)))
    observed = [
        Group(tuple(_known(*each, rows) for each in zip(axes, whole, strict=True)), count[rows])
        for rows in members
    ]
    if all(data.selection_limit is None for data in axes):
        return Grouped(observed, Group(tuple(map(typical, axes)), count.sum(keepdims=True)))
    return Grouped(observed, Group(tuple(each._replace(value=None) for each in whole), count))


def typical(data: Measurements) -> Known:
    """A galaxy of which nothing is known, but that it has the typical error of `data`."""
    if data.error is None:
        return Known(None, False)
    span = np.quantile(data.value, [0.16, 0.84])
    return Known(None, False, None, np.array([data.typical_error]), span)


def _whole(data: Measurements) -> Known:
    return Known(data.value, False, data.selection_limit, data.error, typical(data).span)


def _known(data: Measurements, whole: Known, rows: Integers) -> Known:
    if data.is_lower[rows[0]]:
        return whole._replace(value=None, is_limit=True, truncation=data.value).take(rows)
    if data.is_limit[rows[0]]:
        return whole._replace(is_limit=True).take(rows)
    return whole._replace(truncation=None).take(rows)
