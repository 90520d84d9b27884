"""The pieces from which every figure of a luminosity function is drawn."""

from collections.abc import Iterable
from itertools import cycle
from typing import Any

import numpy as np

from phistar.analyses.luminosity_results import LuminosityResult, SliceLF
from phistar.arrays import Floats
from phistar.luminosity.binned import BinnedLF
from phistar.luminosity.models import Model
from phistar.plots.style import COLOURS, GREY, MARKERS, plain
from phistar.survey.scale import Scale

DASHES = ("--", ":", "-.")


def styles() -> Iterable[dict[str, str]]:
    """Colours paired with markers, without end."""
    return cycle({"color": c, "marker": m} for c, m in zip(COLOURS, MARKERS, strict=True))


def draw_bins(
    axes: Any,
    binned: BinnedLF,
    scale: Scale,
    *,
    over: Model | None = None,
    nudge: float = 0.0,
    **style: Any,
) -> None:
    """φ with its errors, or φ over a model's mean in each bin. `nudge` is in bin widths."""
    shown = binned.phi > 0
    if over is None:
        factor = np.full(shown.sum(), scale.density_to_user(1.0))
    else:
        factor = 1 / np.maximum(over.bin_average(binned.lower[shown], binned.upper[shown]), 1e-99)
    x = scale.to_user(binned.centre + nudge * binned.width)[shown]
    phi, error = binned.phi[shown] * factor, binned.larger_error[shown] * factor
    axes.errorbar(x, phi, error, linestyle="none", elinewidth=0.7, markersize=3.2, **style)


def draw_model(
    axes: Any, model: Model, x: Floats, scale: Scale, *, over: Model | None = None, **style: Any
) -> None:
    if over is None:
        values = scale.density_to_user(model(x))
    else:
        values = np.exp(np.minimum(model.ln_density(x) - over.ln_density(x), 50))
    axes.plot(scale.to_user(x), values, **style)


def draw_references(
    axes: Any, result: LuminosityResult, x: Floats, *, over: Model | None = None
) -> None:
    for (label, model), dash in zip(result.references.items(), cycle(DASHES)):
        draw_model(axes, model, x, result.scale, over=over, color=GREY, ls=dash, label=plain(label))


def frame(axes: Any, estimates: Iterable[BinnedLF], scale: Scale) -> Floats:
    """Fit logarithmic axes to the filled bins, bright to the right; returns a grid across them."""
    filled = [(each.centre[each.phi > 0], each.phi[each.phi > 0]) for each in estimates]
    x, phi = (np.concatenate(values) for values in zip(*filled, strict=True))
    axes.set(yscale="log", ylabel=scale.density_label)
    if not len(x):
        return x
    grid = np.linspace(x.min() - 0.3, x.max() + 0.4, 200)
    axes.set_xlim(*scale.to_user(grid[[0, -1]]))
    axes.set_ylim(scale.density_to_user(phi.min()) / 8, scale.density_to_user(phi.max()) * 5)
    return grid


def frame_ratio(axes: Any, scale: Scale, label: str, ticks: tuple[float, ...]) -> None:
    """Logarithmic axes for ratios, a little wider than their ticks."""
    axes.axhline(1, color="black", linewidth=0.8)
    axes.set(yscale="log", ylim=(ticks[0] / 1.5, ticks[-1] * 1.5), xlabel=scale.label, ylabel=label)
    axes.set_yticks(ticks, [f"{tick:g}" for tick in ticks])
    axes.set_yticks([], minor=True)


def draw_slices(
    axes: Any, slices: list[SliceLF], scale: Scale, *, over: Model | None = None
) -> None:
    for place, (each, style) in enumerate(zip(slices, styles(), strict=False)):
        nudge = 0.3 * (place - (len(slices) - 1) / 2) / len(slices)
        label = redshift_label(each.redshift)
        draw_bins(axes, each.binned, scale, over=over, nudge=nudge, label=label, **style)


def baseline(result: LuminosityResult) -> tuple[str, Model]:
    """What slices are divided by: the first reference, or else the sample's own fit."""
    label, model = next(iter(result.references.items()), ("the STY fit", result.model))
    return plain(label), model


def redshift_label(bounds: tuple[float, float]) -> str:
    return rf"${bounds[0]:g} < z \leq {bounds[1]:g}$"
