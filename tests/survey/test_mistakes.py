"""Careless descriptions of simulated surveys are corrected, refused or noticed; sound ones pass."""

import re
from dataclasses import replace
from functools import cache

import numpy as np
import pytest
import yaml
from tests.studies import mistakes
from tests.studies.mistakes import Drawn, outcome, results
from tests.studies.selection_mocks import COLUMNS, box

from phistar.errors import Notice, PhistarError
from phistar.simulate.catalogue import mock_catalogue
from phistar.survey import describe, select_population

SCHECHTER = {"model": "schechter", "alpha": -1.2, "log_phi_star": -2}
IN_JANSKYS = {
    "columns": {"ra": "ra", "dec": "dec", "redshift": "z", "flux": {"name": "m", "unit": "Jy"}},
    "limits": {"flux": ["0.0003 Jy", None], "redshift": [0.005, 0.3]},
    "band": {"wavelength": "0.62 um"},
}
both_measures = pytest.mark.parametrize("is_flux", [False, True])
pytestmark = pytest.mark.filterwarnings("ignore::phistar.errors.Notice")


@cache
def sound(is_flux=False, alpha=-1.2, far=0.3):
    keys = {
        "columns": COLUMNS,
        "limits": {"magnitude": [None, 17.7], "redshift": [0.005, far]},
        "footprint": box(150, 170, 0, 15),
        "k_correction": "none",
        "analyses": {"luminosity_function": {"model": "schechter"}},
    } | (IN_JANSKYS if is_flux else {})
    function = (
        SCHECHTER | {"alpha": alpha} | ({"log_L_star": 9.94} if is_flux else {"M_star": -20.5})
    )
    survey = describe(**keys, simulation={"luminosity_function": function})
    return Drawn(keys, mock_catalogue(survey, np.random.default_rng(3)))


def made(mistake, size, is_flux, folder=None):
    return mistake(sound(is_flux), size, np.random.default_rng(1), folder)


def shift(drawn, is_flux):
    """The largest departure from the sound survey's results, in errors."""
    found, error = results(drawn, skip_checks=mistakes.UNCHECKED)
    return np.abs((found - results(sound(is_flux))[0]) / error).max()


def mended(drawn, message):
    """The survey with the line that a refusal offers."""
    line = yaml.safe_load(re.search(r"Write `(.*?)`", str(message))[1])
    return drawn.with_keys(**line | {"limits": drawn.keys["limits"] | line.get("limits", {})})


@both_measures
@pytest.mark.parametrize(
    ("mistake", "size"),
    [(mistakes.missing_redshifts, 0.5), (mistakes.rounded, 0.2), (mistakes.counted_twice, 0.3)],
)
def test_what_can_be_corrected_is(mistake, size, is_flux, tmp_path):
    drawn, uncorrected = made(mistake, size, is_flux, tmp_path)
    assert drawn.selected().corrections
    assert shift(drawn, is_flux) < 1.5 < 4 < shift(uncorrected, is_flux)


def test_magnitudes_that_were_cut_before_they_were_rounded_keep_their_limit():
    drawn = sound().with_columns(m=sound().table["m"].round(1))
    assert drawn.selected().sample.selection.faint == pytest.approx(-0.4 * 17.7)
    assert shift(drawn, False) < 1


def test_redshifts_that_fail_over_part_of_the_sky_get_a_map():
    table, rng = sound().table, np.random.default_rng(1)
    fails = rng.random(len(table["z"])) < np.where(table["ra"] < 160, 0.6, 0)
    drawn = sound().with_columns(z=np.where(fails, np.nan, table["z"]))
    with pytest.warns(Notice, match="30.*% of the targets have no redshift"):
        ra, _ = drawn.selected().sample.selection.footprint.draw(20_000, rng)
    assert np.mean(ra < 160) == pytest.approx(0.4 / 1.4, abs=0.02)
    assert shift(drawn, False) < 1.5


def test_own_weights_are_left_alone():
    drawn = made(mistakes.missing_redshifts, 0.5, False)[0]
    with pytest.warns(Notice, match="leave .* uncorrected"):
        assert np.all(drawn.selected(columns=COLUMNS | {"weight": "1"}).sample.weight == 1)


@pytest.mark.parametrize("is_one_loss", [True, False])
def test_a_map_and_measured_completeness(is_one_loss, tmp_path):
    """The map either marks where redshifts failed, or where targets were never found."""
    thinned = made(mistakes.counted_twice, 0.3, False, tmp_path)[0]
    z, rng = sound().table["z"], np.random.default_rng(2)
    drawn = thinned.with_columns(
        z=np.where(rng.random(len(thinned.depth)) < 0.3, np.nan, thinned.table["z"])
    )
    if is_one_loss:
        drawn = replace(
            thinned,
            table=sound().table | {"z": np.where(np.isin(z, thinned.table["z"]), z, np.nan)},
        )
    for completeness in ({"flux_bins": 4}, {"sky_nside": 16, "flux_bins": 1}):
        assert shift(drawn.with_keys(columns=COLUMNS, completeness=completeness), False) < 2.5


@both_measures
@pytest.mark.parametrize(
    ("mistake", "size"), [(mistakes.limit_too_deep, 0.05), (mistakes.redshift_gap, 0.2)]
)
def test_a_refusal_gives_the_line_that_mends_it(mistake, size, is_flux):
    drawn = made(mistake, size, is_flux)[0]
    with pytest.raises(PhistarError, match="has no galaxies") as refusal:
        drawn.selected()
    assert mended(drawn, refusal.value).selected().sample
    assert shift(mended(drawn, refusal.value), is_flux) < 2 < shift(drawn, is_flux)


@both_measures
@pytest.mark.parametrize(
    ("mistake", "size", "cause", "check"),
    [
        (mistakes.two_depths, 0.1, "under `fields`", "flux_limit"),
        (mistakes.unfilled_area, 0.1, r"leaves about \d+% of the footprint", "empty_footprint"),
    ],
)
def test_mistakes_on_the_sky_are_refused_unless_skipped(mistake, size, cause, check, is_flux):
    drawn = made(mistake, size, is_flux)[0]
    with pytest.raises(PhistarError, match=cause):
        drawn.selected()
    assert len(drawn.selected(skip_checks=[check]).sample) == len(drawn.depth)


def test_a_mistake_too_small_to_matter_passes():
    assert outcome(made(mistakes.limit_too_deep, 0.002, False)[0])[0] == "clean"


def test_a_population_is_compared_with_the_same_selection():
    whole = sound().selected()
    for where, cause in (
        ("ra < 160", "empty"),
        ("z < 0.1", "at z = 0.1 to 0.3"),
        ("m < 17", "than 17 mag"),
    ):
        with pytest.raises(PhistarError, match=cause):
            select_population(whole.rows, whole.sample, where=where)


@both_measures
def test_a_gradual_loss_gets_a_notice(is_flux):
    depth = sound(is_flux).depth
    drawn = sound(is_flux).keeping(np.random.default_rng(1).random(len(depth)) < 0.3 + depth)
    kind, text = outcome(drawn)
    assert kind == "notice"
    assert re.match("gradual_loss|completeness", text)


def test_estimators_that_disagree_and_a_poor_fit_get_notices():
    table, rng = sound().table, np.random.default_rng(1)
    thinning = sound().keeping(rng.random(len(table["z"])) < np.exp(-table["z"] / 0.07))
    assert outcome(thinning)[1].startswith("estimators_disagree")
    x = sound().selected().sample.log_luminosity
    assert outcome(sound().keeping((abs(x - 7.8) > 0.1) | (rng.random(len(x)) < 0.5)))[
        1
    ].startswith("poor_fit")


def test_sound_samples_that_look_unusual_pass():
    early_types = sound(alpha=0.3, far=0.03)
    part_of_catalogue = sound().with_keys(footprint=box(150, 155, 0, 5))
    rounded_redshifts = sound().with_columns(z=sound().table["z"].round(3))
    for drawn in (early_types, part_of_catalogue, rounded_redshifts):
        assert outcome(drawn) == ("clean", "")


def test_a_catalogue_that_is_volume_limited_gives_the_truth():
    whole = sound(far=0.1)
    limited = whole.keeping(whole.selected().sample.z_max >= 0.1)
    found, error = results(limited)
    assert np.abs((found - [-2, 8.2, -1.2, 0]) / error).max() < 3


@pytest.mark.parametrize("seed", range(9000, 9008))
def test_sound_clustered_surveys_are_not_refused(seed):
    drawn = mistakes.draw(seed)
    assert len(drawn.selected().sample) == pytest.approx(len(drawn.depth), rel=0.01)


@pytest.mark.system
def test_a_shallow_side_is_found_though_its_border_crosses_every_region():
    drawn = mistakes.draw(1042, fewest=300)
    mistaken = mistakes.two_depths(drawn, 0.5, np.random.default_rng(1042), None)[0]
    with pytest.raises(PhistarError, match="less deep"):
        mistaken.selected()
