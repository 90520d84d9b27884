"""The `selection_function` analysis: the stepwise estimate, its smooth fit, and N(z)."""

from dataclasses import asdict, dataclass, replace

import numpy as np

from phistar.analyses.luminosity_function.fit import as_measurements
from phistar.analyses.luminosity_function.tables import binned_table, parameter_table
from phistar.arrays import Flags, Floats
from phistar.luminosity.binned import BinnedLF
from phistar.luminosity.selection_fit import DoublePowerLaw, fit_selection
from phistar.luminosity.selection_function import StepwiseSelection, SurveyCone, stepwise_selection
from phistar.results import Analysis, Measurement, ResultTable, Summary
from phistar.settings.luminosity import SelectionFunctionSettings
from phistar.statistics.estimate import Estimate
from phistar.survey.sample import Sample
from phistar.survey.scale import Scale

REDSHIFT_BINS = 50


@dataclass(frozen=True)
class SelectionCurve:
    """A smooth selection function on a grid of redshifts, and the dN/dz that it predicts."""

    slope: Floats
    density: Floats
    counts: Floats


@dataclass(frozen=True, kw_only=True)
class SelectionResult:
    scale: Scale
    edges: Floats
    slope: Estimate
    ln_density: Estimate
    luminosity_function: BinnedLF
    grid: Floats
    fit: SelectionCurve
    references: dict[str, SelectionCurve]
    redshift_edges: Floats
    counts: dict[str, Floats]
    """Histograms of redshift, per unit redshift."""


def estimate(sample: Sample, settings: SelectionFunctionSettings, *, seed: int = 0) -> Summary:
    """The fitted parameters, as in summary.json. Nothing is random."""
    return analyse(sample, settings).summary


def analyse(
    sample: Sample, settings: SelectionFunctionSettings, *, photometric: Flags | None = None
) -> Analysis[SelectionResult]:
    """`photometric` marks the galaxies to leave out of a second histogram of redshifts."""
    part = sample.sliced(settings.redshift)
    region = part.regions(settings.regions)
    stepwise = stepwise_selection(part, P=settings.P, bins=settings.bins, region=region)
    fit = fit_selection(stepwise)
    cone, edges, selection = stepwise.cone, stepwise.edges, part.selection

    models = {}
    for label, reference in settings.references.items():
        model = DoublePowerLaw(**reference.model_dump(exclude={"H0"}))
        models[label] = replace(model, psi=model.psi * (selection.distances.H0 / reference.H0) ** 3)
    grid = np.geomspace(cone.near, cone.far, 300)
    redshift_edges = np.linspace(cone.near, np.quantile(part.redshift, 0.999), REDSHIFT_BINS + 1)
    result = SelectionResult(
        scale=selection.scale,
        edges=edges,
        slope=stepwise.estimate.take(slice(-1)),
        ln_density=stepwise.propagate(lambda varied: varied.ln_density(edges)),
        luminosity_function=stepwise.luminosity_function(),
        grid=grid,
        fit=_curve(fit.model, cone, grid),
        references={label: _curve(model, cone, grid) for label, model in models.items()},
        redshift_edges=redshift_edges,
        counts=_histograms(sample, photometric, redshift_edges),
    )

    measured = as_measurements(asdict(fit.model), fit.uncertainty)
    tables = {
        "stepwise": _stepwise_table(stepwise, result),
        "fit": parameter_table(
            "The fit of S = psi z^-alpha (1 + (z / z_star)^gamma)^(-beta / gamma).",
            measured,
            fit.uncertainty,
        ),
        "luminosity_function": binned_table(
            "The luminosity function that the stepwise selection function implies.",
            [({}, result.luminosity_function)],
            selection.scale,
            P=settings.P,
        ),
    }
    per_steradian = stepwise.total / selection.footprint.effective_area
    summary = measured | {
        "chi_square": Measurement(fit.chi_square),
        "degrees_of_freedom": Measurement(fit.degrees_of_freedom),
        "surface_density": Measurement(
            per_steradian, per_steradian * stepwise.estimate.error[-1], "sr-1"
        ),
    }
    return Analysis(result, tables, {"selection_function": summary})


def _curve(model: DoublePowerLaw, cone: SurveyCone, grid: Floats) -> SelectionCurve:
    counts = cone.observed(model.ln_density, grid) * cone.selection.volume_element(grid)
    return SelectionCurve(model.slope(grid), np.exp(model.ln_density(grid)), counts)


def _histograms(sample: Sample, photometric: Flags | None, edges: Floats) -> dict[str, Floats]:
    weights = {"all galaxies": sample.weight}
    if np.any(sample.weight != 1):
        weights = {"all galaxies, weighted": sample.weight, "unweighted": np.ones(len(sample))}
    if photometric is not None:
        weights["spectroscopic only"] = (~photometric).astype(float)
    return {
        label: np.histogram(sample.redshift, edges, weights=weight)[0] / np.diff(edges)
        for label, weight in weights.items()
    }


def _stepwise_table(stepwise: StepwiseSelection, result: SelectionResult) -> ResultTable:
    return ResultTable(
        "The selection function's logarithmic slope in each bin, and its value S at z_max.",
        {
            "z_min": result.edges[:-1],
            "z_max": result.edges[1:],
            "count": stepwise.count,
            "slope": result.slope.value,
            "poisson_error": result.slope.error_from("poisson"),
            "jackknife_error": result.slope.error_from("resampling"),
            "S": np.exp(result.ln_density.value[1:]),
            "S_error": (np.exp(result.ln_density.value) * result.ln_density.error)[1:],
        },
        {"S": "Mpc-3", "S_error": "Mpc-3"},
        {"P": stepwise.cone.evolution.P},
    )
