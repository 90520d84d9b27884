"""Figures of the multipoles of ξ(s, μ), and of the angular correlation function."""

import numpy as np
from matplotlib.figure import Figure

from phistar import axis_labels
from phistar.analyses.clustering.figures import separation_axis
from phistar.analyses.published import Overlays
from phistar.analyses.published_figure import draw_overlays, overlay_caption
from phistar.figures import BLUE, GREY, new_figure, paper, plain, styles
from phistar.results import Origin, ResultTable

MOST_IN_LEGEND = 12


def multipoles_figure(table: ResultTable, origin: Origin) -> Figure:
    """Plot s² ξ_ℓ against s in Mpc, from the table `multipoles`, with a panel for each order."""
    columns = table.arrays
    names = list(dict.fromkeys(columns["sample"]))
    figure, panels = new_figure(
        "The monopole, quadrupole and hexadecapole of the redshift-space correlation function, "
        "times s², with errors from resampled regions."
        + f" Only the first {MOST_IN_LEGEND} samples are drawn."
        * (len(names) > MOST_IN_LEGEND),
        columns=3,
    )
    s = np.sqrt(columns["s_min"] * columns["s_max"])
    is_linear = np.allclose(np.ptp(columns["s_max"] - columns["s_min"]), 0)
    for order, axes in zip((0, 2, 4), panels, strict=True):
        for name, style in zip(names[:MOST_IN_LEGEND], styles(), strict=False):
            rows = columns["sample"] == name
            value, error = (s**2 * columns[f"xi_{order}{end}"] for end in ("", "_error"))
            axes.errorbar(s[rows], value[rows], error[rows], lw=0.8, label=plain(name), **style)
        axes.axhline(0, color=GREY, lw=0.6, zorder=0)
        axes.set_xlabel(axis_labels.with_unit("$s$", origin, mpc=1))
        axes.set_ylabel(axis_labels.with_unit(rf"$s^2 \xi_{order}$", origin, mpc=2))
        if not is_linear:
            separation_axis(axes)
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=6)
    return figure


def angular_figure(table: ResultTable, overlays: Overlays | None = None) -> Figure:
    """Plot w against θ in degrees, with any published `overlays`."""
    columns = table.arrays
    figure, axes = new_figure(
        "The angular correlation function, with errors from resampled regions. Open points are "
        "negative, and show −w." + overlay_caption(overlays or {})
    )
    theta, w = np.sqrt(columns["theta_min"] * columns["theta_max"]), columns["w"]
    for rows, face in ((w > 0, BLUE), (w < 0, paper())):
        points = theta[rows], np.abs(w[rows]), columns["w_error"][rows]
        axes.errorbar(*points, fmt="o", color=BLUE, mfc=face, lw=0.8)
    if overlays:
        draw_overlays(axes, overlays)
        axes.legend(loc="upper right")
    axes.set(xlabel=r"$\theta$ [deg]", ylabel=r"$w(\theta)$", yscale="log")
    separation_axis(axes)
    return figure
