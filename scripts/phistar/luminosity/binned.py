"""The binned luminosity function: a weighted sum of 1/V, whatever the volumes are."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from phistar.arrays import Floats, Integers
from phistar.errors import PhistarError
from phistar.statistics.estimate import Estimate

# The Poisson mean that gives no counts 15.87% of the time: a one-sided 1σ limit.
EMPTY_BIN_COUNT = 1.841
POINTS_PER_BIN = 16


@dataclass(frozen=True)
class BinnedLF:
    """φ per dex and Mpc³, averaged from `lower` to `upper`: the part of each bin that can be seen.

    A bin that cannot be seen at all has no width and φ = NaN. An empty one has φ = 0, and an
    `upper_limit`, which is NaN elsewhere. `estimate` holds φ with its errors by source.
    """

    lower: Floats
    upper: Floats
    count: Integers
    estimate: Estimate
    upper_limit: Floats

    @property
    def phi(self) -> Floats:
        return self.estimate.value

    @property
    def error(self) -> Floats:
        """The 1σ error of φ, from all sources."""
        return self.estimate.error

    @property
    def centre(self) -> Floats:
        return (self.lower + self.upper) / 2

    @property
    def width(self) -> Floats:
        return self.upper - self.lower


def bin_index(values: Floats, edges: Floats) -> Integers:
    """Each value's bin, closed below; a value in none gets the number of bins."""
    index = np.searchsorted(edges, values, side="right") - 1
    index[index < 0] = len(edges) - 1
    return index


def sum_in_bins(index: Integers, values: Floats, bins: int) -> Floats:
    """The sum of the values in each bin, for an `index` from `bin_index`."""
    return np.asarray(np.bincount(index, values, minlength=bins + 1)[:bins], dtype=float)


def binned_lf(
    log_luminosity: Floats,
    volume: Floats,
    edges: Floats,
    *,
    weight: Floats | None = None,
    visible: tuple[float, float] = (-np.inf, np.inf),
    volume_at: Callable[[Floats], Floats] | None = None,
) -> BinnedLF:
    """φ = Σ (w/V) / Δx, with the Poisson error √Σ (w/V)² / Δx (Schmidt 1968).

    `visible` is the range of log luminosity that the flux limits admit anywhere in the redshift
    range. A bin that it cuts is narrowed, since dividing by the whole width would bias φ low.
    `volume_at(x)`, the volume in which a typical galaxy is seen, gives empty bins their limits.
    """
    if len(edges) < 2 or not np.all(np.diff(edges) > 0):
        raise PhistarError("The luminosity bins need at least two edges, in ascending order.")
    bins = len(edges) - 1
    edges = np.clip(edges, *visible)
    lower, upper = edges[:-1], edges[1:]
    width = np.where(upper > lower, upper - lower, np.nan)

    index = bin_index(log_luminosity, edges)
    binned = index < bins
    if not np.all(volume[binned] > 0):
        raise PhistarError("Some galaxies have no volume in which they could be seen.")
    density = np.divide(
        1.0 if weight is None else weight, volume, out=np.zeros(len(index)), where=binned
    )
    count = np.bincount(index, minlength=bins + 1)[:bins]

    upper_limit = np.full(bins, np.nan)
    if volume_at is not None:
        steps = (np.arange(POINTS_PER_BIN) + 0.5) / POINTS_PER_BIN
        points = lower[:, None] + (upper - lower)[:, None] * steps
        searched = width * volume_at(points.ravel()).reshape(points.shape).mean(axis=1)
        mean_weight = 1.0 if weight is None or not len(weight) else weight.mean()
        empty = (count == 0) & (searched > 0)
        upper_limit[empty] = EMPTY_BIN_COUNT * mean_weight / searched[empty]

    phi = sum_in_bins(index, density, bins) / width
    error = np.sqrt(sum_in_bins(index, density**2, bins)) / width
    return BinnedLF(lower, upper, count, Estimate(phi, {"poisson": np.diag(error)}), upper_limit)
