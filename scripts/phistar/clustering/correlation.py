"""From pair counts to correlation functions with errors: ξ, w_p, multipoles and w(θ).

Equation numbers are those of Wang & Rowan-Robinson (2010), who write σ for r_p and Ξ for w_p.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from typing import Any, Literal, Self, get_args

import numpy as np
from numpy.typing import ArrayLike

from phistar.arrays import Floats, floats
from phistar.clustering.counting.count import count_pairs
from phistar.clustering.counting.pair_counts import PairCounts
from phistar.clustering.counting.points import Points
from phistar.clustering.landy_szalay import Estimator, estimate_xi
from phistar.display import Plotted
from phistar.errors import PhistarError, require_known
from phistar.resampling.replicates import bootstrap_multiplicities
from phistar.statistics.estimate import Estimate, Labels

Errors = Literal["jackknife", "matched_jackknife", "bootstrap"]

REGION_BOOTSTRAPS = 500
# Randoms are split into parts as large as the sample, but no smaller than this.
SMALLEST_PART, MOST_PARTS = 30_000, 1000
# ξ falls below a power law at about this many Mpc, so J₃ stops growing.
J3_LARGEST_SCALE = 30.0
FUNCTIONS = {
    "rp": ("Projected correlation function", {"wp": "Mpc"}),
    "s": ("Correlation function", {"xi": ""}),
    "theta": ("Angular correlation function", {"w": ""}),
}


@dataclass(frozen=True)
class Correlation(Plotted):
    """The pair counts from which a correlation function is estimated.

    `correlate` makes one. The shards of one count add up with `+`.

    Attributes
    ----------
    dd, dr, rr
        Weighted galaxy–galaxy, galaxy–random and random–random counts, in the same bins.
    rd
        In a cross-correlation, the first sample's randoms with the second's galaxies; else None.
    simulated
        Whether any of the points are marked as simulated.
    """

    dd: PairCounts
    dr: PairCounts
    rr: PairCounts
    rd: PairCounts | None = None
    simulated: bool = False

    def __add__(self, other: Self) -> Correlation:
        rd = self.rd + other.rd if self.rd and other.rd else None
        return replace(
            self, dd=self.dd + other.dd, dr=self.dr + other.dr, rr=self.rr + other.rr, rd=rd
        )

    @property
    def totals(self) -> dict[str, Floats]:
        """The weighted counts `DD`, `DR`, `RD` and `RR`. In an auto-correlation, RD is DR."""
        return dict(
            zip(("DD", "DR", "RD", "RR"), (each.total for each in self._counts), strict=True)
        )

    @property
    def labels(self) -> Labels:
        """Those of the function of the first axis: w_p(r_p), ξ(s) or w(θ)."""
        axis, edges = next(iter(self.rr.bins.edges.items()))
        return Labels(*FUNCTIONS[axis], self.simulated, (axis, edges))

    def xi(self, estimator: Estimator = "landy_szalay") -> Floats:
        """The correlation function in each bin: ξ(r_p, π), ξ(s, μ), ξ(s) or w(θ).

        Parameters
        ----------
        estimator
            With each count normalised by the weight of all possible pairs, `landy_szalay` is
            (DD − 2 DR + RR) / RR, `hamilton` is DD RR / DR² − 1, and `blanchard_alimi` is
            DD / DR − 1. In a cross-correlation, RD takes the place of the second DR.

        Returns
        -------
        Floats
            ξ, dimensionless. It is NaN where a bin lacks random pairs.

        References
        ----------
        Landy & Szalay (1993); Hamilton (1993); Blanchard & Alimi (1988); as given by Wang &
        Rowan-Robinson (2010), Eqs. 23 to 25.
        """
        return estimate_xi(estimator, *(each.normalised for each in self._counts))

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
        return self._over_regions(
            lambda *counts: self._project(estimate_xi(estimator, *counts)), errors, seed
        ).labelled(self.labels)

    def xi_over_regions(
        self, errors: Errors = "jackknife", *, estimator: Estimator = "landy_szalay", seed: int = 1
    ) -> Estimate:
        """ξ(s) or w(θ), with its covariance from resampling the regions.

        Counts in (s, μ) are summed over μ first. The arguments are as for `wp_over_regions`.
        """
        return self._over_regions(self._of_separation(estimator), errors, seed).labelled(
            self.labels
        )

    def xi_over_mu(self, estimator: Estimator = "landy_szalay") -> Floats:
        """The values of `xi_over_regions`, which need no regions."""
        return self._of_separation(estimator)(*(each.normalised for each in self._counts))

    def multipoles(
        self, orders: Sequence[int] = (0, 2, 4), *, estimator: Estimator = "landy_szalay"
    ) -> Floats:
        """The Legendre multipoles of ξ(s, μ), by (order, bin of s).

            ξ_ℓ(s) = (2ℓ + 1) Σ ξ(s, μ) ∫ P_ℓ dμ

        The sum is over the bins of μ, which must span 0 to 1, and the integral is over each.

        Parameters
        ----------
        orders
            The even orders ℓ.
        estimator
            The estimator of ξ; see `xi`.

        Returns
        -------
        Floats
            ξ_ℓ, dimensionless. It is NaN where ξ is NaN in any bin of μ.

        References
        ----------
        Hamilton (1992).
        """
        return self._legendre(orders) @ self.xi(estimator).T

    def multipoles_over_regions(
        self,
        errors: Errors = "jackknife",
        *,
        orders: Sequence[int] = (0, 2, 4),
        estimator: Estimator = "landy_szalay",
        seed: int = 1,
    ) -> Estimate:
        """`multipoles` as one vector, order by order, with errors as in `wp_over_regions`."""
        legendre = self._legendre(orders)

        def flat(*counts: Floats) -> Floats:
            found = legendre @ estimate_xi(estimator, *counts).swapaxes(-1, -2)
            return found.reshape(*found.shape[:-2], -1)

        units = {f"xi_{order}": "" for order in orders}
        labels = replace(self.labels, title="Multipoles", units=units)
        return self._over_regions(flat, errors, seed).labelled(labels)

    def wp_over_galaxies(
        self, dd: Floats, dr: Floats, *, estimator: Estimator = "landy_szalay"
    ) -> Estimate:
        """w_p, with its covariance from a bootstrap of single galaxies.

        This misses the variance between regions, which `wp_over_regions` includes.

        Parameters
        ----------
        dd, dr
            Normalised counts by (replicate, r_p bin, π bin): `found.replicates` over
            `possible.replicates`. RR, and any RD, is the same in every replicate.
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
        rd = self.rd.normalised if self.rd else dr
        resamples = self._project(estimate_xi(estimator, dd, dr, rd, self.rr.normalised))
        wp = Estimate.from_bootstrap(self.wp(estimator), resamples, units=len(dd))
        return wp.labelled(self.labels)

    @property
    def _counts(self) -> tuple[PairCounts, ...]:
        return self.dd, self.dr, self.rd or self.dr, self.rr

    def _of_separation(self, estimator: Estimator) -> Callable[..., Floats]:
        """ξ(s) or w(θ) as a function of the normalised counts."""
        bins = self.rr.bins
        bins.along("theta" if bins.is_angular else "s")
        summed = -1 if "mu" in bins.edges else ()
        return lambda *counts: estimate_xi(estimator, *(each.sum(summed) for each in counts))

    def _over_regions(
        self, statistic: Callable[..., Floats], errors: Errors, seed: int
    ) -> Estimate:
        """`statistic` takes normalised DD, DR, RD and RR, with any resamples on a first axis."""
        require_known("kind of errors", get_args(Errors), errors)
        regions = len(self.rr.found.inside)
        if regions < 2 or len(self.dd.found.inside) != regions:
            raise PhistarError("errors need galaxies and randoms that span the same regions")
        value = statistic(*(each.normalised for each in self._counts))

        def resamples(changes: Floats, fraction: float) -> Floats:
            return statistic(
                *(
                    each.found.reweighted(changes, fraction)
                    / each.possible.reweighted(changes, fraction)
                    for each in self._counts
                )
            )

        if errors == "bootstrap":
            draws = [bootstrap_multiplicities(regions, seed, n) for n in range(REGION_BOOTSTRAPS)]
            return Estimate.from_bootstrap(
                value, resamples(np.array(draws) - 1.0, 0.5), units=regions
            )
        fraction = 1.0 if errors == "jackknife" else regions / (2 + np.sqrt(2) * (regions - 1))
        return Estimate.from_jackknife(value, resamples(-np.eye(regions), fraction))

    def _legendre(self, orders: Sequence[int]) -> Floats:
        """(2ℓ + 1) ∫ P_ℓ dμ, by (order, bin of μ)."""
        mu = self.rr.bins.along("mu")
        if (mu[0], mu[-1]) != (0, 1) or any(order % 2 or order < 0 for order in orders):
            raise PhistarError("Multipoles have even orders, and need bins of μ from 0 to 1.")
        basis = np.polynomial.Legendre.basis
        return np.array([(2 * order + 1) * np.diff(basis(order).integ()(mu)) for order in orders])

    def _project(self, xi: Floats) -> Floats:
        return 2 * xi @ np.diff(self.rr.pi_edges)


def correlate(
    galaxies: Points,
    randoms: Points,
    *,
    cross: tuple[Points, Points] | None = None,
    split_randoms: bool = True,
    j3: ArrayLike | None = None,
    threads: int = 1,
    shard: tuple[int, int] = (0, 1),
    progress: Callable[[str, float], None] = lambda name, fraction: None,
    **edges: ArrayLike,
) -> Correlation:
    """Count the DD, DR and RR pairs of a galaxy sample and its random catalogue.

    Parameters
    ----------
    galaxies, randoms
        The sample, and unclustered points with the same selection. For errors from regions, both
        carry `region` labels; the randoms set the number of regions.
    cross
        The galaxies and randoms of a second sample, for a cross-correlation.
    split_randoms
        Whether to count RR only within parts of the randoms, each as large as the sample and of at
        least 30,000. With ten randoms per galaxy, that is a tenth of the pairs.
    j3
        J₃ in Mpc³ for each bin, for minimum-variance weights; see `power_law_j3`.
    threads, shard
        The number of threads, and (i, n) to count part i of n; see `count_pairs`.
    progress
        Called with "DD", "DR", "RD" or "RR", and the fraction of that count that is done.
    **edges
        `rp_edges` and `pi_edges`; `s_edges`, with any `mu_edges`; or `theta_edges`, as for
        `count_pairs`. For w_p, `pi_edges` should start at 0.

    Returns
    -------
    Correlation
        The counts, whose methods give ξ, w_p and multipoles.

    References
    ----------
    Keihänen et al. (2019), for splitting the randoms.
    """
    samples = [(galaxies, randoms), *([cross] if cross else [])]
    labels = [each.region for _, each in samples if each.region is not None]
    regions = max((1 + int(each.max(initial=0)) for each in labels), default=0)
    options: dict[str, Any] = {"j3": j3, "regions": regions, "threads": threads, "shard": shard}
    options |= edges
    parts = min(len(unclustered) // max(len(data), SMALLEST_PART) for data, unclustered in samples)
    parts = min(max(parts, 1), MOST_PARTS) if split_randoms else 1

    def count(name: str, *points: Any, part: int = 0, of: int = 1) -> PairCounts:
        return count_pairs(
            *points, **options, progress=lambda done: progress(name, (part + done) / of)
        )

    dd = count("DD", *(data for data, _ in samples))
    dr = count("DR", galaxies, samples[-1][1])
    rd = count("RD", randoms, cross[0]) if cross else None
    dealt = enumerate(zip(*(each.parts(parts) for _, each in samples), strict=True))
    rr = reduce(PairCounts.pooled, (count("RR", *each, part=n, of=parts) for n, each in dealt))
    return Correlation(dd, dr, rr, rd, any(data.simulated for data, _ in samples))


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
