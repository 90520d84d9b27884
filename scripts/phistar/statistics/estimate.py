"""A vector of estimates, with its errors by source.

Errors are held as modes: rows that each give the shift of the whole vector under one independent
1σ disturbance. The covariance is Σ modeᵀ mode. Estimates made from the same disturbances, such as
the same jackknife regions, therefore keep their covariance with each other through any formula.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from phistar.arrays import Flags, Floats, Integers
from phistar.resampling.replicates import jackknife_modes
from phistar.results import Measurement
from phistar.statistics.derivatives import jacobian

type Source = Literal["poisson", "resampling", "cosmic_variance", "curvature"]
COLUMN_PREFIXES: dict[Source, str] = {
    "poisson": "poisson",
    "resampling": "jackknife",
    "cosmic_variance": "structure",
}
"""What result tables call each source."""


@dataclass(frozen=True, eq=False)
class Estimate:
    """Values and their errors, in the unit of the values.

    Attributes
    ----------
    value
        The estimates, as a vector.
    modes
        For each source of error that is known, a row for each disturbance. `poisson` is shot
        noise. `resampling` is a jackknife or bootstrap, which sees shot noise too.
        `cosmic_variance` is from the density fluctuations that all regions share, which no
        resampling sees. `curvature` is the width of a likelihood.
    resamples
        The number of independent resamples, which sets the noise in their covariance.
    """

    value: Floats
    modes: Mapping[Source, Floats] = field(default_factory=dict)
    resamples: int = 0

    @staticmethod
    def from_jackknife(value: Floats, left_out: Floats) -> Estimate:
        """From the whole sample's `value`, and a row of `left_out` for each omitted region."""
        return Estimate(value, {"resampling": jackknife_modes(left_out)}, len(left_out))

    @staticmethod
    def from_bootstrap(value: Floats, replicates: Floats, *, units: int) -> Estimate:
        """From the sample's `value`, and a row for each replicate that redrew `units` things."""
        modes = (replicates - replicates.mean(axis=0)) / np.sqrt(len(replicates) - 1)
        return Estimate(value, {"resampling": modes}, min(len(replicates), units))

    @staticmethod
    def from_sums(value: Floats, poisson: Floats, by_region: Floats | None) -> Estimate:
        """From the modes of shot noise, and a row of summed influence for each equal region."""
        if by_region is None or (count := len(by_region)) < 2:
            return Estimate(value, {"poisson": poisson})
        resampling = jackknife_modes(-by_region * count / (count - 1))
        return Estimate(value, {"poisson": poisson, "resampling": resampling}, count)

    @staticmethod
    def from_influence(value: ArrayLike, influence: Floats, region: Integers | None) -> Estimate:
        """From a row of `influence` for each value, with a column for each galaxy.

        To first order an estimate is the sum of the galaxies' influences ψ. Its Poisson covariance
        is Σ ψ ψᵀ, for weighted data too, and leaving a `region` out takes that region's ψ away.
        """
        rows = np.atleast_2d(influence)
        sums = None if region is None else np.transpose([np.bincount(region, row) for row in rows])
        return Estimate.from_sums(np.atleast_1d(value), modes_of(rows @ rows.T), sums)

    @staticmethod
    def joined(parts: Sequence[Estimate]) -> Estimate:
        """One vector from several whose modes come from the same disturbances, row by row."""
        modes = {key: np.hstack([part.modes[key] for part in parts]) for key in parts[0].modes}
        return Estimate(np.concatenate([part.value for part in parts]), modes, parts[0].resamples)

    @property
    def error(self) -> Floats:
        """The 1σ error of each value: `sampling_error` and cosmic variance, in quadrature."""
        return np.hypot(self.sampling_error, self.error_from("cosmic_variance"))

    @property
    def sampling_error(self) -> Floats:
        """The largest of the Poisson, resampling and curvature errors; NaN if none is known.

        Clustering only adds variance, so a jackknife error below Poisson's is noise.
        """
        sampled = np.fmax(self.error_from("poisson"), self.error_from("resampling"))
        return np.fmax(sampled, self.error_from("curvature"))

    @property
    def covariance(self) -> Floats:
        """The covariance matrix whose diagonal is `error`². Excess shot noise is uncorrelated."""
        counted_twice = {"poisson"} if "resampling" in self.modes else set()
        parts = (self.covariance_from(key) for key in self.modes if key not in counted_twice)
        total = sum(parts, np.zeros((len(self.value),) * 2))
        np.fill_diagonal(total, self.error**2)
        return total

    @property
    def error_columns(self) -> dict[str, Floats]:
        """The error from each source, by the name of its column in result tables."""
        return {f"{name}_error": self.error_from(key) for key, name in COLUMN_PREFIXES.items()}

    def measurement(self, index: int = 0, unit: str | None = None) -> Measurement:
        """One value as summary.json holds it. A parameter that was held has no error."""
        return Measurement(float(self.value[index]), float(self.error[index]) or None, unit)

    def error_from(self, source: Source) -> Floats:
        """The 1σ errors from one source. Without it they are NaN, or 0 for cosmic variance."""
        if source not in self.modes:
            return np.full(len(self.value), 0.0 if source == "cosmic_variance" else np.nan)
        return np.asarray(np.linalg.norm(self.modes[source], axis=0))

    def covariance_from(self, source: Source) -> Floats:
        """The covariance matrix from one of the sources in `modes`."""
        return self.modes[source].T @ self.modes[source]

    def with_modes(self, source: Source, modes: ArrayLike) -> Estimate:
        """With further rows of `modes`, independent of those that the source has."""
        rows = np.vstack([self.modes.get(source, np.empty((0, len(self.value)))), modes])
        return Estimate(self.value, {**self.modes, source: rows}, self.resamples)

    def take(self, chosen: list[int] | Flags | slice) -> Estimate:
        """Some of the values, by place, flag or slice."""
        modes = {key: rows[:, chosen] for key, rows in self.modes.items()}
        return Estimate(self.value[chosen], modes, self.resamples)

    def mapped(self, jacobian: ArrayLike, value: ArrayLike = np.nan) -> Estimate:
        """Other quantities, from their `value` and a row of derivatives by these for each."""
        rows = np.atleast_2d(jacobian)
        modes = {key: shifts @ rows.T for key, shifts in self.modes.items()}
        return Estimate(np.full(len(rows), value, dtype=float), modes, self.resamples)

    def through(self, function: Callable[[Floats], Floats]) -> Estimate:
        """A smooth function of the values, with the errors carried by central differences."""
        return self.mapped(jacobian(function, self.value), function(self.value))


def modes_of(covariance: Floats) -> Floats:
    """Rows R with Rᵀ R = `covariance`. Variances are kept exactly, and one below zero is zero."""
    error = np.sqrt(np.maximum(np.diag(covariance), 0))
    scale = np.where(error > 0, error, np.inf)
    variances, directions = np.linalg.eigh(np.nan_to_num(covariance / np.outer(scale, scale)))
    modes = (directions * np.sqrt(np.maximum(variances, 0))).T
    return np.asarray(modes * error / np.maximum(np.linalg.norm(modes, axis=0), 1e-300))
