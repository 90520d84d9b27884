"""The likelihood of pairs of values under limits, selection limits and measurement errors."""

from collections.abc import Sequence

import numpy as np
from scipy import special

from phistar.bivariate.copulas import Copula
from phistar.bivariate.groups import Grouped, Known
from phistar.bivariate.marginals import Distribution, Marginal
from phistar.bivariate.model import BivariateModel
from phistar.bivariate.newton import Real


def gaussianise(known: Known, marginal: Distribution) -> Known:
    """Turn the values and truncation limits of `known` into normal scores under `marginal`."""
    value, truncation = (
        None if each is None else marginal.score(each) for each in (known.value, known.truncation)
    )
    return Known(value, known.is_limit, truncation)


def as_measured(model: BivariateModel, axes: Sequence[Known]) -> tuple[Copula, list[Distribution]]:
    """The copula and marginals of values that are measured with the errors in `axes`.

    Each marginal is convolved with its error σ. An axis whose normal score z has the slope
    s = dz/d ln L across the sample weakens the correlation by 1/√(1 + s²σ²) (Spearman 1904). That
    is exact for lognormals with a Gaussian copula.
    """
    copula, marginals = model.copula, []
    for known, marginal in zip(axes, (model.x, model.y), strict=True):
        marginals.append(marginal.blurred(known.error))
        if known.error is not None and known.span is not None:
            low, high = known.span[0], known.span[1] * 1.001
            slope = (marginal.score(high) - marginal.score(low)) / np.log(high / low)
            copula = copula.weakened((1 + (slope * known.error) ** 2) ** -0.5)
    return copula, marginals


def log_observed(copula: Copula, x: Known, y: Known) -> Real:
    """Each galaxy's ln likelihood, leaving out the marginal densities of its detections.

    `x` and `y` hold normal scores. Two detections give the copula's density, one upper limit its
    conditional distribution, and two its CDF. A value with a lower or truncation limit has what
    lies below that taken away.
    """
    if x.is_limit and x.truncation is not None:
        below_limit = log_observed(copula, x._replace(truncation=None), y)
        below_truncation = log_observed(copula, Known(x.truncation, True), y)
        return below_limit + np.log(np.maximum(-np.expm1(below_truncation - below_limit), 1e-300))
    if y.is_limit and y.truncation is not None:
        return log_observed(copula, y, x)
    if x.value is None:
        return log_alone(y)
    if y.value is None:
        return log_alone(x)
    if x.is_limit and y.is_limit:
        return copula.log_cdf(x.value, y.value)
    if y.is_limit:
        return copula.log_conditional(x.value, y.value)
    if x.is_limit:
        return copula.log_conditional(y.value, x.value)
    return copula.log_density(x.value, y.value)


def log_alone(scores: Known) -> Real:
    """ln of the probability of one quantity's upper or lower limits; 0 for detections."""
    if scores.value is None:
        return 0.0 if scores.truncation is None else special.log_ndtr(-scores.truncation)
    return special.log_ndtr(scores.value) if scores.is_limit else 0.0


def log_selected(copula: Copula, x: Known, y: Known) -> Real:
    """ln of the probability of passing the truncation limits in `x` and `y`, as normal scores."""
    truncations = [axis.truncation for axis in (x, y) if axis.truncation is not None]
    if len(truncations) == 2:
        return copula.log_survival(*truncations)
    return special.log_ndtr(-truncations[0]) if truncations else 0.0


def log_likelihood(model: BivariateModel, galaxies: Grouped) -> Real:
    """The joint ln likelihood of `model`: Σ ln [P(observed) / P(selected)] over `galaxies`."""
    truncations, count = galaxies.selected
    copula, marginals = as_measured(model, truncations)
    total = -np.sum(
        log_selected(copula, *map(gaussianise, truncations, marginals, strict=True)) * count,
        axis=-1,
    )
    for axes, count in galaxies.observed:
        copula, marginals = as_measured(model, axes)
        terms = log_observed(copula, *map(gaussianise, axes, marginals, strict=True))
        for known, marginal in zip(axes, marginals, strict=True):
            if not known.is_limit:
                terms = terms + marginal.log_density(known.value)
        total = total + terms @ count
    return total


def marginal_log_likelihood(marginal: Marginal, galaxies: Grouped) -> Real:
    """ln [Π f(detections) Π P(limits)] of one quantity (Andreani et al. 2014, Eq. 11)."""

    def terms(known: Known) -> Real:
        blurred = marginal.blurred(known.error)
        if known.is_limit:
            return log_alone(gaussianise(known, blurred))
        return blurred.log_density(known.value)

    return sum(terms(known) @ count for (known,), count in galaxies.observed)
