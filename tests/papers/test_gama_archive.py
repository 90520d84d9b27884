import numpy as np
import pytest

from phistar.errors import PhistarError
from phistar.io.catalogue import Catalogue
from phistar.papers.gama.archive import (
    MODEL_MAGNITUDES,
    TILING_COLUMNS,
    assemble_gama,
    near_brighter_star,
)
from phistar.survey.frames import unit_vectors


def tables(**changes):
    tiling = {name: np.array([18.0, 19.0, 17.0]) for name in (*TILING_COLUMNS, *MODEL_MAGNITUDES)}
    columns = {
        "tiling": {"CATAID": [30, 10, 20], **tiling},
        # RA and NQ clash with TilingCat's, and must not replace them.
        "distances": {"CATAID": [20, 30], "Z_TONRY": [0.2, 0.3], "RA": [0, 0], "NQ": [1, 1]},
        "sersic": {"CATAID": [10, 20, 30, 40], "GALMAG10RE_r": [19.1, -9999, 18.3, 15]},
        "extinction": {"CATAID": [30, 20, 10], "A_r": [0.3, 0.2, 0.1]},
    }
    return {name: Catalogue.of(table, name) for name, table in (columns | changes).items()}


def test_joins_on_cataid():
    k = {
        "CATAID": [10, 30],
        "KCORR_G": [0.5, 0.7],
        "KCORR_R": [0.1, 0.2],
        "CHI2": [1, 2],
        "PCOEFF_R": np.array([[1.0, 2], [3, 4]]),
    }
    joined = assemble_gama(tables(k_corrections=k))
    expected = {
        "RA": [18, 19, 17],
        "Z_TONRY": [0.3, np.nan, 0.2],
        "R_SERSIC": [18.0, 19.0, np.nan],
        "PCOEFF_R_1": [4, 2, np.nan],
        "rest_colour": [-0.5, -0.4, np.nan],
        "BRIGHT_NEIGHBOUR": [0, 0, 0],
    }
    for name, values in expected.items():
        np.testing.assert_allclose(joined.numbers(name), values, err_msg=name)


@pytest.mark.parametrize("pivot", [0, 0.1])
def test_the_public_tables_hold_descending_powers_in_scalar_columns(pivot):
    descending = [3.0, -2, 1.5, 0.9, -0.1]
    k = {f"PCOEFF_R_{place}": [each] * 2 for place, each in enumerate(descending, 1)}
    at_own = np.polyval(descending, np.array([0.2, 0.3]) - pivot)
    k |= {"CATAID": [20, 30], "KCORR_G": at_own, "KCORR_R": at_own, "CHI2": [1, 1]}
    joined = assemble_gama(tables(k_corrections=k))
    ascending = [joined.numbers(f"PCOEFF_R_{power}")[0] for power in range(5)]
    z = np.linspace(0, 0.6, 7)
    np.testing.assert_allclose(
        np.polyval(ascending[::-1], z - 0.1), np.polyval(descending, z - pivot)
    )
    with pytest.raises(PhistarError, match="misses KCORR_R"):
        assemble_gama(tables(k_corrections=k | {"KCORR_R": at_own + 0.5}))


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"distances": {"CATAID": [20, 20], "Z_TONRY": [0.1, 0.2]}}, "repeats an id"),
        ({"distances": {"CATAID": [1, 2], "Z_TONRY": [0.1, 0.2]}}, "shares no id"),
        ({"star": {"RA": [1.0]}}, "optionally k_corrections and stars"),
        ({"stars": {"RA": [1.0], "DEC": [1.0], "R": [9.0], "ISOA_R": [5.0]}}, "has no unit"),
    ],
)
def test_faulty_tables_are_refused(changes, cause):
    with pytest.raises(PhistarError, match=cause):
        assemble_gama(tables(**changes))


def test_bright_neighbours_equal_a_brute_force_search():
    rng = np.random.default_rng(0)
    ra, dec, magnitude = rng.uniform([-0.5, 59.5, 14], [0.5, 60.5, 20], (800, 3)).T
    star_ra, star_dec, star_magnitude, radius = rng.uniform(
        [-0.5, 59.5, 10, 5], [0.5, 60.5, 19, 250], (30, 4)
    ).T
    columns = {"RA": star_ra % 360, "DEC": star_dec, "R": star_magnitude, "ISOA_R": radius / 60}
    stars = Catalogue(columns, {"ISOA_R": "arcmin"})

    d1, d2, across = (
        np.radians(dec[:, None]),
        np.radians(star_dec),
        np.radians(ra[:, None] - star_ra),
    )
    cosine = np.sin(d1) * np.sin(d2) + np.cos(d1) * np.cos(d2) * np.cos(across)
    near = np.degrees(np.arccos(cosine)) * 3600 < np.minimum(2 * radius, 300)
    expected = (near & (star_magnitude < magnitude[:, None])).any(axis=1)
    assert 0.1 < expected.mean() < 0.9
    assert np.array_equal(near_brighter_star(unit_vectors(ra, dec), magnitude, stars), expected)
