"""The tables of the JSWML analysis, in the user's measure of luminosity."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from phistar.analyses.jswml.analysis import JswmlResult
from phistar.analyses.luminosity_function.references import reference_models
from phistar.analyses.luminosity_function.results import SliceLF
from phistar.analyses.luminosity_function.tables import (
    binned_table,
    completeness_limit,
    limit_notes,
)
from phistar.arrays import Floats
from phistar.luminosity.binned import BinnedLF
from phistar.luminosity.binned_fit import BinnedFit
from phistar.luminosity.jswml.evolving_lf import luminosity_density_by_redshift
from phistar.luminosity.jswml.smoothed import smoothed_lf
from phistar.models.base import Model
from phistar.results import ResultTable
from phistar.settings.jswml import JswmlSettings
from phistar.survey.completeness_limit import complete_range
from phistar.survey.scale import Scale

CURVE_POINTS = 300


@dataclass(frozen=True, eq=False)
class JswmlFunctions:
    """The luminosity functions at the best P and Q, in Mpc⁻³ per dex of `log_luminosity`.

    Attributes
    ----------
    binned, slices
        The binned φ of the whole sample and of redshift slices, corrected for evolution and radial
        overdensity.
    points, smoothed
        A grid of `log_luminosity`, and the Gaussian-smoothed φ on it.
    bandwidth
        The σ of the smoothing kernel, in dex.
    models
        The parametric fits that succeeded, by name.
    references
        Published luminosity functions by label, converted to the survey's H₀.
    """

    scale: Scale
    P: float
    Q: float
    binned: BinnedLF
    slices: list[SliceLF]
    points: Floats
    smoothed: Floats
    bandwidth: float
    models: dict[str, Model]
    references: dict[str, Model]


def luminosity_functions(result: JswmlResult, settings: JswmlSettings) -> JswmlFunctions:
    """Collect the binned and fitted φ, and compute the smoothed φ and that in redshift slices.

    The smoothing follows Loveday et al. (2015, §4).
    """
    found, (P, Q) = result.found, result.evolution.lf_redshift.value
    sample, bounds = found.sample, (found.lf.lower[0], found.lf.upper[-1])
    density = sample.weight / found.density.corrected_vmax(sample)
    smoothed = smoothed_lf(sample.log_luminosity, density, bounds)
    points = np.linspace(*bounds, CURVE_POINTS)
    return JswmlFunctions(
        scale=_scale(result),
        P=P,
        Q=Q,
        binned=_corrected(result, found.lf),
        slices=_slices(result, settings.slices),
        points=points,
        smoothed=smoothed(points),
        bandwidth=smoothed.bandwidth,
        models={name: fit.model for name, fit in result.fits.items() if isinstance(fit, BinnedFit)},
        references=reference_models(settings.references, sample.selection),
    )


def make_tables(
    result: JswmlResult, functions: JswmlFunctions, settings: JswmlSettings
) -> dict[str, ResultTable]:
    """Every table of the analysis but `vmax_table`, by file name."""
    scale, notes = functions.scale, _evolution_notes(result)
    slices = [(each.labels, each.binned) for each in functions.slices]
    sample = result.found.sample
    limit = limit_notes(completeness_limit(sample, complete_range(sample)))
    corrected = "corrected for evolution and radial overdensity"
    return {
        "luminosity_function": binned_table(
            f"The JSWML luminosity function, {corrected}",
            [({}, functions.binned)],
            scale,
            **notes,
            **limit,
        ),
        "slices": binned_table(f"The same in redshift slices, {corrected}", slices, scale, **notes),
        "smoothed": _smoothed_table(functions, notes),
        "covariance": _covariance_table(result),
        "overdensity": overdensity_table(result),
        "grid": _grid_table(result),
        "luminosity_density": _luminosity_density_table(result, settings),
    }


def vmax_table(result: JswmlResult, ids: NDArray[Any] | None) -> ResultTable:
    """Tabulate each galaxy's Vmax in Mpc³, raw and corrected for Δ(z) and density evolution.

    `ids` are the identifiers of the catalogue's rows, which `sample.row` indexes, or None.
    """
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
    P, Q = result.evolution.lf_redshift.value
    pivot = result.found.sample.selection.evolution.pivot
    return {"P": P, "Q": Q, "luminosities_at_redshift": pivot, "densities_at_redshift": 0}


def _corrected(result: JswmlResult, binned: BinnedLF) -> BinnedLF:
    return result.bias.corrected(binned) if result.bias else binned


def _slices(result: JswmlResult, count: int) -> list[SliceLF]:
    """φ in equal slices with rounded redshift limits, where each is complete."""
    found = result.found
    near = found.sample.selection.redshift_range[0]
    inner = np.linspace(near, np.quantile(found.sample.redshift, 0.99), count + 1)[1:]
    bounds = np.unique([near, *(max(float(f"{z:.2g}"), near) for z in inner)])
    edges = np.unique(np.append(found.lf.lower, found.lf.upper))
    slices = []
    for low, high in pairwise(bounds):
        lf = found.density.luminosity_function(found.sample.in_redshift_range(low, high), edges)
        slices.append(SliceLF((low, high), True, _corrected(result, lf)))
    return slices


def _smoothed_table(functions: JswmlFunctions, notes: dict[str, Any]) -> ResultTable:
    scale = functions.scale
    curves = {name: model(functions.points) for name, model in functions.models.items()}
    curves = {"phi": functions.smoothed, **curves}
    return ResultTable(
        "The luminosity function smoothed with a Gaussian, and the fitted models",
        {scale.name: scale.to_user(functions.points)}
        | {name: scale.density_to_user(curve) for name, curve in curves.items()},
        {scale.name: scale.unit} | dict.fromkeys(curves, scale.density_unit),
        notes | {"bandwidth": abs(scale.to_user(functions.bandwidth))},
    )


def _covariance_table(result: JswmlResult) -> ResultTable:
    found, scale = result.found, _scale(result)
    seen = found.lf.width > 0
    centre = scale.to_user(found.lf.centre[seen])
    to_user = scale.density_to_user(np.eye(len(centre)))
    if result.bias:
        to_user = to_user / result.bias.factor(found.lf.lower[seen], found.lf.upper[seen])
    fixed, total = (each.take(seen).mapped(to_user) for each in (found.lf.estimate, found.phi))
    first, second = f"{scale.name}_1", f"{scale.name}_2"
    columns = {
        first: np.repeat(centre, len(centre)),
        second: np.tile(centre, len(centre)),
        "jackknife": fixed.covariance_from("resampling").ravel(),
        "total": total.covariance.ravel(),
    }
    squared = f"Mpc-6 {'mag' if scale.is_magnitude else 'dex'}-2"
    return ResultTable(
        "Covariance of the luminosity function: the jackknife's at fixed evolution, and the total "
        "with the errors of P, Q and the mean density",
        columns,
        {first: scale.unit, second: scale.unit, "jackknife": squared, "total": squared},
        {"jackknife_regions": total.resamples},
    )


def overdensity_table(result: JswmlResult) -> ResultTable:
    """Tabulate the overdensity Δ of each redshift shell: observed over expected weighted counts.

    It also gives the shell's volume in Mpc³, the jackknife error of Δ, and the r.m.s. scatter about
    1 that shot noise and clustering should cause.
    """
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
        "expected_scatter": result.found.delta_scatter,
    }
    description = "Observed over expected weighted counts, its jackknife error and expected scatter"
    return ResultTable(description, columns, {"volume": "Mpc3"}, _evolution_notes(result))


def _grid_table(result: JswmlResult) -> ResultTable:
    fit = result.evolution
    P, Q = np.meshgrid(fit.P, fit.Q, indexing="ij")
    columns = {
        "P": P.ravel(),
        "Q": Q.ravel(),
        "lf_redshift": fit.lf_redshift.chi2.ravel(),
    }
    if fit.mean_probability:
        columns["mean_probability"] = fit.mean_probability.chi2.ravel()
    description = "χ² of the LF–redshift method, and −2 ln(probability) of the mean-probability one"
    return ResultTable(description, columns)


def _luminosity_density_table(result: JswmlResult, settings: JswmlSettings) -> ResultTable:
    light = luminosity_density_by_redshift(
        result.found, result.region, result.evolution.cosmic_scatter, 2 * settings.slices
    )
    unit, description, factor = _scale(result).integrated_unit, "Luminosity density", 1.0
    if title := _scale(result).title:
        description = f"The density of {title}"
    if _scale(result).is_magnitude and settings.solar_magnitude is None:
        unit, description = "Mpc-3", "Luminosity density, in luminosities of a source with M = 0"
    elif _scale(result).is_magnitude and settings.solar_magnitude is not None:
        factor = 10 ** (0.4 * settings.solar_magnitude)
    densities = {"density": light.measured, "density_error": light.error, "model": light.model}
    return ResultTable(
        description,
        {"redshift": light.redshift, "z_min": light.edges[:-1], "z_max": light.edges[1:]}
        | {name: factor * values for name, values in densities.items()},
        dict.fromkeys(densities, unit),
        _evolution_notes(result),
    )
