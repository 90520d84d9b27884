"""Fitting a bivariate luminosity function, in two steps or jointly."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from phistar.arrays import Floats
from phistar.bivariate.compression import maximise_sum
from phistar.bivariate.copulas import Clayton, Copula, Frank, Gumbel
from phistar.bivariate.elliptical import Gaussian, Student
from phistar.bivariate.groups import Grouped
from phistar.bivariate.likelihood import (
    as_measured,
    gaussianise,
    log_alone,
    log_likelihood,
    log_observed,
)
from phistar.bivariate.marginal_fit import (
    MarginalFit,
    MarginalSpace,
    first_guess,
    fit_marginal,
    marginal_family,
)
from phistar.bivariate.marginals import Marginal
from phistar.bivariate.measurements import FEWEST_DETECTIONS, Measurements
from phistar.bivariate.model import BivariateModel
from phistar.bivariate.newton import Real
from phistar.bivariate.truncated import Truncated
from phistar.display import Plotted
from phistar.errors import FitError, PhistarError, require_known

COPULAS: dict[str, type[Copula]] = {
    copula.family: copula for copula in (Gaussian, Student, Clayton, Gumbel, Frank)
}


@dataclass(frozen=True)
class BivariateFit(Plotted):
    """A fitted bivariate distribution, with its likelihood.

    Attributes
    ----------
    model
        The best marginals and copula.
    log_likelihood
        The natural logarithm of the likelihood of `model`. It depends on the values' units, so
        compare it only between fits to the same data.
    parameter_count
        The number of fitted parameters, in both marginals and the copula.
    """

    model: BivariateModel
    log_likelihood: float
    parameter_count: int

    @property
    def aic(self) -> float:
        """Akaike's information criterion, 2 (parameters − ln likelihood); lower is better."""
        return 2 * (self.parameter_count - self.log_likelihood)


def fit_bivariate(
    x: Measurements,
    y: Measurements,
    *,
    copula: str = "gaussian",
    marginals: tuple[str, str] = ("lognormal", "lognormal"),
    method: Literal["joint", "two_step"] = "joint",
    fit_minimum: bool = True,
    start: BivariateModel | None = None,
) -> BivariateFit:
    """Fit two marginals and a copula to two quantities with limits, by maximum likelihood.

    Two detections contribute the joint density ψ(x, y). An upper limit on y contributes
    f(x) P(Y ≤ y | x), and limits on both contribute the joint CDF. In the `joint` method, each
    galaxy's term is divided by its probability of passing its selection limits. Measurement errors
    are removed from the scatter.

    Parameters
    ----------
    x, y
        The two quantities of the same galaxies, from `measured`.
    copula
        `gaussian`, `student`, `clayton`, `gumbel` or `frank`.
    marginals
        The families of x and of y, as for `fit_marginal`. In a `joint` fit with selection limits,
        `schechter` is cut off at L_min too, and α may be below −1.
    method
        `two_step` fits each marginal alone and then the copula. It ignores selection limits, and is
        biased if one quantity's upper limits follow the other quantity. `joint` fits everything at
        once and has neither fault.
    fit_minimum
        Whether to fit the L_min that is subtracted, or hold it at 0. Under selection limits `joint`
        always holds both at 0, since the cut hides them.
    start
        A fit of the same families to similar data, from which the search starts.

    Returns
    -------
    BivariateFit
        The model, in the units of `x` and `y`, and its likelihood. For errors, use
        `bootstrap_bivariate`.

    Raises
    ------
    FitError
        If there are fewer than 10 galaxies or 5 detections in both, or the fit does not converge.
    PhistarError
        If a family or method is unknown, or `x` and `y` differ in length or in weights.

    References
    ----------
    Andreani et al. (2014), section 2.2, for `two_step`.
    """
    if not (isinstance(x, Measurements) and isinstance(y, Measurements)):
        raise PhistarError("Give each quantity as `measured(values)`.")
    if isinstance(marginals, str):
        raise PhistarError(f"Give one marginal for each quantity: {(marginals, marginals)}.")
    require_known("copula", COPULAS, copula)
    require_known("method", ("joint", "two_step"), method)
    if len(x) != len(y):
        raise PhistarError(f"{x.name!r} has {len(x)} values, but {y.name!r} has {len(y)}.")
    if not np.allclose(x.weight, y.weight):
        raise PhistarError(f"{x.name!r} and {y.name!r} have different weights: give both the same.")
    if start and (start.copula.family, start.x.family, start.y.family) != (copula, *marginals):
        raise PhistarError("`start` must be of the families that `copula` and `marginals` name.")
    is_selected = method == "joint" and any(each.selection_limit is not None for each in (x, y))
    fit_minimum = fit_minimum and not is_selected
    families = [marginal_family(each, is_selected=is_selected) for each in marginals]
    if method == "joint" and (start or any(issubclass(each, Truncated) for each in families)):
        return _fit_jointly(x, y, families, start or COPULAS[copula], fit_minimum)
    starts = (start.x, start.y) if start else (None, None)
    first, second = (
        fit_marginal(data, family=family, fit_minimum=fit_minimum, start=guess)
        for data, family, guess in zip((x, y), marginals, starts, strict=True)
    )
    two_step = fit_copula(x, y, (first, second), start.copula if start else COPULAS[copula])
    if method == "two_step":
        return two_step
    return _fit_jointly(x, y, families, two_step.model, fit_minimum)


def fit_copula(
    x: Measurements,
    y: Measurements,
    marginals: tuple[MarginalFit, MarginalFit],
    start: Copula | type[Copula],
) -> BivariateFit:
    """Fit the copula of `x` and `y` with their `marginals` held: the second step of `two_step`.

    `start` is the copula's class, or a member from which to start. Selection limits are ignored.
    The result's likelihood and parameter count include the marginals'.
    """
    _require_enough_in_both(x, y)
    first, second = (fit.marginal for fit in marginals)
    if isinstance(start, type):
        start = _first_copula(start, x, y)

    def objective(galaxies: Grouped, point: Floats) -> Real:
        """What the copula adds to the marginals' ln likelihoods, which include each limit's."""
        model, total = BivariateModel(first, second, start.from_free(point)), 0.0
        for axes, count in galaxies.observed:
            copula, blurred = as_measured(model, axes)
            scores = list(map(gaussianise, axes, blurred, strict=True))
            total = total + (log_observed(copula, *scores) - sum(map(log_alone, scores))) @ count
        return total

    point, ln_likelihood = maximise_sum(
        objective,
        [x.without_selection(), y.without_selection()],
        start.free,
        start.ranges,
        what=f"The {start.family} copula of {x.name!r} and {y.name!r}",
    )
    return BivariateFit(
        BivariateModel(first, second, start.from_free(point)),
        ln_likelihood + sum(fit.log_likelihood for fit in marginals),
        len(point) + sum(fit.parameter_count for fit in marginals),
    )


def _first_copula(family: type[Copula], x: Measurements, y: Measurements) -> Copula:
    correlation = np.corrcoef(np.log(x.value), np.log(y.value))[0, 1]
    return family.near(Gaussian(0.9 * correlation).tau)


def _fit_jointly(
    x: Measurements,
    y: Measurements,
    families: list[type[Marginal]],
    known: BivariateModel | type[Copula],
    fit_minimum: bool,
) -> BivariateFit:
    """`known` is a model from which to start, or only the copula's family."""
    x.require_enough()
    y.require_enough()
    _require_enough_in_both(x, y)
    starts = (None, None) if isinstance(known, type) else (known.x, known.y)
    first, second = (
        MarginalSpace(family, data, fit_minimum=fit_minimum, start=guess)
        for family, data, guess in zip(families, (x, y), starts, strict=True)
    )
    start = (
        known
        if isinstance(known, BivariateModel)
        else BivariateModel(
            first_guess(families[0], x), first_guess(families[1], y), _first_copula(known, x, y)
        )
    )
    middle, end = len(first.ranges), len(first.ranges) + len(second.ranges)

    def model_at(point: Floats) -> BivariateModel:
        return BivariateModel(
            first.marginal(point[:middle]),
            second.marginal(point[middle:end]),
            start.copula.from_free(point[end:]),
        )

    point, ln_likelihood = maximise_sum(
        lambda galaxies, point: log_likelihood(model_at(point), galaxies),
        [x, y],
        first.point(start.x) + second.point(start.y) + start.copula.free,
        first.ranges + second.ranges + start.copula.ranges,
        what=f"The joint {start.copula.family} fit to {x.name!r} and {y.name!r}",
    )
    return BivariateFit(model_at(point), ln_likelihood, len(point))


def _require_enough_in_both(x: Measurements, y: Measurements) -> None:
    if (both := x.multiplicity @ ~(x.is_limit | y.is_limit)) < FEWEST_DETECTIONS:
        raise FitError(
            f"Too few galaxies are detected in both {x.name!r} and {y.name!r}: {both:.0f}, "
            f"and a fit needs {FEWEST_DETECTIONS}."
        )
