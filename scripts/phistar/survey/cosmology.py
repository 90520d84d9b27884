"""Distances and look-back times, tabulated once."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import ArrayLike

from phistar.arrays import Floats, Integers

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
    """Flat ΛCDM without radiation (Hogg 1999). Distances are in Mpc at this H0."""

    H0: float
    Om0: float
    # Both tables are divided by z, which leaves them smooth down to z = 0.
    _comoving_per_z: Floats
    _lookback_per_z: Floats

    def comoving(self, redshift: ArrayLike) -> Floats:
        return interpolate(self._comoving_per_z, redshift) * np.asarray(redshift, np.float64)

    def luminosity(self, redshift: ArrayLike) -> Floats:
        return self.comoving(redshift) * (1 + np.asarray(redshift, np.float64))

    def lookback(self, redshift: ArrayLike) -> Floats:
        """Look-back time in units of 1/H0."""
        return interpolate(self._lookback_per_z, redshift) * np.asarray(redshift, np.float64)

    def comoving_slope(self, redshift: ArrayLike) -> Floats:
        """dr/dz = c / H(z)."""
        return LIGHT_SPEED / self.H0 / _expansion(redshift, self.Om0)


@cache
def tabulate_distances(H0: float = 100.0, Om0: float = 0.3) -> Distances:
    """The distances of one cosmology. astropy's are the same, but take a second to import."""
    nodes = np.r_[0, REDSHIFTS]

    def integral_per_z(power: int) -> Floats:
        """∫ dz / [(1 + z)^power E(z)], over z, by Simpson's rule in each step."""
        low, middle, high = (
            1 / ((1 + z) ** power * _expansion(z, Om0))
            for z in (nodes[:-1], (nodes[:-1] + nodes[1:]) / 2, nodes[1:])
        )
        return np.asarray(np.cumsum(np.diff(nodes) * (low + 4 * middle + high) / 6) / REDSHIFTS)

    return Distances(H0, Om0, LIGHT_SPEED / H0 * integral_per_z(0), integral_per_z(1))


def _expansion(redshift: ArrayLike, Om0: float) -> Floats:
    """E(z) = H(z) / H0."""
    return np.asarray(np.sqrt(Om0 * (1 + np.asarray(redshift)) ** 3 + 1 - Om0))
