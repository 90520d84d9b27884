"""Rates of evolution, from each galaxy's redshift within its visible range.

This is the constant-density method (Saunders et al. 1990; Wang & Rowan-Robinson 2010, section 3.2).
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from phistar.arrays import Floats, Integers
from phistar.errors import FitError
from phistar.luminosity.cosmic_variance import estimate_from_influence
from phistar.statistics.estimate import Estimate, Labels
from phistar.survey.cosmology import REDSHIFTS, grid_position
from phistar.survey.evolution import DensityEvolution
from phistar.survey.sample import Sample

FEWEST_GALAXIES = 10
MOST_STEPS = 50
TOLERANCE = 0.03  # of the Poisson error, for the last step
Q_STEP = 0.05
_PER_P = DensityEvolution(P=1.0)


class _RedshiftLikelihood:
    """p(z | L) = s (1 + z)^P (dV/dz) / ∫ s (1 + z)^P dV, with each galaxy's visibility s(z).

    That is an exponential family in t = ln(1 + z), so its derivatives are moments of t.
    """

    def __init__(self, sample: Sample) -> None:
        self._t = _PER_P.ln(sample.redshift)
        seen = sample.visibility
        self._area_fraction = np.broadcast_to(seen.area_fraction, seen.near.shape)
        self._ends = grid_position(seen.near), grid_position(seen.far)
        nodes = REDSHIFTS[: grid_position(sample.selection.redshift_range[1])[0] + 2]
        self._shells = np.diff(sample.selection.volume(nodes))
        self._shell_t = _PER_P.ln((nodes[1:] + nodes[:-1]) / 2)
        # A range within one shell holds no information, and its moments are mostly rounding.
        self.weight = sample.weight * np.any(self._ends[1][0] > self._ends[0][0] + 1, axis=0)
        if (count := np.count_nonzero(self.weight)) < FEWEST_GALAXIES:
            low, high = sample.selection.redshift_range
            raise FitError(f"{count} galaxies at z = {low:g} to {high:g} cannot measure evolution")

    def derivatives(self, P: float) -> tuple[Floats, float]:
        """Each galaxy's weighted score ∂ln p/∂P, and the total −∂²ln L/∂P², at P = `P`."""
        terms = self._shells * np.exp(P * self._shell_t)
        total, first, second = (self._integral(terms * self._shell_t**n) for n in range(3))
        total[self.weight == 0] = 1
        mean = first / total
        return self.weight * (self._t - mean), float(self.weight @ (second / total - mean**2))

    def expected_within(self, P: float, redshift: Floats) -> Floats:
        """The weighted number of galaxies expected below each `redshift`, at P = `P`."""
        terms = self._shells * np.exp(P * self._shell_t)
        rate = self.weight / np.where(self.weight > 0, self._integral(terms), 1)
        rate = (rate * self._area_fraction).ravel()
        enter, leave = (
            np.bincount((node + (part > 0.5)).ravel(), rate, len(terms) + 1)
            for node, part in self._ends
        )
        running = np.r_[0, np.cumsum(np.cumsum(enter - leave)[:-1] * terms)]
        return np.interp(redshift, REDSHIFTS[: len(running)], running)

    def _integral(self, terms: Floats) -> Floats:
        running = np.r_[0, np.cumsum(terms)]
        near, far = (running[node] + part * terms[node] for node, part in self._ends)
        return np.asarray(np.einsum("ki,ki->i", far - near, self._area_fraction))


def fit_density_evolution(sample: Sample, *, region: Integers | None = None) -> Estimate:
    """Fit P in density ∝ (1 + z)^P, by maximum likelihood.

        p(z | L) = s(z) (1 + z)^P (dV/dz) / ∫ s(z) (1 + z)^P dV

    s is the galaxy's visibility, so the integral stops at the edge of the redshift range
    if that comes before the flux limit. Equation 15 of Wang & Rowan-Robinson (2010), as printed,
    omits that edge, which makes P very negative. No luminosity function is needed, but radial
    density fluctuations affect the result.

    Parameters
    ----------
    sample
        The galaxies. Their luminosity evolution is held fixed.
    region
        Each galaxy's equal-area jackknife region, as from `Sample.regions`. Without it the errors
        are Poisson only; with it they include the jackknife and cosmic variance.

    Returns
    -------
    P
        One dimensionless value, with its errors.

    Raises
    ------
    FitError
        If fewer than ten galaxies are usable, or the likelihood has no maximum in the range tried.

    References
    ----------
    Saunders et al. (1990).
    Wang & Rowan-Robinson (2010), Eqs. 6 and 15.
    """
    likelihood = _RedshiftLikelihood(sample)
    P, influence = _root(likelihood.derivatives, 2 / _PER_P.ln(sample.redshift).mean(), "P")
    labels = Labels("Density evolution, (1 + z)^P", {"P": ""}, sample.selection.simulated)
    return estimate_from_influence(P, sample, region, influence).labelled(labels)


def fit_luminosity_evolution(
    sample: Sample, *, P: float = 0.0, region: Integers | None = None
) -> Estimate:
    """Find the rate of luminosity evolution Q at which the fitted P takes a given value.

    The likelihood is that of `fit_density_evolution`. It is conditional on the corrected
    luminosity, which changes with Q, so its values at two Q cannot be compared. Q is therefore the
    root of the score ∂ln L/∂P, which needs no luminosity function.

    Parameters
    ----------
    sample
        The galaxies. Its law and pivot of evolution are used, and its own Q is replaced.
    P
        The assumed P, in density ∝ (1 + z)^P. The default gives pure luminosity evolution.
    region
        Each galaxy's equal-area jackknife region, as from `Sample.regions`. Without it the errors
        are Poisson only; with it they include the jackknife and cosmic variance.

    Returns
    -------
    Q
        One value with its errors: in mag per unit redshift for the `linear` law, and
        dimensionless for `lookback`.

    Raises
    ------
    FitError
        If fewer than ten galaxies are usable, or there is no root with |Q| < 20.
    """

    def score_at(rate: float) -> Floats:
        evolved = sample.with_evolution(replace(sample.selection.evolution, Q=rate))
        return _RedshiftLikelihood(evolved).derivatives(P)[0]

    def derivatives(rate: float) -> tuple[Floats, float]:
        score = score_at(rate)
        return score, (score.sum() - score_at(rate + Q_STEP).sum()) / Q_STEP

    Q, influence = _root(derivatives, 2.0, "Q")
    law = sample.selection.evolution.law
    units = {"Q": "mag" if law == "linear" else ""}
    labels = Labels(f"Luminosity evolution, by the {law} law", units, sample.selection.simulated)
    return estimate_from_influence(Q, sample, region, influence).labelled(labels)


def _root(
    derivatives: Callable[[float], tuple[Floats, float]], longest_step: float, name: str
) -> tuple[float, Floats]:
    """The rate at which the scores sum to zero, and each galaxy's influence on it.

    `derivatives` gives the scores and how fast their sum falls. Each call is a pass over all
    galaxies, and Newton's steps take a third as many as SciPy's bracketing does.
    """
    rate = 0.0
    for _ in range(MOST_STEPS):
        score, decline = derivatives(rate)
        if not decline > 0 or abs(rate) > 10 * longest_step:
            break
        rate += float(np.clip(score.sum() / decline, -longest_step, longest_step))
        if abs(score.sum()) < TOLERANCE * np.linalg.norm(score):
            return rate, score / decline
    raise FitError(f"no evolution with |{name}| < {10 * longest_step:.0f} fits these redshifts")


def density_contrast(sample: Sample, P: float, edges: Floats) -> tuple[Floats, Floats]:
    """The weighted count in each redshift bin over that expected, and its Poisson error.

    `edges` are redshifts, and `P` is P in density ∝ (1 + z)^P. A bin in which no galaxy is
    expected gives NaN.
    """
    likelihood = _RedshiftLikelihood(sample)
    expected = np.diff(likelihood.expected_within(P, edges))
    expected = np.where(expected > 0, expected, np.nan)
    seen, variance = (
        np.histogram(sample.redshift, edges, weights=likelihood.weight**power)[0]
        for power in (1, 2)
    )
    return seen / expected, np.sqrt(variance) / expected
