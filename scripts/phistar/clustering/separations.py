"""Means of ξ over a survey's pairs: the integral constraint, and the cosmic variance of w_p.

ξ is the sum of Gaussians of `phistar.statistics.cosmic_variance`, and is given by their
`amplitudes`. Every mean is then a sum over the Gaussians, each of which separates in r_p and π.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import scipy

from phistar.arrays import Floats, Integers
from phistar.display import Printed
from phistar.statistics.cosmic_variance import WIDTHS, gaussians

SAMPLED_PAIRS = 500_000
# In h⁻¹ Mpc, for both r_p and π. ξ vanishes in the last cell, which takes all wider pairs.
_EDGES = np.r_[0, np.geomspace(0.5, 5 * WIDTHS.max(), 40)]
_MIDDLES = np.r_[(_EDGES[1:] + _EDGES[:-1]) / 2, 10 * WIDTHS.max()]
_GAUSSIANS = gaussians(_MIDDLES)
_ANGLES = np.pi * (np.arange(8) + 0.5) / 8


@dataclass(frozen=True)
class Separations(Printed):
    """The distribution of a survey's pair separations, in the form needed to average ξ over it.

    Attributes
    ----------
    all_pairs
        The fraction of the pairs' weight in each cell of (r_p, π).
    across_regions
        The part of that from pairs that lie in different regions.
    h
        H0 / (100 km/s/Mpc).
    """

    all_pairs: Floats
    across_regions: Floats
    h: float

    @classmethod
    def among(
        cls, position: Floats, weight: Floats, region: Integers, *, H0: float = 100.0
    ) -> Separations:
        """Measure the distribution from about half a million pairs of random points.

        Parameters
        ----------
        position
            Comoving x, y and z from the observer in Mpc, one row per random. The rows must be in
            random order, since each is paired with its neighbours in the array.
        weight
            Each random's weight.
        region
            Each random's jackknife region.
        H0
            The Hubble constant behind `position`, in km/s/Mpc.

        Returns
        -------
        Separations
            For the `separations` of a `Window`.
        """
        position = position * H0 / 100
        distance = np.linalg.norm(position, axis=1)
        found = np.zeros((2, len(_EDGES), len(_EDGES)))
        for shift in range(1, min(SAMPLED_PAIRS // len(weight) + 2, len(weight))):
            apart = position - np.roll(position, shift, axis=0)
            pi = np.abs(distance - np.roll(distance, shift))
            rp = np.sqrt(np.maximum(np.vecdot(apart, apart) - pi**2, 0))
            is_across = (region != np.roll(region, shift)).astype(int)
            cell = is_across, *np.searchsorted(_EDGES[1:], [rp, pi])
            place = np.ravel_multi_index(cell, found.shape)
            found.flat += np.bincount(place, weight * np.roll(weight, shift), found.size)
        found /= found.sum()
        return cls(found.sum(axis=0), found[1], H0 / 100)

    @cached_property
    def among_all(self) -> Floats:
        """The weighted mean of each Gaussian over all pairs; dimensionless."""
        return _mean_gaussians(self.all_pairs)

    def cosmic_variance(self, amplitudes: Floats) -> float:
        """The variance δ² of the whole volume's density that resampling does not measure.

        It is the sum of ξ over pairs in different regions, divided by the number of all pairs, both
        weighted. `amplitudes` are those of the Gaussians in ξ.
        """
        return float(amplitudes @ _mean_gaussians(self.across_regions))

    def three_point(self, rp: Floats, pi_max: float) -> Floats:
        """The terms of the covariance of w_p's pairs with the density of the whole volume.

        It is the mean of the three-point function over a third point z in the survey. For
        ζ = ξξ + ξξ + ξξ (Groth & Peebles 1977), and with ξ′ = ξ − ⟨ξ⟩ since the sample sets its own
        mean density, that is

            2 ⟨ξ⟩ ξ′(x − y) + ⟨ξ′(x − z) ξ′(y − z)⟩.

        The two products, without the factor 2, are projected out to `pi_max` at each `rp`. They are
        in Mpc, by (product, r_p, Gaussian of the first ξ, Gaussian of the second).
        """
        rp, pi_max = rp[:, None] * self.h, pi_max * self.h
        mean = self.among_all
        own = _around_ring(rp, 0) * _along_column(pi_max, 0)
        own -= 2 * pi_max * mean if np.isfinite(pi_max) else 0
        xi = _GAUSSIANS[:, None] * _GAUSSIANS - mean
        offset = _MIDDLES[:, None]
        third = np.einsum(
            "rp,rpa,irb,pb->iab",
            self.all_pairs,
            xi,
            _around_ring(rp[..., None], offset),
            _along_column(pi_max, offset),
            optimize=True,
        )
        return np.array([own[:, None] * mean[:, None], third]) / self.h

    def gaussian_covariance(self, amplitudes: Floats, rp: Floats, pi_max: float) -> Floats:
        """The covariance of w_p, in Mpc², that a Gaussian field has between different regions.

        w_p in bin i is the mean over the survey of δ(x) δ_i(x), where δ_i is δ averaged around a
        ring of radius `rp` and integrated over ±`pi_max` (both in Mpc). By Wick's theorem,

            C_ij = 2 ⟨ξ(x − y) ξ_ij(x − y)⟩,    ξ_ij = ⟨δ_i(x) δ_j(y)⟩,

        averaged over pairs of points x and y. Resampling measures the part from pairs in one
        region, and this is the rest. The sample sets its own mean density, so ξ is less its mean
        over all pairs. Rings are taken to lie wholly within the survey.
        """
        rp, depth = rp * self.h, 2 * pi_max * self.h
        constraint = amplitudes @ self.among_all
        xi = (_GAUSSIANS * amplitudes) @ _GAUSSIANS.T - constraint
        weighted = self.across_regions * xi
        by_rp = weighted @ _between_columns(depth) * amplitudes
        covariance = np.array([np.tensordot(_between_rings(each, rp), by_rp) for each in rp])
        return np.asarray(2 * (covariance - weighted.sum() * depth**2 * constraint) / self.h**2)


def _mean_gaussians(fractions: Floats) -> Floats:
    """Each Gaussian, summed over cells of (r_p, π) that hold these `fractions` of the pairs."""
    return np.asarray((fractions @ _GAUSSIANS * _GAUSSIANS).sum(axis=0))


def _between_columns(depth: float) -> Floats:
    """Each Gaussian integrated along two lines of length `depth`, by (their offset π, Gaussian)."""
    ends = (_MIDDLES[:, None, None] + depth * np.array([-1, 0, 1])) / WIDTHS[:, None]
    twice_integrated = np.sqrt(np.pi / 2) * ends * scipy.special.erf(ends / np.sqrt(2))
    twice_integrated += np.exp(-(ends**2) / 2)
    return np.asarray(WIDTHS**2 * (twice_integrated @ [1, -2, 1]))


def _between_rings(radius: float, radii: Floats) -> Floats:
    """Each Gaussian averaged around two rings, by (second radius, their offset r_p, Gaussian)."""
    chord = np.abs(radii[:, None] - radius * np.exp(1j * _ANGLES))[..., None, None]
    return np.asarray(_around_ring(chord, _MIDDLES[:, None]).mean(axis=1))


def _around_ring(radius: Floats, offset: Floats | float) -> Floats:
    """Each Gaussian (a last axis) averaged around a ring whose centre is `offset` from its own."""
    radius, offset = radius / WIDTHS, offset / WIDTHS
    return np.asarray(np.exp(-((radius - offset) ** 2) / 2) * scipy.special.i0e(radius * offset))


def _along_column(pi_max: float, offset: Floats | float) -> Floats:
    """Each Gaussian (a last axis) integrated from `offset` − `pi_max` to `offset` + `pi_max`."""
    near, far = (scipy.special.ndtr((offset + end) / WIDTHS) for end in (-pi_max, pi_max))
    return np.asarray(np.sqrt(2 * np.pi) * WIDTHS * (far - near))
