"""Draw a flux-limited survey from its description.

Only galaxies that could pass the flux limits are drawn: first their redshifts, from the number
above the limits in thin shells, and then their luminosities.
"""

from dataclasses import dataclass, fields
from typing import Any, Self, cast

import numpy as np

from phistar.arrays import Flags, Floats, Integers
from phistar.errors import PhistarError
from phistar.settings.corrections import KCorrection
from phistar.settings.limits import Limits
from phistar.settings.measurements import EvolutionSettings
from phistar.settings.simulation import GalaxyType, InputDensityEvolution
from phistar.settings.survey import Survey
from phistar.simulate import laws
from phistar.simulate.universe import Universe, draw_positions, draw_universe
from phistar.survey.masks import make_footprint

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


def draw_galaxies(survey: Survey, rng: np.random.Generator) -> Galaxies:
    """One realisation of a survey's `simulation` block."""
    if survey.simulation is None or survey.limits is None or survey.footprint is None:
        raise PhistarError("to be simulated, a survey needs simulation, limits and footprint")
    footprint, space = make_footprint(survey.footprint), survey.cosmology.to_astropy()
    universe = draw_universe(survey.simulation, space, survey.redshift_range, footprint, rng)
    universe = universe.seen_in(footprint)
    parts = [
        _draw_type(survey, universe, number, kind, k_form(survey, name), rng)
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


def _draw_type(
    survey: Survey,
    universe: Universe,
    number: int,
    kind: GalaxyType,
    form: KCorrection,
    rng: np.random.Generator,
) -> Galaxies:
    grid, is_magnitude = universe.redshift, survey.limits is not None and not survey.limits.flux
    assert survey.limits is not None and kind.luminosity_function is not None
    given, knee = kind.luminosity_function, "M_star" if is_magnitude else "log_L_star"
    if isinstance(given.model, str) and knee not in given.parameters:
        raise PhistarError("simulation: give M_star with magnitude limits, log_L_star with flux")
    function = laws.CumulativeFunction.of(given, magnitudes=is_magnitude)
    evolution = kind.luminosity_evolution or EvolutionSettings()
    modulus = laws.distance_modulus(universe.space, grid, None if is_magnitude else survey.band)
    modulus += 0.4 * laws.k_correction(form, grid)
    modulus -= laws.brightening(evolution, universe.space, grid)

    faint, bright = _flux_limits(survey.limits)
    scatter = universe.settings.scatter / (2.5 if is_magnitude else 1)
    widest_slope = np.sqrt(3) * (kind.k_scatter or 0)

    def drawn_range(redshift: Floats, modulus: Floats) -> tuple[Floats, Floats]:
        margin = _SCATTER_SIGMAS * scatter + 0.4 * widest_slope * np.abs(redshift - form.pivot)
        return modulus + faint - margin, modulus + bright + margin

    faintest, brightest = drawn_range(grid, modulus)
    density = function.brighter_than(faintest) - function.brighter_than(brightest)
    density *= (kind.density_evolution or InputDensityEvolution()).factor(grid)
    ra, dec, redshift = draw_positions(universe, density, kind.relative_bias, rng)

    own_modulus = np.interp(redshift, grid, modulus)
    log_luminosity = function.draw(*drawn_range(redshift, own_modulus), rng)
    k_slope = rng.uniform(-widest_slope, widest_slope, len(redshift))
    k_offset = k_slope * (redshift - form.pivot)
    log_flux = rng.normal(log_luminosity - own_modulus - 0.4 * k_offset, scatter)
    k = laws.k_correction(form, redshift) + k_offset
    numbers = np.full(len(redshift), number)
    galaxies = Galaxies(ra, dec, redshift, log_flux, log_luminosity, numbers, k_slope, k)
    return galaxies.subset((log_flux >= faint) & (log_flux <= bright))


def _flux_limits(limits: Limits) -> tuple[float, float]:
    """The faint and bright limits, as −0.4 m or log₁₀(S/Jy)."""
    faint, bright = cast("Any", limits.flux or limits.magnitude)[:: 1 if limits.flux else -1]
    if limits.flux:
        return np.log10(faint.value), np.log10(bright.value) if bright else np.inf
    return -0.4 * faint, np.inf if bright is None else -0.4 * bright
