"""Estimates that carry their resamples, so that errors follow them through any formula."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from phistar.arrays import Floats, Integers
from phistar.resampling.replicates import jackknife_modes


@dataclass(frozen=True)
class Resampled:
    """A vector, and a row of `deviations` per resample, scaled so that their squares sum to errors.

    Estimates from the same resamples keep their covariance with each other. `independent` is the
    number of independent resamples, which sets the noise in that covariance.
    """

    value: Floats
    deviations: Floats
    independent: int

    @classmethod
    def from_jackknife(cls, value: Floats, resamples: Floats) -> Self:
        return cls(value, jackknife_modes(resamples), len(resamples))

    @classmethod
    def from_bootstrap(cls, value: Floats, resamples: Floats, *, units: int) -> Self:
        """`units` is the number of things that were resampled."""
        count = len(resamples)
        deviations = (resamples - resamples.mean(axis=0)) / np.sqrt(count - 1)
        return cls(value, deviations, min(count, units))

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        values = np.concatenate([part.value for part in parts])
        return cls(values, np.hstack([part.deviations for part in parts]), parts[0].independent)

    @property
    def covariance(self) -> Floats:
        return self.deviations.T @ self.deviations

    @property
    def error(self) -> Floats:
        return np.asarray(np.linalg.norm(self.deviations, axis=0))

    def take(self, chosen: Integers | list[int]) -> Resampled:
        return Resampled(self.value[chosen], self.deviations[:, chosen], self.independent)

    def with_deviation(self, deviation: Floats) -> Resampled:
        """With one more source of error, which is common to the estimates that are given it."""
        return Resampled(self.value, np.vstack([self.deviations, deviation]), self.independent)

    def mapped(self, value: Floats, jacobian: Floats) -> Resampled:
        """A function of this estimate, given its value and its derivatives, a row per output."""
        return Resampled(value, self.deviations @ jacobian.T, self.independent)
