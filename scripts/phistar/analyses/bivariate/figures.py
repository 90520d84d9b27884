"""Figures of a bivariate luminosity function and of its marginals."""

from collections.abc import Mapping
from math import isqrt
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from phistar.arrays import Floats
from phistar.figures import BLACK, BLUE, COLOURS, GREY, VERMILION, Columns, new_figure, plain
from phistar.results import Measurement, ResultTable

Labels = Mapping[str, tuple[str, str | None]]
"""The name and the unit of x and of y."""

# Fractions of the peak, as in Figs. 3 to 5 of Andreani et al. (2014).
LEVELS = np.array([1e-5, 1e-4, 1e-3, 0.01, 0.05, 0.1, 0.3, 0.5, 0.7, 0.9])
MOST_POINTS = 1000
FAMILIES = ("lognormal", "schechter", "weibull", "exponential")
LINES = ("-", "--", "-.", ":")
# By whether x and y are upper limits.
SYMBOLS = {
    (False, False): ("+", "detection"),
    (False, True): ("v", "limit in y"),
    (True, False): ("<", "limit in x"),
    (True, True): ("s", "limits in both"),
}


def density_figure(tables: Mapping[str, ResultTable], rho: Measurement, labels: Labels) -> Figure:
    """Plot the joint density with the data, the distribution of y at each x, and normal scores.

    `tables` come from `curve_tables`; `rho` is the Gaussian copula's correlation, for a title.
    """
    notes = tables["density"].notes
    figure, (joint, conditional, gaussianised) = new_figure(
        f"The bivariate distribution, with the {notes['copula'].title()} copula. Left: contours of "
        f"the density per dex², at {', '.join(f'{level:g}' for level in LEVELS)} of its peak. "
        "Middle: the distribution of y at each x. Right: the Gaussianised values, with contours "
        "from 0.01 of the peak; ρ is for a Gaussian copula and lognormal marginals. A joint "
        "fit describes all galaxies, also those below any selection limit. At most "
        f"{MOST_POINTS} are drawn.",
        columns=3,
    )
    grid: Columns = tables["density"].columns
    data: Columns = tables["gaussianised"].columns
    curve: Columns = tables["conditional"].columns
    x, y = np.log10(data["x"]), np.log10(data["y"])

    _contours(joint, np.log10(grid["x"]), np.log10(grid["y"]), grid["per_dex"], LEVELS)
    at = np.log10(curve["x"])
    for percent, alpha in ((68, 0.3), (95, 0.14)):
        band = np.log10([curve[f"low_{percent}"], curve[f"high_{percent}"]])
        conditional.fill_between(at, *band, color=BLUE, alpha=alpha, lw=0, label=f"{percent}%")
    conditional.plot(at, np.log10(curve["median"]), color=BLUE, label="median", zorder=3)
    for axes in (joint, conditional):
        draw_galaxies(axes, x, y, data)
        axes.set(xlabel=_log_label(*labels["x"]), xlim=_padded(x))
        axes.set(ylabel=_log_label(*labels["y"]), ylim=_padded(y))
    figure.legend(*conditional.get_legend_handles_labels(), loc="outside lower center", ncols=7)

    draw_gaussianised_model(gaussianised, grid, data, rho)
    draw_galaxies(gaussianised, data["z_x"], data["z_y"], data)
    gaussianised.set(xlabel=f"z of {plain(labels['x'][0])}")
    gaussianised.set(ylabel=f"z of {plain(labels['y'][0])}")
    return figure


def draw_gaussianised_model(axes: Axes, grid: Columns, data: Columns, rho: Measurement) -> None:
    """Draw contours of the density in the plane of normal scores, with `rho` as the title.

    `grid` and `data` are the columns of the tables `density` and `gaussianised`.
    """
    _contours(axes, grid["z_x"], grid["z_y"], grid["per_z"], LEVELS[3:])
    extent = max(3.5, min(np.abs([data["z_x"], data["z_y"]]).max() + 0.3, 6))
    axes.set(xlim=(-extent, extent), ylim=(-extent, extent))
    digits = 1 - int(np.floor(np.log10(rho.error or 1)))
    axes.set_title(f"ρ = {rho.value:.{digits}f} ± {rho.error:.{digits}f}".replace("-", "−"))


def draw_galaxies(
    axes: Axes, x: Floats, y: Floats, flags: Columns, *, colour: str | None = None
) -> None:
    """Plot detections as crosses and upper limits as open symbols, thinning a large sample evenly.

    `x` and `y` are in the axes' coordinates. `flags` holds `x_is_limit` and `y_is_limit`.
    """
    shown = np.arange(len(x)) % (1 + len(x) // MOST_POINTS) == 0
    for (in_x, in_y), (marker, label) in SYMBOLS.items():
        rows = shown & (flags["x_is_limit"] == in_x) & (flags["y_is_limit"] == in_y)
        if rows.any():
            ink = colour or (VERMILION if in_x or in_y else BLACK)
            axes.plot(x[rows], y[rows], marker, color=ink, mfc="none", mew=0.7, label=label)


def marginals_figure(tables: Mapping[str, ResultTable], labels: Labels) -> Figure:
    """Plot, for x and y, the histogram, the Kaplan–Meier curve and each fit's residuals from it."""
    curves = tables["marginal_curves"].columns
    method = "ecdf" if "ecdf" in np.asarray(curves["method"]) else "likelihood"
    fitted_by = "to the cumulative distribution" if method == "ecdf" else "by likelihood"
    figure, grid = new_figure(
        f"The marginals of the galaxies in the sample. Left: the histogram, with fits {fitted_by}. "
        "Middle: the Kaplan–Meier curve and its 1σ band, with fits by likelihood. Right: how far "
        "the fits on the left are from that curve. All allow for the upper limits.",
        rows=2,
        columns=3,
        size=(12, 6.4),
    )
    for axis, (histogram, cumulative, departure) in zip("xy", grid, strict=True):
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
            value, cdf, where="post", color=BLACK, lw=0.8, label="Kaplan–Meier", zorder=3
        )
        departure.axhline(0, color=GREY, lw=0.6)
        for family, colour, line in zip(FAMILIES, COLOURS, LINES, strict=False):
            style: dict[str, Any] = {"color": colour, "ls": line, "label": family.title()}
            if len((fit := rows_where(curves, axis=axis, family=family, method=method))["cdf"]):
                at = np.log10(fit["value"])
                histogram.plot(at, fit["per_dex"], **style)
                departure.plot(midpoint, np.interp(value, at, fit["cdf"]) - midpoint, **style, lw=1)
            if len(
                (fit := rows_where(curves, axis=axis, family=family, method="likelihood"))["cdf"]
            ):
                cumulative.plot(np.log10(fit["value"]), fit["cdf"], **style)
        histogram.set(xlabel=_log_label(*labels[axis]), ylabel="Fraction per dex")
        # Schechter and Weibull fits can diverge at L_min.
        histogram.set_ylim(0, 1.4 * (mass / np.diff(edges)).max())
        cumulative.set(
            xlabel=_log_label(*labels[axis]), ylabel="Cumulative fraction", ylim=(0, 1.02)
        )
        departure.set(xlabel="Kaplan–Meier cumulative fraction", ylabel="Fit − Kaplan–Meier")
    grid[0, 1].legend(loc="lower right")
    return figure


def rows_where(columns: Columns, **wanted: str) -> Columns:
    """The rows of a table in which each column named in `wanted` has the given value."""
    chosen = np.all([columns[name] == value for name, value in wanted.items()], axis=0)
    return {name: values[chosen] for name, values in columns.items()}


def _contours(axes: Axes, x: Floats, y: Floats, density: Floats, levels: Floats) -> None:
    """Draw contours at `levels` of the peak density, from the columns of a square grid."""
    shape = (isqrt(len(x)),) * 2
    ln_psi = np.log(np.maximum(density / density.max(), 1e-30))
    x, y, ln_psi = x.reshape(shape), y.reshape(shape), ln_psi.reshape(shape)
    axes.contour(
        x, y, ln_psi, np.log(levels), colors=BLUE, linewidths=0.7, linestyles="-", zorder=3
    )


def _padded(values: Floats) -> tuple[float, float]:
    margin = 0.12 * np.ptp(values)
    return values.min() - margin, values.max() + margin


def _log_label(name: str, unit: str | None) -> str:
    return plain(f"log₁₀ ({name} / {unit})" if unit else f"log₁₀ {name}")
