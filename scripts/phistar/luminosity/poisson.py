"""Parametric fits from each galaxy's Vmax, which assume a uniform density."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import ArrayLike

from phistar.arrays import Floats, Integers, floats
from phistar.errors import FitError, PhistarError
from phistar.luminosity.jswml.corrected import CorrectedVolumes
from phistar.luminosity.own_model import Kind, OwnModel
from phistar.luminosity.parametric import Bounds, FitData, ParametricFit, climb_unevolving, finish
from phistar.luminosity.volume_likelihood import VolumeLikelihood
from phistar.models.base import KNEES
from phistar.survey.completeness_limit import complete_range
from phistar.survey.sample import Sample

LEAST_COMPLETE = 0.1


def fit_poisson(
    sample: Sample,
    form: Kind,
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
    data = uniform_data(sample, region)
    return finish(data, climb_unevolving(data, form, bounds, fixed))


def fit_with_volumes(
    x: ArrayLike,
    volume: ArrayLike,
    form: Kind,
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
        The class of the model, such as `Schechter`; or an `OwnModel`.
    weight
        The number of galaxies that each represents.
    error
        The 1σ error of x, in dex, for the correction of Eddington bias.
    bounds
        The range of x to fit, which should end where the sample stops being complete. By default
        it holds all galaxies.
    fixed
        Parameters to hold, such as `alpha` or `log_x_star`.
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
    values, volumes = checked("x", values, True), checked("volume", volumes, volumes > 0)
    weights = checked("weight", weights, weights >= 0)
    errors = None if error is None else checked("error", floats(error), floats(error) >= 0)
    named = ["M_star"] if isinstance(form, OwnModel) and form.magnitudes else list(fixed or ())
    data = FitData(
        likelihood=lambda ends: VolumeLikelihood(values, volumes, weights, ends, errors),
        x=values,
        error=errors,
        volume=volumes,
        knee=next((name for name in KNEES if name in named), "log_x_star"),
        region=region,
    )
    return finish(data, climb_unevolving(data, form, bounds, fixed))


def uniform_data(
    sample: Sample, region: Integers | None, volumes: CorrectedVolumes | None = None
) -> FitData:
    """The galaxies with the likelihood of `fit_poisson`, in their Vmax or corrected `volumes`."""
    volume, within = (
        (volumes.volume, volumes.density.volume_within) if volumes else (sample.vmax, None)
    )
    return FitData.of(
        sample,
        lambda ends: VolumeLikelihood.of(sample, volume, where_complete(sample, ends), within),
        region,
        volumes=volumes,
    )


def where_complete(sample: Sample, bounds: Bounds) -> Bounds:
    """The part of the `bounds` (dex) within which a `sample` is complete."""
    x, (faint, bright) = sample.log_luminosity, complete_range(sample)
    if (count := np.count_nonzero((x >= faint) & (x <= bright))) < LEAST_COMPLETE * len(x):
        raise FitError(
            f"only {count} of {len(x)} galaxies lie where every kind could be seen. If the "
            "function is meant for those that can be, give its range as the quantity's `complete`"
        )
    low, high = np.clip(bounds, faint, bright)
    if low >= high:
        raise FitError("the sample is complete nowhere in the luminosity `range`")
    return low, high
