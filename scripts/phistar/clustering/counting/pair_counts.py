"""Weighted pair counts, and how they change when the catalogues are resampled."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from phistar.arrays import Floats
from phistar.errors import PhistarError


@dataclass(frozen=True)
class Tally:
    """Sums of pair weights. The last two axes are r_p and π.

    Per region, `inside` holds the pairs with both members in it and `across` those with just one.
    `replicates` has one entry per bootstrap of single points. Each is empty if not asked for.
    """

    total: Floats
    inside: Floats
    across: Floats
    replicates: Floats

    def __add__(self, other: Self) -> Tally:
        return Tally(
            self.total + other.total,
            self.inside + other.inside,
            self.across + other.across,
            self.replicates + other.replicates,
        )

    def reweighted(self, changes: Floats, cross_share: float) -> Floats:
        """The totals when the regions' weights change from 1 by each row of `changes`.

        A pair across two regions takes `cross_share` of the change in each.
        """
        return self.total + np.tensordot(changes, self.inside + cross_share * self.across, 1)


@dataclass(frozen=True)
class PairCounts:
    """The pairs found in each bin, and all that the catalogues could form at any separation.

    Shards of one count add up with `+`.
    """

    rp_edges: Floats
    pi_edges: Floats
    found: Tally
    possible: Tally

    @property
    def total(self) -> Floats:
        """The sum of w₁w₂ by (r_p bin, π bin); with one catalogue, each distinct pair once."""
        return self.found.total

    @property
    def normalised(self) -> Floats:
        """`total` as a fraction of the weight of all possible pairs."""
        return self.found.total / self.possible.total

    def __add__(self, other: Self) -> PairCounts:
        if not (
            np.array_equal(self.rp_edges, other.rp_edges)
            and np.array_equal(self.pi_edges, other.pi_edges)
            and np.allclose(self.possible.total, other.possible.total, rtol=1e-9, atol=0)
        ):
            raise PhistarError("Only shards of one count, with the same bins, can be added.")
        return PairCounts(self.rp_edges, self.pi_edges, self.found + other.found, self.possible)
