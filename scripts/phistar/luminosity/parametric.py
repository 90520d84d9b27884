"""The maximum of a likelihood for a model's shape, its amplitude, and each galaxy's influence."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Protocol

import numpy as np
import scipy

from phistar.arrays import Flags, Floats, Integers
from phistar.errors import FitError, PhistarError
from phistar.luminosity.models import LN10, Model
from phistar.statistics.derivatives import jacobian
from phistar.statistics.estimate import Estimate

FEWEST_GALAXIES = 10
# A slope, or an L* in dex, with a larger error than this has not been measured.
LARGEST_USEFUL_ERROR = 3.0
ADAPTATIONS = 2

Normalisation = tuple[Floats, Callable[[Model], float]]
"""What each galaxy adds to a total, and the total that a model predicts."""


@dataclass(frozen=True)
class ParametricFit:
    """A parametric luminosity function, fitted by maximum likelihood.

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


class Likelihood(Protocol):
    """Σ weight × ln p over the `used` galaxies, on a grid, for the shape of a model.

    `VolumeLikelihood` describes each member.
    """

    used: Flags
    weight: Floats
    nearest_node: Integers
    typical: float

    def __call__(self, model: Model) -> float: ...

    def ln_probability(self, model: Model) -> Floats: ...

    def adapt(self, model: Model) -> bool: ...


@dataclass(frozen=True, eq=False)
class Shape:
    """The best shape under a `likelihood`, from `fit_shape`.

    Attributes
    ----------
    model
        The fit, with an arbitrary amplitude.
    free
        Which elements of its `vector` were fitted.
    inverse_curvature
        Of −ln L, for those elements.
    """

    likelihood: Likelihood
    model: Model
    free: Flags
    inverse_curvature: Floats

    def normalised(self, normalisation: Normalisation) -> Model:
        """The model whose amplitude meets the `normalisation`."""
        contributions, predict = normalisation
        return self.model.scaled(contributions.sum() / predict(self.model))

    def influence(self, normalisation: Normalisation, known: Floats | None = None) -> Floats:
        """What each galaxy (column) adds to each element of the normalised model's vector (row).

        If the influences under another normalisation are `known`, those on the shape are kept.
        """
        likelihood, (contributions, predict) = self.likelihood, normalisation
        with_shape, shape = (
            partial(_with_shape, self.model, self.free),
            self.model.vector[self.free],
        )
        influence = (
            np.zeros((len(self.free), len(likelihood.used))) if known is None else known.copy()
        )
        if known is None:
            score = jacobian(lambda shape: likelihood.ln_probability(with_shape(shape)), shape)
            by_nodes = self.inverse_curvature @ score.T
            for row, by_node in zip(np.flatnonzero(self.free), by_nodes, strict=True):
                influence[row, likelihood.used] = (
                    likelihood.weight * by_node[likelihood.nearest_node]
                )
        slope = np.zeros(len(self.free))
        slope[self.free] = jacobian(lambda shape: np.log(predict(with_shape(shape))), shape)
        influence[0] = (contributions / contributions.sum() - slope @ influence) / LN10
        return influence

    def result(self, model: Model, uncertainty: Estimate) -> ParametricFit:
        """The fit, from the normalised `model` and its `uncertainty`."""
        return ParametricFit(
            model, uncertainty, len(self.likelihood.weight), self.likelihood(model)
        )


def fit_shape(
    likelihood: Likelihood, form: type[Model], fixed: Mapping[str, float] | None, knee: str
) -> Shape:
    """Maximise the `likelihood` for a model of this `form`.

    `fixed` holds parameters by their quoted names, among which the characteristic value is `knee`.
    """
    model, free = _hold(form.guess(likelihood.typical), fixed or {}, knee)
    with_shape = partial(_with_shape, model, free)
    shape, inverse_curvature = _maximise(likelihood, with_shape, model.vector[free])
    for _ in range(ADAPTATIONS):
        if likelihood.adapt(with_shape(shape)):
            shape, inverse_curvature = _maximise(likelihood, with_shape, shape)
    return Shape(likelihood, with_shape(shape), free, inverse_curvature)


def _with_shape(model: Model, free: Flags, shape: Floats) -> Model:
    vector = model.vector
    vector[free] = shape
    return type(model)(*vector.tolist())


def _hold(guess: Model, fixed: Mapping[str, float], knee: str) -> tuple[Model, Flags]:
    """The starting model with the fixed values put in, and which of its `vector` is free."""
    quoted, magnitudes = guess.quoted(knee), knee == "M_star"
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
    likelihood: Likelihood, with_shape: Callable[[Floats], Model], start: Floats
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
