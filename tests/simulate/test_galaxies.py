"""The simulator, against integrals and formulas that are written out here."""

import numpy as np
import pytest
from astropy.cosmology import FlatLambdaCDM
from scipy import integrate, special, stats

from phistar.errors import PhistarError
from phistar.simulate.catalogue import mock_catalogue
from phistar.simulate.galaxies import draw_galaxies
from phistar.survey import describe, make_sample
from phistar.validation.truth import simulated_truth

COSMOLOGY = FlatLambdaCDM(H0=100, Om0=0.3)
SCHECHTER = {"model": "schechter", "alpha": -0.8, "M_star": -20.5, "log_phi_star": -2}
SAUNDERS = {"model": "saunders", "alpha": 1.2, "log_L_star": 8.6, "sigma": 0.7, "C": 0.03}
AREA = np.radians(40) * np.sin(np.radians(30))
BY_FLUX = {
    "band": {"wavelength": "60 um"},
    "limits": {"flux": ["0.1 Jy", "2 Jy"], "redshift": [0.01, 0.3]},
    "columns": {
        "glon": "L",
        "glat": "B",
        "redshift": {"name": "CZ", "unit": "km/s"},
        "flux": {"name": "S", "unit": "mJy"},
    },
    "k_correction": {"spectral_index": -2},
}


def survey_with(simulation=None, **keys):
    defaults = {
        "columns": {"ra": "RA", "dec": "DEC", "redshift": "Z", "magnitude": "M"},
        "limits": {"magnitude": [15, 17.5], "redshift": [0.01, 0.3]},
        "footprint": {"boxes": [{"ra": [340, 20], "dec": [0, 30]}]},
        "k_correction": {"polynomial": [0, 1.1]},
        "simulation": {"luminosity_function": SCHECHTER} | (simulation or {}),
    }
    return describe(**defaults | keys)


def draw(simulation=None, seed=1, **keys):
    return draw_galaxies(survey_with(simulation, **keys), np.random.default_rng(seed))


def expected_per_redshift(z, *, P=0.0, Q=0.0, shift=0.0):
    """Between the limits, moved by `shift` magnitudes, from the incomplete gamma function."""
    offset = COSMOLOGY.distmod(z).value + (1.1 - Q) * z
    bright, faint = (10 ** (0.4 * (-20.5 - limit - shift + offset)) for limit in (15, 17.5))
    share = special.gammaincc(0.2, faint) - special.gammaincc(0.2, bright)
    density = 0.01 * special.gamma(0.2) * share * 10 ** (0.4 * P * z)
    return AREA * COSMOLOGY.differential_comoving_volume(z).value * density


def expected_count(near=0.01, far=0.3, **options):
    z = np.linspace(near, far, 501)
    return integrate.simpson(expected_per_redshift(z, **options), x=z)


def assert_poisson(count, expected):
    assert count == pytest.approx(expected, abs=4 * np.sqrt(expected))


def test_counts_follow_the_evolving_luminosity_function():
    evolution = {
        "density_evolution": {"P": 2, "law": "exponential"},
        "luminosity_evolution": {"Q": 1},
    }
    redshift = draw(evolution).redshift
    for near, far in (0.01, 0.05), (0.05, 0.15), (0.15, 0.3):
        count = np.count_nonzero((redshift > near) & (redshift < far))
        assert_poisson(count, expected_count(near, far, P=2, Q=1))


def test_the_cut_is_on_the_scattered_flux():
    shifts, weights = np.polynomial.hermite_e.hermegauss(15)
    expected = np.average([expected_count(shift=0.4 * each) for each in shifts], weights=weights)
    assert expected > 1.1 * expected_count()
    assert_poisson(len(draw({"scatter": 0.4})), expected)


def test_a_void_and_a_wall_scale_their_own_redshifts():
    structures = [{"redshift": [0.02, 0.05], "density": 0}, {"redshift": [0.1, 0.12], "density": 3}]
    counts = np.histogram(draw({"structures": structures}).redshift, [0.02, 0.05, 0.1, 0.12])[0]
    assert counts[0] == 0
    assert_poisson(counts[1], expected_count(0.05, 0.1))
    assert_poisson(counts[2], 3 * expected_count(0.1, 0.12))


def test_shells_fluctuate_with_the_stated_variance():
    limits = {"magnitude": [15, 17.5], "redshift": [0.08, 0.16]}
    edges = np.linspace(0.08, 0.16, 201)
    galaxies = draw({"shells": {"bins": 200, "volume": 3000}}, limits=limits)
    smooth = expected_per_redshift((edges[1:] + edges[:-1]) / 2) * np.diff(edges)
    variance = 3000 / (AREA / 3 * np.diff(COSMOLOGY.comoving_distance(edges).value ** 3))
    pulls = (np.histogram(galaxies.redshift, edges)[0] / smooth - 1) / np.sqrt(
        variance + 1 / smooth
    )
    assert (pulls.mean(), pulls.std()) == pytest.approx((0, 1), abs=0.25)


def test_clustering_keeps_the_mean_count_and_adds_pairs():
    keys = {
        "limits": {"magnitude": [15, 17.5], "redshift": [0.03, 0.09]},
        "footprint": {"boxes": [{"ra": [0, 360], "dec": [0, 30]}]},
    }
    clustered = draw({"clustering": {"r0": 3, "depth": 0.06}}, **keys)
    near = clustered.redshift < 0.06
    assert near.sum() == pytest.approx(9 * expected_count(0.03, 0.06), rel=0.2)
    assert_poisson((~near).sum(), 9 * expected_count(0.06, 0.09))
    for part, least, most in (near, 3, np.inf), (~near, 0.75, 1.25):
        cells = np.histogram(clustered.ra[part], 360)[0]
        assert least < cells.var() / cells.mean() < most


def test_positions_are_uniform_on_the_sphere():
    galaxies = draw()
    assert stats.kstest((galaxies.ra + 20) % 360 / 40, "uniform").pvalue > 1e-3
    assert stats.kstest(2 * np.sin(np.radians(galaxies.dec)), "uniform").pvalue > 1e-3


@pytest.mark.parametrize(
    ("simulation", "keys"),
    [
        (
            {"k_correction": {"polynomial": [-0.1, 1], "pivot": 0.1}, "k_scatter": 0.5},
            {"k_correction": {"polynomial_columns": ["K0", "K1", "K2"], "pivot": 0.1}},
        ),
        (
            {"types": {"red": {}, "blue": {}}},
            {
                "k_correction": {
                    "by_type": {
                        "column": "T",
                        "types": {"red": {"polynomial": [0, 2]}, "blue": "none"},
                    }
                },
                "redshift_frame": "cmb",
            },
        ),
        ({"luminosity_function": SAUNDERS}, BY_FLUX | {"redshift_frame": "local_group"}),
    ],
)
@pytest.mark.parametrize("law", ["linear", "lookback"])
def test_the_sample_step_recovers_each_luminosity(simulation, keys, law):
    """The two share no formula for distance, K-correction or evolution."""
    evolution = {"Q": 1.5, "pivot": 0.1, "law": law}
    simulation = simulation | {"luminosity_evolution": evolution}
    survey = survey_with(simulation, evolution=evolution, **keys)
    galaxies = draw_galaxies(survey, np.random.default_rng(1))
    sample = make_sample(mock_catalogue(survey, np.random.default_rng(1)), survey)
    np.testing.assert_allclose(sample.redshift, galaxies.redshift, atol=1e-9)
    np.testing.assert_allclose(sample.log_luminosity, galaxies.log_luminosity, atol=1e-4)


def test_truth_lists_only_what_the_analyses_can_recover():
    simulation = {"density_evolution": {"P": 2, "pivot": 0.1}}
    analyses = {"luminosity_function": {"P": 2}, "density_evolution": {}, "jswml": {}}
    assert simulated_truth(survey_with(simulation, analyses=analyses)) == pytest.approx(
        {
            "luminosity_function.sty.alpha": -0.8,
            "luminosity_function.sty.M_star": -20.5,
            "luminosity_function.sty.log_phi_star": -2 - 2 * np.log10(1.1),
            "luminosity_function.poisson.alpha": -0.8,
            "luminosity_function.poisson.M_star": -20.5,
            "luminosity_function.poisson.log_phi_star": -2 - 2 * np.log10(1.1),
            "density_evolution.P": 2,
        }
    )
    uncorrected = survey_with({"luminosity_evolution": {"Q": 1}}, analyses=analyses)
    assert not any(path.startswith("luminosity_function") for path in simulated_truth(uncorrected))


@pytest.mark.parametrize(
    ("simulation", "message"),
    [
        ({"luminosity_function": SCHECHTER | {"log_phi_star": 3}}, "the limit is 20,000,000"),
        ({"luminosity_function": SCHECHTER | {"sigma": 1}}, "takes alpha, M_star, log_phi_star"),
        ({"luminosity_function": SAUNDERS}, "give M_star with magnitude limits"),
        ({"luminosity_function": None, "types": {"red": {}}}, "required for red galaxies"),
        ({"k_correction": {"polynomial_columns": ["K"]}}, "must be a polynomial"),
    ],
)
def test_an_impossible_simulation_is_refused(simulation, message):
    with pytest.raises(PhistarError, match=message):
        draw(simulation)
