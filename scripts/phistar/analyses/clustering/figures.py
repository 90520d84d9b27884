"""Correlation functions and relative bias (Wang & Rowan-Robinson 2010, Figures 10 and 11)."""

import math
from typing import Any

import numpy as np
from matplotlib.colors import SymLogNorm
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullLocator

from phistar.analyses.clustering.results import (
    DEFAULT_RECIPE,
    PAPER_RECIPE,
    Clustering,
    SampleClustering,
    measurement_of,
)
from phistar.figures import GREY, new_figure, plain, styles

MOST_COLUMNS = 4
RP_LABEL = r"$r_p$ [Mpc]"


def wp_figure(result: Clustering) -> Figure:
    """Plot w_p / r_p against r_p in Mpc, with the fitted power laws.

    Samples of one kind and redshift range, such as those of several populations, have one panel.
    """
    panels: dict[str, dict[str, SampleClustering]] = {}
    for name, sample in result.samples.items():
        near, far = sample.facts.redshift
        kind = "Volume" if sample.facts.volume_limited else "Flux"
        panels.setdefault(f"{kind}-limited, {near:g} < z < {far:g}", {})[name] = sample
    columns = math.ceil(len(panels) / math.ceil(len(panels) / MOST_COLUMNS))
    rows = math.ceil(len(panels) / columns)
    figure, axes = new_figure(
        "Projected correlation functions, with errors from resampled regions. Lines are the power "
        "laws fitted to the filled points, as this survey would measure them; dashed if only a "
        "fixed γ could be fitted. Bins in which w_p is negative are not drawn.",
        rows,
        columns,
        size=(2.6 + 2.5 * columns, 1.5 + 2.4 * rows),
        squeeze=False,
    )
    by_series = _styles(result)
    ratios = np.array([_over_rp(sample)[1] for sample in result.samples.values()])
    shown = ratios[ratios > 0] if (ratios > 0).any() else np.ones(1)
    for axis, (title, samples) in zip(axes.flat, panels.items(), strict=False):
        for place, (name, sample) in enumerate(samples.items()):
            nudge = 1.04 ** (place - (len(samples) - 1) / 2)
            _draw_wp(axis, name, sample, nudge, by_series[sample.facts.series])
        separation_axis(axis)
        axis.set(yscale="log", ylim=(shown.min() / 2, shown.max() * 4))
        axis.yaxis.set_major_formatter("{x:g}")
        axis.yaxis.set_minor_locator(NullLocator())
        axis.set_title(title)
        axis.legend(loc="upper right", handletextpad=0.1)
    for axis in axes.flat[len(panels) :]:
        axis.remove()
    figure.supxlabel(RP_LABEL)
    figure.supylabel(r"$w_p / r_p$")
    return figure


def _over_rp(sample: SampleClustering) -> tuple[Any, Any]:
    fits = sample.fits[DEFAULT_RECIPE]
    return fits.window.rp, fits.wp.value / fits.window.rp


def _draw_wp(
    axis: Any, name: str, sample: SampleClustering, nudge: float, style: dict[str, str]
) -> None:
    fits, series = sample.fits[DEFAULT_RECIPE], sample.facts.series
    rp, ratio = _over_rp(sample)
    fitted = np.isin(np.arange(len(rp)), sample.fitted)
    label = plain(name if series in ("all", name) else f"{name} ({series})")
    for chosen, look in ((fitted, {"label": label}), (~fitted, {"mfc": "white"})):
        points = (
            column[chosen & (ratio > 0)] for column in (rp * nudge, ratio, fits.wp.error / rp)
        )
        axis.errorbar(*points, linestyle="none", elinewidth=0.8, **style, **look)
    if fit := fits.free or fits.fixed:
        model = fits.window.wp(fit.r0, fit.gamma) / rp
        line = "-" if fits.free else "--"
        axis.plot(rp[fitted], model[fitted], line, color=style["color"], linewidth=1)


def bias_figure(result: Clustering) -> Figure:
    """Plot relative bias against mean luminosity, with a panel for each recipe."""
    figure, axes = new_figure(
        "Bias relative to the fiducial power law, against mean luminosity. Filled points are "
        "volume-limited samples, and lines are fitted to them; open points are flux-limited.",
        columns=len(result.lines),
        squeeze=False,
        sharey=True,
    )
    titles = {DEFAULT_RECIPE: "Resampled regions", PAPER_RECIPE: "Bootstrap of single galaxies"}
    scale = next(iter(result.samples.values())).facts.scale
    for axis, (recipe, lines) in zip(axes.flat, result.lines.items(), strict=True):
        for series, style in _styles(result).items():
            members = [each for each in result.samples.values() if each.facts.series == series]
            for sample in members:
                bias, facts = measurement_of(sample.fits[recipe].bias), sample.facts
                face = style["color"] if facts.volume_limited else "white"
                if bias.value is not None:
                    point = facts.luminosity[0], bias.value, bias.error
                    axis.errorbar(*point, mfc=face, elinewidth=0.8, **style)
            axis.plot([], [], linestyle="none", label=plain(series), **style)
            if line := lines.get(series):
                span = np.array([s.facts.luminosity[0] for s in members if s.facts.volume_limited])
                middle, slope = line.parameters.value
                axis.plot(span, middle + slope * (span - line.pivot), color=style["color"])
        axis.axhline(1, color=GREY, linewidth=0.6, zorder=0)
        axis.set(xlabel=f"Mean {scale.label}", xinverted=scale.is_magnitude)
        axis.set_title(titles[recipe])
    axes[0, 0].set(ylabel="Relative bias", ylim=(max(axes[0, 0].get_ylim()[0], 0), None))
    axes[0, -1].legend(loc="upper left", bbox_to_anchor=(1, 1))
    return figure


def xi_figure(result: Clustering) -> Figure:
    """Plot ξ(r_p, π) of the sample with the most galaxies; separations are in Mpc."""
    name, sample = max(result.samples.items(), key=lambda item: item[1].facts.count)
    figure, axis = new_figure(
        f"The redshift-space correlation function of {name}, the largest sample. The colour scale "
        "is linear below 0.1."
    )
    window, xi = sample.fits[DEFAULT_RECIPE].window, sample.xi[sample.estimator]
    top = max(float(np.nanmax(xi)), 1.0)
    mesh = axis.pcolormesh(
        np.append(window.rp_min, window.rp_max[-1]),
        sample.pi_edges,
        xi.T,
        norm=SymLogNorm(0.1, vmin=-0.1, vmax=top, linscale=0.5),
    )
    separation_axis(axis)
    axis.set(xlabel=RP_LABEL, ylabel=r"$\pi$ [Mpc]")
    axis.set_title(plain(name))
    figure.colorbar(mesh, label=r"$\xi(r_p, \pi)$", format="{x:g}")
    return figure


def separation_axis(axis: Any) -> None:
    """Make the x axis logarithmic, with plain numbers at 1, 2 and 5."""
    axis.set_xscale("log")
    axis.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    axis.xaxis.set_major_formatter("{x:g}")
    axis.xaxis.set_minor_locator(NullLocator())


def _styles(result: Clustering) -> dict[str, dict[str, str]]:
    names = dict.fromkeys(sample.facts.series for sample in result.samples.values())
    return dict(zip(names, styles(), strict=False))
