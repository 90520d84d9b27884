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
    """The three pair counts from which ξ(r_p, π) and w_p are estimated.

    `correlate` makes one. The shards of one count add up with `+`.

    Attributes
    ----------
    dd, dr, rr
        Weighted galaxy–galaxy, galaxy–random and random–random counts, in the same bins.
    """

    dd: PairCounts
    dr: PairCounts
    rr: PairCounts

    def __add__(self, other: Self) -> Correlation:
        return Correlation(self.dd + other.dd, self.dr + other.dr, self.rr + other.rr)

    def xi(self, estimator: Estimator = "landy_szalay") -> Floats:
        """The redshift-space correlation function ξ(r_p, π).

        Parameters
        ----------
        estimator
            With each count normalised by the weight of all possible pairs, `landy_szalay` is
            (DD − 2 DR + RR) / RR, `hamilton` is DD RR / DR² − 1, and `blanchard_alimi` is
            DD / DR − 1.

        Returns
        -------
        Floats
            ξ, dimensionless, by (r_p bin, π bin). It is NaN where a bin lacks random pairs.

        References
        ----------
        Landy & Szalay (1993); Hamilton (1993); Blanchard & Alimi (1988); as given by Wang &
        Rowan-Robinson (2010), Eqs. 23 to 25.
        """
        return estimate_xi(estimator, self.dd.normalised, self.dr.normalised, self.rr.normalised)

    def wp(self, estimator: Estimator = "landy_szalay") -> Floats:
        """The projected correlation function, w_p(r_p) = 2 Σ ξ(r_p, π) Δπ over all π bins.

        Parameters
        ----------
        estimator
            The estimator of ξ; see `xi`.

        Returns
        -------
        Floats
            w_p in Mpc, for each r_p bin. It is NaN where ξ is NaN in any π bin.

        References
        ----------
        Davis & Peebles (1983); Wang & Rowan-Robinson (2010), Eq. 26.
        """
        return self._project(self.xi(estimator))

    def wp_over_regions(
        self, errors: Errors = "jackknife", *, estimator: Estimator = "landy_szalay", seed: int = 1
    ) -> Estimate:
        """w_p, with its covariance from resampling the regions that label the points.

        Parameters
        ----------
        errors
            The methods differ in the fraction of a region's change of weight that applies to pairs
            with just one member in it. That is 1 for `jackknife`, and ½ for `bootstrap`, which
            draws 500 replicates. For `matched_jackknife` it is N / (2 + √2 (N − 1)) with N regions,
            which gives those pairs the right shot noise.
        estimator
            The estimator of ξ; see `xi`.
        seed
            The seed of the bootstrap's draws.

        Returns
        -------
        Estimate
            w_p and its errors in Mpc, for each r_p bin.

        Raises
        ------
        PhistarError
            Unless galaxies and randoms were counted in the same regions, of which there are two or
            more.

        References
        ----------
        Mohammad & Percival (2022), for the matched jackknife.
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
        """w_p, with its covariance from a bootstrap of single galaxies.

        This misses the variance between regions, which `wp_over_regions` includes.

        Parameters
        ----------
        dd, dr
            Normalised counts by (replicate, r_p bin, π bin): `found.replicates` over
            `possible.replicates`. RR is the same in every replicate.
        estimator
            The estimator of ξ; see `xi`.

        Returns
        -------
        Estimate
            w_p and its errors in Mpc, for each r_p bin.

        References
        ----------
        Wang & Rowan-Robinson (2010), section 4.2.
        """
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
    """Count the DD, DR and RR pairs of a galaxy sample and its random catalogue.

    Parameters
    ----------
    galaxies, randoms
        The sample, and unclustered points with the same selection. For errors from regions, both
        carry `region` labels; the randoms set the number of regions.
    rp_edges, pi_edges
        Increasing bin edges of the projected and the line-of-sight separation, in Mpc. For w_p,
        `pi_edges` should start at 0.
    j3
        J₃ in Mpc³ by (r_p bin, π bin), for minimum-variance weights; see `power_law_j3`.
    threads, shard
        The number of threads, and (i, n) to count part i of n; see `count_pairs`.
    progress
        Called with "DD", "DR" or "RR", and the fraction of that count that is done.

    Returns
    -------
    Correlation
        The counts, whose methods give ξ and w_p.
    """
    regions = 0 if randoms.region is None else 1 + int(randoms.region.max(initial=0))
    bins = partial(count_pairs, rp_edges=rp_edges, pi_edges=pi_edges, j3=j3)
    count = partial(bins, regions=regions, threads=threads, shard=shard)
    return Correlation(
        count(galaxies, progress=partial(progress, "DD")),
        count(galaxies, randoms, progress=partial(progress, "DR")),
        count(randoms, progress=partial(progress, "RR")),
    )


def power_law_j3(rp_edges: ArrayLike, pi_edges: ArrayLike, *, r0: float, gamma: float) -> Floats:
    """J₃ of the power law ξ = (r / r0)^−γ in each bin, for minimum-variance weights.

        J₃(s) = ∫₀ˢ ξ r² dr = r0^γ s^(3 − γ) / (3 − γ)

    Here s = √(r_p² + π²) at the middle of the bin. It is capped at 30 Mpc, beyond which ξ falls
    below a power law.

    Parameters
    ----------
    rp_edges, pi_edges
        Bin edges of the projected and the line-of-sight separation, in Mpc.
    r0
        The correlation length, in Mpc.
    gamma
        The slope γ, which must be below 3.

    Returns
    -------
    Floats
        J₃ in Mpc³, by (r_p bin, π bin).

    References
    ----------
    Wang & Rowan-Robinson (2010), section 4.1.
    """
    rp, pi = (
        np.convolve(floats(edges, "Mpc"), [0.5, 0.5], "valid") for edges in (rp_edges, pi_edges)
    )
    separation = np.minimum(np.hypot(rp[:, None], pi), J3_LARGEST_SCALE)
    return np.asarray(r0**gamma * separation ** (3 - gamma) / (3 - gamma))
