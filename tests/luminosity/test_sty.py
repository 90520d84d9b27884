from dataclasses import replace

import numpy as np
import pytest
from scipy.integrate import cumulative_trapezoid
from scipy.optimize import minimize
from tests.studies.luminosity_mocks import ALPHA, M_STAR, Mock, schechter

from phistar.errors import FitError, PhistarError
from phistar.luminosity.sty import fit_sty
from phistar.luminosity.vmax import vmax_lf
from phistar.models.standard import DoubleSchechter, Schechter
from phistar.resampling.replicates import jackknife_error

BOUNDS = (6.0, 9.6)


def pulls(mock, fit):
    truth = [np.log10(mock.phi_star), -0.4 * M_STAR, ALPHA]
    return (fit.model.vector - truth) / fit.uncertainty.error


@pytest.fixture(scope="module")
def sample():
    return Mock(limits=(14, 17.5), completeness=lambda m: np.where(m > 17, 0.5, 1)).sample()


def test_equals_the_likelihood_summed_galaxy_by_galaxy(sample):
    low, high = 6.83, 8.91
    part = sample.subset((sample.log_luminosity > low) & (sample.log_luminosity < high))
    limits = np.clip(part.luminosity_limits(), low, high)
    grid = np.linspace(low, high, 4001)

    def cost(shape):
        model = Schechter(0, *shape)
        faint, bright = np.interp(limits, grid, cumulative_trapezoid(model(grid), grid, initial=0))
        return -part.weight @ np.log(model(part.log_luminosity) / (bright - faint))

    expected = minimize(cost, [8.2, -1], method="Nelder-Mead", options={"xatol": 1e-6}).x
    found = fit_sty(sample, Schechter, bounds=(low, high)).model.vector[1:]
    assert found == pytest.approx(expected, abs=4e-4)


def test_jackknife_is_close_to_refitting_without_each_region(sample):
    region = (sample.ra // 5).astype(int)
    refits = [
        fit_sty(sample.subset(region != each), Schechter, bounds=BOUNDS).model.vector
        for each in range(12)
    ]
    found = fit_sty(sample, Schechter, bounds=BOUNDS, region=region).uncertainty.error_from(
        "resampling"
    )
    assert found == pytest.approx(jackknife_error(refits), rel=0.1)


def test_the_unit_of_the_weights_changes_only_the_amplitude(sample):
    fit = fit_sty(sample, Schechter)
    heavier = fit_sty(replace(sample, weight=1000 * sample.weight), Schechter)
    assert heavier.model.vector == pytest.approx(fit.model.scaled(1000).vector, abs=1e-5)
    assert heavier.uncertainty.error == pytest.approx(fit.uncertainty.error, rel=1e-3)


def test_eddington_bias_is_removed_at_errors_of_three_tenths():
    mock = Mock(error=lambda m, rng: 0.3)
    sample = mock.sample()
    assert np.abs(pulls(mock, fit_sty(sample, Schechter, bounds=BOUNDS))).max() < 3
    ignored = fit_sty(replace(sample, log_luminosity_error=None), Schechter, bounds=BOUNDS)
    assert -2.5 * ignored.model.log_star - M_STAR == pytest.approx(-0.22, abs=0.08)


@pytest.mark.parametrize("mock", [Mock(phi_star=0.01, sky_noise=0.2), Mock(k_spread=1.0)])
def test_recovers_the_input(mock):
    assert np.abs(pulls(mock, fit_sty(mock.sample(), Schechter, bounds=BOUNDS))).max() < 3


def test_errors_of_zero_change_nothing(sample):
    exact = replace(sample, log_luminosity_error=np.zeros(len(sample)))
    expected = fit_sty(sample, Schechter).model.vector
    assert fit_sty(exact, Schechter).model.vector == pytest.approx(expected, abs=1e-4)


def test_double_schechter_recovers_a_dip(sample):
    # Weights turn the mock's Schechter function into the double one.
    truth = DoubleSchechter(-2.7, -0.4 * M_STAR, -0.3, -0.6, -1.5)
    x = sample.log_luminosity
    weight = sample.weight * truth(x) / (2.5 * Mock().phi_star * schechter(-2.5 * x))
    fit = fit_sty(replace(sample, weight=weight), DoubleSchechter, bounds=BOUNDS)
    assert np.abs((fit.model.vector - truth.vector) / fit.uncertainty.error).max() < 3


def test_vmax_normalisation_is_equation_22(sample):
    edges = np.linspace(*BOUNDS, 19)
    model = fit_sty(sample, Schechter, bounds=BOUNDS, vmax_edges=edges).model
    binned = vmax_lf(sample, edges)
    filled = binned.count > 0
    predicted = model.bin_average(binned.lower, binned.upper)[filled] / binned.error[filled]
    observed = binned.phi[filled] / binned.error[filled]
    assert predicted @ observed == pytest.approx(predicted @ predicted)


def test_a_fixed_parameter_stays_and_has_no_error(sample):
    fit = fit_sty(sample, Schechter, fixed={"M_star": -20.0})
    assert fit.model.log_star == pytest.approx(8.0)
    assert list(fit.uncertainty.error > 0) == [True, False, True]


def test_what_cannot_be_fitted_is_refused(sample):
    with pytest.raises(PhistarError, match="Did you mean 'log_phi_star'"):
        fit_sty(sample, Schechter, fixed={"phi_star": -2})
    with pytest.raises(FitError, match="only 0 of"):
        fit_sty(sample, Schechter, bounds=(10, 11))
    with pytest.raises(FitError, match="do not determine"):
        fit_sty(sample, Schechter, bounds=(6.5, 6.7))
