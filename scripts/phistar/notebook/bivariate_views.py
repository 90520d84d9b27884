"""How the distributions of one or two quantities print and tabulate."""

from dataclasses import replace
from typing import Any

import numpy as np

from phistar.bivariate.bootstrap import Bootstrapped
from phistar.bivariate.fit import BivariateFit
from phistar.bivariate.marginal_fit import MarginalFit
from phistar.bivariate.measurements import Measurements
from phistar.bivariate.model import BivariateModel
from phistar.bivariate.nonparametric import GehanTest, KaplanMeier
from phistar.bivariate.psi import BivariateLF
from phistar.bivariate.volumes import PairInVolume
from phistar.errors import FitError, PhistarError, attempt
from phistar.notebook.view import View, column_view, number, parameter_view, span, symbol, view
from phistar.results import ResultTable
from phistar.rounding import with_error
from phistar.statistics.estimate import Estimate

PARTS = ("x", "y", "copula")


def _values(model: BivariateModel) -> dict[tuple[str, str], float]:
    """Each parameter by its part of the model and its name, and then Kendall's τ."""
    values = {
        (part, name): float(value)
        for part in PARTS
        for name, value in getattr(model, part).parameters.items()
    }
    return values | {("copula", "tau"): model.copula.tau}


def _model_view(title: str, model: BivariateModel, *remarks: str, errors: Any = None) -> View:
    """A line for each part of a `model`. `errors` are in the order of its `_values`."""
    values = _values(model)
    cells: dict[str, list[str]] = {part: [] for part in PARTS}
    for row, ((part, name), value) in enumerate(values.items()):
        error = None if errors is None else errors[row]
        cells[part].append(f"{symbol(name)} = {with_error(value, error)}")
    families = {part: getattr(model, part).family for part in PARTS}
    lines = [f"{part}: {families[part]}, {', '.join(cells[part])}" for part in PARTS]
    parts, names = zip(*values, strict=True)
    columns = {"part": parts, "parameter": names, "value": list(values.values())}
    notes = {"families": families, "units": "L_star and L_min are in the unit of the data"}
    table = ResultTable(title, columns | ({} if errors is None else {"error": errors}), {}, notes)
    return View(title, [*lines, *remarks], lambda: table)


def _likelihood_line(fit: BivariateFit | MarginalFit) -> str:
    return f"ln L = {fit.log_likelihood:.1f}, AIC = {fit.aic:.1f}"


@view.register
def _model(model: BivariateModel) -> View:
    return _model_view("Bivariate distribution", model)


@view.register
def _fit(fit: BivariateFit) -> View:
    remark = f"{_likelihood_line(fit)}; bootstrap_bivariate gives errors"
    return _model_view("Bivariate fit", fit.model, remark)


def best_model(fits: Bootstrapped[Any]) -> BivariateModel:
    """The `best` of some `fits`, which has to be a whole model."""
    if not isinstance(fits.best, BivariateModel):
        raise PhistarError("only the bootstrap of a whole model has a plot; use `error`")
    return fits.best


@view.register(Bootstrapped)
def _bootstrapped(fits: Bootstrapped[Any]) -> View:
    failed = sum(isinstance(each, FitError) for each in fits.replicates)
    remark = f"{len(fits.replicates)} bootstrap replicates" + f", of which {failed} failed" * bool(
        failed
    )
    if not isinstance(fits.best, BivariateModel):
        return View(f"{type(fits.best).__name__}, with {remark}")
    errors = attempt(fits.error, lambda model: list(_values(model).values()))
    if isinstance(errors, FitError):
        return _model_view("Bivariate fit", fits.best, f"no errors: {remark}")
    return _model_view("Bivariate fit", fits.best, f"errors from {remark}", errors=errors)


@view.register
def _psi(psi: BivariateLF) -> View:
    remark = "normalised to 1" if psi.amplitude == 1 else f"n = {number(psi.amplitude)} Mpc⁻³"
    seen = _model_view("Bivariate luminosity function", psi.model, remark)
    assert seen.table is not None
    table = seen.table()
    table = replace(table, notes={**table.notes, "amplitude": psi.amplitude})
    return replace(seen, table=lambda: table, simulated=psi.simulated)


@view.register
def _marginal_fit(fit: MarginalFit) -> View:
    values = fit.marginal.parameters
    estimate = Estimate(np.array(list(values.values()), dtype=float))
    title = f"Fit of a {fit.marginal.family} distribution"
    return parameter_view(title, dict.fromkeys(values, ""), estimate, _likelihood_line(fit))


def _data_line(data: Measurements) -> str:
    lower = int((data.is_limit & data.is_lower).sum())
    limits = {"upper limits": int(data.is_limit.sum()) - lower, "lower limits": lower}
    parts = [f"{count:,} {words}" for words, count in limits.items() if count]
    extras = {"selection limits": data.selection_limit, "errors": data.error}
    parts += [words for words, given in extras.items() if given is not None]
    return f"{data.name}: {span(data.value)}" + f", with {', '.join(parts)}" * bool(parts)


@view.register
def _measurements(data: Measurements) -> View:
    return View(f"Measurements of {len(data):,} galaxies", [_data_line(data)])


@view.register
def _pair(pair: PairInVolume) -> View:
    title = f"Two quantities of the {len(pair.x):,} galaxies where the survey is complete"
    return View(title, [_data_line(pair.x), _data_line(pair.y)], simulated=pair.simulated)


@view.register
def _kaplan_meier(steps: KaplanMeier) -> View:
    return column_view(ResultTable("Kaplan–Meier distribution", vars(steps)), ["value", "cdf"])


@view.register
def _gehan(test: GehanTest) -> View:
    table = ResultTable("Gehan's test", {name: [value] for name, value in vars(test).items()})
    return View(f"Gehan's test: z = {test.z:.2f}, p = {test.p_value:.2g}", table=lambda: table)
