"""Clustered positions with a known correlation function: a Neyman–Scott process.

Galaxies scatter about unclustered centres in Gaussian clusters. If the clusters of size s have
density n and hold a fraction f of the galaxies, then exactly

    ξ(r) = Σ a exp(−r² / 4s²),    a = f² / [n (4π s²)^(3/2)].

With sizes an octave apart and a ∝ s^−γ, the sum follows (r / r0)^−γ within 2% from 0.5 to 25 Mpc.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import scipy

from phistar.arrays import Floats
from phistar.errors import PhistarError
from phistar.simulate.flow import Flow
from phistar.survey.footprint import Footprint
from phistar.survey.frames import unit_vectors

SIZES = 2.0 ** np.arange(-3, 6)
# Members further than this many standard deviations from their centre are too rare to matter.
EXTENT = 4.5
# Centres are drawn this many Mpc beyond the galaxies.
MARGIN = EXTENT * float(SIZES[-1])
_TRACING_POINTS = 1 << 14


@dataclass(frozen=True)
class Positions:
    """The positions of simulated galaxies.

    Attributes
    ----------
    ra, dec
        In degrees.
    distance
        The comoving distance in redshift space, in Mpc.
    """

    ra: Floats
    dec: Floats
    distance: Floats


@dataclass(frozen=True)
class Clusters:
    """One realisation of the Neyman–Scott clusters, which all types of galaxy populate.

    Attributes
    ----------
    depth
        The comoving distance out to which galaxies are drawn, in Mpc.
    amplitudes
        For each of the `sizes`, its contribution a to ξ(0).
    fractions
        For each size, the fraction f of the clustered galaxies that it holds.
    centres
        For each size, a row of Cartesian comoving coordinates for each cluster, in Mpc.
    flow
        The coherent velocities, if there are any.
    """

    depth: float
    amplitudes: Floats
    fractions: Floats
    centres: tuple[Floats, ...]
    flow: Flow | None = None

    @property
    def sizes(self) -> Floats:
        """The standard deviation of each kind of cluster, in Mpc: the first of `SIZES`."""
        return np.asarray(SIZES[: len(self.centres)], dtype=float)

    def correlation(self, separation: Floats) -> Floats:
        """The real-space ξ from pairs within a cluster at `separation` (Mpc), for a bias of 1."""
        profiles = np.exp(-((np.asarray(separation)[..., None] / (2 * self.sizes)) ** 2))
        return np.asarray(profiles @ self.amplitudes)

    def populate(
        self,
        density: Callable[[Floats], Floats],
        completeness: Callable[[Floats, Floats], Floats],
        rng: np.random.Generator,
        *,
        bias: float = 1.0,
        finger_length: float = 0.0,
    ) -> Positions:
        """Draw one type of galaxy out to `depth`; the number drawn is itself random.

        Parameters
        ----------
        density
            The mean density in Mpc⁻³, as a function of comoving distance in Mpc.
        completeness
            The fraction of galaxies kept, as a function of RA and Dec in degrees. It is 0 outside
            the footprint, and at most 1.
        bias
            From 0 to 1. A fraction 1 − bias is unclustered, so the correlation function is bias² ξ.
        finger_length
            σ_v / H₀, in Mpc. Before it is selected, each cluster member moves along the line of
            sight by a Gaussian of this width, and every galaxy moves with the `flow`.
        """
        if not 0 <= bias <= 1:
            raise PhistarError(f"A simulated bias must lie between 0 and 1, not {bias}.")
        grid = np.linspace(0, self.depth, 2049)
        profile = density(grid)
        flow = self.flow
        variance = finger_length**2 + (flow.variance if flow else 0)
        largest_flow = flow.largest if flow else 0

        def observed(points: Floats, ceiling: Floats, shifts: Floats, variance: float) -> Floats:
            """Move `points` to redshift space, and thin them from `ceiling` to the profile."""
            shifts = shifts + (flow.outwards(points) if flow else 0)
            points = points * (1 + shifts / np.linalg.norm(points, axis=1))[:, None]
            distance = np.linalg.norm(points, axis=1)
            # Radial shifts turn a uniform r² dr into (r² + σ²) dr.
            wanted = np.interp(distance, grid, profile, right=0) / (1 + variance / distance**2)
            return np.asarray(points[rng.random(len(points)) * ceiling < wanted])

        if flow:  # which carries the unclustered galaxies too
            wider = np.linspace(0, self.depth + largest_flow, len(grid))
            highest = _highest_within(grid, profile, wider, largest_flow)
            points = _field(wider, (1 - bias) * highest, rng)
            ceiling = np.interp(np.linalg.norm(points, axis=1), wider, highest)
            batches = [observed(points, ceiling, np.zeros(len(points)), flow.variance)]
        else:
            batches = [_field(grid, (1 - bias) * profile, rng)]
        for size, fraction, amplitude, centres in zip(
            self.sizes, self.fractions, self.amplitudes, self.centres, strict=True
        ):
            # Fill each cluster for the highest density within its extent, then thin it.
            extent = EXTENT * math.hypot(size, finger_length) + largest_flow
            ceiling = _highest_within(grid, profile, np.linalg.norm(centres, axis=1), extent)
            members = rng.poisson(
                bias * ceiling * fraction / centre_density(size, fraction, amplitude)
            )
            points = np.repeat(centres, members, axis=0) + rng.normal(0, size, (members.sum(), 3))
            shifts = rng.normal(0, finger_length, len(points))
            batches.append(observed(points, np.repeat(ceiling, members), shifts, variance))
        x, y, z = rng.permutation(np.concatenate(batches)).T
        ra = np.degrees(np.arctan2(y, x)) % 360
        dec = np.degrees(np.arctan2(z, np.hypot(x, y)))
        seen = rng.random(len(ra)) < completeness(ra, dec)
        return Positions(ra[seen], dec[seen], np.sqrt(x**2 + y**2 + z**2)[seen])


def draw_clusters(depth: float, rng: np.random.Generator, *, r0: float, gamma: float) -> Clusters:
    """Draw cluster centres over the whole sky, for galaxies out to a comoving `depth` in Mpc.

    Their members have ξ(r) ≈ (r / `r0`)^−`gamma`, with `r0` in Mpc.
    """
    amplitudes = power_law_amplitudes(r0, gamma)
    fractions, radius = member_fractions(amplitudes), depth + MARGIN
    centres = []
    for size, fraction, amplitude in zip(SIZES, fractions, amplitudes, strict=True):
        count = rng.poisson(centre_density(size, fraction, amplitude) * 4 / 3 * np.pi * radius**3)
        centres.append(_isotropic(radius * np.cbrt(rng.random(count)), rng))
    return Clusters(depth, amplitudes, fractions, tuple(centres))


def power_law_amplitudes(r0: float, gamma: float) -> Floats:
    """What each of `SIZES` adds to ξ(0), so that ξ(r) ≈ (r / `r0`)^−`gamma`, with `r0` in Mpc."""
    amplitudes = 2 * math.log(2) / math.gamma(gamma / 2) * (2 * SIZES / r0) ** -gamma
    # The largest size also carries the amplitude of all larger ones.
    amplitudes[-1] /= 1 - 2**-gamma
    return np.asarray(amplitudes)


def member_fractions(amplitudes: Floats) -> Floats:
    """The fraction of the galaxies in each of the first `SIZES`, which have these `amplitudes`."""
    # Any fractions give the same ξ. These keep the clusters of every size numerous.
    fractions = (amplitudes * SIZES[: len(amplitudes)] ** 3) ** 0.2
    return np.asarray(fractions / fractions.sum())


def centre_density(size: float, fraction: float, amplitude: float) -> float:
    """The number of clusters per Mpc³, n = f² / [a (4π s²)^(3/2)]."""
    return float(fraction**2 / (amplitude * (4 * np.pi * size**2) ** 1.5))


def _isotropic(distance: Floats, rng: np.random.Generator) -> Floats:
    directions = rng.normal(size=(len(distance), 3))
    return np.asarray(directions * (distance / np.linalg.norm(directions, axis=1))[:, None])


def _field(grid: Floats, profile: Floats, rng: np.random.Generator) -> Floats:
    """Unclustered points whose density is `profile`."""
    shells = 4 / 3 * np.pi * np.diff(grid**3) * (profile[1:] + profile[:-1]) / 2
    shell = np.repeat(np.arange(len(shells)), rng.poisson(shells))
    return _isotropic(np.cbrt(rng.uniform(grid[shell] ** 3, grid[shell + 1] ** 3)), rng)


def _highest_within(grid: Floats, profile: Floats, distance: Floats, extent: float) -> Floats:
    """The maximum of `profile` within `extent` of each distance."""
    steps = math.ceil(extent / grid[1]) + 1
    highest = scipy.ndimage.maximum_filter1d(
        np.pad(profile, (0, steps)), 2 * steps + 1, mode="constant"
    )
    return np.asarray(highest[np.minimum(distance / grid[1], len(highest) - 1).astype(int)])


@dataclass(frozen=True, eq=False)
class Cone:
    """A cone that encloses a footprint, so that clusters far outside it need no members.

    Attributes
    ----------
    axis
        Its direction, as an equatorial unit vector.
    half_angle
        Its opening half-angle, in radians.
    """

    axis: Floats
    half_angle: float

    @classmethod
    def around(cls, footprint: Footprint) -> Self:
        """A cone that encloses `footprint`; the whole sky if it would exceed a hemisphere."""
        directions = unit_vectors(*footprint.even_points(_TRACING_POINTS))
        axis = directions.sum(axis=0)
        axis /= np.linalg.norm(axis)
        # A tenth more takes in the corners that lie beyond the outermost points.
        half_angle = 1.1 * float(np.arccos(np.clip(directions @ axis, -1, 1).min()))
        return cls(axis, half_angle if half_angle < np.pi / 2 else np.pi)

    @property
    def solid_angle(self) -> float:
        """The cone's solid angle, in steradians."""
        return float(2 * np.pi * (1 - np.cos(self.half_angle)))

    def overlapping(self, clusters: Clusters) -> Clusters:
        """Those of the `clusters` that can have members inside the cone."""
        kept = []
        for size, centres in zip(clusters.sizes, clusters.centres, strict=True):
            distance = np.linalg.norm(centres, axis=1)
            angle = np.arccos(np.clip(centres @ self.axis / distance, -1, 1))
            gap = distance * np.sin(np.clip(angle - self.half_angle, 0, np.pi / 2))
            kept.append(centres[gap < EXTENT * size])
        return replace(clusters, centres=tuple(kept))
