"""IRAS point sources with redshifts from the 2MASS Redshift Survey."""

from typing import Any

import numpy as np
import scipy
from numpy.typing import NDArray

from phistar.arrays import Floats
from phistar.io.catalogue import Catalogue
from phistar.survey.frames import convert, unit_vectors

MATCH_RADIUS = np.radians(60 / 3600)


def match_iras_to_2mrs(psc: Catalogue, twomrs: Catalogue) -> dict[str, NDArray[Any]]:
    """Give each IRAS point source in `psc` the cz and Ks of the nearest `twomrs` galaxy within 60″.

    `ra`, `dec` and `glat` are in degrees, `S60` and `S100` in Jy, and `cz` is heliocentric, in
    km/s. A flux that is an upper limit, or either value of an unmatched source, is NaN.
    """
    ra, dec = psc.numbers("ra"), psc.numbers("dec")
    galaxies = convert(twomrs.numbers("long[deg]"), twomrs.numbers("lat[deg]"), "galactic", "icrs")
    separation, nearest = scipy.spatial.KDTree(unit_vectors(*galaxies)).query(unit_vectors(ra, dec))

    def flux(micron: int) -> Floats:
        return np.where(psc.text(f"fqual_{micron}") == "L", np.nan, psc.numbers(f"fnu_{micron}"))

    def matched(column: str) -> Floats:
        return np.where(separation < MATCH_RADIUS, twomrs.numbers(column)[nearest], np.nan)

    return {
        "name": np.array(psc.text("galname").tolist()),
        "ra": ra,
        "dec": dec,
        "glat": psc.numbers("glat"),
        "S60": flux(60),
        "S100": flux(100),
        "cz": matched("czHelio[km/s]"),
        "Ks": matched("Ks"),
    }
