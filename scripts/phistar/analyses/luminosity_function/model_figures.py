"""Figures of the fits in slices, of the evolving fit, and of the posterior."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.colors import to_hex
from matplotlib.figure import Figure

from phistar import axis_labels
from phistar.analyses.luminosity_function import drawing
from phistar.analyses.luminosity_function.evolving_fit import EvolvingResult
from phistar.analyses.luminosity_function.posterior import QUANTILES, PosteriorResult
from phistar.analyses.luminosity_function.results import LuminosityResult, SliceLF
from phistar.analyses.luminosity_function.slice_fits import SliceFit
from phistar.arrays import Floats
from phistar.figures import (
    BLUE,
    COLUMN,
    GREY,
    PAGE,
    VERMILION,
    new_figure,
    styles,
    write_across,
)
from phistar.models.base import Model
from phistar.models.forms import SYMBOLS
from phistar.results import Origin
from phistar.survey.scale import Scale

BAND_SAMPLES = 1000
METHODS = {"sty": "Density-free", "poisson": "Uniform density"}


def slice_functions_figure(whole: LuminosityResult, fits: list[SliceFit], origin: Origin) -> Figure:
    """Plot each slice's 1/Vmax function with its Poisson fit."""
    models = {
        (each.redshift, each.corrected): each.model for each in fits if each.method == "poisson"
    }
    slices = [each for each in whole.slices if (each.redshift, each.corrected) in models]
    return _functions(
        f"The {drawing.function_name(whole.scale)} in redshift slices, by 1/Vmax (points) and by a"
        " Poisson fit (curves). Both take the density as uniform within a slice.",
        whole,
        origin,
        slices,
        [models[each.redshift, each.corrected] for each in slices],
    )[0]


def evolving_functions_figure(
    whole: LuminosityResult, fit: EvolvingResult, origin: Origin
) -> Figure:
    """Plot each slice's 1/Vmax function with the evolving fit at its middle."""
    slices = [each for each in whole.slices if not each.corrected]
    return _functions(
        f"The {drawing.function_name(whole.scale)} in redshift slices by 1/Vmax (points), and the"
        f" {fit.model.title} function at the middle of each (curves)."
        " The faintest bins are seen only on the near side of a slice.",
        whole,
        origin,
        slices,
        [fit.model.at(float(np.mean(each.redshift))) for each in slices],
    )[0]


def band_figure(whole: LuminosityResult, posterior: PosteriorResult, origin: Origin) -> Figure:
    """Plot the binned function with the posterior's median and 68% band, by slice if it evolves."""
    slices = [each for each in whole.slices if not each.corrected]
    points = "each slice's 1/Vmax function, at whose middle they are drawn"
    if not posterior.form.evolves:
        binned = whole.binned.get("swml") or whole.binned.get("jswml") or whole.binned["vmax"]
        slices, points = [SliceLF(whole.redshift, False, binned)], "the stepwise estimate"
    figure, axes, spans = _functions(
        f"The posterior's median and 68% band, over {points}. {posterior.scope}",
        whole,
        origin,
        slices,
        [None] * len(slices),
    )
    step = len(next(iter(posterior.free.values()))) // BAND_SAMPLES + 1
    values = {
        name: each[::step] if np.ndim(each) else each for name, each in posterior.values.items()
    }
    for each, x, style in zip(slices, spans, styles(), strict=False):
        with np.errstate(over="ignore"):
            phi = np.exp(posterior.form.ln_density(values, x, float(np.mean(each.redshift))))
        low, median, high = whole.scale.density_to_user(np.quantile(phi, QUANTILES, axis=0))
        axes.fill_between(whole.scale.to_user(x), low, high, color=style["color"], alpha=0.3, lw=0)
        axes.plot(whole.scale.to_user(x), median, color=style["color"], linewidth=0.8)
    return figure


def _functions(
    caption: str,
    whole: LuminosityResult,
    origin: Origin,
    slices: list[SliceLF],
    models: Sequence[Model | None],
) -> tuple[Figure, Any, list[Floats]]:
    """The figure, its axes, and for each slice a grid of x that spans its galaxies."""
    figure, axes = new_figure(caption, size=(COLUMN, 3.3))
    grid, spans = drawing.frame(axes, [each.binned for each in slices], whole.scale, origin), []
    for each, model, style in zip(slices, models, styles(), strict=False):
        seen = each.binned.centre[each.binned.count > 0]
        spans.append(
            grid[
                (grid > seen.min(initial=np.inf) - 0.25) & (grid < seen.max(initial=-np.inf) + 0.45)
            ]
        )
        drawing.draw_model(axes, model, spans[-1], whole.scale, color=style["color"])
    estimates = {
        drawing.redshift_label(each.redshift) + ", corrected" * each.corrected: each.binned
        for each in slices
    }
    drawing.draw_bins(axes, estimates, whole.scale)
    axes.set_xlabel(axis_labels.measure(whole.scale, origin))
    axes.legend(loc="lower left")
    return figure, axes, spans


def trends_figure(
    fits: list[SliceFit], evolving: EvolvingResult | None, scale: Scale, origin: Origin
) -> Figure:
    """Plot each parameter and the integrated density against redshift."""
    fitted, trends = [each for each in fits if each.model], evolving.trends if evolving else {}
    names = list(dict.fromkeys([*(name for each in fitted for name in each.measured), *trends]))
    columns = 1 + (len(names) > 1)
    rows = max(-(-len(names) // columns), 1)
    models = [each.model for each in fitted] + ([evolving.model] if evolving else [])
    units = next((model.units(scale.knee, scale.unit) for model in models if model), {})
    figure, panels = new_figure(
        "The parameters and the integrated density against redshift"
        + ", fitted in slices (points)" * bool(fits)
        + ", by the evolving fit (curves, with 1σ bands)" * bool(evolving)
        + ". Every density covers the same range of luminosity.",
        rows,
        columns,
        size=(PAGE if columns > 1 else COLUMN, 0.5 + 2.2 * rows),
        squeeze=False,
    )
    for name, axes in zip(names, panels.flat, strict=False):
        if evolving and name in trends:
            value, error = trends[name]
            axes.fill_between(
                evolving.redshift, value - error, value + error, color=GREY, alpha=0.3, lw=0
            )
            axes.plot(evolving.redshift, value, color=GREY, label="Evolving")
        _draw_slices(axes, [each for each in fitted if name in each.measured], name)
        label = axis_labels.parameter(name, SYMBOLS.get(name), units.get(name), scale, origin)
        axes.set(xlabel="Redshift", ylabel=axis_labels.in_two_lines(label))
        axes.yaxis.set_inverted(name in ("M_star", "magnitude_density"))
    for axes in panels.flat[max(len(names), 1) :]:
        axes.remove()
    if names:
        legends = (axes.get_legend_handles_labels() for axes in figure.axes)
        figure.legend(
            *max(legends, key=lambda each: len(each[0])), loc="outside lower center", ncols=3
        )
    else:
        write_across(panels.flat[0], "No slice has a fit.")
    return figure


def _draw_slices(axes: Any, fits: list[SliceFit], name: str) -> None:
    for method, corrected in dict.fromkeys((each.method, each.corrected) for each in fits):
        some = [each for each in fits if (each.method, each.corrected) == (method, corrected)]
        near, far = np.transpose([each.redshift for each in some])
        middle = near + (far - near) * (0.46 if method == "sty" else 0.54)
        axes.errorbar(
            middle,
            [each.measured[name].value for each in some],
            [each.measured[name].error or 0 for each in some],
            [middle - near, far - middle],
            color=BLUE if method == "sty" else VERMILION,
            marker="s" if corrected else "o",
            label=METHODS[method] + ", corrected" * corrected,
            **drawing.POINTS,
        )


def corner_figure(posterior: PosteriorResult, scale: Scale, origin: Origin) -> Figure:
    """Plot the posterior of each parameter and of each pair."""
    import corner

    size = len(posterior.free)
    figure, _ = new_figure(
        f"The posterior of the {posterior.form.title} function. Contours hold 68% and 95% of it;"
        f" dashed lines mark each median and 68% interval. {posterior.scope}"
        + " A bracket with subscript n is the coefficient of order n in redshift."
        * posterior.form.evolves,
        size,
        size,
        size=(max(COLUMN, 1 + 1.25 * size),) * 2,
        squeeze=False,
    )
    figure.set_layout_engine(None)
    form = posterior.form
    units = form.units(scale.knee, scale.unit)
    labels = [
        axis_labels.parameter(name, form.symbol(name), units.get(name), scale, origin)
        for name in posterior.free
    ]
    corner.corner(
        np.transpose(list(posterior.free.values())),
        labels=list(map(axis_labels.in_two_lines, labels)),
        label_kwargs={"fontsize": "small"},
        fig=figure,
        color=to_hex(BLUE),
        range=[0.998] * size,
        quantiles=QUANTILES,
        levels=(0.6827, 0.9545),
        smooth=0.8,
        max_n_ticks=3,
        labelpad=0.12,
        plot_datapoints=False,
        plot_density=False,
        fill_contours=True,
        quiet=True,
    )
    margin = 0.85 / figure.get_figwidth()
    figure.subplots_adjust(left=margin, bottom=margin, right=0.98, top=1 - margin / 2)
    return figure
