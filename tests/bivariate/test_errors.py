"""Measurement errors are removed from the scatter."""

import numpy as np
import pytest
import pyvinecopulib
from scipy import stats

from phistar.bivariate import BivariateModel, Gaussian, Lognormal, Weibull, fit_bivariate, measured
from phistar.bivariate.goodness import copula_residuals, residual_grid
from phistar.bivariate.groups import alike_groups
from phistar.bivariate.likelihood import log_likelihood
from phistar.errors import PhistarError
from phistar.simulate.bivariate import mock_pair


def observed(scores, rng, error=0.2):
    """Lognormals that are 0.5 dex wide. A fifth of y are upper limits."""
    errors = error * rng.uniform(0.3, 1.7, scores.shape)
    x, y = 10 ** rng.normal(0.5 * scores, errors)
    y = measured(np.maximum(y, 0.35), upper_limit=y < 0.35, error_dex=errors[1])
    return measured(x, error_dex=errors[0]), y


def test_the_likelihood_is_that_of_added_covariances():
    model = BivariateModel(Lognormal(0.2, 1.1), Lognormal(-0.1, 0.7), Gaussian(0.9))
    x, y = measured([2.0], error_dex=0.3), measured([0.6], error_dex=0.1)
    covariance = np.array([[1.1**2, 0.9 * 0.77], [0.9 * 0.77, 0.7**2]])
    covariance += np.diag((np.log(10) * np.array([0.3, 0.1])) ** 2)
    expected = stats.multivariate_normal([0.2, -0.1], covariance).logpdf(np.log([2.0, 0.6]))
    assert log_likelihood(model, alike_groups(x, y)) == pytest.approx(expected - np.log(1.2))


def test_another_marginal_is_convolved():
    rng = np.random.default_rng(1)
    draws = 2 * rng.weibull(1.3, 2_000_000) * np.exp(rng.normal(0, 0.4, 2_000_000))
    blurred, edges = Weibull(2, 1.3).blurred(0.4), np.geomspace(0.1, 12, 61)
    assert blurred.cdf(edges) == pytest.approx(
        np.searchsorted(np.sort(draws), edges) / 2e6, abs=1e-3
    )
    counted = np.histogram(draws, edges)[0] / 2e6 / np.diff(np.log10(edges))
    assert blurred.density_per_dex(np.sqrt(edges[1:] * edges[:-1])) == pytest.approx(
        counted, rel=0.06
    )


@pytest.mark.parametrize("method", ["joint", "two_step"])
def test_the_intrinsic_distribution_comes_back(method):
    rng = np.random.default_rng(2)
    x, y = observed(rng.multivariate_normal([0, 0], [[1, 0.85], [0.85, 1]], 20_000).T, rng)
    model = fit_bivariate(x, y, method=method).model
    assert model.rho == pytest.approx(0.85, abs=0.01)
    assert model.y.sigma == pytest.approx(0.5 * np.log(10), rel=0.02)
    assert fit_bivariate(*mock_pair(model, x, y, rng)).model.rho == pytest.approx(0.85, abs=0.015)
    residuals = copula_residuals(model, x, y, (residual_grid(x), residual_grid(y)))
    assert np.abs(residuals).max() < 0.005


@pytest.mark.parametrize(("family", "theta"), [("gumbel", 2.5), ("frank", 7.93), ("clayton", 3)])
def test_another_copula_loses_most_of_its_attenuation(family, theta):
    """All have τ = 0.6, which errors of 0.4 of the scatter bring down to 0.48."""
    peer = pyvinecopulib.Bicop(
        getattr(pyvinecopulib.BicopFamily, family), parameters=np.array([[theta]], dtype=float)
    )
    x, y = observed(stats.norm.ppf(peer.sample(10_000, seeds=[1]).T), np.random.default_rng(3))
    assert fit_bivariate(x, y, copula=family).model.copula.tau == pytest.approx(0.6, abs=0.035)


def test_only_a_limit_may_lack_its_error():
    assert measured([1, 2], upper_limit=[1, 0], error_dex=[np.nan, 0.1]).error[0] == 0
    with pytest.raises(PhistarError, match=r"error of .* is missing or negative"):
        measured([1, 2], error_dex=[np.nan, 0.1])
