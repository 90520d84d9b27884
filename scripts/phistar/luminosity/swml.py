"""The stepwise maximum-likelihood luminosity function (Efstathiou, Ellis & Peterson 1988)."""

from typing import NamedTuple

import numpy as np
import scipy

from phistar.arrays import Flags, Floats, Integers
from phistar.errors import FitError, NotDefinedError
from phistar.luminosity.binned import BinnedLF, bin_index, require_in_measure
from phistar.luminosity.cosmic_variance import with_cosmic_variance
from phistar.models.base import Model
from phistar.resampling.replicates import sum_by_region
from phistar.statistics.estimate import Estimate, modes_of
from phistar.survey.completeness_limit import complete_range, volume_at
from phistar.survey.sample import Sample

# Galaxies whose limits agree to this many dex share one row of the matrix H.
GROUP_WIDTH = 0.004
PARTS_PER_BIN = 32
SHAPE_ROUNDS = 2
TOLERANCE = 1e-9
MOST_ITERATIONS = 100_000


class Interpolated(NamedTuple):
    """ln φ at ascending log luminosities `x`, which is taken as linear between and beyond them."""

    x: Floats
    ln_phi: Floats

    def ln_density(self, log_luminosity: Floats) -> Floats:
        """ln φ at `log_luminosity` (dex)."""
        if len(self.x) < 2:
            return np.zeros(log_luminosity.shape)
        below = np.searchsorted(self.x[1:-1], log_luminosity)
        slope = np.diff(self.ln_phi) / np.diff(self.x)
        return np.asarray(self.ln_phi[below] + slope[below] * (log_luminosity - self.x[below]))


def swml_lf(
    sample: Sample, edges: Floats, *, within: Model | None = None, region: Integers | None = None
) -> BinnedLF:
    """Estimate the luminosity function by stepwise maximum likelihood (SWML).

    The number density n_k in bin k is found by iterating

        n_k = N_k / Σ_i (w_i H_ik / Σ_j H_ij n_j),

    where N_k is the weighted count in the bin, and H_ik the fraction of the bin that is visible at
    galaxy i's redshift. The shape does not depend on the density field. The normalisation makes φ
    predict the weighted number of galaxies.

    Parameters
    ----------
    sample
        The galaxies.
    edges
        Ascending bin edges in log luminosity (dex), as from `Scale.edges`.
    within
        A model for the shape of φ inside each bin, such as the STY fit. By default ln φ is
        interpolated between the bins of a first estimate.
    region
        Each galaxy's equal-area jackknife region, as from `Sample.regions`. Without it the errors
        are Poisson only; with it they include the jackknife and cosmic variance.

    Returns
    -------
    lf
        φ in Mpc⁻³ dex⁻¹, with its errors. It is NaN in empty bins, and in bins that no galaxy's
        limits link to the rest.

    Raises
    ------
    FitError
        If no galaxy lies in the bins, or the iteration does not converge.
    NotDefinedError
        Unless galaxies at one redshift share their limits in luminosity: see
        `Sample.beyond_common_limit`. `jswml_lf` holds for any selection.

    References
    ----------
    Efstathiou, Ellis & Peterson (1988).
    """
    if reason := sample.beyond_common_limit:
        raise NotDefinedError(f"SWML is biased with {reason}; JSWML is not")
    require_in_measure(edges, sample.log_luminosity)
    shape: Model | Interpolated | None = within
    for _ in range(0 if within else SHAPE_ROUNDS):  # flat steps overstate H_ik where φ is steep
        first = _stepwise(sample, edges, shape)
        shape = Interpolated(first.centre[first.phi > 0], np.log(first.phi[first.phi > 0]))
    return _stepwise(sample, edges, shape, region)


def _stepwise(
    sample: Sample,
    edges: Floats,
    within: Model | Interpolated | None = None,
    region: Integers | None = None,
) -> BinnedLF:
    selection = sample.selection
    edges = np.clip(edges, *complete_range(sample))
    bins = len(edges) - 1
    index = bin_index(sample.log_luminosity, edges)
    count = np.bincount(index, minlength=bins + 1)[:bins]
    chosen = (index < bins) & (sample.weight > 0)
    if not chosen.any():
        raise FitError("no galaxies lie in the luminosity range")
    part, index = sample.subset(chosen), index[chosen]

    points, fraction = _shape_in_bins(edges, within)
    group, faint = _group_by_limit(part.luminosity_limits()[0])
    bright = faint + selection.bright - selection.faint
    visible = _fraction_below(bright, points, fraction) - _fraction_below(faint, points, fraction)

    def table(rows: Integers, columns: Integers, values: Floats, width: int) -> Floats:
        return sum_by_region(rows, columns, values, regions=rows.max() + 1, bins=width)

    linked = _linked_bins(table(group, index, part.weight, bins), visible)
    visible *= linked
    weight = part.weight * linked[index] * (visible.sum(axis=1) > 0)[group]
    observed = table(group, index, weight, bins)
    number = _iterate(observed, visible)

    middles = (points[:, 1:] + points[:, :-1]) / 2
    volume = (volume_at(sample, middles, selection.volume) * np.diff(fraction)).sum(axis=1)
    counted = part.weight * linked[index]
    expected = number * volume / (number @ volume)

    # The score of ln n_k is the galaxy's bin less its probability of each; ln N comes last.
    chance = visible * number / np.maximum(visible @ number, 1e-300)[:, None]
    in_group = observed.sum(axis=1)
    curvature = np.diag(in_group @ chance) - (chance.T * in_group) @ chance
    squares = table(group, index, weight**2, bins)
    cross = squares.T @ chance
    poisson = np.zeros((bins + 1, bins + 1))
    poisson[:-1, :-1] = (
        np.diag(squares.sum(axis=0)) - cross - cross.T + (chance.T * squares.sum(axis=1)) @ chance
    )
    poisson[-1, -1] = counted @ counted
    label, by_region = None if region is None else region[chosen], None
    if label is not None:
        scores = (
            table(label, index, weight, bins) - table(label, group, weight, len(faint)) @ chance
        )
        by_region = np.column_stack([scores, np.bincount(label, counted)])
    response = (np.eye(bins) - expected) @ np.linalg.pinv(curvature, rcond=1e-12, hermitian=True)
    response = np.column_stack([response, np.full(bins, 1 / counted.sum())])
    totals = Estimate.from_sums(np.zeros(bins + 1), modes_of(poisson), by_region)
    totals = with_cosmic_variance(totals, part, label, counted, of=-1)

    width = np.where(linked, np.diff(edges), np.nan)
    phi = number * counted.sum() / (number @ volume) / width
    estimate = totals.mapped(phi[:, None] * response, phi)
    binned = BinnedLF(edges[:-1], edges[1:], count, estimate, np.full(bins, np.nan))
    return binned.labelled("SWML", selection)


def _group_by_limit(faint: Floats) -> tuple[Integers, Floats]:
    """Each galaxy's group, and each group's mean faint limit."""
    cell = ((faint - faint.min()) / GROUP_WIDTH).astype(np.intp)
    group = (np.cumsum(np.bincount(cell) > 0) - 1)[cell]
    return group, np.bincount(group, faint) / np.bincount(group)


def _shape_in_bins(edges: Floats, within: Model | Interpolated | None) -> tuple[Floats, Floats]:
    """Points across each bin, and the fraction of the bin's galaxies that are fainter than each."""
    points = np.linspace(edges[:-1], edges[1:], PARTS_PER_BIN + 1, axis=1)
    middles = (points[:, 1:] + points[:, :-1]) / 2
    ln_density = np.zeros(middles.shape) if within is None else within.ln_density(middles)
    # The lower bound keeps the bright part of a bin possible where the model underflows.
    density = np.exp(np.maximum(ln_density - ln_density.max(axis=1, keepdims=True), -10))
    running = np.pad(np.cumsum(density, axis=1), ((0, 0), (1, 0)))
    return points, running / running[:, -1:]


def _fraction_below(limit: Floats, points: Floats, fraction: Floats) -> Floats:
    return np.transpose(
        [np.interp(limit, *in_bin) for in_bin in zip(points, fraction, strict=True)]
    )


def _linked_bins(observed: Floats, visible: Floats) -> Flags:
    """The connected set of bins with the most galaxies; elsewhere the likelihood has no maximum."""
    _, component = scipy.sparse.csgraph.connected_components(
        observed.T @ visible > 0, connection="strong"
    )
    in_bin = observed.sum(axis=0)
    return np.asarray(component == np.bincount(component, in_bin).argmax())


def _iterate(observed: Floats, visible: Floats) -> Floats:
    """The number density in each bin, up to a factor."""
    in_bin, in_group = observed.sum(axis=0), observed.sum(axis=1)
    visible, in_group = visible[in_group > 0], in_group[in_group > 0]
    number = in_bin
    for _ in range(MOST_ITERATIONS):
        exposure = (in_group / (visible @ number)) @ visible
        number, previous = in_bin / np.maximum(exposure, 1e-300), number
        if np.all(np.abs(number - previous) <= TOLERANCE * number):
            return np.asarray(number)
    raise FitError("the stepwise luminosity function did not converge: use fewer `bins`")
