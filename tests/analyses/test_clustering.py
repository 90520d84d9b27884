"""The clustering analysis on a simulated survey, by brute force, and on real catalogues."""

from functools import cache

import numpy as np
import pytest
from scipy.stats import ks_2samp

from helpers import bundled_survey, require_data
from phistar.analyses.clustering.analysis import estimate
from phistar.analyses.clustering.comparison import compare, fits_table
from phistar.analyses.clustering.counts import count_bootstraps, count_sample
from phistar.analyses.clustering.fits import covariance_table, fit_sample, wp_table
from phistar.analyses.clustering.samples import prepare
from phistar.clustering import Points, correlate
from phistar.errors import PhistarError
from phistar.io.catalogue import Catalogue
from phistar.papers.iifscz.iras_2mrs import match_iras_to_2mrs
from phistar.resampling import bootstrap_multiplicities
from phistar.results import leaves
from phistar.settings.clustering import ClusteringSample, ClusteringSettings, LogarithmicBins
from phistar.simulate.catalogue import mock_catalogue
from phistar.survey import describe, make_sample, read_catalogue
from phistar.survey.cuts import select
from phistar.survey.unstated_cuts import check_selection

SURVEY = {
    "cosmology": {"H0": 100, "Om0": 0.3},
    "columns": {"ra": "RA", "dec": "DEC", "redshift": "Z", "magnitude": "MAG"},
    "limits": {"magnitude": [10.0, 15.5], "redshift": [0.01, 0.08]},
    "footprint": {"boxes": [{"ra": [300, 60], "dec": [0, 50]}]},
    "k_correction": {"polynomial": [0.0, 1.1]},
}
SCHECHTER = {"model": "schechter", "alpha": -1.2, "M_star": -20.5, "log_phi_star": -1.9}
SETTINGS = ClusteringSettings(rp={"min": 1, "max": 10, "bins": 5}, pi_max=20, randoms=4, f_sigma8=0)
BINS = {"rp_edges": SETTINGS.rp.edges, "pi_edges": np.linspace(0, 20, 11)}


@cache
def simulated(*, clustered):
    clustering = {"r0": 5, "gamma": 1.8, "velocity_dispersion": 200} if clustered else None
    simulation = {"luminosity_function": SCHECHTER, "clustering": clustering}
    survey = describe(**SURVEY, simulation=simulation)
    return make_sample(mock_catalogue(survey, np.random.default_rng(1)), survey)


@cache
def prepared():
    choice = ClusteringSample(volume_limited=0.05)
    return prepare(simulated(clustered=True), None, choice, SETTINGS, seed=1)


def points(tracers, chosen=slice(None), weight=None):
    return Points(tracers.ra[chosen], tracers.dec[chosen], tracers.distance[chosen], weight)


def test_volume_and_flux_limited_samples_recover_the_input():
    samples = {"bright": ClusteringSample(volume_limited=0.06), "all": ClusteringSample()}
    settings = SETTINGS.model_copy(update={"samples": samples})
    found = estimate(simulated(clustered=True), settings, seed=1)["clustering"]
    for name in samples:
        for parameter, truth, largest_error in (("r0", 5, 1.0), ("gamma", 1.8, 0.25)):
            value, error = found[name][parameter].value, found[name][parameter].error
            assert abs(value - truth) < 3 * error < 3 * largest_error


@pytest.mark.parametrize(
    "radial", ["selection_function", "luminosity_function", "jswml", "observed"]
)
def test_randoms_follow_an_unclustered_sample(radial):
    settings = SETTINGS.model_copy(update={"radial": radial})
    _, galaxies, randoms = prepare(
        simulated(clustered=False), None, ClusteringSample(), settings, seed=1
    )
    for column in ("distance", "dec", "region"):
        drawn, seen = getattr(randoms, column), getattr(galaxies, column)
        edges = np.quantile(drawn, np.linspace(0, 1, 7))
        share = np.histogram(drawn, edges)[0] / len(drawn)
        assert np.histogram(seen, edges)[0] / len(seen) == pytest.approx(share, rel=0.1)


def test_the_three_estimators_agree_on_an_unclustered_sample():
    sample = prepare(simulated(clustered=False), None, ClusteringSample(), SETTINGS, seed=1)
    correlation = count_sample(sample, SETTINGS).correlation
    for estimator in ("landy_szalay", "hamilton", "blanchard_alimi"):
        wp = correlation.wp_over_regions(estimator=estimator)
        assert np.all(np.abs(wp.value) < 4 * wp.error) and wp.error.max() < 5


def test_the_jackknife_equals_counting_again_without_a_region():
    _, galaxies, randoms = prepared()
    wp = count_sample(prepared(), SETTINGS).correlation.wp_over_regions()
    first, second = (
        correlate(*(points(each, each.region != gone) for each in (galaxies, randoms)), **BINS).wp()
        for gone in (0, 47)
    )
    assert wp.modes["resampling"][0] - wp.modes["resampling"][47] == pytest.approx(
        (first - second) * (47 / 48) ** 0.5
    )


def test_a_bootstrap_equals_counting_with_its_multiplicities_whatever_the_batch():
    _, galaxies, randoms = prepared()
    batch = count_bootstraps(prepared(), SETTINGS, replicates=range(2, 6), seed=1)
    alone = count_bootstraps(prepared(), SETTINGS, replicates=range(3, 4), seed=1)
    weight = bootstrap_multiplicities(len(galaxies), 1, 3)
    direct = correlate(points(galaxies, weight=weight), points(randoms), **BINS)
    assert batch[1] == pytest.approx(alone[0], rel=1e-12)
    assert batch[1] == pytest.approx(np.array([direct.dd.normalised, direct.dr.normalised]))


def test_shards_add_up_to_the_unsplit_result():
    shards = [count_sample(prepared(), SETTINGS, shard=(n, 3)) for n in range(3)]
    split, whole = (
        fit_sample(parts, [], SETTINGS, seed=1).fits["default"].free.parameters
        for parts in (shards, [count_sample(prepared(), SETTINGS)])
    )
    assert split.value == pytest.approx(whole.value, rel=1e-9)
    assert split.error == pytest.approx(whole.error, rel=1e-7)


def test_tables_give_cosmic_variance_a_column_of_its_own():
    result = fit_sample([count_sample(prepared(), SETTINGS)], [], SETTINGS, seed=1)
    wp, covariance = wp_table(result).to_astropy(), covariance_table(result).to_astropy()
    parts = np.array([wp["wp_error_regions"], wp["structure_error"]])
    assert parts.min() > 0
    assert np.hypot(*parts) == pytest.approx(np.array(wp["wp_error"]))
    assert covariance["bin_2"][2] == pytest.approx(wp["wp_error"][2] ** 2)
    (row,) = fits_table(compare({"near": result}, {})).to_astropy()
    resampled = result.fits["default"].free.parameters.error_from("resampling")
    for name, error in zip(("r0", "gamma"), resampled, strict=True):
        assert np.hypot(error, row[f"{name}_structure_error"]) == pytest.approx(
            row[f"{name}_error"]
        )


@pytest.mark.parametrize(
    ("simulation", "block", "assumed"),
    [
        (None, {}, 0.45),
        ({}, {}, 0),
        ({"clustering": {"r0": 5}}, {}, 0),
        ({"clustering": {"r0": 5, "f_sigma8": 0.3}}, {}, 0.3),
        ({"clustering": {"r0": 5}}, {"f_sigma8": 0.45}, 0.45),
    ],
)
def test_fits_assume_the_infall_of_real_galaxies_or_of_the_simulation(simulation, block, assumed):
    survey = describe(
        **SURVEY,
        simulation=None if simulation is None else {"luminosity_function": SCHECHTER} | simulation,
        analyses={"clustering": block},
        populations={"own": {"where": "MAG > 0", "analyses": {"clustering": block}}},
    )
    for population in (None, "own"):
        assert survey.analyses_of(population).clustering.assumed_f_sigma8 == assumed


def test_a_sample_shallower_than_pi_max_is_refused():
    settings = SETTINGS.model_copy(update={"pi_max": 400, "rp": LogarithmicBins(max=2)})
    with pytest.raises(PhistarError, match="lower pi_max"):
        fit_sample([count_sample(prepared(), settings)], [], settings, seed=1)


@pytest.mark.parametrize(
    ("block", "cause"),
    [
        ({"samples": {"a": {"population": "red"}}}, "no population for clustering 'red'"),
        ({"bias_ratios": {"r": {"all": "al"}}}, "Did you mean 'all'"),
        ({"fit_range": [5, 7]}, "a fit needs 3"),
        ({"regions": 9}, "at least 11 regions"),
        ({"galaxy_bootstraps": 5}, "needs 11 galaxy_bootstraps"),
    ],
)
def test_settings_that_cannot_work_are_refused(block, cause):
    with pytest.raises(PhistarError, match=cause):
        describe(**SURVEY, analyses={"clustering": block})


def test_iras_galaxies():
    survey = bundled_survey("iras_2mrs")
    require_data(*survey.paths())
    whole = select(match_iras_to_2mrs(*map(read_catalogue, survey.archive.files.values())), survey)
    context = {"rows": whole.rows, "survey": survey}
    found = dict(leaves(estimate(whole.sample, survey.analyses.clustering, seed=1, **context)))
    assert 3 < found["clustering.near.r0"].value < 5
    assert 3 < found["clustering.near.paper.r0"].value < 5
    ratio = found["clustering.bias_ratios.cool_warm.ratio"]
    assert ratio.value == pytest.approx(0.9, abs=ratio.error)


def test_the_power_law_of_g09_passes_through_its_points():
    survey = bundled_survey("gama_g09")
    require_data(*survey.paths())
    settings = survey.analyses.clustering
    sample = make_sample(read_catalogue(survey.catalogue), survey)
    chosen = prepare(sample, None, settings.samples["V25"], settings, seed=1)
    wp = wp_table(fit_sample([count_sample(chosen, settings)], [], settings, seed=1)).to_astropy()
    pulls = np.array((wp["wp_model"] - wp["wp"]) / wp["wp_error_regions"])
    assert abs(pulls.mean()) < 0.3 and np.abs(pulls).max() < 2


def test_2mrs_against_an_independent_measurement():
    """The values are from a separate pair count, whose code is not kept here.

    It took the volume-limited sample with |b| > 20 and z < 0.02, no weights, π_max = 30 Mpc, and
    8 logarithmic bins from 0.5 to 20 Mpc, for h = 1.
    """
    survey = bundled_survey("twomrs")
    require_data(*survey.paths())
    keys = survey.model_dump(exclude_defaults=True, by_alias=True)
    keys["cuts"] = ["abs(`lat[deg]`) > 20"]
    keys["footprint"] = {"boxes": [{"glat": [20, 90]}, {"glat": [-90, -20]}]}
    sample = make_sample(read_catalogue(survey.catalogue), describe(**keys))
    settings = ClusteringSettings(pi_max=30)
    chosen = prepare(sample, None, ClusteringSample(volume_limited=0.02), settings, seed=1)
    wp = count_sample(chosen, settings).correlation.wp()
    assert chosen[0].count == pytest.approx(5527, rel=0.01)
    assert wp == pytest.approx([126, 78, 53, 37, 23, 17, 10, 4], rel=0.05, abs=1)


@pytest.mark.parametrize("fading", [1, 0.04])
def test_randoms_from_the_observed_redshifts_make_no_clustering(fading):
    """The survey's limit lies far beyond its galaxies, of which an unknown selection takes more."""
    limits = {"magnitude": [10.0, 15.5], "redshift": [0.01, 0.3]}
    survey = describe(**SURVEY | {"limits": limits}, simulation={"luminosity_function": SCHECHTER})
    rng = np.random.default_rng(1)
    sample = make_sample(mock_catalogue(survey, rng), survey)
    sample = sample.subset(rng.random(len(sample)) < np.exp(-((sample.redshift / fading) ** 2)))
    settings = SETTINGS.model_copy(update={"radial": "observed"})
    chosen = prepare(sample, None, ClusteringSample(), settings, seed=1)
    wp = count_sample(chosen, settings).correlation.wp_over_regions()
    assert np.all(np.abs(wp.value) < 3.5 * wp.error)
    assert wp.error[-1] < 1
    assert chosen[1].density.min() > 0


def test_randoms_from_the_fit_keep_to_a_cut_in_luminosity():
    sample = simulated(clustered=False)
    faint = sample.subset(sample.log_luminosity < 0.4 * 20)
    settings = SETTINGS.model_copy(update={"radial": "luminosity_function"})
    _, galaxies, randoms = prepare(faint, None, ClusteringSample(), settings, seed=1)
    assert ks_2samp(galaxies.distance, randoms.distance).pvalue > 0.01


@pytest.mark.parametrize(("where", "cause"), [("Z < 0.05", "z = 0.05 to"), ("DEC > 25", "sky")])
def test_a_condition_that_the_randoms_cannot_follow_is_refused(where, cause):
    sample = simulated(clustered=False)
    rows = Catalogue.of({"Z": sample.redshift, "DEC": sample.dec})
    with pytest.raises(PhistarError, match=cause):
        prepare(sample, rows, ClusteringSample(), ClusteringSettings(where=where), seed=1)


def test_one_of_many_samples_needs_more_evidence_to_be_found_uneven_in_depth():
    whole = simulated(clustered=False)
    sample = whole.subset((whole.redshift < 0.016) & (whole.row % 2 == 0)).sliced((0.01, 0.016))
    is_south = sample.dec < np.quantile(sample.dec, 0.3)
    # A cut in this rank takes the faintest galaxies of the south.
    rank = np.zeros(whole.row.max() + 1)
    rank[sample.row] = np.argsort(np.argsort(np.where(is_south, sample.log_flux, np.inf)))

    def alone(lost):
        check_selection(sample.subset(rank[sample.row] >= lost), "all", ())

    def among_many(lost):
        settings = ClusteringSettings(where=f"RANK >= {lost}", radial="jswml")
        prepare(sample, Catalogue.of({"RANK": rank}), ClusteringSample(), settings, seed=1)

    def fewest_refused(check):
        lost = 0
        with pytest.raises(PhistarError, match="less deep"):
            while (lost := lost + 4) < is_south.sum():
                check(lost)
        return lost

    least = fewest_refused(alone)
    assert least < fewest_refused(among_many) <= 2 * least
