"""Celestial coordinate frames, and the rest frames of redshifts."""

from functools import cache

import erfa
import numpy as np

from phistar.arrays import Floats
from phistar.survey.cosmology import LIGHT_SPEED

_LOCAL_GROUP_SPEED = 300.0  # km/s toward l = 90°, b = 0
_CMB_SPEED, _CMB_APEX = 369.82, (264.021, 48.253)  # km/s, (l, b); Planck 2018 results I


def unit_vectors(longitude: Floats, latitude: Floats) -> Floats:
    """Cartesian unit vectors, of shape (N, 3), from `longitude` and `latitude` in degrees."""
    vectors: Floats = erfa.s2c(np.radians(longitude), np.radians(latitude))
    return vectors


def angles(vectors: Floats) -> tuple[Floats, Floats]:
    """The longitude, in [0, 360), and latitude in degrees of `vectors`, of shape (N, 3)."""
    longitude, latitude = np.degrees(erfa.c2s(vectors))
    return longitude % 360 % 360, latitude


@cache
def _rotation_from_icrs(frame: str) -> Floats:
    if frame == "icrs":
        return np.eye(3)
    if frame == "galactic":
        return np.array(erfa.s2c(*erfa.icrs2g(*erfa.c2s(np.eye(3)))).T)
    equinox = erfa.epb2jd(1950.0) if frame == "ecliptic_b1950" else erfa.epj2jd(2000.0)
    return np.array(erfa.ecm06(*equinox))


def convert(longitude: Floats, latitude: Floats, source: str, target: str) -> tuple[Floats, Floats]:
    """Rotate coordinates in degrees from the frame `source` to `target`; longitude is in [0, 360).

    The frames are "icrs", "galactic", "ecliptic" (J2000) and "ecliptic_b1950".
    """
    if source != target:
        rotation = _rotation_from_icrs(source) @ _rotation_from_icrs(target).T
        return angles(unit_vectors(longitude, latitude) @ rotation)
    # The second modulo catches a tiny negative angle, which the first rounds to 360.
    return longitude % 360 % 360, latitude


def redshift_in_frame(heliocentric: Floats, ra: Floats, dec: Floats, frame: str) -> Floats:
    """Convert `heliocentric` redshifts at `ra`, `dec` (deg) to the rest frame `frame`.

    "local_group": cz = cz_hel + 300 km/s sin l cos b.
    "cmb": 1 + z = (1 + z_hel) / (1 − β cos θ), with βc = 369.82 km/s the Sun's speed and θ the
    angle from its apex (Planck 2018 results I). "heliocentric" changes nothing.
    """
    if frame == "heliocentric":
        return heliocentric
    galactic = unit_vectors(ra, dec) @ _rotation_from_icrs("galactic").T
    if frame == "local_group":
        return heliocentric + _LOCAL_GROUP_SPEED / LIGHT_SPEED * galactic[:, 1]
    cosine = galactic @ erfa.s2c(*np.radians(_CMB_APEX))
    redshift: Floats = (1 + heliocentric) / (1 - _CMB_SPEED / LIGHT_SPEED * cosine) - 1
    return redshift
