"""The figure of density evolution."""

import numpy as np
from matplotlib.figure import Figure

from phistar.analyses.density_evolution.analysis import EvolutionResult
from phistar.figures import BLUE, GREY, VERMILION, ink, new_figure
from phistar.survey.evolution import DensityEvolution


def evolution_figure(result: EvolutionResult) -> Figure:
    """Plot comoving density against redshift with its fit, and P in each range and cosmology."""
    figure, (left, right) = new_figure(
        "Left: the comoving density of galaxies of fixed luminosity, with Poisson errors, and the"
        " fitted power P of 1 + z. Right: P in each redshift range and cosmology.",
        columns=2,
        width_ratios=(1.5, 1),
    )
    rate, error = result.rows[0].P.value[0], result.rows[0].P.error[0]
    middle = (result.edges[1:] + result.edges[:-1]) / 2
    evolution = DensityEvolution(rate)
    growth = evolution(middle)
    left.errorbar(middle, growth * result.contrast, growth * result.contrast_error, fmt="o")
    label = rf"$(1 + z)^P$, $P = {rate:.1f} \pm {error:.1f}$"
    left.plot(result.edges, evolution(result.edges), color=ink(), label=label)
    left.set(xlabel="Redshift", ylabel="Density, relative to the fit at $z = 0$")
    left.margins(y=0.2)
    left.legend(loc="upper left")

    fits = [row.P for row in result.rows]
    value = [fit.value[0] for fit in fits]
    poisson, total = np.hstack([(fit.error_from("poisson"), fit.error) for fit in fits])
    place = np.arange(len(value))
    right.axvline(0, color=GREY, linewidth=0.8)
    right.errorbar(value, place - 0.1, xerr=poisson, fmt="o", color=BLUE, label="Poisson")
    right.errorbar(
        value, place + 0.1, xerr=total, fmt="s", color=VERMILION, label="with clustering"
    )
    names = [
        rf"$z$ = {row.redshift[0]:g}–{row.redshift[1]:g}, $\Omega_m$ = {row.Om0:g}"
        for row in result.rows
    ]
    right.set_yticks(place, names, fontsize="small")
    right.set(xlabel="Density evolution $P$", ylim=(len(value) - 0.5, -1.1))
    right.legend(loc="upper center", ncols=2, columnspacing=0.8, handletextpad=0.3)
    return figure
