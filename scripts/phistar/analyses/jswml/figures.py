"""Figures of the JSWML luminosity function and radial overdensity."""

from collections.abc import Mapping
from itertools import cycle
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator

from phistar.analyses.jswml.tables import JswmlFunctions
from phistar.analyses.luminosity_function import drawing
from phistar.arrays import Floats
from phistar.figures import BLACK, BLUE, GREEN, GREY, PURPLE, VERMILION, new_figure, plain
from phistar.luminosity.binned import BinnedLF
from phistar.models.base import Model
from phistar.results import ResultTable

LEGEND = {"loc": "lower left", "alignment": "left"}
FIT_STYLES: tuple[dict[str, Any], ...] = (
    {"color": BLACK},
    {"color": GREEN, "linestyle": "-."},
    {"color": PURPLE, "linestyle": (0, (5, 1))},
    {"color": BLUE, "linestyle": (0, (1, 1))},
    {"color": GREY, "linestyle": (0, (5, 1, 1, 1, 1, 1))},
)


def luminosity_function_figure(functions: JswmlFunctions) -> Figure:
    """Plot the binned, smoothed, fitted and published φ, above their ratios to the first fit."""
    caption = (
        "The JSWML luminosity function, corrected for evolution and radial overdensity. Errors "
        "include that of the mean density, which all bins share. Triangles are 1σ upper limits in "
        "empty bins."
    )
    lf, scale = functions.binned, functions.scale
    figure, (top, bottom), x = _with_ratios(caption, {"Binned": lf}, functions)
    limits = scale.density_to_user(lf.upper_limit)
    top.plot(scale.to_user(lf.centre), limits, "v", color=GREY, fillstyle="none")
    smoothed = scale.to_user(functions.points), scale.density_to_user(functions.smoothed)
    top.plot(*smoothed, color=GREY, linewidth=0.8, label="Smoothed")

    curves: list[tuple[Model, dict[str, Any]]] = [
        (model, {"label": drawing.fit_label(model), **style})
        for model, style in zip(functions.models.values(), FIT_STYLES, strict=False)
    ]
    for (label, model), dash in zip(functions.references.items(), cycle(drawing.DASHES)):
        curves.append((model, {"label": plain(label), "color": VERMILION, "linestyle": dash}))
    for model, style in curves:
        drawing.draw_model(top, model, x, scale, over=None, linewidth=1, **style)
        if functions.models:
            drawing.draw_model(bottom, model, x, scale, over=curves[0][0], linewidth=1, **style)
    top.legend(title=_evolution_label(functions.P, functions.Q), **LEGEND)
    return figure


def slices_figure(functions: JswmlFunctions) -> Figure:
    """Plot the corrected φ in redshift slices, above its ratio to the first fit."""
    caption = (
        "Luminosity functions in redshift slices, with Poisson errors. Each is corrected for "
        "evolution and overdensity, so they coincide if the evolution is right."
    )
    figure, (top, _), _ = _with_ratios(caption, drawing.by_redshift(functions.slices), functions)
    top.legend(title=_evolution_label(functions.P, functions.Q), **LEGEND)
    return figure


def populations_figure(populations: Mapping[str, JswmlFunctions]) -> Figure:
    """Plot each population's φ, above its ratio to the first fit of the last population."""
    populations = max(drawing.by_measure(populations), key=len)
    last, reference = list(populations.items())[-1]
    caption = (
        "The JSWML function of each population in this measure, at its own evolution. The fit is "
        f"that of the last: {last}."
    )
    estimates = {
        f"{plain(name)} ({_evolution_label(each.P, each.Q)})": each.binned
        for name, each in populations.items()
    }
    figure, (top, _), _ = _with_ratios(caption, estimates, reference)
    top.legend(**LEGEND)
    return figure


def overdensity_figure(table: ResultTable) -> Figure:
    """Plot Δ(z) from an `overdensity_table`, with its expected scatter and any reference."""
    caption = (
        "The radial overdensity once density evolution is divided out, with jackknife errors. The "
        "band is the scatter that shot noise and clustering should give."
    )
    figure, axes = new_figure(caption, size=(7, 3.8))
    shells = table.arrays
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


def _with_ratios(
    caption: str, estimates: dict[str, BinnedLF], functions: JswmlFunctions
) -> tuple[Figure, Any, Floats]:
    """φ above its ratio to the first fit: the figure, both axes, and a grid across them."""
    figure, (top, bottom) = new_figure(caption, 2, size=(6, 6.2), sharex=True, height_ratios=(5, 2))
    x = drawing.frame(top, estimates.values(), functions.scale)
    drawing.draw_bins(top, estimates, functions.scale)
    for name, model in list(functions.models.items())[:1]:
        drawing.draw_bins(bottom, estimates, functions.scale, over=model)
        low, high = bottom.get_ylim()
        # Far beyond L*, real galaxies outnumber the fit by factors that would flatten all else.
        bottom.set(
            ylabel=rf"$\phi$ / {drawing.fit_label(functions.models[name])}",
            ylim=(max(low, 0.05), min(high, 5)),
        )
        bottom.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    bottom.set_xlabel(functions.scale.label)
    return figure, (top, bottom), x


def _evolution_label(P: float, Q: float) -> str:
    return f"$P = {P:.2f}$, $Q = {Q:.2f}$"
