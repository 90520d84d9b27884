import numpy as np
import pytest

from phistar.analyses.bivariate.analysis import estimate
from phistar.bivariate import fit_bivariate, gehan_test, kaplan_meier, measured
from phistar.errors import PhistarError
from phistar.survey import describe, select
from phistar.validation.bivariate_mocks import fit_mocks

BIVARIATE = {
    "pairs": {"p": {"x": "X", "y": {"column": "Y", "upper_limit": "L"}}},
    "bootstrap": {"replicates": 60},
}


def thinned(seed, size=4000):
    """ρ = 0.6, with most of the ordinary x left out and weights that undo that."""
    rng = np.random.default_rng(seed)
    x, y = rng.multivariate_normal([0, 0], [[1, 0.6], [0.6, 1]], size).T
    weight = np.where(np.abs(x) < 1, 8.0, 1.0)
    kept = rng.random(size) * weight < 1
    table = {"X": np.exp(x), "Y": np.exp(np.maximum(y, -0.8)), "L": y < -0.8, "W": weight}
    return {name: values[kept] for name, values in table.items()}


def analysed(table, **keys):
    survey = describe(analyses={"bivariate": BIVARIATE}, **keys)
    rows = select(table, survey).rows
    return estimate(rows, survey.analyses.bivariate, seed=1)["bivariate"]["p"]


def test_a_survey_files_weights_give_the_truth():
    weighted, plain = analysed(thinned(1), columns={"weight": "W"}), analysed(thinned(1))
    assert abs(weighted["rho"].value - 0.6) < 3 * weighted["rho"].error
    assert plain["rho"].value > 0.6 + 5 * plain["rho"].error
    assert weighted["copulas"]["gaussian"]["p_value"].value > 0.01


def test_whole_weights_equal_repeated_rows():
    table = thinned(2)
    repeated = {name: np.repeat(values, table["W"].astype(int)) for name, values in table.items()}

    def pair(rows, weight):
        return measured(rows["X"], weight=weight), measured(
            rows["Y"], upper_limit=rows["L"], weight=weight
        )

    weighted, plain = pair(table, table["W"]), pair(repeated, 1)
    assert fit_bivariate(*weighted).model.rho == pytest.approx(
        fit_bivariate(*plain).model.rho, abs=2e-3
    )
    assert kaplan_meier(weighted[1]).cdf == pytest.approx(kaplan_meier(plain[1]).cdf)


def test_the_scale_of_the_weights_adds_no_evidence():
    table = thinned(3)
    fits = [
        fit_bivariate(*(measured(table[name], weight=factor * table["W"]) for name in "XY"))
        for factor in (1, 100)
    ]
    assert fits[0].aic == pytest.approx(fits[1].aic)


def test_weighted_errors_match_the_scatter():
    tables = (thinned(seed, 1000) for seed in range(600))
    data = [measured(each["Y"], upper_limit=each["L"], weight=each["W"]) for each in tables]
    at_one = [
        (np.interp(1, each.value, each.cdf), np.interp(1, each.value, each.cdf_error))
        for each in map(kaplan_meier, data)
    ]
    value, error = np.transpose(at_one)
    assert value.mean() == pytest.approx(0.5, abs=0.01)
    assert value.std() == pytest.approx(error.mean(), rel=0.1)
    assert np.std(
        [gehan_test(*two).z for two in zip(data[::2], data[1::2], strict=True)]
    ) == pytest.approx(1, abs=0.12)


def test_faulty_weights_are_refused_and_rows_without_one_are_cut():
    table = thinned(4)
    with pytest.raises(PhistarError, match="'WEIGHT' is not there"):
        analysed(table, columns={"weight": "WEIGHT"})
    with pytest.raises(PhistarError, match="different weights"):
        fit_bivariate(measured(table["X"], weight=table["W"]), measured(table["Y"]))
    table["W"][:5] = 0
    assert analysed(table, columns={"weight": "W"})["count"].value == len(table["W"]) - 5


def test_mocks_have_the_real_weights():
    survey, table = describe(analyses={"bivariate": BIVARIATE}, columns={"weight": "W"}), thinned(5)
    mocks = fit_mocks(select(table, survey).rows, survey.analyses.bivariate)
    found = estimate(mocks.draw(np.random.default_rng(1)), mocks.settings, seed=1)["bivariate"]["p"]
    assert found["rho"].error > 0.7 * analysed(table, columns={"weight": "W"})["rho"].error
