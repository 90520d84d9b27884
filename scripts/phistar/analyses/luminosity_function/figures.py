"""Figures of one sample's luminosity function: the estimators, the slices, and completeness."""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
from matplotlib.figure import Figure

from phistar.analyses.luminosity_function import drawing
from phistar.analyses.luminosity_function.results import ESTIMATOR_NAMES, LuminosityResult
from phistar.errors import FitError
from phistar.figures import BLUE, GREY, new_figure, write_across
from phistar.luminosity.binned import BinnedLF

if TYPE_CHECKING:
    from phistar.analyses.selection_function.analysis import SelectionResult


def estimators_figure(
    result: LuminosityResult, selection: SelectionResult | FitError | None = None
) -> Figure:
    """Plot φ by each estimator, above its ratio to the STY fit.

    With `selection`, the φ implied by the stepwise selection function is drawn too.
    """
    figure, (top, bottom) = new_figure(
        "The luminosity function by each estimator, and its ratio to the STY fit. Errors include"
        " clustering, and its part is largely common to the bins. Triangles that point down are 1σ"
        " upper limits for empty bins, and a dotted line marks the completeness limit.",
        2,
        size=(6.2, 6.4),
        sharex=True,
        height_ratios=(2.6, 1),
    )
    scale = result.scale
    estimates = {
        ESTIMATOR_NAMES[name].replace("Vmax", r"$V_\mathrm{max}$"): binned
        for name, binned in result.binned.items()
    }
    if isinstance(implied := getattr(selection, "luminosity_function", None), BinnedLF):
        # The mean over a merged bin, drawn at its centre, would lie far above the curve.
        is_narrow = implied.width < 2 * np.median(implied.width)
        narrow = replace(implied.estimate, value=implied.phi * is_narrow)
        estimates["Springel–White"] = replace(implied, estimate=narrow)
    grid = drawing.frame(top, result.binned.values(), scale)
    label = f"STY, {result.model.title}" if result.model else None
    drawing.draw_model(top, result.model, grid, scale, color="black", label=label)
    drawing.draw_bins(top, estimates, scale)
    drawing.draw_ratios(bottom, estimates, scale, result.model)
    for axes, over in [(top, None), (bottom, result.model)][: 2 if result.model else 1]:
        drawing.draw_model(
            axes, result.uniform, grid, scale, over=over, color=GREY, lw=0.8, label="Poisson"
        )
        for end in filter(lambda end: len(grid) and grid[0] < end < grid[-1], result.complete):
            axes.axvline(scale.to_user(end), color=GREY, linestyle=":", linewidth=0.8)
        drawing.draw_references(axes, result, grid, over=over)
    vmax = result.binned["vmax"]
    limits = scale.density_to_user(vmax.upper_limit)
    top.plot(scale.to_user(vmax.centre), limits, "v", color=BLUE, markerfacecolor="none")
    top.legend(
        loc="lower left",
        title=f"{drawing.redshift_label(result.redshift)}; {result.evolution}",
        title_fontsize="small",
    )
    bottom.set(xlabel=scale.label, ylabel=r"$\phi$ / STY fit")
    return figure


def slices_figure(result: LuminosityResult) -> Figure:
    """Plot the 1/Vmax φ in redshift slices, above its ratio to a reference or to the STY fit."""
    name, baseline = drawing.baseline(result)
    groups = {"no correction for evolution": [each for each in result.slices if not each.corrected]}
    if corrected := [each for each in result.slices if each.corrected]:
        groups[f"corrected: {result.evolution}"] = corrected
    figure, columns = new_figure(
        "The 1/Vmax luminosity function in redshift slices, and its ratio to the first reference"
        " curve, or to the STY fit if there is none. Bins that the flux limit cuts are narrowed.",
        2,
        len(groups),
        size=(1.6 + 4.4 * len(groups), 6.2),
        sharex="col",
        height_ratios=(1.7, 1),
        squeeze=False,
    )
    for (title, slices), (top, bottom) in zip(groups.items(), columns.T, strict=True):
        grid = drawing.frame(top, [each.binned for each in slices], result.scale)
        drawing.draw_model(top, baseline, grid, result.scale, color="black", label=name)
        drawing.draw_bins(top, drawing.by_redshift(slices), result.scale)
        drawing.draw_ratios(bottom, drawing.by_redshift(slices), result.scale, baseline)
        top.legend(loc="lower left", title=title, title_fontsize="small")
        bottom.set(xlabel=result.scale.label, ylabel=r"$\phi$ / curve")
    return figure


def completeness_figure(result: LuminosityResult) -> Figure:
    """Plot T_c and ⟨V/Vmax⟩ against the trial flux limit."""
    figure, (top, bottom) = new_figure(
        "Completeness against a trial flux limit; the survey's own limit is at the right. T_c below"
        " the band shows that faint galaxies are missing, whatever the clustering. The mean V/Vmax"
        " also responds to structure and to evolution.",
        2,
        size=(5.6, 5),
        sharex=True,
    )
    tests, band = result.completeness, result.completeness.band
    limit = band.to_user(tests.log_flux)
    top.axhspan(-3, 3, color=GREY, alpha=0.15, linewidth=0)
    top.axhline(0, color=GREY, linewidth=0.8)
    if isinstance(tests.t_c, FitError):
        write_across(top, str(tests.t_c))
        extent = 4.6
    else:
        top.plot(limit, tests.t_c, "o-")
        extent = 1.15 * np.nanmax(np.append(np.abs(tests.t_c), 4))
    top.set(ylabel="Rauzy's $T_c$", ylim=(-extent, extent))
    bottom.axhline(0.5, color=GREY, linewidth=0.8)
    bottom.errorbar(
        limit, tests.v_over_vmax.value, tests.v_over_vmax.error, fmt="o", elinewidth=0.8
    )
    bottom.set(
        xlabel=f"Trial {'magnitude' if band.is_magnitude else 'flux'} limit [{band.unit}]",
        ylabel=r"$\langle V / V_\mathrm{max} \rangle$",
    )
    bottom.xaxis.set_inverted(not band.is_magnitude)
    return figure
