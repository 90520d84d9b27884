"""The density-corrected Vmax and luminosity function of a sample, for a given evolution.

The density is Δ(z) P(z), with P(z) = 10^(0.4 P z), so φ refers to z = 0. Luminosities carry the
sample's own evolution Q (Cole 2011; Loveday et al. 2015, sections 3 and 4).
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from phistar.arrays import Floats, Integers
from phistar.display import Plotted
from phistar.errors import FitError
from phistar.luminosity.binned import BinnedLF, bin_index, binned_lf, sum_in_bins
from phistar.luminosity.jswml.iteration import NO_REGION, Solution, solve_shells
from phistar.luminosity.jswml.shell_visibility import ShellVisibility
from phistar.statistics.estimate import Estimate
from phistar.statistics.interpolation import interpolate_evenly
from phistar.survey.completeness_limit import complete_range, volume_at
from phistar.survey.evolution import DensityEvolution
from phistar.survey.sample import Sample
from phistar.survey.selection import Selection

REDSHIFT_BINS = 65
GALAXIES_PER_SHELL = 15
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

    def visibility(self, sample: Sample, region: Integers | None = None) -> ShellVisibility:
        """Each galaxy's shell and visible range in shells. Without `region`, all have region 0."""
        # The margin puts a galaxy that lies on an edge in the nearer shell, despite rounding.
        shell = (self.position(sample.redshift) - 1e-9).astype(np.intp)
        return ShellVisibility(
            shell=shell,
            near=self.position(sample.visibility.near),
            far=self.position(sample.visibility.far),
            area_fraction=sample.visibility.area_fraction,
            weight=sample.weight,
            region=np.zeros(len(sample), dtype=np.intp) if region is None else region,
        )


@dataclass(frozen=True, eq=False)
class RadialDensity(Plotted):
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

    def volume_within(self, redshift: Floats) -> Floats:
        """∫ Δ P dV out to each `redshift`, in Mpc³."""
        enclosed = np.append(0, np.cumsum(self.weighted_volume))
        return interpolate_evenly(self.shells.position(redshift), (0, len(enclosed) - 1), enclosed)

    def corrected_vmax(self, sample: Sample) -> Floats:
        """Each galaxy's density-corrected Vmax, V_i = Σ_j Δ_j P_j V_j S_ij, in Mpc³.

        S_ij is the fraction of shell j in which galaxy i is visible. `sample` is the one that was
        solved for, or a redshift slice of it.
        """
        return sample.visibility.integral(self.volume_within)

    def luminosity_function(
        self, sample: Sample, edges: Floats, volume: Floats | None = None
    ) -> BinnedLF:
        """φ = Σ (W_i / V_i) / Δx in Mpc⁻³ dex⁻¹, with Poisson errors (Loveday et al. 2015, Eq. 10).

        `edges` are in log luminosity (dex). `sample` is as for `corrected_vmax`, whose result may
        be given as `volume`.
        """
        volume = self.corrected_vmax(sample) if volume is None else volume
        return binned_lf(
            np.where(volume > 0, sample.log_luminosity, -np.inf),
            volume,
            edges,
            weight=sample.weight,
            visible=complete_range(sample),
            volume_at=partial(volume_at, sample, within=self.volume_within),
        ).labelled("JSWML", sample.selection)


def finer_nearby(sample: Sample) -> Floats:
    """Edges of shells that are even in √z, and so thinnest where structure matters most."""
    near, far = sample.selection.redshift_range
    bins = int(np.clip(len(sample) // GALAXIES_PER_SHELL, 2, REDSHIFT_BINS))
    first, last = np.sqrt(np.quantile(sample.redshift, [0, 0.99]) if len(sample) else (near, far))
    return np.array([near, *np.linspace(first, last, bins + 1)[1:-1] ** 2, far])


def choose_shells(samples: Sequence[Sample], bins: int | Floats) -> Shells:
    """Redshift `bins`, by number or by edges, merged where under ten galaxies could cross one.

    `samples` are the same galaxies under each evolution for which the shells must serve. Raises
    `FitError` if only one shell would be left.
    """
    first = samples[0]
    count = bins * (POSITION_STEPS // bins) if isinstance(bins, int) else POSITION_STEPS
    steps = np.linspace(*first.selection.redshift_range, count + 1)
    chosen = slice(None, None, count // bins) if isinstance(bins, int) else None
    edges = steps[chosen or np.unique(np.searchsorted(steps[:-1], bins))]
    bins = len(edges) - 1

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
    number = np.bincount(shell, minlength=len(edges) - 1)
    total = np.bincount(shell, first.redshift, minlength=len(edges) - 1)
    redshift = np.divide(total, number, out=(edges[1:] + edges[:-1]) / 2, where=number > 0)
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


def fit_without_each_region(
    sample: Sample, shells: Shells, region: Integers, edges: Floats, *, P: float, regions: int = 0
) -> tuple[BinnedLF, list[RadialDensity]]:
    """The LF with Poisson and jackknife errors, and the overdensities behind them.

    `edges` are in log luminosity (dex), and `P` is the density evolution. The list holds Δ of the
    whole sample, and then without each jackknife `region`. `regions` is their number, which is
    needed only if the last is empty.
    """
    regions = regions or int(region.max()) + 1
    visibility = shells.visibility(sample, region)
    solution = solve_shells(visibility, shells.volume, omitted=(NO_REGION, *range(regions)))
    densities = [
        RadialDensity.from_solution(shells, solution, P=P, row=row) for row in range(regions + 1)
    ]
    lf = densities[0].luminosity_function(sample, edges)

    index = bin_index(sample.log_luminosity, np.append(lf.lower, lf.upper[-1]))
    left_out = np.empty((regions, len(lf.phi)))
    for omitted, part in enumerate(densities[1:]):
        kept = region != omitted
        volume = visibility.over_shells(part.weighted_volume)
        left_out[omitted] = sum_in_bins(
            index[kept], sample.weight[kept] / volume[kept], len(lf.phi)
        )
    left_out /= np.where(lf.width > 0, lf.width, np.nan) * (1 - 1 / regions)
    estimate = Estimate.from_jackknife(lf.phi, left_out)
    estimate = estimate.with_modes("poisson", lf.estimate.modes["poisson"])
    return replace(lf, estimate=estimate), densities


def _shell_of(redshift: Floats, edges: Floats) -> Integers:
    """Shells are closed above, as the survey's redshift range is."""
    return np.searchsorted(edges[1:-1] + 1e-12, redshift)
