"""Tests of the sample's completeness, and of the fit's sensitivity to the analysis choices."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import chain

import numpy as np

from phistar.analyses.luminosity_function.fit import Volumes, fit_model
from phistar.analyses.luminosity_function.quoting import Quoting, parameter_units
from phistar.analyses.luminosity_function.results import Completeness
from phistar.arrays import Floats, Integers
from phistar.errors import FitError, attempt
from phistar.luminosity.completeness import mean_v_over_vmax, rauzy_tc
from phistar.luminosity.debiasing import EddingtonBias
from phistar.luminosity.jswml.corrected import CorrectedVolumes
from phistar.luminosity.parametric import ParametricFit
from phistar.luminosity.sty import has_free_amplitude
from phistar.luminosity.swml import swml_lf
from phistar.results import ResultTable
from phistar.settings.luminosity import LuminosityFunctionSettings
from phistar.statistics.estimate import Estimate
from phistar.survey.sample import Sample

TRIAL_LIMITS = 16
DEEPEST_CUT = 0.6  # dex, or 1.5 mag


def check_completeness(sample: Sample, region: Integers) -> Completeness:
    """T_c (Rauzy 2001) and ⟨V/Vmax⟩ at trial flux limits; `region` is for the jackknife.

    The limits run from the survey's own to the faintest of: 0.6 dex brighter, the limit that leaves
    a fifth of the sample, and 40% of the way in log flux to the bright limit. T_c is left out
    unless the selection is one sharp limit.
    """
    faint, bright = _faint_limit(sample), sample.selection.bright
    last = min(
        float(np.quantile(sample.log_flux, 0.8)) - faint, DEEPEST_CUT, 0.4 * (bright - faint)
    )
    log_flux_ratios = np.linspace(0, last, TRIAL_LIMITS)
    limits = faint + log_flux_ratios
    means = [
        mean_v_over_vmax(sample.with_faint_limit(limit), region=region[sample.log_flux >= limit])
        for limit in limits
    ]
    t_c = attempt(rauzy_tc, sample, log_flux_ratios)
    return Completeness(sample.selection.band, limits, t_c, Estimate.joined(means))


def _faint_limit(sample: Sample) -> float:
    """The selection band's limit or, where galaxies have their own, the faintest flux."""
    faint = sample.selection.faint
    return float(sample.log_flux.min()) if sample.selection.beyond_one_limit else faint


def completeness_table(completeness: Completeness) -> ResultTable:
    """Tabulate T_c and ⟨V/Vmax⟩ against the trial limit, in mag or in the unit of flux."""
    limit, t_c = completeness.band.to_user(completeness.log_flux), completeness.t_c
    return ResultTable(
        "Rauzy's T_c and the mean V/Vmax for trial flux limits. T_c below -3 shows incompleteness.",
        {
            "limit": limit,
            "T_c": np.full(len(limit), np.nan) if isinstance(t_c, FitError) else t_c,
            "v_over_vmax": completeness.v_over_vmax.value,
            "v_over_vmax_error": completeness.v_over_vmax.error,
        },
        {"limit": completeness.band.unit},
        {"left_out": str(t_c)} if isinstance(t_c, FitError) else {},
    )


def sensitivity_table(
    sample: Sample,
    settings: LuminosityFunctionSettings,
    edges: Floats,
    fit: ParametricFit,
    volumes: Volumes,
) -> ResultTable:
    """Refit `sample`, not yet corrected for evolution, with one choice changed at a time.

    `fit` is the unchanged one, with the corrected `volumes` that it took, or None if it took none.
    The choices are the lowest redshift, the flux limit, the bins (`edges`, in `log_luminosity`),
    the weight cap and the normalisation. A row holds the fit, and the integrated density of SWML
    or, where that is not defined, of JSWML.
    """
    rows: dict[str, dict[str, float]] = {}
    other = "vmax" if settings.normalisation == "counts" else "counts"
    renormalised = settings.model_copy(update={"normalisation": other})
    variations = chain(
        ((*variation, settings) for variation in _variations(sample, edges)),
        [(f"normalisation: {other}", sample, edges, renormalised)] * has_free_amplitude(fit),
    )
    for label, varied, bins, chosen in variations:
        rows[label] = {"count": len(varied)}
        corrected = varied.corrected(P=chosen.P, Q=chosen.Q)
        own = (
            volumes if varied is sample or volumes is None else attempt(CorrectedVolumes, corrected)
        )
        # Bins move the fit only if they normalise it.
        is_same = varied is sample and chosen is settings and (bins is edges or other == "vmax")
        # A variation that leaves too few galaxies is a row of blanks.
        with suppress(FitError):
            refit = (
                fit if is_same else fit_model(corrected, chosen, bins, volumes=own, errors=False)
            )
            rows[label] |= _row(corrected, chosen, bins, refit, own)
    units = parameter_units(sample.selection.scale, fit.model)
    names = next(iter(rows.values()))
    columns = {name: np.array([row.get(name, np.nan) for row in rows.values()]) for name in names}
    return ResultTable(
        "The density-free fit, and the stepwise integral, as one choice changes at a time.",
        {"variation": list(rows), **columns},
        {name: units.get(name.rpartition("swml_")[2], "") for name in names},
    )


def _variations(sample: Sample, edges: Floats) -> Iterator[tuple[str, Sample, Floats]]:
    selection = sample.selection
    yield "as given", sample, edges
    for near in np.quantile(sample.redshift, [0.02, 0.1]):
        yield f"z above {near:.3g}", sample.in_redshift_range(near, np.inf), edges
    for limit in _faint_limit(sample) + np.array([0.1, 0.2]):
        yield f"limit {selection.band.apparent(limit)}", sample.with_faint_limit(limit), edges
    for bins in (len(edges) // 2, 2 * (len(edges) - 1)):
        yield f"{bins} bins", sample, np.linspace(edges[0], edges[-1], bins + 1)
    if np.any(sample.weight != sample.uncapped_weight):
        yield "no weight cap", replace(sample, weight=sample.uncapped_weight), edges
    for cap in np.unique(np.quantile(sample.weight, [0.9, 0.99]))[::-1]:
        if cap < sample.weight.max():
            capped = replace(sample, weight=np.minimum(sample.weight, cap))
            yield f"weight cap {cap:.3g}", capped, edges


def _row(
    sample: Sample,
    settings: LuminosityFunctionSettings,
    edges: Floats,
    fit: ParametricFit,
    volumes: Volumes,
) -> dict[str, float]:
    quoting = Quoting.of(sample.selection, settings, edges)
    values = quoting.values(fit.model)
    if isinstance(volumes, FitError):
        return values
    stepwise = (
        volumes.luminosity_function(edges) if volumes else swml_lf(sample, edges, within=fit.model)
    )
    stepwise = EddingtonBias(sample, fit.model).corrected(stepwise)
    light = float(np.log10(np.nansum(stepwise.phi * stepwise.width * 10**stepwise.centre)))
    density = quoting.density(light)
    return values | {
        f"{'jswml' if volumes else 'swml'}_{name}": value for name, value in density.items()
    }
