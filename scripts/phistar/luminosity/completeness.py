"""Tests of completeness: ⟨V/Vmax⟩ (Schmidt 1968) and T_c (Rauzy 2001)."""

import numpy as np

from phistar.arrays import Floats, Integers, kernel
from phistar.errors import NotDefinedError
from phistar.luminosity.cosmic_variance import estimate_from_influence
from phistar.statistics.estimate import Estimate, Labels
from phistar.survey.sample import Sample

K_GROUPS, FEWEST_IN_GROUP = 8, 200


def mean_v_over_vmax(sample: Sample, *, region: Integers | None = None) -> Estimate:
    """Compute the weighted mean of V/Vmax.

    V is the part of a galaxy's Vmax that is nearer than its own redshift, which is V_e/V_a of Avni
    & Bahcall (1980) if there are fields. The mean is 0.5 for a complete, uniform population with no
    evolution.

    Parameters
    ----------
    sample
        The galaxies. One with Vmax = 0 counts as 0.5.
    region
        Each galaxy's equal-area jackknife region, as from `Sample.regions`. Without it the errors
        are Poisson only; with it they include the jackknife and cosmic variance.

    Returns
    -------
    mean
        One dimensionless value, with its errors.

    References
    ----------
    Schmidt (1968).
    """
    vmax = sample.vmax
    enclosed = sample.visibility.clipped(0, sample.redshift).integral(sample.selection.volume)
    ratio = np.divide(enclosed, vmax, out=np.full(len(sample), 0.5), where=vmax > 0)
    fraction = sample.weight / sample.weight.sum()
    mean = float(fraction @ ratio)
    labels = Labels("Mean V/Vmax", {"v_over_vmax": ""}, sample.selection.simulated)
    return estimate_from_influence(mean, sample, region, fraction * (ratio - mean)).labelled(labels)


def rauzy_tc(sample: Sample, log_flux_ratios: Floats) -> Floats:
    """Compute the completeness statistic T_c at trial flux limits.

    Take the nearer galaxies that would still be above the trial limit at a galaxy's distance. In a
    complete sample, its rank in luminosity among them is uniformly distributed, whatever the
    density field. T_c is the weighted sum of the centred ranks over its standard deviation.

    With a bright limit, the comparison keeps to a window of half the survey's range in log flux,
    both in luminosity and in distance modulus, as in Johnston et al. (2007). Galaxies with their
    own K(z) are compared within up to eight groups of like K. The selection band is tested,
    whatever the sample measures.

    Parameters
    ----------
    sample
        The galaxies.
    log_flux_ratios
        The trial limits as log₁₀(S/S_lim), in dex above the survey's faint limit. Each is moved
        midway between two catalogue fluxes, because those are rounded.

    Returns
    -------
    T_c
        One value for each trial limit; NaN if no galaxies can be compared. It is a unit normal
        for a complete sample. A value below −3 shows that faint galaxies are missing.

    Raises
    ------
    NotDefinedError
        Unless the selection is one sharp limit in one band.

    References
    ----------
    Rauzy (2001), MNRAS 324, 51.
    Johnston, Teodoro & Hendry (2007), MNRAS 376, 1757.
    """
    if reason := sample.selection.beyond_one_limit:
        raise NotDefinedError(f"T_c is defined for one sharp limit, and not with {reason}")
    sample = sample.in_selection_band()
    above_limit = sample.log_flux - sample.selection.faint
    trials = _between_values(np.asarray(log_flux_ratios, dtype=float), np.unique(above_limit))
    depth = (sample.selection.bright - sample.selection.faint) / 2
    limits, group = sample.luminosity_limits()[0], _like_k(sample)
    sums = np.zeros((2, len(trials)))
    for members in (np.flatnonzero(group == each) for each in range(group.max(initial=0) + 1)):
        order = members[np.argsort(limits[members])]
        x = sample.log_luminosity[order]
        by_luminosity = np.argsort(x)
        rank = np.empty_like(by_luminosity)
        rank[by_luminosity] = np.arange(len(x))
        galaxies = limits[order], above_limit[order], sample.weight[order]
        sums += _sum_ranks(*galaxies, rank, x[by_luminosity], trials, depth)
    total, variance = sums
    return np.asarray(total / np.sqrt(np.where(variance > 0, variance, np.nan)))


def _like_k(sample: Sample) -> Integers:
    """Groups within which the limit at a given redshift hardly depends on the kind of galaxy."""
    if len(sample.k_coefficients) <= 1:
        return np.zeros(len(sample), dtype=np.intp)
    k = sample.bands[0].k_correction(np.quantile(sample.redshift, 0.9))
    groups = int(np.clip(len(k) // FEWEST_IN_GROUP, 1, K_GROUPS))
    values = np.unique(k)
    ends = values if len(values) <= K_GROUPS else np.quantile(k, np.arange(1, groups) / groups)
    return np.searchsorted(ends, k)


def _between_values(trials: Floats, values: Floats) -> Floats:
    """Move trials halfway between catalogue fluxes, since those are rounded to a few digits."""
    gap = values[1] - values[0] if len(values) > 1 else 0.0
    middles = np.r_[min(values[0] - gap / 2, 0), (values[1:] + values[:-1]) / 2, np.inf]
    return np.asarray(middles[np.searchsorted(values, trials - 1e-9)])


@kernel()
def _sum_ranks(
    faint: Floats,
    log_flux_ratio: Floats,
    weight: Floats,
    rank: Integers,
    sorted_x: Floats,
    trials: Floats,
    depth: float,
) -> tuple[Floats, Floats]:
    """Sweep outwards, with the weights of the nearer galaxies in a Fenwick tree by luminosity."""
    count = len(faint)
    tree = np.zeros(count + 1)
    total, variance = np.zeros(len(trials)), np.zeros(len(trials))
    faintest = np.zeros(len(trials), dtype=np.int64)
    oldest = brightest = 0
    for i in range(count):
        _add(tree, rank[i], weight[i])
        while faint[oldest] < faint[i] - depth:
            _add(tree, rank[oldest], -weight[oldest])
            oldest += 1
        while brightest < count and sorted_x[brightest] <= faint[i] + depth:
            brightest += 1
        if rank[i] >= brightest or weight[i] == 0:
            continue
        below_brightest = _sum_below(tree, brightest)
        brighter = below_brightest - _sum_below(tree, rank[i]) - weight[i] / 2
        for t in range(len(trials)):
            if trials[t] > log_flux_ratio[i]:
                continue
            while faintest[t] < rank[i] and sorted_x[faintest[t]] < faint[i] + trials[t]:
                faintest[t] += 1
            compared = below_brightest - _sum_below(tree, faintest[t])
            fraction = weight[i] / (compared + weight[i])
            total[t] += fraction * (brighter - compared / 2)
            variance[t] += fraction * weight[i] * (compared - weight[i]) / 12
    return total, variance


@kernel()
def _add(tree: Floats, place: int, value: float) -> None:
    place += 1
    while place < len(tree):
        tree[place] += value
        place += place & -place


@kernel()
def _sum_below(tree: Floats, place: int) -> float:
    total = 0.0
    while place > 0:
        total += tree[place]
        place -= place & -place
    return total
