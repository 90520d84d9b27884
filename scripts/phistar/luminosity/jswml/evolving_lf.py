"""The JSWML luminosity function and Δ(z) at the fitted evolution, with all of their errors."""

from dataclasses import dataclass, replace

import numpy as np

from phistar.arrays import Floats, Integers
from phistar.luminosity.binned import BinnedLF
from phistar.luminosity.cosmic_variance import estimate_from_influence
from phistar.luminosity.jswml.chi_square import overdensity_variance
from phistar.luminosity.jswml.density import RadialDensity, fit_in_shells, fit_without_each_region
from phistar.luminosity.jswml.evolution import EvolutionFit
from phistar.luminosity.jswml.scan import Scan
from phistar.resampling.replicates import jackknife_error
from phistar.statistics.estimate import Estimate
from phistar.survey.sample import Sample
from phistar.survey.sectors import is_placed

# The step in P and Q for derivatives of φ: large against the noise of galaxies changing bins.
STEP = 0.1


@dataclass(frozen=True, eq=False)
class EvolvingLF:
    """The JSWML luminosity function and overdensity at the fitted P and Q.

    Attributes
    ----------
    sample
        The galaxies, at the fitted Q.
    density
        The overdensity Δ_j, at the fitted P.
    delta_error
        The jackknife error of Δ_j.
    delta_scatter
        σ_j, by which shot noise and clustering should scatter Δ_j about 1.
    lf
        φ in Mpc⁻³ dex⁻¹, with the density of z = 0. Its Poisson, jackknife and cosmic-variance
        errors are all at a fixed evolution.
    phi
        The same φ, with errors that include those of P and Q.
    """

    sample: Sample
    density: RadialDensity
    delta_error: Floats
    delta_scatter: Floats
    lf: BinnedLF
    phi: Estimate


def measure_evolving_lf(
    sample: Sample, region: Integers, scan: Scan, fit: EvolutionFit, edges: Floats
) -> EvolvingLF:
    """φ and Δ(z) at the P and Q of the LF–redshift `fit`, solved with and without each `region`.

    `sample` must have the fitted Q, and `region` must be that of the `scan`. `edges` are in log
    luminosity (dex).
    """
    shells, (P, Q) = scan.shells, fit.lf_redshift.value
    lf, (density, *partial) = fit_without_each_region(
        sample, shells, region, edges, P=P, regions=fit.lf_redshift.resamples
    )

    # A shell's overdensity moves the normalisation by its fraction of the galaxies.
    by_shell = fit.cosmic_scatter * density.expected / density.expected.sum()
    evolution = dict(fit.lf_redshift.modes)
    if not all(map(is_placed, sample.selection.sectors)):  # one more mode, which leaves P and Q
        by_shell = np.append(by_shell, _hidden_error(sample, region, by_shell))
        evolution["cosmic_variance"] = np.pad(evolution["cosmic_variance"], ((0, 1), (0, 0)))
    cosmic = np.outer(by_shell, lf.phi)
    stepped = (
        (sample, density.at_P(P + STEP)),
        (later := sample.at_Q(Q + STEP), fit_in_shells(later, shells, P=P)),
    )
    slopes = [(at.luminosity_function(of, edges).phi - lf.phi) / STEP for of, at in stepped]
    lf = replace(lf, estimate=lf.estimate.with_modes("cosmic_variance", cosmic))
    modes = {
        source: np.nan_to_num(lf.estimate.modes[source] + shifts @ slopes)
        for source, shifts in evolution.items()
    }

    delta_error = jackknife_error([part.delta for part in partial])
    scatter = np.sqrt(overdensity_variance(scan, density.expected, fit.clustering))
    return EvolvingLF(sample, density, delta_error, scatter, lf, replace(lf.estimate, modes=modes))


def _hidden_error(sample: Sample, region: Integers, by_shell: Floats) -> float:
    """The relative error of the count that the regions of a bare area hide, beyond `by_shell`."""
    count = estimate_from_influence(1.0, sample, region, sample.weight / sample.weight.sum())
    hidden = count.error[0] ** 2 - count.error_from("resampling")[0] ** 2 - by_shell @ by_shell
    return float(np.sqrt(max(hidden, 0)))


@dataclass(frozen=True, eq=False)
class LuminosityDensity:
    """The luminosity density in redshift slices, with the evolution left in.

    Its unit is 10^log_luminosity per Mpc³: L☉ Mpc⁻³ or, for magnitudes, the luminosity of an M = 0
    source per Mpc³.

    Attributes
    ----------
    edges
        The redshifts that bound the slices.
    redshift
        Each slice's mean redshift, weighted by the visible light.
    measured, error
        The luminosity density, and its 1σ error from the jackknife and cosmic variance.
    model
        The prediction of the fitted P and Q.
    """

    edges: Floats
    redshift: Floats
    measured: Floats
    error: Floats
    model: Floats


def luminosity_density_by_redshift(
    found: EvolvingLF, region: Integers, cosmic_scatter: Floats, slices: int
) -> LuminosityDensity:
    """Σ W L / V in up to `slices` redshift slices, over the fraction of all light visible in each.

    `region` is each galaxy's jackknife region, and `cosmic_scatter` is that of `EvolutionFit`.
    The model is the sum of W L / V_i over all galaxies, times 10^(0.4 P z) and the brightening:
    10^(0.4 (P + Q) z) for linear evolution (Loveday et al. 2015, section 3).
    """
    sample, density = found.sample, found.density
    shells, selection = density.shells, sample.selection
    # Beyond the last link between shells, a few galaxies would dominate the estimate.
    bounds = np.unique(np.linspace(0, len(shells.redshift) - 1, slices + 1).round().astype(int))
    visibility = shells.visibility(sample, region)
    light = sample.weight * 10**sample.log_luminosity
    emissivity = light / density.corrected_vmax(sample)
    in_dex = selection.evolution.brightening(shells.redshift, selection.distances)
    brightening = 10 ** (in_dex * selection.scale.evolves)
    model = emissivity.sum() * shells.density_evolution(density.P) * brightening

    seen = shells.volume * visibility.over_galaxies(emissivity, len(model))[0]
    regions = found.phi.resamples
    by_region = np.bincount(region * len(seen) + visibility.shell, light, regions * len(seen))
    observed = by_region.reshape(regions, -1) * brightening

    def in_slices(values: Floats) -> Floats:
        return np.add.reduceat(values[..., : bounds[-1]], bounds[:-1], axis=-1)

    volume = in_slices(seen) / emissivity.sum()
    parts = in_slices(observed) / volume
    measured = parts.sum(axis=0)
    cosmic = measured * np.sqrt(in_slices((seen * cosmic_scatter) ** 2)) / in_slices(seen)
    error = np.hypot(jackknife_error((measured - parts) / (1 - 1 / regions)), cosmic)
    redshift, model = (in_slices(seen * of) / in_slices(seen) for of in (shells.redshift, model))
    return LuminosityDensity(shells.edges[bounds], redshift, measured, error, model)
