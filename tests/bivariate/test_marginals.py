"""The marginal families, their fits, and the estimates that need no model."""

import numpy as np
import pytest
from scipy import optimize, stats

from phistar.bivariate import (
    Exponential,
    Lognormal,
    SchechterMarginal,
    Weibull,
    fit_marginal,
    gehan_test,
    kaplan_meier,
    measured,
)

FAMILIES = [
    (Lognormal(1.0, 0.8, L_min=2.0), stats.lognorm(0.8, 2.0, np.e)),
    (SchechterMarginal(3.0, 1.5, L_min=2.0), stats.gamma(2.5, 2.0, 3.0)),
    (Weibull(3.0, 2.2, L_min=2.0), stats.weibull_min(2.2, 2.0, 3.0)),
    (Exponential(3.0, L_min=2.0), stats.expon(2.0, 3.0)),
]
each_family = pytest.mark.parametrize(
    ("marginal", "oracle"), FAMILIES, ids=[marginal.family for marginal, _ in FAMILIES]
)


def censored(oracle, size, seed=1):
    """A third of the values become limits, at thresholds that differ between galaxies."""
    rng = np.random.default_rng(seed)
    truth, threshold = oracle.rvs(size, rng), oracle.ppf(rng.uniform(0.05, 0.6, size))
    return measured(np.maximum(truth, threshold), upper_limit=truth < threshold)


def as_scipy(data):
    return stats.CensoredData.left_censored(data.value, data.is_limit)


@each_family
def test_distribution_agrees_with_scipy(marginal, oracle):
    score = np.linspace(-5, 9, 29)
    value = np.where(score < 0, oracle.ppf(stats.norm.cdf(score)), oracle.isf(stats.norm.sf(score)))
    assert marginal.value_at(score) == pytest.approx(value)
    assert marginal.score(value) == pytest.approx(score, abs=1e-6)
    assert marginal.cdf(value) == pytest.approx(oracle.cdf(value))
    assert marginal.log_density(value) == pytest.approx(oracle.logpdf(value))
    assert marginal.density_per_dex(np.array([1.0, 2.0])).tolist() == [0, 0]


@pytest.mark.parametrize(("marginal", "oracle"), FAMILIES[:3])
def test_likelihood_fit_agrees_with_scipy(marginal, oracle):
    def optimizer(function, start, args, disp):
        return optimize.fmin(function, start, args, xtol=1e-7, ftol=1e-9, disp=disp)

    data = censored(oracle, 600)
    shape, loc, scale = oracle.args
    theirs = oracle.dist(
        *oracle.dist.fit(as_scipy(data), shape, loc=loc, scale=scale, optimizer=optimizer)
    )
    ours = fit_marginal(data, family=marginal.family)
    assert ours.marginal.cdf(data.value) == pytest.approx(theirs.cdf(data.value), abs=2e-4)
    terms = np.where(data.is_limit, theirs.logcdf(data.value), theirs.logpdf(data.value))
    assert ours.log_likelihood == pytest.approx(terms.sum(), abs=1e-4)


@each_family
@pytest.mark.parametrize("method", ["likelihood", "ecdf"])
def test_fit_recovers_the_distribution(marginal, oracle, method):
    data = censored(oracle, 5000)
    fit = fit_marginal(data, family=marginal.family, method=method)
    assert fit.marginal.cdf(data.value) == pytest.approx(oracle.cdf(data.value), abs=0.025)


def test_minimum_is_flagged_where_the_likelihood_has_no_interior_maximum():
    values = 1 + np.random.default_rng(1).gamma(0.5, size=300)
    fit = fit_marginal(measured(values), family="schechter")
    assert fit.minimum_at_edge
    assert 0.998 * values.min() < fit.marginal.L_min < values.min()


@pytest.mark.parametrize("method", ["likelihood", "ecdf"])
def test_multiplicities_are_repeated_rows(method):
    data = censored(FAMILIES[0][1], 200)
    times = np.random.default_rng(2).integers(0, 4, len(data))
    repeated = data.subset(np.repeat(np.arange(len(data)), times))
    weighted, plain = (fit_marginal(d, method=method) for d in (data.resampled(times), repeated))
    assert vars(weighted.marginal) == pytest.approx(vars(plain.marginal), rel=1e-3)


def test_kaplan_meier_agrees_with_scipy_on_the_mirrored_data():
    data = censored(FAMILIES[0][1], 150)
    data = measured(data.value.round(1), upper_limit=data.is_limit)
    ours = kaplan_meier(data)
    survival = stats.ecdf(stats.CensoredData.right_censored(-data.value, data.is_limit)).sf
    assert ours.cdf == pytest.approx(survival.evaluate(-ours.value - 0.01))
    assert ours.cdf_below == pytest.approx(survival.evaluate(-ours.value))


def test_kaplan_meier_without_limits_is_the_binomial_ecdf():
    steps = kaplan_meier(measured(np.arange(1.0, 21)))
    assert steps.midpoint == pytest.approx((np.arange(20) + 0.5) / 20)
    assert steps.cdf_error == pytest.approx(np.sqrt(steps.cdf * (1 - steps.cdf) / 20), abs=1e-8)


@pytest.mark.parametrize("seed", range(5))
def test_gehan_equals_a_count_over_all_pairs(seed):
    rng = np.random.default_rng(seed)
    value, is_limit = rng.integers(1, 12, 50).astype(float), rng.random(50) < 0.4
    above = (value[:, None] > value) | ((value[:, None] == value) & is_limit)
    above &= ~is_limit[:, None]
    score = above.sum(axis=1) - above.sum(axis=0)
    expected = score[:20].sum() / np.sqrt(20 * 30 * (score**2).sum() / (50 * 49))
    data = measured(value, upper_limit=is_limit)
    first = np.arange(50) < 20
    assert gehan_test(data.subset(first), data.subset(~first)).z == pytest.approx(expected)


def test_rounded_values_do_not_become_a_spike_at_the_minimum():
    values = np.ceil(2 * np.random.default_rng(1).lognormal(0, 1, 1000))
    assert (values == 1).mean() > 0.2
    assert fit_marginal(measured(values)).marginal.sigma == pytest.approx(1, abs=0.15)
