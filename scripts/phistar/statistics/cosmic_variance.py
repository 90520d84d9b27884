"""The correlation function from which every cosmic variance is computed, in h⁻¹ Mpc.

It follows a power law out to about 15 h⁻¹ Mpc and then falls off, so that its integral is finite.
It is a sum of Gaussians, which can be averaged over shells and angles in closed form.
"""

import math

import numpy as np
from numpy.typing import ArrayLike

from phistar.arrays import Floats

WIDTHS = 40 / 2.0 ** np.arange(8)
"""The Gaussians' standard deviations, in h⁻¹ Mpc.

The widest sets the cut-off, and so 4πJ₃: about the 30,000 h⁻³ Mpc³ of Loveday et al. (2015).
"""
TYPICAL_R0, TYPICAL_GAMMA = 5.0, 1.8


def amplitudes(r0: float = TYPICAL_R0, gamma: ArrayLike = TYPICAL_GAMMA) -> Floats:
    """The amplitude of each Gaussian, along a last axis, for ξ = (r / `r0`)^−`gamma`.

    `r0` is in h⁻¹ Mpc. The sum approximates r^−γ = 2^(1 − γ/2) / Γ(γ/2) ∫ w^−γ exp(−r² / 2w²)
    d ln w, in steps of ln 2 in the width w.
    """
    slope = np.asarray(gamma)[..., None]
    factor = 2 ** (1 - slope / 2) / np.vectorize(math.gamma)(slope / 2) * math.log(2)
    return np.asarray(factor * (WIDTHS / r0) ** -slope)


def gaussians(separation: Floats) -> Floats:
    """Each Gaussian at each `separation` (h⁻¹ Mpc), along a last axis. ξ = this @ `amplitudes`."""
    return np.exp(-0.5 * (separation[..., None] / WIDTHS) ** 2)


def typical_four_pi_j3(H0: float) -> float:
    """4πJ₃ = ∫ ξ dV of typical galaxies, in Mpc³ at this `H0` in km/s/Mpc."""
    return float(amplitudes() @ (2 * np.pi * (WIDTHS * 100 / H0) ** 2) ** 1.5)
