"""The `luminosity_function` analysis: four estimators on one sample, in slices, and its checks."""

import warnings
from itertools import pairwise

import numpy as np

from phistar.analyses.luminosity_function.checks import (
    check_completeness,
    completeness_table,
    sensitivity_table,
)
from phistar.analyses.luminosity_function.fit import (
    as_measurements,
    fit_within_cuts,
    quoted_parameters,
)
from phistar.analyses.luminosity_function.references import reference_models
from phistar.analyses.luminosity_function.results import ESTIMATOR_NAMES, LuminosityResult, SliceLF
from phistar.analyses.luminosity_function.tables import binned_table, parameter_table
from phistar.arrays import Floats, Integers
from phistar.errors import FitError
from phistar.luminosity.binned import BinnedLF
from phistar.luminosity.jswml.density import jswml_lf
from phistar.luminosity.swml import swml_lf
from phistar.luminosity.vmax import vmax_lf
from phistar.results import Analysis, Measurement, ResultTable, Summary
from phistar.settings.luminosity import LuminosityFunctionSettings
from phistar.survey.sample import Sample

REDSHIFT_BINS = 40


def estimate(sample: Sample, settings: LuminosityFunctionSettings, *, seed: int = 0) -> Summary:
    """Fit a parametric luminosity function by the STY maximum-likelihood method.

    This is the fit of `analyse`, without the binned estimators, slices and checks.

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
        Under `luminosity_function.sty`, the parameters and the luminosity density with 1σ errors,
        in the units of `fit.PARAMETER_UNITS`.

    Raises
    ------
    FitError
        If the redshift range holds no galaxies, or the data do not determine the fit.

    References
    ----------
    Sandage, Tammann & Yahil (1979); Wang & Rowan-Robinson (2010), Eqs. 2 and 3.
    """
    main = sample.sliced(settings.redshift).corrected(P=settings.P, Q=settings.Q)
    _, edges, fit = fit_within_cuts(main, settings, main.regions(settings.regions))
    quoted = quoted_parameters(fit, main.selection.scale, edges, settings.solar_magnitude)
    return {"luminosity_function": {"sty": as_measurements(*quoted)}}


def analyse(sample: Sample, settings: LuminosityFunctionSettings) -> Analysis[LuminosityResult]:
    """Measure the luminosity function by STY, 1/Vmax, SWML and JSWML, and check the sample.

    It also gives the 1/Vmax estimate in redshift slices, tests completeness, and refits with one
    choice changed at a time. If JSWML fails it is left out, with a warning. The effect of
    photometric redshift errors is measured separately, in `photometric_redshifts`.

    Parameters
    ----------
    sample
        The galaxies and their selection, not yet divided by any density evolution.
    settings
        The survey file's `luminosity_function` block.

    Returns
    -------
    Analysis
        The result for the figures; the tables `sty`, `binned`, `slices`, `completeness` and
        `sensitivity`, with φ in Mpc⁻³ mag⁻¹ or Mpc⁻³ dex⁻¹; and the summary of `estimate`, with the
        number of galaxies fitted, and ⟨V/Vmax⟩ and T_c at the survey's flux limit.

    Raises
    ------
    FitError
        If the redshift range holds no galaxies, or the data do not determine the STY fit.

    References
    ----------
    STY: Sandage, Tammann & Yahil (1979). 1/Vmax: Schmidt (1968). SWML: Efstathiou, Ellis & Peterson
    (1988). JSWML: Cole (2011); Loveday et al. (2015). T_c: Rauzy (2001).
    """
    part = sample.sliced(settings.redshift)
    main = part.corrected(P=settings.P, Q=settings.Q)
    selection, scale = main.selection, main.selection.scale
    references = reference_models(settings.references, selection)
    region = main.regions(settings.regions)

    settings, edges, fit = fit_within_cuts(main, settings, region)
    names, quoted = quoted_parameters(fit, scale, edges, settings.solar_magnitude)
    measured = as_measurements(names, quoted)
    binned = {
        "vmax": vmax_lf(main, edges, region=region),
        "swml": swml_lf(main, edges, within=fit.model, region=region),
        "jswml": _jswml(main, edges, region),
    }
    redshift_edges = np.linspace(
        sample.selection.redshift_range[0], np.quantile(sample.redshift, 0.98), REDSHIFT_BINS + 1
    )
    result = LuminosityResult(
        scale=scale,
        redshift=selection.redshift_range,
        evolution=_describe_evolution(main, settings),
        edges=edges,
        model=fit.model,
        binned={name: each for name, each in binned.items() if each is not None},
        slices=_slices(sample, part, settings, edges),
        completeness=check_completeness(main, region),
        redshift_edges=redshift_edges,
        redshift_counts=np.histogram(sample.redshift, redshift_edges)[0],
        references=references,
    )

    eddington = main.log_luminosity_error is not None
    tables = {
        "sty": parameter_table(
            f"The {type(fit.model).__name__} function fitted by STY, and the luminosity density.",
            measured,
            quoted,
            redshift=result.redshift,
            evolution=result.evolution,
            range=np.sort(scale.to_user(edges[[0, -1]])),
            normalisation=settings.normalisation,
            eddington_corrected=eddington,
        ),
        **_binned_tables(result),
        "completeness": completeness_table(result.completeness, scale),
        "sensitivity": sensitivity_table(part, settings, edges),
    }
    checks = result.completeness
    summary: Summary = {
        "sty": measured,
        "count": Measurement(fit.count),
        "eddington_corrected": Measurement(eddington),
        "v_over_vmax": checks.v_over_vmax.measurement(),
        "T_c": Measurement(checks.t_c[0]),
    }
    return Analysis(result, tables, {"luminosity_function": summary})


def _jswml(sample: Sample, edges: Floats, region: Integers) -> BinnedLF | None:
    try:
        return jswml_lf(sample, edges, region=region)
    except FitError as error:
        warnings.warn(f"JSWML is left out: {error}", stacklevel=2)
        return None


def _describe_evolution(sample: Sample, settings: LuminosityFunctionSettings) -> str:
    evolution = sample.selection.evolution
    rates = {"Q": evolution.Q, "P": settings.P}
    applied = ", ".join(f"{name} = {rate:g}" for name, rate in rates.items() if rate)
    return f"{applied}, to z = {evolution.pivot:g}" if applied else "no evolution"


def _slices(
    sample: Sample, main: Sample, settings: LuminosityFunctionSettings, edges: Floats
) -> list[SliceLF]:
    near, far = main.selection.redshift_range
    inner = [float(f"{z:.2g}") for z in np.quantile(main.redshift, [1 / 3, 2 / 3])]
    thirds = list(pairwise(np.unique(np.clip([near, *inner, far], near, far)).tolist()))
    as_seen = [(bounds, False) for bounds in settings.slices or thirds]
    slices = []
    for bounds, is_corrected in as_seen + [(bounds, True) for bounds in settings.corrected_slices]:
        part = sample.sliced(bounds)
        part = part.corrected(P=settings.P, Q=settings.Q) if is_corrected else part.at_Q(0.0)
        binned = vmax_lf(part, edges, region=part.regions(settings.regions))
        slices.append(SliceLF(part.selection.redshift_range, is_corrected, binned))
    return slices


def _binned_tables(result: LuminosityResult) -> dict[str, ResultTable]:
    return {
        "binned": binned_table(
            "The binned luminosity function, by each estimator.",
            [({"estimator": ESTIMATOR_NAMES[name]}, each) for name, each in result.binned.items()],
            result.scale,
            redshift=result.redshift,
            evolution=result.evolution,
        ),
        "slices": binned_table(
            "The 1/Vmax luminosity function in redshift slices.",
            [(each.labels | {"corrected": each.corrected}, each.binned) for each in result.slices],
            result.scale,
            evolution=result.evolution,
        ),
    }
