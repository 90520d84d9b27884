"""GAMA's public tables, joined on CATAID into one catalogue (Loveday et al. 2015, section 2)."""

from collections.abc import Mapping
from itertools import chain
from math import comb

import numpy as np
import scipy

from phistar.arrays import Flags, Floats, Integers
from phistar.errors import PhistarError
from phistar.io.catalogue import Catalogue
from phistar.settings.measurements import Column
from phistar.survey.frames import unit_vectors

REQUIRED_TABLES = ("tiling", "distances", "sersic", "extinction")
OPTIONAL_TABLES = ("k_corrections", "stars")
TILING_COLUMNS = ("RA", "DEC", "R_PETRO", "FIBERMAG_R", "R_SB", "NQ", "SURVEY_CLASS")
# TilingCat's magnitudes are already corrected for Galactic extinction.
MODEL_MAGNITUDES = tuple(f"{band}_MODEL" for band in "UGRIZ")
WIDEST_STAR_HALO = 300.0  # arcsec
K_PIVOT = 0.1
K_TOLERANCE = 0.03  # mag


def assemble_gama(tables: Mapping[str, Catalogue]) -> Catalogue:
    """Join GAMA's `tables` on CATAID, with one row per row of TilingCat and NaN for what is absent.

    The keys are `REQUIRED_TABLES` and any of `OPTIONAL_TABLES`. R_SERSIC is corrected for Galactic
    extinction, and BRIGHT_NEIGHBOUR is 0 throughout without `stars`. Nothing is cut here: the
    survey file does that, with Z_TONRY, R_SERSIC and BRIGHT_NEIGHBOUR.
    """
    if not set(REQUIRED_TABLES) <= set(tables) <= {*REQUIRED_TABLES, *OPTIONAL_TABLES}:
        raise PhistarError(
            f"The gama archive takes the files {', '.join(REQUIRED_TABLES)}, and optionally "
            f"{' and '.join(OPTIONAL_TABLES)}; found {', '.join(tables) or 'none'}."
        )
    tiling = tables["tiling"]
    ids = tiling.numbers("CATAID")
    columns = {name: tiling.numbers(name) for name in (*TILING_COLUMNS, *MODEL_MAGNITUDES)}

    def joined(table: str, *names: str) -> list[Floats]:
        rows = _matching_rows(ids, tables[table])
        return [_take(tables[table].numbers(name), rows) for name in names]

    (columns["Z_TONRY"],) = joined("distances", "Z_TONRY")
    columns["R_SERSIC"] = joined("sersic", "GALMAG10RE_R")[0] - joined("extinction", "A_R")[0]
    if "k_corrections" in tables:
        k_g, k_r, columns["CHI2"] = joined("k_corrections", "KCORR_G", "KCORR_R", "CHI2")
        columns["rest_colour"] = (columns["G_MODEL"] - k_g) - (columns["R_MODEL"] - k_r)
        columns |= _k_polynomials(ids, columns["Z_TONRY"], tables["k_corrections"])
    contaminated = np.zeros(len(ids), dtype=bool)
    if "stars" in tables:
        position = unit_vectors(columns["RA"], columns["DEC"])
        contaminated = near_brighter_star(position, columns["R_PETRO"], tables["stars"])
    return Catalogue(
        {"CATAID": ids.astype(np.int64), **columns, "BRIGHT_NEIGHBOUR": contaminated.astype(int)},
        source=tiling.source,
    )


def near_brighter_star(position: Floats, magnitude: Floats, stars: Catalogue) -> Flags:
    """Flag galaxies within twice the isophotal radius of a brighter star, or 5′ if that is less.

    `position` holds the galaxies' unit vectors, and `magnitude` their r magnitudes. `stars` has RA
    and DEC in degrees, the magnitude R, and the radius ISOA_R, whose column must state its unit.
    The rule is that of Loveday et al. (2015), section 2.
    """
    radius = np.minimum(2 * stars.quantity(Column(name="ISOA_R"), "arcsec"), WIDEST_STAR_HALO)
    chord = 2 * np.sin(np.radians(np.nan_to_num(radius) / 3600) / 2)
    centres = unit_vectors(stars.numbers("RA"), stars.numbers("DEC"))
    tree = scipy.spatial.KDTree(position, leafsize=64, balanced_tree=False, compact_nodes=False)
    neighbours = tree.query_ball_point(centres, chord, return_sorted=False)
    galaxy = np.fromiter(chain.from_iterable(neighbours), dtype=np.intp)
    star_magnitude = np.repeat(stars.magnitudes("R"), [len(found) for found in neighbours])
    return np.bincount(galaxy[star_magnitude < magnitude[galaxy]], minlength=len(magnitude)) > 0


def _matching_rows(ids: Floats, table: Catalogue) -> Integers:
    """The table's row for each id, or −1."""
    known = table.numbers("CATAID")
    order = np.argsort(known)
    if np.any(np.diff(known[order]) == 0):
        raise table.fault("CATAID", "repeats an id, so the table cannot be joined")
    rows = order[np.minimum(np.searchsorted(known[order], ids), len(known) - 1)]
    found = known[rows] == ids
    if not found.any():
        raise table.fault("CATAID", "shares no id with TilingCat")
    return np.where(found, rows, -1)


def _take(values: Floats, rows: Integers) -> Floats:
    return np.where(rows >= 0, values[rows], np.nan)


def _k_polynomials(ids: Floats, redshift: Floats, table: Catalogue) -> dict[str, Floats]:
    """K(z) as the columns PCOEFF_R_0 to PCOEFF_R_4, in ascending powers of z − 0.1.

    J. Loveday's table has them so, as the vector PCOEFF_R. GAMA's public tables have PCOEFF_R_1 to
    PCOEFF_R_5 in descending powers, and their KCORR_R tells whether of z − 0.1 or of z.
    """
    rows = _matching_rows(ids, table)
    if "PCOEFF_R" in table:
        table.load(["PCOEFF_R"])
        powers = range(np.size(table.columns["PCOEFF_R"][0]))
        return {f"PCOEFF_R_{n}": _take(table.numbers(f"PCOEFF_R[{n}]"), rows) for n in powers}
    names = [f"PCOEFF_R_{5 - power}" for power in range(5)]
    k, *coefficients = (_take(table.numbers(name), rows) for name in ("KCORR_R", *names))
    misses = {
        pivot: np.nanmedian(np.abs(np.polyval(np.array(coefficients[::-1]), redshift - pivot) - k))
        for pivot in (K_PIVOT, 0.0)
    }
    pivot = min(misses, key=misses.__getitem__)
    if not misses[pivot] < K_TOLERANCE:
        cause = f"gives a K(z) that misses KCORR_R by {misses[pivot]:.2f} mag for a typical galaxy"
        raise table.fault(names[0], cause)
    # The binomial theorem moves the expansion to K_PIVOT.
    return {
        f"PCOEFF_R_{power}": np.sum(
            [
                comb(higher, power) * (K_PIVOT - pivot) ** (higher - power) * coefficients[higher]
                for higher in range(power, 5)
            ],
            axis=0,
        )
        for power in range(5)
    }
