"""A pair's fitted numbers with their bootstrap errors: the summary, and the two rankings."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from phistar.analyses.bivariate.fits import (
    MarginalChoice,
    ModelChoice,
    PairFits,
    PairProblem,
    outcomes,
)
from phistar.analyses.bivariate.ratio import censored_median
from phistar.analyses.bivariate.records import Record, measure
from phistar.bivariate.bootstrap import Bootstrapped
from phistar.bivariate.goodness import goodness_of_fit
from phistar.errors import FitError, attempt
from phistar.results import Measurement, ResultTable, Summary, records_table
from phistar.settings.bivariate import Pair

AT_EDGE = "L_min is at the smallest value"


def summarise_pair(
    problem: PairProblem, pair: Pair, fits: Bootstrapped[PairFits], ratio: Summary
) -> dict[str, Any]:
    """One pair's branch of summary.json, with 1σ bootstrap errors.

    `rho` is the correlation of a Gaussian copula with lognormal marginals. `x` and `y` hold the
    adopted model's marginals, with luminosities in their columns' units, and each family fitted to
    the column alone. `methods` and `copulas` hold the copula's parameters for each choice.
    `ratio` is from `ratio_distribution`.
    """
    rho = outcomes(fits, "models", problem.standard).select(lambda fit: fit.model.rho)
    summary: dict[str, Any] = {
        "rho": Measurement(rho.best, float(rho.error(float))),
        "count": Measurement(len(problem.x)),
        "methods": {
            choice.method: _or_cause(_copula_record, fits, choice) for choice in problem.methods
        },
        "copulas": _copula_records(problem, fits),
        "ratio": ratio,
    }
    return summary | {axis: _axis(problem, fits, axis, getattr(pair, axis).unit) for axis in "xy"}


def ranking_tables(summary: Any) -> dict[str, ResultTable]:
    """Tabulate the marginals and the copulas in a pair's `summary`, the best first.

    Likelihood fits are ranked by AIC, and fits to the cumulative distribution by their r.m.s.
    residual, which is the column `misfit`.
    """
    marginals = [
        {"axis": Measurement(axis), "method": Measurement(method), **row}
        for axis in "xy"
        for method, score in (("likelihood", "delta_aic"), ("ecdf", "misfit"))
        for row in _ranked(summary[axis][method], score)
    ]
    return {
        "marginals": records_table(
            "Marginals of the galaxies in the sample, ranked by AIC or by their r.m.s. from the "
            "cumulative distribution (misfit). delta_aic is from the lognormal; mu is of "
            "ln(L - L_min). L, L_min and L_star are in the unit of their catalogue column.",
            marginals,
        ),
        "copulas": records_table(
            "Copulas ranked by AIC. delta_aic is from the Gaussian, and tau is Kendall's. "
            "A small p_value rejects the copula.",
            _ranked(summary["copulas"], "delta_aic"),
        ),
    }


def _ranked(records: Mapping[str, Record], score: str) -> list[Record]:
    """The records by ascending `score`. A family that could not be fitted comes last."""
    scores: dict[str, Any] = {
        name: row[score].value for name, row in records.items() if score in row
    }
    order = sorted(records, key=lambda name: scores.get(name, np.inf))
    return [
        {"rank": Measurement(rank), "family": Measurement(name), **records[name]}
        for rank, name in enumerate(order, start=1)
    ]


def _axis(
    problem: PairProblem, fits: Bootstrapped[PairFits], axis: str, unit: str | None
) -> Summary:
    """The adopted model's marginal, and then each family fitted to this column alone."""
    adopted = outcomes(fits, "models", problem.adopted)
    alone: dict[str, dict[str, Record]] = {"likelihood": {}, "ecdf": {}}
    for choice in problem.marginals:
        if choice.axis == axis:
            alone[choice.method][choice.family] = _or_cause(_marginal_record, fits, choice, unit)
    return {
        "marginal": Measurement(problem.families["xy".index(axis)]),
        "limits": Measurement(int(getattr(problem, axis).is_limit.sum())),
        **measure(adopted.select(lambda fit: getattr(fit.model, axis).parameters), unit),
        "sample": censored_median(getattr(problem, axis), unit),
        **alone,
    }


def _copula_records(problem: PairProblem, fits: Bootstrapped[PairFits]) -> dict[str, Record]:
    def record(choice: ModelChoice) -> Record:
        found = _copula_record(fits, choice)
        if problem.settings.compare:
            found |= _delta_aic(
                outcomes(fits, "models", choice, choice._replace(copula="gaussian"))
            )
        residuals = outcomes(fits, "residuals", choice)
        deviations = attempt(residuals.deviations, np.asarray)
        if not isinstance(deviations, FitError):
            found["p_value"] = Measurement(goodness_of_fit(residuals.best, deviations))
        return found

    return {choice.copula: _or_cause(record, choice) for choice in problem.copulas}


def _copula_record(fits: Bootstrapped[PairFits], choice: ModelChoice) -> Record:
    copula = outcomes(fits, "models", choice).select(lambda fit: fit.model.copula)
    return measure(copula.select(lambda each: {"tau": each.tau, **each.parameters}))


def _marginal_record(
    fits: Bootstrapped[PairFits], choice: MarginalChoice, unit: str | None
) -> Record:
    fit = outcomes(fits, "marginals", choice)
    record = measure(fit.select(lambda each: each.marginal.parameters), unit)
    if choice.method == "likelihood":
        record |= _delta_aic(
            outcomes(fits, "marginals", choice, choice._replace(family="lognormal"))
        )
    else:
        # At equal residuals this r.m.s., √Σ(F − F̂)² / N, goes as 1/√N; a replicate may be smaller.
        record |= measure(
            fit.select(lambda each: {"misfit": each.rms * fit.size_ratio(each) ** 0.5})
        )
    return record | ({"note": Measurement(AT_EDGE)} if fit.best.minimum_at_edge else {})


def _delta_aic(both: Bootstrapped[Any]) -> Record:
    """The AIC of a fit less its reference's, scaled up where a replicate has fewer galaxies."""
    return measure(
        both.select(lambda two: {"delta_aic": (two[0].aic - two[1].aic) / both.size_ratio(two)})
    )


def _or_cause(record: Callable[..., Record], *arguments: Any) -> Record:
    """The record, or a note of the reason if its model cannot be fitted."""
    outcome = attempt(record, *arguments)
    return {"note": Measurement(str(outcome))} if isinstance(outcome, FitError) else outcome
