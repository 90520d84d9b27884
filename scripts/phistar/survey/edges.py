"""Where a column's values stop, allowing for their rounding."""

from typing import NamedTuple

import numpy as np

from phistar.arrays import Floats

VALUES_AT_EDGE = 10


class Edge(NamedTuple):
    """The strip that holds the last `number` values."""

    outer: float
    inner: float
    number: int

    def missing(self, past_outer: float, past_inner: float) -> float:
        """How many lack beyond the edge, given the numbers expected past each side of the strip.

        Evolution and voids thin the strip out too, and so explain a lack. A cut leaves it full.
        """
        return past_outer * self.number / max(past_inner - past_outer, self.number)


def borders(values: Floats) -> Floats:
    """Midway between the distinct values, and as far outside the first and the last."""
    padded = np.pad(np.unique(values), 1, mode="reflect", reflect_type="odd")
    return np.asarray((padded[1:] + padded[:-1]) / 2)


def edges_of(values: Floats, within: tuple[float, float] = (-np.inf, np.inf)) -> tuple[Edge, Edge]:
    """At the low end and at the high end."""
    ordered, between = np.sort(values), np.clip(borders(values), *within)
    last = min(VALUES_AT_EDGE, len(values))
    low = between[1:][np.searchsorted(between[1:-1], ordered[last - 1])]
    high = between[np.searchsorted(between[1:-1], ordered[-last])]
    return (
        Edge(float(between[0]), float(low), max(int(np.sum(values < low)), last)),
        Edge(float(between[-1]), float(high), max(int(np.sum(values > high)), last)),
    )
