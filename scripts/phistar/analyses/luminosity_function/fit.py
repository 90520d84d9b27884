"""The STY fit that a survey file asks for, its bins, and its luminosity density."""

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
    """Ascending bin edges in `log_luminosity`, from the `range` and `bins` of the `settings`.

    By default the bins cover every galaxy and are 0.25 mag or 0.2 dex wide, or twice that for fewer
    than 5000 galaxies.
    """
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
    """The STY fit of the model in `settings`: by default Schechter's, or Saunders' for fluxes.

    `edges`, in `log_luminosity`, bound the fit if `settings.range` is given, and are the bins of
    the `vmax` normalisation. `region` is each galaxy's jackknife region.
    """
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
    """Fit by STY, ending the luminosity range at any cut in luminosity, stated or detected.

    Returns the settings with that `range`, the bin edges in `log_luminosity`, and the fit. `region`
    is each galaxy's jackknife region.
    """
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
    """The luminosity density by its name in the summary, from `log_density` = log₁₀ ∫ 10^x φ dx.

    x is `log_luminosity`. The result is log₁₀(ρ_L / L☉ Mpc⁻³). In a magnitude survey that needs the
    Sun's absolute `solar_magnitude`; without it, the result is the absolute magnitude of 1 Mpc³.
    """
    if not scale.is_magnitude:
        return {"log_luminosity_density": log_density}
    if solar_magnitude is None:
        return {"magnitude_density": -2.5 * log_density}
    return {"log_luminosity_density": log_density + 0.4 * solar_magnitude}


def quoted_parameters(
    fit: StyFit, scale: Scale, edges: Floats, solar_magnitude: float | None
) -> tuple[list[str], Estimate]:
    """The names and estimates of the fit's parameters as papers quote them, and of ρ_L.

    The luminosity density ρ_L is integrated across `edges`, in `log_luminosity`. See
    `quote_density` for `solar_magnitude`, and `PARAMETER_UNITS` for the units.
    """

    def quote(model: Model) -> dict[str, float]:
        light = float(np.log10(model.integral(edges[:-1], edges[1:], power=1).sum()))
        density = quote_density(light, scale, solar_magnitude)
        return model.to_user(magnitudes=scale.is_magnitude) | density

    def values(vector: Floats) -> Floats:
        return np.array(list(quote(type(fit.model)(*vector)).values()))

    return list(quote(fit.model)), fit.uncertainty.through(values)


def as_measurements(names: Iterable[str], estimate: Estimate) -> dict[str, Measurement]:
    """The values of `estimate` as leaves of summary.json, under their `names` and with units."""
    return {
        name: estimate.measurement(index, PARAMETER_UNITS.get(name))
        for index, name in enumerate(names)
    }
