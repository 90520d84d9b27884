"""The model of w_p against direct integration, and the fit against known noise."""

import numpy as np
import pytest
from scipy.integrate import dblquad
from scipy.special import beta

from phistar.clustering import Separations, Window, bias_ratio, fit_power_law
from phistar.clustering.bias import bias_line
from phistar.errors import FitError
from phistar.resampling import jackknife_covariance
from phistar.statistics.cosmic_variance import amplitudes, gaussians
from phistar.statistics.estimate import Estimate

EDGES = np.geomspace(2, 13, 7)
WINDOW = Window(EDGES[:-1], EDGES[1:], 30.0)


def noisy(wp, rng, *, resamples=25, share=0.02):
    """A measurement and its resamples, with the same correlated Gaussian noise in each."""
    lags = np.abs(np.subtract.outer(*2 * [np.arange(len(wp))]))
    covariance = 0.6**lags * np.outer(wp, wp) * share**2
    draws = rng.multivariate_normal(wp, covariance, 1 + resamples)
    return Estimate.from_bootstrap(draws[0], draws[1:], units=resamples)


@pytest.mark.parametrize("gamma", [0.8, 1.8, 2.9])
def test_the_model_is_the_bin_average_of_the_projection(gamma):
    direct = [
        dblquad(lambda pi, rp: 4 * rp * (np.hypot(rp, pi) / 4) ** -gamma, low, high, 0, 30)[0]
        / (high**2 - low**2)
        for low, high in zip(WINDOW.rp_min, WINDOW.rp_max, strict=True)
    ]
    assert WINDOW.wp(4, gamma) == pytest.approx(direct, rel=1e-6)


def test_without_a_cut_the_model_is_equation_27_and_a_cut_at_40_loses_up_to_a_quarter():
    rp = np.array([2.0, 13.0])
    whole = Window(rp, rp).wp(3.5, 1.8)
    assert whole == pytest.approx(rp * (rp / 3.5) ** -1.8 * beta(0.4, 0.5))
    assert 1 - Window(rp, rp, 40.0).wp(3.5, 1.8) / whole == pytest.approx([0.06, 0.27], abs=0.005)


def test_the_integral_constraint_does_not_depend_on_the_unit_of_distance():
    points = np.random.default_rng(1).uniform(0, 200, (20_000, 3))
    weight, region = np.ones(len(points)), (points[:, 0] // 50).astype(int)
    in_h, in_mpc = (Separations.among(points / h, weight, region, H0=100 * h) for h in (1, 0.7))
    assert in_mpc.cosmic_variance(5 / 0.7, 1.8) == pytest.approx(in_h.cosmic_variance(5, 1.8))


def test_the_integral_constraint_of_a_sphere():
    """Its pairs are spread as 3x² − 9x³/4 + 3x⁵/16, with x the separation over the radius."""
    points = np.random.default_rng(1).uniform(-25, 25, (60_000, 3))
    points = points[np.linalg.norm(points, axis=1) < 25]
    # With a region for each point, every pair lies across two.
    separations = Separations.among(points, np.ones(len(points)), np.arange(len(points)))
    window = Window(EDGES[:-1], EDGES[1:], 30.0, separations)
    x = np.linspace(0, 2, 2001)
    xi = gaussians(25 * x) @ amplitudes(4, 1.8)
    mean = np.trapezoid(xi * (3 * x**2 - 9 * x**3 / 4 + 3 * x**5 / 16), x)
    assert 4**1.8 * window.constraint(1.8) == pytest.approx(mean, rel=0.02)
    assert separations.cosmic_variance(4, 1.8) == pytest.approx(mean, rel=0.02)
    measured = (60 + WINDOW.wp(4, 1.8)) / (1 + mean) - 60
    assert window.wp(4, 1.8) == pytest.approx(measured, abs=0.15)
    fit = fit_power_law(noisy(measured, np.random.default_rng(1), share=1e-4), window)
    assert (fit.r0, fit.gamma) == pytest.approx((4, 1.8), rel=0.01)


def test_errors_and_chi_square_allow_for_a_noisy_covariance():
    rng = np.random.default_rng(1)
    trials = [noisy(WINDOW.wp(4, 1.8), rng, resamples=15) for _ in range(500)]

    def variance_ratio_and_chi_square(corrected):
        fits = [fit_power_law(wp, WINDOW, gamma=1.8, noisy_covariance=corrected) for wp in trials]
        quoted = np.mean([fit.parameters.error[0] ** 2 for fit in fits])
        return np.var([fit.r0 for fit in fits]) / quoted, np.mean([fit.chi_square for fit in fits])

    assert variance_ratio_and_chi_square(True) == pytest.approx((1, 5), rel=0.15)
    assert np.greater(variance_ratio_and_chi_square(False), (2, 7)).all()


def test_jackknife_deviations_give_the_jackknife_covariance():
    resamples = np.random.default_rng(1).normal(size=(20, 3))
    covariance = Estimate.from_jackknife(np.zeros(3), resamples).covariance
    assert covariance == pytest.approx(jackknife_covariance(resamples))


def test_shared_noise_cancels_in_a_bias_ratio():
    wp = noisy(WINDOW.wp(4, 1.8), np.random.default_rng(1))
    other = noisy(WINDOW.wp(4, 1.8), np.random.default_rng(2), share=1e-4)
    weaker = Estimate(
        0.64 * wp.value,
        {"resampling": 0.64 * wp.modes["resampling"] + other.modes["resampling"]},
        wp.resamples,
    )
    first, second = (fit_power_law(each, WINDOW, gamma=1.8) for each in (wp, weaker))
    ratio = bias_ratio([(first, second)])
    assert ratio.value == pytest.approx(1.25, rel=1e-3)
    assert ratio.error < first.parameters.error[0] / first.r0 / 20


def test_the_line_of_independent_biases_is_weighted_least_squares():
    position, bias, error = np.array([[-1, 0, 0.5, 1], [0.9, 1, 1.2, 1.1], [0.1, 0.05, 0.2, 0.1]])
    points = [Estimate(bias[[n]], {"resampling": np.diag(error)[:, [n]]}, 4) for n in range(4)]
    expected, covariance = np.polyfit(position, bias, 1, w=1 / error, cov="unscaled")
    line = bias_line(position, points)
    assert line.value == pytest.approx(expected[::-1])
    assert line.covariance == pytest.approx(covariance[::-1, ::-1])


@pytest.mark.parametrize(
    ("wp", "resamples", "gamma", "cause"),
    [
        (-WINDOW.wp(4, 1.8), 25, 1.8, "positive amplitude"),
        (WINDOW.wp(4, 6.0), 25, None, "no best γ"),
        (WINDOW.wp(4, 1.8), 7, None, "7 resamples"),
    ],
)
def test_what_cannot_be_fitted_is_refused(wp, resamples, gamma, cause):
    with pytest.raises(FitError, match=cause):
        fit_power_law(noisy(wp, np.random.default_rng(1), resamples=resamples), WINDOW, gamma=gamma)
