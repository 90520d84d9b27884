"""The figure of the evolution that JSWML finds: its χ² maps, and the luminosity density."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from phistar import axis_labels
from phistar.arrays import Floats
from phistar.figures import BLUE, GREY, PAGE, VERMILION, Columns, ink, new_figure
from phistar.results import Origin, ResultTable, Summary, leaves
from phistar.survey.scale import Scale

METHODS = {"lf_redshift": "LF–redshift method", "mean_probability": "Mean-probability method"}
RATES = {"P": "Density evolution $P$", "Q": "Luminosity evolution $Q$"}
# Δχ² that holds 68.3%, 95.4% and 99.7% of a two-dimensional Gaussian.
LEVELS = (2.30, 6.18, 11.83)


def evolution_figure(
    tables: Mapping[str, ResultTable], summary: Summary, scale: Scale, origin: Origin
) -> Figure:
    """Plot Δχ² over P and Q for each method, and the luminosity density against redshift.

    `tables` come from `make_tables`. With P or Q held, Δχ² is a curve; with both, it is left out.
    """
    grid = tables["grid"].arrays
    density = "density" if scale.name == "log_x" else "luminosity density"
    caption = f"The {density} as measured, and that of the evolving function, against redshift."
    if len(grid["P"]) == 1:
        figure, light = new_figure(caption)
    else:
        caption = (
            "Left: χ² for each way of fitting the evolution of density, P, and of luminosity, Q, "
            f"with the quoted 68% region. Right: t{caption[1:]}"
        )
        methods = {method: title for method, title in METHODS.items() if method in grid}
        panels = len(methods) + 1
        figure, (*maps, light) = new_figure(caption, 1, panels, size=(PAGE, 3.2))
        for axes, (method, title) in zip(maps, methods.items(), strict=True):
            prefix = f"jswml.{method}."
            best = {path.removeprefix(prefix): leaf for path, leaf in leaves(summary)}
            draw = _draw_map if "ridge_slope" in best else _draw_profile
            draw(axes, grid, grid[method] - grid[method].min(), best)
            axes.set_title(title)
            axes.legend(loc="upper center", bbox_to_anchor=(0.5, -0.2))
    _draw_luminosity_density(light, tables["luminosity_density"], scale, origin)
    return figure


def _draw_map(axes: Any, grid: Columns, excess: Floats, best: dict[str, Any]) -> None:
    P, Q = np.unique(grid["P"]), np.unique(grid["Q"])
    surface = excess.reshape(len(P), len(Q)).T
    axes.contourf(P, Q, surface, (0, *LEVELS), colors=("#8fc1e3", "#bfdbee", "#e4f0f8"))
    axes.contour(P, Q, surface, LEVELS, colors=BLUE, linewidths=0.6)
    levels = ", ".join(f"{level:.1f}" for level in LEVELS)
    axes.plot([], [], color=BLUE, linewidth=0.6, label=rf"$\Delta\chi^2$ = {levels}")

    intercept, slope = best["ridge_intercept"].value, best["ridge_slope"].value
    ridge = f"Ridge: $Q = {intercept:.2f} {slope:+.2f}\\,P$"
    axes.plot(P, intercept + slope * P, color=GREY, linestyle=":", label=ridge)
    centre = np.array([best["P"].value, best["Q"].value])
    shared = best["covariance"].value
    covariance = [[best["P"].error ** 2, shared], [shared, best["Q"].error ** 2]]
    angle = np.linspace(0, 2 * np.pi, 100)
    circle = np.sqrt(LEVELS[0]) * np.array([np.cos(angle), np.sin(angle)])
    ellipse = centre[:, None] + np.linalg.cholesky(covariance) @ circle
    axes.plot(*ellipse, color=VERMILION, label=", ".join(_quoted(name, best) for name in "PQ"))
    axes.plot(*centre, "+", color=VERMILION, markersize=8)
    axes.set(xlabel=RATES["P"], ylabel=RATES["Q"], xlim=P[[0, -1]], ylim=Q[[0, -1]])


def _draw_profile(axes: Any, grid: Columns, excess: Floats, best: dict[str, Any]) -> None:
    name = "P" if best["P"].error else "Q"
    value, error = best[name].value, best[name].error
    axes.plot(grid[name], excess, color=BLUE)
    axes.axvspan(
        value - error, value + error, color=VERMILION, alpha=0.2, label=_quoted(name, best)
    )
    axes.set(xlabel=RATES[name], ylabel=r"$\Delta\chi^2$", ylim=(0, 25))


def _quoted(name: str, best: dict[str, Any]) -> str:
    return f"${name} = {best[name].value:.2f} \\pm {best[name].error:.2f}$"


def _draw_luminosity_density(axes: Any, table: ResultTable, scale: Scale, origin: Origin) -> None:
    light = table.arrays
    total = table.notes["P"] + table.notes["Q"]
    axes.plot(light["redshift"], light["model"], color=BLUE, label=f"Model, $P + Q = {total:.2f}$")
    style = {"fmt": "o", "color": ink(), "elinewidth": 0.8, "label": "Measured"}
    axes.errorbar(light["redshift"], light["density"], light["density_error"], **style)
    unit = table.units["density"].removesuffix("Mpc-3").strip()
    axes.set(xlabel="Redshift", ylabel=axis_labels.integrated_density(scale, origin, unit))
    axes.ticklabel_format(axis="y", useMathText=True)
    axes.set_ylim(0, 1.3 * max(light["model"].max(), light["density"].max()))
    axes.legend(loc="upper left")
