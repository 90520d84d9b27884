"""Figures that set a survey's populations side by side."""

from collections.abc import Mapping
from itertools import cycle
from typing import Any

from matplotlib.figure import Figure

from phistar import axis_labels
from phistar.analyses.luminosity_function import drawing
from phistar.analyses.luminosity_function.results import LuminosityResult
from phistar.figures import COLUMN, new_figure, plain, styles
from phistar.results import Origin

Populations = dict[str, LuminosityResult]
ABOVE = {
    "loc": "lower center",
    "bbox_to_anchor": (0.5, 0.98),
    "ncols": 3,
    "columnspacing": 0.5,
    "handletextpad": 0,
}


def functions_figure(populations: Populations, origins: Mapping[str, Origin]) -> Figure:
    """Plot each population's 1/Vmax function and its fit, with a panel for each measure."""
    groups = drawing.by_measure(populations)
    figure, panels = new_figure(
        "The function of each population, by 1/Vmax (points) and by the density-free fit (curves).",
        len(groups),
        size=(COLUMN, 3.3 * len(groups)),
        squeeze=False,
    )
    for axes, group in zip(panels.flat, groups, strict=True):
        _draw_functions(axes, group, {name: origins[name] for name in group})
    return figure


def _draw_functions(axes: Any, populations: Populations, origins: Mapping[str, Origin]) -> None:
    origin, names = drawing.on_one_axis(origins)
    scale = next(iter(populations.values())).scale
    grid = drawing.frame(
        axes, [each.binned["vmax"] for each in populations.values()], scale, origin
    )
    for result, style in zip(populations.values(), styles(), strict=False):
        binned = result.binned["vmax"]
        filled = binned.count > 0
        seen = grid[(grid > binned.lower[filled][0]) & (grid < binned.upper[filled][-1])]
        drawing.draw_model(axes, result.model, seen, scale, color=style["color"])
    notes = {
        name: [drawing.redshift_label(each.redshift), each.evolution]
        for name, each in populations.items()
    }
    common = [each[0] for each in zip(*notes.values(), strict=True) if len(set(each)) == 1]
    estimates = {}
    for name, each in populations.items():
        own = [note for note in notes[name] if note not in common]
        estimates["; ".join([names[name], *own])] = each.binned["vmax"]
    drawing.draw_bins(axes, estimates, scale)
    axes.set_xlabel(axis_labels.measure(scale, origin))
    axes.legend(loc="lower left", title="; ".join(common), alignment="left")


def slices_figure(populations: Populations, origins: Mapping[str, Origin]) -> Figure:
    """Plot each population's uncorrected φ in redshift slices, over its reference or fit."""
    rows = (len(populations) + 1) // 2
    figure, panels = new_figure(
        "Each population's 1/Vmax luminosity function in redshift slices, with no correction for"
        " evolution, divided by its first reference curve or else by its own density-free fit.",
        rows,
        2,
        sharex=len(drawing.by_measure(populations)) == 1,
        squeeze=False,
    )
    for (name, result), axes in zip(populations.items(), panels.flat, strict=False):
        label, baseline = drawing.baseline(result)
        slices = [each for each in result.slices if not each.corrected]
        drawing.draw_ratios(axes, drawing.by_redshift(slices), result.scale, baseline)
        axes.set(
            xlabel=axis_labels.measure(result.scale, origins[name]), ylabel=rf"$\phi$ / {label}"
        )
        axes.tick_params(labelbottom=True)
        axes.xaxis.set_inverted(result.scale.is_magnitude)
        axes.legend(*axes.get_legend_handles_labels(), title=plain(name), **ABOVE)
    for axes in panels.flat[len(populations) :]:
        axes.remove()
    return figure


def redshifts_figure(populations: Populations) -> Figure:
    """Plot each population's redshift histogram, scaled to a peak of 1."""
    figure, axes = new_figure("The redshifts of each population, with each peak scaled to 1.")
    for (name, result), line in zip(populations.items(), cycle(("-", *drawing.DASHES))):
        counts = result.redshift_counts / result.redshift_counts.max()
        axes.stairs(counts, result.redshift_edges, label=plain(name), ls=line, baseline=None)
    axes.set(xlabel="Redshift", ylabel="Galaxies, relative to the peak", xlim=0, ylim=(0, 1.08))
    axes.legend()
    return figure
