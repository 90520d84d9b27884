"""A survey file's cross-correlations, multipoles, own randoms and w(θ)."""

import numpy as np
import pytest
from astropy.table import Table

from phistar.analyses.clustering import angular
from phistar.analyses.clustering.analysis import estimate
from phistar.analyses.clustering.counts import count_sample
from phistar.analyses.clustering.multipoles import multipole_tables
from phistar.analyses.clustering.samples import prepare
from phistar.analyses.clustering.unfitted_figures import angular_figure, multipoles_figure
from phistar.errors import PhistarError
from phistar.results import Origin
from phistar.simulate.catalogue import mock_catalogue
from phistar.survey import describe, select

SKY = {
    "columns": {"ra": "RA", "dec": "DEC"},
    "footprint": {"boxes": [{"ra": [0, 60], "dec": [0, 40]}]},
}
KEYS = SKY | {
    "columns": SKY["columns"] | {"redshift": "Z", "magnitude": "MAG"},
    "limits": {"magnitude": [None, 16], "redshift": [0.01, 0.06]},
}
SCHECHTER = {"model": "schechter", "alpha": -1.1, "M_star": -20.4, "log_phi_star": -1.9}
BINS = {"rp": {"min": 0.5, "max": 8, "bins": 5}, "pi_max": 20, "regions": 24}


def simulated(seed, **simulation):
    survey = describe(**KEYS, simulation={"luminosity_function": SCHECHTER} | simulation)
    return mock_catalogue(survey, np.random.default_rng(seed))


@pytest.fixture(scope="module")
def table():
    columns = simulated(1, clustering={"r0": 4, "velocity_dispersion": 400})
    return columns | {"number": np.arange(len(columns["Z"]))}


@pytest.fixture(scope="module")
def randoms(tmp_path_factory):
    """An unclustered survey, which has half of its northern points at twice the weight."""
    dense = simulated(2, luminosity_function=SCHECHTER | {"log_phi_star": -0.8})
    is_north = dense["DEC"] > 20
    kept = ~is_north | (np.random.default_rng(3).random(len(is_north)) < 0.5)
    path = tmp_path_factory.mktemp("randoms") / "randoms.fits"
    Table(dense | {"W": 1.0 + is_north})[kept].write(path)
    return {"file": str(path), "redshift": "Z", "weight": "W"}


def clustering(table, **block):
    survey = describe(
        **KEYS,
        analyses={"clustering": BINS | block},
        populations={"few": {"where": "number & 31 == 0"}},
    )
    found = select(table, survey)
    return estimate(
        found.sample, survey.analyses.clustering, seed=1, rows=found.rows, survey=survey
    )["clustering"]


def test_a_sparse_sample_is_measured_better_against_all_galaxies(table):
    samples = {
        "all": {},
        "auto": {"population": "few"},
        "cross": {"population": "few", "cross": {}},
    }
    found = clustering(table, samples=samples, galaxy_bootstraps=10)
    whole, auto, cross = (found[name]["r0_fixed_gamma"] for name in samples)
    assert abs(cross.value - whole.value) < 2 * cross.error
    assert found["cross"]["gamma"].error < 0.5 * (found["auto"]["gamma"].error or np.inf)
    assert cross.error < (auto.error or np.inf)
    assert found["cross"]["paper"]["r0"].error > 0


def test_own_randoms_with_their_redshifts_and_weights_give_the_same_result(table, randoms):
    samples = {"all": {}, "near": {"volume_limited": 0.04}}
    drawn, own = (clustering(table, samples=samples, **each) for each in ({}, {"randoms": randoms}))
    for name in samples:
        assert own[name]["r0"].value == pytest.approx(
            drawn[name]["r0"].value, abs=0.6 * drawn[name]["r0"].error
        )
    unweighted = clustering(table, randoms=randoms | {"weight": None})["all"]["r0_fixed_gamma"]
    assert unweighted.value != pytest.approx(own["all"]["r0_fixed_gamma"].value, rel=0.01)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"redshift": "Z / 3"}, "median redshift|fewer than"),
        ({"redshift": "Z * 3e5"}, "is no redshift"),
        ({"dec": "DEC / 2"}, "miss part of the galaxies' sky"),
        ({"dec": "-DEC"}, "no random lies in"),
        ({"weight": "-W"}, "0 or more"),
        ({"weight": "WEIGHT"}, "WEIGHT"),
    ],
)
def test_randoms_that_do_not_match_are_refused(table, randoms, change, cause):
    with pytest.raises(PhistarError, match=cause):
        clustering(table, randoms=randoms | change)


def test_keys_that_own_randoms_leave_idle_are_refused(table, randoms):
    with pytest.raises(PhistarError, match="radial has no effect"):
        clustering(table, randoms=randoms, radial="jswml")
    with pytest.raises(PhistarError, match="redshift has no effect"):
        clustering(table, randoms=randoms, samples={"near": {"volume_limited": 0.04}})


def test_random_velocities_give_a_positive_quadrupole(table):
    survey = describe(
        **KEYS,
        analyses={"clustering": BINS | {"s": {"min": 1, "max": 7, "bins": 3, "linear": True}}},
    )
    block = survey.analyses.clustering
    prepared = prepare(select(table, survey).sample, None, block.samples["all"], block, seed=1)
    shards = [count_sample(prepared, block, block.s, shard=(n, 2)) for n in range(2)]
    tables = multipole_tables({"all": shards}, "landy_szalay", "jackknife", 1)
    poles, covariance = tables["multipoles"].arrays, tables["covariance"].arrays
    assert poles["s_min"].tolist() == [1, 3, 5]
    assert np.all(poles["xi_2"] > 3 * poles["xi_2_error"])
    assert poles["xi_0"] == pytest.approx(poles["xi"], rel=0.05)
    assert covariance["column_4"][4] == pytest.approx(poles["xi_2_error"][1] ** 2)
    assert len(tables["xi"].arrays["DD"]) == 60
    assert multipoles_figure(tables["multipoles"], Origin("cone")).axes[0].get_xscale() == "linear"


def w_theta(table, keys, **block):
    survey = describe(
        **keys,
        analyses={"angular_clustering": {"theta": {"min": 0.1, "max": 2, "bins": 4}} | block},
    )
    found = select(table, survey)
    return angular.analyse(
        found.rows, found.sample, survey, survey.analyses.angular_clustering, seed=1
    )


def test_angles_need_no_redshifts(table, randoms):
    bare = {name: table[name] for name in ("RA", "DEC")}
    with_redshifts, without = (
        w_theta(*each).result.arrays for each in ((table, KEYS), (bare, SKY))
    )
    assert without["w"] == pytest.approx(with_redshifts["w"], rel=0.01)
    assert np.all(without["w"] > 3 * without["w_error"])
    area = SKY | {"footprint": {"area": "2200 deg2"}}
    own = w_theta(bare, area, randoms=randoms | {"redshift": None}).result
    assert np.all(np.abs(own.arrays["w"] - without["w"]) < without["w_error"])
    assert angular_figure(own).axes[0].get_yscale() == "log"
    with pytest.raises(PhistarError, match="an area alone"):
        w_theta(bare, area)


def test_an_unclustered_survey_with_fields_of_two_depths_has_no_angular_signal():
    columns = simulated(4, luminosity_function=SCHECHTER | {"log_phi_star": -1.5})
    fields = {
        "deep": {"footprint": {"boxes": [{"ra": [0, 20], "dec": [0, 40]}]}},
        "wide": SKY | {"limits": {"magnitude": [None, 15]}},
    }
    found = w_theta(columns, KEYS | {"footprint": None, "fields": fields}).result.arrays
    assert np.all(np.abs(found["w"]) < 3.5 * found["w_error"]) and found["w_error"].max() < 0.05


def test_a_footprint_cuts_a_survey_without_limits(table):
    half = SKY | {"footprint": {"boxes": [{"ra": [0, 30], "dec": [0, 40]}]}}
    assert w_theta(table, half).summary["angular_clustering"]["count"].value == np.sum(
        table["RA"] < 30
    )
    with pytest.raises(PhistarError, match="angular_clustering needs"):
        describe(analyses={"angular_clustering": {}})
