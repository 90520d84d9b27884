"""The simulator's own distances, K-corrections and evolution, and its draws of luminosities.

They share no formula with the estimators, so that an error in either shows as a bias. Only φ itself
comes from the models, whose formulas the tests write out again.
"""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from astropy import constants, units
from astropy.cosmology import FLRW

from phistar.arrays import Floats
from phistar.errors import PhistarError
from phistar.luminosity.own_model import OwnModel
from phistar.models.base import Model
from phistar.models.standard import model_from_user
from phistar.settings.corrections import KCorrection
from phistar.settings.cosmology import Cosmology
from phistar.settings.measurements import Band, EvolutionSettings
from phistar.settings.simulation import InputLuminosityFunction
from phistar.survey.cosmology import interpolate
from phistar.survey.kcorrection import shared_curve

_LUMINOSITY_SPAN, _LUMINOSITY_NODES = 8.0, 8001  # dex either side of L*


@dataclass(frozen=True)
class CumulativeFunction:
    """A cumulative luminosity function, as a table.

    Attributes
    ----------
    log_luminosity
        Ascending nodes of log₁₀(νL_ν/L☉) or −0.4 M, in dex.
    above
        The density of galaxies brighter than each node, in Mpc⁻³.
    """

    log_luminosity: Floats
    above: Floats

    @classmethod
    def of(cls, function: InputLuminosityFunction, *, magnitudes: bool = False) -> Self:
        """Integrate `function` over its `range`, and at most 8 dex on each side of any L*.

        `magnitudes` says whether the x of an expression is one.
        """
        given, model = function.parameters, function.model
        phi: Model
        if isinstance(model, str):
            phi, magnitudes = model_from_user(model, given), "M_star" in given
            low, high = phi.log_star - _LUMINOSITY_SPAN, phi.log_star + _LUMINOSITY_SPAN
        else:
            phi, low, high = (
                OwnModel(model.log_phi, given, magnitudes).model(given),
                -np.inf,
                np.inf,
            )
        if function.range:
            to_log = -0.4 if magnitudes else 1.0
            low, high = np.clip(np.sort(to_log * np.array(function.range)), low, high)
        edges = np.linspace(low, high, _LUMINOSITY_NODES)
        in_cell = phi((edges[:-1] + edges[1:]) / 2) * np.diff(edges)
        if not np.isfinite(in_cell).all():
            raise PhistarError("simulation: log_phi has no value in part of its `range`")
        return cls(edges, np.r_[np.cumsum(in_cell[::-1])[::-1], 0])

    def brighter_than(self, log_luminosity: Floats) -> Floats:
        """The density of galaxies above `log_luminosity` (dex), in Mpc⁻³."""
        return np.interp(log_luminosity, self.log_luminosity, self.above)

    def draw(self, faintest: Floats, brightest: Floats, rng: np.random.Generator) -> Floats:
        """Draw one log luminosity between each pair of `faintest` and `brightest`, all in dex."""
        above = rng.uniform(self.brighter_than(brightest), self.brighter_than(faintest))
        return np.interp(above, self.above[::-1], self.log_luminosity[::-1])


class Euclidean:
    """Static, flat space in which a distance is cz / H₀, with the methods of astropy's models."""

    def __init__(self, H0: float) -> None:
        self.H0 = H0 * units.km / units.s / units.Mpc
        self.hubble_time = 1 / self.H0

    def comoving_distance(self, redshift: Floats) -> Any:
        """cz / H₀, as a quantity."""
        return (constants.c * redshift / self.H0).to("Mpc")

    comoving_transverse_distance = luminosity_distance = comoving_distance

    def lookback_time(self, redshift: Floats | float) -> Any:
        """z / H₀, as a quantity."""
        return redshift * self.hubble_time


type Space = FLRW | Euclidean


def space_of(cosmology: Cosmology, is_euclidean: bool) -> Space:
    """astropy's model of a `cosmology`, or else Euclidean space with its H₀."""
    return Euclidean(cosmology.H0) if is_euclidean else cosmology.to_astropy()


def volume_radius(cosmology: Space, redshift: Floats) -> Floats:
    """(3V / 4π)^⅓ in Mpc, for the comoving volume V within closely spaced, ascending redshifts.

    In flat space it is the comoving distance.
    """
    along = cosmology.comoving_distance(redshift).value
    squared = (cosmology.comoving_transverse_distance(redshift).value / along) ** 2
    in_shell = np.diff(along**3, prepend=0) * (squared + np.r_[1, squared[:-1]]) / 2
    return np.asarray(np.cbrt(np.cumsum(in_shell)))


def distance_modulus(cosmology: Space, redshift: Floats, band: Band | None = None) -> Floats:
    """log luminosity − log flux at `redshift`, in dex, without the K-correction.

    It is 0.4 DM, or for a `band` in Jy, log₁₀(4π D_L² Jy), times ν unless its luminosities are L_ν.
    """
    distance = cosmology.luminosity_distance(redshift)
    if band is None:
        return np.asarray(2 * np.log10(distance.to_value("pc") / 10))
    luminosity, unit = 4 * np.pi * distance**2 * units.Jy, band.luminosity_unit or units.Lsun
    if not luminosity.unit.is_equivalent(unit):
        luminosity = luminosity * constants.c / (band.wavelength * units.um)
    return np.asarray(np.log10(luminosity.to_value(unit)))


def k_correction(form: KCorrection, redshift: Floats) -> Floats:
    """K(z) in magnitudes, from the polynomial, spectral index or template that `form` gives."""
    if form.polynomial:
        return np.asarray(np.polyval(form.polynomial[::-1], redshift - form.pivot))
    if form.spectral_index is not None:
        return np.asarray(-2.5 * np.log10((1 + redshift) ** (1 + form.spectral_index)))
    if form.template:
        return interpolate(shared_curve(form, np.max(redshift, initial=0)), redshift)
    raise PhistarError("simulation.k_correction must be a polynomial, spectral_index or template")


def brightening(evolution: EvolutionSettings, cosmology: Space, redshift: Floats) -> Floats:
    """How much brighter a galaxy is at `redshift` than at the pivot of `evolution`, in dex."""
    if evolution.law == "linear":
        return evolution.Q * (redshift - evolution.pivot) / 2.5
    elapsed = cosmology.lookback_time(redshift) - cosmology.lookback_time(evolution.pivot)
    return np.asarray(np.log10(np.e) * evolution.Q * (elapsed / cosmology.hubble_time).to_value(""))
