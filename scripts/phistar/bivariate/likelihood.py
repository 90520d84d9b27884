"""The likelihood of pairs of values under upper limits and selection limits."""

from typing import NamedTuple

import numpy as np
from scipy import special

from phistar.bivariate.copulas import Copula
from phistar.bivariate.marginals import Marginal
from phistar.bivariate.measurements import Measurements
from phistar.bivariate.model import BivariateModel
from phistar.bivariate.newton import Real


class Scores(NamedTuple):
    """Gaussianised values that are all detections or all limits, and their selection limits."""

    value: Real
    is_limit: bool
    floor: Real | None = None


def gaussianise(data: Measurements, marginal: Marginal) -> Scores:
    """The scores of one of the groups from `alike_groups`."""
    floor = None if data.selection_limit is None else marginal.score(data.selection_limit)
    return Scores(marginal.score(data.value), bool(data.is_limit[0]), floor)


def alike_groups(x: Measurements, y: Measurements) -> list[tuple[Measurements, Measurements]]:
    """The galaxies split by which of their two values are limits."""
    kind = x.is_limit + 2 * y.is_limit
    groups = [np.flatnonzero(kind == each) for each in range(4)]
    return [(x.subset(rows), y.subset(rows)) for rows in groups if len(rows)]


def log_observed(copula: Copula, x: Scores, y: Scores) -> Real:
    """Each galaxy's ln likelihood, but for the marginal densities of its detections.

    Two detections give the copula's density, one limit its conditional distribution, and two
    limits its CDF. A limit on a value that passed a selection limit confines it between the two.
    """
    if x.is_limit and x.floor is not None:
        below_limit = log_observed(copula, x._replace(floor=None), y)
        below_floor = log_observed(copula, Scores(x.floor, True), y)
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


def log_selected(copula: Copula, x: Scores, y: Scores) -> Real:
    """ln of the chance that a galaxy passes its selection limits."""
    floors = [axis.floor for axis in (x, y) if axis.floor is not None]
    if len(floors) == 2:
        return copula.log_survival(*floors)
    return special.log_ndtr(-floors[0]) if floors else 0.0


def log_likelihood(model: BivariateModel, groups: list[tuple[Measurements, Measurements]]) -> Real:
    """Σ ln [P(what was observed) / P(selected)] over the galaxies."""
    copula, marginals = model.copula, (model.x, model.y)
    total = 0.0
    for group in groups:
        x, y = map(gaussianise, group, marginals)
        terms = log_observed(copula, x, y) - log_selected(copula, x, y)
        for data, marginal in zip(group, marginals, strict=True):
            if not data.is_limit[0]:
                terms = terms + marginal.log_density(data.value)
        total = total + terms @ group[0].count
    return total
