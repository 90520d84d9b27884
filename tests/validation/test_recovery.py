import numpy as np
import pytest

from phistar.errors import PhistarError
from phistar.validation.recovery import measure_recovery


def test_gaussian_estimates_with_honest_errors_cover_68_percent():
    values = np.random.default_rng(1).normal(3.0, 0.5, 20_000)
    recovery = measure_recovery(3.0, values, np.full(values.size, 0.5))
    assert abs(recovery.bias) < 4 * recovery.bias_error
    assert recovery.scatter_in_errors == pytest.approx(1, abs=0.02)
    assert recovery.coverage == pytest.approx(0.683, abs=0.015)


def test_failed_fits_are_counted_and_left_out():
    recovery = measure_recovery(1.0, [1.0, None, 3.0], [0.5, None, 1.5])
    assert (recovery.count, recovery.failed) == (2, 1)
    assert (recovery.bias, recovery.mean_error, recovery.coverage) == (1.0, 1.0, 0.5)


def test_estimates_without_errors_have_no_coverage():
    assert np.isnan(measure_recovery(0.0, [1.0, 2.0], [None, None]).coverage)


def test_one_estimate_is_refused():
    with pytest.raises(PhistarError, match="Only 1 of 2"):
        measure_recovery(0.0, [1.0, np.nan], [1.0, 1.0])
