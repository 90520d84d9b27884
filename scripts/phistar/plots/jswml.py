"""Figures of the JSWML luminosity function and radial overdensity."""

from collections.abc import Iterable, Mapping
from itertools import chain, cycle
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import NDArray

from phistar.analyses.jswml_results import JswmlFunctions
from phistar.analyses.results import ResultTable
from phistar.plots.luminosity_parts import (
    DASHES,
    draw_bins,
    draw_model,
    draw_slices,
    frame,
    frame_ratio,
    styles,
)
from phistar.plots.style import BLACK, BLUE, GREEN, GREY, PURPLE, VERMILION, new_figure, plain

Columns = dict[str, NDArray[Any]]
LEGEND = {"loc": "lower center", "alignment": "left", "title_fontsize": 9}
MODELS = {
    "schechter": ("Schechter fit", BLUE, "o"),
    "double_schechter": ("Double Schechter fit", GREEN, "s"),
    "saunders": ("Saunders fit", PURPLE, "^"),
}


def columns_of(table: ResultTable) -> Columns:
    return {name: np.asarray(values) for name, values in table.columns.items()}


def luminosity_function_figure(functions: JswmlFunctions) -> Figure:
    caption = (
        "The JSWML luminosity function, corrected for evolution and radial overdensity. Triangles "
        "are 1σ upper limits in empty bins. Below: its ratio to each fit, averaged over the bin."
    )
    figure, (top, bottom) = new_figure(caption, 2, size=(6, 6), sharex=True, height_ratios=(3, 1))
    lf, scale = functions.binned, functions.scale
    x = frame(top, [lf], scale)
    draw_bins(top, lf, scale, color=BLACK, marker="o", label="Binned", zorder=3)
    limits = scale.density_to_user(lf.upper_limit)
    top.plot(scale.to_user(lf.centre), limits, "v", color=GREY, fillstyle="none")
    _draw_smoothed(top, functions, "Smoothed")
    for place, (name, model) in enumerate(functions.models.items()):
        label, colour, marker = MODELS[name]
        draw_model(top, model, x, scale, color=colour, label=label)
        draw_bins(bottom, lf, scale, over=model, nudge=0.2 * place, color=colour, marker=marker)
    for (label, model), dash in zip(functions.references.items(), cycle(DASHES)):
        draw_model(top, model, x, scale, color=VERMILION, linestyle=dash, label=plain(label))
    top.legend(title=_evolution_label(functions.P, functions.Q), **LEGEND)
    frame_ratio(bottom, scale, r"$\phi$ / fit", (0.7, 1, 1.5))
    return figure


def slices_figure(functions: JswmlFunctions) -> Figure:
    caption = (
        "Luminosity functions in redshift slices, with Poisson errors. Each is corrected for "
        "evolution and overdensity, so they coincide if the evolution is right."
    )
    figure, axes = new_figure(caption)
    frame(axes, [functions.binned], functions.scale)
    _draw_smoothed(axes, functions, "All, smoothed")
    draw_slices(axes, functions.slices, functions.scale)
    axes.set_xlabel(functions.scale.label)
    axes.legend(title=_evolution_label(functions.P, functions.Q), **LEGEND)
    return figure


def populations_figure(populations: Mapping[str, JswmlFunctions]) -> Figure:
    caption = "The JSWML luminosity function of each population, at its own evolution."
    figure, axes = new_figure(caption, size=(6.5, 5))
    scale = next(iter(populations.values())).scale
    frame(axes, [each.binned for each in populations.values()], scale)
    looks: Iterable[dict[str, Any]] = chain([{"color": BLACK, "marker": "x"}], styles())
    for (name, each), style in zip(populations.items(), looks, strict=False):
        label = f"{plain(name)} ({_evolution_label(each.P, each.Q)})"
        draw_bins(axes, each.binned, scale, label=label, fillstyle="none", **style)
    axes.set_xlabel(scale.label)
    axes.legend(**LEGEND)
    return figure


def overdensity_figure(table: ResultTable) -> Figure:
    caption = (
        "The radial overdensity once density evolution is divided out, with jackknife errors. The "
        "band is the scatter that shot noise and clustering should give."
    )
    figure, axes = new_figure(caption, size=(7, 3.8))
    shells = columns_of(table)
    edges, scatter = np.append(shells["z_min"], shells["z_max"][-1]), shells["expected_scatter"]
    axes.stairs(
        1 + scatter, edges, baseline=1 - scatter, fill=True, color="0.9", label=r"$1 \pm \sigma$"
    )
    if "reference" in shells:
        label = plain(table.notes["reference"])
        axes.stairs(shells["reference"], edges, baseline=None, color=VERMILION, label=label)
    style = {"fmt": "o", "color": BLACK, "ms": 3, "elinewidth": 0.8}
    label = _evolution_label(table.notes["P"], table.notes["Q"])
    axes.errorbar(shells["redshift"], shells["delta"], shells["delta_error"], label=label, **style)
    axes.axhline(1, color=GREY, linewidth=0.8)
    top = 1.25 * min((shells["delta"] + shells["delta_error"]).max(), 5)
    axes.set(xlabel="$z$", ylabel=r"$\Delta(z)$", xlim=edges[[0, -1]], ylim=(0, top))
    axes.legend(loc="upper right", ncols=3)
    return figure


def _draw_smoothed(axes: Any, functions: JswmlFunctions, label: str) -> None:
    x, phi = (
        functions.scale.to_user(functions.points),
        functions.scale.density_to_user(functions.smoothed),
    )
    axes.plot(x, phi, color=GREY, linewidth=0.8, label=label)


def _evolution_label(P: float, Q: float) -> str:
    return f"$P = {P:.2f}$, $Q = {Q:.2f}$"
