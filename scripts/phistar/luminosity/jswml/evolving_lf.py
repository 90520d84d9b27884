"""The JSWML luminosity function and Δ(z) at the fitted evolution, with all of their errors."""

from dataclasses import dataclass, replace

import numpy as np

from phistar.arrays import Floats, Integers
from phistar.luminosity.binned import BinnedLF
from phistar.luminosity.jswml.chi_square import overdensity_variance
from phistar.luminosity.jswml.density import RadialDensity, fit_in_shells, fit_without_each_region
from phistar.luminosity.jswml.evolution import EvolutionFit
from phistar.luminosity.jswml.scan import Scan
from phistar.resampling.replicates import jackknife_error
from phistar.statistics.estimate import Estimate
from phistar.survey.sample import Sample

# Long enough for the change in φ to stand above that from galaxies that merely cross a bin's edge.
STEP = 0.1


@dataclass(frozen=True, eq=False)
class EvolvingLF:
    """`sample` has the fitted Q, and φ refers to z = 0 in density."""

    sample: Sample
    density: RadialDensity
    delta_error: Floats
    """The jackknife's."""
    delta_scatter: Floats
    """σ_j, by which shot noise and clustering should scatter Δ_j about 1."""
    lf: BinnedLF
    """With its three kinds of error, all at a fixed evolution."""
    phi: Estimate
    """φ again, with errors that include those of P and Q."""


def measure_evolving_lf(
    sample: Sample, region: Integers, scan: Scan, fit: EvolutionFit, edges: Floats
) -> EvolvingLF:
    """Solve once more, whole and without each region. `sample` must have the fitted Q."""
    shells, (P, Q) = scan.shells, fit.lf_redshift.value
    lf, (density, *partial) = fit_without_each_region(sample, shells, region, edges, P=P)

    # A shell's overdensity moves the normalisation by its fraction of the galaxies.
    shared = np.outer(fit.cosmic_scatter * density.expected / density.expected.sum(), lf.phi)
    stepped = (
        (sample, density.at_P(P + STEP)),
        (later := sample.at_Q(Q + STEP), fit_in_shells(later, shells, P=P)),
    )
    slopes = [(at.luminosity_function(of, edges).phi - lf.phi) / STEP for of, at in stepped]
    lf = replace(lf, estimate=lf.estimate.with_modes("cosmic_variance", shared))
    modes = {
        source: np.nan_to_num(lf.estimate.modes[source] + shifts @ slopes)
        for source, shifts in fit.lf_redshift.modes.items()
    }

    delta_error = jackknife_error([part.delta for part in partial])
    scatter = np.sqrt(overdensity_variance(scan, density.expected, fit.clustering))
    return EvolvingLF(sample, density, delta_error, scatter, lf, replace(lf.estimate, modes=modes))


@dataclass(frozen=True, eq=False)
class LuminosityDensity:
    """Luminosity per Mpc³ in redshift slices, in units of log_luminosity = 0, as observed."""

    edges: Floats
    redshift: Floats
    measured: Floats
    error: Floats
    model: Floats


def luminosity_density_by_redshift(
    found: EvolvingLF, region: Integers, cosmic_scatter: Floats, slices: int
) -> LuminosityDensity:
    """Σ W L / V in each slice, divided by the fraction of all light that the slice can show.

    The model is the sum of W L / V_i over all galaxies, times 10^(0.4 P z) and the brightening:
    10^(0.4 (P + Q) z) for linear evolution (Loveday et al. 2015, Eq. 6).
    """
    sample, density = found.sample, found.density
    shells, selection = density.shells, sample.selection
    # Beyond the last link between shells, a few galaxies would stand for all the light.
    bounds = np.unique(np.linspace(0, len(shells.redshift) - 1, slices + 1).round().astype(int))
    visibility = shells.visibility(sample, region)
    light = sample.weight * 10**sample.log_luminosity
    emissivity = light / density.corrected_vmax(sample)
    brightening = 10 ** selection.evolution.brightening(shells.redshift, selection.distances)
    model = emissivity.sum() * shells.density_evolution(density.P) * brightening

    near, far = (
        _sum_within(end, emissivity, len(model)) for end in (visibility.near, visibility.far)
    )
    seen = shells.volume * (far - near)
    regions = found.phi.resamples
    by_region = np.bincount(region * len(seen) + visibility.shell, light, regions * len(seen))
    observed = by_region.reshape(regions, -1) * brightening

    def in_slices(values: Floats) -> Floats:
        return np.add.reduceat(values[..., : bounds[-1]], bounds[:-1], axis=-1)

    volume = in_slices(seen) / emissivity.sum()
    parts = in_slices(observed) / volume
    measured = parts.sum(axis=0)
    shared = measured * np.sqrt(in_slices((seen * cosmic_scatter) ** 2)) / in_slices(seen)
    error = np.hypot(jackknife_error((measured - parts) / (1 - 1 / regions)), shared)
    redshift, model = (in_slices(seen * of) / in_slices(seen) for of in (shells.redshift, model))
    return LuminosityDensity(shells.edges[bounds], redshift, measured, error, model)


def _sum_within(position: Floats, values: Floats, shells: int) -> Floats:
    """Σ value × (the fraction of each shell that lies within the position)."""
    shell = np.minimum(position.astype(np.intp), shells - 1)
    whole = np.append(np.cumsum(np.bincount(shell, values, shells)[:0:-1])[::-1], 0)
    return np.asarray(whole + np.bincount(shell, values * (position - shell), shells))
