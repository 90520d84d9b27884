"""Plots of estimates, posteriors, pair counts and correlation functions."""

from typing import Any

import numpy as np

from phistar.arrays import Floats
from phistar.clustering.correlation import Correlation
from phistar.clustering.counting.pair_counts import PairCounts
from phistar.clustering.power_law import PowerLawFit
from phistar.errors import PhistarError, require_known
from phistar.figures import plain
from phistar.models.forms import SYMBOLS
from phistar.notebook.canvas import DOTS, Canvas, draw
from phistar.notebook.estimate_views import by_quantity, centres, sample_labels
from phistar.notebook.view import pretty, symbol
from phistar.statistics.estimate import Estimate, Labels
from phistar.statistics.sampling import Samples

SEPARATIONS = {"rp": "$r_p$ [Mpc]", "s": "$s$ [Mpc]", "theta": r"$\theta$ [deg]"}
FUNCTIONS = {"wp": "$w_p$ [Mpc]", "xi": r"$\xi(s)$", "w": r"$w(\theta)$"}
HISTOGRAM_BINS = 40


def _axis_label(name: str, unit: str) -> str:
    shown = f"${SYMBOLS[name]}$" if name in SYMBOLS else plain(symbol(name))
    return shown + f" [{pretty(unit)}]" * bool(unit)


def _frame_separations(canvas: Canvas, axis: str, y_label: str) -> None:
    canvas.log_x()
    canvas.label(SEPARATIONS[axis], y_label)


@draw.register
def _estimate(estimate: Estimate, canvas: Canvas) -> None:
    labels = estimate.labels
    if labels and labels.bins:
        _function(estimate, labels, *labels.bins, canvas)
        return
    places: Any = np.arange(len(estimate.value))
    if labels:
        places = [_axis_label(*each) for each in labels.units.items()]
    canvas.points(places, estimate.value, estimate.error, labels.title if labels else "Estimate")
    canvas.label("parameter" if labels else "index", "value")


def _function(estimate: Estimate, labels: Labels, axis: str, edges: Floats, canvas: Canvas) -> None:
    x = centres(axis, edges)
    for name, part in by_quantity(estimate, labels).items():
        if name in FUNCTIONS:
            canvas.log_points(x, part.value, part.error, "Measured")
            _frame_separations(canvas, axis, FUNCTIONS[name])
        else:  # multipoles change sign
            canvas.points(x, x**2 * part.value, x**2 * part.error, f"ℓ = {name[3:]}")
            canvas.label(SEPARATIONS[axis], r"$s^2 \xi_\ell(s)$ [Mpc$^2$]")


@draw.register
def _correlation(counts: Correlation, canvas: Canvas) -> None:
    """w_p(r_p), ξ(s) or w(θ), with jackknife errors if there are regions."""
    is_projected = not counts.rr.bins.is_spherical
    if len(counts.dd.found.inside) == len(counts.rr.found.inside) > 1:
        estimate = counts.wp_over_regions() if is_projected else counts.xi_over_regions()
    else:
        estimate = Estimate(counts.wp() if is_projected else counts.xi_over_mu())
    draw(estimate.labelled(counts.labels), canvas)


@draw.register
def _pair_counts(counts: PairCounts, canvas: Canvas) -> None:
    axis, edges = next(iter(counts.bins.edges.items()))
    pairs = counts.total.reshape(len(edges) - 1, -1).sum(axis=1)
    canvas.line(centres(axis, edges), pairs, "Pairs", marker="o")
    canvas.axes.set_yscale("log", nonpositive="mask")
    _frame_separations(canvas, axis, "weighted pairs in each bin")


@draw.register(PowerLawFit)
def _power_law(fit: Any, canvas: Canvas) -> None:
    """The w_p that the survey would measure for the power law, which is what was fitted."""
    canvas.line(fit.window.rp, fit.window.wp(fit.r0, fit.gamma), "Power-law fit")
    canvas.axes.set_yscale("log", nonpositive="mask")
    _frame_separations(canvas, "rp", FUNCTIONS["wp"])


@draw.register
def _samples(samples: Samples, canvas: Canvas) -> None:
    """The samples in two `parameters`, by default the first; or the histogram of one."""
    chosen = canvas.style.pop("parameters", samples.names[:2])
    names = [chosen] if isinstance(chosen, str) else list(chosen)
    if len(names) not in (1, 2):
        raise PhistarError("a plot shows one or two `parameters`")
    require_known("free parameter called", samples.names, *names)
    units = sample_labels(samples).units
    x_label, *y_label = (_axis_label(name, units[name]) for name in names)
    if y_label:
        canvas.line(samples[names[0]], samples[names[1]], "Posterior", **DOTS)
    else:
        density, edges = np.histogram(samples[names[0]], HISTOGRAM_BINS, density=True)
        canvas.line(edges, np.append(density, density[-1]), "Posterior", drawstyle="steps-post")
    canvas.axes.locator_params(axis="x", nbins=5)
    canvas.label(x_label, y_label[0] if y_label else "probability density")
