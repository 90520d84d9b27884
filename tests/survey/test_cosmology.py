"""Distances of each kind of cosmology, against Hogg's (1999) integrals by quadrature."""

import numpy as np
import pytest
from astropy import cosmology as models
from scipy.integrate import quad

from phistar.clustering import galaxies_and_randoms
from phistar.errors import PhistarError
from phistar.luminosity import mean_v_over_vmax, vmax_lf
from phistar.simulate.catalogue import mock_catalogue
from phistar.survey import describe, make_sample
from phistar.survey.cosmology import tabulate_distances
from phistar.workflow.plan import origin_of

REDSHIFTS = np.array([2e-5, 0.003, 0.1, 1.0, 6.0, 19.0])
SURVEY = {
    "columns": {"ra": "RA", "dec": "DEC", "redshift": "Z", "magnitude": "MAG"},
    "limits": {"magnitude": [None, 24], "redshift": [0.2, 2]},
    "footprint": {"boxes": [{"ra": [0, 2], "dec": [0, 1]}]},
    "k_correction": {"polynomial": [0, 0.1]},
}


def distances_of(cosmology):
    return tabulate_distances(describe(cosmology=cosmology).cosmology)


@pytest.mark.parametrize(
    "given",
    [
        {"Om0": 0.3},
        {"Om0": 1.0},
        {"Om0": 0.3, "Ode0": 0.0},
        {"Om0": 0.3, "Ode0": 0.7},
        {"Om0": 0.3, "Ode0": 0.6999},
        {"Om0": 0.4, "Ode0": 0.9},
        {"Om0": 0.3, "w0": -0.7},
        {"Om0": 0.25, "Ode0": 0.6, "w0": -0.8, "wa": -0.6},
    ],
    ids=str,
)
def test_distances_volumes_and_times(given):
    matter, w0, wa = given["Om0"], given.get("w0", -1), given.get("wa", 0)
    dark = given.get("Ode0", 1 - matter)
    curvature, hubble = 1 - matter - dark, 299792.458 / 70

    def expansion(z):
        energy = dark * (1 + z) ** (3 * (1 + w0 + wa)) * np.exp(-3 * wa * z / (1 + z))
        return np.sqrt(matter * (1 + z) ** 3 + curvature * (1 + z) ** 2 + energy)

    def transverse(z):
        along = quad(lambda x: 1 / expansion(x), 0, z)[0]
        return hubble * along * np.sinc(np.sqrt(-curvature + 0j) * along / np.pi).real

    def element(z):
        return transverse(z) ** 2 * hubble / expansion(z)

    found = distances_of(given | {"H0": 70})
    for z in REDSHIFTS:
        assert found.luminosity(z) == pytest.approx((1 + z) * transverse(z), rel=2e-6)
        assert found.volume_element(z) == pytest.approx(element(z), rel=5e-6)
        assert found.volume(z) == pytest.approx(quad(element, 0, z)[0], rel=5e-6)
        lookback = quad(lambda x: 1 / (1 + x) / expansion(x), 0, z)[0]
        assert found.lookback(z) == pytest.approx(lookback, rel=2e-6)


@pytest.mark.parametrize(
    "model",
    [
        models.Planck18,
        models.WMAP9,
        models.FlatLambdaCDM(70, 0.3),
        models.wpwaCDM(70, 0.3, 0.6, wp=-0.9, wa=0.2, zp=0.5),
        models.Flatw0wzCDM(70, 0.3, w0=-0.9, wz=0.02),
    ],
    ids=lambda model: model.name or type(model).__name__,
)
def test_an_astropy_cosmology_is_taken_as_an_object_or_by_name(model):
    expected = model.luminosity_distance(REDSHIFTS).value
    for given in filter(None, (model, model.name)):
        assert distances_of(given).luminosity(REDSHIFTS) == pytest.approx(expected, rel=2e-6)


def test_results_state_the_whole_cosmology():
    origin = origin_of(describe(cosmology={"H0": 70, "Om0": 0.3, "Ode0": 0.5, "w0": -0.9}))
    assert str(origin).endswith("H0 = 70 km/s/Mpc, Om0 = 0.3, Ode0 = 0.5, w0 = -0.9")


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ("Plank18", "Planck18"),
        ({"w0": -1, "wa": 0.1, "wz": 0.1}, "dark energy as"),
        ({"m_nu": 0.06}, "without Tcmb0"),
        ({"Tcmb0": 2.7, "m_nu": [0, 0.06]}, "each species"),
        ({"Om0": 0.1, "Ode0": 2}, "no big bang"),
        ({"Om0": 0.3, "Ode0": 1.6}, "so closed"),
    ],
)
def test_a_cosmology_that_cannot_be_used_is_refused(given, cause):
    with pytest.raises(PhistarError, match=cause):
        distances_of(given)


def test_a_deep_survey_in_curved_space_is_uniform_but_has_no_pair_counts():
    function = {"model": "schechter", "alpha": -1.0, "M_star": -21.0, "log_phi_star": -2.5}
    keys = SURVEY | {"cosmology": {"Om0": 0.2, "Ode0": 0.0}}
    survey = describe(**keys, simulation={"luminosity_function": function})
    rng = np.random.default_rng(1)
    sample = make_sample(mock_catalogue(survey, rng), survey)
    mean = mean_v_over_vmax(sample)
    assert abs(mean.value[0] - 0.5) < 3 * mean.error[0] < 0.01
    at_star = vmax_lf(sample, np.array([8.35, 8.45]))
    assert abs(at_star.phi[0] - np.log(10) * 10**-2.5 / np.e) < 3 * at_star.error[0]

    with pytest.raises(PhistarError, match="flat space"):
        galaxies_and_randoms(sample, np.ones_like, rng, count=1000, regions=4)
    with pytest.raises(PhistarError, match="flat space"):
        describe(**keys, analyses={"clustering": {}})
