"""The pieces from which every figure of a luminosity function is drawn."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import cycle
from typing import Any, cast

import numpy as np
from matplotlib.ticker import LogLocator, NullLocator

from phistar import axis_labels
from phistar.analyses.luminosity_function.results import LuminosityResult, SliceLF
from phistar.analyses.published import Overlays
from phistar.analyses.published_figure import draw_overlays
from phistar.arrays import Floats
from phistar.figures import GREY, ink, plain, styles, write_across
from phistar.luminosity.binned import BinnedLF
from phistar.models.base import Model
from phistar.results import Origin
from phistar.survey.scale import Scale

DASHES = ("--", ":", "-.")
POINTS = {"linestyle": "none", "elinewidth": 0.6, "markerfacecolor": "none", "markeredgewidth": 0.7}
# Bins with fewer galaxies than this do not set the limits of the ratio axis.
FEWEST_FOR_SCALE = 5
# Nor, of the φ axis, do those that errors of measurement have raised by more than this factor.
MOSTLY_SCATTER = 100


def draw_bins(
    axes: Any, estimates: dict[str, BinnedLF], scale: Scale, *, over: Model | None = None
) -> None:
    """Plot labelled binned `estimates` of φ, or their ratios to the bin averages of `over`.

    Ratios are offset sideways, so that they do not overlap. An error bar spans a factor exp(σ/φ)
    each way, which keeps that of a single galaxy finite on a logarithmic axis.
    """
    ratios = [np.ones(1)]
    for place, ((label, binned), style) in enumerate(
        zip(estimates.items(), styles(), strict=False)
    ):
        shown = binned.phi > 0
        x, width, phi = binned.centre[shown], binned.width[shown], binned.phi[shown]
        spread = np.exp(np.minimum(binned.error[shown] / phi, 5))
        if over is None:
            y = scale.density_to_user(phi)
        else:
            y = phi / np.maximum(over.bin_average(x - width / 2, x + width / 2), 1e-99)
            x = x + 0.45 * width * (place - (len(estimates) - 1) / 2) / len(estimates)
            ratios.append(y[binned.count[shown] >= FEWEST_FOR_SCALE])
        bars = y - y / spread, y * spread - y
        axes.errorbar(scale.to_user(x), y, bars, label=label, **POINTS, **style)
    if over is not None:
        _frame_ratios(axes, np.concatenate(ratios))


def draw_model(
    axes: Any,
    model: Model | None,
    x: Floats,
    scale: Scale,
    *,
    over: Model | None = None,
    **style: Any,
) -> None:
    """Plot a model's φ at `x`, in `log_luminosity`, or its ratio to the model `over`."""
    if model is None:
        return
    if over is None:
        values = scale.density_to_user(model(x))
    else:
        values = np.exp(np.minimum(model.ln_density(x) - over.ln_density(x), 50))
    axes.plot(scale.to_user(x), values, **style)


def draw_published(
    axes: Any,
    references: Mapping[str, Model],
    overlays: Overlays,
    x: Floats,
    scale: Scale,
    *,
    over: Model | None = None,
    colour: str = GREY,
) -> None:
    """Plot published models at `x`, in `log_luminosity`, and points; or their ratios to `over`."""
    for (label, model), dash in zip(references.items(), cycle(DASHES)):
        draw_model(axes, model, x, scale, over=over, color=colour, ls=dash, label=plain(label))

    def shown_as(at: Floats, phi: Floats) -> tuple[Floats, Floats]:
        y = phi / np.maximum(over(at), 1e-99) if over else scale.density_to_user(phi)
        return scale.to_user(at), y

    draw_overlays(axes, overlays, shown_as)


def frame(
    axes: Any,
    estimates: Iterable[BinnedLF],
    scale: Scale,
    origin: Origin,
    overlays: Overlays | None = None,
) -> Floats:
    """Fit a logarithmic φ axis to the filled bins and any `overlays`, bright end on the right.

    Returns a grid of `log_luminosity` across the axes, which is empty if no bin is filled.
    """
    filled = [(each.x, each.y) for each in (overlays or {}).values()]
    for each in estimates:
        shown = (each.phi > 0) & (
            True if each.eddington is None else each.eddington < MOSTLY_SCATTER
        )
        filled.append((each.centre[shown], each.phi[shown]))
    x, phi = (np.concatenate(values) for values in zip(*filled, strict=True))
    axes.set(yscale="log", ylabel=axis_labels.density(scale, origin))
    if not len(x):
        return x
    grid = np.linspace(x.min() - 0.25, x.max() + 0.45, 200)
    axes.set_xlim(*scale.to_user(grid[[0, -1]]))
    axes.set_ylim(scale.density_to_user(phi.min()) / 8, scale.density_to_user(phi.max()) * 5)
    return grid


def function_name(scale: Scale) -> str:
    """What φ is called in a caption."""
    if scale.name != "log_x":
        return "luminosity function"
    return "mass function" if scale.solar_masses else f"distribution of {scale.title or 'x'}"


def on_one_axis(origins: Mapping[str, Origin]) -> tuple[Origin, dict[str, str]]:
    """The origin for an axis that populations share, and their names for its legend.

    If their bands differ, the legend names these and the axis does not.
    """
    first = next(iter(origins.values()))
    if all(each.band == first.band for each in origins.values()):
        return first, {name: plain(name) for name in origins}
    names = {
        name: plain(name if each.band in (name, None) else f"{name} ({each.band})")
        for name, each in origins.items()
    }
    return replace(first, band=None), names


def by_redshift(slices: Iterable[SliceLF]) -> dict[str, BinnedLF]:
    """The slices' binned luminosity functions, keyed by their legend labels."""
    return {redshift_label(each.redshift): each.binned for each in slices}


def by_measure[Result](populations: Mapping[str, Result]) -> list[dict[str, Result]]:
    """The `populations` in groups that can share an axis, by the label of each one's `scale`."""
    groups: dict[str, dict[str, Result]] = {}
    for name, each in populations.items():
        groups.setdefault(cast("Any", each).scale.label, {})[name] = each
    return list(groups.values())


def baseline(result: LuminosityResult) -> tuple[str, Model | None]:
    """The label and model that slices are divided by: the first reference, or else the fit."""
    label, model = next(iter(result.references.items()), ("the density-free fit", result.model))
    return plain(label), model


def fit_label(model: Model) -> str:
    """A fit's name in a legend."""
    return f"{model.title[0].upper()}{model.title[1:]} fit"


def draw_ratios(
    axes: Any, estimates: dict[str, BinnedLF], scale: Scale, over: Model | None
) -> None:
    """Plot the binned `estimates` over a model, or say that there is none."""
    if over:
        draw_bins(axes, estimates, scale, over=over)
    else:
        write_across(axes, "There is no fit to divide by.")


def redshift_label(bounds: tuple[float, float]) -> str:
    """A redshift range as mathtext, for a legend."""
    return f"{bounds[0]:.3g} < $z$ ≤ {bounds[1]:.3g}"


def _frame_ratios(axes: Any, ratios: Floats) -> None:
    low, high = np.clip([ratios.min() / 1.6, ratios.max() * 1.6], [1e-5, 2.3], [0.43, 1e5])
    axes.axhline(1, color=ink(), linewidth=0.8)
    axes.set(yscale="log", ylim=(low, high))
    axes.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5) if high / low < 100 else (1,)))
    axes.yaxis.set_major_formatter("{x:g}")
    axes.yaxis.set_minor_locator(NullLocator())
