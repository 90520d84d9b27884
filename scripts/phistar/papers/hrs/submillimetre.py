"""The HRS's functions at 250, 350 and 500 µm, derived through K."""

from collections.abc import Mapping

import numpy as np
from matplotlib.figure import Figure

from phistar import axis_labels
from phistar.analyses.bivariate.figures import rows_where
from phistar.analyses.bivariate.per_volume_figure import draw_function, function_of_y
from phistar.figures import new_figure, styles
from phistar.results import Measurement, Origin, ResultTable, stacked

Bands = Mapping[int, Mapping[str, ResultTable]]
"""The late types' tables from `per_volume`, by wavelength in µm."""


def submillimetre_table(bands: Bands, overdensity: Measurement) -> ResultTable:
    """The three functions, also divided by the late types' `overdensity` in K."""
    parts = []
    for band, tables in bands.items():
        table = tables["functions"]
        rows = rows_where(table.arrays, **function_of_y(table.notes["log_x_range"]))
        kept = {name: each for name, each in rows.items() if name != "axis"}
        in_field = rows["model"] / overdensity.value
        parts.append({"band": np.full(len(in_field), band), **kept, "model_in_field": in_field})
    return ResultTable(
        "The late types' functions of log10 nu L_nu from low to high, integrated over log10 L_K "
        f"from log_x_low to log_x_high. {_virgo(overdensity)} model_in_field is divided by "
        "that overdensity.",
        stacked(parts),
        {**table.units, "model_in_field": table.units["model"], "band": "um"},
    )


def submillimetre_figure(bands: Bands, overdensity: Measurement, origin: Origin) -> Figure:
    """Plot the three functions, with a second axis for the density of the field."""
    low, high = x_range = next(iter(bands.values()))["functions"].notes["log_x_range"]
    figure, axes = new_figure(
        "The late types' submillimetre functions, from ψ integrated over log₁₀ K luminosity from "
        f"{low:.3g} to {high:.3g}: the model with its 1σ band, and sums of 1/V. "
        f"{_virgo(overdensity)} The right-hand axis is divided by the overdensity."
    )
    for (band, tables), style in zip(bands.items(), styles(), strict=False):
        points, curves = tables["functions"].arrays, tables["curves"].arrays
        draw_function(axes, points, curves, function_of_y(x_range), label=f"{band} µm", **style)
    axes.set(xlabel=axis_labels.log_quantity("νLν", "L☉", origin), yscale="log", ylim=(3e-4, 0.3))
    axes.set_ylabel(axis_labels.with_unit(r"$\phi$", origin, mpc=-3, per="dex"))
    axes.legend(ncols=3, loc="upper center", columnspacing=0.8)
    axes.tick_params(right=False, which="both")
    field = axes.secondary_yaxis(
        "right", (lambda phi: phi / overdensity.value, lambda phi: phi * overdensity.value)
    )
    field.set_ylabel(rf"$\phi$ / {overdensity.value:.1f}")
    return figure


def _virgo(overdensity: Measurement) -> str:
    return (
        "The HRS holds the Virgo cluster, and has "
        f"{overdensity.value:.1f} ± {overdensity.error:.1f} times the K-band density of Kochanek "
        "et al. (2001). Errors leave out cosmic variance."
    )
