"""From pair counts to ξ(r_p, π) and the projected correlation function w_p, with errors.

Equation numbers are those of Wang & Rowan-Robinson (2010), who write σ for r_p and Ξ for w_p.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, Self, get_args

import numpy as np

from phistar.arrays import Floats
from phistar.clustering.counts import PairCounts
from phistar.clustering.resampled import Resampled
from phistar.errors import PhistarError, suggestion
from phistar.resampling.replicates import bootstrap_multiplicities

Estimator = Literal["landy_szalay", "hamilton", "blanchard_alimi"]
Errors = Literal["jackknife", "matched_jackknife", "bootstrap"]

# Eqs. 23 to 25, of counts that are divided by the weight of all possible pairs.
ESTIMATORS: dict[Estimator, Callable[[Floats, Floats, Floats], Floats]] = {
    "landy_szalay": lambda dd, dr, rr: (dd - 2 * dr + rr) / rr,
    "hamilton": lambda dd, dr, rr: dd * rr / dr**2 - 1,
    "blanchard_alimi": lambda dd, dr, rr: dd / dr - 1,
}
REGION_BOOTSTRAPS = 500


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
        return _xi(estimator, self.dd.normalised, self.dr.normalised, self.rr.normalised)

    def wp(self, estimator: Estimator = "landy_szalay") -> Floats:
        """w_p = 2 Σ ξ Δπ (Eq. 26), in Mpc."""
        return self._project(self.xi(estimator))

    def wp_over_regions(
        self, errors: Errors = "jackknife", *, estimator: Estimator = "landy_szalay", seed: int = 1
    ) -> Resampled:
        """w_p, with errors from the regions that the points carried when they were counted.

        The methods differ in how much of a change in a region's weight passes to the pairs that
        it shares with another: all in the jackknife, and half in the bootstrap. The matched
        jackknife passes the share that makes those pairs' shot noise come out right.
        """
        if errors not in (known := get_args(Errors)):
            raise PhistarError(f"There are no errors {errors!r}. {suggestion(errors, known)}")
        regions = len(self.rr.found.inside)
        if regions < 2 or len(self.dd.found.inside) != regions:
            raise PhistarError("errors need galaxies and randoms that span the same regions")
        if errors == "bootstrap":
            draws = [bootstrap_multiplicities(regions, seed, n) for n in range(REGION_BOOTSTRAPS)]
            resamples = self._reweighted(np.array(draws) - 1.0, 0.5, estimator)
            return Resampled.from_bootstrap(self.wp(estimator), resamples, units=regions)
        share = 1.0 if errors == "jackknife" else regions / (2 + np.sqrt(2) * (regions - 1))
        resamples = self._reweighted(-np.eye(regions), share, estimator)
        return Resampled.from_jackknife(self.wp(estimator), resamples)

    def wp_over_galaxies(
        self, dd: Floats, dr: Floats, *, estimator: Estimator = "landy_szalay"
    ) -> Resampled:
        """w_p, with errors from normalised counts of bootstraps of single galaxies (Eq. 31)."""
        resamples = self._project(_xi(estimator, dd, dr, self.rr.normalised))
        return Resampled.from_bootstrap(self.wp(estimator), resamples, units=len(dd))

    def _reweighted(self, changes: Floats, share: float, estimator: Estimator) -> Floats:
        dd, dr, rr = (
            counts.found.reweighted(changes, share) / counts.possible.reweighted(changes, share)
            for counts in (self.dd, self.dr, self.rr)
        )
        return self._project(_xi(estimator, dd, dr, rr))

    def _project(self, xi: Floats) -> Floats:
        return 2 * xi @ np.diff(self.rr.pi_edges)


def _xi(estimator: Estimator, dd: Floats, dr: Floats, rr: Floats) -> Floats:
    if estimator not in ESTIMATORS:
        hint = suggestion(estimator, ESTIMATORS)
        raise PhistarError(f"There is no estimator {estimator!r}. {hint}")
    with np.errstate(divide="ignore", invalid="ignore"):
        xi = ESTIMATORS[estimator](dd, dr, rr)
    # Taking a region's pairs away leaves rounding where it should leave nothing.
    return np.where(np.isfinite(xi) & (rr > 1e-12 * rr.max()), xi, np.nan)
