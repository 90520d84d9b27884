"""The parametric fits in each redshift slice that the survey file states."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from phistar.analyses.luminosity_function.fit import fit_options, fit_uniform, fit_within_cuts
from phistar.analyses.luminosity_function.quoting import Quoting
from phistar.analyses.luminosity_function.results import Interval, LuminosityResult
from phistar.analyses.luminosity_function.tables import quantity_notes
from phistar.arrays import Floats, Integers
from phistar.errors import FitError, attempt
from phistar.luminosity.joint_fit import fit_together
from phistar.luminosity.parametric import FitData, ParametricFit
from phistar.luminosity.poisson import uniform_data
from phistar.luminosity.sty import density_free_data
from phistar.models.base import Model
from phistar.results import (
    Analysis,
    Measurement,
    failure,
    merge,
    records_table,
    slice_key,
)
from phistar.settings.luminosity import LuminosityFunctionSettings
from phistar.survey.sample import Sample

Outcome = ParametricFit | FitError
DATA: dict[str, Callable[[Sample, Integers], FitData]] = {
    "sty": density_free_data,
    "poisson": uniform_data,
}


@dataclass(frozen=True)
class SliceFit:
    """One slice's fit by a `method`, `sty` or `poisson`. If it failed, the `model` is None.

    `redshift` is the slice, which is `corrected` for evolution or not. `measured` holds the
    parameters and the integrated density.
    """

    redshift: Interval
    corrected: bool
    method: str
    model: Model | None
    measured: dict[str, Measurement]


def analyse_slices(
    sample: Sample, settings: LuminosityFunctionSettings, whole: LuminosityResult
) -> Analysis[list[SliceFit]]:
    """Fit the model in each of the `slices` and `corrected_slices`, by `sty` and by `poisson`.

    Parameters
    ----------
    sample, settings
        As for `analyse`. `fixed` parameters are held in every slice, and `shared` ones take one
        value for all the slices of a kind.
    whole
        The result of `analyse`, whose outliers, range and bins hold here too.

    Returns
    -------
    Analysis
        The fits; the table `slice_fits`; and the summary's `slices.z0p1_0p3.sty` and so on. Every
        integrated density covers the same range. A fit that fails is recorded with its cause.
    """
    sample, settings = whole.as_fitted(sample, settings.unevolving)
    quoting = Quoting.of(sample.selection, settings, whole.edges)
    found, records, summaries = [], [], []
    for key, corrected in (("slices", False), ("corrected_slices", True)):
        parent = sample.corrected(P=settings.P, Q=settings.Q) if corrected else sample.at_Q(0.0)
        slices = {slice_key(each): parent.sliced(each) for each in getattr(settings, key) or ()}
        for method, fits in _fit_slices(parent, slices, settings, whole.edges).items():
            for label, fit in fits.items():
                near, far = redshift = slices[label].selection.redshift_range
                measured = quoting.measured(fit)[0]
                model = None if isinstance(fit, FitError) else fit.model
                found.append(SliceFit(redshift, corrected, method, model, measured))
                if isinstance(fit, FitError):
                    name = f"{method} in {key.removesuffix('s').replace('_', ' ')} {label}"
                    summaries.append(failure(name, fit, is_requested=bool(settings.shared)))
                else:
                    counts = {"count": fit.count, "outliers": len(fit.outliers)}
                    measured = measured | {name: Measurement(n) for name, n in counts.items()}
                summaries.append({"luminosity_function": {key: {label: {method: measured}}}})
                heads: dict[str, Any] = {
                    "z_min": near,
                    "z_max": far,
                    "corrected": corrected,
                    "method": method,
                }
                records.append({name: Measurement(each) for name, each in heads.items()} | measured)
    table = records_table("The parametric fits in redshift slices.", records)
    notes = quantity_notes(whole.scale) | quoting.notes | {"evolution": whole.evolution}
    notes |= {"shared": settings.shared, "fixed": settings.fixed}
    return Analysis(found, {"slice_fits": replace(table, notes=notes)}, merge(*summaries))


def _fit_slices(
    parent: Sample, slices: dict[str, Sample], settings: LuminosityFunctionSettings, edges: Floats
) -> dict[str, dict[str, Outcome]]:
    fits: dict[str, dict[str, Outcome]] = {method: {} for method in DATA}
    regions = {label: part.regions(settings.regions) for label, part in slices.items()}
    if not (settings.shared and slices):
        for label, part in slices.items():
            found = attempt(fit_within_cuts, part, settings, regions[label])
            own = (settings, edges) if isinstance(found, FitError) else found[:2]
            fits["sty"][label] = found if isinstance(found, FitError) else found[2]
            fits["poisson"][label] = fit_uniform(part, *own, regions[label])
        return fits

    whole, options = (
        uniform_data(parent, parent.regions(settings.regions)),
        fit_options(parent, settings, edges),
    )
    kind = options.pop("form")
    for method, data_of in DATA.items():
        data = {label: data_of(part, regions[label]) for label, part in slices.items()}
        together = attempt(fit_together, data, whole, kind, shared=settings.shared, **options)
        fits[method] |= (
            dict.fromkeys(slices, together) if isinstance(together, FitError) else together
        )
    return fits
