"""The cosmic variance of φ and of φ*, which a jackknife within the survey does not measure.

If S_k is the summed influence of region k of K, the jackknife variance falls short by
K/(K − 1) Σ_{k≠l} Cov(S_k, S_l): a sum of ξ over pairs of galaxies in different regions. The shape
of ξ is assumed. Its amplitude comes from how much the regions' counts differ beyond shot noise, so
that an unclustered sample gets almost no cosmic variance.
"""

from typing import NamedTuple, Self

import numpy as np

from phistar.arrays import Floats, Integers
from phistar.resampling.replicates import sum_by_region
from phistar.statistics.cosmic_variance import WIDTHS, amplitudes
from phistar.statistics.estimate import Estimate, modes_of
from phistar.survey.frames import unit_vectors
from phistar.survey.sample import Sample

# As a multiple of the typical ξ: r0 = 15 h⁻¹ Mpc. It bounds the noise in a very small field.
STRONGEST = 3**1.8
SHELLS = 32
FEWEST_IN_SECTOR = 2 * SHELLS
# In h⁻¹ Mpc: several times the pairwise velocity dispersion.
PROJECTED_DEPTH = 20
ANGLES = 24
TRACERS = 200
# Any more sectors are taken as independent, since the cost goes as the square of their number.
MOST_SECTORS = 10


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
        What each galaxy adds to the estimate, in its unit.
    of
        The index of the value that each galaxy adds to, or one index for all.
    """
    size = len(estimate.value)
    if region is None:
        return estimate.with_modes("cosmic_variance", np.zeros((size, size)))
    cell, covariance = cell_covariance(sample, region)
    sums = sum_by_region(cell, np.mod(of, size), influence, regions=len(covariance), bins=size)
    return estimate.with_modes("cosmic_variance", modes_of(sums.T @ covariance @ sums))


def cosmic_modes(cell: Integers, covariance: Floats, influence: Floats) -> Floats:
    """The modes of values with these rows of `influence`, given the result of `cell_covariance`."""
    sums = np.transpose([np.bincount(cell, row, len(covariance)) for row in influence])
    return modes_of(sums.T @ covariance @ sums)


def estimate_from_influence(
    value: float, sample: Sample, region: Integers | None, influence: Floats
) -> Estimate:
    """One `value` with its Poisson, jackknife and cosmic-variance errors.

    `influence` is what each galaxy adds to the value, in the same unit. `region` is each galaxy's
    jackknife region; without it the error is Poisson only.
    """
    estimate = Estimate.from_influence(value, influence, region)
    return with_cosmic_variance(estimate, sample, region, influence)


def cell_covariance(sample: Sample, region: Integers) -> tuple[Integers, Floats]:
    """Each galaxy's cell, and the cosmic covariance of the cells' overdensities.

    A cell is a radial shell of one sector of sky, and `region` is each galaxy's jackknife region.
    """
    sectors, distances = len(sample.selection.sectors), sample.selection.distances
    distance = sample.distance * distances.H0 / 100
    cell = np.zeros(len(sample), dtype=np.intp)
    covariance = np.zeros((sectors, SHELLS, sectors, SHELLS))
    known: dict[int, tuple[_Shells, float]] = {}
    for sector in range(sectors):
        here = np.flatnonzero(sample.sector == sector) if sectors > 1 else slice(None)
        cell[here] = sector * SHELLS
        if (
            len(region[here]) < FEWEST_IN_SECTOR
            or not region[here].any()
            or np.isnan(sample.ra[here][0])
        ):
            continue
        shells = _Shells.of(sample.ra[here], sample.dec[here], distance[here], region[here])
        cell[here] += shells.shell
        within, across = _mean_correlation(shells, shells)
        amplitude = _amplitude(shells, region[here], sample.weight[here], within, across)
        covariance[sector, :, sector] = amplitude * across
        for place, (other, its_amplitude) in known.items() if sectors <= MOST_SECTORS else ():
            between = np.sqrt(amplitude * its_amplitude) * _mean_correlation(shells, other)[1]
            covariance[sector, :, place], covariance[place, :, sector] = between, between.T
        known[sector] = shells, amplitude
    regions = max(int(region.max(initial=0)) + 1, 2)
    return cell, covariance.reshape(sectors * SHELLS, -1) * regions / (regions - 1)


class _Shells(NamedTuple):
    """A sector's radial shells, as Gaussians in depth; and some of its galaxies, near and far."""

    shell: Integers
    middle: Floats
    depth_variance: Floats
    directions: list[Floats]
    region: list[Integers]
    regions: int

    @classmethod
    def of(cls, ra: Floats, dec: Floats, distance: Floats, region: Integers) -> Self:
        # Even steps in √r keep the nearest shells thin, where the faintest galaxies are.
        root = np.sqrt(distance) - np.sqrt(distance.min())
        shell = (root * (SHELLS - 1e-9) / max(root.max(), 1e-9)).astype(np.intp)
        number = np.maximum(np.bincount(shell, minlength=SHELLS), 1)
        middle = np.bincount(shell, distance, SHELLS) / number
        depth_variance = np.bincount(shell, (distance - middle[shell]) ** 2, SHELLS) / number
        some = np.arange(0, len(ra), -(-len(ra) // (2 * TRACERS)))
        halves = np.array_split(some[np.argsort(distance[some])], 2)
        directions = [unit_vectors(ra[half], dec[half]) for half in halves]
        labels = [region[half] for half in halves]
        return cls(shell, middle, depth_variance, directions, labels, int(region.max()) + 1)


def _amplitude(
    shells: _Shells, region: Integers, weight: Floats, within: Floats, across: Floats
) -> float:
    """The multiple of the typical ξ that makes the regions' counts differ as much as they do.

    Peculiar velocities move galaxies between shells, so neighbouring ones are summed, as for w_p.
    """
    regions = shells.regions
    counts = sum_by_region(region, shells.shell, weight, regions=regions, bins=SHELLS)
    root = np.sqrt(counts.sum(axis=0))
    departures = (counts - counts.mean(axis=0)) / np.where(root > 0, root, np.inf)
    shot_noise = (1 - 1 / regions) * np.bincount(shells.shell, weight**2, SHELLS)
    window = np.exp(-0.5 * ((shells.middle[:, None] - shells.middle) / PROJECTED_DEPTH) ** 2)
    excess = np.sum(window * (departures.T @ departures))
    excess -= np.sum(shot_noise / np.where(root > 0, root**2, np.inf))
    expected = root @ (window * (within - (within + across) / regions)) @ root
    return float(np.clip(excess / expected, 0, STRONGEST)) if expected > 0 else 0.0


def _angles(first: _Shells, second: _Shells) -> tuple[Floats, Floats]:
    """Squared chords, and the fraction of all pairs at each: within one region, and across two.

    Near galaxies are paired with far ones, so that clustering does not bias the angles.
    """
    squared = np.maximum(2 - 2 * first.directions[0] @ second.directions[1].T, 1e-14).ravel()
    step = np.maximum(ANGLES - 1 + np.log2(squared / squared.max()), 0).astype(np.intp)
    is_across = (first.region[0][:, None] != second.region[1]).ravel().astype(np.intp)
    pairs = sum_by_region(is_across, step, np.ones(len(step)), regions=2, bins=ANGLES)
    typical = np.bincount(step, squared, ANGLES) / np.maximum(pairs.sum(axis=0), 1)
    # A jackknife compares the two kinds, so their totals must carry no sampling noise.
    totals = np.array([[1], [first.regions - 1]]) / first.regions
    return typical, totals * pairs / np.maximum(pairs.sum(axis=1, keepdims=True), 1)


def _mean_correlation(first: _Shells, second: _Shells) -> Floats:
    """Σ fraction × ξ by two shells: for the pairs within one region, and for those across two."""
    squared_chord, fractions = _angles(first, second)
    width_squared = WIDTHS[:, None, None] ** 2
    blurred = width_squared + first.depth_variance[:, None] + second.depth_variance
    along = np.exp(-((first.middle[:, None] - second.middle) ** 2) / (2 * blurred))
    along *= amplitudes()[:, None, None] * np.sqrt(width_squared / blurred)
    transverse = np.outer(first.middle, second.middle) / (2 * width_squared)
    exponent = transverse[..., None] * squared_chord
    return np.asarray(
        np.einsum("wab,wabk->kab", along, np.exp(-exponent.clip(max=50)) @ fractions.T)
    )
