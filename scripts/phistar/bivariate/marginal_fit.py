"""Fitting one marginal distribution, by censored likelihood or to the cumulative distribution."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from phistar.arrays import Floats
from phistar.bivariate.compression import FEWEST_ROWS, SMALLEST_GAP, maximise_sum
from phistar.bivariate.groups import Grouped, alike_groups
from phistar.bivariate.likelihood import marginal_log_likelihood
from phistar.bivariate.marginals import MARGINALS, Marginal
from phistar.bivariate.measurements import Measurements
from phistar.bivariate.newton import Range, Real, maximise
from phistar.bivariate.nonparametric import KaplanMeier, kaplan_meier
from phistar.errors import require_known

MarginalMethod = Literal["likelihood", "ecdf"]

# A Kaplan–Meier curve of very many steps is fitted at its means over this many runs.
STEP_RUNS = 400


class MarginalSpace:
    """The optimiser's coordinates for fitting a marginal `family` to `data`, with their `ranges`.

    They are the family's free parameters and, if `fit_minimum`, ln(1 − L_min / smallest value).
    """

    def __init__(self, family: type[Marginal], data: Measurements, *, fit_minimum: bool) -> None:
        self.family, self.fit_minimum, self.smallest = family, fit_minimum, data.value.min()
        self.least_gap = SMALLEST_GAP
        is_smallest = data.value == self.smallest
        if np.count_nonzero(is_smallest & ~data.is_limit) > 1:
            # Rounded values: they lie up to half a step lower, and must not become a spike.
            step = data.value[~is_smallest].min() / self.smallest - 1
            self.least_gap = float(np.clip(step / 2, SMALLEST_GAP, 0.5))
        self.ranges = family.ranges + (Range(np.log(self.least_gap), 0.0),) * fit_minimum

    def point(self, marginal: Marginal) -> tuple[float, ...]:
        """The coordinates of `marginal`, with its L_min kept below the smallest value."""
        gap = max(1 - marginal.L_min / self.smallest, self.least_gap)
        return marginal.free + (np.log(gap),) * self.fit_minimum

    def marginal(self, point: Real) -> Marginal:
        """The distribution at the coordinates `point`."""
        minimum = self.smallest * (1 - np.exp(point[-1])) if self.fit_minimum else 0.0
        return self.family.from_free(point, L_min=minimum)


@dataclass(frozen=True)
class MarginalFit:
    """A fitted distribution of one quantity.

    Attributes
    ----------
    marginal
        The best distribution, in the unit of the data.
    log_likelihood
        The natural logarithm of its censored likelihood, whichever method fitted it.
    parameter_count
        The number of fitted parameters.
    minimum_at_edge
        Whether L_min ran up to its bound just below the smallest value, for lack of an optimum.
    rms
        For an `ecdf` fit, √(Σ (F − F̂)²) / N over the N detections; otherwise None. It is our
        reading of the r.m.s. distance that Andreani et al. (2014, Appendix A) leave undefined.
    """

    marginal: Marginal
    log_likelihood: float
    parameter_count: int
    minimum_at_edge: bool
    rms: float | None = None

    @property
    def aic(self) -> float:
        """Akaike's information criterion, 2 (parameters − ln likelihood); lower is better."""
        return 2 * (self.parameter_count - self.log_likelihood)


def fit_marginal(
    data: Measurements,
    *,
    family: str = "lognormal",
    method: MarginalMethod = "likelihood",
    fit_minimum: bool = True,
    start: Marginal | None = None,
) -> MarginalFit:
    """Fit the distribution of one quantity with upper limits.

    The result describes the galaxies in the sample: selection limits play no part.

    Parameters
    ----------
    data
        The values and upper limits, from `measured`.
    family
        `lognormal`, `schechter`, `weibull` or `exponential`.
    method
        `likelihood` maximises Π f(detections) Π F(limits), with f the density and F the CDF. `ecdf`
        minimises Σ (F − F̂)² / √(F̂(1 − F̂)) over the detections, with F̂ the middle of each step of
        the Kaplan–Meier estimate.
    fit_minimum
        Whether to fit L_min, or hold it at 0. The likelihood can grow without bound as L_min nears
        the smallest value, so the fit takes the first optimum that it meets from 0 or `start`.
    start
        A member of the same family, from which the search starts.

    Returns
    -------
    MarginalFit
        The distribution, in the unit of `data`, and its likelihood.

    Raises
    ------
    FitError
        If there are fewer than 10 galaxies or 5 distinct detections, or the fit does not converge.

    References
    ----------
    Andreani et al. (2014): Eq. 11 for `likelihood`, and Appendix A for `ecdf`.
    """
    require_known("marginal", MARGINALS, family)
    require_known("method", ("likelihood", "ecdf"), method)
    data.require_enough()
    space = MarginalSpace(MARGINALS[family], data, fit_minimum=fit_minimum)
    if start is None:
        log_value = np.log(data.value)
        start = space.family.near(log_value.mean(), log_value.std())

    def log_likelihood(galaxies: Grouped, point: Floats) -> Real:
        return marginal_log_likelihood(space.marginal(point), galaxies)

    data, first = data.without_selection(), space.point(start)
    what, rms = f"The {family} fit to {data.name!r}", None
    if method == "likelihood":
        point, ln_likelihood = maximise_sum(log_likelihood, [data], first, space.ranges, what=what)
    else:
        point, rms = _fit_to_steps(kaplan_meier(data), space, first, what)
        ln_likelihood = float(log_likelihood(alike_groups(data), point))
    at_edge = fit_minimum and bool(point[-1] <= space.ranges[-1].lower)
    return MarginalFit(space.marginal(point), ln_likelihood, len(point), at_edge, rms)


def _fit_to_steps(
    steps: KaplanMeier, space: MarginalSpace, start: tuple[float, ...], what: str
) -> tuple[Floats, float]:
    """The best coordinates, and the r.m.s. distance there as `MarginalFit.rms` defines it."""
    value, target = steps.value, steps.midpoint
    weight: Floats = steps.count / np.sqrt(target * (1 - target))
    if len(value) >= FEWEST_ROWS:
        value, target, weight = _averaged_over_runs(value, target, weight)

    def closeness(point: Floats) -> Real:
        return -((space.marginal(point).cdf(value) - target) ** 2 @ weight)

    point, _ = maximise(closeness, start, space.ranges, rows=len(value), what=what)
    distance = space.marginal(point).cdf(steps.value) - steps.midpoint
    return point, float(np.sqrt(distance**2 @ steps.count) / steps.count.sum())


def _averaged_over_runs(
    value: Floats, target: Floats, weight: Floats
) -> tuple[Floats, Floats, Floats]:
    """Runs of about equal weight, which are short in the tails."""
    cumulative = np.cumsum(weight)
    starts = np.unique(
        np.searchsorted(cumulative, np.arange(STEP_RUNS) * cumulative[-1] / STEP_RUNS)
    )
    total = np.add.reduceat(weight, starts)
    means = np.add.reduceat(weight * [np.log(value), target], starts, axis=1) / total
    return np.exp(means[0]), means[1], total
