"""Mocks of a bivariate sample: galaxies drawn from a model, under the real galaxies' limits."""

from dataclasses import replace

import numpy as np
from scipy import special

from phistar.arrays import Floats
from phistar.bivariate.copulas import Copula
from phistar.bivariate.marginals import LARGEST_SCORE
from phistar.bivariate.measurements import Measurements
from phistar.bivariate.model import BivariateModel
from phistar.bivariate.nonparametric import kaplan_meier
from phistar.errors import PhistarError

MOST_ROUNDS = 10_000


def mock_pair(
    model: BivariateModel, x: Measurements, y: Measurements, rng: np.random.Generator
) -> tuple[Measurements, Measurements]:
    """Draw one mock galaxy from `model` for each real one in `x` and `y`, in the same units.

    It keeps the real galaxy's truncation limits. A value below that galaxy's detection threshold
    becomes an upper limit at the threshold.
    """
    axes = (x, model.x), (y, model.y)
    truncations = [
        np.full(len(data), -LARGEST_SCORE)
        if data.selection_limit is None
        else marginal.score(data.selection_limit)
        for data, marginal in axes
    ]
    mocks = []
    for (data, marginal), score in zip(
        axes, _draw_scores(model.copula, *truncations, rng=rng), strict=True
    ):
        value, threshold = marginal.value_at(score), _draw_thresholds(data, rng)
        mocks.append(replace(data, value=np.maximum(value, threshold), is_limit=value < threshold))
    return mocks[0], mocks[1]


def _draw_scores(
    copula: Copula, x_cut: Floats, y_cut: Floats, *, rng: np.random.Generator
) -> tuple[Floats, Floats]:
    """Draw normal scores above the stricter truncation limit, and reject those below the other."""
    strict, lax = np.maximum(x_cut, y_cut), np.minimum(x_cut, y_cut)
    first, second = np.empty((2, len(strict)))
    wanted = np.arange(len(strict))
    for _ in range(MOST_ROUNDS):
        above, conditional = 1 - rng.random((2, len(wanted)))
        first[wanted] = -special.ndtri(above * special.ndtr(-strict[wanted]))
        second[wanted] = copula.conditional_quantile(first[wanted], conditional)
        wanted = wanted[second[wanted] < lax[wanted]]
        if not len(wanted):
            x_first = x_cut >= y_cut
            return np.where(x_first, first, second), np.where(x_first, second, first)
    raise PhistarError(
        f"The model cannot be simulated: it has almost nothing above both selection limits of "
        f"{len(wanted)} galaxies."
    )


def _draw_thresholds(data: Measurements, rng: np.random.Generator) -> Floats:
    """The detection threshold, below which each galaxy would be an upper limit.

    An upper limit is its own threshold. A detection shows only that the threshold is lower, so one
    is drawn from the Kaplan–Meier distribution of the limits below it (Davison & Hinkley 1997,
    section 3.5).
    """
    if not data.is_limit.any():
        return np.zeros(len(data))
    steps = kaplan_meier(replace(data, is_limit=~data.is_limit))
    threshold, cdf = np.append(0.0, steps.value), np.append(steps.cdf_below[0], steps.cdf)
    below = cdf[np.searchsorted(threshold, data.value) - 1]
    drawn = threshold[np.searchsorted(cdf, below * rng.random(len(data)))]
    return np.where(data.is_limit, data.value, drawn)
