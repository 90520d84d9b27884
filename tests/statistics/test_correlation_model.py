"""The correlation function behind every cosmic variance, against its power law and quadrature."""

import numpy as np
import pytest
from scipy.integrate import quad

from phistar.statistics.cosmic_variance import amplitudes, gaussians, typical_four_pi_j3


@pytest.mark.parametrize(("r0", "gamma"), [(5, 1.8), (3, 1.6), (8, 2.2)])
def test_it_is_the_power_law_on_small_scales(r0, gamma):
    separation = np.geomspace(1, 12, 30)
    xi = gaussians(separation) @ amplitudes(r0, gamma)
    assert xi == pytest.approx((separation / r0) ** -gamma, rel=0.07)


def test_its_integral_scales_with_h():
    integral = quad(lambda r: 4 * np.pi * r**2 * gaussians(np.array(r)) @ amplitudes(), 0, 400)[0]
    assert integral == pytest.approx(30_000, rel=0.05)
    assert typical_four_pi_j3(50) == pytest.approx(8 * integral)
