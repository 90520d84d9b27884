"""The density-corrected Vmax and luminosity function of a sample, for a given evolution.

The density is Δ(z) P(z), with P(z) = 10^(0.4 P z), so φ refers to z = 0. Luminosities carry the
sample's own evolution Q (Cole 2011; Loveday et al. 2015, sections 3 and 4).
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from phistar.arrays import Floats, Integers
from phistar.errors import FitError
from phistar.luminosity.binned import BinnedLF, bin_index, binned_lf, sum_in_bins
from phistar.luminosity.cosmic_variance import estimate_from_influence
from phistar.luminosity.jswml.iteration import NO_REGION, Solution, Visibility, solve_shells
from phistar.luminosity.vmax import visible_range
from phistar.statistics.estimate import Estimate
from phistar.statistics.interpolation import interpolate_evenly
from phistar.survey.evolution import DensityEvolution
from phistar.survey.sample import Sample
from phistar.survey.selection import Selection

REDSHIFT_BINS = 65
POSITION_STEPS = 1 << 15
# The densities on the two sides of an edge are compared only by galaxies that could be seen across
# it. With none, their ratio has no maximum-likelihood value.
FEWEST_LINKS = 10


@dataclass(frozen=True, eq=False)
class Shells:
    """The redshift bins in which the overdensity is estimated.

    Attributes
    ----------
    selection
        The survey's limits and volumes.
    edges
        The redshifts that bound the shells.
    redshift
        The mean redshift of the galaxies in each shell, or its centre if it is empty.
    """

    selection: Selection
    edges: Floats
    redshift: Floats
    _positions: Floats
    """`position` at even steps of redshift, among which are all of the edges."""

    @property
    def volume(self) -> Floats:
        """The survey's comoving volume V_j in each shell, in Mpc³."""
        return np.diff(self.selection.volume(self.edges))

    def position(self, redshift: ArrayLike) -> Floats:
        """The number of shells within `redshift`; the last counts by its fraction of volume."""
        return interpolate_evenly(redshift, self.selection.redshift_range, self._positions)

    def density_evolution(self, P: Floats | float) -> Floats:
        """P(z) = 10^(0.4 `P` z) in each shell, along a last axis."""
        per_P = DensityEvolution(P=1.0, law="exponential").ln(self.redshift)
        return np.asarray(np.exp(np.multiply.outer(P, per_P)))

    def visibility(self, sample: Sample, region: Integers | None = None) -> Visibility:
        """Each galaxy's shell and visible range in shells. Without `region`, all have region 0."""
        # The margin puts a galaxy that lies on an edge in the nearer shell, despite rounding.
        shell = (self.position(sample.redshift) - 1e-9).astype(np.intp)
        return Visibility(
            shell=shell,
            near=self.position(sample.z_min),
            far=self.position(sample.z_max),
            weight=sample.weight,
            region=np.zeros(len(sample), dtype=np.intp) if region is None else region,
        )


@dataclass(frozen=True, eq=False)
class RadialDensity:
    """The overdensity Δ_j, scaled so that Δ = 1 would give the observed number of galaxies.

    Attributes
    ----------
    shells
        The redshift bins.
    P
        The assumed density evolution, in P(z) = 10^(0.4 P z).
    observed
        The weighted count in each shell.
    expected
        The weighted count N_j that Δ = 1 would give.
    weighted_volume
        The density-weighted volume Δ_j P_j V_j, in Mpc³.
    """

    shells: Shells
    P: float
    observed: Floats
    expected: Floats
    weighted_volume: Floats

    @classmethod
    def from_solution(
        cls, shells: Shells, solution: Solution, *, P: float, row: int = 0
    ) -> RadialDensity:
        """The overdensity from one `row` of a `solution`, for the density evolution `P`."""
        expected = shells.volume * solution.exposure[row]
        steady = cls(shells, 0.0, solution.observed[row], expected, solution.weighted_volume[row])
        return steady.at_P(P)

    def at_P(self, P: float) -> RadialDensity:
        """The overdensity at another `P`. Only Δ_j P_j is solved for, so this is a rescaling."""
        expected = self.expected * self.shells.density_evolution(P - self.P)
        scale = self.observed.sum() / expected.sum()
        return replace(
            self, P=P, expected=scale * expected, weighted_volume=self.weighted_volume / scale
        )

    @property
    def delta(self) -> Floats:
        """Δ_j = observed / expected in each shell; 1 is the mean density."""
        return self.observed / self.expected

    def volume_within(self, position: Floats) -> Floats:
        """∫ Δ P dV out to a `position`, as `Shells.position` gives it, in Mpc³."""
        return interpolate_evenly(
            position, (0, len(self.weighted_volume)), np.append(0, np.cumsum(self.weighted_volume))
        )

    def volume_between(self, z_min: Floats, z_max: Floats) -> Floats:
        """∫ Δ P dV between two redshifts, in Mpc³."""
        near, far = (self.volume_within(self.shells.position(z)) for z in (z_min, z_max))
        return far - near

    def corrected_vmax(self, sample: Sample) -> Floats:
        """Each galaxy's density-corrected Vmax, V_i = Σ_j Δ_j P_j V_j S_ij, in Mpc³.

        S_ij is the fraction of shell j in which galaxy i is visible. `sample` is the one that was
        solved for, or a redshift slice of it.
        """
        return self.volume_between(sample.z_min, sample.z_max)

    def luminosity_function(self, sample: Sample, edges: Floats) -> BinnedLF:
        """φ = Σ (W_i / V_i) / Δx in Mpc⁻³ dex⁻¹, with Poisson errors (Loveday et al. 2015, Eq. 10).

        `edges` are in log luminosity (dex). `sample` is as for `corrected_vmax`.
        """
        return binned_lf(
            sample.log_luminosity,
            self.corrected_vmax(sample),
            edges,
            weight=sample.weight,
            visible=visible_range(sample.selection),
            volume_at=lambda x: self.volume_between(*sample.selection.visible_redshifts(x)),
        )


def choose_shells(samples: Sequence[Sample], bins: int) -> Shells:
    """`bins` equal redshift bins, merged where fewer than ten galaxies could cross an edge.

    `samples` are the same galaxies under each evolution for which the shells must serve. Raises
    `FitError` if only one shell would be left.
    """
    first = samples[0]
    edges = np.linspace(*first.selection.redshift_range, bins + 1)

    def number_within(redshift: Floats) -> Integers:
        return np.cumsum(np.bincount(_shell_of(redshift, edges), minlength=bins))[:-1]

    within = number_within(first.redshift)
    linked = np.ones(bins - 1, dtype=bool)
    for sample in samples:
        outwards = within - number_within(sample.z_max)
        inwards = number_within(sample.z_min) - within
        linked &= np.minimum(outwards, inwards) >= FEWEST_LINKS
    if not linked.any():
        raise FitError(
            f"JSWML needs {FEWEST_LINKS} galaxies that could be seen on both sides of a redshift "
            f"bin's edge, and none of the {bins} bins has them (the sample holds {len(first)})."
        )
    edges = edges[np.r_[True, linked, True]]

    shell = _shell_of(first.redshift, edges)
    count = np.bincount(shell, minlength=len(edges) - 1)
    total = np.bincount(shell, first.redshift, minlength=len(edges) - 1)
    redshift = np.divide(total, count, out=(edges[1:] + edges[:-1]) / 2, where=count > 0)
    steps = np.linspace(edges[0], edges[-1], bins * (POSITION_STEPS // bins) + 1)
    volume = first.selection.volume
    positions = np.interp(volume(steps), volume(edges), np.arange(len(edges)))
    return Shells(first.selection, edges, redshift, positions)


def fit_radial_density(
    sample: Sample, *, P: float = 0.0, redshift_bins: int = REDSHIFT_BINS
) -> RadialDensity:
    """Estimate the radial overdensity Δ(z) by maximum likelihood.

        Δ_j = W_j / N_j,    N_j = P_j V_j Σ_i W_i S_ij / V_i,    V_i = Σ_j Δ_j P_j V_j S_ij

    Shell j has the volume V_j and the weighted count W_j. Galaxy i has the weight W_i, and is
    visible in a fraction S_ij of the shell. No shape is assumed for the luminosity function.

    Parameters
    ----------
    sample
        The galaxies. Their luminosity evolution is held fixed.
    P
        The assumed density evolution: P_j = 10^(0.4 P z_j).
    redshift_bins
        The number of equal bins in redshift. Neighbours are merged where fewer than ten galaxies
        on either side could be seen across their edge. At most 255 may remain.

    Returns
    -------
    density
        The dimensionless Δ_j, and the density-corrected volumes in Mpc³.

    Raises
    ------
    FitError
        If too few galaxies link the shells, or the solution does not converge.

    References
    ----------
    Cole (2011).
    Loveday et al. (2015), section 4.
    """
    return fit_in_shells(sample, choose_shells([sample], redshift_bins), P=P)


def fit_in_shells(sample: Sample, shells: Shells, *, P: float) -> RadialDensity:
    """As `fit_radial_density`, in given `shells`."""
    solution = solve_shells(shells.visibility(sample), shells.volume)
    return RadialDensity.from_solution(shells, solution, P=P)


def jswml_lf(
    sample: Sample,
    edges: Floats,
    *,
    P: float = 0.0,
    redshift_bins: int = REDSHIFT_BINS,
    region: Integers | None = None,
) -> BinnedLF:
    """Estimate the luminosity function by joint stepwise maximum likelihood, at a fixed evolution.

        φ = Σ (W_i / V_i) / Δx

    The sum runs over the galaxies in a bin of width Δx. W_i is a galaxy's weight, and V_i its Vmax
    corrected for the radial density that `fit_radial_density` finds.

    Parameters
    ----------
    sample
        The galaxies. Their luminosity evolution is held fixed.
    edges
        Ascending bin edges in log luminosity (dex), as from `Scale.edges`.
    P
        The assumed density evolution, 10^(0.4 P z).
    redshift_bins
        The number of equal bins for Δ(z), as for `fit_radial_density`.
    region
        Each galaxy's equal-area jackknife region, as from `Sample.regions`. Without it the errors
        are Poisson only; with it they include the jackknife and cosmic variance.

    Returns
    -------
    lf
        φ in Mpc⁻³ dex⁻¹, with the density of z = 0. Its Poisson errors take Δ(z) as known; the
        jackknife includes the noise of Δ.

    Raises
    ------
    FitError
        If too few galaxies link the shells, or the solution does not converge.

    References
    ----------
    Cole (2011).
    Loveday et al. (2015), Eq. 10.
    """
    shells = choose_shells([sample], redshift_bins)
    if region is None:
        return fit_in_shells(sample, shells, P=P).luminosity_function(sample, edges)
    lf = fit_without_each_region(sample, shells, region, edges, P=P)[0]
    # Cosmic variance moves φ through its amplitude, which follows the number of galaxies.
    number = estimate_from_influence(1.0, sample, region, sample.weight / sample.weight.sum())
    modes = number.modes["cosmic_variance"] * lf.phi
    return replace(lf, estimate=lf.estimate.with_modes("cosmic_variance", modes))


def fit_without_each_region(
    sample: Sample, shells: Shells, region: Integers, edges: Floats, *, P: float
) -> tuple[BinnedLF, list[RadialDensity]]:
    """The LF with Poisson and jackknife errors, and the overdensities behind them.

    `edges` are in log luminosity (dex), and `P` is the density evolution. The list holds Δ of the
    whole sample, and then without each jackknife `region`.
    """
    regions = int(region.max()) + 1
    visibility = shells.visibility(sample, region)
    solution = solve_shells(visibility, shells.volume, omitted=(NO_REGION, *range(regions)))
    densities = [
        RadialDensity.from_solution(shells, solution, P=P, row=row) for row in range(regions + 1)
    ]
    lf = densities[0].luminosity_function(sample, edges)

    index = bin_index(sample.log_luminosity, np.append(lf.lower, lf.upper[-1]))
    partial = np.empty((regions, len(lf.phi)))
    for omitted, part in enumerate(densities[1:]):
        kept = region != omitted
        volume = part.volume_within(visibility.far) - part.volume_within(visibility.near)
        partial[omitted] = sum_in_bins(index[kept], sample.weight[kept] / volume[kept], len(lf.phi))
    partial /= np.where(lf.width > 0, lf.width, np.nan) * (1 - 1 / regions)
    estimate = Estimate.from_jackknife(lf.phi, partial)
    estimate = estimate.with_modes("poisson", lf.estimate.modes["poisson"])
    return replace(lf, estimate=estimate), densities


def _shell_of(redshift: Floats, edges: Floats) -> Integers:
    """Shells are closed above, as the survey's redshift range is."""
    return np.searchsorted(edges[1:-1] + 1e-12, redshift)
