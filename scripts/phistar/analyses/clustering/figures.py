"""Correlation functions and relative bias (Wang & Rowan-Robinson 2010, Figures 10 and 11)."""

import math
from typing import Any

import numpy as np
from matplotlib.colors import SymLogNorm
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullLocator

from phistar import axis_labels
from phistar.analyses.clustering.results import (
    DEFAULT_RECIPE,
    PAPER_RECIPE,
    Clustering,
    SampleClustering,
    measurement_of,
)
from phistar.analyses.published import Overlays
from phistar.analyses.published_figure import draw_overlays, overlay_caption
from phistar.figures import COLUMN, GREY, PAGE, PANEL, new_figure, paper, plain, styles
from phistar.results import Origin

MOST_COLUMNS = 3
LEGEND = {"alignment": "right", "handlelength": 1, "handletextpad": 0.2, "columnspacing": 0.5}

type Samples = dict[str, SampleClustering]


def wp_figure(result: Clustering, origin: Origin, overlays: Overlays | None = None) -> Figure:
    """Plot w_p / r_p against r_p, with the fitted power laws and any published `overlays`.

    A population's volume-limited samples, which form a series in luminosity, share a panel. So do
    other samples of one kind and redshift range.
    """
    panels, overlays = _panels(result), overlays or {}
    columns = math.ceil(len(panels) / math.ceil(len(panels) / MOST_COLUMNS))
    rows = math.ceil(len(panels) / columns)
    figure, axes = new_figure(
        "Projected correlation functions divided by separation, with errors from resampled "
        "regions. Lines are the power laws fitted to the filled points, as this survey would "
        "measure them; dashed if only a fixed γ could be fitted. Points are shifted sideways for "
        "clarity, and negative ones are not drawn." + overlay_caption(overlays),
        rows,
        columns,
        size=(PAGE if columns > 1 else COLUMN, 0.5 + PANEL * rows),
        squeeze=False,
        sharey=True,
    )
    by_series = _styles(result)
    ratios = [_over_rp(sample)[1] for sample in result.samples.values()]
    shown = np.concatenate(ratios + [each.y / each.x for each in overlays.values()])
    shown = shown[shown > 0] if (shown > 0).any() else np.ones(1)
    headroom = 2 * 1.4 ** min(max(map(len, panels.values())), 12)  # for the legends
    for axis, (title, samples) in zip(axes.flat, panels.items(), strict=False):
        facts = [sample.facts for sample in samples.values()]
        is_series = len({each.redshift for each in facts}) > 1
        looks = styles() if is_series else (by_series[each.series] for each in facts)
        for place, ((name, sample), look) in enumerate(zip(samples.items(), looks, strict=False)):
            nudge = 1.03 ** (place - (len(samples) - 1) / 2)
            _draw_wp(axis, _label(name, sample, is_series=is_series), sample, nudge, look)
        draw_overlays(axis, overlays, lambda rp, wp: (rp, wp / rp), samples)
        separation_axis(axis)
        axis.set(yscale="log", ylim=(shown.min() / 2, shown.max() * headroom))
        axis.yaxis.set_major_formatter("{x:g}")
        axis.yaxis.set_minor_locator(NullLocator())
        axis.set_title(title)
        axis.set_xlabel(axis_labels.with_unit("$r_p$", origin, mpc=1))
        heading = f"Mean {axis_labels.measure(facts[0].scale, origin)}" if is_series else None
        axis.legend(loc="upper right", title=heading, ncols=1 + (len(samples) > 3), **LEGEND)
    for axis in axes[:, 0]:
        axis.set_ylabel(r"$w_p(r_p)\,/\,r_p$")
    for axis in axes.flat[len(panels) :]:
        axis.remove()
    return figure


def _panels(result: Clustering) -> dict[str, Samples]:
    """The samples of each panel, by its title."""
    limited = [each.facts for each in result.samples.values() if each.facts.volume_limited]
    panels: dict[str, Samples] = {}
    for name, sample in result.samples.items():
        facts = sample.facts
        title = "{:g} < $z$ < {:g}".format(*facts.redshift)
        if facts.volume_limited and any(
            each.series == facts.series and each.redshift != facts.redshift for each in limited
        ):
            title = "all galaxies" if facts.series == "all" else plain(facts.series)
        kind = "Volume" if facts.volume_limited else "Flux"
        panels.setdefault(f"{kind}-limited, {title}", {})[name] = sample
    return panels


def _label(name: str, sample: SampleClustering, *, is_series: bool) -> str:
    facts = sample.facts
    if is_series:
        return f"{plain(name)}: " + f"{facts.luminosity[0]:.1f}".replace("-", "−")
    return plain(name if facts.series in ("all", name) else f"{name} ({facts.series})")


def _over_rp(sample: SampleClustering) -> tuple[Any, Any]:
    fits = sample.fits[DEFAULT_RECIPE]
    return fits.window.rp, fits.wp.value / fits.window.rp


def _draw_wp(
    axis: Any, label: str, sample: SampleClustering, nudge: float, style: dict[str, str]
) -> None:
    fits = sample.fits[DEFAULT_RECIPE]
    rp, ratio = _over_rp(sample)
    fitted = np.isin(np.arange(len(rp)), sample.fitted)
    for chosen, look in ((fitted, {"label": label}), (~fitted, {"mfc": paper()})):
        points = (
            column[chosen & (ratio > 0)] for column in (rp * nudge, ratio, fits.wp.error / rp)
        )
        axis.errorbar(*points, linestyle="none", elinewidth=0.5, mew=0.7, **style, **look)
    if fit := fits.free or fits.fixed:
        model = fits.window.wp(fit.r0, fit.gamma) / rp
        line = "-" if fits.free else "--"
        axis.plot(rp[fitted], model[fitted], line, color=style["color"])


def bias_figure(result: Clustering, origin: Origin) -> Figure:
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
                face = style["color"] if facts.volume_limited else paper()
                if bias.value is not None:
                    point = facts.luminosity[0], bias.value, bias.error
                    axis.errorbar(*point, mfc=face, elinewidth=0.8, **style)
            axis.plot([], [], linestyle="none", label=plain(series), **style)
            if line := lines.get(series):
                span = np.array([s.facts.luminosity[0] for s in members if s.facts.volume_limited])
                middle, slope = line.parameters.value
                axis.plot(span, middle + slope * (span - line.pivot), color=style["color"])
        axis.axhline(1, color=GREY, linewidth=0.6, zorder=0)
        axis.set(xlabel=f"Mean {axis_labels.measure(scale, origin)}", xinverted=scale.is_magnitude)
        axis.set_title(titles[recipe])
    axes[0, 0].set(ylabel="Relative bias", ylim=(max(axes[0, 0].get_ylim()[0], 0), None))
    if len(_styles(result)) > 1:
        entries = axes[0, 0].get_legend_handles_labels()
        figure.legend(*entries, loc="outside lower center", ncols=3 * len(result.lines))
    return figure


def xi_figure(result: Clustering, origin: Origin) -> Figure:
    """Plot ξ(r_p, π) of the sample with the most galaxies."""
    name, sample = max(result.samples.items(), key=lambda item: item[1].facts.count)
    figure, axis = new_figure(
        f"The redshift-space correlation function of the largest sample, {name}, across and along "
        "the line of sight. The colour scale is logarithmic, but linear below 0.1."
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
    axis.set_xlabel(axis_labels.with_unit("$r_p$", origin, mpc=1))
    axis.set_ylabel(axis_labels.with_unit(r"$\pi$", origin, mpc=1))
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
