"""Evolution from where galaxies lie within their visible ranges (Saunders et al. 1990)."""

from dataclasses import dataclass, replace

import numpy as np

from phistar.arrays import Floats, Integers
from phistar.errors import FitError
from phistar.luminosity.cosmic_variance import uncertainty_of
from phistar.statistics.estimate import Uncertainty
from phistar.survey.cosmology import REDSHIFTS, grid_position
from phistar.survey.sample import Sample

FEWEST_GALAXIES = 10
MOST_STEPS = 50
LARGEST_Q = 20.0


@dataclass(frozen=True)
class EvolutionFit:
    """One rate of evolution."""

    rate: float
    uncertainty: Uncertainty
    count: int


class _RedshiftLikelihood:
    """p(z | L) = (1 + z)^P (dV/dz) / ∫ (1 + z)^P dV, over each galaxy's visible range.

    That is an exponential family in t = ln(1 + z), so its derivatives are moments of t.
    """

    def __init__(self, sample: Sample) -> None:
        self._t = np.log1p(sample.redshift)
        self._ends = grid_position(sample.z_min), grid_position(sample.z_max)
        nodes = REDSHIFTS[: grid_position(sample.selection.redshift_range[1])[0] + 2]
        self._shells = np.diff(sample.selection.volume(nodes))
        self._shell_t = np.log1p((nodes[1:] + nodes[:-1]) / 2)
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


def fit_density_evolution(sample: Sample, *, region: Integers | None = None) -> EvolutionFit:
    """P in density ∝ (1 + z)^P, by maximum likelihood at the sample's luminosity evolution.

    Each integral stops at the edge of the redshift range, or at z_max if that comes first.
    Equation 15 of Wang & Rowan-Robinson (2010) omits the edge, which makes P very negative.
    """
    likelihood = _RedshiftLikelihood(sample)
    longest_step = 2 / np.log1p(sample.redshift).mean()
    exponent = 0.0
    for _ in range(MOST_STEPS):
        score, curvature = likelihood.derivatives(exponent)
        step = score.sum() / curvature
        exponent += float(np.clip(step, -longest_step, longest_step))
        if abs(step) < 1e-3 * np.linalg.norm(score) / curvature:
            uncertainty = uncertainty_of(sample, score / curvature, region)
            return EvolutionFit(exponent, uncertainty, len(sample))
    raise FitError("the fit of density evolution did not converge")


def fit_luminosity_evolution(
    sample: Sample, *, exponent: float = 0.0, region: Integers | None = None
) -> EvolutionFit:
    """The Q, in the sample's law, at which the maximum-likelihood P equals `exponent`.

    The likelihood is conditional on the corrected luminosity, which changes with Q, so its
    values at two Q cannot be compared. Its score can, and needs no luminosity function.
    """

    def score_at(rate: float) -> Floats:
        evolved = sample.with_evolution(replace(sample.selection.evolution, Q=rate))
        return _RedshiftLikelihood(evolved).derivatives(exponent)[0]

    rate, probe = 0.0, 0.05
    for _ in range(MOST_STEPS):
        score = score_at(rate)
        decline = (score.sum() - score_at(rate + probe).sum()) / probe
        if not decline > 0 or abs(rate) > LARGEST_Q:
            break
        step = score.sum() / decline
        rate += float(np.clip(step, -2, 2))
        if abs(step) < 0.03 * np.linalg.norm(score) / decline:
            uncertainty = uncertainty_of(sample, score / decline, region)
            return EvolutionFit(rate, uncertainty, len(sample))
    raise FitError(f"no luminosity evolution with |Q| < {LARGEST_Q:g} accounts for these redshifts")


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
