"""Evolution from where galaxies lie within their visible ranges (Saunders et al. 1990)."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache

import numpy as np
import scipy

from phistar.arrays import Floats, Integers
from phistar.errors import FitError
from phistar.luminosity.cosmic_variance import estimate_from_influence
from phistar.statistics.estimate import Estimate
from phistar.survey.cosmology import REDSHIFTS, grid_position
from phistar.survey.evolution import DensityEvolution
from phistar.survey.sample import Sample

FEWEST_GALAXIES = 10
TOLERANCE = 1e-3
Q_STEP = 0.05
LARGEST_LN_DENSITY = 32.0
LARGEST_Q = 20.0
_PER_P = DensityEvolution(P=1.0)


class _RedshiftLikelihood:
    """p(z | L) = (1 + z)^P (dV/dz) / ∫ (1 + z)^P dV, over each galaxy's visible range.

    That is an exponential family in t = ln(1 + z), so its derivatives are moments of t.
    """

    def __init__(self, sample: Sample) -> None:
        self._t = _PER_P.ln(sample.redshift)
        self._ends = grid_position(sample.z_min), grid_position(sample.z_max)
        nodes = REDSHIFTS[: grid_position(sample.selection.redshift_range[1])[0] + 2]
        self._shells = np.diff(sample.selection.volume(nodes))
        self._shell_t = _PER_P.ln((nodes[1:] + nodes[:-1]) / 2)
        # A range within one shell holds no information, and its moments are mostly rounding.
        self.weight = sample.weight * (self._ends[1][0] > self._ends[0][0] + 1)
        if (count := np.count_nonzero(self.weight)) < FEWEST_GALAXIES:
            low, high = sample.selection.redshift_range
            raise FitError(f"{count} galaxies at z = {low:g} to {high:g} cannot measure evolution")

    def derivatives(self, exponent: float) -> tuple[Floats, float]:
        """Each galaxy's weighted score, and the total curvature."""
        terms = self._shells * np.exp(exponent * self._shell_t)
        total, first, second = (self._integral(terms * self._shell_t**n) for n in range(3))
        total[self.weight == 0] = 1
        mean = first / total
        return self.weight * (self._t - mean), float(self.weight @ (second / total - mean**2))

    def expected_within(self, exponent: float, redshift: Floats) -> Floats:
        """The weight that these galaxies should put below each redshift."""
        terms = self._shells * np.exp(exponent * self._shell_t)
        rate = self.weight / np.where(self.weight > 0, self._integral(terms), 1)
        enter, leave = (
            np.bincount(node + (part > 0.5), rate, len(terms) + 1) for node, part in self._ends
        )
        running = np.r_[0, np.cumsum(np.cumsum(enter - leave)[:-1] * terms)]
        return np.interp(redshift, REDSHIFTS[: len(running)], running)

    def _integral(self, terms: Floats) -> Floats:
        running = np.r_[0, np.cumsum(terms)]
        near, far = (running[node] + part * terms[node] for node, part in self._ends)
        return np.asarray(far - near)


def fit_density_evolution(sample: Sample, *, region: Integers | None = None) -> Estimate:
    """P in density ∝ (1 + z)^P, by maximum likelihood at the sample's luminosity evolution.

    Each integral stops at the edge of the redshift range, or at z_max if that comes first.
    Equation 15 of Wang & Rowan-Robinson (2010) omits the edge, which makes P very negative.
    """
    likelihood = _RedshiftLikelihood(sample)
    largest = LARGEST_LN_DENSITY / _PER_P.ln(sample.redshift.max())
    exponent = _root(lambda P: likelihood.derivatives(P)[0], float(largest), "density evolution")
    score, curvature = likelihood.derivatives(exponent)
    return estimate_from_influence(exponent, sample, region, score / curvature)


def fit_luminosity_evolution(
    sample: Sample, *, exponent: float = 0.0, region: Integers | None = None
) -> Estimate:
    """The Q, in the sample's law, at which the maximum-likelihood P equals `exponent`.

    The likelihood is conditional on the corrected luminosity, which changes with Q, so its
    values at two Q cannot be compared. Its score can, and needs no luminosity function.
    """

    def score_at(rate: float) -> Floats:
        evolved = sample.with_evolution(replace(sample.selection.evolution, Q=rate))
        return _RedshiftLikelihood(evolved).derivatives(exponent)[0]

    rate = _root(score_at, LARGEST_Q, f"luminosity evolution with |Q| < {LARGEST_Q:g}")
    score = score_at(rate)
    decline = (score.sum() - score_at(rate + Q_STEP).sum()) / Q_STEP
    return estimate_from_influence(rate, sample, region, score / decline)


def _root(scores: Callable[[float], Floats], largest: float, sought: str) -> float:
    """The rate within ±`largest` at which the sum of the `scores` falls through zero."""
    total = cache(lambda rate: float(scores(rate).sum()))
    near, far = 0.0, np.sign(total(0.0)) * largest / 8
    while total(near) * total(far) > 0:
        if abs(far) >= largest:
            raise FitError(f"no {sought} accounts for these redshifts")
        near, far = far, 2 * far
    return float(scipy.optimize.brentq(total, near, far, xtol=TOLERANCE))


def density_contrast(sample: Sample, exponent: float, edges: Floats) -> tuple[Floats, Floats]:
    """Galaxies in each redshift bin over what (1 + z)^P predicts, with Poisson errors."""
    likelihood = _RedshiftLikelihood(sample)
    expected = np.diff(likelihood.expected_within(exponent, edges))
    expected = np.where(expected > 0, expected, np.nan)
    seen, variance = (
        np.histogram(sample.redshift, edges, weights=likelihood.weight**power)[0]
        for power in (1, 2)
    )
    return seen / expected, np.sqrt(variance) / expected
