from dataclasses import replace

import numpy as np
import pytest
from tests.studies.luminosity import SCENARIOS
from tests.studies.luminosity_mocks import Mock

from phistar.analyses.density_evolution import analysis as density_evolution
from phistar.analyses.luminosity_function import analysis as luminosity_function
from phistar.analyses.luminosity_function.fit import fit_within_cuts
from phistar.analyses.luminosity_function.photometric_redshifts import compare_with_poisson, realise
from phistar.analyses.selection_function import analysis as selection_function
from phistar.errors import Notice, PhistarError
from phistar.io.catalogue import Catalogue
from phistar.luminosity import Schechter, fit_sty, jswml_lf, swml_lf, vmax_lf
from phistar.results import leaves
from phistar.settings.luminosity import (
    DensityEvolutionSettings,
    LuminosityFunctionSettings,
    SelectionFunctionSettings,
)
from phistar.survey import Evolution, select_population

MOCK = Mock(limits=(13, 17.5), completeness=lambda m: np.interp(m, [16, 17.5], [1, 0.5]))
SETTINGS = LuminosityFunctionSettings(range=(-24, -15), solar_magnitude=4.65)


@pytest.fixture(scope="module")
def sample():
    return MOCK.sample(completeness={"cap": 1.9})


@pytest.fixture(scope="module")
def analysis(sample):
    return luminosity_function.analyse(sample, SETTINGS)


@pytest.mark.parametrize("estimator", ["1/Vmax", "SWML", "JSWML"])
def test_each_binned_estimator_gives_the_input_in_every_bin(analysis, estimator):
    table = analysis.tables["binned"].to_astropy()
    rows = table[(table["estimator"] == estimator) & (table["count"] > 0)]
    assert (rows["M_min"][0], rows["M_max"][-1]) == pytest.approx((-23, -15), abs=0.3)
    truth = 0.4 * MOCK.mean_in_bins(-0.4 * rows["M_max"].value, -0.4 * rows["M_min"].value)
    # In the logarithm, since a bin of few galaxies that is low has too small an error as well.
    pulls = np.log(rows["phi"].value / truth) * rows["phi"].value / rows["phi_error"].value
    assert np.abs(pulls).max() < 3.5
    assert np.mean(pulls**2) < 2


def swml_with_the_fitted_shape(sample, edges):
    return swml_lf(sample, edges, within=fit_sty(sample, Schechter).model)


@pytest.mark.parametrize("estimator", [vmax_lf, swml_with_the_fitted_shape, jswml_lf])
def test_bins_at_the_limits_of_the_survey_are_unbiased(estimator):
    """The flux limits cut through the first and the last bin."""
    mock, edges = Mock(limits=(15, 16.5), redshift=(0.045, 0.07)), np.linspace(7.55, 8.75, 7)
    found = [estimator(mock.sample(seed), edges) for seed in range(40)]
    assert found[0].lower[0] > edges[0] and found[0].upper[-1] < edges[-1]
    ratios = np.array([each.phi / mock.mean_in_bins(each.lower, each.upper) for each in found])
    np.testing.assert_array_less(np.abs(ratios.mean(0) - 1), 3.5 * ratios.std(0) / np.sqrt(40))


def test_sty_gives_the_input_parameters_and_luminosity_density(analysis):
    found = analysis.summary["luminosity_function"]["sty"]
    # The density is φ* L* Γ(0.8, 10^−2.24) for the mock's parameters, in solar units.
    inputs = {"alpha": -1.2, "M_star": -20.6, "log_phi_star": -2.699}
    for name, truth in (inputs | {"log_luminosity_density": 7.459}).items():
        assert abs(found[name].value - truth) < 3 * found[name].error < 0.15, name


def test_estimates_in_memory_are_those_of_the_workflow(sample, analysis):
    quick = dict(leaves(luminosity_function.estimate(sample, SETTINGS)))
    assert quick.items() <= dict(leaves(analysis.summary)).items()


def test_each_choice_is_varied(analysis):
    table = analysis.tables["sensitivity"].to_astropy()
    words = " ".join(table["variation"])
    assert all(choice in words for choice in ("z above", "limit", "bins", "no weight cap", "vmax"))
    assert 0 < np.ptp(table["M_star"]) < 0.15


def test_only_photometric_redshifts_are_redrawn(sample, analysis):
    def scatter(photometric):
        realised = [
            realise(
                sample,
                photometric,
                SETTINGS,
                analysis.result.edges,
                sigma=0.02,
                seed=1,
                replicate=n,
            )
            for n in range(5)
        ]
        return compare_with_poisson(analysis.result, np.array(realised))[0].columns["scatter"]

    assert scatter(np.zeros(len(sample), dtype=bool)) == pytest.approx(0)
    assert 0.005 < np.median(scatter(sample.row % 7 == 0)) < 0.1


def test_evolution_is_fitted_in_each_slice_and_cosmology(sample):
    settings = DensityEvolutionSettings(redshift=(0.02, 0.1), slices=[(0.02, 0.2)], other_Om0=[1])
    found = dict(leaves(density_evolution.analyse(sample, settings).summary["density_evolution"]))
    assert found["P"] == found["slices.z0p02_0p1.P"]
    assert found["Om0_1.z0p02_0p2.P"].value != found["slices.z0p02_0p2.P"].value


def test_a_slice_outside_the_survey_is_refused(sample):
    with pytest.raises(PhistarError, match="outside the survey's"):
        selection_function.estimate(sample, SelectionFunctionSettings(redshift=(1, 2)))


def test_jackknife_regions_follow_the_completeness_on_the_sky(sample):
    class Patchy(type(sample.selection.footprint)):
        def completeness(self, ra, dec):
            return np.where(ra < 30, 1, 0.25)

    boxes = sample.selection.footprint
    footprint = Patchy(area=boxes.area, effective_area=boxes.area, cells=boxes.cells)
    patchy = replace(sample, selection=replace(sample.selection, footprint=footprint))
    kept = patchy.subset((sample.ra < 30) | (sample.row % 4 == 0))
    counts = np.bincount(kept.regions(4))
    assert counts == pytest.approx(counts.mean(), rel=0.1)


@pytest.mark.system
def test_errors_hold_for_clustered_weighted_surveys():
    for name, recovery in SCENARIOS["clustered"].recover(16).items():
        assert abs(recovery.bias_in_errors) < 0.75, name
        assert 0.5 < recovery.scatter_in_errors < 1.55, name


def test_binned_estimators_agree_under_density_evolution(sample):
    settings = SETTINGS.model_copy(update={"P": 4.0})
    moved = sample.with_evolution(Evolution(pivot=0.2))
    binned = luminosity_function.analyse(moved, settings).result.binned
    full = binned["vmax"].count > 50
    for name in ("swml", "jswml"):
        assert np.median(binned[name].phi[full] / binned["vmax"].phi[full]) == pytest.approx(
            1, abs=0.15
        )


@pytest.mark.parametrize("kept", [(-30, -20.1), (-30, -17.6), (-21.6, 0), (-21.6, -18.1)])
@pytest.mark.parametrize("given", [None, (-24, -15)])
def test_the_fit_ends_at_a_cut_in_luminosity(sample, kept, given):
    magnitude = -2.5 * sample.log_luminosity
    part = sample.subset((magnitude > kept[0]) & (magnitude < kept[1]))
    settings = LuminosityFunctionSettings(range=given)
    found = luminosity_function.estimate(part, settings)["luminosity_function"]["sty"]
    for name, truth in (("alpha", -1.2), ("M_star", -20.6), ("log_phi_star", -2.699)):
        assert abs(found[name].value - truth) < 3 * found[name].error < 0.6


def test_jswml_errors_include_the_noise_of_the_density():
    """Close flux limits link the shells weakly, so that noise outweighs the bins' own."""
    narrow, edges = Mock(limits=(16.5, 17.5)), np.array([7.4, 7.6, 8.4, 8.6])
    found = []
    for seed in range(20):
        mock = narrow.sample(seed=seed)
        found.append(jswml_lf(mock, edges, region=mock.regions(16)))
    scatter = np.std([each.phi for each in found], axis=0, ddof=1)
    assert np.all(scatter / np.mean([each.error for each in found], axis=0) < 1.4)
    poisson = np.mean([each.estimate.error_from("poisson") for each in found], axis=0)
    assert np.max(scatter / poisson) > 1.4


def test_even_a_slight_cut_by_a_population_ends_the_range(sample):
    rows = Catalogue.of({"even": np.arange(len(sample)) % 2})
    at = np.sort(-2.5 * sample.log_luminosity)[60]
    part = select_population(rows, sample, where=f"absolute_magnitude > {at}")[1]
    narrowed = fit_within_cuts(part, SETTINGS)[0].range
    assert narrowed == pytest.approx((at, -15), abs=0.02)
    half = select_population(rows, sample, where="even")[1]
    assert fit_within_cuts(half, SETTINGS)[0] == SETTINGS


def test_a_cut_on_the_edge_of_a_default_bin_is_found(sample):
    luminous = sample.subset(sample.log_luminosity > 8)
    faintest = luminous.log_luminosity == luminous.log_luminosity.min()
    on_edge = replace(
        luminous, log_luminosity=np.where(faintest, 8 + 1e-9, luminous.log_luminosity)
    )
    assert fit_within_cuts(on_edge, LuminosityFunctionSettings())[0].range[1] == pytest.approx(-20)


def test_a_fit_to_few_galaxies_gets_a_notice(sample):
    few = sample.subset(np.arange(0, len(sample), len(sample) // 60))
    with pytest.warns(Notice, match="With only 6. galaxies"):
        luminosity_function.analyse(few, LuminosityFunctionSettings())
