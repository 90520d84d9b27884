"""Figures of the fits in slices, of the evolving fit, and of the posterior."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from phistar.analyses.luminosity_function import drawing
from phistar.analyses.luminosity_function.evolving_fit import EvolvingResult
from phistar.analyses.luminosity_function.posterior import QUANTILES, PosteriorResult
from phistar.analyses.luminosity_function.results import LuminosityResult, SliceLF
from phistar.analyses.luminosity_function.slice_fits import SliceFit
from phistar.arrays import Floats
from phistar.figures import BLUE, GREY, VERMILION, new_figure, plain, styles, write_across
from phistar.models.base import Model
from phistar.models.forms import SYMBOLS

BAND_SAMPLES = 1000
LABELS = {name: f"${symbol}$" for name, symbol in SYMBOLS.items()} | {
    "magnitude_density": "$M$ of 1 Mpc$^3$",
    "log_luminosity_density": r"$\log\,\rho_L$",
    "log_x_density": r"$\log\,\rho$",
    "Omega": r"$\Omega$",
}
METHODS = {"sty": "Density-free", "poisson": "Poisson"}


def slice_functions_figure(whole: LuminosityResult, fits: list[SliceFit]) -> Figure:
    """Plot each slice's 1/Vmax function with its Poisson fit."""
    models = {
        (each.redshift, each.corrected): each.model for each in fits if each.method == "poisson"
    }
    slices = [each for each in whole.slices if (each.redshift, each.corrected) in models]
    return _functions(
        "Each slice's 1/Vmax function (points) and Poisson fit (curve), which both take the"
        " density as uniform within it.",
        whole,
        slices,
        [models[each.redshift, each.corrected] for each in slices],
    )[0]


def evolving_functions_figure(whole: LuminosityResult, fit: EvolvingResult) -> Figure:
    """Plot each slice's 1/Vmax function with the evolving fit at its middle."""
    slices = [each for each in whole.slices if not each.corrected]
    return _functions(
        f"Each slice's 1/Vmax function (points), and the {fit.model.title} function at its middle"
        " (curve). The faintest bins are seen only on the near side of a slice.",
        whole,
        slices,
        [fit.model.at(float(np.mean(each.redshift))) for each in slices],
    )[0]


def band_figure(whole: LuminosityResult, posterior: PosteriorResult) -> Figure:
    """Plot the binned function with the posterior's median and 68% band, by slice if it evolves."""
    slices = [each for each in whole.slices if not each.corrected]
    points = "each slice's 1/Vmax function, at whose middle they are drawn"
    if not posterior.form.evolves:
        binned = whole.binned.get("swml") or whole.binned.get("jswml") or whole.binned["vmax"]
        slices, points = [SliceLF(whole.redshift, False, binned)], "the stepwise estimate"
    figure, axes, spans = _functions(
        f"The posterior's median and 68% band, over {points}. {posterior.scope}",
        whole,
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
    caption: str, whole: LuminosityResult, slices: list[SliceLF], models: Sequence[Model | None]
) -> tuple[Figure, Any, list[Floats]]:
    """The figure, its axes, and for each slice a grid of x that spans its galaxies."""
    figure, axes = new_figure(caption, size=(6.2, 5))
    grid, spans = drawing.frame(axes, [each.binned for each in slices], whole.scale), []
    for each, model, style in zip(slices, models, styles(), strict=False):
        seen = each.binned.centre[each.binned.count > 0]
        spans.append(
            grid[
                (grid > seen.min(initial=np.inf) - 0.25) & (grid < seen.max(initial=-np.inf) + 0.45)
            ]
        )
        drawing.draw_model(axes, model, spans[-1], whole.scale, color=style["color"], linewidth=1)
    estimates = {
        drawing.redshift_label(each.redshift) + ", corrected" * each.corrected: each.binned
        for each in slices
    }
    drawing.draw_bins(axes, estimates, whole.scale)
    axes.set_xlabel(whole.scale.label)
    axes.legend(loc="lower left")
    return figure, axes, spans


def trends_figure(fits: list[SliceFit], evolving: EvolvingResult | None) -> Figure:
    """Plot each parameter and the integrated density against redshift."""
    fitted, trends = [each for each in fits if each.model], evolving.trends if evolving else {}
    names = list(dict.fromkeys([*(name for each in fitted for name in each.measured), *trends]))
    columns = 1 + (len(names) > 1)
    figure, panels = new_figure(
        "The parameters and the integrated density against redshift"
        + ", fitted in slices (points)" * bool(fits)
        + ", by the evolving fit (curves, with 1σ bands)" * bool(evolving)
        + ". Every density covers the same range of luminosity.",
        max(-(-len(names) // columns), 1),
        columns,
        size=(1 + 3.6 * columns, 1 + 2.1 * max(-(-len(names) // columns), 1)),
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
        axes.set(xlabel="Redshift", ylabel=LABELS.get(name, plain(name)))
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


def corner_figure(posterior: PosteriorResult) -> Figure:
    """Plot the posterior of each parameter and of each pair."""
    import corner

    size = len(posterior.free)
    figure, _ = new_figure(
        f"The posterior of the {posterior.form.title} function. Contours hold 68% and 95% of it;"
        f" dashed lines mark each median and 68% interval. {posterior.scope}",
        size,
        size,
        size=(2 + 1.3 * size,) * 2,
        squeeze=False,
    )
    figure.set_layout_engine(None)
    symbols = {name: posterior.form.symbol(name) for name in posterior.free}
    corner.corner(
        np.transpose(list(posterior.free.values())),
        labels=[f"${symbol}$" if symbol else plain(name) for name, symbol in symbols.items()],
        fig=figure,
        color=BLUE,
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
    margin = 1.05 / figure.get_figwidth()
    figure.subplots_adjust(left=margin, bottom=margin, top=1 - margin / 2)
    return figure
