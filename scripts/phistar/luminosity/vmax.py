"""The 1/Vmax luminosity function (Schmidt 1968)."""

from dataclasses import replace
from functools import partial

import numpy as np

from phistar.arrays import Floats, Integers
from phistar.luminosity.binned import BinnedLF, bin_index, binned_lf
from phistar.luminosity.cosmic_variance import with_cosmic_variance
from phistar.resampling.replicates import sum_by_region
from phistar.statistics.estimate import Estimate
from phistar.survey.completeness_limit import complete_range, volume_at
from phistar.survey.sample import Sample


def number_densities(sample: Sample) -> Floats:
    """Each galaxy's w / Vmax, in Mpc⁻³.

    A galaxy that lies on both a flux limit and a redshift limit has Vmax = 0, and gets 0.
    """
    volume = sample.vmax
    return sample.weight / np.where(volume > 0, volume, np.inf)


def vmax_lf(sample: Sample, edges: Floats, *, region: Integers | None = None) -> BinnedLF:
    """Estimate the luminosity function by the 1/Vmax method.

        φ = Σ (w / Vmax) / Δx

    The sum runs over the galaxies in a bin of width Δx. The method assumes a uniform density, so
    radial structure biases it. Bins are narrowed to the sample's `complete_range`.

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
    Schmidt (1968); Avni & Bahcall (1980).
    """
    visible = complete_range(sample)
    volume = sample.vmax
    log_luminosity = np.where(volume > 0, sample.log_luminosity, -np.inf)
    binned = binned_lf(
        log_luminosity,
        volume,
        edges,
        weight=sample.weight,
        visible=visible,
        volume_at=partial(volume_at, sample, within=sample.selection.volume),
    ).labelled("1/Vmax", sample.selection)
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
