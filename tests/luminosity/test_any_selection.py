"""Every estimator gives the truth, or is left out, under each selection. All data are simulated."""

import numpy as np
import pytest
import scipy
from tests.studies.luminosity_mocks import Mock
from tests.studies.selection import estimates
from tests.studies.selection_mocks import CASES, Fields, Masses, Submillimetre, TwoBands

from phistar.analyses.clustering.samples import prepare
from phistar.analyses.jswml import analysis as jswml
from phistar.analyses.luminosity_function import analysis as luminosity_function
from phistar.analyses.selection_function import analysis as selection_function
from phistar.errors import FitError, NotDefinedError, PhistarError
from phistar.luminosity import (
    EddingtonBias,
    Schechter,
    fit_density_evolution,
    fit_poisson,
    fit_sty,
    fit_with_volumes,
    mean_v_over_vmax,
    stepwise_selection,
    swml_lf,
    vmax_lf,
)
from phistar.luminosity.jswml.corrected import CorrectedVolumes
from phistar.luminosity.jswml.density import fit_without_each_region
from phistar.results import leaves
from phistar.settings.clustering import ClusteringSample, ClusteringSettings
from phistar.settings.jswml import JswmlSettings
from phistar.settings.luminosity import LuminosityFunctionSettings, SelectionFunctionSettings
from phistar.survey import quantity_scale

UNCHECKED = ["flux_limit", "redshift_limit", "empty_footprint"]


def uniform(kind, factor=1, **keys):
    smooth = {"cubes": False} if kind is Submillimetre else {"clustered": False}
    return kind(phi_star=kind.phi_star * factor, **smooth, **keys)


def pulls(fit, case):
    return (
        fit.model.vector - (np.log10(case.phi_star), case.log_star, case.alpha)
    ) / fit.uncertainty.error


@pytest.mark.parametrize("kind", CASES.values())
def test_a_large_sample_gives_the_truth(kind):
    case = uniform(kind, 10)
    sample = case.sample()
    for name, truth, value, error in estimates(case, sample):
        assert abs(value - truth) < 3.5 * error, name
    mean = mean_v_over_vmax(sample)
    assert abs(mean.value[0] - 0.5) < 3.5 * mean.error[0]


@pytest.mark.parametrize("kind", CASES.values())
def test_density_evolution_follows_the_selection(kind):
    rate = fit_density_evolution(uniform(kind, 2, P=-2.0).sample(skip_checks=UNCHECKED))
    assert abs(rate.value[0] + 2) < 3.5 * rate.error[0]


def test_a_void_and_a_wall_move_the_poisson_fit_but_not_the_density_free_one():
    case = uniform(Masses, 6, error=0)
    catalogue, rng = case.catalogue(1), np.random.default_rng(1)
    z = catalogue["z"]
    kept = rng.random(len(z)) < np.select([z < 0.04, abs(z - 0.07) < 0.005], [0.1, 1], 0.4)
    sample = case.sample(skip_checks=UNCHECKED).subset(kept)
    assert np.abs(pulls(fit_sty(sample, Schechter), case)[1:]).max() < 3
    assert pulls(fit_poisson(sample, Schechter), case)[2] > 6


def test_a_constant_added_to_another_band_moves_only_the_knee():
    sample = uniform(TwoBands).sample()
    bluer = -2.5 * sample.log_luminosity * 0.9
    fits = [
        fit_sty(sample.with_quantity(bluer + offset, quantity_scale("mag")), Schechter).model.vector
        for offset in (0, 10, -12)
    ]
    np.testing.assert_allclose(np.subtract(fits[1:], fits[0]), [[0, -4, 0], [0, 4.8, 0]], atol=1e-4)


def test_one_band_gives_the_likelihood_of_marshall_et_al():
    sample = Mock().sample()
    grid = np.linspace(6.5, 9.8, 2000)
    near, far = map(sample.selection.volume, sample.selection.visible_redshifts(grid))
    x = sample.log_luminosity[sample.log_luminosity > grid[0]]

    def cost(vector):
        model = Schechter(*vector)
        return np.trapezoid(model(grid) * (far - near), grid) - model.ln_density(x).sum()

    direct = scipy.optimize.minimize(cost, [-2.7, 8.2, -1.2], method="Nelder-Mead").x
    fit = fit_poisson(sample, Schechter, bounds=(6.5, 9.8))
    assert np.all(np.abs(fit.model.vector - direct) < 0.05 * fit.uncertainty.error)


def test_errors_include_those_of_the_density():
    """Leaving out a few galaxies moves the refitted values as their influences say."""
    sample = uniform(Fields).sample()
    region = (np.arange(len(sample)) % 20).astype(np.intp)
    fit = fit_sty(sample, Schechter, region=region, bounds=(6.5, 9.5))
    refits = [
        fit_sty(sample.subset(region != k), Schechter, bounds=(6.5, 9.5)).model.vector
        for k in range(20)
    ]
    jackknife = np.sqrt(19) * np.std(refits, axis=0)
    assert fit.uncertainty.error_from("resampling") == pytest.approx(jackknife, rel=0.15)

    edges, volumes = np.linspace(7, 8.8, 7), CorrectedVolumes(sample)
    resolved = fit_without_each_region(sample, volumes.density.shells, region, edges, P=0)[0]
    linear = volumes.luminosity_function(edges, region).estimate
    assert linear.error_from("resampling") == pytest.approx(
        resolved.estimate.error_from("resampling"), rel=0.05
    )


@pytest.mark.parametrize("spread", [0.0, 0.5])
def test_eddington_bias_is_removed_with_the_callers_own_volumes(spread):
    case, rng = uniform(Masses, 20, error=0), np.random.default_rng(2)
    sample = case.sample()
    error = 0.2 * rng.lognormal(0, spread, len(sample)).clip(max=3)
    observed = rng.normal(sample.log_luminosity, error)
    fit = fit_with_volumes(observed, sample.vmax, Schechter, error=error, bounds=(8.5, 14))
    assert np.abs(pulls(fit, case)).max() < 3.5
    assert pulls(fit_with_volumes(observed, sample.vmax, Schechter, bounds=(8.5, 14)), case)[1] > 10

    noisy, edges = (
        sample.with_quantity(observed, sample.selection.scale, error),
        np.array([10.9, 11.1, 11.3]),
    )
    raw = vmax_lf(noisy, edges)
    assert EddingtonBias(noisy, fit.model).corrected(raw).phi == pytest.approx(
        case.mean_in_bins(edges), rel=0.06
    )
    assert raw.phi[1] > 2 * case.mean_in_bins(edges)[1]


def test_noise_in_flux_is_allowed_for_without_a_common_limit():
    mock = Mock(phi_star=0.03, sky_noise=0.2)
    fit = fit_poisson(mock.sample(), Schechter)
    assert (
        np.abs((fit.model.vector - (np.log10(0.03), 8.24, -1.2)) / fit.uncertainty.error).max()
        < 3.5
    )


def test_a_galaxy_without_a_volume_is_named():
    with pytest.raises(PhistarError, match="galaxy 3 has no volume"):
        fit_with_volumes(np.linspace(8, 10, 20), np.abs(np.arange(20) - 3.0), Schechter)


def test_a_quantity_that_is_nowhere_complete_says_what_to_do():
    sample = uniform(TwoBands).sample().in_redshift_range(0.1, 0.11)
    unrelated = np.random.default_rng(1).normal(2, 0.05, len(sample))
    with pytest.raises(FitError, match="`complete`"):
        fit_sty(sample.with_quantity(unrelated, quantity_scale("km/s")), Schechter)


def test_a_mass_function_has_its_names_units_and_omega():
    case = uniform(Masses, 3)
    found = luminosity_function.analyse(case.sample(), LuminosityFunctionSettings(range=(7, 12.5)))
    summary = dict(leaves(found.summary["luminosity_function"]))
    density = case.phi_star * 10**case.log_star * scipy.special.gamma(case.alpha + 2)
    assert summary["sty.Omega"].value == pytest.approx(density / 2.775e11, rel=0.04)
    assert (
        summary["poisson.log_x_star"].unit
        == found.tables["binned"].units["log_x"]
        == "dex(solMass)"
    )
    assert summary["sty.log_x_density"].unit == "dex(solMass Mpc-3)"
    assert "biased" in summary["left_out.swml"].value
    assert set(found.tables["binned"].columns["estimator"]) == {"1/Vmax", "JSWML"}
    assert "phi_uncorrected" in found.tables["binned"].columns


def test_the_estimators_share_one_completeness_limit():
    case = uniform(Masses, 6, error=0)
    settings = LuminosityFunctionSettings(redshift=(0.1, 0.12))
    found = luminosity_function.analyse(sample := case.sample(), settings)
    limit = found.summary["luminosity_function"]["completeness_limit"]
    x = sample.in_redshift_range(0.1, 0.12).log_luminosity
    assert limit["left_out"].value == np.sum(x < limit["faint"].value) > 0
    for binned in found.result.binned.values():
        first = np.flatnonzero(binned.width > 0)[0]
        assert binned.lower[first] == limit["faint"].value
        truth = case.mean_in_bins(np.array([binned.lower[first], binned.upper[first]]))
        assert binned.phi[first] == pytest.approx(truth[0], abs=3.5 * binned.error[first])


def test_estimators_that_would_be_biased_are_left_out():
    sample = uniform(Fields).sample()
    with pytest.raises(NotDefinedError, match="several fields"):
        swml_lf(sample, np.linspace(7, 9, 5))
    found = selection_function.analyse(sample, SelectionFunctionSettings()).summary
    assert "several fields" in found["selection_function"]["left_out"].value


def test_the_selection_function_holds_under_a_second_faint_limit():
    sample, edges = uniform(TwoBands, 10).sample(), np.linspace(0.02, 0.16, 8)
    z = np.linspace(edges[:-1], edges[1:], 200)
    density = stepwise_selection(sample)(z.ravel()).reshape(z.shape)
    expected = np.trapezoid(density * sample.selection.volume_element(z), z, axis=0)
    assert np.histogram(sample.redshift, edges)[0] == pytest.approx(expected, rel=0.06)


@pytest.mark.parametrize("kind", [Fields, Masses])
def test_jswml_finds_no_evolution_where_there_is_none(kind):
    case = uniform(kind, 6)
    found = dict(
        leaves(jswml.estimate(case.sample(), JswmlSettings(Q_cells=9, models=["schechter"])))
    )
    knee = ("M_star", -2.5 * case.log_star) if kind is Fields else ("log_x_star", case.log_star)
    truths = {
        "lf_redshift.P": 0,
        "lf_redshift.Q": 0,
        "schechter.alpha": -1.3,
        f"schechter.{knee[0]}": knee[1],
    }
    for name, truth in truths.items():
        assert abs(found[f"jswml.{name}"].value - truth) < 3.5 * found[f"jswml.{name}"].error, name
    assert ("jswml.mean_probability.left_out" in found) == (kind is Fields)


@pytest.mark.parametrize("radial", ["selection_function", "jswml", "observed"])
@pytest.mark.parametrize("label", ["three fields", "detection map", "850 µm"])
def test_randoms_follow_the_selection(label, radial):
    sample = uniform(CASES[label], 4).sample()
    settings = ClusteringSettings(radial=radial)
    _, galaxies, randoms = prepare(sample, None, ClusteringSample(), settings, seed=1)
    bins = np.quantile(galaxies.distance, np.linspace(0, 1, 7)), [0, 10, 18, 50, 70]
    seen, drawn = (np.histogram2d(each.distance, each.ra, bins)[0] for each in (galaxies, randoms))
    expected = drawn * len(galaxies) / len(randoms)
    assert np.all(np.abs(seen - expected) < 5 * np.sqrt(expected + 1) + 0.03 * expected)
