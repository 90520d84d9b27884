"""Parametric fits from each galaxy's Vmax, which assume a uniform density."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import ArrayLike

from phistar.arrays import Floats, Integers, floats
from phistar.errors import FitError, PhistarError
from phistar.luminosity.cosmic_variance import with_cosmic_variance
from phistar.luminosity.models import KNEES, Model
from phistar.luminosity.parametric import Normalisation, ParametricFit, fit_shape
from phistar.luminosity.volume_likelihood import VolumeLikelihood
from phistar.statistics.estimate import Estimate
from phistar.survey.completeness_limit import complete_range
from phistar.survey.sample import Sample

LEAST_COMPLETE = 0.1


def fit_poisson(
    sample: Sample,
    form: type[Model],
    *,
    bounds: tuple[float, float] | None = None,
    fixed: Mapping[str, float] | None = None,
    region: Integers | None = None,
) -> ParametricFit:
    """Fit a parametric function by the Poisson likelihood, for a uniform density.

        ln L = Σ_i w_i [V_ref(x_i) / V_i] ln φ(x_i) − ∫ φ(x) V_ref(x) dx

    V_i is a galaxy's Vmax, and V_ref the harmonic mean of those near x. The fit holds for any
    quantity under any selection, within `complete_range`. Radial structure moves it as it does the
    1/Vmax estimate, which `fit_sty` avoids. If the sample has errors, φ is convolved with them.

    Parameters
    ----------
    sample, form, bounds, fixed, region
        As for `fit_sty`.

    Returns
    -------
    fit
        The model, in Mpc⁻³ dex⁻¹, and the errors of its parameters.

    Raises
    ------
    FitError
        If fewer than ten galaxies are usable, or the fit does not converge or constrain the shape.

    References
    ----------
    Marshall et al. (1983); Obreschkow et al. (2018).
    """
    likelihood = sample_likelihood(sample, sample.vmax, bounds)
    shape = fit_shape(likelihood, form, fixed, sample.selection.scale.knee)
    normalisation = by_counts(likelihood)
    model, influence = shape.normalised(normalisation), shape.influence(normalisation)
    uncertainty = Estimate.from_influence(model.vector, influence, region)
    return shape.result(model, with_cosmic_variance(uncertainty, sample, region, influence))


def fit_with_volumes(
    x: ArrayLike,
    volume: ArrayLike,
    form: type[Model],
    *,
    weight: ArrayLike = 1.0,
    error: ArrayLike | None = None,
    bounds: tuple[float, float] | None = None,
    fixed: Mapping[str, float] | None = None,
    region: Integers | None = None,
) -> ParametricFit:
    """Fit a parametric function to any quantity, from visible volumes that the caller supplies.

    The likelihood is that of `fit_poisson`. `binned_lf` gives binned values from the same arrays.

    Parameters
    ----------
    x
        log₁₀ of each galaxy's quantity, or −0.4 M.
    volume
        Each galaxy's Vmax, in Mpc³, which may include a detection probability or a density.
    form
        The class of the model, such as `Schechter`.
    weight
        The number of galaxies that each represents.
    error
        The 1σ error of x, in dex, for the correction of Eddington bias.
    bounds
        The range of x to fit, which should end where the sample stops being complete. By default
        it holds all galaxies.
    fixed
        Shape parameters to hold, such as `alpha` or `log_x_star`.
    region
        Each galaxy's equal-area jackknife region. Without it the errors are Poisson only.

    Returns
    -------
    fit
        The model, in Mpc⁻³ dex⁻¹, and the errors of its parameters.

    Raises
    ------
    PhistarError
        If a galaxy has no value, volume, weight or error. The message gives its index.
    FitError
        As for `fit_poisson`.
    """
    values = floats(x)
    if np.nanmax(np.abs(values), initial=0) > 100:
        raise PhistarError("x is log₁₀ of the quantity, and not the quantity itself")

    def checked(name: str, given: Floats, is_valid: ArrayLike) -> Floats:
        if given.shape not in (values.shape, ()):
            raise PhistarError(f"there are {values.size} values of x, but {given.size} of {name}")
        for row in np.flatnonzero(~(np.isfinite(given) & is_valid))[:1]:
            raise PhistarError(f"galaxy {row} has no {name}: it is {given.flat[row]:g}")
        return np.broadcast_to(given, values.shape)

    volumes, weights = floats(volume, "Mpc3"), floats(weight)
    likelihood = VolumeLikelihood(
        checked("x", values, True),
        checked("volume", volumes, volumes > 0),
        checked("weight", weights, weights >= 0),
        bounds or (-np.inf, np.inf),
        None if error is None else checked("error", floats(error), floats(error) >= 0),
    )
    knee = next((name for name in KNEES if name in (fixed or {})), "log_x_star")
    shape, normalisation = fit_shape(likelihood, form, fixed, knee), by_counts(likelihood)
    model, influence = shape.normalised(normalisation), shape.influence(normalisation)
    return shape.result(model, Estimate.from_influence(model.vector, influence, region))


def sample_likelihood(
    sample: Sample, volume: Floats, bounds: tuple[float, float] | None
) -> VolumeLikelihood:
    """The likelihood of a `sample` with each `volume` (Mpc³), where `bounds` (dex) are complete."""
    x, (faint, bright) = sample.log_luminosity, complete_range(sample)
    if (count := np.count_nonzero((x >= faint) & (x <= bright))) < LEAST_COMPLETE * len(x):
        raise FitError(
            f"only {count} of {len(x)} galaxies lie where every kind could be seen. If the "
            "function is meant for those that can be, give its range as the quantity's `complete`"
        )
    low, high = np.clip(bounds or (faint, bright), faint, bright)
    return VolumeLikelihood.of(sample, volume, (low, high))


def by_counts(likelihood: VolumeLikelihood) -> Normalisation:
    """The amplitude at which the `likelihood` is greatest: Σ c = ∫ φ V_ref dx."""
    contributions = np.zeros(len(likelihood.used))
    contributions[likelihood.used] = likelihood.weight
    return contributions, likelihood.expected_count
