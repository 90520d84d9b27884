"""Figures that set a survey's populations side by side."""

from typing import Any

from matplotlib.figure import Figure

from phistar.analyses.luminosity_function import drawing
from phistar.analyses.luminosity_function.results import LuminosityResult
from phistar.figures import new_figure, plain, styles

Populations = dict[str, LuminosityResult]
ABOVE = {
    "loc": "lower center",
    "bbox_to_anchor": (0.5, 0.98),
    "ncols": 3,
    "columnspacing": 0.5,
    "handletextpad": 0,
}


def functions_figure(populations: Populations) -> Figure:
    """Plot each population's 1/Vmax function and STY fit, with a panel for each measure."""
    groups = drawing.by_measure(populations)
    figure, panels = new_figure(
        "The luminosity function of each population: 1/Vmax (points) and STY (curves).",
        len(groups),
        size=(6.2, 5 * len(groups)),
        squeeze=False,
    )
    for axes, group in zip(panels.flat, groups, strict=True):
        _draw_functions(axes, group)
    return figure


def _draw_functions(axes: Any, populations: Populations) -> None:
    scale = next(iter(populations.values())).scale
    grid = drawing.frame(axes, [each.binned["vmax"] for each in populations.values()], scale)
    for result, style in zip(populations.values(), styles(), strict=False):
        binned = result.binned["vmax"]
        filled = binned.count > 0
        seen = grid[(grid > binned.lower[filled][0]) & (grid < binned.upper[filled][-1])]
        drawing.draw_model(axes, result.model, seen, scale, color=style["color"], linewidth=1)
    estimates = {
        f"{plain(name)}: {drawing.redshift_label(each.redshift)}; {each.evolution}": each.binned[
            "vmax"
        ]
        for name, each in populations.items()
    }
    drawing.draw_bins(axes, estimates, scale)
    axes.set_xlabel(scale.label)
    axes.legend(loc="lower left")


def slices_figure(populations: Populations) -> Figure:
    """Plot each population's uncorrected φ in redshift slices, over its reference or STY fit."""
    rows = (len(populations) + 1) // 2
    figure, panels = new_figure(
        "Each population's 1/Vmax luminosity function in redshift slices, with no correction for"
        " evolution, over its first reference curve or else its own STY fit.",
        rows,
        2,
        sharex=len(drawing.by_measure(populations)) == 1,
        squeeze=False,
    )
    for (name, result), axes in zip(populations.items(), panels.flat, strict=False):
        label, baseline = drawing.baseline(result)
        slices = [each for each in result.slices if not each.corrected]
        drawing.draw_ratios(axes, drawing.by_redshift(slices), result.scale, baseline)
        axes.set(xlabel=result.scale.label, ylabel=rf"$\phi$ / {label}")
        axes.xaxis.set_inverted(result.scale.is_magnitude)
        axes.legend(*axes.get_legend_handles_labels(), title=plain(name), **ABOVE)
    for axes in panels.flat[len(populations) :]:
        axes.remove()
    return figure


def redshifts_figure(populations: Populations) -> Figure:
    """Plot each population's redshift histogram, scaled to a peak of 1."""
    figure, axes = new_figure("The redshifts of each population, with each peak scaled to 1.")
    for name, result in populations.items():
        counts = result.redshift_counts / result.redshift_counts.max()
        axes.stairs(counts, result.redshift_edges, label=plain(name), linewidth=1.3, baseline=None)
    axes.set(xlabel="Redshift", ylabel="Galaxies, relative to the peak", xlim=0, ylim=(0, 1.08))
    axes.legend()
    return figure
