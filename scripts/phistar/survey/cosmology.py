"""Cosmological distances, volumes and look-back times, tabulated once on a grid in ln z."""

from dataclasses import dataclass
from functools import cache
from math import factorial

import numpy as np
from numpy.polynomial.polynomial import polyval
from numpy.typing import ArrayLike

from phistar.arrays import Floats, Integers
from phistar.display import Printed
from phistar.errors import PhistarError
from phistar.settings.cosmology import LIGHT_SPEED as LIGHT_SPEED
from phistar.settings.cosmology import Cosmology

# Even steps in ln z, over which a distance modulus is linear to 1e-6 mag.
REDSHIFTS = np.geomspace(1e-5, 20.0, 8193)
_LOG_STEP = float(np.log(REDSHIFTS[1] / REDSHIFTS[0]))
# Temporary arrays of this length stay in the cache, which halves the time of a long one.
_BLOCK = 1 << 15


def grid_position(redshift: ArrayLike) -> tuple[Integers, Floats]:
    """The node of REDSHIFTS below each redshift, and the fraction of a step in ln z beyond it."""
    return _node_and_fraction(_steps_to(redshift), len(REDSHIFTS))


def redshift_at_position(steps: Floats) -> Floats:
    """The redshift at each of `steps`, which are fractional indices of REDSHIFTS."""
    redshift: Floats = REDSHIFTS[0] * np.exp(steps * _LOG_STEP)
    return redshift


def interpolate(table: Floats, redshift: ArrayLike) -> Floats:
    """Interpolate `table`, which has a value at each of REDSHIFTS, linearly in ln z."""
    values = np.asarray(redshift)
    if values.size <= _BLOCK:
        return at_position(table, _steps_to(values))
    blocks = np.array_split(values.ravel(), values.size // _BLOCK + 1)
    found = np.concatenate([at_position(table, _steps_to(block)) for block in blocks])
    return found.reshape(values.shape)


def at_position(table: Floats, steps: Floats) -> Floats:
    """Interpolate `table` linearly at the fractional indices `steps`."""
    node, fraction = _node_and_fraction(steps, len(table))
    values: Floats = table.take(node) + fraction * np.diff(table).take(node)
    return values


def _steps_to(redshift: ArrayLike) -> Floats:
    return np.asarray(np.log(np.maximum(redshift, REDSHIFTS[0]) / REDSHIFTS[0]) / _LOG_STEP)


def _node_and_fraction(steps: Floats, nodes: int) -> tuple[Integers, Floats]:
    node = np.minimum(steps.astype(np.intp), nodes - 2)
    return node, steps - node


@dataclass(frozen=True, eq=False)
class Distances(Printed):
    """The distance measures of a cosmology (Hogg 1999), as made by `tabulate_distances`.

    Attributes
    ----------
    cosmology
        Its parameters. Distances are in Mpc at its H0.
    is_euclidean
        Whether space is static and Euclidean, with every distance equal to cz / H₀.
    """

    cosmology: Cosmology
    # These tables are divided by z, which leaves them smooth down to z = 0.
    _comoving: Floats
    _transverse: Floats
    _volume_radius: Floats
    _lookback: Floats
    _hubble_distance: Floats
    """c / H(z) in Mpc, not divided by z."""
    is_euclidean: bool = False

    @property
    def H0(self) -> float:
        """The Hubble constant in km/s/Mpc."""
        return self.cosmology.H0

    def comoving(self, redshift: ArrayLike) -> Floats:
        """The line-of-sight comoving distance D_C to `redshift`, in Mpc."""
        return _times_z(self._comoving, redshift)

    def luminosity(self, redshift: ArrayLike) -> Floats:
        """The luminosity distance (1 + z) D_M in Mpc; D_M is the transverse comoving distance."""
        stretch = 1.0 if self.is_euclidean else 1 + np.asarray(redshift, np.float64)
        return _times_z(self._transverse, redshift) * stretch

    def lookback(self, redshift: ArrayLike) -> Floats:
        """The look-back time to `redshift`, in units of the Hubble time 1/H0."""
        return _times_z(self._lookback, redshift)

    def volume(self, redshift: ArrayLike) -> Floats:
        """The comoving volume from z = 0 to `redshift`, in Mpc³ per steradian."""
        radius = _times_z(self._volume_radius, redshift)
        return radius * radius * radius / 3

    def volume_element(self, redshift: ArrayLike) -> Floats:
        """The comoving volume element dV/dz = D_M² c / H(z), in Mpc³ per steradian."""
        slope = interpolate(self._hubble_distance, redshift)
        return _times_z(self._transverse, redshift) ** 2 * slope


def _times_z(table: Floats, redshift: ArrayLike) -> Floats:
    return interpolate(table, redshift) * np.asarray(redshift, np.float64)


def euclidean_distances(cosmology: Cosmology) -> Distances:
    """The measures of a catalogue of distances D, whose galaxies stand at z = H₀ D / c."""
    hubble = np.full(len(REDSHIFTS), LIGHT_SPEED / cosmology.H0)
    return Distances(cosmology, hubble, hubble, hubble, np.ones(len(REDSHIFTS)), hubble, True)


@cache
def tabulate_distances(cosmology: Cosmology) -> Distances:
    """Integrate a cosmology's distances and look-back times, at REDSHIFTS.

    E(z) = H(z) / H0 is astropy's. Flat ΛCDM alone is written out, because importing astropy's
    cosmologies would add half to the time of a small analysis. Raises a PhistarError if there is
    no big bang, or if the luminosity distance turns over.
    """
    z = np.linspace(np.r_[0, REDSHIFTS[:-1]], REDSHIFTS, 3)  # each step's ends and middle
    expansion, curvature = np.sqrt(cosmology.Om0 * ((1 + z) ** 3 - 1) + 1), 0.0
    if cosmology.beyond_flat_lambda:
        with np.errstate(invalid="ignore"):
            expansion, curvature = cosmology.to_astropy().efunc(z), cosmology.to_astropy().Ok0
    if not np.all(expansion > 0):
        raise PhistarError("this cosmology has no big bang: check Om0 and Ode0")

    def per_z(integrand: Floats) -> Floats:
        """∫ integrand dz from 0, over z, by Simpson's rule in each step."""
        return np.asarray(np.cumsum([1, 4, 1] @ integrand * (z[2] - z[0]) / 6) / REDSHIFTS)

    hubble = LIGHT_SPEED / cosmology.H0
    comoving, lookback = hubble * per_z(1 / expansion), per_z(1 / (expansion * (1 + z)))
    # With u = Ω_k (D_C / D_H)², D_M / D_C = Σ uⁿ / (2n + 1)! and 3V / D_C³ = 6 Σ (4u)ⁿ / (2n + 3)!.
    # Unlike the closed forms, these lose no digits at low redshift.
    u = curvature * (comoving * REDSHIFTS / hubble) ** 2
    terms = [1 / factorial(2 * n + 1) for n in range(24)]
    transverse = comoving * polyval(u, terms)
    if np.any(np.diff(transverse * REDSHIFTS * (1 + REDSHIFTS)) <= 0):
        raise PhistarError("this cosmology is so closed that sources brighten with distance")
    radius = comoving * np.cbrt(6 * polyval(4 * u, terms[1:]))
    return Distances(cosmology, comoving, transverse, radius, lookback, hubble / expansion[2])
