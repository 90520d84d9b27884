"""Comparisons between a survey's clustering samples: bias ratios and lines, tables, summary."""

import math
from collections.abc import Mapping

import numpy as np

from phistar.analyses.clustering.results import (
    DEFAULT_RECIPE,
    BiasLine,
    Clustering,
    Fits,
    SampleClustering,
    SampleFacts,
    measurement_of,
)
from phistar.clustering.bias import bias_line, bias_ratio
from phistar.results import Measurement, ResultTable, Summary, merge, records_table
from phistar.statistics.estimate import Estimate

FEWEST_ON_LINE = 3

Samples = Mapping[str, SampleClustering]


def compare(samples: Samples, ratios: Mapping[str, Mapping[str, str]]) -> Clustering:
    """Compute bias ratios between samples, and each population's bias against luminosity.

    `ratios` maps a name to pairs of samples, {numerator: denominator}, which are averaged. A ratio
    that lacks a sample is left out. A line needs three volume-limited samples.
    """
    recipes = next(iter(samples.values())).fits
    whole = {
        name: pairs for name, pairs in ratios.items() if {*pairs, *pairs.values()} <= {*samples}
    }
    return Clustering(
        dict(samples),
        {
            recipe: {name: _ratio(samples, pairs, recipe) for name, pairs in whole.items()}
            for recipe in recipes
        },
        {recipe: _lines(samples, recipe) for recipe in recipes},
    )


def _ratio(samples: Samples, pairs: Mapping[str, str], recipe: str) -> Estimate | None:
    fits = [[samples[name].fits[recipe].fixed for name in pair] for pair in pairs.items()]
    fitted = [(first, second) for first, second in fits if first and second]
    return bias_ratio(fitted) if fitted else None


def _lines(samples: Samples, recipe: str) -> dict[str, BiasLine]:
    """Fit bias against mean luminosity for each population, in its volume-limited samples."""
    points: dict[str, dict[float, Estimate]] = {}
    for sample in samples.values():
        facts = sample.facts
        if facts.volume_limited and (bias := sample.fits[recipe].bias):
            points.setdefault(facts.series, {})[facts.luminosity[0]] = bias
    lines = {}
    for series, biases in points.items():
        if len(biases) >= FEWEST_ON_LINE:
            luminosity = np.array([*biases])
            pivot = float(luminosity.mean())
            lines[series] = BiasLine(pivot, bias_line(luminosity - pivot, [*biases.values()]))
    return lines


def summarise(result: Clustering) -> Summary:
    """The `clustering` branch of summary.json: each sample, `bias_ratios` and `bias_lines`.

    Lengths are in Mpc. Where the recipe of Wang & Rowan-Robinson (2010) was asked for, it repeats
    each branch of fitted values under `paper`.
    """
    parts: list[Summary] = []
    for name, sample in result.samples.items():
        parts.append({name: _facts_summary(sample.facts)})
        parts += [
            {name: _under(recipe, _fits_summary(fits))} for recipe, fits in sample.fits.items()
        ]
    scale = next(iter(result.samples.values())).facts.scale
    for recipe, ratios in result.ratios.items():
        for name, ratio in ratios.items():
            parts.append({"bias_ratios": {name: _under(recipe, {"ratio": measurement_of(ratio)})}})
        for name, line in result.lines[recipe].items():
            fitted = {
                "pivot": Measurement(line.pivot, unit=scale.unit),
                "bias": measurement_of(line.parameters, 0),
                "slope": measurement_of(
                    line.parameters, 1, "mag-1" if scale.is_magnitude else "dex-1"
                ),
            }
            parts.append({"bias_lines": {name: _under(recipe, fitted)}})
    return {"clustering": merge(*parts)}


def _under(recipe: str, branch: Summary) -> Summary:
    return branch if recipe == DEFAULT_RECIPE else {recipe: branch}


def _facts_summary(facts: SampleFacts) -> dict[str, Measurement]:
    scale, root_count = facts.scale, math.sqrt(facts.count)
    summary = {
        "count": Measurement(facts.count),
        "z_min": Measurement(facts.redshift[0]),
        "z_max": Measurement(facts.redshift[1]),
    }
    if facts.volume_limited:
        summary[f"{scale.name}_limit"] = Measurement(facts.threshold, unit=scale.unit)
    for name, (mean, scatter) in {scale.name: facts.luminosity, **facts.averages}.items():
        unit = scale.unit if name == scale.name else None
        summary[f"{name}_mean"] = Measurement(mean, scatter / root_count, unit)
        summary[f"{name}_scatter"] = Measurement(scatter, unit=unit)
    if np.isfinite(facts.star_formation):
        error = facts.star_formation * math.log(10) * facts.luminosity[1] / root_count
        summary["SFR"] = Measurement(facts.star_formation, error, "solMass / yr")
    return summary


def _fits_summary(fits: Fits) -> dict[str, Measurement]:
    free, fixed = (fit.parameters if fit else None for fit in (fits.free, fits.fixed))
    summary = {
        "r0": measurement_of(free, 0, "Mpc"),
        "gamma": measurement_of(free, 1),
        "chi_square": Measurement(fits.free.chi_square if fits.free else None),
        "degrees_of_freedom": Measurement(fits.free.degrees_of_freedom if fits.free else None),
        "r0_fixed_gamma": measurement_of(fixed, 0, "Mpc"),
        "relative_bias": measurement_of(fits.bias),
    }
    if fits.window.separations and (fit := fits.fixed):
        summary["integral_constraint"] = Measurement(fits.window.constraint(fit.r0, fit.gamma))
    return summary | ({"failure": Measurement("; ".join(fits.failures))} if fits.failures else {})


def _structure_errors(fits: Fits) -> dict[str, Measurement]:
    """The part of each fitted value's error that is cosmic variance."""
    free, fixed = (fit.parameters if fit else None for fit in (fits.free, fits.fixed))
    fitted = {
        "r0": (free, 0, "Mpc"),
        "gamma": (free, 1, None),
        "r0_fixed_gamma": (fixed, 0, "Mpc"),
        "relative_bias": (fits.bias, 0, None),
    }
    return {
        f"{name}_structure_error": Measurement(
            float(estimate.error_from("cosmic_variance")[index]) if estimate else None, unit=unit
        )
        for name, (estimate, index, unit) in fitted.items()
    }


def samples_table(result: Clustering) -> ResultTable:
    """Tabulate each sample's redshift range, size, luminosities and star formation rate.

    With `fits_table`, it corresponds to Tables 2 and 3 of Wang & Rowan-Robinson (2010).
    """
    rows = [
        {
            "sample": Measurement(name),
            "population": Measurement(sample.facts.series),
            "volume_limited": Measurement(sample.facts.volume_limited),
        }
        | _facts_summary(sample.facts)
        for name, sample in result.samples.items()
    ]
    return records_table("The galaxies of each clustering sample.", rows)


def fits_table(result: Clustering) -> ResultTable:
    """Tabulate r₀ in Mpc, γ, χ² and the relative bias, for each recipe and sample."""
    rows = [
        {"sample": Measurement(name), "recipe": Measurement(recipe)}
        | _fits_summary(sample.fits[recipe])
        | _structure_errors(sample.fits[recipe])
        for recipe in result.ratios
        for name, sample in result.samples.items()
    ]
    description = (
        "Power laws and relative bias. The default recipe resamples regions, and corrects for "
        "pi_max, infall and the integral constraint. Each error includes its structure_error, the "
        "cosmic variance that resampling misses. The paper's recipe, where it was asked for, "
        "resamples single galaxies and has none of these."
    )
    return records_table(description, rows)
