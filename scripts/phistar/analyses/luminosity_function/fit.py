"""The STY fit that a survey file asks for, its bins, and its luminosity density."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from phistar.arrays import Floats, Integers
from phistar.errors import FitError, attempt
from phistar.luminosity.jswml.corrected import CorrectedVolumes
from phistar.luminosity.luminosity_cut import CutOffError
from phistar.luminosity.models import MODELS, Model, usual_model
from phistar.luminosity.parametric import ParametricFit
from phistar.luminosity.poisson import fit_poisson
from phistar.luminosity.sty import fit_sty
from phistar.results import Measurement
from phistar.settings.luminosity import LuminosityFunctionSettings
from phistar.statistics.estimate import Estimate
from phistar.survey.sample import Sample
from phistar.survey.scale import Scale
from phistar.survey.selection import Selection

CRITICAL_DENSITY = 2.775366e7  # M☉ Mpc⁻³ for H₀ = 1 km/s/Mpc
# Smaller samples get default bins that are twice as wide.
LARGE_SAMPLE = 5000
FEWEST_DEFAULT_BINS, MOST_DEFAULT_BINS = 8, 200

Volumes = CorrectedVolumes | FitError | None


def luminosity_edges(sample: Sample, settings: LuminosityFunctionSettings) -> Floats:
    """Ascending bin edges in `log_luminosity`, from the `range` and `bins` of the `settings`.

    By default the bins cover every galaxy and are 0.25 mag or 0.2 dex wide, or twice that for fewer
    than 5000 galaxies. Those of a quantity that spans little are halved until there are eight.
    """
    scale = sample.selection.scale
    if not len(sample):
        raise FitError("no galaxies lie in the luminosity function's redshift range")
    width = (0.25 if scale.is_magnitude else 0.2) * (1 if len(sample) >= LARGE_SAMPLE else 2)
    while scale.name == "log_x" and 0 < np.ptp(sample.log_luminosity) < FEWEST_DEFAULT_BINS * width:
        width /= 2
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
    volumes: Volumes = None,
    *,
    errors: bool = True,
) -> ParametricFit:
    """The density-free fit of the model in `settings`, or else of the `usual_model`.

    `edges`, in `log_luminosity`, bound the fit if `settings.range` is given, and are the bins of
    the `vmax` normalisation. `region`, `volumes` and `errors` are as for `fit_sty`.
    """
    vmax_edges = edges if settings.normalisation == "vmax" else None
    options = _options(sample, settings, edges)
    return fit_sty(
        sample, **options, vmax_edges=vmax_edges, region=region, volumes=volumes, errors=errors
    )


def fit_uniform(
    sample: Sample, settings: LuminosityFunctionSettings, edges: Floats, region: Integers
) -> ParametricFit | FitError:
    """As `fit_model`, for a uniform density. A failure is returned, not raised."""
    return attempt(fit_poisson, sample, **_options(sample, settings, edges), region=region)


def _options(sample: Sample, settings: LuminosityFunctionSettings, edges: Floats) -> dict[str, Any]:
    return {
        "form": MODELS[settings.model or usual_model(sample.selection.scale)],
        "bounds": (edges[0], edges[-1]) if settings.range else None,
        "fixed": settings.fixed,
    }


def fit_within_cuts(
    sample: Sample,
    settings: LuminosityFunctionSettings,
    region: Integers | None = None,
    volumes: Volumes = None,
) -> tuple[LuminosityFunctionSettings, Floats, ParametricFit]:
    """`fit_model`, ending the luminosity range at any cut in luminosity, stated or detected.

    Returns the settings with that `range`, the bin edges in `log_luminosity`, and the fit.
    """
    cut = np.array(sample.selection.luminosity_cut)
    while True:  # a range that ends at the last galaxy cannot be cut again on that side
        edges = luminosity_edges(sample, settings)
        if np.isfinite(cut).any():
            ends = sample.selection.scale.to_user(np.clip(cut, edges[0], edges[-1]))
            settings = settings.model_copy(update={"range": tuple(sorted(ends.tolist()))})
            edges = luminosity_edges(sample, settings)
        try:
            return settings, edges, fit_model(sample, settings, edges, region, volumes)
        except CutOffError as found:
            cut = found.ends


def quote_density(
    log_density: float, selection: Selection, solar_magnitude: float | None
) -> dict[str, float]:
    """The integrated density by its names in the summary, from `log_density` = log₁₀ ∫ 10^x φ dx.

    x is `log_luminosity`. A mass also gets Ω, its density over the critical one. For magnitudes,
    log₁₀(ρ_L / L☉ Mpc⁻³) needs the Sun's absolute `solar_magnitude`; without it, the result is the
    absolute magnitude of 1 Mpc³.
    """
    scale = selection.scale
    if scale.is_magnitude and solar_magnitude is None:
        return {"magnitude_density": -2.5 * log_density}
    if scale.name != "log_x":
        return {
            "log_luminosity_density": log_density
            + 0.4 * scale.is_magnitude * (solar_magnitude or 0)
        }
    if not scale.solar_masses:
        return {"log_x_density": log_density}
    critical = CRITICAL_DENSITY * selection.distances.H0**2
    return {"log_x_density": log_density, "Omega": 10**log_density * scale.solar_masses / critical}


def quoted_parameters(
    fit: ParametricFit, selection: Selection, edges: Floats, solar_magnitude: float | None
) -> tuple[list[str], Estimate]:
    """The names and estimates of the fit's parameters as papers quote them, and of its integral.

    That is taken across `edges`, in `log_luminosity`. See `quote_density` for `solar_magnitude`,
    and `parameter_units` for the units.
    """

    def quote(model: Model) -> dict[str, float]:
        light = float(np.log10(model.integral(edges[:-1], edges[1:], power=1).sum()))
        return model.quoted(selection.scale.knee) | quote_density(light, selection, solar_magnitude)

    def values(vector: Floats) -> Floats:
        return np.array(list(quote(type(fit.model)(*vector)).values()))

    return list(quote(fit.model)), fit.uncertainty.through(values)


def parameter_units(scale: Scale) -> dict[str, str]:
    """The unit of each quoted parameter that has one, in astropy's spelling."""
    return {
        scale.knee: scale.unit,
        **dict.fromkeys(("log_phi_star", "log_phi_star_2"), "dex(Mpc-3)"),
        **dict.fromkeys(
            ("log_luminosity_density", "log_x_density"), f"dex({scale.integrated_unit})"
        ),
        "C": "Mpc-3 dex-1",
        "psi": "Mpc-3",
        "magnitude_density": "mag",
    }


def as_measurements(
    names: Iterable[str], estimate: Estimate, scale: Scale | None = None
) -> dict[str, Measurement]:
    """The values of `estimate` as leaves of summary.json, under their `names` and with units."""
    units = parameter_units(scale or Scale())
    return {name: estimate.measurement(index, units.get(name)) for index, name in enumerate(names)}
