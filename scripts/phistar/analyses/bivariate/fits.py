"""Every fit that a survey file asks of a pair of columns, in the sample and in its replicates."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import Any, NamedTuple, get_args

import numpy as np

from phistar.analyses.bivariate.columns import linear_values, selection_limits
from phistar.arrays import Floats, Integers
from phistar.bivariate.bootstrap import Bootstrapped, resamples
from phistar.bivariate.fit import COPULAS, BivariateFit, fit_bivariate, fit_copula
from phistar.bivariate.goodness import copula_residuals, residual_grid
from phistar.bivariate.marginal_fit import MarginalFit, MarginalMethod, fit_marginal
from phistar.bivariate.marginals import MARGINALS
from phistar.bivariate.measurements import Measurements, measured
from phistar.errors import FitError, attempt, required
from phistar.io.catalogue import WEIGHTS, Catalogue
from phistar.settings.base import values_in
from phistar.settings.bivariate import (
    BivariateBootstrap,
    BivariateFitSettings,
    Method,
    Pair,
    Quantity,
)


class MarginalChoice(NamedTuple):
    """A fit to one column: its `axis` (x or y), the `family`, and `likelihood` or `ecdf`."""

    axis: str
    family: str
    method: MarginalMethod = "likelihood"


class ModelChoice(NamedTuple):
    """A bivariate model, by the families of its `copula` and of the `marginals` of x and y.

    `method` is `joint`, which fits all parameters together, or `two_step`, which fits the marginals
    first (Andreani et al. 2014, §2.2).
    """

    method: Method
    copula: str = "gaussian"
    marginals: tuple[str, str] = ("lognormal", "lognormal")


@dataclass(frozen=True)
class PairFits:
    """The fits to one pair, in the sample or a replicate. One that failed holds its FitError.

    Attributes
    ----------
    marginals
        The fits to each column alone.
    models
        The bivariate fits.
    residuals
        The observed less the expected joint cumulative fraction on `PairProblem.grid`, for the
        copula's goodness-of-fit test.
    """

    marginals: dict[MarginalChoice, MarginalFit | FitError]
    models: dict[ModelChoice, BivariateFit | FitError]
    residuals: dict[ModelChoice, Floats | FitError]


@dataclass(frozen=True)
class PairProblem:
    """One pair's data, and the fits that are wanted of it.

    Attributes
    ----------
    rows
        The indices of the sample's rows that have both values.
    x, y
        The values in their columns' units, with their upper-limit flags and truncation limits.
    grid
        The values of x and of y at which the copula's goodness of fit is tested.
    """

    pair: Pair
    settings: BivariateFitSettings
    rows: Integers
    x: Measurements
    y: Measurements
    grid: tuple[Floats, Floats]

    @property
    def standard(self) -> ModelChoice:
        """The Gaussian copula with lognormal marginals, whose ρ is always reported."""
        return ModelChoice(self.settings.method)

    @property
    def adopted(self) -> ModelChoice:
        """The model with the copula and the marginals that the survey file names."""
        families = self.pair.x.marginal, self.pair.y.marginal
        return ModelChoice(self.settings.method, self.pair.copula, families)

    @property
    def copulas(self) -> list[ModelChoice]:
        """The adopted model, or with `compare`, its marginals with each family of copula."""
        families = COPULAS if self.settings.compare else [self.pair.copula]
        return [self.adopted._replace(copula=family) for family in families]

    @property
    def methods(self) -> list[ModelChoice]:
        """The standard model, or with `compare`, that model by each method of fitting."""
        return (
            list(map(ModelChoice, get_args(Method))) if self.settings.compare else [self.standard]
        )

    @property
    def marginals(self) -> list[MarginalChoice]:
        """The standard and adopted marginals, or with `compare`, every family by every method."""
        if self.settings.compare:
            choices = product("xy", MARGINALS, get_args(MarginalMethod))
            return [MarginalChoice(*choice) for choice in choices]
        families = *self.standard.marginals, *self.adopted.marginals
        return list(dict.fromkeys(map(MarginalChoice, "xyxy", families, strict=True)))


def read_pair(rows: Catalogue, pair: Pair, settings: BivariateFitSettings) -> PairProblem:
    """Read and check a pair's columns, with their upper-limit flags, truncation limits and weights.

    A galaxy that lacks either value is left out, but an upper limit without a value is an error.
    """
    rows.load(values_in(pair.model_dump(), str, skipped={"copula", "marginal", "label", "unit"}))
    x_values, y_values = linear_values(rows, pair.x), linear_values(rows, pair.y)
    known = np.flatnonzero(~np.isnan(x_values) & ~np.isnan(y_values))

    def read(quantity: Quantity, values: Floats) -> Measurements:
        flag, truncation = quantity.upper_limit, selection_limits(rows, quantity)
        is_limit = rows.where(flag) if flag else np.zeros(len(rows), dtype=bool)
        if blank := np.count_nonzero(is_limit & np.isnan(values)):
            cause = f"is empty in {blank} rows that {flag!r} marks as limits"
            raise rows.fault(quantity.column, f"{cause}; give each limit, or cut those rows")
        data = measured(
            values[known],
            upper_limit=is_limit[known],
            selection_limit=None if truncation is None else truncation[known],
            weight=rows.columns[WEIGHTS][known] if WEIGHTS in rows.columns else 1.0,
            name=quantity.column,
        )
        data.require_enough()
        return data

    x, y = read(pair.x, x_values), read(pair.y, y_values)
    return PairProblem(pair, settings, known, x, y, (residual_grid(x), residual_grid(y)))


def fit_pair(problem: PairProblem) -> PairFits:
    """Make every wanted fit to the sample; raise only if the standard or adopted model fails."""
    fits = _fit_all(problem, problem.x, problem.y, None)
    required(fits.models[problem.standard])
    required(fits.models[problem.adopted])
    return fits


def bootstrap_pair(
    problem: PairProblem,
    best: PairFits,
    replicates: Sequence[int],
    settings: BivariateBootstrap,
    *,
    seed: int,
) -> list[PairFits]:
    """Repeat the fits, marginals included, in each of the numbered bootstrap `replicates`.

    Each starts from the sample's fit in `best`. Only replicates numbered below `settings.compared`
    refit the models that serve for comparison.
    """
    lean = replace(problem, settings=problem.settings.model_copy(update={"compare": False}))
    samples = resamples(problem.x, problem.y, replicates, seed=seed, draws=settings.draws)
    return [
        _fit_all(problem if replicate < settings.compared else lean, x, y, best)
        for replicate, (x, y) in zip(replicates, samples, strict=True)
    ]


def outcomes(fits: Bootstrapped[PairFits], kind: str, *choices: Any) -> Bootstrapped[Any]:
    """The fit for one of the `choices`, or a list for several, in the sample and its replicates.

    `kind` names an attribute of `PairFits`. Replicates that did not try every choice are left out.
    """

    def part(each: PairFits) -> Any:
        found = [required(getattr(each, kind)[choice]) for choice in choices]
        return found if len(found) > 1 else found[0]

    tried = [each for each in fits.replicates if set(choices) <= set(getattr(each, kind))]
    return replace(fits, replicates=tried).select(lambda each: attempt(part, each))


def _fit_all(
    problem: PairProblem, x: Measurements, y: Measurements, best: PairFits | None
) -> PairFits:
    """In a replicate each fit starts from `best`, and one that failed there is not tried."""
    fit_minimum = problem.settings.fit_minimum
    fits = PairFits({}, {}, {})

    def marginal(choice: MarginalChoice) -> MarginalFit:
        return fit_marginal(
            x if choice.axis == "x" else y,
            family=choice.family,
            method=choice.method,
            fit_minimum=fit_minimum,
            start=required(best.marginals[choice]).marginal if best else None,
        )

    def model(choice: ModelChoice) -> BivariateFit:
        start = required(best.models[choice]).model if best else None
        if choice.method == "joint":
            return fit_bivariate(x, y, **choice._asdict(), fit_minimum=fit_minimum, start=start)
        first, second = (
            required(fits.marginals[each])
            for each in map(MarginalChoice, "xy", choice.marginals, strict=True)
        )
        return fit_copula(x, y, (first, second), start.copula if start else COPULAS[choice.copula])

    def residuals(choice: ModelChoice) -> Floats:
        fitted = required(fits.models[choice]).model
        if choice.method == "joint":
            return copula_residuals(fitted, x, y, problem.grid)
        return copula_residuals(fitted, x.without_selection(), y.without_selection(), problem.grid)

    fits.marginals.update({choice: attempt(marginal, choice) for choice in problem.marginals})
    models = dict.fromkeys(problem.methods + problem.copulas)
    fits.models.update({choice: attempt(model, choice) for choice in models})
    fits.residuals.update({choice: attempt(residuals, choice) for choice in problem.copulas})
    return fits
