"""The cosmic variance of φ and of φ*, which a jackknife within the survey does not measure.

If S_k is the summed influence of region k of K, the jackknife variance falls short by
K/(K − 1) Σ_{k≠l} Cov(S_k, S_l): a sum of ξ over pairs of galaxies in different regions. The shape
of ξ is assumed. Its amplitude comes from how much the regions' counts differ beyond shot noise, so
that an unclustered sample gets almost no cosmic variance.

A footprint that is only an area has more to add. If the galaxies trace it, the regions are drawn to
hold equal numbers, which hides their differences in density. Without positions the jackknife sees
no structure, so the sum is over all pairs, in a circle of that area and with the typical amplitude.
"""

from typing import NamedTuple, Self

import numpy as np

from phistar.arrays import Floats, Integers
from phistar.resampling.replicates import sum_by_region
from phistar.statistics.cosmic_variance import WIDTHS, amplitudes
from phistar.statistics.estimate import Estimate, modes_of
from phistar.survey.frames import unit_vectors
from phistar.survey.sample import Sample
from phistar.survey.sectors import BareArea, is_placed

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
        region, or fewer than 64 galaxies in a sector of sky, its cosmic variance is zero.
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
    regions = max(int(region.max(initial=0)) + 1, 2)
    shortfall = regions / (regions - 1)
    for sector, footprint in enumerate(sample.selection.sectors):
        here = np.flatnonzero(sample.sector == sector) if sectors > 1 else slice(None)
        cell[here] = sector * SHELLS
        if len(region[here]) < FEWEST_IN_SECTOR or not region[here].any():
            continue
        shells = _Shells.of(sample.ra[here], sample.dec[here], distance[here], region[here])
        cell[here] += shells.shell
        if isinstance(footprint, BareArea):
            [whole] = _mean_correlation(shells, shells, _angles_in_circle(footprint.area))
            covariance[sector, :, sector] = whole
            continue
        within, across = _mean_correlation(shells, shells, _angles(shells, shells))
        differing, weight = within - across / (shells.regions - 1), sample.weight[here]
        counts = sum_by_region(
            region[here], shells.shell, weight, regions=shells.regions, bins=SHELLS
        )
        shot_noise = np.diag(np.bincount(shells.shell, weight**2, SHELLS))
        amplitude, hidden = (
            (_amplitude(shells, counts, shot_noise, differing), 0.0)
            if is_placed(footprint)
            else _in_traced_regions(shells, counts, shot_noise, differing)
        )
        covariance[sector, :, sector] = amplitude * (shortfall * across + hidden)
        for place, (other, its_amplitude) in known.items() if sectors <= MOST_SECTORS else ():
            between = _mean_correlation(shells, other, _angles(shells, other))[1]
            between *= shortfall * np.sqrt(amplitude * its_amplitude)
            covariance[sector, :, place], covariance[place, :, sector] = between, between.T
        known[sector] = shells, amplitude
    return cell, covariance.reshape(sectors * SHELLS, -1)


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


def _amplitude(shells: _Shells, counts: Floats, shot_noise: Floats, differing: Floats) -> float:
    """The multiple of the typical ξ that makes the regions' counts differ as much as they do.

    `counts` are by region and shell, and `shot_noise` is the covariance of the shells' totals.
    `differing` is the covariance of their overdensities that a jackknife sees, for the typical ξ.
    Peculiar velocities move galaxies between shells, so neighbouring ones are summed, as for w_p.
    """
    root = np.sqrt(counts.sum(axis=0))
    scale = np.where(root > 0, root, np.inf)
    departures, seen = (counts - counts.mean(axis=0)) / scale, 1 - 1 / shells.regions
    window = np.exp(-0.5 * ((shells.middle[:, None] - shells.middle) / PROJECTED_DEPTH) ** 2)
    excess = np.sum(
        window * (departures.T @ departures - seen * shot_noise / scale / scale[:, None])
    )
    expected = seen * root @ (window * differing) @ root
    return float(np.clip(excess / expected, 0, STRONGEST)) if expected > 0 else 0.0


def _in_traced_regions(
    shells: _Shells, counts: Floats, shot_noise: Floats, differing: Floats
) -> tuple[float, Floats]:
    """As `_amplitude` where the galaxies drew the regions; and the part of `differing` they hide.

    The regions' true areas are unknown, so only their departures from their own mean density count.
    A part of the sample, such as a slice, keeps some scatter in its totals, and less is hidden.
    """
    totals, share = counts.sum(axis=1), counts.sum(axis=0) / counts.sum()
    less_mean = np.eye(SHELLS) - share
    left = less_mean @ differing @ less_mean.T
    levelled = counts - np.outer(totals - totals.mean(), share)
    amplitude = _amplitude(shells, levelled, less_mean.T @ shot_noise @ less_mean, left)
    expected = amplitude * share @ differing @ share + shot_noise.sum() / totals.sum() ** 2
    seen = shells.regions * totals.var(ddof=1) / totals.sum() ** 2
    return amplitude, max(1 - float(seen / expected), 0) * (differing - left)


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


def _angles_in_circle(area: float) -> tuple[Floats, Floats]:
    """As `_angles`, with one row for all pairs in a flat circle of this `area` (sr).

    Their separation s, in diameters, has the density (16/π) s [arccos s − s √(1 − s²)].
    """
    s = 2 ** (-(np.arange(ANGLES) + 0.5) / 2)
    pairs = s**2 * (np.arccos(s) - s * np.sqrt(1 - s**2))
    return 4 * area / np.pi * s**2, pairs[None] / pairs.sum()


def _mean_correlation(first: _Shells, second: _Shells, angles: tuple[Floats, Floats]) -> Floats:
    """Σ fraction × ξ by two shells, for each kind of pair in `angles`."""
    squared_chord, fractions = angles
    width_squared = WIDTHS[:, None, None] ** 2
    blurred = width_squared + first.depth_variance[:, None] + second.depth_variance
    along = np.exp(-((first.middle[:, None] - second.middle) ** 2) / (2 * blurred))
    along *= amplitudes()[:, None, None] * np.sqrt(width_squared / blurred)
    transverse = np.outer(first.middle, second.middle) / (2 * width_squared)
    exponent = transverse[..., None] * squared_chord
    return np.asarray(
        np.einsum("wab,wabk->kab", along, np.exp(-exponent.clip(max=50)) @ fractions.T)
    )
