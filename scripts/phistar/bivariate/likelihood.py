"""The likelihood of pairs of values under upper limits and selection limits."""

import numpy as np
from scipy import special

from phistar.bivariate.copulas import Copula
from phistar.bivariate.groups import Grouped, Known
from phistar.bivariate.marginals import Marginal
from phistar.bivariate.model import BivariateModel
from phistar.bivariate.newton import Real


def gaussianise(known: Known, marginal: Marginal) -> Known:
    """Turn the values and truncation limits of `known` into normal scores under `marginal`."""
    value, truncation = (
        None if each is None else marginal.score(each) for each in (known.value, known.truncation)
    )
    return Known(value, known.is_limit, truncation)


def log_observed(copula: Copula, x: Known, y: Known) -> Real:
    """Each galaxy's ln likelihood, leaving out the marginal densities of its detections.

    `x` and `y` hold normal scores. Two detections give the copula's density, one upper limit its
    conditional distribution, and two its CDF. A value with both an upper limit and a truncation
    limit lies between the two.
    """
    if x.is_limit and x.truncation is not None:
        below_limit = log_observed(copula, x._replace(truncation=None), y)
        below_truncation = log_observed(copula, Known(x.truncation, True), y)
        return below_limit + np.log(np.maximum(-np.expm1(below_truncation - below_limit), 1e-300))
    if y.is_limit and y.truncation is not None:
        return log_observed(copula, y, x)
    if x.is_limit and y.is_limit:
        return copula.log_cdf(x.value, y.value)
    if y.is_limit:
        return copula.log_conditional(x.value, y.value)
    if x.is_limit:
        return copula.log_conditional(y.value, x.value)
    return copula.log_density(x.value, y.value)


def log_selected(copula: Copula, x: Known, y: Known) -> Real:
    """ln of the probability of passing the truncation limits in `x` and `y`, as normal scores."""
    truncations = [axis.truncation for axis in (x, y) if axis.truncation is not None]
    if len(truncations) == 2:
        return copula.log_survival(*truncations)
    return special.log_ndtr(-truncations[0]) if truncations else 0.0


def log_likelihood(model: BivariateModel, galaxies: Grouped) -> Real:
    """The joint ln likelihood of `model`: Σ ln [P(observed) / P(selected)] over `galaxies`."""
    copula, marginals = model.copula, (model.x, model.y)
    truncations, count = galaxies.selected
    total = -np.sum(
        log_selected(copula, *map(gaussianise, truncations, marginals, strict=True)) * count,
        axis=-1,
    )
    for axes, count in galaxies.observed:
        terms = log_observed(copula, *map(gaussianise, axes, marginals, strict=True))
        for known, marginal in zip(axes, marginals, strict=True):
            if not known.is_limit:
                terms = terms + marginal.log_density(known.value)
        total = total + terms @ count
    return total


def marginal_log_likelihood(marginal: Marginal, galaxies: Grouped) -> Real:
    """ln [Π f(detections) Π F(limits)] of one quantity (Andreani et al. 2014, Eq. 11)."""
    return sum(
        (special.log_ndtr(marginal.score(value)) if is_limit else marginal.log_density(value))
        @ count
        for ((value, is_limit, _),), count in galaxies.observed
    )
