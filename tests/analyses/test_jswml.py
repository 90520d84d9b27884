"""The whole JSWML analysis, on simulated surveys."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from tests.studies.jswml import DEEP_FIELD, cases, study

from helpers import ROOT
from phistar.analyses.jswml.analysis import analyse, estimate, scan_sample
from phistar.analyses.jswml.comparisons import cap_table, without_cap
from phistar.analyses.jswml.evolution_figure import evolution_figure
from phistar.analyses.jswml.tables import luminosity_functions, make_tables, vmax_table
from phistar.errors import FitError, PhistarError
from phistar.luminosity.jswml.evolution import fit_evolution
from phistar.luminosity.jswml.grid import Grid
from phistar.papers.gama import simulate as gama
from phistar.resampling.replicates import replicate_rng
from phistar.results import Origin
from phistar.settings.jswml import JswmlSettings
from phistar.settings.sky import FootprintSettings
from phistar.simulate import catalogue
from phistar.survey import Evolution, describe, load_survey, make_sample
from phistar.survey.cuts import select
from phistar.survey.masks import make_footprint
from phistar.survey.populations import select_population

QUICK = {"P": (-2, 5), "Q": (0, 2.4), "Q_cells": 8, "models": ["schechter"]}


def settings(**changes):
    return JswmlSettings(**QUICK | changes)


def draw(survey):
    return make_sample(catalogue.mock_catalogue(survey, replicate_rng(1, 0)), survey)


@cache
def deep_field():
    return draw(load_survey(DEEP_FIELD))


def assert_recovers(branch, **truth):
    for name, value in truth.items():
        assert abs(branch[name].value - value) < 3 * branch[name].error, name


@pytest.mark.system
def test_bias_and_errors_over_a_few_simulations():
    recoveries = study("deep", 16)
    for path in (
        "lf_redshift.P",
        "lf_redshift.Q",
        "mean_probability.P",
        "schechter.M_star",
        "schechter.log_phi_star",
    ):
        # Three standard errors of a mean and of a scatter, from sixteen simulations.
        assert abs(recoveries[path].bias_in_errors) < 0.75, path
        assert 0.45 < recoveries[path].scatter_in_errors < 1.55, path


def test_the_minimum_does_not_depend_on_the_grid():
    coarse = estimate(deep_field(), settings(P_cells=10))["jswml"]["lf_redshift"]
    fine = estimate(deep_field(), settings(Q_cells=30))["jswml"]["lf_redshift"]
    for name in "PQ":
        assert coarse[name].value == pytest.approx(fine[name].value, abs=0.2 * fine[name].error)


def test_a_minimum_beyond_the_grid_widens_it():
    found = estimate(deep_field(), settings(P=(3, 4), Q=(0, 0.4)))["jswml"]
    assert found["grid_widened"].value
    assert_recovers(found["lf_redshift"], P=0.5, Q=1.4)


@pytest.mark.parametrize(("held", "free"), [({"P": 0.5}, {"Q": 1.4}), ({"Q": 1.4}, {"P": 0.5})])
def test_one_parameter_can_be_held(held, free):
    chosen = settings(**held)
    result = analyse(deep_field(), chosen)
    summary = estimate(deep_field(), chosen)
    found = summary["jswml"]["lf_redshift"]
    assert_recovers(found, **free)
    for name, value in held.items():
        assert (found[name].value, found[name].error) == (value, None)
    tables = make_tables(result, luminosity_functions(result, chosen), chosen)
    figure = evolution_figure(tables, summary, deep_field().selection.scale, Origin("deep"))
    assert figure.axes[0].get_xlabel().endswith(f"${next(iter(free))}$")


def test_a_shallow_survey_says_that_it_cannot_constrain_evolution():
    with pytest.raises(FitError, match="cannot constrain"):
        estimate(deep_field().in_redshift_range(0.02, 0.08), settings())


def test_a_range_without_galaxies_is_refused():
    with pytest.raises(PhistarError, match="No galaxy lies within"):
        estimate(deep_field(), settings(Q=1.4, range=(8, 12)))


def test_a_survey_selected_by_flux():
    function = {"model": "saunders", "alpha": 1.1, "log_L_star": 8.5, "sigma": 0.7, "C": 0.03}
    survey = describe(
        band={"wavelength": "60 um"},
        columns={"ra": "RA", "dec": "DEC", "redshift": "Z", "flux": {"name": "S", "unit": "Jy"}},
        limits={"flux": ["0.1 Jy", None], "redshift": [0.005, 0.4]},
        footprint={"boxes": [{"glat": [60, 90]}]},
        k_correction={"spectral_index": -2},
        simulation={
            "luminosity_function": function,
            "density_evolution": {"P": 2, "law": "exponential"},
            "luminosity_evolution": {"Q": 1},
        },
    )
    found = estimate(draw(survey), settings(Q=(-1, 3), models=None))["jswml"]
    assert_recovers(found["lf_redshift"], P=2, Q=1)
    assert_recovers(found["saunders"], alpha=1.1, log_L_star=8.5, sigma=0.7, C=0.03)


def test_tables_agree_with_each_other_and_with_the_input():
    chosen = settings(P=0.5, Q=1.4, range=(-26, -16), bins=20, solar_magnitude=4.65)
    result = analyse(deep_field(), chosen)
    tables = make_tables(result, luminosity_functions(result, chosen), chosen)
    lf, galaxies = tables["luminosity_function"].columns, vmax_table(result, None).columns

    density = galaxies["weight"] / galaxies["vmax_corrected"]
    summed, _ = np.histogram(galaxies["M"], np.linspace(-26, -16, 21), weights=density)
    np.testing.assert_allclose(lf["phi"], summed / 0.5, rtol=2e-3)
    assert np.array_equal(np.isfinite(lf["upper_limit"]), lf["count"] == 0)
    assert lf["count"][0] == 0

    covariance = tables["covariance"].columns
    variance = covariance["jackknife"][covariance["M_1"] == covariance["M_2"]]
    np.testing.assert_allclose(np.sqrt(variance[::-1]), lf["jackknife_error"])

    # ∫ L φ dL = φ* L* Γ(2 + α), at z = 0.3 in luminosity and z = 0 in density.
    light = tables["luminosity_density"].columns
    z = light["redshift"]
    truth = 10 ** (-2.4 + 0.4 * (4.65 + 21.6) + 0.4 * (0.5 * z + 1.4 * (z - 0.3))) * 1.0686
    np.testing.assert_allclose(light["model"], truth, rtol=0.25)
    assert np.all(np.abs(light["density"] - truth) < 3.5 * light["density_error"])


def test_gama_is_recovered_from_its_tables_by_colour_and_without_the_cap():
    one_field = {"footprint": {"boxes": [{"ra": [129, 141], "dec": [-2, 3]}]}}
    survey = load_survey(ROOT / "config/surveys/gama_sim.yaml", one_field)
    selected = select(gama.mock_catalogue(survey, replicate_rng(1, 0)), survey)
    red = survey.populations["sersic_red"]
    _, sample = select_population(
        selected.rows, selected.sample, where=red.where, magnitude=red.magnitude
    )
    assert 0.35 < len(sample) / len(selected.sample) < 0.55
    assert_recovers(estimate(sample, settings())["jswml"]["lf_redshift"], P=1.8, Q=0.7)

    held = settings(P=1.8, Q=0.7)
    capped = estimate(selected.sample, held)
    assert_recovers(capped["jswml"]["schechter"], alpha=-1.23, M_star=-20.7, log_phi_star=-2.093)
    doubled = replace(selected.sample, uncapped_weight=2 * selected.sample.weight)
    rows = cap_table(capped, without_cap(doubled, held)).columns
    assert rows["quantity"][2] == "schechter.log_phi_star"
    np.testing.assert_allclose(rows["uncapped"] - rows["capped"], [0, 0, np.log10(2)], atol=1e-4)


def test_the_evolution_does_not_depend_on_the_pivot():
    moved = deep_field().with_evolution(Evolution(pivot=0.0))
    first, second = (estimate(each, settings())["jswml"] for each in (deep_field(), moved))
    assert first["lf_redshift"]["Q"].value == pytest.approx(second["lf_redshift"]["Q"].value)


def test_a_cut_in_luminosity_needs_a_held_evolution_and_a_range():
    evolved = deep_field().at_Q(1.4)
    luminous = evolved.subset(evolved.log_luminosity > 0.4 * 21)
    with pytest.raises(FitError, match=r"end at M = -2[01].*hold jswml.Q"):
        estimate(luminous, settings(Q=(1, 2)))
    found = estimate(luminous, settings(P=0.5, Q=1.4, range=(-25, -21)))["jswml"]
    assert_recovers(found["schechter"], alpha=-1.1, M_star=-21.6)


def test_ripples_do_not_sharpen_the_minimum():
    P, Q = np.linspace(-5, 5, 21), np.linspace(-5, 5, 200)
    chi2 = P[:, None] ** 2 + Q**2 - 0.1 * np.cos(2 * np.pi * Q)
    covariance = Grid(P, Q).inverse_curvature(chi2, np.zeros(2))
    # The curvature at the minimum would give 0.34, and the ripples tilt the span by up to 16%.
    np.testing.assert_allclose(covariance, np.eye(2), atol=0.2)


def test_the_tables_error_is_the_diagonal_of_the_total_covariance():
    found = analyse(deep_field(), settings(P=0.5, Q=1.4)).found
    full = found.lf.count > 300
    total = found.phi.error
    assert found.lf.error[full] == pytest.approx(total[full], rel=0.15)


def test_only_priors_that_are_given_pull_the_mean_probability_estimate():
    sample = deep_field()
    scan = scan_sample(sample, settings(), sample.regions(settings().regions))
    P = np.linspace(-2, 5, 25)
    usual, papers = fit_evolution(scan, P), fit_evolution(scan, P, priors=((2, 1), (1, 1)))
    best, error = usual.lf_redshift.value, usual.mean_probability.error
    assert usual.mean_probability.value[0] < papers.mean_probability.value[0] - 0.2
    assert np.all(error > papers.mean_probability.error)
    assert np.all(np.abs(usual.mean_probability.value - best) < error)
    assert (settings().P_prior, settings().Q_prior) == (None, None)


def test_a_sample_may_leave_a_region_empty():
    sample = deep_field()
    chosen = settings(P=0.5, Q=1.4)
    part = sample.subset(np.flatnonzero(sample.regions(chosen.regions) < chosen.regions - 1)[::20])
    result = analyse(part, chosen)
    assert result.found.phi.resamples == chosen.regions == 24
    assert "luminosity_density" in make_tables(result, luminosity_functions(result, chosen), chosen)


def test_the_amplitude_of_a_bare_area_keeps_its_shot_noise():
    """Its regions hold equal numbers, so their jackknife sees none."""
    survey, _, _ = cases()["small"]
    sample = draw(survey)
    traced = make_footprint(FootprintSettings(area="1.93 deg2"), (sample.ra, sample.dec))
    sample = replace(sample, selection=replace(sample.selection, footprint=traced))
    found = analyse(sample, settings(P=0.5, Q=1.4)).found
    bin_ = np.nanargmax(found.lf.phi)
    assert found.phi.error_from("cosmic_variance")[bin_] > 0.99 * found.lf.phi[bin_] / np.sqrt(
        len(sample)
    )
