"""A user's pair of columns, from the survey file's block to the summary, tables and mocks."""

import matplotlib
import numpy as np
import pytest
from tests.studies.bivariate import Scenario

from phistar.analyses.bivariate.analysis import estimate
from phistar.analyses.bivariate.columns import read_pair
from phistar.analyses.bivariate.curves import curve_tables
from phistar.analyses.bivariate.figures import density_figure, marginals_figure
from phistar.analyses.bivariate.fits import bootstrap_pair, fit_pair, with_replicates
from phistar.analyses.bivariate.ratio import ratio_distribution
from phistar.analyses.bivariate.summary import ranking_tables, summarise_pair
from phistar.errors import PhistarError
from phistar.figures import save_figure
from phistar.io.catalogue import Catalogue
from phistar.results import Origin, leaves
from phistar.settings.bivariate import BivariateBootstrap
from phistar.settings.survey import describe
from phistar.validation.bivariate_mocks import fit_mocks


def gas_survey(scenario, *, replicates=10, draws=5000, copula="gaussian", **keys):
    columns, pair = {}, {"copula": copula}
    for axis, name, data in zip("xy", ("MHI", "MH2"), scenario.draw(1), strict=True):
        columns |= {name: data.value, f"{name}_LIMIT": data.is_limit.astype(int)}
        pair[axis] = {"column": name, "upper_limit": f"{name}_LIMIT"}
        if data.selection_limit is not None:
            columns[f"{name}_CUT"] = data.selection_limit
            pair[axis]["selection_limit"] = f"{name}_CUT"
    block = {
        "pairs": {"gas": pair},
        "bootstrap": {"replicates": replicates, "draws": draws, "compared": 10},
        **keys,
    }
    return Catalogue(columns), describe(analyses={"bivariate": block}).analyses.bivariate


@pytest.fixture(scope="module")
def analysed():
    rows, settings = gas_survey(Scenario(limits=(0.1, 0.3), size=200), replicates=30)
    rows.columns["MH2"][:5], rows.columns["MH2_LIMIT"][:5] = -99, 0
    pair = settings.pairs["gas"]
    problem = read_pair(rows, pair, settings)
    best = fit_pair(problem)
    # In two batches, as the workflow does it.
    bootstrap = settings.bootstrap
    batches = [bootstrap_pair(problem, best, b, bootstrap, seed=1) for b in ([0], range(1, 30))]
    fits = with_replicates(problem, best, batches, bootstrap)
    ratio, of_ratio = ratio_distribution(problem, fits.select(lambda each: each.psi))
    tables = curve_tables(problem, pair, fits) | {"ratio": ratio}
    return rows, settings, summarise_pair(problem, pair, fits, of_ratio), tables


def test_the_call_in_memory_gives_the_workflows_rho(analysed):
    rows, settings, summary, _ = analysed
    assert summary["count"].value == 195
    assert estimate(rows, settings, seed=1)["bivariate"]["gas"]["rho"] == summary["rho"]


def test_the_true_families_rank_first_and_everything_has_an_error(analysed):
    copulas, marginals = (
        ranking_tables(analysed[2])[name].columns for name in ("copulas", "marginals")
    )
    assert copulas["family"][0] == "gaussian"
    assert list(copulas["delta_aic"]) == sorted(copulas["delta_aic"])
    assert marginals["family"][0] == "lognormal"
    assert len(marginals["family"]) == 16
    for columns in (copulas, marginals):
        for name in (name for name in columns if f"{name}_error" in columns):
            assert (np.isnan(columns[name]) == np.isnan(columns[f"{name}_error"])).all()


def test_the_tables_describe_the_simulated_distribution(analysed):
    tables = analysed[3]
    x, y, psi = (tables["density"].columns[name].reshape(61, 61) for name in ("x", "y", "psi"))
    assert np.trapezoid(np.trapezoid(psi, y), x[:, 0]) == pytest.approx(1, abs=0.03)
    curve = tables["conditional"].columns
    true_median = np.exp(2 + 0.8 * 1.2 / 1.4 * np.log(curve["x"]))
    assert (np.abs(np.log10(curve["median"] / true_median)) < 4 * curve["median_error_dex"]).all()
    assert np.log(curve["high_68"] / curve["median"])[20] == pytest.approx(1.2 * 0.6, rel=0.2)


def test_the_ratio_and_the_medians_are_those_of_the_simulation(analysed):
    tables = analysed[3]
    summary = estimate(*gas_survey(Scenario(limits=(0.1, 0.3), size=2000)), seed=1)["bivariate"][
        "gas"
    ]
    scatter = np.sqrt(1.4**2 + 1.2**2 - 2 * 0.8 * 1.4 * 1.2) / np.log(10)
    for found, true in [
        (summary["ratio"]["log_median"], 2 / np.log(10)),
        (summary["ratio"]["scatter"], scatter),
        (summary["y"]["sample"]["median"], np.exp(2)),
    ]:
        assert abs(found.value - true) < 3.5 * found.error < 0.2 * true
    ratio, medians = tables["ratio"].arrays, tables["medians"].arrays
    assert ratio["per_dex"] @ (ratio["high"] - ratio["low"]) == pytest.approx(1, abs=1e-3)
    known = np.isfinite(medians["y_low"])
    assert known.sum() >= 2
    assert (medians["y_low"] < medians["y"])[known].all()


def test_contours_carry_their_levels(analysed):
    *_, summary, tables = analysed
    axes = density_figure(
        tables, summary["rho"], {"x": ("x", None), "y": ("y", None)}, Origin("gas")
    ).axes
    assert {"0.01", "0.1"} <= {text.get_text() for text in axes[0].texts}


@pytest.mark.parametrize(("replicates", "compared"), [(200, 50), (10, 50), (40, 30), (500, 10)])
def test_the_order_of_work_reaches_each_replicate_once(replicates, compared):
    settings = BivariateBootstrap(replicates=replicates, compared=compared)
    numbers = [settings.replicate_at(place) for place in range(settings.places)]
    assert len(set(numbers)) == len(numbers) and set(range(replicates)) <= set(numbers)
    assert sum(number < compared for number in numbers[:100]) <= 25


def test_a_selection_limit_is_never_ignored():
    rows, settings = gas_survey(Scenario(cut=(True, False), size=1000), method="two_step")
    methods = estimate(rows, settings, seed=1)["bivariate"]["gas"]["methods"]
    assert methods["joint"]["rho"].value > methods["two_step"]["rho"].value + 0.1


def test_errors_are_read_as_the_values_are_written():
    rng = np.random.default_rng(1)
    x = rng.normal(9, 0.5, 100)
    columns = {"X": x, "DEX": np.full(100, 0.1), "LINEAR": 10**x, "E": 10**x * 0.1 * np.log(10)}

    def read(x, y):
        block = describe(
            analyses={"bivariate": {"pairs": {"p": {"x": x, "y": y}}}}
        ).analyses.bivariate
        return read_pair(Catalogue(columns), block.pairs["p"], block)

    found = read({"column": "X", "log": True, "error": "DEX"}, {"column": "LINEAR", "error": "E"})
    assert found.x.error == pytest.approx(0.1 * np.log(10)) == found.y.error
    with pytest.raises(PhistarError, match="more than the scatter"):
        read({"column": "X", "log": True, "error": "E"}, "LINEAR")


def test_labels_stay_text_in_the_figures(analysed, tmp_path):
    *_, summary, tables = analysed
    labels = {"x": (r"$\oops$", None), "y": ("M_H2", "$")}
    settings = matplotlib.rcParams.copy()
    for draw, *arguments in ((density_figure, tables, summary["rho"]), (marginals_figure, tables)):
        save_figure(tmp_path / "figure.png", Origin("gas"), draw, *arguments, labels, Origin("gas"))
        assert r"\$\oops\$" in draw(*arguments, labels, Origin("gas")).axes[0].get_xlabel()
    assert matplotlib.rcParams.copy() == settings


def test_small_replicates_give_the_error_of_the_whole_sample():
    rows, settings = gas_survey(Scenario(size=20_000), replicates=100, draws=500, fit_minimum=False)
    rho = estimate(rows, settings, seed=1)["bivariate"]["gas"]["rho"]
    assert rho.error == pytest.approx((1 - 0.8**2) / np.sqrt(20_000), rel=0.22)


@pytest.mark.parametrize(
    ("scenario", "copula"),
    [
        (Scenario(limits=(0.2, 0.4), size=3000), "gumbel"),
        (Scenario(limits=(0, 0.4), cut=(True, False), size=3000), "gaussian"),
        (Scenario(cut=(True, True), size=3000), "gaussian"),
    ],
)
def test_mocks_have_the_real_limits_and_give_back_their_model(scenario, copula):
    rows, settings = gas_survey(scenario, replicates=20, draws=500, copula=copula)
    mocks = fit_mocks(rows, settings)
    found = dict(leaves(estimate(mocks.draw(np.random.default_rng(1)), mocks.settings, seed=1)))
    share = found["bivariate.gas.y.limits"].value / 3000
    assert share == pytest.approx(scenario.limits[1], abs=0.04)
    assert ("bivariate.gas.rho" in mocks.truth) == (copula == "gaussian")
    for path, value in mocks.truth.items():
        assert abs(found[path].value - value) < 4 * found[path].error


def test_the_misprint_is_no_setting():
    with pytest.raises(PhistarError, match="method"):
        gas_survey(Scenario(), method="misprinted_eq_10")


def test_a_limit_without_a_value_is_refused():
    rows, settings = gas_survey(Scenario(limits=(0.1, 0.3), size=200))
    rows.columns["MH2"][rows.columns["MH2_LIMIT"] == 1] = np.nan
    with pytest.raises(PhistarError, match=r"'MH2' is empty in .* rows that 'MH2_LIMIT' marks"):
        read_pair(rows, settings.pairs["gas"], settings)


def test_logarithms_are_read_if_declared_and_refused_if_not():
    rng = np.random.default_rng(1)
    x, y = 9 + 0.4 * rng.multivariate_normal([0, 0], [[1, 0.6], [0.6, 1]], 200).T
    rows = Catalogue({"X": x, "Y": y, "CUT": y - 1, "lgFRACTION": y - x})

    def read(x, y):
        block = describe(
            analyses={"bivariate": {"pairs": {"p": {"x": x, "y": y}}}}
        ).analyses.bivariate
        return read_pair(rows, block.pairs["p"], block)

    found = read(
        {"column": "X", "log": True, "selection_limit": 7},
        {"column": "Y", "log": True, "selection_limit": "CUT"},
    )
    assert found.x.value == pytest.approx(10**x) and found.x.selection_limit == pytest.approx(1e7)
    assert found.y.selection_limit == pytest.approx(found.y.value / 10)
    assert read({"column": "X", "log": False}, "10 ** Y").x.value == pytest.approx(x)
    for column in ("X", "lgFRACTION"):
        with pytest.raises(PhistarError, match="like a logarithm"):
            read(column, "10 ** Y")
    with pytest.raises(PhistarError, match="no logarithm"):
        read({"column": "10 ** X", "log": True}, "10 ** Y")
