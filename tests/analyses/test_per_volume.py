"""A pair `per_volume`, from the survey file to its tables and figure."""

import numpy as np
import pytest
from tests.studies.per_volume import FIELDS, MEAN, PER_VOLUME, SPREAD, VOLUME, Field

from helpers import bundled_survey, require_data
from phistar.analyses.bivariate import estimate
from phistar.analyses.bivariate.columns import read_pair
from phistar.analyses.bivariate.figures import rows_where
from phistar.analyses.bivariate.fits import bootstrap_pair, fit_pair, with_replicates
from phistar.analyses.bivariate.per_volume import per_volume
from phistar.analyses.bivariate.per_volume_figure import function_of_y, per_volume_figure
from phistar.errors import Notice, PhistarError
from phistar.io.tables import read_catalogue
from phistar.papers.hrs.archive import assemble
from phistar.papers.hrs.submillimetre import submillimetre_figure, submillimetre_table
from phistar.papers.iifscz.iras_2mrs import match_iras_to_2mrs
from phistar.results import Measurement, Origin, leaves
from phistar.settings.bivariate import BivariateBootstrap
from phistar.survey import describe, select, select_population
from phistar.validation.bivariate_mocks import fit_mocks


def analysed(rows, sample, settings, name="pair"):
    settings, few = (
        settings.model_copy(update={"compare": False}),
        BivariateBootstrap(replicates=15),
    )
    problem = read_pair(rows, settings.pairs[name], settings, sample)
    best = fit_pair(problem)
    fits = with_replicates(
        problem, best, [bootstrap_pair(problem, best, range(15), few, seed=1)], few
    )
    return per_volume(problem, problem.pair, sample, fits.select(lambda each: each.psi))


def simulated(field, **pair):
    survey = describe(**field.keys(10, **pair))
    found = select(field.catalogue(np.random.default_rng(1)), survey)
    return found.rows, found.sample, survey.analyses.bivariate


def public(name, joined):
    survey = bundled_survey(name)
    require_data(*survey.paths())
    return survey, joined(
        **{key: read_catalogue(path) for key, path in survey.archive.files.items()}
    )


@pytest.mark.parametrize("name", list(FIELDS)[:-1])
def test_each_kind_of_survey_gives_the_truth(name):
    found = FIELDS[name].analyse(1, replicates=15)
    for path, value in FIELDS[name].truth.items():
        assert abs(found[path].value - value) < 3.5 * found[path].error < 0.6 * abs(value)


def test_the_tables_hold_the_true_functions_with_half_of_y_as_limits():
    field = Field(upper_limits=0.5, count=30_000)
    tables, summary = analysed(*simulated(field, x_bins=[8.5, 9.5, 11.5]))
    x, y, _ = field.true_values(np.random.default_rng(2), 2_000_000)
    functions, each = tables["functions"].arrays, field.count / VOLUME / len(x)
    for low, high in [(8.5, 11.5), (9.5, 11.5)]:
        rows = rows_where(functions, **function_of_y((low, high)))
        edges = np.append(rows["low"], rows["high"][-1])
        true = each * np.histogram(y[(x > low) & (x < high)], edges)[0] / np.diff(edges)
        is_known = rows["detections"] > 30
        assert is_known.sum() > 4
        for name in ("binned", "model"):
            is_near = np.abs(rows[name] - true) < 4 * rows[f"{name}_error"]
            assert is_near[is_known & (rows["low"] > 8.4)].all()
    of_x = rows_where(tables["curves"].arrays, axis="x")
    peak = field.count / VOLUME / (SPREAD[0] * np.sqrt(2 * np.pi))
    assert np.interp(MEAN[0], of_x["low"], of_x["model"]) == pytest.approx(peak, rel=0.06)
    assert summary["binned"]["density"].value == pytest.approx(
        field.truth[PER_VOLUME + "density"], rel=0.04
    )
    assert (summary["log_x_low"].value, summary["log_x_high"].value) == (8.5, 11.5)
    figure = per_volume_figure(tables, {"x": ("$x", None), "y": ("y", "L☉")}, Origin("gas"))
    assert "−2" in {text.get_text() for text in figure.axes[0].texts}
    assert "8.5 to 11.5" in figure.get_label()


def test_the_cut_where_a_sample_is_complete_leaves_the_rest_unchanged():
    x = {"column": "x", "log": True, "complete_above": 9}
    found = Field(count=20_000).analyse(1, replicates=10, x=x, x_bins=None)
    assert found[PER_VOLUME + "log_x_low"].value == 9
    assert found[PER_VOLUME + "count"].value < found["bivariate.pair.count"].value
    assert found[PER_VOLUME + "rho"].value == pytest.approx(0.8, abs=0.03)


@pytest.mark.system
def test_marginals_that_are_not_named_are_chosen_and_a_poor_one_gets_a_notice():
    steep = Field(alpha=-1.3, count=40_000, marginals=(None, None))
    for field, family in ((steep, "schechter"), (Field(marginals=(None, None)), "lognormal")):
        rows, sample, settings = simulated(field)
        assert read_pair(rows, settings.pairs["pair"], settings, sample).families == (
            family,
            "lognormal",
        )
    with pytest.warns(Notice, match="times the binned"):
        analysed(*simulated(steep, x={"column": "x", "log": True, "marginal": "exponential"}))


def test_galaxies_without_a_value_get_a_notice():
    rows, sample, settings = simulated(Field())
    rows = rows.with_columns({"y": np.where(np.arange(len(rows)) % 5, rows.numbers("y"), np.nan)})
    with pytest.warns(Notice, match="20% of the sample lack"):
        analysed(rows, sample, settings)


def test_mocks_keep_the_surveys_limits():
    rows, sample, settings = simulated(Field("xy", error=0.1, lower_limits=0))
    mocks = fit_mocks(rows, settings, sample)
    found = dict(leaves(estimate(mocks.draw(np.random.default_rng(1)), mocks.settings, seed=1)))
    for path, value in mocks.truth.items():
        assert abs(found[path].value - value) < 4 * found[path].error


@pytest.mark.parametrize(
    ("pair", "cause"),
    [
        ({"x": {"column": "x", "selection_limit": 3}}, "leave out selection_limit"),
        ({"per_volume": False, "bin_width": 0.5}, "bin_width needs"),
        ({"per_volume": False, "x": {"column": "x", "complete_above": 3}}, "complete_above needs"),
        ({"x_bins": [1e9, 1e10]}, "values of log₁₀ x"),
        ({"x_bins": [1, 2]}, "hold no galaxy"),
        ({"x_bins": [7, 10]}, r"complete only above log₁₀ x = 8\.30"),
    ],
)
def test_keys_that_cannot_be_honoured_are_refused(pair, cause):
    with pytest.raises(PhistarError, match=cause):
        analysed(*simulated(Field(), **pair))


def test_a_survey_without_limits_has_no_volume():
    with pytest.raises(PhistarError, match="per_volume needs the survey's limits"):
        describe(analyses=Field().keys()["analyses"])


def test_iras_under_both_limits_has_the_independent_values():
    """Those were computed without the PSCz mask, in bins of 0.5 dex from log L = 9.5."""
    survey, columns = public("iras_2mrs", match_iras_to_2mrs)
    footprint = survey.footprint.model_copy(update={"hole_files": []})
    found = select(columns, survey.model_copy(update={"footprint": footprint}))
    tables, _ = analysed(found.rows, found.sample, survey.analyses.bivariate, "ks_60")
    whole = function_of_y(tables["functions"].notes["log_x_range"])
    rows = rows_where(tables["functions"].arrays, **whole)
    wanted = (rows["low"] >= 9.5) & (rows["high"] <= 11.5)
    binned, model = (
        np.log10(rows[name][wanted].reshape(4, 2).mean(axis=1)) for name in ("binned", "model")
    )
    assert binned == pytest.approx([-2.415, -3.070, -4.004, -4.957], abs=0.005)
    assert model == pytest.approx(binned, abs=0.15)


def test_the_hrs_gives_its_submillimetre_functions():
    survey, columns = public("hrs", assemble)
    found = select(columns, survey)
    rows, sample = select_population(found.rows, found.sample, **survey.choice_of("late"))
    tables, summary = analysed(rows, sample, survey.analyses_of("late").bivariate, "k_250")
    assert summary["rho"].value == pytest.approx(0.852, abs=0.001)
    far = np.minimum(25, rows.numbers("distance") * 10 ** (0.2 * (12 - rows.numbers("K"))))
    volume = 4538.8 * (far**3 - 15**3) / (25**3 - 15**3)
    counted = np.sum(rows.numbers("L_250") / volume)
    assert summary["binned"]["density"].value == pytest.approx(counted, rel=0.005)
    assert summary["density"].value == pytest.approx(counted, rel=0.2)
    # The volume's cosmic variance is in the density's error, and apart from those of the bins.
    assumed, bins = tables["functions"].notes["assumed_cosmic_variance"], tables["functions"].arrays
    assert summary["density"].error / summary["density"].value > assumed > 0.5
    assert (bins["binned_error"] < 0.3 * bins["binned"]).any()
    table = submillimetre_table({250: tables}, Measurement(6.4, 0.4))
    assert table.arrays["model_in_field"] * 6.4 == pytest.approx(table.arrays["model"])
    figure = submillimetre_figure({250: tables}, Measurement(6.4, 0.4), Origin("hrs"))
    assert "6.4 ± 0.4" in figure.get_label()
