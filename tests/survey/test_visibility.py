"""Visible volumes against a direct sum over thin shells, with astropy's distances."""

import numpy as np
import pytest
from astropy.cosmology import FlatLambdaCDM
from tests.studies.selection_mocks import (
    COLUMNS,
    Detected,
    Fields,
    LineWidths,
    Submillimetre,
    TwoBands,
    box,
    chance_of_detection,
    distance_modulus,
)

from phistar.errors import PhistarError
from phistar.survey import describe, make_sample, select

UNCHECKED = ["flux_limit", "redshift_limit", "empty_footprint", "outside_footprint"]


def area_of(sky):
    (west, east), (south, north) = sky["boxes"][0].values()
    return np.radians(east - west) * np.diff(np.sin(np.radians([south, north])))[0]


def shells(near, far):
    """Their redshifts, and their volumes per steradian."""
    edges = np.geomspace(near, far, 6001)
    volumes = np.diff(FlatLambdaCDM(100, 0.3).comoving_distance(edges).value ** 3) / 3
    return np.sqrt(edges[1:] * edges[:-1]), volumes


def moved(rows, column, z, k):
    """Each galaxy's magnitude (row) at each redshift (column), for the function k(z)."""
    now = rows.numbers("z")[:, None]
    return (
        rows.numbers(column)[:, None] + distance_modulus(z) + k(z) - distance_modulus(now) - k(now)
    )


def few(case, **keys):
    catalogue = {name: values[::12] for name, values in case.catalogue(1).items()}
    found = select(catalogue, case.survey(skip_checks=UNCHECKED, **keys))
    return found.rows, found.sample


def test_a_second_band():
    rows, sample = few(case := TwoBands(clustered=False))
    z, volumes = shells(*case.redshift)
    seen = moved(rows, "m", z, lambda z: 1.1 * z) <= 17.5
    both = seen & (moved(rows, "b", z, lambda z: 2.6 * z) <= 18.3)
    assert 0.2 < np.mean(both.sum(axis=1) < seen.sum(axis=1)) < 0.8
    assert sample.vmax == pytest.approx(area_of(case.footprint) * both @ volumes, rel=2e-3)


def test_a_limit_for_each_galaxy_in_euclidean_space():
    rows, sample = few(case := LineWidths(clustered=False))
    distance, flux, width = (rows.numbers(name) for name in "DSW")
    farthest = distance * np.sqrt(flux / np.maximum(0.062 * np.sqrt(width), 0.0035 * width))
    expected = area_of(case.footprint) / 3 * (np.minimum(farthest, 140) ** 3 - 2**3)
    assert sample.vmax == pytest.approx(expected, rel=1e-3)


def test_a_detection_table():
    rows, sample = few(case := Detected(clustered=False))
    z, volumes = shells(*case.redshift)
    chance = chance_of_detection(z, moved(rows, "m", z, lambda z: 1.1 * z))
    assert sample.vmax == pytest.approx(area_of(case.footprint) * chance @ volumes, rel=0.01)
    weighted = sample.visibility.integral(lambda z: np.interp(z, *first_moment(case)))
    assert weighted / sample.vmax == pytest.approx(
        chance @ (z * volumes) / (chance @ volumes), rel=2e-3
    )


def first_moment(case):
    z, volumes = shells(*case.redshift)
    return z, area_of(case.footprint) * (np.cumsum(volumes * z) - volumes * z / 2)


@pytest.mark.parametrize("bright", [None, 3e-3])
def test_galaxies_that_brighten_with_redshift(bright):
    case = Submillimetre(cubes=False)
    limits = {"flux": ["1 mJy", bright and f"{bright} Jy"], "redshift": case.redshift}
    rows, sample = few(case, limits=limits)
    rows = rows.with_columns({"m": -2.5 * np.log10(rows.numbers("S"))})
    z, volumes = shells(*case.redshift)
    flux = 10 ** (-0.4 * moved(rows, "m", z, lambda z: -10 * np.log10(1 + z)))
    seen = (flux >= 1e-3) & (flux <= (bright or np.inf))
    assert len(sample.visibility.near) > 1
    assert sample.vmax == pytest.approx(area_of(case.footprint) * seen @ volumes, rel=0.01)


@pytest.mark.parametrize("seed", range(4))
def test_overlapping_fields_of_any_limits(seed):
    """The sky and its galaxies count once, even where neither field is the deeper in every way."""
    rng, case = np.random.default_rng(seed), TwoBands(clustered=False)
    skies = [box(0, 8, 0, 10), box(6, 16, 0, 10), box(5, 7, 0, 10)]
    limits = [
        {
            "magnitude": [rng.uniform(13, 15.5), rng.uniform(16, 17.5)],
            "redshift": [0.005, rng.uniform(0.08, 0.2)],
        }
        for _ in skies
    ]
    fields = {f"f{n}": {"footprint": skies[n], "limits": limits[n]} for n in range(3)}
    catalogue = {name: values[::6] for name, values in case.catalogue(seed).items()}
    survey = case.survey(fields=fields, other_limits=[], skip_checks=UNCHECKED)
    found = select(catalogue, survey)

    def passes(ra, z, m):
        each = [
            (sky["boxes"][0]["ra"][0] < ra) & (ra < sky["boxes"][0]["ra"][1])
            & (limit["magnitude"][0] < m) & (m < limit["magnitude"][1]) & (z < limit["redshift"][1])
            for sky, limit in zip(skies, limits, strict=True)
        ]  # fmt: skip
        return np.any(each, axis=0)

    expected = catalogue["z"][passes(catalogue["ra"], catalogue["z"], catalogue["m"])]
    np.testing.assert_array_equal(np.sort(found.sample.redshift), np.sort(expected))
    np.testing.assert_array_equal(found.rows.numbers("z"), found.sample.redshift)
    z, volumes = shells(*case.redshift)
    m = moved(found.rows, "m", z, lambda z: 1.1 * z)
    strips = sum(passes(np.float64(ra + 0.5), z, m) @ volumes for ra in range(16))
    assert found.sample.vmax == pytest.approx(strips * area_of(box(0, 1, 0, 10)), rel=5e-3)
    assert found.sample.selection.footprint.area == pytest.approx(area_of(case.footprint), rel=1e-4)


def test_fields_may_have_catalogues_and_columns_of_their_own(tmp_path):
    case = Fields(clustered=False)
    catalogue, fields = case.catalogue(1), case.keys()["fields"]
    tables = {}
    for name, field in fields.items():
        (west, east), (south, north) = field["footprint"]["boxes"][0].values()
        inside = (abs(catalogue["ra"] - (west + east) / 2) < (east - west) / 2) & (
            abs(catalogue["dec"] - (south + north) / 2) < (north - south) / 2
        )
        tables[name] = {key: values[inside] for key, values in catalogue.items()}
    tables["deep"]["R"] = tables["deep"].pop("m")
    np.savetxt(
        tmp_path / "deep.csv",
        np.transpose([*tables["deep"].values()]),
        delimiter=",",
        header=",".join(tables.pop("deep")),
        comments="",
    )
    fields["deep"] |= {"columns": {"magnitude": "R"}, "catalogue": tmp_path / "deep.csv"}
    apart, together = make_sample(None, case.survey(fields=fields), fields=tables), case.sample()
    assert np.sort(apart.vmax) == pytest.approx(np.sort(together.vmax))


def test_each_jackknife_region_has_a_part_of_each_field():
    sample = Fields(clustered=False).sample()
    counts = np.histogram2d(sample.sector, sample.regions(8), (3, 8))[0]
    assert np.abs(counts - counts.mean(axis=1, keepdims=True)).max() < 4 * np.sqrt(counts.max())


def test_absolute_magnitudes_without_positions(tmp_path):
    """The table's rows each have magnitudes of their own, and it is zero outside them."""
    rows = ["z M p", "1 -28 1", "1 -23 0.5", "2 -28 1", "2 -25 0.5"]
    (tmp_path / "map.dat").write_text("\n".join(rows))
    table = {"file": "map.dat", "redshift": "z", "absolute_magnitude": "M", "probability": "p"}
    survey = describe(
        folder=tmp_path,
        columns={"redshift": "z", "absolute_magnitude": "M"},
        limits={"absolute_magnitude": [None, -22], "redshift": [0.5, 2.5]},
        footprint={"area": "100 deg2"},
        completeness={"detection": table},
    )
    sample = make_sample({"z": np.array([1.2, 1.9]), "M": np.array([-24.0, -26.5])}, survey)
    z, volumes = shells(1, 2)
    chances = np.array([0.6 * (2 - z), 0.85 * (2 - z) + 0.75 * (z - 1)])
    assert sample.vmax == pytest.approx(100 * np.radians(1) ** 2 * chances @ volumes, rel=1e-3)
    assert -2.5 * sample.log_luminosity == pytest.approx([-24, -26.5])


def test_a_limit_in_absolute_magnitude_beside_one_in_flux():
    limits = {
        "magnitude": [None, 17.5],
        "absolute_magnitude": [None, -20],
        "redshift": [0.005, 0.2],
    }
    _, whole = few(TwoBands(clustered=False), other_limits=[])
    _, cut = few(TwoBands(clustered=False), other_limits=[], limits=limits)
    assert cut.vmax == pytest.approx(whole.vmax[whole.log_luminosity >= 8])


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("m p\n20 1\n22 0", r"map.dat gives \d+ of \d+ galaxies no chance of detection"),
        ("m p\n10 100\n18 50", "'p' runs from 50 to 100"),
        ("m p\n10 1\n10 0.5\n18 1", "two rows give a probability at the same point"),
    ],
)
def test_a_detection_table_that_cannot_be_met(tmp_path, rows, cause):
    (tmp_path / "map.dat").write_text(rows)
    table = {"file": tmp_path / "map.dat", "magnitude": "m", "probability": "p"}
    with pytest.raises(PhistarError, match=cause):
        few(TwoBands(clustered=False), completeness={"detection": table})


def test_a_galaxy_without_a_volume_is_named_and_left_out():
    catalogue = TwoBands(clustered=False).catalogue(1)
    catalogue["z"][0], catalogue["m"][0], catalogue["b"][0] = 0.2, 15, 16
    limits = {"magnitude": [15, 17.5], "redshift": [0.005, 0.2]}
    with pytest.warns(UserWarning, match="no volume .* z = 0.2 with 15.00 mag"):
        cuts = select(catalogue, TwoBands().survey(limits=limits)).cuts
    assert cuts[-1] == ("with a volume", cuts[-2][1] - 1)


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        (
            {"fields": {"a": {"limits": {"flux": ["1 Jy", None]}}}},
            "fields.a: .*either magnitude or flux",
        ),
        ({"fields": {"a": {"cosmology": {"H0": 70}}}}, "unknown key 'cosmology'"),
        ({"limits": {"redshift": [0, 1]}, "other_limits": []}, "needs a faint limit"),
        (
            {"limits": {"magnitude": [None, 17], "distance": [1, 90]}},
            "columns.redshift does not go",
        ),
        ({"columns": {"redshift": "z", "magnitude": "m"}}, "columns.ra is required"),
        ({"other_limits": [{"magnitude": "b", "limits": [19, 18]}]}, "smaller limit first"),
        ({"other_limits": [{"flux": "S", "limits": [2.5, None]}]}, "a number and a unit"),
        (
            {
                "columns": {"ra": "ra", "dec": "dec", "redshift": "z", "absolute_magnitude": "M"},
                "limits": {"absolute_magnitude": [None, -20], "redshift": [0, 1]},
            },
            "K-corrected already",
        ),
        (
            {
                "fields": {
                    "a": {"footprint": {"area": "1 deg2"}},
                    "b": {"footprint": {"area": "2 deg2"}},
                }
            },
            "field a has only an area, and shares rows",
        ),
        (
            {
                "fields": {
                    "a": {"footprint": box(0, 8, 0, 10)},
                    "b": {
                        "footprint": box(8, 16, 0, 10),
                        "other_limits": [
                            {"magnitude": "where(ra > 8, b, 99)", "limits": [None, 18]}
                        ],
                    },
                }
            },
            "the galaxies of a need values",
        ),
    ],
)
def test_a_selection_that_cannot_be_met(keys, cause):
    case = TwoBands(clustered=False)
    with pytest.raises(PhistarError, match=cause):
        make_sample(case.catalogue(1), case.survey(**{"columns": COLUMNS} | keys))
