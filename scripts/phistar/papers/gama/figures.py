"""Figures of GAMA's photometry and completeness (Loveday et al. 2015, Figs 1 to 3)."""

from itertools import cycle
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from phistar.figures import BLUE, GREEN, VERMILION, ink, new_figure, plain
from phistar.results import ResultTable


def magnitude_differences_figure(table: ResultTable) -> Figure:
    """Plot the histograms of r_Petro − r_Sérsic in a `magnitude_differences` table (Fig. 1)."""
    caption = (
        "Petrosian less Sérsic magnitudes. A bright star nearby makes the Sérsic flux too high; "
        "such targets are left out, as are those whose magnitudes differ by more than 2."
    )
    figure, axes = new_figure(caption)
    _draw_histograms(axes, table)
    axes.set(xlabel=r"$r_{\rm Petro} - r_{\rm S\acute{e}rsic}$ [mag]", ylabel="Targets")
    return figure


def redshift_success_figure(table: ResultTable) -> Figure:
    """Plot redshift success against fibre magnitude from a `success_curve` table (Fig. 2)."""
    figure, axes = new_figure(
        "The fraction of targets with a reliable redshift against fibre magnitude, and its fit."
    )
    bins = table.arrays
    centre, filled = (bins["min"] + bins["max"]) / 2, bins["targets"] > 0
    targets, fraction = bins["targets"][filled], bins["redshifts"][filled] / bins["targets"][filled]
    # Wilson's 1σ interval, which stays within 0 to 1.
    middle = (fraction * targets + 0.5) / (targets + 1)
    half = np.sqrt(fraction * (1 - fraction) * targets + 0.25) / (targets + 1)
    axes.vlines(centre[filled], middle - half, middle + half, color=ink(), linewidth=0.8)
    axes.plot(centre[filled], fraction, "o", color=ink(), label="Targets")
    fitted = ", ".join(f"${name}$ = {table.notes[name]:.2f}" for name in "abc")
    axes.plot(centre[filled], bins["fit"][filled], color=BLUE, label=f"Fit: {fitted}")
    axes.set(xlabel=r"$r_{\rm fibre}$ [mag]", ylabel="Redshift success $C_z$", ylim=(0, 1.05))
    axes.legend(loc="lower left")
    return figure


def weights_figure(table: ResultTable) -> Figure:
    """Plot the histograms of completeness weights in a `weights` table (Fig. 3)."""
    figure, axes = new_figure(
        "The distribution of the galaxies' completeness weights, before and after the cap."
    )
    _draw_histograms(axes, table)
    bins = table.arrays
    heaviest = bins["max"][bins["uncapped"] > 0].max()
    axes.set(xscale="log", xlim=(1, max(10, 1.2 * heaviest)))
    axes.set(xlabel=r"$W = 1 / (C_{\rm im} C_z)$", ylabel="Galaxies")
    return figure


def _draw_histograms(axes: Any, table: ResultTable) -> None:
    counts = table.arrays
    edges = np.append(counts.pop("min"), counts.pop("max")[-1])
    looks = cycle(((ink(), "-"), (GREEN, ":"), (BLUE, "--"), (VERMILION, "-.")))
    for (name, count), (colour, line) in zip(counts.items(), looks, strict=False):
        axes.stairs(count, edges, color=colour, linestyle=line, label=plain(name))
    axes.set(yscale="log", xlim=edges[[0, -1]])
    axes.set_ylim(bottom=0.7)
    axes.legend(loc="upper right")
