"""A goodness-of-fit test for a copula that allows for limits and selection limits.

The residuals are an Anderson–Darling comparison on a grid. Their null distribution comes from the
ordinary bootstrap, by centring each replicate's residuals on the sample's (Babu & Rao 2004), so
the test needs no model of how the limits arose.
"""

from collections.abc import Callable, Sequence

import numpy as np

from phistar.arrays import Flags, Floats
from phistar.bivariate.compression import arranged
from phistar.bivariate.copulas import Copula
from phistar.bivariate.groups import Group, Known, typical
from phistar.bivariate.likelihood import as_measured, gaussianise, log_observed, log_selected
from phistar.bivariate.measurements import Measurements
from phistar.bivariate.model import BivariateModel

GRID_QUANTILES = np.array([0.03, 0.08, *np.arange(1, 7) / 7, 0.92, 0.97])
# A score that no galaxy exceeds: the grid's last row and column are the marginals.
TOP = 8.0
ROWS_AT_ONCE = 256
# Added to each residual's variance, as a fraction of their mean: the bootstrap understates the
# variance in corners that hold hardly any galaxies.
ADDED_VARIANCE = 0.25


def residual_grid(data: Measurements) -> Floats:
    """Ten quantiles of the detected values, in their unit: one axis of the grid of residuals.

    The sample and all its replicates are compared with their models on the same grid.
    """
    return np.asarray(np.quantile(data.value[~data.is_limit], GRID_QUANTILES))


def copula_residuals(
    model: BivariateModel, x: Measurements, y: Measurements, grid: tuple[Floats, Floats]
) -> Floats:
    """The observed less the expected fraction of galaxies with X ≤ a and Y ≤ b, by (a, b).

    `grid` holds the values of a and of b, in the units of `x` and `y`. A galaxy with a limit counts
    by its probability under `model`. The marginals' own residuals are removed to first order, as
    ranks remove them from the empirical copula.
    """

    def on_grid(axes: Sequence[Known]) -> tuple[Copula, Known, Known, Floats, Floats]:
        copula, marginals = as_measured(model, axes)
        a, b = (
            np.insert(marginal.score(values[:, None]), len(values), TOP, axis=0)
            for marginal, values in zip(marginals, grid, strict=True)
        )
        x, y = map(gaussianise, axes, marginals, strict=True)
        return copula, x, y, a[:, None], b[None]

    def total(probability: Callable[..., Floats], group: Group) -> Floats:
        parts = (slice(at, at + ROWS_AT_ONCE) for at in range(0, len(group.weight), ROWS_AT_ONCE))
        sums = [
            probability(*on_grid([each.take(rows) for each in group.axes])) @ group.weight[rows]
            for rows in parts
        ]
        return np.asarray(np.sum(sums, axis=0))

    # The tighter the relation, the faster the summed probabilities vary across a cell.
    coarseness = 2 * np.cos(np.pi / 2 * model.copula.tau)
    coarseness = 2 ** (np.floor(2 * np.log2(coarseness)) / 2)  # so that similar models share it
    galaxies = arranged(x, y, coarseness=coarseness, cuts=tuple(map(tuple, grid)))
    with np.errstate(all="ignore"):
        excess = sum(total(_observed, group) for group in galaxies.observed)
        excess -= total(_expected, galaxies.selected)
        copula, _, _, a, b = on_grid([typical(x), typical(y)])
        a, b = a[:-1, :, 0], b[:, :-1, 0]
        by_x = np.exp(copula.log_conditional(a, b)) * excess[:-1, -1:]
        by_y = np.exp(copula.log_conditional(b, a)) * excess[-1:, :-1]
    return np.asarray((excess[:-1, :-1] - by_x - by_y) / x.count.sum())


def goodness_of_fit(residuals: Floats, deviations: Floats) -> float:
    """The p-value of the sample's `residuals` from `copula_residuals`; small means a poor fit.

    `deviations` holds each replicate's residuals less the sample's. Residuals are divided by their
    scatter, which gives weight to the tails, where copulas differ.
    """
    squares = np.concatenate([residuals[None], deviations]) ** 2
    variance = squares.mean(axis=0) + ADDED_VARIANCE * squares.mean()
    statistic = (squares / variance).sum(axis=(1, 2))
    return float(np.mean(statistic >= statistic[0]))


def _observed(copula: Copula, x: Known, y: Known, a: Floats, b: Floats) -> Floats:
    """P(X ≤ a, Y ≤ b) for each galaxy, given what was measured."""
    probability = np.ones(1)
    if x.is_limit or y.is_limit:
        lowered = _lowered(x, a), _lowered(y, b)
        probability = np.exp(log_observed(copula, *lowered) - log_observed(copula, x, y))
    return np.where(_can_be_below(x, a) & _can_be_below(y, b), np.fmax(probability, 0), 0.0)


def _expected(copula: Copula, x: Known, y: Known, a: Floats, b: Floats) -> Floats:
    """P(X ≤ a, Y ≤ b) for each galaxy, given only that it was selected."""
    first, second = Known(a, True, x.truncation), Known(b, True, y.truncation)
    probability = np.exp(log_observed(copula, first, second) - log_selected(copula, x, y))
    return np.where(_can_be_below(first, a) & _can_be_below(second, b), probability, 0.0)


def _lowered(scores: Known, ceiling: Floats) -> Known:
    if not scores.is_limit:
        return scores
    return scores._replace(
        value=ceiling if scores.value is None else np.minimum(scores.value, ceiling)
    )


def _can_be_below(scores: Known, ceiling: Floats) -> Flags:
    if not scores.is_limit:
        return np.asarray(scores.value <= ceiling)
    return ceiling > (-np.inf if scores.truncation is None else scores.truncation)
