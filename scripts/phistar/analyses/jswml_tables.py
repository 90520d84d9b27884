"""The tables of the JSWML analysis, in the user's measure of luminosity."""

from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from phistar.analyses.jswml import JswmlResult
from phistar.analyses.results import ResultTable
from phistar.arrays import Floats
from phistar.luminosity.binned import BinnedLF
from phistar.luminosity.binned_fit import BinnedFit
from phistar.luminosity.evolution_scan import complete_range
from phistar.luminosity.evolving_lf import luminosity_density_by_redshift
from phistar.luminosity.models import Model, model_from_user
from phistar.luminosity.smoothed import smoothed_lf
from phistar.resampling.replicates import jackknife_covariance
from phistar.survey.scale import Scale
from phistar.survey.settings.jswml import JswmlSettings

CURVE_POINTS = 300
Columns = dict[str, NDArray[Any]]


def make_tables(result: JswmlResult, settings: JswmlSettings) -> dict[str, ResultTable]:
    """Every table but that of the galaxies, by file name."""
    models = {name: fit.model for name, fit in result.fits.items() if isinstance(fit, BinnedFit)}
    references = {
        curve.label: model_from_user(curve.model, curve.parameters) for curve in settings.references
    }
    return {
        "luminosity_function": _binned_table(result, models),
        "covariance": _covariance_table(result),
        "smoothed": _smoothed_table(result, models, references),
        "overdensity": _overdensity_table(result),
        "grid": _grid_table(result),
        "slices": _slices_table(result, settings.slices),
        "luminosity_density": _luminosity_density_table(result, 2 * settings.slices),
    }


def vmax_table(result: JswmlResult, ids: NDArray[Any] | None) -> ResultTable:
    sample, scale = result.found.sample, _scale(result)
    columns = {
        **({} if ids is None else {"id": ids[sample.row]}),
        "ra": sample.ra.round(6),
        "dec": sample.dec.round(6),
        "redshift": sample.redshift.round(6),
        scale.name: scale.to_user(sample.log_luminosity).round(4),
        "weight": _rounded(sample.weight),
        "vmax": _rounded(sample.vmax),
        "vmax_corrected": _rounded(result.found.density.corrected_vmax(sample)),
    }
    units = {"ra": "deg", "dec": "deg", scale.name: scale.unit}
    return ResultTable(
        "Each galaxy's Vmax, raw and corrected for density fluctuations and density evolution",
        columns,
        units | dict.fromkeys(("vmax", "vmax_corrected"), "Mpc3"),
        _evolution_notes(result),
    )


def _scale(result: JswmlResult) -> Scale:
    return result.found.sample.selection.scale


def _rounded(positive: Floats) -> Floats:
    """Six significant figures, which halves the size of a table with a row for each galaxy."""
    unit = 10 ** (5 - np.floor(np.log10(positive)))
    return np.asarray(np.round(positive * unit) / unit)


def _evolution_notes(result: JswmlResult) -> dict[str, Any]:
    P, Q = result.evolution.lf_redshift.best
    pivot = result.found.sample.selection.evolution.pivot
    return {"P": P, "Q": Q, "luminosities_at_redshift": pivot, "densities_at_redshift": 0}


def _lf_columns(scale: Scale, lf: BinnedLF, **densities: Floats) -> Columns:
    """The bins that the survey can see."""
    low, high = np.sort(scale.to_user(np.array([lf.lower, lf.upper])), axis=0)
    densities = {"phi": lf.phi, "poisson_error": lf.error, **densities}
    columns: Columns = {
        scale.name: scale.to_user(lf.centre),
        f"{scale.name}_min": low,
        f"{scale.name}_max": high,
        "count": lf.count,
        **{name: scale.density_to_user(values) for name, values in densities.items()},
    }
    return {name: values[lf.width > 0] for name, values in columns.items()}


def _lf_table(result: JswmlResult, description: str, columns: Columns) -> ResultTable:
    scale = _scale(result)
    luminosities = {scale.name + end for end in ("", "_min", "_max")}
    units = {
        name: scale.unit if name in luminosities else scale.density_unit
        for name in columns
        if name not in ("count", "z_min", "z_max")
    }
    return ResultTable(description, columns, units, _evolution_notes(result))


def _binned_table(result: JswmlResult, models: dict[str, Model]) -> ResultTable:
    found, lf = result.found, result.found.lf
    with np.errstate(invalid="ignore"):  # bins that cannot be seen have no width
        fitted = {name: model.bin_average(lf.lower, lf.upper) for name, model in models.items()}
    columns = _lf_columns(
        _scale(result),
        lf,
        jackknife_error=found.jackknife_error,
        error=found.error,
        upper_limit=lf.upper_limit,
        **fitted,
    )
    description = "JSWML luminosity function, with the fitted models averaged over each bin"
    return _lf_table(result, description, columns)


def _covariance_table(result: JswmlResult) -> ResultTable:
    found, scale = result.found, _scale(result)
    seen = found.lf.width > 0
    centre = scale.to_user(found.lf.centre[seen])
    modes = scale.density_to_user(found.modes[:, seen])
    first, second = f"{scale.name}_1", f"{scale.name}_2"
    columns = {
        first: np.repeat(centre, len(centre)),
        second: np.tile(centre, len(centre)),
        "jackknife": jackknife_covariance(scale.density_to_user(found.jackknife[:, seen])).ravel(),
        "total": (modes.T @ modes).ravel(),
    }
    squared = f"Mpc-6 {'mag' if scale.is_magnitude else 'dex'}-2"
    return ResultTable(
        "Covariance of the luminosity function: the jackknife's at fixed evolution, and the total "
        "with the errors of P, Q and the mean density",
        columns,
        {first: scale.unit, second: scale.unit, "jackknife": squared, "total": squared},
        {"jackknife_regions": len(found.jackknife)},
    )


def _smoothed_table(
    result: JswmlResult, models: dict[str, Model], references: dict[str, Model]
) -> ResultTable:
    found, scale = result.found, _scale(result)
    sample, bounds = found.sample, (found.lf.lower[0], found.lf.upper[-1])
    density = sample.weight / found.density.corrected_vmax(sample)
    smoothed = smoothed_lf(sample.log_luminosity, density, bounds)
    points = np.linspace(*bounds, CURVE_POINTS)
    curves = {"smoothed": smoothed, **models, **references}
    columns = {
        scale.name: scale.to_user(points),
        **{name: scale.density_to_user(curve(points)) for name, curve in curves.items()},
    }
    width = f"{abs(scale.to_user(smoothed.bandwidth)):.3f} {'mag' if scale.is_magnitude else 'dex'}"
    description = f"Luminosity function smoothed by a Gaussian of σ = {width}, and the models"
    return _lf_table(result, description, columns)


def _overdensity_table(result: JswmlResult) -> ResultTable:
    density = result.found.density
    shells = density.shells
    columns = {
        "redshift": shells.redshift,
        "z_min": shells.edges[:-1],
        "z_max": shells.edges[1:],
        "volume": shells.volume,
        "observed": density.observed,
        "expected": density.expected,
        "delta": density.delta,
        "delta_error": result.found.delta_error,
    }
    description = (
        "Radial overdensity: observed over expected weighted counts, with jackknife errors"
    )
    return ResultTable(description, columns, {"volume": "Mpc3"}, _evolution_notes(result))


def _grid_table(result: JswmlResult) -> ResultTable:
    fit = result.evolution
    P, Q = np.meshgrid(fit.P, fit.Q, indexing="ij")
    columns = {
        "P": P.ravel(),
        "Q": Q.ravel(),
        "lf_redshift": fit.lf_redshift.chi2.ravel(),
        "mean_probability": fit.mean_probability.chi2.ravel(),
    }
    description = "χ² of the LF–redshift method, and −2 ln(probability) of the mean-probability one"
    return ResultTable(description, columns)


def _slices_table(result: JswmlResult, count: int) -> ResultTable:
    found, scale = result.found, _scale(result)
    near = found.sample.selection.redshift_range[0]
    bounds = np.linspace(near, np.quantile(found.sample.redshift, 0.99), count + 1)
    edges = np.unique(np.append(found.lf.lower, found.lf.upper))
    parts = []
    for low, high in pairwise(bounds):
        part = found.sample.in_redshift_range(low, high)
        lf = found.density.luminosity_function(part, edges)
        columns = _lf_columns(scale, lf)
        faintest, brightest = complete_range(found.sample, low, high)
        kept = ((lf.lower >= faintest) & (lf.upper <= brightest) & (lf.count > 0))[lf.width > 0]
        limits = {"z_min": np.full(kept.sum(), low), "z_max": np.full(kept.sum(), high)}
        parts.append(limits | {name: values[kept] for name, values in columns.items()})
    columns = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
    description = "Luminosity functions in redshift slices, corrected for evolution and overdensity"
    return _lf_table(result, description, columns)


def _luminosity_density_table(result: JswmlResult, count: int) -> ResultTable:
    light = luminosity_density_by_redshift(
        result.found, result.region, result.evolution.unseen, count
    )
    columns = {
        "redshift": light.redshift,
        "z_min": light.edges[:-1],
        "z_max": light.edges[1:],
        "density": light.measured,
        "density_error": light.error,
        "model": light.model,
    }
    if _scale(result).is_magnitude:
        unit, description = "Mpc-3", "Luminosity density, in luminosities of a source with M = 0"
    else:
        unit, description = "solLum Mpc-3", "Luminosity density"
    units = dict.fromkeys(("density", "density_error", "model"), unit)
    return ResultTable(description, columns, units, _evolution_notes(result))
