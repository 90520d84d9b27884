import numpy as np
import pytest
from scipy.optimize import minimize_scalar
from tests.studies.luminosity_mocks import Mock

from phistar.errors import FitError
from phistar.luminosity.density_evolution import (
    density_contrast,
    fit_density_evolution,
    fit_luminosity_evolution,
)


def test_equals_the_likelihood_integrated_galaxy_by_galaxy():
    sample = Mock(phi_star=2e-4, limits=(15, 17.5), P=2.0).sample()
    z = np.linspace(sample.z_min, sample.z_max, 301)
    element = sample.selection.volume_element(z)

    def cost(exponent):
        total = np.trapezoid((1 + z) ** exponent * element, z, axis=0)
        return -np.log((1 + sample.redshift) ** exponent / total).sum()

    expected = minimize_scalar(cost, (0, 4)).x
    assert fit_density_evolution(sample).value[0] == pytest.approx(expected, abs=0.01)


def test_a_slice_stops_each_integral_at_its_edge():
    fit = fit_density_evolution(Mock(phi_star=0.01, P=3.4).sample().in_redshift_range(0.02, 0.1))
    assert abs(fit.value[0] - 3.4) < 3 * fit.error[0] < 2.5


def test_luminosity_evolution_is_recovered_and_leaves_no_density_evolution():
    mock = Mock(phi_star=0.005, Q=1.5)
    fit = fit_luminosity_evolution(mock.sample())
    assert abs(fit.value[0] - 1.5) < 3 * fit.error[0] < 0.5
    corrected = mock.sample(evolution={"Q": fit.value[0]})
    assert fit_density_evolution(corrected).value[0] == pytest.approx(0, abs=0.01)


def test_contrast_is_one_under_the_true_evolution():
    contrast, error = density_contrast(Mock(P=3.0).sample(), 3.0, np.linspace(0.01, 0.25, 9))
    assert np.abs((contrast - 1) / error).max() < 3


def test_an_empty_slice_is_refused():
    with pytest.raises(FitError, match="cannot measure evolution"):
        fit_density_evolution(Mock(phi_star=1e-4).sample().in_redshift_range(0.01, 0.0101))
