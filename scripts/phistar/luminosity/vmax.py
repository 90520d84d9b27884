"""The 1/Vmax luminosity function (Schmidt 1968), and the volumes that normalise the others."""

from dataclasses import replace
from functools import partial

import numpy as np

from phistar.arrays import Floats, Integers
from phistar.luminosity.binned import BinnedLF, bin_index, binned_lf
from phistar.luminosity.cosmic_variance import with_cosmic_variance
from phistar.resampling.replicates import sum_by_region
from phistar.statistics.estimate import Estimate
from phistar.survey.sample import Sample
from phistar.survey.selection import Selection


def visible_range(selection: Selection) -> tuple[float, float]:
    """The faintest and brightest log luminosity (dex) that the survey sees, for the mean K(z)."""
    faint, bright = selection.luminosity_limits(np.array(selection.redshift_range))
    return float(faint[0]), float(bright[1])


def volume_at(selection: Selection, log_luminosity: Floats) -> Floats:
    """Vmax in Mpc³ at each `log_luminosity` (dex), for the mean K(z)."""
    near, far = selection.visible_redshifts(log_luminosity)
    return selection.volume(far) - selection.volume(near)


def number_densities(sample: Sample) -> Floats:
    """Each galaxy's w / Vmax, in Mpc⁻³.

    A galaxy that lies on both a flux limit and a redshift limit has Vmax = 0, and gets 0.
    """
    volume = sample.vmax
    return sample.weight / np.where(volume > 0, volume, np.inf)


def count_weights(sample: Sample) -> Floats:
    """Each galaxy's weight, times its Vmax for the mean K(z) over its own Vmax.

    Their sum has the expectation ∫ φ(x) `volume_at`(x) dx, whatever each galaxy's own K(z).
    """
    return number_densities(sample) * volume_at(sample.selection, sample.log_luminosity)


def vmax_lf(sample: Sample, edges: Floats, *, region: Integers | None = None) -> BinnedLF:
    """Estimate the luminosity function by the 1/Vmax method.

        φ = Σ (w / Vmax) / Δx

    The sum runs over the galaxies in a bin of width Δx. The method assumes a uniform density, so
    radial structure biases it. Bins are narrowed to the luminosities that the survey can see or,
    if galaxies have their own K(z) or flux offsets, that nine in ten of them could be seen at.

    Parameters
    ----------
    sample
        The galaxies, with their weights w and visible ranges.
    edges
        Ascending bin edges in log luminosity (dex), as from `Scale.edges`.
    region
        Each galaxy's equal-area jackknife region, as from `Sample.regions`. Without it the errors
        are Poisson only; with it they include the jackknife and cosmic variance.

    Returns
    -------
    lf
        φ in Mpc⁻³ dex⁻¹ with its errors, and upper limits for empty bins.

    Raises
    ------
    PhistarError
        If the edges are fewer than two or do not ascend.

    References
    ----------
    Schmidt (1968).
    """
    visible = _visible_to_most(sample)
    volume = sample.vmax
    log_luminosity = np.where(volume > 0, sample.log_luminosity, -np.inf)
    binned = binned_lf(
        log_luminosity,
        volume,
        edges,
        weight=sample.weight,
        visible=visible,
        volume_at=partial(volume_at, sample.selection),
    )
    if region is None or not len(region):
        return binned
    bins = len(binned.phi)
    index = bin_index(log_luminosity, np.clip(edges, *visible))
    influence = number_densities(sample) / np.append(binned.width, np.inf)[index]
    index = np.minimum(index, bins - 1)  # a galaxy in no bin has no influence
    sums = sum_by_region(region, index, influence, regions=region.max() + 1, bins=bins)
    estimate = Estimate.from_sums(binned.phi, binned.estimate.modes["poisson"], sums)
    estimate = with_cosmic_variance(estimate, sample, region, influence, of=index)
    return replace(binned, estimate=estimate)


def _visible_to_most(sample: Sample) -> tuple[float, float]:
    """The range in which nine galaxies in ten could be seen; φ is low where the reddest cannot."""
    if len(sample.k_coefficients) <= 1 and not sample.flux_offset.any():
        return visible_range(sample.selection)
    near, far = sample.selection.redshift_range
    faint = np.quantile(sample.luminosity_limits(near)[0], 0.9, method="higher")
    bright = np.quantile(sample.luminosity_limits(far)[1], 0.1, method="lower")
    return float(faint), float(bright)
