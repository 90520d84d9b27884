"""The `luminosity_function` analysis: every estimator on one sample, in slices, and its checks."""

from collections.abc import Mapping
from itertools import pairwise

import numpy as np

from phistar.analyses.luminosity_function.checks import (
    check_completeness,
    completeness_table,
    sensitivity_table,
)
from phistar.analyses.luminosity_function.fit import (
    MainFit,
    fit_uniform,
    fit_within_cuts,
)
from phistar.analyses.luminosity_function.notices import (
    notice_disagreement,
    notice_incompleteness,
    notice_poor_fit,
    notice_small_sample,
)
from phistar.analyses.luminosity_function.outliers import Identify, outlier_table
from phistar.analyses.luminosity_function.quoting import Quoting, goodness_summary
from phistar.analyses.luminosity_function.references import reference_models
from phistar.analyses.luminosity_function.results import ESTIMATOR_NAMES, LuminosityResult, SliceLF
from phistar.analyses.luminosity_function.tables import (
    binned_table,
    completeness_limit,
    limit_notes,
    parameter_table,
    quantity_notes,
)
from phistar.arrays import Floats
from phistar.errors import FitError, attempt
from phistar.luminosity.binned import BinnedLF
from phistar.luminosity.debiasing import EddingtonBias
from phistar.luminosity.goodness import goodness_of_fit
from phistar.luminosity.parametric import ParametricFit
from phistar.luminosity.swml import swml_lf
from phistar.luminosity.vmax import vmax_lf
from phistar.results import Analysis, Measurement, ResultTable, Summary, failure, failure_table
from phistar.settings.luminosity import LuminosityFunctionSettings
from phistar.survey.completeness_limit import complete_range
from phistar.survey.sample import Sample

REDSHIFT_BINS = 40
FITS = {"sty": "fitted free of the radial density", "poisson": "fitted for a uniform density"}


def estimate(sample: Sample, settings: LuminosityFunctionSettings, *, seed: int = 0) -> Summary:
    """Fit a parametric luminosity function, free of the radial density and for a uniform one.

    These are the fits of `analyse`, without the binned estimators, slices and checks.

    Parameters
    ----------
    sample
        The galaxies and their selection, not yet divided by any density evolution.
    settings
        The survey file's `luminosity_function` block: the model, the ranges of redshift and
        luminosity, the evolution P and Q to correct for, and the number of jackknife regions.
    seed
        Unused, as nothing is random.

    Returns
    -------
    Summary
        Under `luminosity_function.sty` and `.poisson`, the parameters and the integrated density
        with 1σ errors, in the units of `quoting.parameter_units`.

    Raises
    ------
    FitError
        If the redshift range holds no galaxies, or the data do not determine the fit.

    References
    ----------
    Sandage, Tammann & Yahil (1979); Wang & Rowan-Robinson (2010), Eqs. 2 and 3.
    """
    main = sample.sliced(settings.redshift).corrected(P=settings.P, Q=settings.Q)
    region = main.regions(settings.regions)
    settings, edges, fit = fit_within_cuts(main, settings.unevolving, region)
    fits = {"sty": fit, "poisson": fit_uniform(main, settings, edges, region)}
    quoting = Quoting.of(main.selection, settings, edges)
    return {"luminosity_function": {name: quoting.measured(fit)[0] for name, fit in fits.items()}}


def analyse(
    sample: Sample, settings: LuminosityFunctionSettings, identify: Identify | None = None
) -> Analysis[LuminosityResult]:
    """Measure the luminosity function by two fits, 1/Vmax, SWML and JSWML, and check the sample.

    It also gives the 1/Vmax estimate in redshift slices, tests completeness, and refits with one
    choice changed at a time. An estimator that fails, or that this selection would bias, is left
    out with the reason. Outliers are set aside, and errors of measurement corrected for,
    throughout. Fits in slices, with evolution or with a posterior have modules of their own.

    Parameters
    ----------
    sample
        The galaxies and their selection, not yet divided by any density evolution.
    settings
        The survey file's `luminosity_function` block.
    identify
        Gives columns that name some galaxies, from their `Sample.row`.

    Returns
    -------
    Analysis
        The result for the figures; the tables `sty`, `poisson`, `binned`, `slices`, `outliers`,
        `completeness` and `sensitivity`, with φ in Mpc⁻³ mag⁻¹ or Mpc⁻³ dex⁻¹; and the summary of
        `estimate`, with the goodness of fit, the number of galaxies fitted, the completeness limit,
        and ⟨V/Vmax⟩ and T_c at the survey's flux limit.

    Raises
    ------
    FitError
        If the redshift range holds no galaxies.

    References
    ----------
    STY: Sandage, Tammann & Yahil (1979). 1/Vmax: Schmidt (1968). SWML: Efstathiou, Ellis & Peterson
    (1988). JSWML: Cole (2011); Loveday et al. (2015). T_c: Rauzy (2001).
    """
    found, evolves = MainFit.of(sample, settings.unevolving), settings.evolves
    main, settings, fit, volumes = found.main, found.settings, found.fit, found.volumes
    uniform = fit_uniform(main, settings, found.edges, found.region)
    result, left_out = _result(found, uniform)
    checks, limit = result.completeness, completeness_limit(main, result.complete)
    notice_incompleteness(checks)

    notes = {"redshift": result.redshift, "evolution": result.evolution, **limit_notes(limit)}
    tables = _binned_tables(result, notes | ({"left_out": left_out} if left_out else {}))
    summary, fitted = _fits(found, uniform, notes)
    tables |= fitted | {"completeness": completeness_table(checks)}
    tables["outliers"] = outlier_table(sample, found.outliers, identify)
    summary |= {
        "count": Measurement(None if isinstance(fit, FitError) else fit.count),
        "outliers": Measurement(len(found.outliers)),
        "completeness_limit": limit,
        "eddington_corrected": Measurement(found.is_eddington_corrected),
        "v_over_vmax": checks.v_over_vmax.measurement(),
        "T_c": Measurement(None if isinstance(checks.t_c, FitError) else checks.t_c[0]),
    }
    if left_out:
        summary["left_out"] = {name: Measurement(reason) for name, reason in left_out.items()}
    if isinstance(fit, FitError):
        tables["sensitivity"] = failure_table("The fit as one choice changes at a time.", fit)
        failed = failure("sty", fit, is_requested=bool(settings.model))
        return Analysis(result, tables, {"luminosity_function": summary, **failed})

    notice_small_sample(fit)
    goodness = goodness_of_fit(fit)
    if not evolves:  # otherwise these are expected, and the evolving fit is judged instead
        notice_poor_fit(fit, goodness)
        if not isinstance(uniform, FitError):
            notice_disagreement(fit, uniform)
    summary["goodness"] = goodness_summary(goodness)
    tables["sensitivity"] = sensitivity_table(
        found.part, settings, found.edges, fit, volumes if main.beyond_common_limit else None
    )
    return Analysis(result, tables, {"luminosity_function": summary})


def _result(
    found: MainFit, uniform: ParametricFit | FitError
) -> tuple[LuminosityResult, dict[str, str]]:
    """The estimates, and why any are left out."""
    sample, main, settings, edges = found.sample, found.main, found.settings, found.edges
    region, volumes = found.region, found.volumes
    model = found.curve.model if found.curve else None
    bias = EddingtonBias(main, model)
    binned = {
        "vmax": vmax_lf(main, edges, region=region),
        "swml": attempt(swml_lf, main, edges, within=model, region=region),
        "jswml": volumes
        if isinstance(volumes, FitError)
        else volumes.luminosity_function(edges, region),
    }
    redshift_edges = np.linspace(
        sample.selection.redshift_range[0], np.quantile(sample.redshift, 0.98), REDSHIFT_BINS + 1
    )
    result = LuminosityResult(
        scale=main.selection.scale,
        redshift=main.selection.redshift_range,
        evolution=_describe_evolution(main, settings),
        edges=edges,
        complete=complete_range(main),
        model=model,
        uniform=None if isinstance(uniform, FitError) else uniform.model,
        range=settings.range,
        outliers=found.outliers,
        binned={
            name: bias.corrected(each)
            for name, each in binned.items()
            if isinstance(each, BinnedLF)
        },
        slices=_slices(sample, found.part, settings, edges, bias),
        completeness=check_completeness(main, region),
        redshift_edges=redshift_edges,
        redshift_counts=np.histogram(sample.redshift, redshift_edges)[0],
        references=reference_models(settings.references, main.selection),
    )
    outcomes = binned | {"T_c": result.completeness.t_c}
    return result, {
        name: str(each) for name, each in outcomes.items() if isinstance(each, FitError)
    }


def _fits(
    found: MainFit, uniform: ParametricFit | FitError, notes: Mapping[str, object]
) -> tuple[dict[str, Measurement | Summary], dict[str, ResultTable]]:
    """The summary and the tables of the two fits."""
    quoting = Quoting.of(found.main.selection, found.settings, found.edges)
    scale = quoting.selection.scale
    notes = quantity_notes(scale) | dict(notes) | quoting.notes
    notes["range"] = np.sort(scale.to_user(found.edges[[0, -1]]))
    notes["eddington_corrected"] = found.main.log_luminosity_error is not None
    ends = zip(("faint", "bright"), quoting.span, strict=True)
    span = {name: Measurement(scale.to_user(end), unit=scale.unit) for name, end in ends}
    summary: dict[str, Measurement | Summary] = {}
    tables = {}
    for name, fit, normalisation in (
        ("sty", found.fit, found.settings.normalisation),
        ("poisson", uniform, "counts"),
    ):
        measured, quoted = quoting.measured(fit)
        summary[name] = measured
        if isinstance(fit, FitError):
            tables[name] = failure_table(f"The function {FITS[name]}.", fit)
        else:
            description = (
                f"The {fit.model.title} function {FITS[name]}, and its integrated density."
            )
            tables[name] = parameter_table(
                description, measured, quoted, **notes, normalisation=normalisation
            )
    return summary | {"density_range": span}, tables


def _describe_evolution(sample: Sample, settings: LuminosityFunctionSettings) -> str:
    evolution = sample.selection.evolution
    rates = {"Q": evolution.Q, "P": settings.P}
    applied = ", ".join(f"{name} = {rate:g}" for name, rate in rates.items() if rate)
    return f"{applied}, to z = {evolution.pivot:g}" if applied else "no evolution"


def _slices(
    sample: Sample,
    main: Sample,
    settings: LuminosityFunctionSettings,
    edges: Floats,
    bias: EddingtonBias,
) -> list[SliceLF]:
    near, far = main.selection.redshift_range
    inner = [float(f"{z:.2g}") for z in np.quantile(main.redshift, [1 / 3, 2 / 3])]
    thirds = list(pairwise(np.unique(np.clip([near, *inner, far], near, far)).tolist()))
    as_seen = [(bounds, False) for bounds in settings.slices or thirds]
    slices = []
    for bounds, is_corrected in as_seen + [(bounds, True) for bounds in settings.corrected_slices]:
        part = sample.sliced(bounds)
        part = part.corrected(P=settings.P, Q=settings.Q) if is_corrected else part.at_Q(0.0)
        binned = bias.corrected(vmax_lf(part, edges, region=part.regions(settings.regions)))
        slices.append(SliceLF(part.selection.redshift_range, is_corrected, binned))
    return slices


def _binned_tables(result: LuminosityResult, notes: dict[str, object]) -> dict[str, ResultTable]:
    return {
        "binned": binned_table(
            "The binned luminosity function, by each estimator.",
            [({"estimator": ESTIMATOR_NAMES[name]}, each) for name, each in result.binned.items()],
            result.scale,
            **notes,
        ),
        "slices": binned_table(
            "The 1/Vmax luminosity function in redshift slices.",
            [(each.labels | {"corrected": each.corrected}, each.binned) for each in result.slices],
            result.scale,
            evolution=result.evolution,
        ),
    }
