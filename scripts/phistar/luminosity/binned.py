"""Binned luminosity functions: weighted sums of 1/V, for any definition of the volume V."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from phistar.arrays import Floats, Integers
from phistar.display import Plotted
from phistar.errors import PhistarError
from phistar.statistics.estimate import Estimate
from phistar.survey.scale import ANY_QUANTITY, Scale
from phistar.survey.selection import Selection

FARTHEST_EDGE, WIDEST_RANGE = 3, 100  # dex

# The Poisson mean that gives no counts 15.87% of the time: a one-sided 1σ limit.
EMPTY_BIN_COUNT = 1.841
POINTS_PER_BIN = 16


@dataclass(frozen=True)
class BinnedLF(Plotted):
    """A luminosity function averaged over bins of log luminosity.

    Attributes
    ----------
    lower, upper
        The limits, in dex, of the part of each bin that the survey can see. A bin that cannot be
        seen at all has zero width and φ = NaN.
    count
        The unweighted number of galaxies in each bin.
    estimate
        φ in Mpc⁻³ dex⁻¹, with its errors by source. In a 1/V estimate an empty bin has φ = 0.
    upper_limit
        The one-sided 1σ Poisson limit on φ in an empty bin, in Mpc⁻³ dex⁻¹. It is NaN in other
        bins, and where the estimator gives no limit.
    eddington
        The factor by which φ has been divided to correct Eddington bias, or None if it has not.
    estimator, scale, simulated
        The estimator's name, the measure in which φ prints and plots, and whether the galaxies are
        known to be simulated.
    """

    lower: Floats
    upper: Floats
    count: Integers
    estimate: Estimate
    upper_limit: Floats
    eddington: Floats | None = None
    estimator: str = "1/V"
    scale: Scale = ANY_QUANTITY
    simulated: bool = False

    def labelled(self, estimator: str, selection: Selection) -> Self:
        """A copy that is marked as that `estimator`'s, for a sample with this `selection`."""
        return replace(
            self, estimator=estimator, scale=selection.scale, simulated=selection.simulated
        )

    @property
    def phi(self) -> Floats:
        """φ in each bin, in Mpc⁻³ dex⁻¹."""
        return self.estimate.value

    @property
    def error(self) -> Floats:
        """The 1σ error of φ from all sources, in Mpc⁻³ dex⁻¹."""
        return self.estimate.error

    @property
    def centre(self) -> Floats:
        """The log luminosity at the middle of each bin's visible part, in dex."""
        return (self.lower + self.upper) / 2

    @property
    def width(self) -> Floats:
        """The width of each bin's visible part, in dex."""
        return self.upper - self.lower


def require_in_measure(edges: Floats | tuple[float, float], x: Floats) -> None:
    """Refuse bin `edges` or bounds that do not ascend, or cannot be in the dex of `x`."""
    if len(edges) < 2 or not np.all(np.diff(edges) > 0):
        raise PhistarError(
            "Bins and bounds need at least two edges, in ascending order of log luminosity. "
            "`Scale.edges` converts magnitudes to that"
        )
    low, high = x.min(initial=np.inf, where=x > -np.inf), x.max(initial=-np.inf)
    is_apart = edges[0] > high + FARTHEST_EDGE or edges[-1] < low - FARTHEST_EDGE
    if low <= high and (is_apart or WIDEST_RANGE < edges[-1] - edges[0] < np.inf):
        raise PhistarError(
            f"The range {edges[0]:.4g} to {edges[-1]:.4g} is in the wrong measure: the galaxies "
            f"lie at {low:.4g} to {high:.4g}, in −0.4 M or log₁₀ of the luminosity or quantity. "
            "`sample.selection.scale.edges` and `.from_user` convert to that"
        )


def bin_index(values: Floats, edges: Floats) -> Integers:
    """Each value's bin, which includes its lower edge; the number of bins for a value in none."""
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
    """Estimate a binned luminosity function from the volume in which each galaxy is visible.

        φ = Σ (w / V) / Δx,    σ = √[Σ (w / V)²] / Δx

    The sums run over the galaxies in a bin of width Δx, and σ is the Poisson error.

    Parameters
    ----------
    log_luminosity
        Each galaxy's x, in dex: −0.4 M, or log₁₀ of a luminosity or of any other quantity.
    volume
        Each galaxy's V, in Mpc³.
    edges
        Ascending bin edges in log luminosity (dex), as from `Scale.edges`.
    weight
        Each galaxy's w; 1 by default.
    visible
        The range of log luminosity, in dex, over which the sample is complete. A
        bin that it cuts is narrowed, since dividing by the whole width would bias φ low.
    volume_at
        The volume in Mpc³ in which a typical galaxy of a given log luminosity is visible. If it
        is given, empty bins get upper limits.

    Returns
    -------
    lf
        φ in Mpc⁻³ dex⁻¹, with Poisson errors.

    Raises
    ------
    PhistarError
        If the edges are fewer than two or do not ascend, or a galaxy in a bin has no volume.

    References
    ----------
    Schmidt (1968).
    """
    require_in_measure(edges, log_luminosity)
    bins = len(edges) - 1
    edges = np.clip(edges, *visible)
    lower, upper = edges[:-1], edges[1:]
    width = np.where(upper > lower, upper - lower, np.nan)

    index = bin_index(log_luminosity, edges)
    binned = index < bins
    for row in np.flatnonzero(binned & ~(volume > 0))[:1]:
        raise PhistarError(f"Galaxy {row} has no volume in which it could be seen.")
    density = np.divide(
        1.0 if weight is None else weight, volume, out=np.zeros(len(index)), where=binned
    )
    count = np.bincount(index, minlength=bins + 1)[:bins]

    upper_limit = np.full(bins, np.nan)
    if volume_at is not None and len(empty := np.flatnonzero((count == 0) & (upper > lower))):
        steps = (np.arange(POINTS_PER_BIN) + 0.5) / POINTS_PER_BIN
        points = lower[empty, None] + width[empty, None] * steps
        searched = width[empty] * volume_at(points.ravel()).reshape(points.shape).mean(axis=1)
        mean_weight = 1.0 if weight is None or not len(weight) else weight.mean()
        upper_limit[empty] = (
            EMPTY_BIN_COUNT * mean_weight / np.where(searched > 0, searched, np.nan)
        )

    phi = sum_in_bins(index, density, bins) / width
    error = np.sqrt(sum_in_bins(index, density**2, bins)) / width
    return BinnedLF(lower, upper, count, Estimate(phi, {"poisson": np.diag(error)}), upper_limit)
