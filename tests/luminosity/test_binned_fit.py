import numpy as np
import pytest
from scipy.integrate import quad

from phistar.errors import FitError
from phistar.luminosity.binned import BinnedLF
from phistar.luminosity.binned_fit import fit_binned
from phistar.luminosity.jswml.smoothed import smoothed_lf
from phistar.models.standard import DoubleSchechter, Schechter
from phistar.statistics.estimate import Estimate

EDGES = np.linspace(5.5, 9.3, 20)


def binned(*components, count=100):
    """Exact bin averages of Schechter functions (φ*, α) with log L* = 8.3, and 5% errors."""

    def per_luminosity(ratio):
        return sum(amplitude * ratio**alpha for amplitude, alpha in components) * np.exp(-ratio)

    bounds = 10 ** (np.column_stack([EDGES[:-1], EDGES[1:]]) - 8.3)
    phi = np.array([quad(per_luminosity, *pair)[0] for pair in bounds]) / np.diff(EDGES)
    estimate = Estimate(phi, {"poisson": np.diag(0.05 * phi)})
    return BinnedLF(EDGES[:-1], EDGES[1:], np.full(len(phi), count), estimate, np.nan * phi)


def test_wide_bins_do_not_bias_the_fit():
    lf = binned((0.01, -1.23))
    fit = fit_binned(lf, Schechter.guesses(7.5)[0])
    np.testing.assert_allclose(fit.model.vector, [-2, 8.3, -1.23], atol=1e-6)
    # Raising φ by 1% everywhere moves the amplitude alone.
    np.testing.assert_allclose(fit.response @ (0.01 * lf.phi), [0.01 / np.log(10), 0, 0], atol=1e-7)


def test_a_double_schechter_function_is_recovered():
    lf = binned((0.01, -0.4), (0.001, -1.6))
    fit = fit_binned(lf, DoubleSchechter.guesses(8.0)[0])
    np.testing.assert_allclose(fit.model.vector, [-2, 8.3, -0.4, -1, -1.6], atol=1e-5)
    assert fit_binned(lf, Schechter.guesses(8.0)[0]).chi2 > 100


def test_fits_that_the_data_do_not_determine_are_refused():
    lf = binned((0.01, -1.23))
    with pytest.raises(FitError, match="does not determine"):
        fit_binned(lf, DoubleSchechter.guesses(8.0)[0])
    with pytest.raises(FitError, match="there are 0"):
        fit_binned(binned((0.01, -1.23), count=2), Schechter.guesses(8.0)[0])


def test_smoothing_equals_a_direct_sum_and_keeps_a_flat_function_flat():
    rng = np.random.default_rng(0)
    x, density = rng.uniform(6, 9, 20000), rng.uniform(0.5, 1.5, 20000)
    smoothed = smoothed_lf(x, density, (6, 9))
    points, width = np.linspace(7, 8, 7), smoothed.bandwidth
    direct = np.exp(-0.5 * ((points[:, None] - x) / width) ** 2) @ density
    np.testing.assert_allclose(smoothed(points), direct / width / np.sqrt(2 * np.pi), rtol=1e-4)
    np.testing.assert_allclose(smoothed(np.array([6, 9])), 20000 / 3, rtol=0.08)
    np.testing.assert_allclose(smoothed.integral(0.0, 99.0), density.sum(), rtol=0.01)
