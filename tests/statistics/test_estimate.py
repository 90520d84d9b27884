"""Errors by source, against the textbook errors of a mean and of linear combinations."""

import numpy as np
import pytest

from phistar.statistics.estimate import Estimate, modes_of


@pytest.mark.parametrize("seed", range(5))
def test_modes_give_back_a_covariance_of_any_rank_and_scale(seed):
    rng = np.random.default_rng(seed)
    shifts = rng.normal(size=(rng.integers(1, 9), 6)) * [0, 1e-12, 1e-3, 1, 1, 1e9]
    modes = modes_of(shifts.T @ shifts)
    np.testing.assert_allclose(modes.T @ modes, shifts.T @ shifts, rtol=1e-9)


def test_influences_give_the_standard_error_of_a_mean():
    values = np.random.default_rng(1).normal(size=400)
    region = np.arange(400) % 20
    mean = Estimate.from_influence(values.mean(), (values - values.mean()) / 400, region)
    assert mean.error_from("poisson") == pytest.approx([values.std() / 20])
    of_regions = values.reshape(20, 20).mean(axis=0)
    assert mean.error_from("resampling") == pytest.approx([of_regions.std(ddof=1) / 20**0.5])


def test_shot_noise_is_counted_once_and_cosmic_variance_adds_in_quadrature():
    modes = {"poisson": np.diag([3.0, 1.0]), "resampling": np.array([[1.0, 3.0]])}
    estimate = Estimate(np.zeros(2), modes).with_modes("cosmic_variance", [4, 4])
    assert estimate.error == pytest.approx([5, 5])
    np.testing.assert_allclose(estimate.covariance, [[25, 19], [19, 25]])


def test_errors_that_two_estimates_share_cancel_in_their_ratio():
    first, second = (Estimate(np.array([x]), {"resampling": np.array([[x / 10]])}) for x in (2, 6))
    ratio = Estimate.joined([first, second]).through(lambda both: both[1:] / both[0])
    assert (ratio.value[0], ratio.error[0]) == pytest.approx((3, 0), abs=1e-6)


def test_an_estimate_without_errors_has_unknown_ones():
    assert np.isnan(Estimate(np.ones(2)).error).all()
