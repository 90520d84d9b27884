"""Figures of the JSWML luminosity function, drawn from its tables."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import NDArray

from phistar.analyses.results import ResultTable
from phistar.plots.style import (
    BLACK,
    BLUE,
    COLOURS,
    GREEN,
    GREY,
    MARKERS,
    VERMILION,
    new_figure,
    plain,
)
from phistar.survey.scale import Scale

Columns = dict[str, NDArray[Any]]
LEGEND = {"loc": "lower left", "alignment": "left", "title_fontsize": 9}
MODEL_STYLES = {
    "schechter": {"label": "Schechter fit", "color": BLUE},
    "double_schechter": {"label": "Double Schechter fit", "color": GREEN, "linestyle": "-."},
    "saunders": {"label": "Saunders fit", "color": VERMILION},
}


def columns_of(table: ResultTable) -> Columns:
    return {name: np.asarray(values) for name, values in table.columns.items()}


def luminosity_function_figure(binned: ResultTable, smoothed: ResultTable, scale: Scale) -> Figure:
    caption = (
        "The JSWML luminosity function, corrected for evolution and radial overdensity. Triangles "
        "are 1σ upper limits in empty bins. Below: its ratio to each fit, averaged over the bin."
    )
    figure, (top, bottom) = new_figure(caption, 2, size=(6, 6), sharex=True, height_ratios=(3, 1))
    lf, curves = columns_of(binned), columns_of(smoothed)
    points = curves.pop(scale.name)
    _draw_points(top, lf, scale, "error", color=BLACK, marker="o", label="Binned", zorder=3)
    top.plot(lf[scale.name], lf["upper_limit"], "v", color=GREY, fillstyle="none")
    top.plot(points, curves.pop("smoothed"), color=GREY, linewidth=0.8, label="Smoothed")
    for name, curve in curves.items():
        published = {"label": plain(name), "color": VERMILION, "linestyle": "--"}
        top.plot(points, curve, **MODEL_STYLES.get(name, published))
    _frame(top, [lf], scale)
    top.legend(title=_evolution_label(binned), **LEGEND)

    filled = lf["count"] > 0
    for name, marker in zip([name for name in MODEL_STYLES if name in lf], MARKERS, strict=False):
        fitted = np.where(filled & (lf[name] > 0.1 * lf["phi"]), lf[name], np.nan)
        style = {"color": MODEL_STYLES[name]["color"], "fmt": marker, "elinewidth": 0.8, "ms": 3}
        bottom.errorbar(lf[scale.name], lf["phi"] / fitted, lf["error"] / fitted, **style)
    bottom.axhline(1, color=GREY, linewidth=0.8)
    bottom.set(xlabel=scale.label, ylabel=r"$\phi$ / fit", ylim=(0.4, 1.9))
    return figure


def slices_figure(slices: ResultTable, smoothed: ResultTable, scale: Scale) -> Figure:
    caption = (
        "Luminosity functions in redshift slices, with Poisson errors. Each is corrected for "
        "evolution and overdensity, so they coincide if the evolution is right."
    )
    figure, axes = new_figure(caption)
    lf, whole = columns_of(slices), columns_of(smoothed)
    axes.plot(
        whole[scale.name], whole["smoothed"], color=GREY, linewidth=0.8, label="All, smoothed"
    )
    for index, near in enumerate(np.unique(lf["z_min"])):
        part = {name: values[lf["z_min"] == near] for name, values in lf.items()}
        label = f"${near:.2g} < z < {part['z_max'][0]:.2g}$"
        _draw_points(axes, part, scale, "poisson_error", label=label, **_series(index))
    _frame(axes, [lf], scale)
    axes.set_xlabel(scale.label)
    axes.legend(title=_evolution_label(slices), **LEGEND)
    return figure


def populations_figure(binned: Mapping[str, ResultTable], scale: Scale) -> Figure:
    caption = "The JSWML luminosity function of each population, at its own evolution."
    figure, axes = new_figure(caption, size=(6.5, 5))
    functions = {name: columns_of(table) for name, table in binned.items()}
    for index, (name, lf) in enumerate(functions.items()):
        label = f"{plain(name)} ({_evolution_label(binned[name])})"
        style = _series(index - 1) if index else {"color": BLACK, "marker": "."}
        _draw_points(axes, lf, scale, "error", label=label, **style)
    _frame(axes, list(functions.values()), scale)
    axes.set_xlabel(scale.label)
    axes.legend(**LEGEND)
    return figure


def overdensity_figure(table: ResultTable) -> Figure:
    caption = "The radial overdensity once density evolution is divided out, with jackknife errors."
    figure, axes = new_figure(caption, size=(7, 3.8))
    shells = columns_of(table)
    edges = np.append(shells["z_min"], shells["z_max"][-1])
    if "reference" in shells:
        label = plain(table.notes["reference"])
        axes.stairs(shells["reference"], edges, baseline=None, color=VERMILION, label=label)
    style = {"fmt": "o", "color": BLACK, "ms": 3, "elinewidth": 0.8}
    label = _evolution_label(table)
    axes.errorbar(shells["redshift"], shells["delta"], shells["delta_error"], label=label, **style)
    axes.axhline(1, color=GREY, linewidth=0.8)
    top = 1.35 * np.quantile(shells["delta"] + shells["delta_error"], 0.98)
    axes.set(xlabel="$z$", ylabel=r"$\Delta(z)$", xlim=edges[[0, -1]], ylim=(0, top))
    axes.legend(loc="upper center", ncols=2)
    return figure


def _series(index: int) -> dict[str, Any]:
    colour, marker = COLOURS[index % len(COLOURS)], MARKERS[index % len(MARKERS)]
    return {"color": colour, "marker": marker, "fillstyle": "none"}


def _evolution_label(table: ResultTable) -> str:
    return f"$P = {table.notes['P']:.2f}$, $Q = {table.notes['Q']:.2f}$"


def _draw_points(axes: Any, lf: Columns, scale: Scale, error: str, **style: Any) -> None:
    filled = lf["count"] > 0
    x, phi = lf[scale.name][filled], lf["phi"][filled]
    # Symmetric in the logarithm, or a bin with one galaxy would have a bar without end.
    bars = np.abs(phi * np.expm1(np.outer([-1, 1], lf[error][filled] / phi)))
    axes.errorbar(x, phi, bars, linestyle="none", elinewidth=0.8, **style)


def _frame(axes: Any, functions: list[Columns], scale: Scale) -> None:
    """Fit the axes to the bins with galaxies, and put the faint end on the left."""
    x, phi = (
        np.concatenate([lf[name][lf["count"] > 0] for lf in functions])
        for name in (scale.name, "phi")
    )
    axes.set(yscale="log", ylabel=scale.density_label)
    if len(x):
        faint, bright = np.sort(scale.from_user(x))[[0, -1]]
        axes.set_xlim(scale.to_user(faint - 0.2), scale.to_user(bright + 0.35))
        axes.set_ylim(phi.min() / 5, phi.max() * 4)
