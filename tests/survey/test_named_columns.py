"""A survey's sample is the same however its catalogue expresses each column."""

import numpy as np
import pytest
from astropy.table import Table

from phistar.analyses.bivariate.columns import read_pair
from phistar.errors import PhistarError
from phistar.io.catalogue import Catalogue
from phistar.survey import describe, make_sample, read_catalogue

RNG = np.random.default_rng(0)
RA, DEC, Z = RNG.uniform(1, 9, 20), RNG.uniform(1, 9, 20), RNG.uniform(0.02, 0.09, 20)
FLUX, WEIGHT = RNG.uniform(1, 3, 20), RNG.uniform(1, 2, 20)
PLAIN = {"ra": "RA", "dec": "DEC", "redshift": "Z", "flux": "S", "flux_error": "E", "weight": "W"}


def sample_of(table, columns):
    survey = describe(
        columns=PLAIN | columns,
        band={"wavelength": "60 um"},
        limits={"flux": ["1 Jy", None], "redshift": [0.01, 0.1]},
        footprint={"boxes": [{"ra": [0, 10], "dec": [0, 10]}]},
    )
    return make_sample(table, survey)


def catalogue(**others):
    given = {"RA": RA, "DEC": DEC, "Z": Z, "S": (FLUX, "Jy"), "E": FLUX / 10, "W": WEIGHT} | others
    pairs = {name: each if isinstance(each, tuple) else (each, "") for name, each in given.items()}
    return Catalogue({n: pair[0] for n, pair in pairs.items()}, {n: p[1] for n, p in pairs.items()})


@pytest.mark.parametrize(
    ("stored", "columns"),
    [
        ({"RA": (RA, "DEG"), "DEC": (np.radians(DEC), "RADIANS")}, {}),
        ({"RA": (RA / 15, "HOURS"), "DEC": (DEC, "[deg]")}, {}),
        ({"Z": (Z * 299792.458, "KM/S")}, {}),
        ({"Z": (Z * 299792458, "M/SEC")}, {}),
        ({"Z": (Z * 1e5, "10-5")}, {}),
        ({"Z": (np.log10(Z * 299792.458), "[km/s]")}, {}),
        ({"Z": (np.log10(Z), "[-]")}, {}),
        ({"S": (FLUX * 1e3, "MJY"), "E": (FLUX * 1e5, "µJy")}, {}),
        ({"S": (FLUX * 1e3, "10-3Jy"), "E": FLUX * 100}, {}),
        ({"S": (FLUX / 3.631e-6, "nanomaggies"), "E": (FLUX / 10, "JY")}, {}),
        *(
            ({"S": (np.log10(FLUX) + 3, unit), "E": np.full(20, 0.1 / np.log(10))}, {})
            for unit in ("[mJy]", "dex(mJy)", "log(mJy)", "log10(mJy)")
        ),
        ({"E": (np.full(20, 0.1 / np.log(10)), "dex")}, {}),
        ({"W": (np.log10(WEIGHT), "dex")}, {}),
        ({"P": np.c_[RA, DEC]}, {"ra": "P[0]", "dec": "P[1]"}),
        ({"H": RA / 15}, {"ra": "H * 15", "weight": "max(W, 0.5)"}),
        ({"ZP": Z, "Z": np.full(20, -1)}, {"redshift": "where(Z > 0, Z, ZP)"}),
        ({"A": (FLUX / 2, "Jy"), "B": (FLUX * 500, "mJy")}, {"flux": "A + B"}),
        ({"V": (np.c_[FLUX, FLUX * 1e3], "mJy"), "E": FLUX * 100}, {"flux": "V[1]"}),
        ({"L": np.log(FLUX)}, {"flux": {"name": "exp(L)", "unit": "Jy"}, "flux_error": "E + 0"}),
    ],
)
def test_units_and_expressions_give_the_same_sample(stored, columns):
    expected, found = sample_of(catalogue(), {}), sample_of(catalogue(**stored), columns)
    for name in ("ra", "dec", "redshift", "log_luminosity", "log_luminosity_error", "weight"):
        np.testing.assert_allclose(getattr(found, name), getattr(expected, name), rtol=1e-9)


def test_the_unit_of_an_expression_is_never_guessed():
    with pytest.raises(PhistarError, match=r"'S \* S' has no unit; declare it"):
        sample_of(catalogue(), {"flux": "S * S"})
    with pytest.raises(PhistarError, match="is a flux and no magnitude"):
        catalogue().magnitudes("S")


@pytest.mark.parametrize(
    ("units", "name", "is_log"),
    [("deg,[mJy]", "S", True), ("[deg],[mJy]", "S", False), ("[deg],[mJy]", "logS", True)],
)
def test_brackets_in_a_row_of_units(tmp_path, units, name, is_log):
    (tmp_path / "a.csv").write_text(f"RA,{name}\n{units}\n1.5,3\n2.5,3\n")
    assert read_catalogue(tmp_path / "a.csv").linear(name)[0] == (1000 if is_log else 3)


def test_a_pair_takes_logarithms_expressions_and_conditions():
    table = Table({"X": np.log10(FLUX), "Y": np.c_[RA, DEC], "F": np.arange(20), "LIM": RA * 50})
    table["X"].unit, table["LIM"].unit = "dex(Jy)", "mJy"
    x, y = {"column": "X", "selection_limit": "LIM"}, {"column": "2 * Y[1]", "upper_limit": "F < 3"}
    block = describe(analyses={"bivariate": {"pairs": {"p": {"x": x, "y": y}}}}).analyses.bivariate
    pair = read_pair(Catalogue.of(table), block.pairs["p"], block)
    np.testing.assert_allclose([pair.x.value, pair.y.value], [FLUX, 2 * DEC])
    np.testing.assert_allclose(pair.x.selection_limit, RA / 20)
    assert pair.y.is_limit.sum() == 3
