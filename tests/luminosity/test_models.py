import numpy as np
import pytest
from astropy.modeling.powerlaws import Schechter1D
from scipy.special import gamma

from phistar.errors import PhistarError
from phistar.models.standard import MODELS, Saunders, Schechter, model_from_user


def test_schechter_equals_astropys():
    model = model_from_user("schechter", {"alpha": -1.2, "M_star": -20.5, "log_phi_star": -2})
    magnitude = np.linspace(-24, -14, 9)
    expected = Schechter1D(0.01, -20.5, -1.2)(magnitude)
    assert 0.4 * model(-0.4 * magnitude) == pytest.approx(expected)


def test_saunders_equals_the_published_formula():
    luminosity = np.geomspace(1e7, 1e13, 7)
    ratio = luminosity / 10**8.47
    expected = 0.026 * ratio**-0.09 * np.exp(-(np.log10(1 + ratio) ** 2) / (2 * 0.724**2))
    model = Saunders(np.log10(0.026), 8.47, 1.09, 0.724)
    assert model(np.log10(luminosity)) == pytest.approx(expected)


def test_the_other_models_equal_their_published_formulas():
    M, first = np.linspace(-25, -16, 7), {"alpha": -0.4, "M_star": -21, "log_phi_star": -2.4}
    ratio = 10 ** (-0.4 * (M + 21))

    def per_magnitude(name, **more):
        return pytest.approx(0.4 * model_from_user(name, first | more)(-0.4 * M))

    both = Schechter1D(10**-2.4, -21, -0.4)(M) + Schechter1D(1e-3, -21, -1.5)(M)
    assert both == per_magnitude("double_schechter", alpha_2=-1.5, log_phi_star_2=-3)
    modified = 0.4 * np.log(10) * 10**-2.4 * ratio**0.6 * np.exp(-(ratio**0.7))
    assert modified == per_magnitude("modified_schechter", beta=0.7)
    broken = 10**-2.4 / (10 ** (0.4 * 0.6 * (M + 21)) + 10 ** (0.4 * -2.5 * (M + 21)))
    assert broken == per_magnitude("double_power_law", beta=-3.5)


def test_a_double_power_law_of_luminosities_is_quoted_per_dex():
    values = {"alpha": -1.5, "beta": -3, "log_L_star": 44, "log_phi_star": -5}
    assert model_from_user("double_power_law", values)(np.array(44.0)) == pytest.approx(0.5e-5)


def test_luminosity_density_is_a_gamma_function():
    light = Schechter(-2, 10, -1.2).integral(2.0, 12.0, power=1)
    assert light == pytest.approx(1e8 * gamma(0.8), rel=1e-5)


def test_luminosity_density_scales_as_the_hubble_constant():
    model = Schechter(-2, 10, -0.5)
    ratio = model.in_other_h0(0.7).integral(4.0, 13.0, power=1) / model.integral(4.0, 13.0, power=1)
    assert ratio == pytest.approx(0.7, rel=1e-5)


@pytest.mark.parametrize("magnitudes", [True, False])
@pytest.mark.parametrize("name", MODELS)
def test_quoted_parameters_give_the_model_back(name, magnitudes):
    model = MODELS[name].guesses(8.3)[0]
    again = model_from_user(name, model.to_user(magnitudes=magnitudes))
    assert again.vector == pytest.approx(model.vector)


def test_wrong_names_are_refused():
    with pytest.raises(PhistarError, match="Did you mean 'schechter'"):
        model_from_user("schecter", {})
    with pytest.raises(PhistarError, match="takes alpha, M_star, log_phi_star"):
        model_from_user("schechter", {"alpha": -1, "M_star": -20, "phi_star": 0.01})
