"""The figure of ψ per volume, and of the functions that follow from it."""

from collections.abc import Mapping

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from phistar import axis_labels
from phistar.analyses.bivariate.figures import (
    Labels,
    draw_band,
    draw_contours,
    rows_where,
)
from phistar.figures import BLUE, Columns, new_figure, styles
from phistar.results import Origin, ResultTable


def per_volume_figure(tables: Mapping[str, ResultTable], labels: Labels, origin: Origin) -> Figure:
    """Plot ψ in bins under the model's contours, and the functions of x and of y.

    `tables` come from `per_volume`.
    """
    low, high = tables["psi"].notes["log_x_range"]
    assumed = tables["psi"].notes.get("assumed_cosmic_variance")
    figure, ((joint, of_x), (of_y, in_bins)) = new_figure(
        "The bivariate function per volume. Points and cells are sums of w/V, which assume no "
        "model; curves and contours are the model, with 1σ bands. Top left: ψ, with contours of "
        "log₁₀ ψ. Top right: the function of x. Bottom left: the function of y, for log₁₀ x from "
        f"{low:.4g} to {high:.4g}. Bottom right: the same in bins of x. Points fall short where "
        "limits hide the galaxies."
        + (f" Errors leave out a common cosmic variance of {assumed:.0%}." if assumed else ""),
        rows=2,
        columns=2,
    )
    _draw_psi(figure, joint, tables["psi"].arrays, tables["model"].arrays, origin)
    names = {axis: axis_labels.log_quantity(*labels[axis], origin) for axis in "xy"}
    phi_label = axis_labels.with_unit(r"$\phi$", origin, mpc=-3, per="dex")
    joint.set(xlabel=names["x"], ylabel=names["y"])
    points, curves = tables["functions"].arrays, tables["curves"].arrays
    draw_function(of_x, points, curves, {"axis": "x"}, color=BLUE)
    draw_function(of_y, points, curves, function_of_y((low, high)), color=BLUE)
    of_all_y = rows_where(points, axis="y")
    bins = dict.fromkeys(zip(of_all_y["log_x_low"], of_all_y["log_x_high"], strict=True))
    for (start, end), style in zip(list(bins)[1:] or bins, styles(), strict=False):
        label = f"{start:.4g} to {end:.4g}"
        draw_function(in_bins, points, curves, function_of_y((start, end)), label=label, **style)
    in_bins.legend(title=names["x"], loc="upper center", ncols=2)
    for axes, axis, headroom in ((of_x, "x", 4), (of_y, "y", 4), (in_bins, "y", 300)):
        phi = rows_where(points, axis=axis)["binned"]
        limits = phi[phi > 0].min(initial=np.inf) / 4, phi.max() * headroom
        axes.set(xlabel=names[axis], ylabel=phi_label, yscale="log", ylim=limits)
    return figure


def function_of_y(x_range: tuple[float, float]) -> dict[str, object]:
    """What picks the function of y over an `x_range` from the tables of functions."""
    return {"axis": "y", "log_x_low": x_range[0], "log_x_high": x_range[1]}


def draw_function(
    axes: Axes,
    points: Columns,
    curves: Columns,
    wanted: Mapping[str, object],
    *,
    color: str,
    marker: str = "o",
    label: str | None = None,
) -> None:
    """Draw the `wanted` rows of the table `functions` as points, and of `curves` as a band."""
    draw_band(axes, rows_where(curves, **wanted), "model", color)
    bins = rows_where(points, **wanted)
    shown = bins["binned"] > 0
    at, phi, error = (bins["low"] + bins["high"]) / 2, bins["binned"], bins["binned_error"]
    axes.errorbar(at[shown], phi[shown], error[shown], fmt=marker, color=color, lw=0.8, label=label)


def _draw_psi(figure: Figure, axes: Axes, bins: Columns, model: Columns, origin: Origin) -> None:
    x, y = (np.union1d(bins[f"log_{each}_low"], bins[f"log_{each}_high"]) for each in "xy")
    log_psi = np.ma.log10(bins["binned"]).reshape(len(x) - 1, -1)
    low, high = log_psi.min(), log_psi.max()
    cells = axes.pcolormesh(x, y, log_psi.T, cmap="YlOrBr", vmax=high + 0.3 * (high - low))
    figure.colorbar(cells, label=axis_labels.log_density(r"\psi", origin, "dex", 2))
    levels = np.arange(np.floor(low), high + 1, 1 if high - low > 3 else 0.5)
    labels = {level: f"{level:g}".replace("-", "−") for level in levels}
    draw_contours(axes, model["log_x"], model["log_y"], np.log10(model["psi"].clip(1e-300)), labels)
