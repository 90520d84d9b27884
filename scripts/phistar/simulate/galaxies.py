"""Draw a flux-limited survey from its description.

Only galaxies that could pass the flux limits are drawn: first their redshifts, from the number
above the limits in thin shells, and then their luminosities.
"""

from dataclasses import dataclass, fields
from typing import Self

import numpy as np
from astropy.cosmology import FLRW

from phistar.arrays import Flags, Floats, Integers
from phistar.errors import PhistarError
from phistar.io.stored import MAX_ROWS
from phistar.settings.corrections import KCorrection
from phistar.settings.measurements import LOWEST_REDSHIFT, EvolutionSettings
from phistar.settings.simulation import GalaxyType, InputDensityEvolution, SimulationSettings
from phistar.settings.survey import Survey
from phistar.simulate import laws
from phistar.simulate.neyman_scott import Clusters, Cone, draw_clusters
from phistar.survey.footprint import Footprint
from phistar.survey.masks import make_footprint
from phistar.survey.observables import flux_limits, scale_of

_THIN_SHELLS = 4096
# Galaxies further than this many photometric errors beyond a limit never scatter across it.
_SCATTER_SIGMAS = 5.0


@dataclass(frozen=True, eq=False)
class Galaxies:
    """Simulated galaxies whose observed flux is within the limits.

    Attributes
    ----------
    ra, dec
        Positions, in degrees.
    redshift
        In the survey's frame, including any random velocity.
    log_flux
        As observed, with photometric scatter: −0.4 m, or log₁₀(S/Jy).
    log_luminosity
        The true −0.4 M or log₁₀(νL_ν/L☉), at the pivot of the luminosity evolution.
    type
        The index of each galaxy's type in `simulation.galaxy_types`.
    k_slope
        What the galaxy adds to the linear coefficient of its type's K(z), in mag per unit redshift.
    k_correction
        K at the galaxy's own redshift, in magnitudes.
    """

    ra: Floats
    dec: Floats
    redshift: Floats
    log_flux: Floats
    log_luminosity: Floats
    type: Integers
    k_slope: Floats
    k_correction: Floats

    def __len__(self) -> int:
        return len(self.redshift)

    def subset(self, chosen: Flags | Integers) -> Self:
        """The galaxies `chosen` by a mask or by indices."""
        return type(self)(*(getattr(self, field.name)[chosen] for field in fields(self)))


@dataclass(frozen=True, eq=False)
class _Universe:
    """What all types have in common in one realisation. Arrays are at the thin shells' edges."""

    survey: Survey
    settings: SimulationSettings
    cosmology: FLRW
    footprint: Footprint
    redshift: Floats
    distance: Floats
    overdensity: Floats
    """Within each thin shell."""
    cone: Cone
    clusters: Clusters | None


def draw_galaxies(
    survey: Survey, rng: np.random.Generator, *, footprint: Footprint | None = None
) -> Galaxies:
    """One realisation of a survey's `simulation` block. `footprint` replaces the survey's own."""
    universe = _draw_universe(survey, footprint, rng)
    parts = [
        _draw_type(universe, number, kind, k_form(survey, name), rng)
        for number, (name, kind) in enumerate(universe.settings.galaxy_types.items())
    ]
    columns = ([getattr(part, field.name) for part in parts] for field in fields(Galaxies))
    galaxies = Galaxies(*map(np.concatenate, columns))
    return galaxies.subset(rng.permutation(len(galaxies)))


def k_form(survey: Survey, name: str) -> KCorrection:
    """The K-correction of the simulated type `name`: its own, or else the survey's for it."""
    assert survey.simulation is not None
    by_type = survey.k_correction.by_type.types if survey.k_correction.by_type else {}
    own = survey.simulation.galaxy_types[name].k_correction
    return own or by_type.get(name, survey.k_correction)


def k_polynomials(survey: Survey, galaxies: Galaxies, *, terms: int, pivot: float) -> Floats:
    """Each galaxy's K(z), in mag, as `terms` coefficients in ascending powers of z − `pivot`."""
    assert survey.simulation is not None
    rows = []
    for name in survey.simulation.galaxy_types:
        form = k_form(survey, name)
        if not form.polynomial or form.pivot != pivot or max(len(form.polynomial), 2) > terms:
            raise PhistarError(
                f"simulation: to fill {terms} columns about z = {pivot:g}, the k_correction of "
                f"{name} galaxies must be a polynomial with that pivot and no more terms"
            )
        rows.append(np.pad(form.polynomial, (0, terms - len(form.polynomial))))
    coefficients: Floats = np.array(rows)[galaxies.type]
    coefficients[:, 1] += galaxies.k_slope
    return coefficients


def _draw_universe(
    survey: Survey, footprint: Footprint | None, rng: np.random.Generator
) -> _Universe:
    settings = survey.simulation
    if settings is None or survey.limits is None or survey.footprint is None:
        raise PhistarError("to be simulated, a survey needs simulation, limits and footprint")
    footprint = footprint or make_footprint(survey.footprint)
    cosmology = survey.cosmology.to_astropy()
    near, far = max(survey.limits.redshift[0], LOWEST_REDSHIFT), survey.limits.redshift[1]
    bins = np.linspace(near, far, (settings.shells.bins if settings.shells else 1) + 1)
    steps = [bound for structure in settings.structures for bound in structure.redshift]
    depth = min(settings.clustering.depth, far) if settings.clustering else near
    thin = np.geomspace(near, far, _THIN_SHELLS)
    redshift = np.unique(np.clip(np.r_[thin, bins, steps, depth], near, far))
    distance = laws.volume_radius(cosmology, redshift)

    overdensity = np.ones(len(redshift) - 1)
    if settings.shells:
        volumes = footprint.effective_area / 3 * np.diff(np.interp(bins, redshift, distance) ** 3)
        ln_variance = np.log1p(settings.shells.volume / volumes)
        densities = rng.lognormal(-ln_variance / 2, np.sqrt(ln_variance))
        overdensity *= densities[np.searchsorted(bins, redshift[1:]) - 1]
    for structure in settings.structures:
        low, high = structure.redshift
        overdensity[(redshift[:-1] >= low) & (redshift[1:] <= high)] *= structure.density

    cone, clusters = Cone.around(footprint), None
    if clustering := settings.clustering:
        radius = float(np.interp(depth, redshift, distance))
        clusters = cone.overlapping(
            draw_clusters(radius, rng, r0=clustering.r0, gamma=clustering.gamma)
        )
    return _Universe(
        survey, settings, cosmology, footprint, redshift, distance, overdensity, cone, clusters
    )


def _draw_type(
    universe: _Universe, number: int, kind: GalaxyType, form: KCorrection, rng: np.random.Generator
) -> Galaxies:
    survey, grid = universe.survey, universe.redshift
    assert survey.limits is not None and kind.luminosity_function is not None
    scale = scale_of(survey)
    if scale.is_magnitude != (kind.luminosity_function.M_star is not None):
        raise PhistarError("simulation: give M_star with magnitude limits, log_L_star with flux")
    function = laws.CumulativeFunction.of(kind.luminosity_function)
    evolution = kind.luminosity_evolution or EvolutionSettings()
    modulus = laws.distance_modulus(universe.cosmology, grid, scale.wavelength)
    modulus += 0.4 * laws.k_correction(form, grid)
    modulus -= laws.brightening(evolution, universe.cosmology, grid)

    faint, bright = flux_limits(survey.limits)
    scatter = universe.settings.scatter / abs(scale.user_per_dex)
    widest_slope = np.sqrt(3) * (kind.k_scatter or 0)

    def drawn_range(redshift: Floats, modulus: Floats) -> tuple[Floats, Floats]:
        margin = _SCATTER_SIGMAS * scatter + 0.4 * widest_slope * np.abs(redshift - form.pivot)
        return modulus + faint - margin, modulus + bright + margin

    faintest, brightest = drawn_range(grid, modulus)
    density = function.brighter_than(faintest) - function.brighter_than(brightest)
    density *= (kind.density_evolution or InputDensityEvolution()).factor(grid)
    ra, dec, redshift = _draw_positions(universe, density, kind.relative_bias, rng)

    own_modulus = np.interp(redshift, grid, modulus)
    log_luminosity = function.draw(*drawn_range(redshift, own_modulus), rng)
    k_slope = rng.uniform(-widest_slope, widest_slope, len(redshift))
    k_offset = k_slope * (redshift - form.pivot)
    log_flux = rng.normal(log_luminosity - own_modulus - 0.4 * k_offset, scatter)
    k = laws.k_correction(form, redshift) + k_offset
    numbers = np.full(len(redshift), number)
    galaxies = Galaxies(ra, dec, redshift, log_flux, log_luminosity, numbers, k_slope, k)
    return galaxies.subset((log_flux >= faint) & (log_flux <= bright))


def _draw_positions(
    universe: _Universe, density: Floats, bias: float, rng: np.random.Generator
) -> tuple[Floats, Floats, Floats]:
    """RA, Dec and redshift of galaxies whose mean density at the shells' edges is `density`."""
    distance, footprint = universe.distance, universe.footprint
    in_shell = (density[:-1] + density[1:]) / 2 * universe.overdensity
    per_steradian = in_shell * np.diff(distance**3) / 3
    # With clustering, members fill the cone and field galaxies the sky before the footprint cut.
    filled = bias * universe.cone.solid_angle + (1 - bias) * 4 * np.pi
    clustered = distance[1:] <= (universe.clusters.depth if universe.clusters else 0)
    expected = per_steradian * np.where(clustered, filled, footprint.effective_area)
    if not expected.sum() < MAX_ROWS:
        raise PhistarError(
            f"simulation: this would draw {expected.sum():.2g} galaxies; the limit is {MAX_ROWS:,}"
        )

    shell = np.repeat(np.arange(len(expected)), rng.poisson(np.where(clustered, 0, expected)))
    drawn = np.cbrt(rng.uniform(distance[shell] ** 3, distance[shell + 1] ** 3))
    ra, dec = footprint.draw(len(shell), rng)
    if universe.clusters and (clustering := universe.settings.clustering):
        near = universe.clusters.populate(
            lambda radius: np.r_[0, in_shell, 0][np.searchsorted(distance, radius)],
            footprint.completeness,
            rng,
            bias=bias,
            finger_length=clustering.velocity_dispersion / universe.survey.cosmology.H0,
        )
        ra, dec, drawn = np.r_[near.ra, ra], np.r_[near.dec, dec], np.r_[near.distance, drawn]
    inside = drawn > distance[0]
    return ra[inside], dec[inside], np.interp(drawn[inside], distance, universe.redshift)
