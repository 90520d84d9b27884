"""The `selection_function` analysis: the stepwise estimate, its smooth fit, and N(z)."""

from dataclasses import asdict, dataclass, replace

import numpy as np

from phistar.analyses.luminosity_function.quoting import as_measurements
from phistar.analyses.luminosity_function.tables import binned_table, parameter_table
from phistar.arrays import Flags, Floats
from phistar.errors import FitError, NotDefinedError
from phistar.luminosity.binned import BinnedLF
from phistar.luminosity.selection_fit import DoublePowerLaw, fit_selection
from phistar.luminosity.selection_function import (
    StepwiseSelection,
    SurveyCone,
    stepwise_selection,
    why_undefined,
)
from phistar.results import Analysis, Measurement, ResultTable, Summary, failure_table
from phistar.settings.luminosity import SelectionFunctionSettings
from phistar.statistics.estimate import Estimate
from phistar.survey.sample import Sample
from phistar.survey.scale import Scale

REDSHIFT_BINS = 50
TABLES = ("stepwise", "fit", "luminosity_function")
IMPLIED = "The luminosity function that the stepwise selection function implies."


@dataclass(frozen=True)
class SelectionCurve:
    """A smooth selection function S(z), on the redshifts of `SelectionResult.grid`.

    Attributes
    ----------
    slope
        d ln S / d ln z.
    density
        S, the mean comoving density of galaxies above the faint limit, in Mpc⁻³.
    counts
        The predicted dN/dz over the effective area, between both flux limits.
    """

    slope: Floats
    density: Floats
    counts: Floats


@dataclass(frozen=True, kw_only=True)
class SelectionResult:
    """The stepwise selection function S(z), its smooth fit, and the redshift distribution.

    Attributes
    ----------
    edges
        The redshift bins of the stepwise estimate.
    slope
        d ln S / d ln z in each bin.
    ln_density
        ln(S / Mpc⁻³) at each edge.
    luminosity_function
        The φ that S implies, in Mpc⁻³ per dex of `log_luminosity`; or why it is left out.
    grid
        The redshifts at which `fit` and `references` are evaluated.
    fit
        The double power law fitted to the slopes.
    references
        Published selection functions by label, converted to the survey's H₀.
    redshift_edges, counts
        Histograms of redshift by label, in galaxies per unit redshift.
    """

    scale: Scale
    edges: Floats
    slope: Estimate
    ln_density: Estimate
    luminosity_function: BinnedLF | FitError
    grid: Floats
    fit: SelectionCurve
    references: dict[str, SelectionCurve]
    redshift_edges: Floats
    counts: dict[str, Floats]


def estimate(sample: Sample, settings: SelectionFunctionSettings, *, seed: int = 0) -> Summary:
    """Fit S(z) = ψ z^−α [1 + (z/z*)^γ]^(−β/γ) to the stepwise selection function.

    Parameters
    ----------
    sample
        The galaxies and their selection.
    settings
        The survey file's `selection_function` block.
    seed
        Unused, as nothing is random.

    Returns
    -------
    Summary
        Under `selection_function`: `psi` in Mpc⁻³, `alpha`, `beta`, `gamma` and `z_star` with 1σ
        errors; the fit's `chi_square` and `degrees_of_freedom`; and the weighted `surface_density`
        of galaxies in sr⁻¹.

    Raises
    ------
    FitError
        If too few galaxies have a z_max within the redshift range, or the fit fails.

    References
    ----------
    Springel & White (1998); Wang & Rowan-Robinson (2010), Eqs. 5 and 16.
    """
    return analyse(sample, settings).summary


def analyse(
    sample: Sample, settings: SelectionFunctionSettings, *, photometric: Flags | None = None
) -> Analysis[SelectionResult | FitError]:
    """Estimate the selection function S(z) as stepwise power laws, and fit a smooth form to it.

    S is the mean comoving density of galaxies above the faint limit. Its slopes come from a
    likelihood that is independent of the density field, and its amplitude from the weighted number
    of galaxies.

    Parameters
    ----------
    sample
        The galaxies and their selection.
    settings
        The survey file's `selection_function` block. Its `P` is the assumed density evolution,
        (1 + z)^P.
    photometric
        Flags the galaxies with photometric redshifts, which a further histogram leaves out.

    Returns
    -------
    Analysis
        The result for the figures; the tables `stepwise` (S in Mpc⁻³), `fit` and
        `luminosity_function` (φ in Mpc⁻³ mag⁻¹ or Mpc⁻³ dex⁻¹); and the summary of `estimate`.
        Under a selection for which the estimator is not defined, each holds only the reason.

    Raises
    ------
    FitError
        If too few galaxies have a z_max within the redshift range, or the fit fails.

    References
    ----------
    Springel & White (1998); Wang & Rowan-Robinson (2010), Eqs. 5–9 and 16–18.
    """
    part = sample.sliced(settings.redshift)
    if reason := why_undefined(part):
        failure = NotDefinedError(reason)
        empty = {name: failure_table("Left out.", failure) for name in TABLES}
        return Analysis(failure, empty, {"selection_function": {"left_out": Measurement(reason)}})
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
        luminosity_function=_implied(part, stepwise),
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
        "luminosity_function": failure_table(IMPLIED, implied)
        if isinstance(implied := result.luminosity_function, FitError)
        else binned_table(IMPLIED, [({}, implied)], selection.scale, P=settings.P),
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


def _implied(sample: Sample, stepwise: StepwiseSelection) -> BinnedLF | FitError:
    reason = (
        sample.beyond_common_limit
        if sample.flux_offset.any()
        else sample.selection.beyond_one_limit
    )
    if reason:
        return NotDefinedError(
            f"the selection function implies no luminosity function with {reason}"
        )
    return stepwise.luminosity_function()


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
