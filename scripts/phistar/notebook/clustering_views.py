"""How points, pair counts and correlation functions print and tabulate."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from phistar.arrays import Floats
from phistar.clustering.correlation import Correlation
from phistar.clustering.counting.bins import AXES, Bins
from phistar.clustering.counting.pair_counts import PairCounts
from phistar.clustering.counting.points import Points
from phistar.clustering.power_law import PowerLawFit
from phistar.clustering.randoms import Tracers
from phistar.clustering.separations import Separations
from phistar.clustering.window import Window
from phistar.notebook.estimate_views import bin_columns
from phistar.notebook.view import (
    View,
    chi_square_line,
    error_line,
    number,
    parameter_view,
    span,
    symbol,
    view,
)
from phistar.results import ResultTable


def _bin_lines(counts: PairCounts) -> list[str]:
    lines = [
        f"{len(edges) - 1} bins of {symbol(axis)}, from {span(edges)} {AXES[axis][0] or ''}".strip()
        for axis, edges in counts.bins.edges.items()
    ]
    regions = len(counts.found.inside)
    return lines + [f"{regions} regions"] * (regions > 1)


def _by_bin(title: str, bins: Bins, values: Mapping[str, Floats]) -> ResultTable:
    """A row for each bin of one or two axes."""
    columns: dict[str, Floats] = {}
    units: dict[str, str] = {}
    for (axis, edges), index in zip(bins.edges.items(), np.indices(bins.shape), strict=True):
        own, own_units = bin_columns(axis, edges)
        columns |= {name: each[index.ravel()] for name, each in own.items()}
        units |= own_units
    return ResultTable(
        title, columns | {name: each.ravel() for name, each in values.items()}, units
    )


@view.register
def _points(points: Points) -> View:
    lines = [f"distances: {span(points.position[:, 3])} Mpc"] * points.has_distances
    if np.any(points.weight != 1):
        lines.append(f"weights: {span(points.weight)}")
    if points.region is not None:
        lines.append(f"{points.region.max(initial=-1) + 1} regions")
    return View(f"{len(points):,} points", lines, simulated=points.simulated)


@view.register
def _tracers(tracers: Tracers) -> View:
    return View(f"{len(tracers.ra):,} tracers", [f"distances: {span(tracers.distance)} Mpc"])


@view.register
def _pair_counts(counts: PairCounts) -> View:
    values = {"pairs": counts.total, "normalised": counts.normalised}
    title = f"Pair counts, of total weight {number(counts.total.sum())}"
    return View(title, _bin_lines(counts), lambda: _by_bin("Pair counts", counts.bins, values))


@view.register
def _correlation(counts: Correlation) -> View:
    totals = {name: each for name, each in counts.totals.items() if counts.rd or name != "RD"}
    line = ", ".join(f"{name} = {number(each.sum())}" for name, each in totals.items())
    title = f"Pair counts of {'a cross' if counts.rd else 'an auto'}-correlation"

    def table() -> ResultTable:
        return _by_bin(title, counts.rr.bins, totals | {"xi": counts.xi()})

    return View(title, [*_bin_lines(counts.rr), line], table, counts.simulated)


@view.register(PowerLawFit)
def _power_law(fit: Any) -> View:
    return parameter_view(
        "Power law ξ = (r / r0)^−γ, fitted to w_p",
        {"r0": "Mpc", "gamma": ""},
        fit.parameters,
        chi_square_line(fit.chi_square, fit.degrees_of_freedom),
        error_line(fit.parameters),
        simulated=fit.simulated,
    )


@view.register
def _window(window: Window) -> View:
    rp = span(np.append(window.rp_min, window.rp_max))
    modelled = {"the integral constraint": window.separations, "infall": window.infall}
    lines = [f"with {words}" for words, given in modelled.items() if given]
    title = f"Window of {len(window.rp)} bins: r_p from {rp} Mpc, π to {number(window.pi_max)} Mpc"
    return View(title, lines)


@view.register
def _separations(separations: Separations) -> View:
    return View("The distribution of a survey's pair separations")
