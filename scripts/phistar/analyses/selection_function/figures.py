"""Figures of the selection function and of the redshift distribution."""

from collections.abc import Iterator
from itertools import cycle
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from phistar import axis_labels
from phistar.analyses.luminosity_function.drawing import DASHES
from phistar.analyses.selection_function.analysis import SelectionCurve, SelectionResult
from phistar.figures import BLUE, GREY, ink, new_figure, plain
from phistar.results import Origin


def selection_figure(result: SelectionResult, origin: Origin) -> Figure:
    """Plot d ln S / d ln z and S(z) in Mpc⁻³: stepwise, fitted and published."""
    figure, (left, right) = new_figure(
        "The stepwise selection function (Springel & White 1998): its logarithmic slope in each"
        " bin (left), and the mean density of galaxies above the faint limit (right), with a double"
        " power law fitted to the slopes.",
        columns=2,
        sharex=True,
    )
    edges = result.edges
    middle = np.sqrt(edges[1:] * edges[:-1])
    widths = middle - edges[:-1], edges[1:] - middle
    left.errorbar(middle, result.slope.value, result.slope.error, widths, "o", elinewidth=0.7, ms=2)
    density, spread = np.exp([result.ln_density.value, result.ln_density.error])
    right.plot(edges, density, color=BLUE, label="stepwise")
    right.fill_between(edges, density / spread, density * spread, alpha=0.3)
    for axes in (left, right):
        axes.set(xscale="log", xlabel="Redshift", xlim=(edges[0], edges[-1]))
    right.set(yscale="log", ylabel=axis_labels.with_unit("$S(z)$", origin, mpc=-3))
    left.set(ylabel=r"$\mathrm{d} \ln S \, / \, \mathrm{d} \ln z$")
    for curve, style in _curves(result):
        left.plot(result.grid, curve.slope, **style)
        right.plot(result.grid, curve.density, **style)
    right.legend(loc="lower left")
    return figure


def redshifts_figure(result: SelectionResult) -> Figure:
    """Plot the observed dN/dz, and that which each smooth selection function predicts."""
    figure, axes = new_figure(
        "The redshift distribution, and what the smooth selection function predicts for it."
    )
    for label, counts in result.counts.items():
        axes.stairs(counts, result.redshift_edges, label=label)
    for curve, style in _curves(result):
        axes.plot(result.grid, curve.counts, **style)
    axes.set(xlabel="Redshift", ylabel=r"$\mathrm{d}N / \mathrm{d}z$", ylim=0)
    axes.ticklabel_format(axis="y", useMathText=True, scilimits=(-3, 4))
    axes.set_xlim(0, result.redshift_edges[-1])
    axes.legend()
    return figure


def _curves(result: SelectionResult) -> Iterator[tuple[SelectionCurve, dict[str, Any]]]:
    yield result.fit, {"color": ink(), "linewidth": 1, "label": "double power law"}
    for (label, curve), dash in zip(result.references.items(), cycle(DASHES)):
        yield curve, {"color": GREY, "linestyle": dash, "label": plain(label)}
