"""The likelihood of pairs of values under upper limits and selection limits."""

import numpy as np
from scipy import special

from phistar.bivariate.copulas import Copula
from phistar.bivariate.groups import Grouped, Known
from phistar.bivariate.marginals import Marginal
from phistar.bivariate.model import BivariateModel
from phistar.bivariate.newton import Real


def gaussianise(known: Known, marginal: Marginal) -> Known:
    """Values and floors as normal scores."""
    value, floor = (
        None if each is None else marginal.score(each) for each in (known.value, known.floor)
    )
    return Known(value, known.is_limit, floor)


def log_observed(copula: Copula, x: Known, y: Known) -> Real:
    """Each galaxy's ln likelihood, but for the marginal densities of its detections.

    Two detections give the copula's density, one limit its conditional distribution, and two
    limits its CDF. A limit on a value that passed a selection limit confines it between the two.
    """
    if x.is_limit and x.floor is not None:
        below_limit = log_observed(copula, x._replace(floor=None), y)
        below_floor = log_observed(copula, Known(x.floor, True), y)
        return below_limit + np.log(np.maximum(-np.expm1(below_floor - below_limit), 1e-300))
    if y.is_limit and y.floor is not None:
        return log_observed(copula, y, x)
    if x.is_limit and y.is_limit:
        return copula.log_cdf(x.value, y.value)
    if y.is_limit:
        return copula.log_conditional(x.value, y.value)
    if x.is_limit:
        return copula.log_conditional(y.value, x.value)
    return copula.log_density(x.value, y.value)


def log_selected(copula: Copula, x: Known, y: Known) -> Real:
    """ln of the chance that a galaxy passes its selection limits."""
    floors = [axis.floor for axis in (x, y) if axis.floor is not None]
    if len(floors) == 2:
        return copula.log_survival(*floors)
    return special.log_ndtr(-floors[0]) if floors else 0.0


def log_likelihood(model: BivariateModel, galaxies: Grouped) -> Real:
    """Σ ln [P(what was observed) / P(selected)] over the galaxies."""
    copula, marginals = model.copula, (model.x, model.y)
    floors, count = galaxies.selected
    total = -np.sum(
        log_selected(copula, *map(gaussianise, floors, marginals, strict=True)) * count, axis=-1
    )
    for axes, count in galaxies.observed:
        terms = log_observed(copula, *map(gaussianise, axes, marginals, strict=True))
        for known, marginal in zip(axes, marginals, strict=True):
            if not known.is_limit:
                terms = terms + marginal.log_density(known.value)
        total = total + terms @ count
    return total


def marginal_log_likelihood(marginal: Marginal, galaxies: Grouped) -> Real:
    """ln [Π p(detections) Π F(limits)] of one quantity (Andreani et al. 2014, Eq. 11)."""
    return sum(
        (special.log_ndtr(marginal.score(value)) if is_limit else marginal.log_density(value))
        @ count
        for ((value, is_limit, _),), count in galaxies.observed
    )
