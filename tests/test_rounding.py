"""A value is rounded to its error."""

from math import inf, nan

import numpy as np
import pytest

from phistar.rounding import Rounded, rounded, with_error


@pytest.mark.parametrize(
    ("value", "error", "text"),
    [
        (-1.23456, 0.01789, "−1.235 ± 0.018"),
        (5.1234e7, 4.96e6, "(5.12 ± 0.50) × 10⁷"),
        (3.21e-5, 4e-6, "(3.21 ± 0.40) × 10⁻⁵"),
        (1.23456, 0.0996, "1.23 ± 0.10"),
        (123.456, 9.96, "123 ± 10"),
        (12345.6, 1234, "12300 ± 1200"),
        (99999.7, 30, "(1.00000 ± 0.00030) × 10⁵"),
        (-0.001, 0.25, "0.00 ± 0.25"),
        (-3, 2500, "0 ± 2500"),
        (0, 2e-8, "(0.0 ± 2.0) × 10⁻⁸"),
        (np.float32(0.5), np.float64(0.1), "0.50 ± 0.10"),
        (-20.4567, None, "−20.46"),
        (1.5, 0, "1.5"),
        (100, None, "100"),
        (-0.0, None, "0"),
        (2.5e-7, None, "2.5 × 10⁻⁷"),
        (1.23456, nan, "1.235 ± nan"),
        (1.5, inf, "1.5 ± ∞"),
        (nan, 0.1, "nan"),
        (-inf, None, "−∞"),
    ],
)
def test_text(value, error, text):
    assert with_error(value, error) == text


def test_the_parts_are_ascii_and_share_a_power_of_ten():
    assert rounded(-5.1234e7, 4.96e6) == Rounded("-5.12", "0.50", 7)
    assert rounded(-1.5, None) == Rounded("-1.5", None, 0)


def test_rounding_moves_nothing_by_more_than_a_twentieth_of_the_error():
    rng = np.random.default_rng(0)
    for power, relative in zip(rng.uniform(-200, 200, 500), rng.uniform(-40, 3, 500), strict=True):
        value, error = rng.normal() * 10**power, 10 ** (power + relative)
        parts = rounded(value, error)
        assert abs(float(f"{parts.value}e{parts.exponent}") - value) <= 0.05 * error
        assert abs(float(f"{parts.error}e{parts.exponent}") - error) <= 0.05 * error
