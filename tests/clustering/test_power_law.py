"""The model of w_p against direct integration, and the fit against known noise."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.integrate import dblquad
from scipy.spatial.distance import cdist
from scipy.special import beta, eval_legendre, j0

from phistar.clustering import Infall, Separations, Window, bias_ratio, fit_power_law
from phistar.clustering.bias import bias_line
from phistar.errors import FitError, PhistarError
from phistar.resampling import jackknife_covariance
from phistar.statistics.cosmic_variance import WIDTHS, amplitudes, gaussians
from phistar.statistics.estimate import Estimate

EDGES = np.geomspace(2, 13, 7)
WINDOW = Window(EDGES[:-1], EDGES[1:], 30.0, infall=None)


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
    cut = Window(rp, rp, 40.0, infall=None).wp(3.5, 1.8)
    assert 1 - cut / whole == pytest.approx([0.06, 0.27], abs=0.005)


def test_the_model_and_its_errors_do_not_depend_on_the_unit_of_distance():
    points = np.random.default_rng(1).uniform(0, 200, (20_000, 3))
    weight, region = np.ones(len(points)), (points[:, 0] // 50).astype(int)
    in_h, in_mpc = (Separations.among(points / h, weight, region, H0=100 * h) for h in (1, 0.7))
    first = Window(EDGES[:-1], EDGES[1:], 30, in_h, Infall(0.45))
    second = Window(EDGES[:-1] / 0.7, EDGES[1:] / 0.7, 30 / 0.7, in_mpc)
    assert second.infall == Infall(0.45, H0=70)
    assert 0.7 * second.wp(5 / 0.7, 1.8) == pytest.approx(first.wp(5, 1.8))
    modes = first.cosmic_modes(5, 1.8)
    assert 0.7 * second.cosmic_modes(5 / 0.7, 1.8) == pytest.approx(modes, abs=1e-6)


def test_the_integral_constraint_of_a_sphere():
    """Its pairs are spread as 3x² − 9x³/4 + 3x⁵/16, with x the separation over the radius."""
    points = np.random.default_rng(1).uniform(-25, 25, (60_000, 3))
    points = points[np.linalg.norm(points, axis=1) < 25]
    # With a region for each point, every pair lies across two.
    separations = Separations.among(points, np.ones(len(points)), np.arange(len(points)))
    window = Window(EDGES[:-1], EDGES[1:], 30.0, separations, None)
    x = np.linspace(0, 2, 2001)
    xi = gaussians(25 * x) @ amplitudes(4, 1.8)
    mean = np.trapezoid(xi * (3 * x**2 - 9 * x**3 / 4 + 3 * x**5 / 16), x)
    assert window.constraint(4, 1.8) == pytest.approx(mean, rel=0.02)
    assert separations.cosmic_variance(amplitudes(4, 1.8)) == pytest.approx(mean, rel=0.02)
    measured = (WINDOW.wp(4, 1.8) - 60 * mean - 2 * mean * window.response(4, 1.8)) / (1 + mean)
    assert window.wp(4, 1.8) == pytest.approx(measured, abs=0.15)
    # The cosmic variance of so small a sphere would leave γ undetermined.
    window = replace(
        window, separations=replace(separations, across_regions=0 * separations.across_regions)
    )
    fit = fit_power_law(noisy(window.wp(4, 1.8), np.random.default_rng(1), share=1e-4), window)
    assert (fit.r0, fit.gamma) == pytest.approx((4, 1.8), rel=0.01)


def distant_cube(side, count):
    return np.random.default_rng(1).uniform(0, side, (count, 3)) + np.array([0, 0, 1e4])


def all_across(points):
    return Separations.among(points, np.ones(len(points)), np.arange(len(points)))


def test_the_three_point_terms_are_sums_over_triples_of_points():
    rp, pi_max, width = np.array([3.0, 12.0]), 15.0, 10.0
    points = distant_cube(150, 20_000)
    amplitude = 1.0 * (width == WIDTHS)
    pair, third = all_across(points).three_point(rp, pi_max) @ amplitude @ amplitude

    def xi(first, second):
        return np.exp(-cdist(first, second, "sqeuclidean") / (2 * width**2))

    first, others = points[:400], points[400:]
    to_third = xi(first, others)
    mean, rng = to_third.mean(), np.random.default_rng(2)
    for n, radius in enumerate(rp):
        around = radius * np.exp(2j * np.pi * rng.random(400))
        apart = np.column_stack([around.real, around.imag, np.linspace(-pi_max, pi_max, 400)])
        own = np.mean(xi(apart, np.zeros((1, 3))) - mean)
        assert pair[n] == pytest.approx(2 * pi_max * mean * own, rel=0.06)
        shared = np.mean((to_third - mean) * (xi(first + apart, others) - mean))
        assert third[n] == pytest.approx(2 * pi_max * shared, rel=0.06)


def test_pairs_in_one_halo_are_measured_too_high_by_the_variance_of_the_density():
    """They grow as 1 + δ and are divided by (1 + δ)², and the mean of 1 / (1 + δ) is 1 + I."""
    rp = np.array([1e-3, 10])
    window = Window(rp, rp, 20, all_across(distant_cube(100, 20_000)), None)
    true, constraint = Window(rp, rp, 20, infall=None).wp(5, 1.8), window.constraint(5, 1.8)
    assert window.wp(5, 1.8)[0] / true[0] - 1 == pytest.approx(constraint, rel=0.05)
    in_one, in_two = window.response(5, 1.8) / true
    assert in_one == pytest.approx(-1, abs=0.01)
    assert in_two > 0


def test_the_mean_density_moves_a_bias_ratio_by_the_difference_of_the_overdensities():
    """With a linear bias, the pairs cancel, and the measured ratio is b (1 + δ₂) / (1 + δ₁)."""
    window = replace(WINDOW, separations=all_across(distant_cube(400, 20_000)))
    laws = (5, 1.8), (5 * 0.6 ** (2 / 1.8), 1.8)
    first, second = (window.cosmic_modes(*law)[0] / window.wp(*law) for law in laws)
    delta = np.sqrt(window.constraint(*laws[0]))
    assert (first - second) / 2 == pytest.approx(0.6 * delta - delta, rel=0.01)


@pytest.mark.system
def test_errors_and_chi_square_allow_for_a_noisy_covariance():
    rng = np.random.default_rng(1)
    trials = [noisy(WINDOW.wp(4, 1.8), rng, resamples=15) for _ in range(1000)]

    def variance_ratio_and_chi_square(**method):
        fits = [fit_power_law(wp, WINDOW, gamma=1.8, **method) for wp in trials]
        quoted = np.mean([fit.parameters.error[0] ** 2 for fit in fits])
        return np.var([fit.r0 for fit in fits]) / quoted, np.mean([fit.chi_square for fit in fits])

    for weights in ("smooth", "covariance"):
        assert variance_ratio_and_chi_square(weights=weights) == pytest.approx((1, 5), rel=0.15)
    uncorrected = variance_ratio_and_chi_square(weights="covariance", noisy_covariance=False)
    assert np.greater(uncorrected, (2, 7)).all()


def scaling_with(wp, *, common, own):
    """A measurement whose errors are these fractions of it: in all bins at once, and in each."""
    modes = np.vstack([common * wp, np.diag(own * wp)])
    return Estimate(wp, {"resampling": modes}, 48)


def test_the_fit_passes_through_points_that_are_not_quite_a_power_law():
    """Peelle's puzzle: the full covariance would rather lower the curve than let it miss shape."""
    curved = WINDOW.wp(4, 1.8) * [1.1, 0.98, 0.92, 0.92, 0.98, 1.1]
    wp = scaling_with(curved, common=0.15, own=0.03)
    fits = {name: fit_power_law(wp, WINDOW, weights=name) for name in ("diagonal", "covariance")}
    fits["default"] = fit_power_law(wp, WINDOW)
    ratios = {name: WINDOW.wp(fit.r0, fit.gamma) / curved for name, fit in fits.items()}
    assert ratios["covariance"].max() < 0.7
    assert ratios["default"].mean() == pytest.approx(1, abs=0.01)
    assert ratios["diagonal"].mean() == pytest.approx(1, abs=0.01)


def test_smooth_weights_do_not_favour_the_bins_that_scatter_low():
    rng = np.random.default_rng(1)
    draws = WINDOW.wp(4, 1.8) * rng.normal(1, 0.2, (200, 6))
    trials = [scaling_with(wp, common=0, own=0.2) for wp in draws]

    def mean_amplitude(weights):
        fits = [fit_power_law(wp, WINDOW, gamma=1.8, weights=weights) for wp in trials]
        return np.mean([(fit.r0 / 4) ** 1.8 for fit in fits])

    # Each free parameter of the weights costs 2σ² / 6: five for one, and one for the other.
    assert mean_amplitude("diagonal") == pytest.approx(1 - 5 * 0.08 / 6, abs=0.02)
    assert mean_amplitude("smooth") == pytest.approx(1 - 0.08 / 6, abs=0.02)


def test_infall_is_the_projection_of_hamiltons_multipoles():
    x = np.linspace(1e-6, 2, 200_001)
    in_sphere = np.trapezoid((8 * x / 5) ** -1.8 * (3 * x**2 - 9 * x**3 / 4 + 3 * x**5 / 16), x)
    b = 0.45 / np.sqrt(in_sphere)  # β
    # For a power law, the means of ξ within r are multiples of ξ.
    bar, double_bar = 3 / (3 - 1.8), 5 / (5 - 1.8)
    multipoles = {
        0: 1 + 2 * b / 3 + b**2 / 5,
        2: (4 * b / 3 + 4 * b**2 / 7) * (1 - bar),
        4: 8 * b**2 / 35 * (1 + 2.5 * bar - 3.5 * double_bar),
    }
    rp, pi = np.array([1.0, 5, 15]), np.linspace(0, 20, 20_001)[:, None]
    s = np.hypot(rp, pi)
    xi = (s / 5) ** -1.8 * sum(a * eval_legendre(n, pi / s) for n, a in multipoles.items())
    window = Window(rp, rp, 20)
    assert window.wp(5, 1.8) == pytest.approx(2 * np.trapezoid(xi, pi, axis=0), rel=1e-5)
    assert window.infall.boost(5, 1.8) == pytest.approx(multipoles[0], rel=1e-5)


def test_the_gaussian_covariance_is_that_of_gaussian_fields():
    """The survey is an eighth of a periodic box, and all its pairs lie across regions."""
    rng, cells, cell, width = np.random.default_rng(1), 32, 7.5, 10.0
    rp, pi_max, survey = np.array([2.0, 12.0]), 15.0, np.s_[:16, :16, :16]
    k = 2 * np.pi * np.fft.fftfreq(cells, cell)
    across, along = np.hypot(k[:, None], k)[..., None], k[: cells // 2 + 1]
    power = (2 * np.pi * width**2) ** 1.5 * np.exp(-(across**2 + along**2) * width**2 / 2)
    rings = [j0(across * each) * 2 * pi_max * np.sinc(along * pi_max / np.pi) for each in rp]
    measured = []
    for _ in range(600):
        modes = np.fft.rfftn(rng.normal(size=(cells,) * 3)) * np.sqrt(power / cell**3)
        delta, *around = (np.fft.irfftn(modes * kernel)[survey] for kernel in (1, *rings))
        measured.append([np.mean((delta - delta.mean()) * each) for each in around])

    separations = all_across(distant_cube(120, 20_000))
    covariance = separations.gaussian_covariance(1.0 * (width == WIDTHS), rp, pi_max)
    assert covariance == pytest.approx(np.cov(np.transpose(measured)), rel=0.2)


def test_cosmic_variance_is_kept_apart_and_needs_pairs_across_regions():
    points = np.random.default_rng(1).uniform(0, 100, (20_000, 3))

    def fit(region):
        window = Window(
            EDGES[:-1], EDGES[1:], 30, Separations.among(points, np.ones(20_000), region)
        )
        return fit_power_law(noisy(window.wp(4, 1.8), np.random.default_rng(1)), window).parameters

    whole, divided = fit(np.zeros(20_000)), fit(points[:, 0] // 10)
    assert whole.error_from("cosmic_variance") == pytest.approx([0, 0])
    assert divided.sampling_error == pytest.approx(whole.error)
    assert (divided.error_from("cosmic_variance") > whole.error).all()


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
        (WINDOW.wp(4, 6.0), 25, None, "γ ≥ 4, which is implausible"),
        (WINDOW.wp(4, 0.8), 25, None, "γ ≤ 1, which is implausible"),
        (WINDOW.wp(4, 1.8), 7, None, "7 resamples"),
    ],
)
def test_what_cannot_be_fitted_is_refused(wp, resamples, gamma, cause):
    with pytest.raises(FitError, match=cause):
        fit_power_law(noisy(wp, np.random.default_rng(1), resamples=resamples), WINDOW, gamma=gamma)


@pytest.mark.parametrize(
    ("common", "own", "gamma", "name"), [(2.5, 0.1, 1.8, "r0"), (0, 1.8, None, "γ")]
)
def test_a_fit_that_the_data_do_not_determine_is_refused(common, own, gamma, name):
    with pytest.raises(FitError, match=f"leaves {name} undetermined"):
        fit_power_law(scaling_with(WINDOW.wp(4, 1.8), common=common, own=own), WINDOW, gamma=gamma)


def test_unknown_weights_are_refused():
    with pytest.raises(PhistarError, match="Did you mean 'diagonal'"):
        fit_power_law(noisy(WINDOW.wp(4, 1.8), np.random.default_rng(1)), WINDOW, weights="diag")
