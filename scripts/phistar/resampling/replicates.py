"""Random streams for replicates, and the errors that replicates give."""

from zlib import crc32

import numpy as np
from numpy.typing import ArrayLike

from phistar.arrays import Floats, Integers


def replicate_rng(seed: int, replicate: int, stream: str = "") -> np.random.Generator:
    """Make the random generator of one replicate.

    It depends on its arguments alone, so results do not change with batches or cores.

    Parameters
    ----------
    seed
        The seed of the whole run; not negative.
    replicate
        The replicate's number; not negative.
    stream
        A name that keeps different uses of one seed and replicate independent.

    Returns
    -------
    rng
        A new generator, in the same state for the same arguments.
    """
    return np.random.default_rng([seed, replicate, crc32(stream.encode())])


def bootstrap_multiplicities(
    count: int, seed: int, replicate: int, *, draws: int | None = None
) -> Integers:
    """Draw one bootstrap replicate, with replacement.

    Parameters
    ----------
    count
        The number of galaxies or regions to draw from.
    seed, replicate
        These fix the draw, as in `replicate_rng`.
    draws
        The number of draws; `count` by default.

    Returns
    -------
    multiplicities
        How many times each of the `count` items was drawn.
    """
    drawn = replicate_rng(seed, replicate, "bootstrap").integers(count, size=draws or count)
    return np.bincount(drawn, minlength=count)


def jackknife_modes(estimates: ArrayLike) -> Floats:
    """√((N − 1)/N) (x_k − x̄), where `estimates` has a row x_k for each of N regions left out."""
    rows = np.asarray(estimates, dtype=float)
    return np.asarray((rows - rows.mean(axis=0)) * np.sqrt(1 - 1 / len(rows)))


def jackknife_covariance(estimates: ArrayLike) -> Floats:
    """Compute the delete-one jackknife covariance.

        C = (N − 1)/N Σ_k (x_k − x̄)(x_k − x̄)ᵀ

    Parameters
    ----------
    estimates
        A value or a row of values x_k for each of N equal-area regions, measured without it.

    Returns
    -------
    covariance
        A square matrix, in the unit of the estimates squared.
    """
    modes = jackknife_modes(estimates)
    return np.atleast_2d(modes.T @ modes)


def jackknife_error(estimates: ArrayLike) -> Floats:
    """Compute the delete-one jackknife error.

        σ² = (N − 1)/N Σ_k (x_k − x̄)²

    Parameters
    ----------
    estimates
        Along the first axis, the x_k measured without each of N equal-area regions.

    Returns
    -------
    error
        σ, with the shape and the unit of one x_k.
    """
    return np.asarray(np.linalg.norm(jackknife_modes(estimates), axis=0))


def sum_by_region(
    region: Integers, index: Integers, values: Floats, *, regions: int, bins: int
) -> Floats:
    """The sums of `values`, with a row for each `region` and a column for each bin of `index`."""
    sums = np.bincount(region * bins + index, values, minlength=regions * bins)
    return np.asarray(sums, dtype=float).reshape(regions, bins)
