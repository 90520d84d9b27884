"""A vector of estimates, with its errors by source.

Errors are held as modes: rows that each give the shift of the whole vector under one independent
1σ disturbance. The covariance is Σ modeᵀ mode. Estimates made from the same disturbances, such as
the same jackknife regions, therefore keep their covariance with each other through any formula.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, Self

import numpy as np
from numpy.typing import ArrayLike

from phistar.arrays import Flags, Floats, Integers
from phistar.display import Plotted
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
class Labels:
    """What some values are, for printing, tables and plots.

    Attributes
    ----------
    title
        What they are, in words.
    units
        Each quantity's unit in astropy's spelling, by its name, in the order of the values.
    simulated
        Whether they are known to come from simulated galaxies.
    bins
        If each quantity has a value in every bin of a separation: that one's name, and its edges.
    """

    title: str
    units: Mapping[str, str]
    simulated: bool = False
    bins: tuple[str, Floats] | None = None


@dataclass(frozen=True, eq=False)
class Estimate(Plotted):
    """A vector of values with their errors, which are kept separately for each source.

    Attributes
    ----------
    value
        The estimates, as a vector.
    modes
        For each known source of error, a row for each independent 1σ shift of `value`, in its
        unit. `poisson` is shot noise. `resampling` is a jackknife or bootstrap, which includes
        shot noise. `cosmic_variance` is from the density fluctuations common to all regions, which
        resampling does not measure. `curvature` is the width of a likelihood.
    resamples
        The number of independent resamples, which sets the noise in their covariance.
    labels
        What the values are, if that is known. Estimates that are derived from this one have none.
    """

    value: Floats
    modes: Mapping[Source, Floats] = field(default_factory=dict)
    resamples: int = 0
    labels: Labels | None = None

    @staticmethod
    def from_jackknife(value: Floats, left_out: Floats) -> Estimate:
        """An estimate with jackknife errors.

        `value` is the whole sample's, and `left_out` has a row of values for each omitted region.
        """
        return Estimate(value, {"resampling": jackknife_modes(left_out)}, len(left_out))

    @staticmethod
    def from_bootstrap(value: Floats, replicates: Floats, *, units: int) -> Estimate:
        """An estimate with bootstrap errors.

        `value` is the whole sample's, and `replicates` has a row of values for each replicate.
        `units` is the number of galaxies or regions resampled, which caps `resamples`.
        """
        modes = (replicates - replicates.mean(axis=0)) / np.sqrt(len(replicates) - 1)
        return Estimate(value, {"resampling": modes}, min(len(replicates), units))

    @staticmethod
    def from_sums(value: Floats, poisson: Floats, by_region: Floats | None) -> Estimate:
        """An estimate with Poisson errors and, given two or more regions, a linearised jackknife.

        `poisson` holds the modes of shot noise. `by_region` has a row for each equal-area region:
        the sum of its galaxies' influences on `value`.
        """
        if by_region is None or (count := len(by_region)) < 2:
            return Estimate(value, {"poisson": poisson})
        resampling = jackknife_modes(-by_region * count / (count - 1))
        return Estimate(value, {"poisson": poisson, "resampling": resampling}, count)

    @staticmethod
    def from_influence(value: ArrayLike, influence: Floats, region: Integers | None) -> Estimate:
        """An estimate from its `influence`, with a row for each value and a column for each galaxy.

        To first order an estimate is the sum of the galaxies' influences ψ. Its Poisson covariance
        is Σ ψ ψᵀ, for weighted data too, and leaving a `region` out takes that region's ψ away.
        """
        rows = np.atleast_2d(influence)
        sums = None if region is None else np.transpose([np.bincount(region, row) for row in rows])
        return Estimate.from_sums(np.atleast_1d(value), modes_of(rows @ rows.T), sums)

    @staticmethod
    def joined(parts: Sequence[Estimate]) -> Estimate:
        """One vector from several whose modes come from the same disturbances, row by row.

        A part with fewer rows, as when its last regions are empty, is not moved by the others.
        """
        modes = {}
        for key in parts[0].modes:
            known = [part.modes.get(key, np.empty((0, len(part.value)))) for part in parts]
            rows = max(map(len, known))
            modes[key] = np.hstack(
                [np.pad(each, ((0, rows - len(each)), (0, 0))) for each in known]
            )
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
        """The covariance matrix whose diagonal is `error`².

        Resampling includes shot noise, so it takes the place of the Poisson covariance. Where the
        Poisson variance is the larger, the excess is added as uncorrelated.
        """
        counted_twice = {"poisson"} if "resampling" in self.modes else set()
        parts = (self.covariance_from(key) for key in self.modes if key not in counted_twice)
        total = sum(parts, np.zeros((len(self.value),) * 2))
        np.fill_diagonal(total, self.error**2)
        return total

    @property
    def error_columns(self) -> dict[str, Floats]:
        """The 1σ error from each source, by the name of its column in result tables."""
        return {f"{name}_error": self.error_from(key) for key, name in COLUMN_PREFIXES.items()}

    def measurement(self, index: int = 0, unit: str | None = None) -> Measurement:
        """The value at `index`, labelled with `unit`, for summary.json. A held one has no error."""
        return Measurement(float(self.value[index]), float(self.error[index]) or None, unit)

    def error_from(self, source: Source) -> Floats:
        """Give the errors from one source.

        Parameters
        ----------
        source
            `poisson`, `resampling`, `cosmic_variance` or `curvature`.

        Returns
        -------
        error
            The 1σ error of each value, in its unit. If the estimate lacks that source it is NaN,
            or 0 for cosmic variance.
        """
        if source not in self.modes:
            return np.full(len(self.value), 0.0 if source == "cosmic_variance" else np.nan)
        return np.asarray(np.linalg.norm(self.modes[source], axis=0))

    def covariance_from(self, source: Source) -> Floats:
        """The covariance matrix from one of the sources in `modes`."""
        return self.modes[source].T @ self.modes[source]

    def with_modes(self, source: Source, modes: ArrayLike) -> Estimate:
        """A copy with more rows of `modes` for `source`, independent of those that it has."""
        rows = np.vstack([self.modes.get(source, np.empty((0, len(self.value)))), modes])
        return Estimate(self.value, {**self.modes, source: rows}, self.resamples)

    def labelled(self, labels: Labels) -> Self:
        """A copy that prints, tabulates and plots with these `labels`."""
        return replace(self, labels=labels)

    def take(self, chosen: list[int] | Flags | slice) -> Estimate:
        """The values `chosen` by indices, a mask or a slice, with their errors."""
        modes = {key: rows[:, chosen] for key, rows in self.modes.items()}
        return Estimate(self.value[chosen], modes, self.resamples)

    def scaled(self, factor: Floats) -> Estimate:
        """Each value and its errors, multiplied by its `factor`."""
        modes = {key: rows * factor for key, rows in self.modes.items()}
        return Estimate(self.value * factor, modes, self.resamples)

    def mapped(self, jacobian: ArrayLike, value: ArrayLike = np.nan) -> Estimate:
        """Propagate the errors linearly to other quantities: a covariance C becomes J C Jᵀ.

        Parameters
        ----------
        jacobian
            J, with a row for each new quantity and a column for each of these values.
        value
            The new quantities. Leave it out if only their errors are wanted.

        Returns
        -------
        estimate
            The new quantities, with their errors from each source.
        """
        rows = np.atleast_2d(jacobian)
        modes = {key: shifts @ rows.T for key, shifts in self.modes.items()}
        return Estimate(np.full(len(rows), value, dtype=float), modes, self.resamples)

    def through(self, function: Callable[[Floats], Floats]) -> Estimate:
        """Apply a function to the values, and propagate the errors linearly.

        Parameters
        ----------
        function
            Maps the vector of values to a vector. It is differentiated by central differences with
            an absolute step of 10⁻⁴, so it must be smooth on that scale.

        Returns
        -------
        estimate
            `function(value)`, with its errors from each source.
        """
        return self.mapped(jacobian(function, self.value), function(self.value))


def modes_of(covariance: Floats) -> Floats:
    """Rows R with Rᵀ R = `covariance`. Variances are kept exactly, but a negative one becomes 0."""
    error = np.sqrt(np.maximum(np.diag(covariance), 0))
    scale = np.where(error > 0, error, np.inf)
    variances, directions = np.linalg.eigh(np.nan_to_num(covariance / np.outer(scale, scale)))
    modes = (directions * np.sqrt(np.maximum(variances, 0))).T
    return np.asarray(modes * error / np.maximum(np.linalg.norm(modes, axis=0), 1e-300))
