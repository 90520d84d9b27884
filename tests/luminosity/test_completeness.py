import numpy as np
import pytest
from tests.studies.luminosity_mocks import Mock
from tests.studies.selection_mocks import Masses

from phistar.luminosity.completeness import mean_v_over_vmax, rauzy_tc
from phistar.survey import make_sample


def rauzy_by_pairs(sample, height):
    total, variance = ranks_by_pairs(sample, height)
    return total / np.sqrt(variance)


def ranks_by_pairs(sample, height):
    """Rauzy (2001), with the window of Johnston et al. (2007) under a bright limit."""
    depth = (sample.selection.bright - sample.selection.faint) / 2
    x, faint = sample.log_luminosity, sample.luminosity_limits()[0]
    nearer = (faint <= faint[:, None]) & (faint >= faint[:, None] - depth)
    compared = nearer & (x >= faint[:, None] + height) & (x <= faint[:, None] + depth)
    tested = compared.diagonal()
    n, r = compared.sum(axis=1)[tested], (compared & (x >= x[:, None])).sum(axis=1)[tested]
    return (r / (n + 1) - 0.5).sum(), ((n - 1) / (n + 1) / 12).sum()


@pytest.mark.parametrize("bright", [None, 15.0])
@pytest.mark.parametrize("seed", range(3))
def test_equals_a_count_of_pairs(bright, seed):
    sample = Mock(phi_star=1e-4, limits=(bright, 17.5)).sample(seed)
    heights = np.sort(sample.log_flux - sample.selection.faint)
    trials = [heights[:2].mean(), heights[100:102].mean(), heights[250:252].mean()]
    expected = [rauzy_by_pairs(sample, trial) for trial in trials]
    assert rauzy_tc(sample, trials) == pytest.approx(expected)


def test_galaxies_are_compared_with_those_of_their_own_k_correction():
    sample = Masses(phi_star=0.002, error=0, clustered=False).sample().in_selection_band()
    height = np.sort(sample.log_flux - sample.selection.faint)[20:22].mean()
    types = (sample.subset(sample.k_coefficients[:, 1] == slope) for slope in (0.5, 2.0))
    total, variance = np.sum([ranks_by_pairs(each, height) for each in types], axis=0)
    assert rauzy_tc(sample, [height]) == pytest.approx(total / np.sqrt(variance))


def test_finds_where_galaxies_go_missing_unless_weights_restore_them():
    mock = Mock(clustered=True, completeness=lambda m: np.interp(m, [17, 17.5], [1, 0.5]))
    catalogue = {"ra": "ra", "dec": "dec", "redshift": "z", "magnitude": "m"}
    at_limit, half_a_magnitude_up = rauzy_tc(mock.sample(columns=catalogue), [0.0, 0.2])
    assert at_limit < -6
    assert abs(half_a_magnitude_up) < 3
    assert abs(rauzy_tc(mock.sample(), [0.0])[0]) < 3


def test_rounded_magnitudes_do_not_look_incomplete():
    mock = Mock(phi_star=0.01, error=lambda m, rng: 0.0)
    catalogue = mock.catalogue(1)
    catalogue["m"] = np.round(catalogue["m"] / 0.05) * 0.05
    sample = make_sample(catalogue, mock.survey())
    assert np.abs(rauzy_tc(sample, [0.0, 0.1, 0.2])).max() < 3


def test_mean_v_over_vmax_is_a_half_between_two_limits():
    sample = Mock(limits=(15, 17.5)).sample()
    mean = mean_v_over_vmax(sample)
    assert mean.error[0] == pytest.approx((12 * len(sample)) ** -0.5, rel=0.03)
    assert abs(mean.value[0] - 0.5) < 3 * mean.error[0]
