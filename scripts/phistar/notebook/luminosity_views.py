"""How luminosity functions, selection functions and their fits print and tabulate."""

from dataclasses import asdict, replace
from typing import Any

import numpy as np

from phistar.analyses.luminosity_function.quoting import parameter_units
from phistar.analyses.luminosity_function.tables import binned_table
from phistar.arrays import Floats
from phistar.errors import FitError
from phistar.luminosity.binned import BinnedLF
from phistar.luminosity.binned_fit import BinnedFit
from phistar.luminosity.debiasing import EddingtonBias
from phistar.luminosity.goodness import Goodness, Ranking, Rankings
from phistar.luminosity.jswml.density import RadialDensity
from phistar.luminosity.jswml.evolution import EvolutionFit
from phistar.luminosity.jswml.scan import Scan
from phistar.luminosity.jswml.smoothed import SmoothedLF
from phistar.luminosity.parametric import ParametricFit
from phistar.luminosity.posterior import Posterior
from phistar.luminosity.selection_fit import SelectionFit
from phistar.luminosity.selection_function import StepwiseSelection
from phistar.models.base import Model
from phistar.notebook.fit import LuminosityFunction
from phistar.notebook.view import (
    View,
    aligned,
    chi_square_line,
    column_view,
    error_columns,
    error_line,
    number,
    parameter_view,
    span,
    symbol,
    view,
)
from phistar.results import ResultTable
from phistar.rounding import with_error
from phistar.statistics.estimate import Estimate
from phistar.survey.scale import Scale


def fit_title(model: Model) -> str:
    """Such as "Schechter fit"."""
    return f"{model.title[0].upper()}{model.title[1:]} fit"


def _units(names: dict[str, float], scale: Scale, model: Model) -> dict[str, str]:
    units = parameter_units(scale, model)
    return {name: units.get(name, "") for name in names}


@view.register
def _binned(binned: BinnedLF) -> View:
    table = binned_table(f"{binned.estimator} luminosity function", [({}, binned)], binned.scale)
    corrected = "; corrected for Eddington bias" * (binned.eddington is not None)
    printed, remark = [binned.scale.name, "count", "phi"], error_line(binned.estimate) + corrected
    return column_view(table, printed, remark, simulated=binned.simulated)


@view.register
def _parametric(fit: ParametricFit) -> View:
    scale, has_errors = fit.data.scale, bool(fit.uncertainty.modes)

    def values(model: Model) -> dict[str, float]:
        if isinstance(fit, LuminosityFunction):
            return fit.quoting.values(model)
        return model.quoted(scale.knee)

    estimate = fit.through(lambda model: list(values(model).values()))
    remarks = [error_line(estimate)]
    if has_errors and fit.data.sample is not None and fit.data.region is None:
        remarks[0] += " alone"
    if isinstance(fit, LuminosityFunction):
        ends = span(scale.to_user(np.array(fit.quoting.span)))
        remarks.append(f"the density is integrated over {symbol(scale.name)} from {ends}")
    if len(fit.outliers):
        remarks.append(f"outliers set aside: {len(fit.outliers)}")
    title = f"{fit_title(fit.model)} to {fit.count:,} galaxies"
    units = _units(values(fit.model), scale, fit.model)
    return parameter_view(title, units, estimate, *remarks, simulated=fit.data.simulated)


@view.register
def _binned_fit(fit: BinnedFit) -> View:
    scale, model = fit.lf.scale, fit.model
    values = model.quoted(scale.knee)
    slopes = model.user_jacobian(magnitudes=scale.is_magnitude)
    estimate = fit.uncertainty.mapped(slopes, list(values.values()))
    return parameter_view(
        f"{fit_title(model)} to the {fit.lf.estimator} bins",
        _units(values, scale, model),
        estimate,
        chi_square_line(fit.chi2, fit.freedom),
        error_line(estimate),
        simulated=fit.lf.simulated,
    )


@view.register
def _goodness(goodness: Goodness) -> View:
    line = f"{chi_square_line(*goodness[:2])}, p = {goodness.p_value:.2g}"
    columns = {name: [value] for name, value in goodness._asdict().items()}
    return View(line, table=lambda: ResultTable("Goodness of fit", columns))


@view.register
def _rankings(rankings: Rankings) -> View:
    fitted = {label: each for label, each in rankings.items() if not isinstance(each, FitError)}
    best = min((each.bic for each in fitted.values()), default=np.nan)
    rows = [["model", "parameters", "ΔBIC"]] + [
        [label, str(each.parameters), f"{each.bic - best:.1f}"] for label, each in fitted.items()
    ]
    failed = {label: str(each) for label, each in rankings.items() if label not in fitted}
    columns: dict[str, Any] = {
        "model": list(rankings),
        **{
            name: [getattr(each, name, np.nan) for each in rankings.values()]
            for name in Ranking._fields
        },
        "failure": [failed.get(label, "") for label in rankings],
    }
    lines = aligned(rows) + [f"{label} failed: {cause}" for label, cause in failed.items()]
    title = "Models, best first"
    return View(title, lines, lambda: ResultTable(title, columns), rankings.simulated)


@view.register
def _posterior(posterior: Posterior) -> View:
    labels = posterior.labels
    remark = "the most probable values; sample() gives their errors"
    best = Estimate(posterior.best)
    return parameter_view(labels.title, labels.units, best, remark, simulated=labels.simulated)


@view.register
def _eddington(bias: EddingtonBias) -> View:
    return View("Eddington bias" + ": none, for lack of errors or of a model" * bias.is_absent)


def selection_at_edges(stepwise: StepwiseSelection) -> tuple[Floats, Estimate]:
    """The redshifts that bound the bins, and S there in Mpc⁻³."""
    return stepwise.edges, stepwise.propagate(lambda each: np.exp(each.ln_density(each.edges)))


@view.register
def _stepwise(stepwise: StepwiseSelection) -> View:
    redshift, density = selection_at_edges(stepwise)
    columns = {"S": density.value, **error_columns(density, "S_")}
    units = dict.fromkeys(columns, "Mpc-3")
    table = ResultTable("Stepwise selection function", {"redshift": redshift, **columns}, units)
    simulated = stepwise.cone.selection.simulated
    return column_view(table, ["redshift", "S"], error_line(density), simulated=simulated)


@view.register
def _selection_fit(fit: SelectionFit) -> View:
    return parameter_view(
        "Double power law fitted to a selection function",
        dict.fromkeys(asdict(fit.model), "") | {"psi": "Mpc-3"},
        fit.uncertainty,
        chi_square_line(fit.chi_square, fit.degrees_of_freedom),
        error_line(fit.uncertainty)
        + ", since the fit reached a bound or did not converge" * (not fit.uncertainty.modes),
        simulated=fit.stepwise.cone.selection.simulated,
    )


@view.register
def _radial_density(density: RadialDensity) -> View:
    shells = density.shells
    columns = {"redshift": shells.redshift, "z_min": shells.edges[:-1], "z_max": shells.edges[1:]}
    columns |= {"delta": density.delta, "observed": density.observed, "expected": density.expected}
    title = f"Radial overdensity, for P = {density.P:g}"
    table = ResultTable(title, columns | {"volume": shells.volume}, {"volume": "Mpc3"})
    printed = ["redshift", "observed", "delta"]
    return column_view(table, printed, simulated=shells.selection.simulated)


@view.register
def _scan(scan: Scan) -> View:
    shells = scan.shells
    lines = [
        f"{len(scan.Q)} values of Q, from {span(scan.Q)}",
        f"{len(shells.redshift)} shells; {len(scan.omitted)} samples, with the jackknife's",
    ]
    return View("JSWML scan", lines, simulated=shells.selection.simulated)


@view.register
def _evolution(fit: EvolutionFit) -> View:
    seen = view(fit.lf_redshift)
    lines = list(seen.lines)
    if other := fit.mean_probability:
        P, Q = map(with_error, other.value, other.error, strict=True)
        lines.append(f"by the mean-probability method, P = {P} and Q = {Q}")
    return replace(seen, title=f"{seen.title}, by the LF–redshift method", lines=lines)


@view.register
def _smoothed(lf: SmoothedLF) -> View:
    x = np.linspace(*lf.bounds, len(lf.phi))
    title, units = "Smoothed luminosity function", {"log_luminosity": "dex", "phi": "Mpc-3 dex-1"}
    table = ResultTable(title, {"log_luminosity": x, "phi": lf.phi}, units)
    line = f"log luminosity {span(x)}, with a bandwidth of {number(lf.bandwidth)} dex"
    return View(title, [line], lambda: table)
