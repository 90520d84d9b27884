"""From pair counts to ξ(r_p, π) and the projected correlation function w_p, with errors.

Equation numbers are those of Wang & Rowan-Robinson (2010), who write σ for r_p and Ξ for w_p.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Literal, Self, get_args

import numpy as np
from numpy.typing import ArrayLike

from phistar.arrays import Floats, floats
from phistar.clustering.counting.count import count_pairs
from phistar.clustering.counting.pair_counts import PairCounts
from phistar.clustering.counting.points import Points
from phistar.clustering.landy_szalay import Estimator, estimate_xi
from phistar.errors import PhistarError, require_known
from phistar.resampling.replicates import bootstrap_multiplicities
from phistar.statistics.estimate import Estimate

Errors = Literal["jackknife", "matched_jackknife", "bootstrap"]

REGION_BOOTSTRAPS = 500
# ξ falls below a power law at about this many Mpc, so J₃ stops growing.
J3_LARGEST_SCALE = 30.0


@dataclass(frozen=True)
class Correlation:
    """Galaxy–galaxy, galaxy–random and random–random counts. Shards add up with `+`."""

    dd: PairCounts
    dr: PairCounts
    rr: PairCounts

    def __add__(self, other: Self) -> Correlation:
        return Correlation(self.dd + other.dd, self.dr + other.dr, self.rr + other.rr)

    def xi(self, estimator: Estimator = "landy_szalay") -> Floats:
        """ξ by (r_p bin, π bin); NaN where there are no random pairs to divide by."""
        return estimate_xi(estimator, self.dd.normalised, self.dr.normalised, self.rr.normalised)

    def wp(self, estimator: Estimator = "landy_szalay") -> Floats:
        """w_p = 2 Σ ξ Δπ (Eq. 26), in Mpc."""
        return self._project(self.xi(estimator))

    def wp_over_regions(
        self, errors: Errors = "jackknife", *, estimator: Estimator = "landy_szalay", seed: int = 1
    ) -> Estimate:
        """w_p, with errors from the regions that the points carried when they were counted.

        The methods differ in how much of a change in a region's weight passes to the pairs that
        it shares with another: all in the jackknife, and half in the bootstrap. The matched
        jackknife passes the fraction that makes those pairs' shot noise come out right.
        """
        require_known("kind of errors", get_args(Errors), errors)
        regions = len(self.rr.found.inside)
        if regions < 2 or len(self.dd.found.inside) != regions:
            raise PhistarError("errors need galaxies and randoms that span the same regions")
        if errors == "bootstrap":
            draws = [bootstrap_multiplicities(regions, seed, n) for n in range(REGION_BOOTSTRAPS)]
            resamples = self._reweighted(np.array(draws) - 1.0, 0.5, estimator)
            return Estimate.from_bootstrap(self.wp(estimator), resamples, units=regions)
        fraction = 1.0 if errors == "jackknife" else regions / (2 + np.sqrt(2) * (regions - 1))
        resamples = self._reweighted(-np.eye(regions), fraction, estimator)
        return Estimate.from_jackknife(self.wp(estimator), resamples)

    def wp_over_galaxies(
        self, dd: Floats, dr: Floats, *, estimator: Estimator = "landy_szalay"
    ) -> Estimate:
        """w_p, with errors from normalised counts of bootstraps of single galaxies (Eq. 31)."""
        resamples = self._project(estimate_xi(estimator, dd, dr, self.rr.normalised))
        return Estimate.from_bootstrap(self.wp(estimator), resamples, units=len(dd))

    def _reweighted(self, changes: Floats, fraction: float, estimator: Estimator) -> Floats:
        dd, dr, rr = (
            counts.found.reweighted(changes, fraction)
            / counts.possible.reweighted(changes, fraction)
            for counts in (self.dd, self.dr, self.rr)
        )
        return self._project(estimate_xi(estimator, dd, dr, rr))

    def _project(self, xi: Floats) -> Floats:
        return 2 * xi @ np.diff(self.rr.pi_edges)


def correlate(
    galaxies: Points,
    randoms: Points,
    *,
    rp_edges: ArrayLike,
    pi_edges: ArrayLike,
    j3: ArrayLike | None = None,
    threads: int = 1,
    shard: tuple[int, int] = (0, 1),
    progress: Callable[[str, float], None] = lambda name, fraction: None,
) -> Correlation:
    """Count DD, DR and RR. Options are those of `count_pairs`; `progress` is told which count."""
    regions = 0 if randoms.region is None else 1 + int(randoms.region.max(initial=0))
    bins = partial(count_pairs, rp_edges=rp_edges, pi_edges=pi_edges, j3=j3)
    count = partial(bins, regions=regions, threads=threads, shard=shard)
    return Correlation(
        count(galaxies, progress=partial(progress, "DD")),
        count(galaxies, randoms, progress=partial(progress, "DR")),
        count(randoms, progress=partial(progress, "RR")),
    )


def power_law_j3(rp_edges: ArrayLike, pi_edges: ArrayLike, *, r0: float, gamma: float) -> Floats:
    """J₃(s) = ∫₀ˢ ξ r² dr in Mpc³, for ξ = (r / r0)^−γ, at the middle of each (r_p, π) bin."""
    rp, pi = (
        np.convolve(floats(edges, "Mpc"), [0.5, 0.5], "valid") for edges in (rp_edges, pi_edges)
    )
    separation = np.minimum(np.hypot(rp[:, None], pi), J3_LARGEST_SCALE)
    return np.asarray(r0**gamma * separation ** (3 - gamma) / (3 - gamma))
