"""A pair's data and fitted distributions, as tables to read or to draw."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from phistar.analyses.bivariate.fits import PairFits, PairProblem
from phistar.analyses.bivariate.ratio import medians_table
from phistar.bivariate.bootstrap import Bootstrapped
from phistar.bivariate.model import BivariateModel
from phistar.bivariate.nonparametric import kaplan_meier
from phistar.errors import FitError
from phistar.results import ResultTable, stacked
from phistar.settings.bivariate import Pair

# Past where a Gaussian falls to 1e-5 of its peak, the lowest contour of Andreani et al. (2014).
DENSITY_SCORES = np.linspace(-5, 5, 61)
CONDITIONAL_POINTS = 40
CONDITIONAL_SCORES = {"median": 0, "low_68": -1, "high_68": 1, "low_95": -1.96, "high_95": 1.96}
CURVE_POINTS = 200
MOST_STEPS = 10_000


def curve_tables(
    problem: PairProblem, pair: Pair, fits: Bootstrapped[PairFits]
) -> dict[str, ResultTable]:
    """Tabulate a pair's data and fitted distributions, by file name, in the columns' own units.

    `density`, `conditional` and `gaussianised` are for the adopted model. `kaplan_meier` and
    `marginal_curves` describe each column alone, and `medians` the sample in bins of x.
    """
    models = fits.select(lambda each: each.models[problem.adopted]).select(lambda fit: fit.model)
    units = {axis: unit for axis in "xy" if (unit := getattr(pair, axis).unit)}
    notes = {"x": pair.x.column, "y": pair.y.column, "units": units, **problem.adopted._asdict()}
    tables = {
        "density": _density(models),
        "conditional": _conditional(problem, models),
        "gaussianised": _gaussianised(problem, models.best),
        **marginal_tables(problem, fits.best),
        "medians": medians_table(problem),
    }
    return {name: replace(table, notes=notes) for name, table in tables.items()}


def marginal_tables(problem: PairProblem, best: PairFits) -> dict[str, ResultTable]:
    """Those of `curve_tables` that describe each column alone, and need no replicates."""
    return {
        "kaplan_meier": _kaplan_meier(problem),
        "marginal_curves": _marginal_curves(problem, best),
    }


def _density(models: Bootstrapped[BivariateModel]) -> ResultTable:
    best = models.best
    x, y = best.x.value_at(DENSITY_SCORES)[:, None], best.y.value_at(DENSITY_SCORES)
    z_x, z_y = DENSITY_SCORES[:, None], DENSITY_SCORES
    per_dex = best.density_per_dex(x, y)
    error = models.error(lambda model: model.density_per_dex(x, y))
    per_unit = 1 / (x * y * np.log(10) ** 2)
    gaussianised = np.exp(best.copula.log_density(z_x, z_y) - (z_x**2 + z_y**2) / 2) / (2 * np.pi)
    columns = {
        "x": x,
        "y": y,
        "psi": per_dex * per_unit,
        "psi_error": error * per_unit,
        "per_dex": per_dex,
        "per_dex_error": error,
        "z_x": z_x,
        "z_y": z_y,
        "per_z": gaussianised,
    }
    return ResultTable(
        "The bivariate density, normalised to 1: psi per unit x and y, per_dex per dex of each, "
        "and per_z per unit of their Gaussianised values.",
        {name: np.broadcast_to(grid, per_dex.shape).ravel() for name, grid in columns.items()},
    )


def _conditional(problem: PairProblem, models: Bootstrapped[BivariateModel]) -> ResultTable:
    data = problem.fitted_by(problem.settings.method)[0]
    detected = data.value[~data.is_limit]
    x = np.geomspace(detected.min(), detected.max(), CONDITIONAL_POINTS)
    probability = special.ndtr(list(CONDITIONAL_SCORES.values()))[:, None]
    log_y = models.select(lambda model: np.log10(model.conditional_quantile(x, probability)))
    columns = {"x": x}
    for name, value, error in zip(
        CONDITIONAL_SCORES, log_y.best, log_y.error(np.asarray), strict=True
    ):
        columns |= {name: 10**value, f"{name}_error_dex": error}
    return ResultTable(
        "The median of y at each x, and the ranges that hold 68% and 95% of the galaxies.", columns
    )


def _gaussianised(problem: PairProblem, model: BivariateModel) -> ResultTable:
    method = problem.settings.method
    columns: dict[str, ArrayLike] = {"row": problem.rows_fitted_by(method)}
    for axis, data, marginal in zip(
        "xy", problem.fitted_by(method), (model.x, model.y), strict=True
    ):
        columns[axis] = data.value
        columns[f"{axis}_is_limit"] = data.is_limit
        columns[f"{axis}_is_lower"] = data.is_lower
        columns[f"z_{axis}"] = marginal.blurred(data.error).score(data.value).round(5)
    return ResultTable(
        "Each galaxy's values, and the standard normal variates that the marginals make of them. "
        "row counts from 0 in the sample.",
        columns,
    )


def _kaplan_meier(problem: PairProblem) -> ResultTable:
    parts = []
    for axis in "xy":
        steps = kaplan_meier(getattr(problem, axis))
        kept = np.unique(np.linspace(0, len(steps.value) - 1, MOST_STEPS).round().astype(int))
        names = "value", "cdf", "cdf_error", "cdf_below"
        parts.append({"axis": np.full(len(kept), axis)} | {n: vars(steps)[n][kept] for n in names})
    return ResultTable(
        "The Kaplan-Meier fraction of the sample at or below (cdf), and below (cdf_below), each "
        f"detected value, with Greenwood's error. Over {MOST_STEPS} values are thinned evenly.",
        stacked(parts),
    )


def _marginal_curves(problem: PairProblem, fits: PairFits) -> ResultTable:
    curves = []
    for choice, fit in fits.marginals.items():
        if not isinstance(fit, FitError):
            data = getattr(problem, choice.axis)
            known, marginal = data.value, fit.marginal.blurred(data.typical_error)
            value = np.geomspace(known.min() / 1.5, known.max() * 1.5, CURVE_POINTS)
            curve = {name: np.full(CURVE_POINTS, text) for name, text in choice._asdict().items()}
            cdf, per_dex = marginal.cdf(value), marginal.density_per_dex(value)
            curves.append(curve | {"value": value, "cdf": cdf, "per_dex": per_dex})
    return ResultTable(
        "Each fitted marginal of the sample, blurred by any typical error: its cumulative "
        "distribution, and its density per dex.",
        stacked(curves),
    )
