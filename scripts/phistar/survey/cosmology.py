"""Distances and look-back times, tabulated once."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from math import factorial
from typing import Any

import numpy as np
from numpy.polynomial.polynomial import polyval
from numpy.typing import ArrayLike

from phistar.arrays import Floats, Integers
from phistar.errors import PhistarError
from phistar.settings.cosmology import Cosmology

CHEBYSHEV_DEGREE = 80
LIGHT_SPEED = 299792.458  # km/s
# Even steps in ln z, over which a distance modulus is linear to 1e-6 mag.
REDSHIFTS = np.geomspace(1e-5, 20.0, 8193)
_LOG_STEP = float(np.log(REDSHIFTS[1] / REDSHIFTS[0]))


def grid_position(redshift: ArrayLike) -> tuple[Integers, Floats]:
    """The node of REDSHIFTS below each redshift, and the fraction of a step beyond it."""
    return _node_and_fraction(_steps_to(redshift), len(REDSHIFTS))


def redshift_at_position(steps: Floats) -> Floats:
    """The redshift at a fractional node of REDSHIFTS."""
    redshift: Floats = REDSHIFTS[0] * np.exp(steps * _LOG_STEP)
    return redshift


def interpolate(table: Floats, redshift: ArrayLike) -> Floats:
    """A quantity tabulated at REDSHIFTS, at any redshift."""
    return at_position(table, _steps_to(redshift))


def at_position(table: Floats, steps: Floats) -> Floats:
    """A table's values at fractional nodes."""
    node, fraction = _node_and_fraction(steps, len(table))
    values: Floats = table.take(node) + fraction * np.diff(table).take(node)
    return values


def _steps_to(redshift: ArrayLike) -> Floats:
    return np.asarray(np.log(np.maximum(redshift, REDSHIFTS[0]) / REDSHIFTS[0]) / _LOG_STEP)


def _node_and_fraction(steps: Floats, nodes: int) -> tuple[Integers, Floats]:
    node = np.minimum(steps.astype(np.intp), nodes - 2)
    return node, steps - node


@dataclass(frozen=True, eq=False)
class Distances:
    """The distance measures of a `cosmology` (Hogg 1999), in Mpc at its H0."""

    cosmology: Cosmology
    # These tables are divided by z, which leaves them smooth down to z = 0.
    _comoving: Floats
    _transverse: Floats
    _volume_radius: Floats
    _lookback: Floats
    _hubble_distance: Floats
    """c / H(z)."""

    @property
    def H0(self) -> float:
        return self.cosmology.H0

    def comoving(self, redshift: ArrayLike) -> Floats:
        """The comoving distance along the line of sight."""
        return _times_z(self._comoving, redshift)

    def luminosity(self, redshift: ArrayLike) -> Floats:
        """The luminosity distance."""
        return _times_z(self._transverse, redshift) * (1 + np.asarray(redshift, np.float64))

    def lookback(self, redshift: ArrayLike) -> Floats:
        """Look-back time in units of 1/H0."""
        return _times_z(self._lookback, redshift)

    def volume(self, redshift: ArrayLike) -> Floats:
        """The comoving volume from z = 0, in Mpc³ per steradian."""
        radius = _times_z(self._volume_radius, redshift)
        return radius * radius * radius / 3

    def volume_element(self, redshift: ArrayLike) -> Floats:
        """dV/dz, in Mpc³ per steradian."""
        slope = interpolate(self._hubble_distance, redshift)
        return _times_z(self._transverse, redshift) ** 2 * slope


def _times_z(table: Floats, redshift: ArrayLike) -> Floats:
    return interpolate(table, redshift) * np.asarray(redshift, np.float64)


@cache
def tabulate_distances(cosmology: Cosmology) -> Distances:
    """astropy's distances at REDSHIFTS. The tables let later jobs do without its slow import."""
    model = cosmology.to_astropy()
    with np.errstate(invalid="ignore"):
        hubble_distance = model.hubble_distance.value * model.inv_efunc(REDSHIFTS)
    if not np.isfinite(hubble_distance).all():
        raise PhistarError("this cosmology has no big bang: check Om0 and Ode0")

    def per_z(measure: Callable[[Floats], Any], unit: Any = "Mpc") -> Floats:
        """astropy may integrate afresh for each redshift, so it is asked for few."""
        series = np.polynomial.Chebyshev.interpolate(
            lambda ln_z: measure(np.exp(ln_z)).to_value(unit) / np.exp(ln_z),
            CHEBYSHEV_DEGREE,
            np.log(REDSHIFTS[[0, -1]]),
        )
        return np.asarray(series(np.log(REDSHIFTS)))

    comoving = per_z(model.comoving_distance)
    # With u = Ω_k (D_C / D_H)², D_M / D_C = Σ uⁿ / (2n + 1)! and 3V / D_C³ = 6 Σ (4u)ⁿ / (2n + 3)!.
    # Unlike the closed forms, these lose no digits at low redshift.
    u = model.Ok0 * (comoving * REDSHIFTS / model.hubble_distance.value) ** 2
    terms = [1 / factorial(2 * n + 1) for n in range(24)]
    transverse = comoving * polyval(u, terms)
    if np.any(np.diff(transverse * REDSHIFTS * (1 + REDSHIFTS)) <= 0):
        raise PhistarError("this cosmology is so closed that sources brighten with distance")
    radius = comoving * np.cbrt(6 * polyval(4 * u, terms[1:]))
    lookback = per_z(model.lookback_time, model.hubble_time)
    return Distances(cosmology, comoving, transverse, radius, lookback, hubble_distance)
