"""The stepwise selection function of Springel & White (1998), and the LF that it implies.

S(z) is the mean comoving density of galaxies above the faint limit. With a density evolution
g = (1 + z)^P, a galaxy seen at z is still visible at z' with probability (S/g)(z') / (S/g)(z),
whatever the density field. Equation numbers are those of Wang & Rowan-Robinson (2010).
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import scipy

from phistar.arrays import Floats, Integers
from phistar.display import Plotted
from phistar.errors import FitError, NotDefinedError
from phistar.luminosity.binned import BinnedLF
from phistar.luminosity.cosmic_variance import with_cosmic_variance
from phistar.resampling.replicates import sum_by_region
from phistar.statistics.estimate import Estimate
from phistar.survey.evolution import DensityEvolution
from phistar.survey.sample import Sample
from phistar.survey.selection import Selection

FEWEST_IN_BIN = 20
MOST_ITERATIONS = 500
TOLERANCE = 1e-10


@dataclass(frozen=True)
class SurveyCone:
    """A survey between two redshifts, with the evolution of its density.

    The methods' `ln_density` is a function that gives ln S(z), where S, in Mpc⁻³, counts all
    galaxies above the faint limit.

    Attributes
    ----------
    selection
        The survey's flux limits and volumes.
    evolution
        The density evolution g(z).
    near, far
        The lowest and the highest redshift.
    """

    selection: Selection
    evolution: DensityEvolution
    near: float
    far: float

    def farthest_seen(self, redshift: Floats) -> Floats:
        """z_max of a galaxy on the bright limit at `redshift`; Euclidean scaling beyond `far`."""
        grid, faint = self._limits
        window = self.selection.bright - self.selection.faint
        bright = np.interp(redshift, grid, faint) + window
        return np.asarray(
            np.interp(bright, faint, grid) * 10 ** (np.maximum(bright - faint[-1], 0) / 2)
        )

    def too_bright(self, ln_density: Callable[[Floats], Floats], redshift: Floats) -> Floats:
        """The fraction of S at `redshift` that the bright limit removes."""
        if not np.isfinite(self.selection.bright):
            return np.zeros(np.shape(redshift))
        ends = np.array([redshift, self.farthest_seen(redshift)])
        here, there = ln_density(ends) - self.evolution.ln(ends)
        return np.asarray(np.exp(np.minimum(there - here, -1e-9)))

    def observed(self, ln_density: Callable[[Floats], Floats], redshift: Floats) -> Floats:
        """The density of galaxies between both flux limits at `redshift`, in Mpc⁻³."""
        return np.asarray(
            np.exp(ln_density(redshift)) * (1 - self.too_bright(ln_density, redshift))
        )

    def count(self, ln_density: Callable[[Floats], Floats]) -> float:
        """The expected number of galaxies: `observed`, integrated over the volume (Eq. 17)."""
        middle, volume = self._shells
        return float(self.observed(ln_density, middle) @ volume)

    @cached_property
    def _limits(self) -> tuple[Floats, Floats]:
        grid = np.geomspace(self.near, self.far, 1025)
        return grid, self.selection.luminosity_limits(grid)[0]

    @cached_property
    def _shells(self) -> tuple[Floats, Floats]:
        edges = self._limits[0]
        return np.sqrt(edges[1:] * edges[:-1]), np.diff(self.selection.volume(edges))


@dataclass(frozen=True)
class StepwiseSelection(Plotted):
    """A selection function that is a continuous power law of z in each bin (Eq. 5).

    It is normalised to the weighted number of galaxies, `total`.

    Attributes
    ----------
    cone
        The survey's redshift range, limits and density evolution.
    edges
        The redshifts that bound the bins.
    count
        The number of galaxies that reach the faint limit in each bin.
    estimate
        The slopes d ln S / d ln z, followed by ln `total`, with their errors.
    """

    cone: SurveyCone
    edges: Floats
    count: Integers
    estimate: Estimate

    def __call__(self, redshift: Floats) -> Floats:
        """The density of galaxies between both flux limits, in Mpc⁻³, which randoms follow."""
        return self.cone.observed(self.ln_density, redshift)

    def ln_density(self, redshift: Floats) -> Floats:
        """ln S at `redshift`, for S in Mpc⁻³. It includes galaxies above the bright limit."""
        shape = _power_laws(self.edges, self.slope)
        return np.asarray(shape(redshift) + np.log(self.total / self.cone.count(shape)))

    @property
    def slope(self) -> Floats:
        """m_k = d ln S / d ln z in each bin."""
        return self.estimate.value[:-1]

    @property
    def total(self) -> float:
        """The weighted number of galaxies in the sample."""
        return float(np.exp(self.estimate.value[-1]))

    def propagate(self, quantity: Callable[[StepwiseSelection], Floats]) -> Estimate:
        """Any `quantity` that is computed from this selection function, with its errors."""
        return self.estimate.through(lambda at: quantity(replace(self, estimate=Estimate(at))))

    def luminosity_function(self) -> BinnedLF:
        """The implied φ at the pivot redshift, in Mpc⁻³ dex⁻¹.

        φ = −d(S/g)/dx, where x(z) is the log luminosity at the faint limit. This is Eq. 18,
        averaged over each bin.
        """
        faint = self.cone.selection.luminosity_limits(self.edges)[0]

        def phi(estimate: StepwiseSelection) -> Floats:
            brighter = np.exp(estimate.ln_density(self.edges) - self.cone.evolution.ln(self.edges))
            return np.asarray(-np.diff(brighter) / np.diff(faint))

        no_limits = np.full(len(self.slope), np.nan)
        binned = BinnedLF(faint[:-1], faint[1:], self.count, self.propagate(phi), no_limits)
        return binned.labelled("Springel–White", self.cone.selection)


def why_undefined(sample: Sample) -> str | None:
    """Why `stepwise_selection` would be biased for this `sample`; None if it would not.

    Further faint limits do no harm, as long as each galaxy is visible from the nearest redshift out
    to its z_max, over the whole area.
    """
    selection, seen = sample.selection, sample.visibility
    is_plain = len(seen.near) == len(selection.fields) == 1 and not selection.fields[0].detection
    has_bright_limit = any(np.isfinite(each.bright) for each in selection.all_fields[0].limits)
    is_seen_nearby = not has_bright_limit and np.all(seen.near <= selection.redshift_range[0])
    leaves = seen.far.min(initial=np.inf) < selection.redshift_range[1]
    if selection.beyond_one_limit and not (is_plain and is_seen_nearby and leaves):
        return f"the Springel–White estimator is not defined with {selection.beyond_one_limit}"
    return None


def stepwise_selection(
    sample: Sample, *, P: float = 0.0, bins: int = 40, region: Integers | None = None
) -> StepwiseSelection:
    """Estimate the selection function S(z) as piecewise power laws, by maximum likelihood.

    The slope m_k in bin k solves

        Σ_i w_i / (d ln g / d ln z − m_k) = T_k,

    where the sum is over galaxies whose z_max is in the bin, and the derivative is taken at z_max.
    T_k is the weighted length in ln z, within the bin, between all galaxies' z and z_max. A bright
    limit hides galaxies that would have stayed visible, so their expected length is added to T_k.
    The slopes do not depend on the density field.

    Parameters
    ----------
    sample
        The galaxies.
    P
        The exponent of the assumed density evolution, g ∝ (1 + z)^P.
    bins
        The number of bins, even in ln z. They are merged until each holds the z_max of 20 galaxies.
    region
        Each galaxy's equal-area jackknife region, as from `Sample.regions`. Without it the errors
        are Poisson only; with it they include the jackknife and cosmic variance.

    Returns
    -------
    selection
        A function of redshift that gives the observed density in Mpc⁻³. It holds the slopes, whose
        Poisson variances are those of Eq. 9, extended to weighted galaxies.

    Raises
    ------
    FitError
        If fewer than 20 galaxies reach the faint limit within the redshift range, or the flux
        limits are too close together for the solution to converge.
    NotDefinedError
        With fields, a detection probability, or bright limits beside further ones.

    References
    ----------
    Springel & White (1998), as given by Wang & Rowan-Robinson (2010), Eqs. 5 to 9.
    """
    if reason := why_undefined(sample):
        raise NotDefinedError(reason)
    low, far = sample.selection.redshift_range
    leaves = (sample.z_max < far) & (sample.weight > 0)
    if leaves.sum() < FEWEST_IN_BIN:
        raise FitError(f"only {leaves.sum()} galaxies reach the flux limit within z = {far:g}")
    evolution = DensityEvolution(P, sample.selection.evolution.pivot)
    cone = SurveyCone(sample.selection, evolution, max(low, sample.redshift.min() / 2), far)
    z_max, weight = sample.z_max[leaves], sample.weight[leaves]
    edges = _merged_edges(np.geomspace(cone.near, far, bins + 1), z_max)
    bins = len(edges) - 1
    index = np.searchsorted(edges[1:-1], z_max)
    growth_rate = evolution.slope(z_max)
    label = np.zeros(len(sample), dtype=np.intp) if region is None else region

    def path(stop: Floats, weights: Floats) -> Floats:
        return _path_below(stop, weights, label, edges) - _path_below(
            sample.redshift, weights, label, edges
        )

    exposure = seen = path(sample.z_max, sample.weight)
    slope = _solve_slopes(index, weight, growth_rate, exposure.sum(axis=0))
    if np.isfinite(sample.selection.bright):
        farthest = cone.farthest_seen(sample.redshift)
        for _ in range(MOST_ITERATIONS):
            hidden = cone.too_bright(_power_laws(edges, slope), sample.redshift)
            exposure = seen + path(farthest, sample.weight * hidden / (1 - hidden))
            slope, previous = _solve_slopes(index, weight, growth_rate, exposure.sum(axis=0)), slope
            if np.abs(slope - previous).max() < 1e-4:
                break
        else:
            raise FitError("the flux limits are too close together for a selection function")

    hazard = growth_rate - slope[index]
    curvature = np.bincount(index, weight / hazard**2)
    total = float(sample.weight.sum())
    error = np.sqrt(np.bincount(index, (weight / hazard) ** 2)) / curvature
    poisson = np.diag(np.append(error, np.linalg.norm(sample.weight) / total))
    departures = sum_by_region(label[leaves], index, weight / hazard, regions=len(seen), bins=bins)
    by_region = np.column_stack(
        [(exposure - departures) / curvature, np.bincount(label, sample.weight) / total]
    )
    estimate = Estimate.from_sums(np.append(slope, np.log(total)), poisson, by_region)
    estimate = with_cosmic_variance(estimate, sample, region, sample.weight / total, of=-1)
    return StepwiseSelection(cone, edges, np.bincount(index), estimate)


def _power_laws(edges: Floats, slope: Floats) -> Callable[[Floats], Floats]:
    """ln S up to a constant; the first and the last power law continue outwards."""
    at_edges = np.r_[0, np.cumsum(slope * np.diff(np.log(edges)))]

    def ln_density(redshift: Floats) -> Floats:
        index = np.searchsorted(edges[1:-1], redshift)
        return np.asarray(at_edges[index] + slope[index] * np.log(redshift / edges[index]))

    return ln_density


def _merged_edges(edges: Floats, z_max: Floats) -> Floats:
    kept, pending = [edges[0]], 0
    for edge, count in zip(edges[1:], np.histogram(z_max, edges)[0], strict=True):
        pending += int(count)
        if pending >= FEWEST_IN_BIN:
            kept.append(edge)
            pending = 0
    return np.array([*kept[:-1], edges[-1]])


def _path_below(redshift: Floats, weight: Floats, label: Integers, edges: Floats) -> Floats:
    """The weighted length in ln z of each bin that lies below the redshifts, for each region.

    T_k of Eq. 8 is this at z_max less this at z.
    """
    index = np.searchsorted(edges[1:-1], redshift)
    shape = {"regions": int(label.max()) + 1, "bins": len(edges) - 1}
    in_bin = sum_by_region(label, index, weight, **shape)
    beyond = in_bin.sum(axis=1, keepdims=True) - np.cumsum(in_bin, axis=1)
    partial = sum_by_region(label, index, weight * np.log(redshift / edges[index]), **shape)
    return np.asarray(partial + beyond * np.diff(np.log(edges)))


def _solve_slopes(index: Integers, weight: Floats, growth_rate: Floats, exposure: Floats) -> Floats:
    """Solve Σ w / (z g'/g − m) = T in each bin. Newton's steps approach from the pole's side."""
    in_bin = np.bincount(index, weight)
    pole = np.full(len(in_bin), np.inf)
    np.minimum.at(pole, index, growth_rate)
    slope = np.bincount(index, weight * growth_rate) / in_bin - in_bin / exposure
    slope = np.minimum(slope, pole - 1e-6 * in_bin / exposure)

    def total(slope: Floats, power: int) -> Floats:
        return np.bincount(index, weight / (growth_rate - slope[index]) ** power)

    found = scipy.optimize.newton(
        lambda slope: total(np.atleast_1d(slope), 1) - exposure,
        slope,
        lambda slope: total(np.atleast_1d(slope), 2),
        tol=TOLERANCE,
        maxiter=MOST_ITERATIONS,
    )
    return np.array(found, ndmin=1)
