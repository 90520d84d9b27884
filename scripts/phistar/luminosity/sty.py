"""Parametric luminosity functions by maximum likelihood, whatever the density field (STY)."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial

import numpy as np
import scipy

from phistar.arrays import Flags, Floats, Integers
from phistar.errors import FitError, PhistarError
from phistar.luminosity.binned import bin_index
from phistar.luminosity.cosmic_variance import with_cosmic_variance
from phistar.luminosity.luminosity_cut import require_uncut
from phistar.luminosity.models import LN10, Model
from phistar.luminosity.sty_likelihood import StyLikelihood
from phistar.luminosity.vmax import count_weights, number_densities, vmax_lf
from phistar.statistics.derivatives import jacobian
from phistar.statistics.estimate import Estimate
from phistar.survey.sample import Sample

# A slope, or an L* in dex, with a larger error than this has not been measured.
LARGEST_USEFUL_ERROR = 3.0

Normalisation = tuple[Floats, Callable[[Model], float]]
"""What each galaxy adds to a total, and the total that a model predicts."""


@dataclass(frozen=True)
class StyFit:
    """A parametric luminosity function fitted by the STY method.

    Attributes
    ----------
    model
        The best fit, which gives φ in Mpc⁻³ dex⁻¹.
    uncertainty
        `model.vector` with its errors. A fixed parameter has zero error.
    count
        The number of galaxies in the likelihood.
    ln_likelihood
        Σ w ln p at the maximum, for p per dex.
    """

    model: Model
    uncertainty: Estimate
    count: int
    ln_likelihood: float


def fit_sty(
    sample: Sample,
    form: type[Model],
    *,
    bounds: tuple[float, float] | None = None,
    fixed: Mapping[str, float] | None = None,
    vmax_edges: Floats | None = None,
    region: Integers | None = None,
) -> StyFit:
    """Fit a parametric luminosity function by the STY maximum-likelihood method.

        ln L = Σ_i w_i ln[φ(x_i) / ∫ φ(x) dx]

    Each integral covers the log luminosities that are visible at the galaxy's redshift, so the
    shape does not depend on the density field. If the sample has flux errors, φ is convolved with
    them, which removes Eddington bias. The amplitude cancels from the likelihood; by default it
    makes the model predict the weighted number of galaxies.

    Parameters
    ----------
    sample
        The galaxies.
    form
        The class of the model, such as `Schechter` or `Saunders`.
    bounds
        The range of log luminosity to fit, in dex, faint end first. By default, all galaxies.
    fixed
        Shape parameters to hold, with the names and units of `Model.to_user`.
    vmax_edges
        Bin edges in log luminosity (dex). If given, the amplitude is instead the χ² fit to the
        1/Vmax estimate in those bins (Wang & Rowan-Robinson 2010, Eq. 22).
    region
        Each galaxy's equal-area jackknife region, as from `Sample.regions`. Without it the errors
        are Poisson only; with it they include the jackknife and cosmic variance.

    Returns
    -------
    fit
        The model, in Mpc⁻³ dex⁻¹, and the errors of its parameters.

    Raises
    ------
    FitError
        If fewer than ten galaxies are usable, the fit does not converge or constrain the shape, or
        the sample appears to be cut in luminosity within `bounds` (`CutOffError`).
    PhistarError
        If `fixed` names anything but a shape parameter, or leaves none free.

    References
    ----------
    Sandage, Tammann & Yahil (1979).
    Wang & Rowan-Robinson (2010), Eqs. 2 and 3.
    """
    likelihood = StyLikelihood(sample, bounds)
    typical = float(np.median(sample.log_luminosity[likelihood.used]))
    start, free = _hold(form.guess(typical), fixed or {}, sample.selection.scale.is_magnitude)

    def with_shape(shape: Floats) -> Model:
        vector = start.vector
        vector[free] = shape
        return form(*vector.tolist())

    shape, covariance = _maximise(likelihood, with_shape, start.vector[free])
    model = with_shape(shape)
    require_uncut(sample, model, bounds, advice="end the range of the fit there")
    score = jacobian(lambda shape: likelihood.ln_probability(with_shape(shape)), shape)
    influence = np.zeros((len(free), len(sample)))
    for parameter, by_node in zip(np.flatnonzero(free), covariance @ score.T, strict=True):
        influence[parameter, likelihood.used] = likelihood.weight * by_node[likelihood.nearest_node]

    predict: Callable[[Model], float]
    if vmax_edges is None:
        contributions, predict = (
            count_weights(sample) * likelihood.in_bounds,
            likelihood.expected_count,
        )
    else:
        contributions, predict = _vmax_normalisation(sample, model, vmax_edges)
    slope = np.zeros(len(free))
    slope[free] = jacobian(lambda shape: np.log(predict(with_shape(shape))), shape)
    influence[0] = (contributions / contributions.sum() - slope @ influence) / LN10
    best = model.scaled(contributions.sum() / predict(model))
    uncertainty = Estimate.from_influence(best.vector, influence, region)
    # Only the amplitude depends on the density.
    on_amplitude = contributions / contributions.sum() / LN10
    uncertainty = with_cosmic_variance(uncertainty, sample, region, on_amplitude)
    return StyFit(best, uncertainty, len(likelihood.weight), likelihood(model))


def _hold(guess: Model, fixed: Mapping[str, float], magnitudes: bool) -> tuple[Model, Flags]:
    """The starting model with the fixed values put in, and which of its `vector` is free."""
    quoted = guess.to_user(magnitudes=magnitudes)
    depends_on = dict(zip(quoted, guess.user_jacobian(magnitudes=magnitudes) != 0, strict=True))
    shape_names = [name for name, fields in depends_on.items() if not fields[0]]
    free = np.arange(len(guess.vector)) > 0
    for name in fixed:
        if name not in shape_names:
            raise PhistarError(f"{name} cannot be fixed: choose from {', '.join(shape_names)}")
        free &= ~depends_on[name]
    if not free.any():
        raise PhistarError("every parameter of the shape is fixed: leave at least one free")
    return guess.from_user(quoted | dict(fixed)), free


def _maximise(
    likelihood: StyLikelihood, with_shape: Callable[[Floats], Model], start: Floats
) -> tuple[Floats, Floats]:
    """The best shape, and the inverse of the likelihood's curvature there."""
    total = likelihood.weight.sum()

    def cost(shape: Floats) -> float:
        return float(-likelihood(with_shape(shape)) / total)

    gradient = partial(jacobian, cost)
    with np.errstate(over="ignore"):
        shape = scipy.optimize.minimize(
            cost, start, jac=gradient, method="BFGS", options={"gtol": 1e-7}
        ).x
        curvature = total * jacobian(gradient, shape)
    mean_weight = (likelihood.weight**2).sum() / total
    if not np.linalg.eigvalsh(curvature).min() > mean_weight / LARGEST_USEFUL_ERROR**2:
        raise FitError(
            f"{len(likelihood.weight)} galaxies do not determine the luminosity function's shape:"
            " hold a parameter with `fixed`, or choose another `model`"
        )
    covariance = np.linalg.inv(curvature)
    slope = total * gradient(shape)
    if slope @ covariance @ slope > 0.01 * mean_weight:
        raise FitError("the fit of the luminosity function did not converge: check its `range`")
    return shape, covariance


def _vmax_normalisation(sample: Sample, model: Model, edges: Floats) -> Normalisation:
    """C = Σ φ_obs φ_model / σ² over Σ φ_model² / σ², with the model averaged over each bin."""
    binned = vmax_lf(sample, edges)
    filled = np.flatnonzero(binned.error > 0)
    lower, upper = binned.lower[filled], binned.upper[filled]
    emphasis = model.bin_average(lower, upper) / binned.error[filled] ** 2
    by_bin = np.zeros(len(edges))
    by_bin[filled] = emphasis / (upper - lower)
    index = bin_index(sample.log_luminosity, np.r_[binned.lower, binned.upper[-1]])
    contributions = by_bin[index] * number_densities(sample)
    return contributions, lambda trial: float(emphasis @ trial.bin_average(lower, upper))
