"""Weighted pair counts, and how they change when the catalogues are resampled."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from phistar.arrays import Floats
from phistar.clustering.counting.bins import Bins
from phistar.display import Plotted
from phistar.errors import PhistarError


@dataclass(frozen=True)
class Tally:
    """Sums of pair weights, in all and for resampling. The last axes are those of the bins.

    Attributes
    ----------
    total
        The sum over all pairs.
    inside, across
        For each region, the sum over pairs with both members in it, and with just one. Both are
        empty if the points have no regions.
    replicates
        The sum in each bootstrap of single points. It is empty if they have no multiplicities.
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
        """The totals when the weights of the regions change, as in a jackknife or bootstrap.

            total + Σ_k change_k (inside_k + cross_share × across_k)

        Parameters
        ----------
        changes
            Each region's weight less 1, by (resample, region). The delete-one jackknife of n
            regions is `-np.eye(n)`.
        cross_share
            The fraction of each region's change that applies to a pair across two regions: 1 for
            the jackknife, and ½ for the bootstrap.

        Returns
        -------
        Floats
            Sums of pair weights, by resample and bin.
        """
        return self.total + np.tensordot(changes, self.inside + cross_share * self.across, 1)


@dataclass(frozen=True)
class PairCounts(Plotted):
    """Weighted pair counts, with their normalisation.

    The shards of one count add up with `+`.

    Attributes
    ----------
    bins
        The axes, with their `edges` by name: `rp` and `pi`; `s` and perhaps `mu`; or `theta`.
    found
        The weight of the pairs in each bin.
    possible
        The weight of all pairs at any separation: in total W₁W₂, or (W² − Σw²)/2 for one catalogue,
        with W = Σw. The bins' axes have length 1. J₃ weights enter it with the largest J₃.
    """

    bins: Bins
    found: Tally
    possible: Tally

    @property
    def rp_edges(self) -> Floats:
        """Bin edges of the projected separation, in Mpc."""
        return self.bins.along("rp")

    @property
    def pi_edges(self) -> Floats:
        """Bin edges of the line-of-sight separation, in Mpc."""
        return self.bins.along("pi")

    @property
    def total(self) -> Floats:
        """The sum of w₁w₂ in each bin; with one catalogue, each distinct pair once."""
        return self.found.total

    @property
    def normalised(self) -> Floats:
        """`total` as a fraction of the weight of all possible pairs."""
        return self.found.total / self.possible.total

    def pooled(self, other: Self) -> PairCounts:
        """One count from those of two separate catalogues, with no pairs between them."""
        return PairCounts(self.bins, self.found + other.found, self.possible + other.possible)

    def __add__(self, other: Self) -> PairCounts:
        if not (
            self.bins.matches(other.bins)
            and np.allclose(self.possible.total, other.possible.total, rtol=1e-9, atol=0)
        ):
            raise PhistarError("Only shards of one count, with the same bins, can be added.")
        return PairCounts(self.bins, self.found + other.found, self.possible)
