"""Figures of the JSWML luminosity function and radial overdensity."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator

from phistar import axis_labels
from phistar.analyses.jswml.tables import JswmlFunctions
from phistar.analyses.luminosity_function import drawing
from phistar.analyses.published import Overlays
from phistar.analyses.published_figure import overlay_caption
from phistar.arrays import Floats
from phistar.figures import (
    BLUE,
    COLUMN,
    GREEN,
    GREY,
    PURPLE,
    VERMILION,
    ink,
    new_figure,
    plain,
)
from phistar.luminosity.binned import BinnedLF
from phistar.results import Origin, ResultTable

LEGEND = {"loc": "lower left", "alignment": "left"}
FIT_STYLES: tuple[dict[str, Any], ...] = (
    {},
    {"color": GREEN, "linestyle": "-."},
    {"color": PURPLE, "linestyle": (0, (5, 1))},
    {"color": BLUE, "linestyle": (0, (1, 1))},
    {"color": GREY, "linestyle": (0, (5, 1, 1, 1, 1, 1))},
)


def luminosity_function_figure(
    functions: JswmlFunctions, origin: Origin, overlays: Overlays | None = None
) -> Figure:
    """Plot the binned, smoothed, fitted and published φ, above their ratios to the first fit."""
    lf, scale, overlays = functions.binned, functions.scale, overlays or {}
    caption = (
        f"The {drawing.function_name(scale)} by JSWML, corrected for evolution and radial "
        "overdensity (top), and its ratio to the first fit (bottom). Errors include that of the "
        "mean density, which all bins share. Triangles are 1σ upper limits in empty bins."
    ) + overlay_caption(overlays)
    figure, (top, bottom), x = _with_ratios(caption, {"Binned": lf}, functions, origin, overlays)
    limits = scale.density_to_user(lf.upper_limit)
    top.plot(scale.to_user(lf.centre), limits, "v", color=GREY, fillstyle="none")
    smoothed = scale.to_user(functions.points), scale.density_to_user(functions.smoothed)
    top.plot(*smoothed, color=GREY, linewidth=0.8, label="Smoothed")

    first = next(iter(functions.models.values()), None)
    for axes, over in [(top, None), (bottom, first)][: 2 if first else 1]:
        for model, style in zip(functions.models.values(), FIT_STYLES, strict=False):
            look = {"color": ink(), "label": drawing.fit_label(model)} | style
            drawing.draw_model(axes, model, x, scale, over=over, **look)
        drawing.draw_published(
            axes, functions.references, overlays, x, scale, over=over, colour=VERMILION
        )
    top.legend(title=_evolution_label(functions.P, functions.Q), **LEGEND)
    return figure


def slices_figure(functions: JswmlFunctions, origin: Origin) -> Figure:
    """Plot the corrected φ in redshift slices, above its ratio to the first fit."""
    caption = (
        f"The {drawing.function_name(functions.scale)} in redshift slices, with Poisson errors "
        "(top), and its ratio to the whole sample's fit (bottom). Each slice is corrected for "
        "evolution and overdensity, so they coincide if the evolution is right."
    )
    figure, (top, _), _ = _with_ratios(
        caption, drawing.by_redshift(functions.slices), functions, origin
    )
    top.legend(title=_evolution_label(functions.P, functions.Q), **LEGEND)
    return figure


def populations_figure(
    populations: Mapping[str, JswmlFunctions], origins: Mapping[str, Origin]
) -> Figure:
    """Plot each population's φ, above its ratio to the first fit of the last population."""
    populations = max(drawing.by_measure(populations), key=len)
    last, reference = list(populations.items())[-1]
    caption = (
        f"The {drawing.function_name(reference.scale)} of each population by JSWML, at its own "
        f"evolution (top), and its ratio to the fit of the last, {last} (bottom)."
    )
    origin, names = drawing.on_one_axis({name: origins[name] for name in populations})
    estimates = {
        f"{names[name]}: {_evolution_label(each.P, each.Q)}": each.binned
        for name, each in populations.items()
    }
    figure, (top, _), _ = _with_ratios(caption, estimates, reference, origin)
    top.legend(**LEGEND)
    return figure


def overdensity_figure(table: ResultTable) -> Figure:
    """Plot Δ(z) from an `overdensity_table`, with its expected scatter and any reference."""
    caption = (
        "The radial overdensity once density evolution is divided out, with jackknife errors. The "
        "band is the scatter that shot noise and clustering should give."
    )
    figure, axes = new_figure(caption, size=(COLUMN, 2.5))
    shells = table.arrays
    edges, scatter = np.append(shells["z_min"], shells["z_max"][-1]), shells["expected_scatter"]
    axes.stairs(
        1 + scatter, edges, baseline=1 - scatter, fill=True, color="0.9", label=r"$1 \pm \sigma$"
    )
    if "reference" in shells:
        label = plain(table.notes["reference"])
        axes.stairs(shells["reference"], edges, baseline=None, color=VERMILION, label=label)
    style = {"fmt": "o", "color": ink(), "ms": 2, "elinewidth": 0.6}
    label = _evolution_label(table.notes["P"], table.notes["Q"])
    axes.errorbar(shells["redshift"], shells["delta"], shells["delta_error"], label=label, **style)
    axes.axhline(1, color=GREY, linewidth=0.8)
    top = 1.4 * min((shells["delta"] + shells["delta_error"]).max(), 5)
    axes.set(
        xlabel="Redshift", ylabel=r"Overdensity $\Delta(z)$", xlim=edges[[0, -1]], ylim=(0, top)
    )
    axes.legend(loc="upper right", markerfirst=False)
    return figure


def _with_ratios(
    caption: str,
    estimates: dict[str, BinnedLF],
    functions: JswmlFunctions,
    origin: Origin,
    overlays: Overlays | None = None,
) -> tuple[Figure, Any, Floats]:
    """φ above its ratio to the first fit: the figure, both axes, and a grid across them."""
    figure, (top, bottom) = new_figure(
        caption, 2, size=(COLUMN, 4.2), sharex=True, height_ratios=(5, 2)
    )
    x = drawing.frame(top, estimates.values(), functions.scale, origin, overlays)
    drawing.draw_bins(top, estimates, functions.scale)
    for model in list(functions.models.values())[:1]:
        drawing.draw_bins(bottom, estimates, functions.scale, over=model)
        low, high = bottom.get_ylim()
        # Far beyond L*, real galaxies outnumber the fit by factors that would flatten all else.
        bottom.set(
            ylabel=r"$\phi$ / fit",
            ylim=(max(low, 0.05), min(high, 5)),
        )
        bottom.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    bottom.set_xlabel(axis_labels.measure(functions.scale, origin))
    return figure, (top, bottom), x


def _evolution_label(P: float, Q: float) -> str:
    return f"$P$ = {P:.2f}, $Q$ = {Q:.2f}".replace("-", "−")
