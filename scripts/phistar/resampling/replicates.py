"""Random streams for replicates, and the errors that replicates give."""

from zlib import crc32

import numpy as np
from numpy.typing import ArrayLike

from phistar.arrays import Floats, Integers


def replicate_rng(seed: int, replicate: int, stream: str = "") -> np.random.Generator:
    """A generator fixed by its arguments alone, so results depend on neither batches nor cores."""
    return np.random.default_rng([seed, replicate, crc32(stream.encode())])


def bootstrap_multiplicities(
    count: int, seed: int, replicate: int, *, draws: int | None = None
) -> Integers:
    """How often each of `count` things is drawn in one replicate, of `count` draws by default."""
    drawn = replicate_rng(seed, replicate, "bootstrap").integers(count, size=draws or count)
    return np.bincount(drawn, minlength=count)


def jackknife_modes(estimates: ArrayLike) -> Floats:
    """√((N − 1)/N) (x_k − x̄), with a row x_k for each region left out."""
    rows = np.asarray(estimates, dtype=float)
    return np.asarray((rows - rows.mean(axis=0)) * np.sqrt(1 - 1 / len(rows)))


def jackknife_covariance(estimates: ArrayLike) -> Floats:
    """(N − 1)/N Σ_k (x_k − x̄)(x_k − x̄)ᵀ."""
    modes = jackknife_modes(estimates)
    return np.atleast_2d(modes.T @ modes)


def jackknife_error(estimates: ArrayLike) -> Floats:
    """The square root of the jackknife variance, along the first axis."""
    return np.asarray(np.linalg.norm(jackknife_modes(estimates), axis=0))


def sum_by_region(
    region: Integers, index: Integers, values: Floats, *, regions: int, bins: int
) -> Floats:
    """Sums of values with a row for each region and a column for each bin of `index`."""
    sums = np.bincount(region * bins + index, values, minlength=regions * bins)
    return np.asarray(sums, dtype=float).reshape(regions, bins)
