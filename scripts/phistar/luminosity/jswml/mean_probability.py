"""The likelihood term of the mean-probability method (Loveday et al. 2015, section 5)."""

import numpy as np

from phistar.arrays import Floats
from phistar.luminosity.jswml.density import RadialDensity, Shells
from phistar.luminosity.jswml.shell_visibility import ShellVisibility
from phistar.luminosity.jswml.smoothed import smoothed_lf
from phistar.survey.sample import Sample

# The denominator varies only with a galaxy's K(z), so this many galaxies give its mean.
DENOMINATOR_GALAXIES = 1000


class MeanProbability:
    """(1/N) Σ W_i ln p_i for one sample at any Q, with p_i = m_j φ(x_i) / Σ_k m_k ∫ φ dx.

    m_j is the density-weighted volume Δ_j P_j V_j of galaxy i's shell, and φ is the smoothed
    luminosity function. The integral covers the log luminosities x at which galaxy i would be seen
    in shell k, so p_i is per dex.
    """

    def __init__(self, sample: Sample, shells: Shells) -> None:
        chosen = sample.subset(np.arange(0, len(sample), -(-len(sample) // DENOMINATOR_GALAXIES)))
        limits = np.stack([chosen.luminosity_limits(z) for z in shells.redshift], axis=-1)
        self._unevolved_limits = limits + _brightening(sample, shells)
        self._weight = chosen.weight

    def __call__(
        self, sample: Sample, visibility: ShellVisibility, density: RadialDensity
    ) -> float:
        """The mean ln p, from the `sample`, its `visibility` and its `density`, all at one Q."""
        volume = visibility.over_shells(density.weighted_volume)
        luminosity = sample.log_luminosity
        phi = smoothed_lf(luminosity, sample.weight / volume, (luminosity.min(), luminosity.max()))
        numerator = np.log(density.weighted_volume[visibility.shell] * phi(luminosity))

        faint, bright = self._unevolved_limits - _brightening(sample, density.shells)
        seen = phi.integral(faint, bright) @ density.weighted_volume
        denominator = np.average(np.log(seen), weights=self._weight)
        return float(np.mean(sample.weight * (numerator - denominator)))


def _brightening(sample: Sample, shells: Shells) -> Floats:
    return sample.selection.evolution.brightening(shells.redshift, sample.selection.distances)
