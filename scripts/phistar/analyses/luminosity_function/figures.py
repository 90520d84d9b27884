"""Figures of one sample's luminosity function: the estimators, the slices, and completeness."""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
from matplotlib.figure import Figure

from phistar import axis_labels
from phistar.analyses.luminosity_function import drawing
from phistar.analyses.luminosity_function.results import ESTIMATOR_NAMES, LuminosityResult
from phistar.analyses.published import Overlays
from phistar.analyses.published_figure import overlay_caption
from phistar.errors import FitError
from phistar.figures import BLUE, COLUMN, GREY, PAGE, ink, new_figure, write_across
from phistar.luminosity.binned import BinnedLF
from phistar.results import Origin

if TYPE_CHECKING:
    from phistar.analyses.selection_function.analysis import SelectionResult


def estimators_figure(
    result: LuminosityResult,
    origin: Origin,
    selection: SelectionResult | FitError | None = None,
    overlays: Overlays | None = None,
) -> Figure:
    """Plot φ by each estimator, with any published `overlays`, above its ratio to the fit.

    With `selection`, the φ implied by the stepwise selection function is drawn too.
    """
    scale, overlays = result.scale, overlays or {}
    figure, (top, bottom) = new_figure(
        f"The {drawing.function_name(scale)} by each estimator (top), and its ratio to the"
        " density-free fit"
        " (bottom). Errors include clustering, whose part is largely common to the bins. Triangles"
        " that point down are 1σ upper limits for empty bins, and any dotted vertical line marks"
        " the completeness limit." + overlay_caption(overlays),
        2,
        size=(COLUMN, 4.2),
        sharex=True,
        height_ratios=(2.8, 1),
    )
    estimates = {
        ESTIMATOR_NAMES[name].replace("Vmax", r"$V_\mathrm{max}$"): binned
        for name, binned in result.binned.items()
    }
    if isinstance(implied := getattr(selection, "luminosity_function", None), BinnedLF):
        # The mean over a merged bin, drawn at its centre, would lie far above the curve.
        is_narrow = implied.width < 2 * np.median(implied.width)
        narrow = replace(implied.estimate, value=implied.phi * is_narrow)
        estimates["Springel–White"] = replace(implied, estimate=narrow)
    grid = drawing.frame(top, result.binned.values(), scale, origin, overlays)
    label = f"{result.model.title}, density-free" if result.model else None
    drawing.draw_model(top, result.model, grid, scale, color=ink(), label=label)
    drawing.draw_bins(top, estimates, scale)
    drawing.draw_ratios(bottom, estimates, scale, result.model)
    for axes, over in [(top, None), (bottom, result.model)][: 2 if result.model else 1]:
        drawing.draw_model(
            axes,
            result.uniform,
            grid,
            scale,
            over=over,
            color=GREY,
            lw=0.8,
            label="Uniform density",
        )
        for end in filter(lambda end: len(grid) and grid[0] < end < grid[-1], result.complete):
            # The lower half of the top panel holds the legend.
            axes.axvline(
                scale.to_user(end), 0 if over else 0.55, color=GREY, linestyle=":", linewidth=0.8
            )
        drawing.draw_published(axes, result.references, overlays, grid, scale, over=over)
    vmax = result.binned["vmax"]
    limits = scale.density_to_user(vmax.upper_limit)
    top.plot(scale.to_user(vmax.centre), limits, "v", color=BLUE, markerfacecolor="none")
    top.legend(
        loc="lower left",
        title=f"{drawing.redshift_label(result.redshift)}; {result.evolution}",
        alignment="left",
    )
    bottom.set(xlabel=axis_labels.measure(scale, origin), ylabel=r"$\phi$ / fit")
    return figure


def slices_figure(result: LuminosityResult, origin: Origin) -> Figure:
    """Plot the 1/Vmax φ in redshift slices, above its ratio to a reference or to the fit."""
    name, baseline = drawing.baseline(result)
    groups = {"no correction for evolution": [each for each in result.slices if not each.corrected]}
    if corrected := [each for each in result.slices if each.corrected]:
        groups[f"corrected: {result.evolution}"] = corrected
    figure, columns = new_figure(
        f"The {drawing.function_name(result.scale)} by 1/Vmax in redshift slices (top), and its"
        f" ratio to the curve (bottom), which is"
        f" {next(iter(result.references), 'the density-free fit')}."
        " Bins that the flux limit cuts are narrowed.",
        2,
        len(groups),
        size=(PAGE if corrected else COLUMN, 4.2),
        sharex="col",
        height_ratios=(2, 1),
        squeeze=False,
    )
    for (title, slices), (top, bottom) in zip(groups.items(), columns.T, strict=True):
        grid = drawing.frame(top, [each.binned for each in slices], result.scale, origin)
        drawing.draw_model(top, baseline, grid, result.scale, color=ink(), label=name)
        drawing.draw_bins(top, drawing.by_redshift(slices), result.scale)
        drawing.draw_ratios(bottom, drawing.by_redshift(slices), result.scale, baseline)
        top.legend(loc="lower left", title=title, alignment="left")
        bottom.set(xlabel=axis_labels.measure(result.scale, origin), ylabel=r"$\phi$ / curve")
    return figure


def completeness_figure(result: LuminosityResult, origin: Origin) -> Figure:
    """Plot T_c and ⟨V/Vmax⟩ against the trial flux limit. `origin` is the whole survey's."""
    figure, (top, bottom) = new_figure(
        "Tests of completeness against a trial flux limit; the survey's own limit is at the right."
        " Rauzy's statistic (top) falls below the shaded ±3 if faint galaxies are missing, whatever"
        " the clustering. The mean V/Vmax (bottom) also responds to structure and to evolution.",
        2,
        size=(COLUMN, 3.4),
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
        xlabel=axis_labels.trial_limit(band, origin),
        ylabel=r"$\langle V / V_\mathrm{max} \rangle$",
    )
    bottom.xaxis.set_inverted(not band.is_magnitude)
    return figure
