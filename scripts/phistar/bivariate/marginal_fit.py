"""Fitting one marginal distribution, by censored likelihood or to the cumulative distribution."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy import special

from phistar.arrays import Floats
from phistar.bivariate.marginals import MARGINALS, Marginal
from phistar.bivariate.measurements import Measurements
from phistar.bivariate.newton import Range, Real, maximise
from phistar.bivariate.nonparametric import kaplan_meier
from phistar.errors import PhistarError, suggestion

MarginalMethod = Literal["likelihood", "ecdf"]

# The likelihood has no bound as L_min nears the smallest value, so L_min stops this fraction short.
SMALLEST_GAP = 1e-3


class MarginalSpace:
    """The optimiser's view of a family: its free parameters, then ln(1 − L_min/smallest)."""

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
        gap = max(1 - marginal.L_min / self.smallest, self.least_gap)
        return marginal.free + (np.log(gap),) * self.fit_minimum

    def marginal(self, point: Real) -> Marginal:
        minimum = self.smallest * (1 - np.exp(point[-1])) if self.fit_minimum else 0.0
        return self.family.from_free(point, minimum)


@dataclass(frozen=True)
class MarginalFit:
    marginal: Marginal
    log_likelihood: float
    parameter_count: int
    minimum_at_edge: bool
    """Whether L_min ran up to the smallest value, there being no interior optimum."""
    misfit: float | None = None
    """Of an `ecdf` fit: √Σ(F − F̂)² / N, our reading of Appendix A's undefined "rms"."""

    @property
    def aic(self) -> float:
        return 2 * (self.parameter_count - self.log_likelihood)


def fit_marginal(
    data: Measurements,
    *,
    family: str = "lognormal",
    method: MarginalMethod = "likelihood",
    fit_minimum: bool = True,
    start: Marginal | None = None,
) -> MarginalFit:
    """The distribution of the galaxies in the sample; selection limits play no part.

    `likelihood` maximises Π p(detections) Π F(limits) (Andreani et al. 2014, Eq. 11). `ecdf`
    minimises Σ (F − F̂)² / √(F̂(1 − F̂)) over the N detections (their Appendix A), F̂ being the
    Kaplan–Meier estimate. L_min is the first optimum met on the way up from 0, or from `start`.
    """
    if family not in MARGINALS:
        raise PhistarError(f"There is no marginal {family!r}. {suggestion(family, MARGINALS)}")
    if method not in {"likelihood", "ecdf"}:
        raise PhistarError(f"A marginal is fitted by 'likelihood' or 'ecdf', not {method!r}.")
    data.require_enough()
    space = MarginalSpace(MARGINALS[family], data, fit_minimum=fit_minimum)
    if start is None:
        log_value = np.log(data.value)
        start = space.family.near(log_value.mean(), log_value.std())

    def best_by(merit: Callable[[Marginal], Real]) -> tuple[Floats, float]:
        return maximise(
            lambda point: merit(space.marginal(point)),
            space.point(start),
            space.ranges,
            rows=len(data),
            what=f"The {family} fit to {data.name!r}",
        )

    detections, limits = data.subset(~data.is_limit), data.subset(data.is_limit)

    def log_likelihood(marginal: Marginal) -> Real:
        total = marginal.log_density(detections.value) @ detections.count
        if len(limits):
            total += special.log_ndtr(marginal.score(limits.value)) @ limits.count
        return total

    misfit = None
    if method == "likelihood":
        point, height = best_by(log_likelihood)
    else:
        steps = kaplan_meier(data)
        target = steps.midpoint
        weight = steps.count / np.sqrt(target * (1 - target))
        point, _ = best_by(lambda marginal: -((marginal.cdf(steps.value) - target) ** 2 @ weight))
        distance = space.marginal(point).cdf(steps.value) - target
        misfit = float(np.sqrt(distance**2 @ steps.count) / steps.count.sum())
        height = float(log_likelihood(space.marginal(point)))
    at_edge = fit_minimum and bool(point[-1] <= space.ranges[-1].lower)
    return MarginalFit(space.marginal(point), height, len(point), at_edge, misfit)
