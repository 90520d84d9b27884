"""The sample step, against astropy and root finding, and the mistakes that it refuses."""

import numpy as np
import pytest
from astropy import units
from astropy.cosmology import FlatLambdaCDM
from scipy.optimize import brentq

from phistar.errors import PhistarError
from phistar.survey import Evolution, describe, make_sample, select, select_population

COSMOLOGY = FlatLambdaCDM(H0=70, Om0=0.25)
COUNT = 2000
KEYS = {
    "cosmology": {"H0": 70, "Om0": 0.25},
    "columns": {"ra": "ra", "dec": "dec", "redshift": "z", "magnitude": "m"},
    "limits": {"magnitude": [16, 19], "redshift": [0.01, 0.5]},
    "footprint": {"boxes": [{"ra": [355, 5], "dec": [0, 5]}]},
}


def galaxies(seed=0):
    rng = np.random.default_rng(seed)
    return {
        "id": np.arange(COUNT),
        "ra": rng.uniform(-5, 5, COUNT),
        "dec": rng.uniform(0, 5, COUNT),
        "z": rng.uniform(0.011, 0.5, COUNT),
        "m": rng.uniform(16, 19, COUNT),
        "k0": rng.uniform(-0.2, 0, COUNT),
        "k1": rng.uniform(0, 3, COUNT),
        "w": rng.uniform(1, 2, COUNT),
    }


def survey(**changes):
    return describe(**KEYS | changes)


def columns(**more):
    return {"columns": KEYS["columns"] | more}


@pytest.mark.parametrize("is_shared", [True, False])
@pytest.mark.parametrize("Q", [0, 1.5])
def test_magnitudes_and_visible_ranges_match_root_finding(is_shared, Q):
    rows = galaxies()
    form = {"polynomial": [-0.1, 2]} if is_shared else {"polynomial_columns": ["k0", "k1"]}
    sample = make_sample(rows, survey(k_correction=form | {"pivot": 0.1}))
    sample = sample.with_evolution(Evolution(Q, 0.1))
    for i in range(0, COUNT, 100):
        k0, k1 = (-0.1, 2) if is_shared else (rows["k0"][i], rows["k1"][i])

        def modulus(z, k0=k0, k1=k1):
            return COSMOLOGY.distmod(z).value + k0 + (k1 - Q) * (z - 0.1)

        absolute = rows["m"][i] - modulus(rows["z"][i])
        near, far = (
            np.clip(brentq(lambda z, gap=limit - absolute: modulus(z) - gap, 1e-4, 0.5), 0.01, 0.5)
            if modulus(0.5) > limit - absolute
            else 0.5
            for limit in (16, 19)
        )
        volume = np.diff(COSMOLOGY.comoving_volume([near, far]).value)[0]
        assert -2.5 * sample.log_luminosity[i] == pytest.approx(absolute, abs=1e-5)
        assert (sample.z_min[i], sample.z_max[i]) == pytest.approx((near, far), rel=1e-5)
        share = sample.selection.footprint.area / (4 * np.pi)
        assert sample.vmax[i] == pytest.approx(volume * share, rel=1e-4)


def test_luminosities_from_fluxes_match_astropy():
    rows = galaxies() | {"S": 300 * 10 ** np.random.default_rng(1).exponential(0.3, COUNT)}
    named = {"ra": "ra", "dec": "dec", "redshift": "z", "flux": {"name": "S", "unit": "mJy"}}
    described = survey(
        band={"wavelength": "0.06 mm"},
        columns=named,
        limits={"flux": ["300 mJy", None], "redshift": [0.01, 0.5]},
        k_correction={"spectral_index": -2},
    )
    frequency = (60 * units.um).to("Hz", units.spectral())
    emitted = 4 * np.pi * COSMOLOGY.luminosity_distance(rows["z"]) ** 2 * rows["S"] * units.mJy
    expected = np.log10((emitted * frequency * (1 + rows["z"])).to_value("Lsun"))
    np.testing.assert_allclose(make_sample(rows, described).log_luminosity, expected, atol=1e-6)


def test_lookback_evolution_matches_astropy():
    plain = make_sample(galaxies(), survey())
    evolved = plain.with_evolution(Evolution(1.7, law="lookback"))
    elapsed = (COSMOLOGY.lookback_time(plain.redshift) * COSMOLOGY.H0).to_value("")
    ratio = 10 ** (plain.log_luminosity - evolved.log_luminosity)
    np.testing.assert_allclose(ratio, np.exp(1.7 * elapsed), rtol=1e-5)


def test_every_lost_row_is_counted_at_its_cut():
    rows = galaxies()
    rows["w"][:5], rows["m"][5:8], rows["m"][8:10], rows["dec"][10:14] = 0.5, 99, 19.1, 6
    rows["z"][14:20], rows["z"][20] = -99, 0.6
    selected = select(rows, survey(cuts=["w >= 1"]))
    left = [count for _, count in selected.cuts]
    lost = {name: n for (name, _), n in zip(selected.cuts[1:], -np.diff(left), strict=True) if n}
    assert lost == {
        "with w >= 1": 5,
        "with a magnitude": 3,
        "within the magnitude limits": 2,
        "inside the footprint": 4,
        "with a redshift": 6,
        "with 0.01 < z ≤ 0.5": 1,
    }
    np.testing.assert_array_equal(selected.rows.numbers("z"), selected.sample.redshift)


def test_weights_restore_the_targets_that_lack_a_redshift():
    rows = galaxies()
    lost = np.random.default_rng(2).random(COUNT) < (rows["m"] - 16) / 6 + 0.3 * (rows["ra"] < 0)
    rows["z"][lost] = np.nan
    sample = make_sample(rows, survey(completeness={"flux_bins": 5, "sky_nside": 16}))
    assert sample.weight.sum() == pytest.approx(COUNT)
    footprint = sample.selection.footprint
    west, east = footprint.completeness(np.array([356.0, 4]), np.array([2.5, 2.5]))
    assert west < 0.85 < 1.1 < east
    assert footprint.effective_area == pytest.approx(footprint.area, rel=0.02)


def test_a_volume_limited_sample_is_visible_throughout():
    no_bright_limit = {"magnitude": [None, 19], "redshift": [0.01, 0.5]}
    sample = make_sample(galaxies(), survey(limits=no_bright_limit, skip_checks=["flux_limit"]))
    limited = sample.volume_limited(0.2)
    threshold = 19 - COSMOLOGY.distmod(0.2).value
    assert len(limited) == np.sum(
        (sample.redshift <= 0.2) & (-2.5 * sample.log_luminosity <= threshold)
    )
    assert np.ptp(limited.vmax) == 0


def test_another_magnitude_moves_luminosities_but_not_visibility():
    rows = galaxies()
    selected = select(rows | {"total": rows["m"] - 0.25}, survey())
    _, other = select_population(selected.rows, selected.sample, magnitude="total")
    np.testing.assert_allclose(other.log_luminosity, selected.sample.log_luminosity + 0.1)
    np.testing.assert_allclose(other.with_evolution(Evolution()).z_max, selected.sample.z_max)


def doubled(rows):
    return {name: np.r_[values, values[:100]] for name, values in rows.items()}


@pytest.mark.parametrize(
    ("changes", "edit", "cause"),
    [
        (
            {"footprint": {"boxes": [{"glon": [0, 5], "glat": [0, 5]}]}},
            dict,
            "outside the footprint",
        ),
        (
            {"footprint": {"boxes": [{"ra": [355, 15], "dec": [0, 5]}]}},
            dict,
            "footprint's .* empty",
        ),
        (
            {"limits": {"magnitude": [16, 19.3], "redshift": [0.01, 0.5]}},
            dict,
            "fainter than 19 mag",
        ),
        ({"limits": {"magnitude": [16, 19], "redshift": [0.6, 0.7]}}, dict, "sample is empty"),
        ({}, lambda rows: rows | {"z": rows["z"] * 3e5}, "declare velocities"),
        ({}, lambda rows: rows | {"dec": rows["dec"] + 90}, "beyond ±90"),
        ({}, doubled, "100 rows repeat"),
        (columns(id="id"), doubled, "repeats 100 ids"),
        ({"cuts": ["z < 0.3"]}, dict, "no galaxies at z = 0.3 to 0.5"),
        ({"cuts": ["z > 0.2"]}, dict, "no galaxies at z = 0.01 to 0.2"),
        ({"cuts": ["m > 17"]}, dict, "no galaxies brighter than 17 mag"),
        ({"completeness": {"flux_bins": 5}}, dict, "every target has a redshift"),
        (columns(weight="1 / id"), dict, "infinite in 1 rows"),
        (columns(weight="k0"), dict, "'k0' is negative in 2000 rows"),
    ],
)
def test_mistakes_are_refused_before_any_fit(changes, edit, cause):
    with pytest.raises(PhistarError, match=cause):
        make_sample(edit(galaxies()), survey(**changes))


def test_a_footprint_may_choose_a_part_of_the_catalogue():
    half = survey(footprint={"boxes": [{"ra": [0, 5], "dec": [0, 5]}]})
    assert len(make_sample(galaxies(), half)) == np.sum(galaxies()["ra"] > 0)
    few = {"footprint": {"boxes": [{"ra": [0, 1], "dec": [0, 0.5]}]}}
    with pytest.raises(PhistarError, match="outside the footprint"):
        make_sample(galaxies(), survey(**few))
    assert len(make_sample(galaxies(), survey(**few, skip_checks=["outside_footprint"]))) < 30


@pytest.mark.parametrize(
    ("where", "cause"),
    [
        ("sample_redshift < 0.3", "no galaxies at z = 0.3 to 0.5"),
        ("m < 18", "no galaxies fainter than 18 mag"),
        ("dec > 2.5", "of the footprint's .* empty"),
    ],
)
def test_a_population_keeps_to_the_selection_unless_it_uses_no_volume(where, cause):
    selected = select(galaxies(), survey())

    def population(**analyses):
        described = survey(populations={"part": {"where": where, "analyses": analyses}})
        return select_population(selected.rows, selected.sample, **described.choice_of("part"))

    with pytest.raises(PhistarError, match=cause):
        population(luminosity_function={})
    assert 0 < len(population(bivariate={"pairs": {"p": {"x": "w", "y": "k1"}}})[1]) < COUNT


@pytest.mark.parametrize("code", [-0.99, 0, 9.999, 99])
def test_a_code_for_no_redshift_counts_as_a_failure(code):
    rows = galaxies()
    rows["z"][::5] = code
    assert make_sample(rows, survey(completeness={"flux_bins": 1})).weight == pytest.approx(1.25)


def test_rounded_values_fill_limits_that_lie_between_them():
    rows = galaxies()
    rows |= {"m": rows["m"].round(1), "z": rows["z"].round(2)}
    limits = {"magnitude": [16.95, 18.05], "redshift": [0.095, 0.205]}
    assert len(make_sample(rows, survey(limits=limits))) > 100
    with pytest.raises(PhistarError, match=r"z = 0\.205 to 0\.5"):
        make_sample(rows, survey(cuts=["z <= 0.2"]))


@pytest.mark.parametrize("seed", range(5))
def test_galaxies_that_thin_out_gradually_are_no_cut(seed):
    rows = galaxies(seed)
    rows["z"] = 1 + np.random.default_rng(seed).exponential(0.1, COUNT)
    limits = {"magnitude": [16, 19], "redshift": [1, 3]}
    assert len(make_sample(rows, survey(limits=limits))) == COUNT
