"""Figures 1 and 6 to 8 of Andreani et al. (2014)."""

from collections.abc import Mapping

import numpy as np
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from phistar import axis_labels
from phistar.analyses.bivariate.figures import draw_galaxies, draw_gaussianised_model, rows_where
from phistar.arrays import Flags
from phistar.figures import VERMILION, Columns, ink, new_figure, paper
from phistar.results import Measurement, Origin, ResultTable


def _types() -> dict[str, tuple[str, str, str]]:
    """The colour, marker and line of each type."""
    return {"late": (VERMILION, "o", "-"), "early": (ink(), "s", "--")}


def k_band_figure(table: ResultTable, origin: Origin) -> Figure:
    """Plot the `table` of `k_band_lf`, with the 2MASS fits as published and rescaled (Fig. 1)."""
    figure, panels = new_figure(
        "The K-band luminosity function from counts in the survey's volume (the paper's Fig. 1), "
        "with the Schechter "
        "fits of Kochanek et al. (2001) as published (left) and rescaled to the counts (right). "
        "Open symbols are bins that the K cut leaves incomplete.",
        columns=2,
        sharey=True,
    )
    for axes, curve in zip(panels, ("kochanek", "kochanek_rescaled"), strict=True):
        for kind, (colour, marker, line) in _types().items():
            lf = rows_where(table.columns, type=kind)
            factor = "" if curve == "kochanek" else f" × {lf[curve][0] / lf['kochanek'][0]:.1f}"
            axes.plot(lf["M_K"], lf[curve], line, color=colour, label=f"2MASS {kind}{factor}")
            for complete in (True, False):
                shown = (lf["count"] > 0) & (lf["complete"] == complete)
                axes.errorbar(
                    *(lf[name][shown] for name in ("M_K", "phi", "phi_error")),
                    fmt=marker,
                    color=colour,
                    mfc=colour if complete else paper(),
                    lw=0.8,
                    label=f"HRS {kind}" if complete else None,
                )
        axes.set_xlabel(axis_labels.magnitude("$M_K$", origin))
        axes.set(xlim=(-18.5, -26.5), yscale="log", ylim=(3e-5, 0.15))
        axes.legend(loc="upper right", ncols=2)
    panels[0].set_ylabel(axis_labels.with_unit(r"$\phi$", origin, mpc=-3, per="mag"))
    return figure


def gaussianised_figure(
    bands: Mapping[int, tuple[Mapping[str, ResultTable], Measurement]], early: Flags
) -> Figure:
    """Plot the normal scores of K against each SPIRE band, by galaxy type (Figs. 6 to 8).

    `bands` holds the whole sample's bivariate tables and ρ, by wavelength in µm. `early` flags the
    early types among the catalogue's rows.
    """
    figure, panels = new_figure(
        "The whole sample, Gaussianised with one marginal in each band (the paper's Figs. 6 to 8). "
        "Triangles are upper limits, and the contours are the fitted copula's. The early types "
        "lie apart from the late types, so no one Gaussian describes both.",
        columns=len(bands),
    )
    for axes, (band, (tables, rho)) in zip(panels, bands.items(), strict=True):
        data: Columns = tables["gaussianised"].columns
        draw_gaussianised_model(axes, tables["density"].columns, data, rho)
        kinds = np.where(early[data["row"]], "early", "late")
        for kind, (colour, *_) in _types().items():
            part = rows_where({**data, "type": kinds}, type=kind)
            draw_galaxies(axes, part["z_x"], part["z_y"], part, colour=colour)
        axes.set(xlabel="Normal score of K luminosity", ylabel=f"Normal score of {band} µm νLν")
    keys = [Line2D([], [], ls="", marker="+", color=colour) for colour, *_ in _types().values()]
    figure.legend(keys, [f"{kind} types" for kind in _types()], loc="outside lower center", ncols=2)
    return figure
