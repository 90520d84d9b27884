"""Figures of a bivariate luminosity function and of its marginals."""

from collections.abc import Mapping
from itertools import cycle, product
from math import isqrt
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from phistar import axis_labels
from phistar.arrays import Floats
from phistar.figures import (
    BLUE,
    GREEN,
    GREY,
    PAGE,
    VERMILION,
    Columns,
    ink,
    new_figure,
    paper,
    plain,
    styles,
)
from phistar.results import Measurement, Origin, ResultTable

Labels = Mapping[str, tuple[str, str | None]]
"""The name and the unit of x and of y."""

# Fractions of the peak, as in Figs. 3 to 5 of Andreani et al. (2014).
LEVELS = np.array([1e-5, 1e-4, 1e-3, 0.01, 0.05, 0.1, 0.3, 0.5, 0.7, 0.9])
# In normal scores.
PEAK_WITHIN = 2.5
MOST_POINTS = 1000
LABELLED = (1e-5, 1e-3, 0.01, 0.1, 0.5)
LINES = ("-", "--", "-.", ":")
# By the side of its value on which x and y lie: below, at or above it.
SYMBOLS: dict[str, tuple[str, list[tuple[int, ...]]]] = {
    "detection": ("+", [(0, 0)]),
    "upper limit in y": ("v", [(0, -1)]),
    "lower limit in y": ("^", [(0, 1)]),
    "upper limit in x": ("<", [(-1, 0)]),
    "lower limit in x": (">", [(1, 0)]),
    "limits in both": ("s", list(product((-1, 1), repeat=2))),
}


def density_figure(
    tables: Mapping[str, ResultTable], rho: Measurement, labels: Labels, origin: Origin
) -> Figure:
    """Plot the joint density with the data, y at each x, normal scores, and the ratio y/x.

    `tables` are those of `curve_tables`, and `ratio`; `rho` is the Gaussian copula's, for a title.
    """
    notes, ratio = tables["density"].notes, tables["ratio"].arrays
    low, high = tables["ratio"].notes["log_x_range"]
    figure, ((joint, conditional), (gaussianised, ratios)) = new_figure(
        f"The bivariate distribution, with the {notes['copula'].title()} copula. Top left: "
        f"contours of the density per dex², at {', '.join(f'{level:g}' for level in LEVELS)} of "
        "its peak. Top right: the distribution of y at each x, and the sample's Kaplan–Meier "
        "medians with their 68% intervals. Bottom left: the Gaussianised values; ρ is for a "
        "Gaussian copula and lognormal marginals. Bottom right: the model's y/x for log₁₀ x from "
        f"{low:.4g} to {high:.4g}, with its 1σ band. A joint fit describes all galaxies, also "
        f"those below any selection limit. At most {MOST_POINTS} are drawn.",
        rows=2,
        columns=2,
    )
    grid: Columns = tables["density"].columns
    data: Columns = tables["gaussianised"].columns
    curve: Columns = tables["conditional"].columns
    x, y = np.log10(data["x"]), np.log10(data["y"])

    at = np.log10(curve["x"])
    for percent, alpha in ((68, 0.3), (95, 0.14)):
        band = np.log10([curve[f"low_{percent}"], curve[f"high_{percent}"]])
        conditional.fill_between(at, *band, color=BLUE, alpha=alpha, lw=0, label=f"{percent}%")
    conditional.plot(at, np.log10(curve["median"]), color=BLUE, label="median", zorder=3)
    for axes in (joint, conditional):
        draw_galaxies(axes, x, y, data)
        axes.set(xlabel=axis_labels.log_quantity(*labels["x"], origin), xlim=_padded(x))
        axes.set(ylabel=axis_labels.log_quantity(*labels["y"], origin), ylim=_padded(y))
    _draw_medians(conditional, tables["medians"].arrays)
    _of_peak(joint, np.log10(grid["x"]), np.log10(grid["y"]), grid, "per_dex", LEVELS)
    figure.legend(*conditional.get_legend_handles_labels(), loc="outside lower center", ncols=6)

    draw_gaussianised_model(gaussianised, grid, data, rho)
    draw_galaxies(gaussianised, data["z_x"], data["z_y"], data)
    gaussianised.set(xlabel=f"Normal score of {plain(labels['x'][0])}")
    gaussianised.set(ylabel=f"Normal score of {plain(labels['y'][0])}")

    draw_band(ratios, ratio, "per_dex", BLUE)
    (x_name, x_unit), (y_name, y_unit) = labels["x"], labels["y"]
    unit = "" if x_unit == y_unit else f" [{y_unit or 1} / {x_unit or 1}]"
    ratios.set(xlabel=axis_labels.log_quantity(f"({y_name} / {x_name}){unit}", None, origin))
    ratios.set(ylabel="Fraction per dex", ylim=(0, None))
    return figure


def draw_band(axes: Axes, bins: Columns, name: str, colour: str, label: str | None = None) -> None:
    """Draw the column `name`, and its error, through the middles of `bins` from `low` to `high`."""
    at, value, error = (bins["low"] + bins["high"]) / 2, bins[name], bins[f"{name}_error"]
    axes.fill_between(at, value - error, value + error, color=colour, alpha=0.25, lw=0)
    axes.plot(at, value, color=colour, label=label)


def _draw_medians(axes: Axes, medians: Columns) -> None:
    x, y, low, high = np.log10([medians[name] for name in ("x", "y", "y_low", "y_high")])
    # An end that limits hide runs off the axes.
    errors = np.nan_to_num([y - low, high - y], nan=100)
    style: dict[str, Any] = {"color": GREEN, "mec": paper(), "ms": 5, "zorder": 4}
    axes.errorbar(x, y, errors, fmt="o", label="Kaplan–Meier", **style)


def draw_gaussianised_model(axes: Axes, grid: Columns, data: Columns, rho: Measurement) -> None:
    """Draw contours of the density in the plane of normal scores, with `rho` as the title.

    `grid` and `data` are the columns of the tables `density` and `gaussianised`.
    """
    extent = max(3.5, min(np.abs([data["z_x"], data["z_y"]]).max() + 0.3, 6))
    axes.set(xlim=(-extent, extent), ylim=(-extent, extent))
    _of_peak(axes, grid["z_x"], grid["z_y"], grid, "per_z", LEVELS[3:])
    digits = 1 - int(np.floor(np.log10(rho.error or 1)))
    axes.set_title(f"ρ = {rho.value:.{digits}f} ± {rho.error:.{digits}f}".replace("-", "−"))


def draw_galaxies(
    axes: Axes, x: Floats, y: Floats, flags: Columns, *, colour: str | None = None
) -> None:
    """Plot detections as crosses and limits as open symbols, thinning a large sample evenly.

    `x` and `y` are in the axes' coordinates. `flags` holds `x_is_limit`, `x_is_lower` and y's.
    """
    shown = np.arange(len(x)) % (1 + len(x) // MOST_POINTS) == 0
    in_x, in_y = (2 * flags[f"{each}_is_lower"] - 1 * flags[f"{each}_is_limit"] for each in "xy")
    for label, (marker, sides) in SYMBOLS.items():
        rows = shown & np.any([(in_x == first) & (in_y == second) for first, second in sides], 0)
        if rows.any():
            shade = colour or (ink() if label == "detection" else VERMILION)
            axes.plot(x[rows], y[rows], marker, color=shade, mfc="none", mew=0.5, label=label)


def marginals_figure(tables: Mapping[str, ResultTable], labels: Labels, origin: Origin) -> Figure:
    """Plot, for x and y, the histogram, the Kaplan–Meier curve and each fit's residuals from it."""
    curves = tables["marginal_curves"].columns
    method = "ecdf" if "ecdf" in np.asarray(curves["method"]) else "likelihood"
    fitted_by = "to the cumulative distribution" if method == "ecdf" else "by likelihood"
    figure, grid = new_figure(
        f"The marginals of the galaxies in the sample. Left: the histogram, with fits {fitted_by}. "
        "Middle: the Kaplan–Meier curve and its 1σ band, with fits by likelihood. Right: how far "
        "the fits on the left are from that curve. All allow for the limits.",
        rows=2,
        columns=3,
        size=(PAGE, 5),
    )
    for axis, (histogram, cumulative, departure) in zip("xy", grid, strict=True):
        label = axis_labels.in_two_lines(axis_labels.log_quantity(*labels[axis], origin))
        steps = rows_where(tables["kaplan_meier"].columns, axis=axis)
        value, midpoint = np.log10(steps["value"]), (steps["cdf"] + steps["cdf_below"]) / 2
        bins = min(isqrt(len(value)) + 1, 50)
        rises = np.diff(steps["cdf"], prepend=steps["cdf_below"][0])
        mass, edges = np.histogram(value, bins, weights=rises)
        histogram.stairs(mass / np.diff(edges), edges, fill=True, color="0.85")
        thin = slice(None, None, 1 + len(value) // MOST_POINTS)
        value, midpoint, cdf = value[thin], midpoint[thin], steps["cdf"][thin]
        band = cdf - steps["cdf_error"][thin], cdf + steps["cdf_error"][thin]
        cumulative.fill_between(value, *band, step="post", color="0.85", lw=0)
        cumulative.step(
            value, cdf, where="post", color=ink(), lw=0.8, label="Kaplan–Meier", zorder=3
        )
        departure.axhline(0, color=GREY, lw=0.6)
        for family, look, line in zip(
            dict.fromkeys(np.asarray(curves["family"])), styles(), cycle(LINES)
        ):
            name = family.replace("_", " ").capitalize()
            style: dict[str, Any] = {"color": look["color"], "ls": line, "label": name}
            if len((fit := rows_where(curves, axis=axis, family=family, method=method))["cdf"]):
                at = np.log10(fit["value"])
                histogram.plot(at, fit["per_dex"], **style)
                departure.plot(
                    midpoint, np.interp(value, at, fit["cdf"]) - midpoint, **style, lw=0.7
                )
            if len(
                (fit := rows_where(curves, axis=axis, family=family, method="likelihood"))["cdf"]
            ):
                cumulative.plot(np.log10(fit["value"]), fit["cdf"], **style)
        histogram.set(xlabel=label, ylabel="Fraction per dex")
        # Schechter and Weibull fits can diverge at L_min.
        histogram.set_ylim(0, 1.4 * (mass / np.diff(edges)).max())
        cumulative.set(xlabel=label, ylabel="Cumulative fraction", ylim=(0, 1.02))
        departure.set(xlabel="Kaplan–Meier fraction", ylabel="Fit − Kaplan–Meier")
    legends = (row[1].get_legend_handles_labels() for row in grid)
    entries = {name: handle for each in legends for handle, name in zip(*each, strict=True)}
    figure.legend(entries.values(), entries, loc="outside lower center", ncols=7)
    return figure


def rows_where(columns: Columns, **wanted: object) -> Columns:
    """The rows of a table in which each column named in `wanted` has the given value."""
    chosen = np.all([columns[name] == value for name, value in wanted.items()], axis=0)
    return {name: values[chosen] for name, values in columns.items()}


def draw_contours(
    axes: Axes, x: Floats, y: Floats, log_density: Floats, labels: Mapping[float, str | None]
) -> None:
    """Draw a contour at each key of `labels`, from the columns of a square grid."""
    grids = (each.reshape(isqrt(len(x)), -1) for each in (x, y, log_density))
    limits = {"xlim": axes.get_xlim(), "ylim": axes.get_ylim()}
    lines = axes.contour(
        *grids, list(labels), colors=BLUE, linewidths=0.6, linestyles="-", zorder=3
    )
    axes.set(**limits)
    axes.clabel(
        lines, [level for level, text in labels.items() if text], fmt=labels.get, fontsize="x-small"
    )


def _of_peak(axes: Axes, x: Floats, y: Floats, grid: Columns, name: str, levels: Floats) -> None:
    # Where two sharp bounds meet, the density has a spike, which is no peak.
    peak = grid[name][np.hypot(grid["z_x"], grid["z_y"]) < PEAK_WITHIN].max()
    labels = {np.log10(each): f"{each:g}" if each in LABELLED else None for each in levels}
    draw_contours(axes, x, y, np.log10(np.maximum(grid[name] / peak, 1e-30)), labels)


def _padded(values: Floats) -> tuple[float, float]:
    margin = 0.12 * np.ptp(values)
    return values.min() - margin, values.max() + margin
