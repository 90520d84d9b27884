"""Lower limits, alone and beside upper limits."""

import numpy as np
import pytest
from scipy import stats

from phistar.bivariate import (
    BivariateModel,
    Lognormal,
    fit_bivariate,
    fit_marginal,
    gehan_test,
    kaplan_meier,
    measured,
)
from phistar.bivariate.fit import COPULAS
from phistar.bivariate.groups import alike_groups
from phistar.bivariate.likelihood import log_likelihood
from phistar.errors import PhistarError
from phistar.simulate.bivariate import mock_pair


def censored(true, rng, *, floor=-0.7, ceiling=0.7):
    low, high = np.exp(rng.normal([[floor], [ceiling]], 0.2, (2, len(true))))
    return measured(true.clip(low, high), upper_limit=true < low, lower_limit=true > high)


def lognormals(rng, count):
    return np.exp(rng.multivariate_normal([0, 0], [[1, 0.7], [0.7, 1]], count).T)


@pytest.mark.parametrize("family", COPULAS)
@pytest.mark.parametrize("sides", ["=>", ">=", ">>", "><", "<>"])
def test_a_term_is_the_integral_of_the_density(family, sides):
    model = BivariateModel(Lognormal(0, 1), Lognormal(0.3, 0.8), COPULAS[family].near(0.4))
    axes, steps = [], []
    for side, value in zip(sides, (1.3, 0.9), strict=True):
        axes.append(measured([value], upper_limit=side == "<", lower_limit=side == ">"))
        offsets = {"=": np.zeros(1), ">": np.arange(0.002, 3, 0.004)}
        offsets["<"] = -offsets[">"]
        width = 1 / (value * np.log(10)) if side == "=" else 0.004
        steps.append((value * 10 ** offsets[side], width))
    (x, x_width), (y, y_width) = steps
    expected = model.density_per_dex(x[:, None], y).sum() * x_width * y_width
    assert np.exp(log_likelihood(model, alike_groups(*axes))) == pytest.approx(expected, rel=1e-3)


def test_a_marginal_is_scipys():
    rng = np.random.default_rng(1)
    data = censored(lognormals(rng, 400)[0], rng)
    logs, is_upper = np.log(data.value), data.is_limit & ~data.is_lower
    peer = stats.CensoredData(logs[~data.is_limit], left=logs[is_upper], right=logs[data.is_lower])
    found = fit_marginal(data, fit_minimum=False).marginal
    assert (found.mu, found.sigma) == pytest.approx(stats.norm.fit(peer), abs=1e-3)


@pytest.mark.parametrize("method", ["joint", "two_step"])
def test_both_kinds_in_both_columns_give_the_truth_and_so_do_their_mocks(method):
    rng = np.random.default_rng(2)
    x, y = (censored(each, rng) for each in lognormals(rng, 6000))
    model = fit_bivariate(x, y, method=method, fit_minimum=False).model
    assert (model.rho, model.y.sigma) == pytest.approx((0.7, 1), abs=0.03)
    mock = mock_pair(model, x, y, rng)
    assert mock[1].is_lower.mean() == pytest.approx(y.is_lower.mean(), abs=0.02)
    assert fit_bivariate(*mock, fit_minimum=False).model.rho == pytest.approx(model.rho, abs=0.03)


def test_a_curve_with_lower_limits_is_scipys():
    rng = np.random.default_rng(3)
    data = censored(lognormals(rng, 300)[0], rng, floor=-20, ceiling=0.3)
    steps = kaplan_meier(data)
    peer = stats.ecdf(stats.CensoredData.right_censored(data.value, data.is_lower)).cdf
    assert steps.cdf == pytest.approx(peer.evaluate(steps.value), abs=1e-6)
    above = peer.confidence_interval(0.6827).high.evaluate(steps.value)
    assert steps.cdf + steps.cdf_error == pytest.approx(above, abs=1e-4)


def test_a_censored_median_covers_the_truth():
    rng = np.random.default_rng(4)
    found = np.array(
        [kaplan_meier(censored(lognormals(rng, 150)[0], rng)).quantile() for _ in range(400)]
    )
    assert np.mean((found[:, 1] < 1) & (found[:, 2] > 1)) == pytest.approx(0.68, abs=0.06)


def test_a_median_among_the_limits_is_not_given():
    data = measured(np.arange(1, 21), upper_limit=np.arange(20) < 14)
    assert np.isnan(kaplan_meier(data).quantile()).all()


def test_gehans_z_is_that_of_every_pair():
    rng = np.random.default_rng(5)
    true = lognormals(rng, 120)[0].round(1) + 0.1
    side = rng.choice([-1, 0, 0, 1], 120)
    data = measured(true, upper_limit=side < 0, lower_limit=side > 0)
    low = np.where(side < 0, -np.inf, true + 1e-9 * (side > 0))
    high = np.where(side > 0, np.inf, true - 1e-9 * (side < 0))
    score = (low[:, None] > high).sum(axis=1) - (high[:, None] < low).sum(axis=1)
    expected = score[:50].sum() / np.sqrt(50 * 70 * (score @ score) / (120 * 119))
    found = gehan_test(data.subset(np.arange(50)), data.subset(np.arange(50, 120)))
    assert found.z == pytest.approx(expected)


def test_a_value_is_not_both_kinds_of_limit():
    with pytest.raises(PhistarError, match="both an upper and a lower"):
        measured([1, 2], upper_limit=[1, 0], lower_limit=[1, 1])
