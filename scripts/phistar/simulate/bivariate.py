"""Mocks of a bivariate sample: galaxies drawn from a model, under the real galaxies' limits."""

from dataclasses import replace

import numpy as np
from scipy import special

from phistar.arrays import Flags, Floats
from phistar.bivariate.copulas import Copula
from phistar.bivariate.marginals import LARGEST_SCORE, Marginal
from phistar.bivariate.measurements import Measurements
from phistar.bivariate.model import BivariateModel
from phistar.bivariate.nonparametric import kaplan_meier
from phistar.errors import PhistarError

MOST_ROUNDS = 10_000
# In errors.
FARTHEST_SCATTER = 4


def mock_pair(
    model: BivariateModel, x: Measurements, y: Measurements, rng: np.random.Generator
) -> tuple[Measurements, Measurements]:
    """Draw one mock galaxy from `model` for each real one in `x` and `y`, in the same units.

    It keeps the real galaxy's truncation limits and errors. A value beyond one of that galaxy's
    detection thresholds becomes a limit at the threshold.
    """
    axes = (x, model.x), (y, model.y)
    values, wanted = np.empty((2, len(x))), np.arange(len(x))
    for _ in range(MOST_ROUNDS):
        parts = [(data.subset(wanted), marginal) for data, marginal in axes]
        scores = _draw_scores(model.copula, *(_least_score(*each) for each in parts), rng=rng)
        for value, score, (data, marginal) in zip(values, scores, parts, strict=True):
            noise = 0.0 if data.error is None else rng.normal(0, data.error)
            value[wanted] = marginal.value_at(score) * np.exp(noise)
        is_lost = [
            value[wanted] < (0 if data.selection_limit is None else data.selection_limit)
            for value, (data, _) in zip(values, parts, strict=True)
        ]
        if not len(wanted := wanted[is_lost[0] | is_lost[1]]):
            return _censored(values[0], x, rng), _censored(values[1], y, rng)
    raise PhistarError(
        f"The model cannot be simulated: it has almost nothing above the selection limits of "
        f"{len(wanted)} galaxies."
    )


def _least_score(data: Measurements, marginal: Marginal) -> Floats:
    """The normal score below which no true value can scatter into the sample."""
    if data.selection_limit is None:
        return np.full(len(data), -LARGEST_SCORE)
    reach = 1.0 if data.error is None else np.exp(-FARTHEST_SCATTER * data.error)
    return np.asarray(marginal.score(data.selection_limit * reach))


def _censored(value: Floats, data: Measurements, rng: np.random.Generator) -> Measurements:
    floor = _draw_thresholds(data, data.is_limit & ~data.is_lower, rng)
    # A lower limit is an upper limit on the reciprocal.
    inverse = _draw_thresholds(replace(data, value=1 / data.value), data.is_lower, rng)
    is_lower = (value >= floor) & (value * inverse > 1)
    value = np.divide(1, inverse, out=value.copy(), where=is_lower)
    is_upper = ~is_lower & (value < floor)
    limited = np.where(is_upper, floor, value)
    return replace(data, value=limited, is_limit=is_upper | is_lower, is_lower=is_lower)


def _draw_scores(
    copula: Copula, x_cut: Floats, y_cut: Floats, *, rng: np.random.Generator
) -> tuple[Floats, Floats]:
    """Draw normal scores, of which the one with the stricter cut lies above that."""
    above, conditional = 1 - rng.random((2, len(x_cut)))
    first = -special.ndtri(above * special.ndtr(-np.maximum(x_cut, y_cut)))
    second = copula.conditional_quantile(first, conditional)
    x_first = x_cut >= y_cut
    return np.where(x_first, first, second), np.where(x_first, second, first)


def _draw_thresholds(data: Measurements, is_limit: Flags, rng: np.random.Generator) -> Floats:
    """The detection threshold, below which each galaxy would be an upper limit.

    An upper limit is its own threshold. A detection shows only that the threshold is lower, so one
    is drawn from the Kaplan–Meier distribution of the limits below it (Davison & Hinkley 1997,
    section 3.5).
    """
    if not is_limit.any():
        return np.zeros(len(data))
    steps = kaplan_meier(replace(data, is_limit=~is_limit, is_lower=np.zeros_like(is_limit)))
    threshold, cdf = np.append(0.0, steps.value), np.append(steps.cdf_below[0], steps.cdf)
    below = cdf[np.searchsorted(threshold, data.value) - 1]
    drawn = threshold[np.searchsorted(cdf, below * rng.random(len(data)))]
    return np.where(is_limit, data.value, drawn)
