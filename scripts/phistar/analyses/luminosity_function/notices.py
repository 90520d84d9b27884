"""What is suspicious in a luminosity function: a gradual loss, estimators at odds, a poor fit."""

import numpy as np

from phistar.analyses.luminosity_function.results import Completeness
from phistar.errors import FitError, notify
from phistar.luminosity.goodness import Goodness
from phistar.luminosity.parametric import ParametricFit
from phistar.models.standard import StandardModel

# T_c is a unit normal. A loss makes it negative, so the other sign must be clearer.
LOWEST_T_C, HIGHEST_T_C = -3, 4
# Cosmic variance has a long tail.
DISAGREEMENT = 4.5
POOR_FIT, UNLIKELY = 3, 1e-5
# The bias of a maximum likelihood, in errors, falls as 1/√N: from 0.4 at 60 to under a third here.
FEW_GALAXIES = 100


def notice_incompleteness(completeness: Completeness) -> None:
    """Give notice of a T_c that a complete sample would not have."""
    t_c = completeness.t_c
    if not isinstance(t_c, FitError) and (t_c[0] < LOWEST_T_C or t_c[0] > HIGHEST_T_C):
        band, limits = completeness.band, completeness.log_flux
        sound = limits[np.abs(t_c) < 2]
        remedy = (
            f"a limit of {band.apparent(sound[0])}, where T_c is normal"
            if len(sound)
            else "a brighter limit"
        )
        notify(
            "completeness",
            f"T_c is {t_c[0]:.1f}, where a complete sample gives 0 ± 1: there are too "
            f"{'few' if t_c[0] < 0 else 'many'} galaxies near the flux limit. They may be "
            f"{'lost' if t_c[0] < 0 else 'spurious'} there, or the K-correction or "
            f"`evolution.Q` may be wrong. Try {remedy}, or fit Q with `jswml`",
        )


def notice_disagreement(fit: ParametricFit, uniform: ParametricFit) -> None:
    """Give notice if the shapes of a density-free `fit` and a `uniform` one are far apart."""
    shape = slice(isinstance(fit.model, StandardModel), None)
    error = np.fmax(fit.uncertainty.error, uniform.uncertainty.error)[shape]
    apart = np.abs(fit.model.vector - uniform.model.vector)[shape] / np.where(
        error > 0, error, np.inf
    )
    if apart.max() > DISAGREEMENT:
        notify(
            "estimators_disagree",
            f"The shapes of the density-free and the Poisson fit differ by {apart.max():.0f} "
            "errors, so the density changes with redshift by more than clustering explains, "
            "and 1/Vmax is biased. That may be evolution, or redshifts that are lost. Compare "
            "the slices, and try `evolving`, `density_evolution` or `jswml`",
        )


def notice_poor_fit(fit: ParametricFit, goodness: Goodness) -> None:
    """Give notice if the `goodness` of a `fit` is far beyond chance."""
    chi_square, freedom, p_value = goodness
    if chi_square > POOR_FIT * freedom and p_value < UNLIKELY:
        notify(
            "poor_fit",
            f"The {fit.model.title} function misses the galaxies, with χ² = {chi_square:.0f} for "
            f"{freedom} degrees of freedom. Its parameters then depend on the range, and their "
            "errors are too small. Try `compare: true`, a narrower `range`, or the binned values",
        )


def notice_small_sample(fit: ParametricFit) -> None:
    """Give notice if a `fit` has too few galaxies for its maximum and its errors to be trusted."""
    if fit.count < FEW_GALAXIES:
        notify(
            "small_sample",
            f"With only {fit.count} galaxies the likelihood is skewed, so the best fit can be "
            "biased by a third of its error or more. Quote the medians and intervals that "
            "`posterior: true` gives",
        )
