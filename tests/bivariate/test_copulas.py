"""Each copula against pyvinecopulib, SciPy, and its own derivatives."""

import numpy as np
import pytest
from scipy import special, stats

from phistar.bivariate import Clayton, Frank, Gaussian, Gumbel, Student

COPULAS = [
    Gaussian(0.93),
    Gaussian(-0.6),
    Student(0.8, 3.0),
    Student(-0.3, 17.0),
    Clayton(2.5),
    Gumbel(2.8),
    Frank(9.0),
    Frank(-4.0),
]
X, Y = np.random.default_rng(1).normal(size=(2, 200))


@pytest.mark.parametrize("copula", COPULAS, ids=repr)
def test_agrees_with_pyvinecopulib(copula):
    peer = pytest.importorskip("pyvinecopulib")
    parameters = np.array(list(vars(copula).values()))[:, None]
    oracle = peer.Bicop(getattr(peer.BicopFamily, copula.family), parameters=parameters)
    uniform = special.ndtr(np.column_stack([X, Y]))
    close = {"rel": 2e-4, "abs": 1e-9}
    assert np.exp(copula.log_density(X, Y)) == pytest.approx(oracle.pdf(uniform), **close)
    assert np.exp(copula.log_conditional(X, Y)) == pytest.approx(oracle.hfunc1(uniform), **close)
    assert np.exp(copula.log_cdf(X, Y)) == pytest.approx(oracle.cdf(uniform), abs=1e-5)
    assert copula.tau == pytest.approx(oracle.tau, abs=1e-4)


@pytest.mark.parametrize("copula", [*COPULAS, Student(0.5, 2.0), Student(0.7, 4.6)], ids=repr)
def test_cdf_and_survival_are_integrals_of_the_conditional(copula):
    nodes, weights = np.polynomial.legendre.leggauss(200)

    def integral(low, high, y):
        x = low + (high - low) * (nodes + 1) / 2
        return (
            (high - low) / 2 * weights @ (stats.norm.pdf(x) * np.exp(copula.log_conditional(x, y)))
        )

    for x, y in [(-3.0, -2.5), (-2.0, 0.5), (0.3, -0.3), (1.0, 1.0), (2.0, -1.0)]:
        assert np.exp(copula.log_cdf(x, y)) == pytest.approx(integral(-9, x, y), rel=1e-4)
        above = stats.norm.sf(x) - integral(x, 9, y)
        assert np.exp(copula.log_survival(x, y)) == pytest.approx(above, rel=1e-3, abs=1e-9)


@pytest.mark.parametrize("rho", [-0.999, -0.5, 0.0, 0.9, 0.999])
def test_gaussian_cdf_agrees_with_scipy(rho):
    expected = stats.multivariate_normal(cov=[[1, rho], [rho, 1]]).cdf(np.column_stack([X, Y]))
    assert np.exp(Gaussian(rho).log_cdf(X, Y)) == pytest.approx(expected, abs=1e-7)


@pytest.mark.parametrize("nu", [2.0, 3.3, 40.0, 100.0])
def test_student_density_holds_far_into_the_tails(nu):
    x = np.linspace(-7.7, 7.7, 41)
    y = 0.9 * x[::-1] + 0.1
    variates = np.column_stack(
        [-np.sign(z) * stats.t.ppf(stats.norm.sf(abs(z)), nu) for z in (x, y)]
    )
    joint = stats.multivariate_t(shape=[[1, 0.6], [0.6, 1]], df=nu).logpdf(variates)
    expected = joint - stats.t.logpdf(variates, nu).sum(axis=1)
    assert Student(0.6, nu).log_density(x, y) == pytest.approx(expected, abs=2e-4)


@pytest.mark.parametrize("copula", COPULAS, ids=repr)
def test_conditional_quantile_inverts_the_conditional(copula):
    y = copula.conditional_quantile(X, special.ndtr(Y))
    assert np.exp(copula.log_conditional(X, y)) == pytest.approx(special.ndtr(Y), abs=1e-6)


@pytest.mark.parametrize("copula", COPULAS, ids=repr)
def test_free_parameters_round_trip(copula):
    assert vars(copula.from_free(copula.free)) == pytest.approx(vars(copula))
