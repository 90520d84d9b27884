"""Poisson and jackknife errors from one pass over the galaxies.

To first order an estimate is a sum of the galaxies' influences ψ. Its Poisson covariance is
Σ ψ ψᵀ, which holds for weighted data too, and leaving a region out takes that region's ψ away.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from phistar.arrays import Floats, Integers
from phistar.resampling.replicates import jackknife_covariance


@dataclass(frozen=True)
class Uncertainty:
    """The covariance of a vector of estimates; `jackknife` is None where there are no regions."""

    poisson: Floats
    jackknife: Floats | None

    @classmethod
    def from_sums(cls, poisson: Floats, by_region: Floats | None) -> Self:
        """From the influence summed over each equal-area region, a row for each."""
        if by_region is None or len(by_region) < 2:
            return cls(poisson, None)
        count = len(by_region)
        return cls(poisson, jackknife_covariance(by_region * count / (count - 1)))

    @classmethod
    def from_influence(cls, influence: Floats, region: Integers | None) -> Self:
        """From a row of influence for each estimate, with a column for each galaxy."""
        influence = np.atleast_2d(influence)
        if region is None:
            return cls(influence @ influence.T, None)
        by_region = np.array([np.bincount(region, row) for row in influence], dtype=float).T
        return cls.from_sums(influence @ influence.T, by_region)

    def mapped(self, jacobian: Floats) -> Self:
        """The uncertainty of other quantities, given their derivatives by these."""
        jacobian = np.atleast_2d(jacobian)
        jackknife = None if self.jackknife is None else jacobian @ self.jackknife @ jacobian.T
        return type(self)(jacobian @ self.poisson @ jacobian.T, jackknife)

    @property
    def poisson_error(self) -> Floats:
        return _root_diagonal(self.poisson)

    @property
    def jackknife_error(self) -> Floats:
        if self.jackknife is None:
            return np.full(len(self.poisson), np.nan)
        return _root_diagonal(self.jackknife)

    @property
    def error(self) -> Floats:
        """The larger of the two: clustering only adds variance, so a smaller jackknife is noise."""
        return np.fmax(self.poisson_error, self.jackknife_error)


def sum_by_region(
    region: Integers, index: Integers, values: Floats, *, regions: int, bins: int
) -> Floats:
    """Sums of values with a row for each region and a column for each bin of `index`."""
    sums = np.bincount(region * bins + index, values, minlength=regions * bins)
    return np.asarray(sums, dtype=float).reshape(regions, bins)


def _root_diagonal(covariance: Floats) -> Floats:
    return np.sqrt(np.maximum(np.diag(covariance), 0))
