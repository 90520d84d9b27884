"""Clusters that trace a lognormal density field, and fall towards each other.

It has the ξ of `neyman_scott`, made another way. Only the clusters of up to 2 Mpc remain, and hold
all the galaxies, as haloes would. Their centres sample a lognormal field (Coles & Jones 1991),
which supplies the correlation of the larger clusters.
"""

import itertools
import math
from functools import lru_cache

import numpy as np
import scipy

from phistar.arrays import Floats
from phistar.simulate.flow import Flow, wavenumbers
from phistar.simulate.neyman_scott import (
    MARGIN,
    SIZES,
    Clusters,
    centre_density,
    member_fractions,
    power_law_amplitudes,
)

CELL = 4.0  # Mpc
# A survey wider than the largest periodic box sees it repeat.
FEWEST_CELLS, MOST_CELLS = 64, 256
_HALOES, _FIELD = SIZES < CELL, SIZES >= CELL


def draw_infalling_clusters(
    depth: float, rng: np.random.Generator, *, r0: float, gamma: float, f_sigma8: float, H0: float
) -> Clusters:
    """Draw cluster centres and their flow, for galaxies out to a comoving `depth` in Mpc.

    Their members have ξ(r) ≈ (r / `r0`)^−`gamma` in real space, with `r0` in Mpc. The flow has
    β = `f_sigma8` / σ₈, with σ₈ that of these galaxies in spheres of 800 / `H0` Mpc.
    """
    wanted = scipy.fft.next_fast_len(math.ceil((2 * depth + MARGIN) / CELL), real=True)
    cells = min(max(wanted, FEWEST_CELLS), MOST_CELLS)
    field = _lognormal_field(cells, r0, gamma, rng)
    cumulative = np.cumsum(field, dtype=float)

    amplitudes = power_law_amplitudes(r0, gamma)
    fractions = member_fractions(amplitudes[_HALOES])
    centres, density = [], np.zeros(field.size)
    for size, fraction, amplitude in zip(SIZES, fractions, amplitudes, strict=False):
        per_cell = centre_density(size, fraction, amplitude) * CELL**3
        draws = rng.uniform(0, cumulative[-1], rng.poisson(per_cell * cumulative[-1]))
        cell = np.searchsorted(cumulative, np.sort(draws))
        np.add.at(density, cell, fraction / per_cell)
        corner = np.transpose(np.unravel_index(cell, field.shape))
        in_box = CELL * (corner + rng.random(corner.shape))
        centres.append(_repeated(in_box, cells * CELL, depth + MARGIN))

    beta = f_sigma8 / _rms_in_sphere(amplitudes, 800 / H0)
    flow = Flow.towards(density.reshape(field.shape), CELL, beta=beta)
    return Clusters(depth, amplitudes[_HALOES], fractions, tuple(centres), flow)


def _lognormal_field(cells: int, r0: float, gamma: float, rng: np.random.Generator) -> Floats:
    """The density of cluster centres over its mean, in a periodic cube."""
    root_power, variance = _gaussian_spectrum(cells, r0, gamma)
    noise = rng.standard_normal((cells,) * 3, dtype=np.float32)
    gaussian = scipy.fft.irfftn(scipy.fft.rfftn(noise) * root_power, noise.shape)
    return np.asarray(np.exp(gaussian - variance / 2))


@lru_cache(maxsize=1)
def _gaussian_spectrum(cells: int, r0: float, gamma: float) -> tuple[Floats, float]:
    """√P(k) and the variance of the Gaussian field whose correlation is ln(1 + ξ of centres)."""
    amplitudes, shape = power_law_amplitudes(r0, gamma), (cells,) * 3
    x, y, z = wavenumbers(cells, CELL)
    squared = x**2 + y**2 + z**2
    power = sum(
        amplitude * (4 * np.pi * size**2) ** 1.5 * np.exp(-squared * size**2)
        for size, amplitude in zip(SIZES[_FIELD], amplitudes[_FIELD], strict=True)
    )
    # Galaxies blur the field, as centres spread over their cell and members about their centre.
    blur = sum(
        fraction * np.exp(-squared * size**2 / 2)
        for size, fraction in zip(SIZES, member_fractions(amplitudes[_HALOES]), strict=False)
    ) * math.prod(np.sinc(k * CELL / (2 * np.pi)) for k in (x, y, z))
    correlation = scipy.fft.irfftn(power / blur**2, shape) / CELL**3
    gaussian_power = np.maximum(scipy.fft.rfftn(np.log1p(correlation)).real, 0)
    variance = float(scipy.fft.irfftn(gaussian_power, shape)[0, 0, 0])
    return np.sqrt(gaussian_power).astype(np.float32), variance


def _repeated(points: Floats, side: float, radius: float) -> Floats:
    """The periodic images of `points` that lie within `radius` of the origin."""
    boxes = math.ceil(radius / side)
    corners = side * np.array([*itertools.product(range(-boxes, boxes), repeat=3)])
    images = (points + corner for corner in corners)
    return np.concatenate([each[np.vecdot(each, each) < radius**2] for each in images])


def _rms_in_sphere(amplitudes: Floats, radius: float) -> float:
    """The root of the mean of ξ over the pairs in a sphere, whose `radius` is in Mpc."""
    x = np.linspace(0, 2, 2001)
    xi = np.exp(-((radius * x[:, None] / (2 * SIZES)) ** 2)) @ amplitudes
    return math.sqrt(np.trapezoid(xi * (3 * x**2 - 9 * x**3 / 4 + 3 * x**5 / 16), x))
