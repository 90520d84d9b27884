"""Galaxies in groups whose terms in the likelihood have one form."""

from typing import NamedTuple

import numpy as np

from phistar.arrays import Flags, Floats, Integers
from phistar.bivariate.measurements import Measurements
from phistar.bivariate.newton import Real


class Known(NamedTuple):
    """One quantity in a group, as values or as scores: all detections, or all upper limits.

    `truncation` is the selection limit. It is None where the group's terms do not depend on it.
    """

    value: Real
    is_limit: bool
    truncation: Real | None = None

    def take(self, rows: slice | Flags) -> Known:
        value, truncation = (
            None if each is None else each[rows] for each in (self.value, self.truncation)
        )
        return Known(value, self.is_limit, truncation)


class Group(NamedTuple):
    axes: tuple[Known, ...]
    weight: Floats
    """How many galaxies each row counts for."""


class Grouped(NamedTuple):
    """`observed` splits the galaxies by which values are limits. `selected` holds only floors."""

    observed: list[Group]
    selected: Group

    @property
    def rows(self) -> int:
        return max(sum(len(group.weight) for group in self.observed), len(self.selected.weight))


def alike_groups(*axes: Measurements) -> Grouped:
    """The galaxies of one quantity, or of two."""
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
