"""The figure of density evolution."""

import numpy as np
from matplotlib.figure import Figure

from phistar.analyses.luminosity_results import EvolutionResult
from phistar.plots.style import BLUE, GREY, VERMILION, new_figure


def evolution_figure(result: EvolutionResult) -> Figure:
    figure, (left, right) = new_figure(
        "Left: the comoving density of galaxies of fixed luminosity, with Poisson errors, and the"
        " fitted (1 + z)^P. Right: P in each redshift range and cosmology.",
        columns=2,
        width_ratios=(1.5, 1),
    )
    rate = result.rows[0].P
    middle = (result.edges[1:] + result.edges[:-1]) / 2
    growth = (1 + middle) ** rate[0]
    left.errorbar(middle, growth * result.contrast, growth * result.contrast_error, fmt="o")
    label = rf"$(1 + z)^P$, $P = {rate[0]:.1f} \pm {np.fmax(*rate[1:]):.1f}$"
    left.plot(result.edges, (1 + result.edges) ** rate[0], color="black", label=label)
    left.set(xlabel="Redshift", ylabel="Density, relative to the fit at $z = 0$")
    left.margins(y=0.2)
    left.legend(loc="upper left")

    value, poisson, jackknife = np.transpose([row.P for row in result.rows])
    place = np.arange(len(value))
    right.axvline(0, color=GREY, linewidth=0.8)
    right.errorbar(value, place - 0.1, xerr=poisson, fmt="o", color=BLUE, label="Poisson")
    right.errorbar(value, place + 0.1, xerr=jackknife, fmt="s", color=VERMILION, label="jackknife")
    names = [
        rf"$z$ = {row.redshift[0]:g}–{row.redshift[1]:g}, $\Omega_m$ = {row.Om0:g}"
        for row in result.rows
    ]
    right.set_yticks(place, names, fontsize="small")
    right.set(xlabel="$P$", ylim=(len(value) - 0.5, -1.1))
    right.legend(loc="upper center", ncols=2, columnspacing=0.8, handletextpad=0.3)
    return figure
