"""The bins in which pairs are counted: of (r_p, π), of (s, μ), of s, or of θ."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from phistar.arrays import Floats, floats
from phistar.errors import PhistarError

MAX_BINS = 1000
KINDS = ("rp", "pi"), ("s", "mu"), ("s",), ("theta",)
# Each axis's unit and largest edge.
AXES = {
    "rp": ("Mpc", 1e8),
    "pi": ("Mpc", 1e8),
    "s": ("Mpc", 1e8),
    "mu": (None, 1),
    "theta": ("deg", 180),
}


@dataclass(frozen=True, eq=False)
class Bins:
    """The `edges` of one or two axes, by name. Lengths are in Mpc, and θ is in degrees."""

    edges: Mapping[str, Floats]

    @classmethod
    def of(cls, **given: ArrayLike | None) -> Bins:
        """Check the edges that are `given`, as `rp` or `rp_edges` and so on."""
        named = {
            key.removesuffix("_edges"): each for key, each in given.items() if each is not None
        }
        for kind in KINDS:
            if set(kind) == set(named):
                return cls({name: _checked(name, named[name]) for name in kind})
        raise PhistarError(
            "Give rp_edges with pi_edges; or s_edges, with or without mu_edges; or theta_edges."
        )

    @cached_property
    def shape(self) -> tuple[int, ...]:
        """The number of bins on each axis."""
        return tuple(len(each) - 1 for each in self.edges.values())

    @cached_property
    def is_spherical(self) -> bool:
        """Whether the first axis is a distance between two points, and no projection of one."""
        return "rp" not in self.edges

    @cached_property
    def is_angular(self) -> bool:
        """Whether only directions count."""
        return "theta" in self.edges

    @cached_property
    def separations(self) -> Floats:
        """The first axis's edges as lengths: for θ, chords of the unit sphere."""
        first = next(iter(self.edges.values()))
        return 2 * np.sin(np.radians(first) / 2) if self.is_angular else first

    @cached_property
    def rows(self) -> Floats:
        """The edges of π or μ. Without a second axis, one bin holds every μ."""
        return self.edges.get("pi", self.edges.get("mu", np.array([0.0, 1.0])))

    def along(self, name: str) -> Floats:
        """The edges of the axis `name`, which must be one of these."""
        if name not in self.edges:
            raise PhistarError(
                f"These pairs were counted in {' and '.join(self.edges)}, not {name}."
            )
        return self.edges[name]

    def matches(self, other: Bins) -> bool:
        """Whether the axes and their edges are the same."""
        return self.edges.keys() == other.edges.keys() and all(
            map(np.array_equal, self.edges.values(), other.edges.values(), strict=True)
        )


def _checked(name: str, values: ArrayLike) -> Floats:
    unit, largest = AXES[name]
    edges = floats(values, unit).copy()
    if edges.ndim != 1 or not 2 <= len(edges) <= MAX_BINS + 1:
        raise PhistarError(f"{name}_edges must list the edges of 1 to {MAX_BINS} bins.")
    if not (edges[0] >= 0 and (np.diff(edges) > 0).all() and edges[-1] <= largest):
        raise PhistarError(f"{name}_edges must increase, from 0 or more to at most {largest:g}.")
    return edges


class Layout(NamedTuple):
    """One count's `bins`, what is resampled, and whether it is within one catalogue."""

    bins: Bins
    regions: int
    replicates: int
    auto: bool
