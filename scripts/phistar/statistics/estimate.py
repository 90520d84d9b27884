"""Poisson and jackknife errors from one pass over the galaxies.

To first order an estimate is a sum of the galaxies' influences ψ. Its Poisson covariance is
Σ ψ ψᵀ, which holds for weighted data too, and leaving a region out takes that region's ψ away.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from phistar.arrays import Floats, Integers
from phistar.resampling.replicates import jackknife_covariance


@dataclass(frozen=True)
class Uncertainty:
    """The covariance of a vector of estimates; `jackknife` is None where there are no regions.

    `structure` is that from density fluctuations which the regions share, if they move it.
    """

    poisson: Floats
    jackknife: Floats | None
    structure: Floats | None = None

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

    @classmethod
    def unknown(cls, size: int) -> Self:
        return cls(np.full((size, size), np.nan), None)

    def mapped(self, jacobian: Floats) -> Self:
        """The uncertainty of other quantities, given their derivatives by these."""
        jacobian = np.atleast_2d(jacobian)
        jackknife, structure = (
            None if each is None else jacobian @ each @ jacobian.T
            for each in (self.jackknife, self.structure)
        )
        return type(self)(jacobian @ self.poisson @ jacobian.T, jackknife, structure)

    def with_structure(self, variance: float, *, of: int = 0) -> Self:
        """With a variance from cosmic variance in one of the estimates."""
        structure = np.zeros_like(self.poisson)
        structure[of, of] = variance
        return replace(self, structure=structure)

    @property
    def poisson_error(self) -> Floats:
        return _root_diagonal(self.poisson)

    @property
    def jackknife_error(self) -> Floats:
        if self.jackknife is None:
            return np.full(len(self.poisson), np.nan)
        return _root_diagonal(self.jackknife)

    @property
    def structure_error(self) -> Floats:
        if self.structure is None:
            return np.zeros(len(self.poisson))
        return _root_diagonal(self.structure)

    @property
    def error(self) -> Floats:
        return total_error(self.poisson_error, self.jackknife_error, self.structure_error)

    @property
    def parts(self) -> dict[str, Floats]:
        """The three kinds of error, as tables name them."""
        return {
            "poisson_error": self.poisson_error,
            "jackknife_error": self.jackknife_error,
            "structure_error": self.structure_error,
        }


def total_error(poisson: Floats, jackknife: Floats, structure: Floats) -> Floats:
    """Clustering only adds variance, so a jackknife error below Poisson's is noise."""
    return np.hypot(np.fmax(poisson, jackknife), structure)


def _root_diagonal(covariance: Floats) -> Floats:
    return np.sqrt(np.maximum(np.diag(covariance), 0))
