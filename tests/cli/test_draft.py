"""What `phistar init` drafts from a catalogue's columns is true, or is marked FILL IN."""

import numpy as np
import pytest
import yaml
from astropy.table import Table

from phistar.cli.draft import draft, init
from phistar.io.catalogue import Catalogue
from phistar.io.tables import read_catalogue
from phistar.statistics.edges import roundest, sharp_limit
from phistar.survey import load_survey, make_sample


def counts(limit, size=3000, seed=0):
    """Magnitudes with Euclidean counts, up to `limit`."""
    return limit + np.log10(np.random.default_rng(seed).random(size)) / 0.6


def survey(size=3000, **changes):
    rng = np.random.default_rng(1)
    rows = {
        "RA": rng.uniform(150, 160, size),
        "DEC": rng.uniform(-2, 2, size),
        "Z": rng.gamma(4, 0.02, size),
        "MAG": counts(17.77, size),
    }
    return {name: values for name, values in (rows | changes).items() if values is not None}


def drafted(rows):
    """The draft's keys, and those of them that it marks."""
    text = draft(Catalogue.of(rows), "galaxies.csv")
    lines = [line for line in text.splitlines() if "FILL IN" in line]
    return yaml.safe_load(text), [line.split(":")[0].strip() for line in lines]


@pytest.mark.parametrize(
    ("start", "reach", "number"),
    [(17.7696, 0.002, 17.77), (17.7696, 0.05, 17.8), (0.6003, -0.001, 0.6), (-0.01, 0.02, 0)],
)
def test_the_roundest_number_in_a_range(start, reach, number):
    assert roundest(start, reach) == number


@pytest.mark.parametrize("limit", [17.77, 19.8, 11.75, 22.5])
@pytest.mark.parametrize("size", [1000, 30_000])
def test_a_sharp_edge_is_found_exactly(limit, size):
    for seed in range(5):
        magnitudes = counts(limit, size, seed)
        for stored in (magnitudes, magnitudes.round(3), magnitudes.astype(np.float32)):
            assert sharp_limit(stored.astype(float), upper=True) == limit


@pytest.mark.parametrize("limit", [5.24, 0.6, 0.00036, 1250])
def test_a_flux_limit_is_found_exactly(limit):
    rows = Table(survey(20_000, MAG=None, S60=limit * 10 ** (-0.4 * counts(0, 20_000))))
    rows["S60"].unit = "mJy"
    keys, marked = drafted(rows)
    assert keys["limits"]["flux"] == [f"{limit} mJy", None]
    assert marked == ["band", "footprint", "k_correction"]


def test_strays_codes_and_rounding_leave_the_edge():
    magnitudes = counts(17.77, 10_000)
    assert sharp_limit(np.r_[magnitudes, 17.9, 18.4, 18.5, 21], upper=True) == 17.77
    assert sharp_limit(np.r_[magnitudes, np.full(500, 30)], upper=True) == 17.77
    assert sharp_limit(counts(17.75, 10_000).round(1), upper=True) == 17.7


@pytest.mark.parametrize("scatter", [0.05, 0.3])
def test_a_gradual_end_is_marked(scatter):
    blurred = counts(17.77) + np.random.default_rng(2).normal(0, scatter, 3000)
    keys, marked = drafted(survey(MAG=blurred))
    assert "magnitude" in marked
    assert 17 < keys["limits"]["magnitude"][1] < 17.9


def test_two_depths_are_marked():
    rows = survey(10_000)
    kept = (rows["RA"] < 153) | (rows["MAG"] < 17)
    assert "magnitude" in drafted({name: values[kept] for name, values in rows.items()})[1]


def test_the_band_with_the_edge_is_chosen():
    colour = np.random.default_rng(2).normal(0.7, 0.1, 3000)
    rows = survey(MAG=None, gmag=counts(17.77) + colour, petroRad_r=3 + colour, rmag=counts(17.77))
    assert drafted(rows)[0]["columns"]["magnitude"] == "rmag"


def test_a_plain_survey_leaves_only_its_footprint_and_k_correction_open(tmp_path, capsys):
    Table(survey()).write(tmp_path / "galaxies.csv")
    init(tmp_path / "galaxies.csv", tmp_path / "survey.yaml")
    assert "FILL IN (footprint, k_correction)" in capsys.readouterr().err
    settings = load_survey(tmp_path / "survey.yaml")
    assert settings.limits.magnitude == (None, 17.77)
    assert len(make_sample(read_catalogue(settings.catalogue), settings)) > 2980


@pytest.mark.parametrize(
    ("ra", "dec", "redshift"),
    [
        ("RAdeg_HI", "Decdeg_HI", "Vhelio"),
        ("_RAJ2000", "_DEJ2000", "zSDSS"),
        ("TARGET_RA", "TARGET_DEC", "Z_SDSS"),
        ("ALPHA_J2000", "DELTA_J2000", "spec_z"),
        ("RA_ICRS", "DE_ICRS", "V_LG"),
        ("objra", "objdec", "redshift_cmb"),
    ],
)
def test_ordinary_names_are_known(ra, dec, redshift):
    rows = survey()
    small = rows["Z"] / 100
    decoys = {"pmRA": small, "pmDec": small, "RA_ERR": small, "DEC_ERR": small, "Z_ERR": small}
    decoys |= {"z": rows["MAG"] * 0.9 + small * 500, "veldisp": 100 + small, "zphot": rows["Z"]}
    scale = 299792.458 if redshift.startswith("V") else 1
    named = {ra: rows["RA"], dec: rows["DEC"], redshift: rows["Z"] * scale, "MAG": rows["MAG"]}
    keys, _ = drafted(decoys | named)
    expected = {"name": redshift, "unit": "km/s"} if scale > 1 else redshift
    assert keys["columns"] == {"ra": ra, "dec": dec, "redshift": expected, "magnitude": "MAG"}
    assert keys["limits"]["redshift"][1] == pytest.approx(np.quantile(rows["Z"], 0.999), rel=0.2)


def test_a_photometric_redshift_is_marked():
    keys, marked = drafted(survey(Z=None, zphot=survey()["Z"]))
    assert keys["columns"]["redshift"] == "zphot" and "redshift" in marked


def test_a_line_survey_takes_its_distances():
    distance = np.random.default_rng(2).uniform(2, 200, 3000)
    flux = 0.7 * 10 ** (-0.4 * counts(0))
    keys, _ = drafted(survey(Z=None, MAG=None, Vhelio=70 * distance, Dist=distance, HIflux=flux))
    assert keys["columns"]["distance"] == {"name": "Dist", "unit": "Mpc"}
    assert keys["limits"] == {"flux": ["0.7 Jy km/s", None], "distance": [2, 200]}


def test_absolute_magnitudes_need_no_positions():
    rows = survey(RA=None, DEC=None, MAG=None, M1450=counts(-22), area=np.full(3000, 127.7))
    keys, marked = drafted(rows)
    assert keys["columns"] == {"redshift": "Z", "absolute_magnitude": "M1450"}
    assert keys["limits"]["absolute_magnitude"] == [None, -22]
    assert keys["footprint"] == {"area": "127.7 deg2"}
    assert marked == ["cosmology", "absolute_magnitude", "footprint"]


def test_ids_dates_and_positions_are_never_fitted():
    rng = np.random.default_rng(2)
    labels = {"AGCNr": np.arange(1, 101), "UGC": rng.integers(1, 9999, 100)}
    rows = labels | {"mjd": rng.uniform(56e3, 57e3, 100)} | survey(100, Z=None, MAG=None)
    rows["DEC"] += 30

    def pair(rows):
        (block,) = drafted(rows)[0]["analyses"]["bivariate"]["pairs"].values()
        return [block[axis]["column"] for axis in "xy"]

    assert pair(rows) == [None, None]
    assert pair(rows | {"MHI": rng.lognormal(size=100), "MH2": rng.lognormal(size=100)}) == [
        "MHI",
        "MH2",
    ]


@pytest.mark.parametrize("size", [1, 2, 25, 40])
def test_a_handful_of_rows_is_drafted_and_marked(size):
    assert "too few" in (text := draft(Catalogue.of(survey(size)), "few.csv")) or "no area" in text


@pytest.mark.parametrize(
    ("file", "columns", "limit"),
    [
        ("alfalfa/a40.csv", "RAdeg_HI Decdeg_HI Dist HIflux", None),
        ("gama/g09_galaxies.dat", "RA DEC Z Rpetro", [None, 19.65]),
        ("gama/patches.fits", "RA DEC ZGAMA R_PETRO", [None, 19.8]),
        ("iras/2mrs.dat", "long[deg] lat[deg] czHelio[km/s] Ks", [None, 11.754]),
        ("iras/rbgs.mrt", "RAh DE- cz 60F", ["5.24 Jy", None]),
        ("quasars/sdss_sample.dat", "z M1450", None),
    ],
)
def test_real_surveys(data_folder, file, columns, limit):
    keys, marked = drafted(read_catalogue(data_folder / file))
    assert "footprint" in marked
    named = [each["name"] if isinstance(each, dict) else each for each in keys["columns"].values()]
    assert [name[0] if isinstance(name, list) else name for name in named] == columns.split()
    assert limit is None or limit in keys["limits"].values()
