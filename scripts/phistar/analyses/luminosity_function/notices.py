"""What is suspicious in a luminosity function: a gradual loss, estimators at odds, a poor fit."""

import numpy as np
import scipy

from phistar.analyses.luminosity_function.results import LuminosityResult
from phistar.errors import FitError, notify
from phistar.luminosity.parametric import ParametricFit

# T_c is a unit normal. A loss makes it negative, so the other sign must be clearer.
LOWEST_T_C, HIGHEST_T_C = -3, 4
# Cosmic variance has a long tail.
DISAGREEMENT = 4.5
FEWEST_IN_BIN, POOR_FIT, UNLIKELY = 20, 3, 1e-5


def give_notices(
    result: LuminosityResult, fit: ParametricFit, uniform: ParametricFit | FitError
) -> None:
    """Give notice of what the `result` shows, with its density-free `fit` and `uniform` one."""
    t_c = result.completeness.t_c
    if not isinstance(t_c, FitError) and (t_c[0] < LOWEST_T_C or t_c[0] > HIGHEST_T_C):
        band, limits = result.completeness.band, result.completeness.log_flux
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
    if not isinstance(uniform, FitError):
        error = np.fmax(fit.uncertainty.error, uniform.uncertainty.error)[1:]
        apart = np.abs(fit.model.vector - uniform.model.vector)[1:] / np.where(
            error > 0, error, np.inf
        )
        if apart.max() > DISAGREEMENT:
            notify(
                "estimators_disagree",
                f"The shapes of the density-free and the Poisson fit differ by {apart.max():.0f} "
                "errors, so the density changes with redshift by more than clustering explains, "
                "and 1/Vmax is biased. That may be evolution, or redshifts that are lost. Compare "
                "the slices, and try `density_evolution` or `jswml`",
            )
    _notice_poor_fit(result, int(np.count_nonzero(fit.uncertainty.error)))


def _notice_poor_fit(result: LuminosityResult, parameters: int) -> None:
    """By χ² against a density-free stepwise estimate, at the amplitude that suits that best."""
    binned = result.binned.get("swml") or result.binned.get("jswml")
    if binned is None:
        return
    used = (binned.count >= FEWEST_IN_BIN) & (binned.phi > 0)
    if (freedom := used.sum() - parameters) < 1:
        return
    ln_ratio = np.log(
        binned.phi[used] / result.model.bin_average(binned.lower[used], binned.upper[used])
    )
    weight = (binned.phi / binned.estimate.sampling_error)[used] ** 2
    chi_square = weight @ (ln_ratio - np.average(ln_ratio, weights=weight)) ** 2
    if chi_square > POOR_FIT * freedom and scipy.special.chdtrc(freedom, chi_square) < UNLIKELY:
        notify(
            "poor_fit",
            f"The {type(result.model).__name__} function misses the bins, with χ² = "
            f"{chi_square:.0f} for {freedom} degrees of freedom. Its parameters then depend on the "
            "range, and their errors are too small. Try another `model` or a narrower `range`, or "
            "use the binned values",
        )
