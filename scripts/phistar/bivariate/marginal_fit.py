"""Fitting one marginal distribution, by censored likelihood or to the cumulative distribution."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from phistar.arrays import Floats
from phistar.bivariate.compression import FEWEST_ROWS, SMALLEST_GAP, arranged, maximise_sum
from phistar.bivariate.groups import Grouped
from phistar.bivariate.likelihood import marginal_log_likelihood
from phistar.bivariate.marginals import Marginal
from phistar.bivariate.measurements import Measurements
from phistar.bivariate.newton import Range, Real, maximise
from phistar.bivariate.nonparametric import kaplan_meier
from phistar.bivariate.shifted import Exponential, Lognormal, SchechterMarginal, Weibull
from phistar.bivariate.truncated import (
    Truncated,
    TruncatedDoublePowerLaw,
    TruncatedSaunders,
    TruncatedSchechter,
)
from phistar.display import Plotted
from phistar.errors import require_known

MarginalMethod = Literal["likelihood", "ecdf"]

# A Kaplan–Meier curve of very many steps is fitted at its means over this many runs.
STEP_RUNS = 400
# A fitted bound lies at most this far below the smallest value, in ln L.
DEEPEST_BOUND = 12
# Values this many errors below a selection limit still scatter into the sample.
ERRORS_BELOW = 3

SHIFTED: dict[str, type[Marginal]] = {
    each.family: each for each in (Lognormal, SchechterMarginal, Weibull, Exponential)
}
MARGINALS = SHIFTED | {each.family: each for each in (TruncatedSaunders, TruncatedDoublePowerLaw)}


def marginal_family(name: str, *, is_selected: bool = False) -> type[Marginal]:
    """The family of this `name`. Under selection limits, a Schechter function has a bound."""
    require_known("marginal", MARGINALS, name)
    return TruncatedSchechter if name == "schechter" and is_selected else MARGINALS[name]


class MarginalSpace:
    """The optimiser's coordinates for fitting a marginal `family` to `data`, with their `ranges`.

    They are the family's free parameters and, if L_min is fitted, one for that: of a shift,
    ln(1 − L_min / smallest value); of a bound, ln(L_min / smallest value).

    A shift is fitted if `fit_minimum`, or else is 0. A bound is fitted unless a selection limit
    sets it. Errors hide both. A bound that is held is no higher than that of `start`.
    """

    def __init__(
        self,
        family: type[Marginal],
        data: Measurements,
        *,
        fit_minimum: bool,
        start: Marginal | None = None,
    ) -> None:
        self.family, self.smallest = family, data.value.min()
        self.is_bound = issubclass(family, Truncated)
        self.least_gap = SMALLEST_GAP
        is_smallest = data.value == self.smallest
        if np.count_nonzero(is_smallest & ~data.is_limit) > 1:
            # Rounded values: they lie up to half a step lower, and must not become a spike.
            step = data.value[~is_smallest].min() / self.smallest - 1
            self.least_gap = float(np.clip(step / 2, SMALLEST_GAP, 0.5))
        self.held = 0.0
        limit = 0.0 if data.selection_limit is None else data.selection_limit.min()
        minimum = Range(np.log(self.least_gap), 0.0)
        if self.is_bound:
            fit_minimum, minimum = not limit, Range(-DEEPEST_BOUND, np.log1p(-self.least_gap))
            own = min(limit or np.inf, self.smallest * (1 - self.least_gap))
            own *= np.exp(-ERRORS_BELOW * (data.typical_error or 0))
            self.held = min(own, start.L_min) if start else own
        self.fit_minimum = fit_minimum and data.error is None
        self.ranges = family.ranges + (minimum,) * self.fit_minimum

    def point(self, marginal: Marginal) -> tuple[float, ...]:
        """The coordinates of `marginal`, with its L_min kept below the smallest value."""
        gap = max(1 - marginal.L_min / self.smallest, self.least_gap)
        return marginal.free + (np.log(1 - gap if self.is_bound else gap),) * self.fit_minimum

    def marginal(self, point: Real) -> Marginal:
        """The distribution at the coordinates `point`."""
        if not self.fit_minimum:
            return self.family.from_free(point, L_min=self.held)
        fraction = np.exp(point[-1]) if self.is_bound else 1 - np.exp(point[-1])
        return self.family.from_free(point, L_min=self.smallest * fraction)


def first_guess(family: type[Marginal], data: Measurements) -> Marginal:
    """A member of `family` from which to start a fit to `data`."""
    log_value = np.log(data.value)
    return family.near(log_value.mean(), log_value.std())


@dataclass(frozen=True)
class MarginalFit(Plotted):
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
    """Fit the distribution of one quantity with limits, less its measurement errors.

    The result describes the galaxies in the sample: selection limits play no part.

    Parameters
    ----------
    data
        The values and their limits, from `measured`.
    family
        `lognormal`, `schechter`, `weibull` or `exponential`, which are of L − L_min; or `saunders`
        or `double_power_law`, which are cut off at L_min.
    method
        `likelihood` maximises Π f(detections) Π F(limits), with f the density and F the CDF. `ecdf`
        minimises Σ (F − F̂)² / √(F̂(1 − F̂)) over the detections, with F̂ the middle of each step of
        the Kaplan–Meier estimate.
    fit_minimum
        Whether to fit the L_min that is subtracted, or hold it at 0, as errors always do. The
        likelihood can grow without bound as L_min nears the smallest value, so the fit takes the
        first optimum that it meets from 0 or `start`.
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
    require_known("method", ("likelihood", "ecdf"), method)
    data = data.without_selection()
    kind = marginal_family(family)
    data.require_enough()
    space = MarginalSpace(kind, data, fit_minimum=fit_minimum, start=start)

    def log_likelihood(galaxies: Grouped, point: Floats) -> Real:
        return marginal_log_likelihood(space.marginal(point), galaxies)

    first = space.point(start or first_guess(kind, data))
    what, rms = f"The {family} fit to {data.name!r}", None
    if method == "likelihood":
        point, ln_likelihood = maximise_sum(log_likelihood, [data], first, space.ranges, what=what)
    else:
        point, rms = _fit_to_steps(data, space, first, what)
        ln_likelihood = float(log_likelihood(arranged(data), point))
    at_edge = space.fit_minimum and not space.is_bound and bool(point[-1] <= space.ranges[-1].lower)
    return MarginalFit(space.marginal(point), ln_likelihood, len(point), at_edge, rms)


def _fit_to_steps(
    data: Measurements, space: MarginalSpace, start: tuple[float, ...], what: str
) -> tuple[Floats, float]:
    """The best coordinates, and the r.m.s. distance there as `MarginalFit.rms` defines it."""
    steps, error = kaplan_meier(data), data.typical_error
    value, target = steps.value, steps.midpoint
    weight: Floats = steps.count / np.sqrt(target * (1 - target))
    if len(value) >= FEWEST_ROWS:
        value, target, weight = _averaged_over_runs(value, target, weight)

    def closeness(point: Floats) -> Real:
        return -((space.marginal(point).blurred(error).cdf(value) - target) ** 2 @ weight)

    point, _ = maximise(closeness, start, space.ranges, rows=len(value), what=what)
    distance = space.marginal(point).blurred(error).cdf(steps.value) - steps.midpoint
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
