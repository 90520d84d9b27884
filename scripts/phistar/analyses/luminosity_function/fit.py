"""The parametric luminosity function that a survey file asks for, and what follows from it."""

from collections.abc import Iterable

import numpy as np

from phistar.arrays import Floats, Integers
from phistar.errors import FitError
from phistar.luminosity.luminosity_cut import CutOffError
from phistar.luminosity.models import MODELS, Model, usual_model
from phistar.luminosity.sty import StyFit, fit_sty
from phistar.results import Measurement
from phistar.settings.luminosity import LuminosityFunctionSettings
from phistar.statistics.estimate import Estimate
from phistar.survey.sample import Sample
from phistar.survey.scale import Scale

PARAMETER_UNITS = {
    "M_star": "mag",
    "log_L_star": "dex(solLum)",
    "log_phi_star": "dex(Mpc-3)",
    "log_phi_star_2": "dex(Mpc-3)",
    "C": "Mpc-3 dex-1",
    "psi": "Mpc-3",
    "log_luminosity_density": "dex(solLum Mpc-3)",
    "magnitude_density": "mag",
}
# Smaller samples get default bins that are twice as wide.
LARGE_SAMPLE = 5000
MOST_DEFAULT_BINS = 200


def luminosity_edges(sample: Sample, settings: LuminosityFunctionSettings) -> Floats:
    """By default, bins of 0.25 mag or 0.2 dex that cover every galaxy."""
    scale = sample.selection.scale
    if not len(sample):
        raise FitError("no galaxies lie in the luminosity function's redshift range")
    width = (0.25 if scale.is_magnitude else 0.2) * (1 if len(sample) >= LARGE_SAMPLE else 2)
    steps = scale.to_user(sample.log_luminosity) / width
    low, high = settings.range or (
        width * (np.ceil(steps.min()) - 1),
        width * (steps.max() // 1 + 1),
    )
    default = int(np.clip(round((high - low) / width), 2, MOST_DEFAULT_BINS))
    return scale.edges((low, high), settings.bins or default)


def fit_model(
    sample: Sample,
    settings: LuminosityFunctionSettings,
    edges: Floats,
    region: Integers | None = None,
) -> StyFit:
    default = usual_model(magnitudes=sample.selection.scale.is_magnitude)
    return fit_sty(
        sample,
        MODELS[settings.model or default],
        bounds=(edges[0], edges[-1]) if settings.range else None,
        fixed=settings.fixed,
        vmax_edges=edges if settings.normalisation == "vmax" else None,
        region=region,
    )


def fit_within_cuts(
    sample: Sample, settings: LuminosityFunctionSettings, region: Integers | None = None
) -> tuple[LuminosityFunctionSettings, Floats, StyFit]:
    """The settings, with a `range` that ends at any cut in luminosity; the bins; and the fit."""
    cut = np.array(sample.selection.luminosity_cut)
    while True:  # a range that ends at the last galaxy cannot be cut again on that side
        edges = luminosity_edges(sample, settings)
        if np.isfinite(cut).any():
            ends = sample.selection.scale.to_user(np.clip(cut, edges[0], edges[-1]))
            settings = settings.model_copy(update={"range": tuple(sorted(ends.tolist()))})
            edges = luminosity_edges(sample, settings)
        try:
            return settings, edges, fit_model(sample, settings, edges, region)
        except CutOffError as found:
            cut = found.ends


def quote_density(
    log_density: float, scale: Scale, solar_magnitude: float | None
) -> dict[str, float]:
    """log ∫ L φ dx in solar units; without the Sun's magnitude, as the magnitude of one Mpc³."""
    if not scale.is_magnitude:
        return {"log_luminosity_density": log_density}
    if solar_magnitude is None:
        return {"magnitude_density": -2.5 * log_density}
    return {"log_luminosity_density": log_density + 0.4 * solar_magnitude}


def quoted_parameters(
    fit: StyFit, scale: Scale, edges: Floats, solar_magnitude: float | None
) -> tuple[list[str], Estimate]:
    """Names and values of the quoted parameters, and of the luminosity density within the bins."""

    def quote(model: Model) -> dict[str, float]:
        light = float(np.log10(model.integral(edges[:-1], edges[1:], power=1).sum()))
        density = quote_density(light, scale, solar_magnitude)
        return model.to_user(magnitudes=scale.is_magnitude) | density

    def values(vector: Floats) -> Floats:
        return np.array(list(quote(type(fit.model)(*vector)).values()))

    return list(quote(fit.model)), fit.uncertainty.through(values)


def as_measurements(names: Iterable[str], estimate: Estimate) -> dict[str, Measurement]:
    """Each of the parameters with these `names`, with its unit, as summary.json holds it."""
    return {
        name: estimate.measurement(index, PARAMETER_UNITS.get(name))
        for index, name in enumerate(names)
    }
