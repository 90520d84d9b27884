"""Galaxies in groups whose terms in the likelihood have one form."""

from typing import NamedTuple

import numpy as np

from phistar.arrays import Flags, Floats, Integers
from phistar.bivariate.measurements import Measurements
from phistar.bivariate.newton import Real


class Known(NamedTuple):
    """One quantity in a group of galaxies, which are all detections or all upper limits.

    Attributes
    ----------
    value
        Linear values or normal scores. It is None in a group that holds only truncation limits.
    is_limit
        Whether the values are upper limits.
    truncation
        The selection limits, on the scale of `value`, or None if no term depends on them.
    """

    value: Real
    is_limit: bool
    truncation: Real | None = None

    def take(self, rows: slice | Flags) -> Known:
        """The galaxies that `rows` selects."""
        value, truncation = (
            None if each is None else each[rows] for each in (self.value, self.truncation)
        )
        return Known(value, self.is_limit, truncation)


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
        The galaxies, split by which of their values are upper limits.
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
    """Group galaxies by which values are upper limits. `axes` are their one or two quantities."""
    count = axes[0].count
    kind = sum(data.is_limit.view(np.uint8) << place for place, data in enumerate(axes))
    members = (np.flatnonzero(kind == each) for each in range(2 ** len(axes)))
    observed = [
        Group(tuple(_known(data, rows) for data in axes), count[rows])
        for rows in members
        if len(rows)
    ]
    truncations = tuple(Known(None, False, data.selection_limit) for data in axes)
    is_truncated = any(data.selection_limit is not None for data in axes)
    return Grouped(
        observed, Group(truncations, count if is_truncated else count.sum(keepdims=True))
    )


def _known(data: Measurements, rows: Integers) -> Known:
    is_limit, truncation = bool(data.is_limit[rows[0]]), data.selection_limit
    return Known(
        data.value[rows],
        is_limit,
        truncation[rows] if is_limit and truncation is not None else None,
    )
