"""The cosmic variance of φ and of φ*, which a jackknife within the survey does not measure.

If S_k is the summed influence of region k of K, the jackknife variance falls short by
K/(K − 1) Σ_{k≠l} Cov(S_k, S_l): a sum of ξ over pairs of galaxies in different regions. The shape
of ξ is assumed. Its amplitude comes from how much the regions' counts differ beyond shot noise, so
that an unclustered sample gets almost no cosmic variance.
"""

import numpy as np

from phistar.arrays import Floats, Integers
from phistar.resampling.replicates import sum_by_region
from phistar.statistics.cosmic_variance import WIDTHS, amplitudes
from phistar.statistics.estimate import Estimate, modes_of
from phistar.survey.cosmology import Distances
from phistar.survey.frames import unit_vectors
from phistar.survey.sample import Sample

# As a multiple of the typical ξ: r0 = 15 h⁻¹ Mpc. It bounds the noise in a very small field.
STRONGEST = 3**1.8
SHELLS = 32
ANGLES = 24
TRACERS = 200


def with_cosmic_variance(
    estimate: Estimate,
    sample: Sample,
    region: Integers | None,
    influence: Floats,
    *,
    of: Integers | int = 0,
) -> Estimate:
    """Add to `estimate` the cosmic variance: the error from fluctuations common to all regions.

    Parameters
    ----------
    estimate
        Values that are, to first order, sums over the galaxies of `sample`.
    region
        Each galaxy's jackknife region; the regions should hold equal numbers. With None, a single
        region, no positions or fewer than 64 galaxies in a sector of sky, its cosmic variance is
        zero.
    influence
        What each galaxy adds to the estimate, in its unit: one number, or a row for each value.
    of
        The index of the value that each galaxy's one number adds to, or one index for all.
    """
    size, sectors = len(estimate.value), len(sample.selection.sectors)
    total = np.zeros((size, size))
    for sector in range(
        sectors
    ):  # fields lie too far apart, or differ too much, to fluctuate as one
        here = np.flatnonzero(sample.sector == sector) if sectors > 1 else slice(None)
        if region is None or len(region[here]) < 2 * SHELLS or not region[here].any():
            continue
        galaxies = sample.ra[here], sample.dec[here], sample.redshift[here], sample.weight[here]
        shell, covariance = _shell_covariance(sample.selection.distances, *galaxies, region[here])
        if influence.ndim == 2:
            sums = np.transpose([np.bincount(shell, row[here], SHELLS) for row in influence])
        else:
            index = np.mod(of if isinstance(of, int) else of[here], size)
            sums = sum_by_region(shell, index, influence[here], regions=SHELLS, bins=size)
        total += sums.T @ covariance @ sums
    return estimate.with_modes("cosmic_variance", modes_of(total))


def estimate_from_influence(
    value: float, sample: Sample, region: Integers | None, influence: Floats
) -> Estimate:
    """One `value` with its Poisson, jackknife and cosmic-variance errors.

    `influence` is what each galaxy adds to the value, in the same unit. `region` is each galaxy's
    jackknife region; without it the error is Poisson only.
    """
    estimate = Estimate.from_influence(value, influence, region)
    return with_cosmic_variance(estimate, sample, region, influence)


def _shell_covariance(
    distances: Distances,
    ra: Floats,
    dec: Floats,
    redshift: Floats,
    weight: Floats,
    region: Integers,
) -> tuple[Integers, Floats]:
    """Each galaxy's radial shell, and the cosmic covariance of the shells' overdensities."""
    if np.isnan(ra[0]):
        return np.zeros(len(ra), dtype=np.intp), np.zeros((SHELLS, SHELLS))
    distance = distances.comoving(redshift) * distances.H0 / 100
    # Even steps in √r keep the nearest shells thin, where the faintest galaxies are.
    root = np.sqrt(distance) - np.sqrt(distance.min())
    shell = (root * (SHELLS - 1e-9) / max(root.max(), 1e-9)).astype(np.intp)
    number = np.maximum(np.bincount(shell, minlength=SHELLS), 1)
    middle = np.bincount(shell, distance, SHELLS) / number
    depth_variance = np.bincount(shell, (distance - middle[shell]) ** 2, SHELLS) / number
    within, across = _mean_correlation(middle, depth_variance, *_angles(ra, dec, redshift, region))

    regions = int(region.max()) + 1
    counts = sum_by_region(region, shell, weight, regions=regions, bins=SHELLS)
    total = counts.sum(axis=0)
    shot_noise = (1 - 1 / regions) * np.bincount(shell, weight**2, SHELLS)
    excess = (regions * counts.var(axis=0) - shot_noise) / np.where(total > 0, total, np.inf)
    expected = total @ np.diag(within - (within + across) / regions)
    amplitude = np.clip(excess.sum() / expected, 0, STRONGEST) if expected > 0 else 0.0
    return shell, amplitude * across * regions / (regions - 1)


def _angles(ra: Floats, dec: Floats, redshift: Floats, region: Integers) -> tuple[Floats, Floats]:
    """Squared chords, and the fraction of all pairs at each: within one region, and across two.

    Near galaxies are paired with far ones, so that clustering does not bias the angles.
    """
    some = np.arange(0, len(ra), -(-len(ra) // (2 * TRACERS)))
    near, far = np.array_split(some[np.argsort(redshift[some])], 2)
    first, second = (unit_vectors(ra[half], dec[half]) for half in (near, far))
    squared = np.maximum(2 - 2 * first @ second.T, 1e-14).ravel()
    step = np.maximum(ANGLES - 1 + np.log2(squared / squared.max()), 0).astype(np.intp)
    is_across = (region[near, None] != region[far]).ravel().astype(np.intp)
    pairs = sum_by_region(is_across, step, np.ones(len(step)), regions=2, bins=ANGLES)
    typical = np.bincount(step, squared, ANGLES) / np.maximum(pairs.sum(axis=0), 1)
    # A jackknife compares the two kinds, so their totals must carry no sampling noise.
    fraction_within = 1 / (region.max() + 1)
    totals = np.array([[fraction_within], [1 - fraction_within]])
    return typical, totals * pairs / np.maximum(pairs.sum(axis=1, keepdims=True), 1)


def _mean_correlation(
    middle: Floats, depth_variance: Floats, squared_chord: Floats, fractions: Floats
) -> Floats:
    """Σ fraction × ξ for each row of `fractions`, by two shells. A shell is a Gaussian in depth."""
    width_squared = WIDTHS[:, None, None] ** 2
    blurred = width_squared + depth_variance[:, None] + depth_variance
    along = np.exp(-((middle[:, None] - middle) ** 2) / (2 * blurred))
    along *= amplitudes()[:, None, None] * np.sqrt(width_squared / blurred)
    exponent = (np.outer(middle, middle) / (2 * width_squared))[..., None] * squared_chord
    return np.asarray(
        np.einsum("wab,wabk->kab", along, np.exp(-exponent.clip(max=50)) @ fractions.T)
    )
