from itertools import pairwise

import numpy as np
import pytest
from scipy.optimize import brentq
from tests.studies.luminosity_mocks import Mock

from phistar.errors import FitError
from phistar.luminosity.selection_fit import DoublePowerLaw, fit_selection
from phistar.luminosity.selection_function import SurveyCone, stepwise_selection

REDSHIFTS = np.array([0.02, 0.05, 0.1, 0.15, 0.2])


def test_slopes_and_variances_follow_the_published_equations():
    sample, exponent = Mock(phi_star=3e-4, P=3.4).sample(), 3.4
    stepwise = stepwise_selection(sample, P=exponent, bins=10)
    x, z, z_max = stepwise.edges, sample.redshift, sample.z_max
    for k, (low, high) in enumerate(pairwise(x)):
        path = np.log(z_max.clip(low, high) / z.clip(low, high)).sum()
        ending = z_max[(z_max > low) & (z_max < high)]
        rate = exponent * ending / (1 + ending)
        slope = brentq(
            lambda m, c, t: (1 / (m - c)).sum() + t, -50, rate.min() - 1e-9, (rate, path)
        )
        assert stepwise.slope[k] == pytest.approx(slope)
        variance = 1 / ((slope - rate) ** -2).sum()
        assert stepwise.estimate.error_from("poisson")[k] ** 2 == pytest.approx(variance)


@pytest.mark.parametrize(
    "mock", [Mock(phi_star=0.005, P=3.0), Mock(phi_star=0.005, limits=(15.0, 17.5))]
)
def test_recovers_the_selection_and_luminosity_functions(mock):
    stepwise = stepwise_selection(mock.sample(), P=mock.P)
    error = stepwise.propagate(lambda varied: varied(REDSHIFTS)).error
    assert np.abs((stepwise(REDSHIFTS) - mock.selection_function(REDSHIFTS)) / error).max() < 3
    binned = stepwise.luminosity_function()
    pulls = (binned.phi - mock.mean_in_bins(binned.lower, binned.upper)) / binned.error
    assert np.sqrt(np.mean(pulls**2)) < 1.5


def test_the_smooth_fit_follows_the_truth_through_a_wall():
    mock = Mock(phi_star=0.005, radial=lambda z: 1 + 2 * (abs(z - 0.1) < 0.005))
    fit = fit_selection(stepwise_selection(mock.sample()))
    ratio = np.exp(fit.model.ln_density(REDSHIFTS)) / mock.selection_function(REDSHIFTS)
    assert ratio / ratio.mean() == pytest.approx(1, abs=0.1)


def test_the_papers_fit_gives_its_surface_density():
    selection = Mock().sample().selection
    published = DoublePowerLaw(0.999, 3.587, 2.001, 0.0339, psi=1.476e-4)
    count = SurveyCone(selection, 0.0, 0.003, 0.2).count(published.ln_density)
    assert count / selection.footprint.area == pytest.approx(2567, rel=2e-3)


def test_a_volume_limited_sample_is_refused():
    with pytest.raises(FitError, match="only 0 galaxies reach the flux limit"):
        stepwise_selection(Mock().sample().volume_limited(0.1))
