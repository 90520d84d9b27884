"""Plots of the distributions of one or two quantities, whose units are those of the data."""

from typing import Any

import numpy as np

from phistar.arrays import Floats
from phistar.bivariate.bootstrap import Bootstrapped
from phistar.bivariate.fit import BivariateFit
from phistar.bivariate.marginal_fit import MarginalFit
from phistar.bivariate.marginals import Marginal
from phistar.bivariate.model import BivariateModel
from phistar.bivariate.nonparametric import KaplanMeier
from phistar.bivariate.psi import BivariateLF
from phistar.notebook.bivariate_views import best_model
from phistar.notebook.canvas import Canvas, draw

QUANTILES = (0.16, 0.5, 0.84)
SCORES = np.linspace(-3, 3, 200)
CUMULATIVE_LABELS = "$x$", "fraction at or below $x$"


def _span(marginal: Marginal) -> Floats:
    """Values that cover all but the outer 0.3% of a `marginal`."""
    return np.asarray(marginal.value_at(SCORES))


@draw.register
def _model(model: BivariateModel, canvas: Canvas) -> None:
    """The median of y at each x, in the band that holds 68% of the galaxies."""
    x = _span(model.x)
    low, median, high = (model.conditional_quantile(x, each) for each in QUANTILES)
    line = canvas.line(x, median, f"{model.copula.family.capitalize()} copula: median and 68%")
    canvas.axes.fill_between(x, low, high, color=line.get_color(), alpha=0.2, linewidth=0)
    canvas.axes.set(xscale="log", yscale="log")
    canvas.label("$x$", "$y$")


@draw.register(BivariateFit)
@draw.register(BivariateLF)
def _with_model(result: BivariateFit | BivariateLF, canvas: Canvas) -> None:
    draw(result.model, canvas)


@draw.register(Bootstrapped)
def _bootstrapped(fits: Bootstrapped[Any], canvas: Canvas) -> None:
    draw(best_model(fits), canvas)


@draw.register
def _marginal_fit(fit: MarginalFit, canvas: Canvas) -> None:
    x = _span(fit.marginal)
    canvas.line(x, np.asarray(fit.marginal.cdf(x)), f"{fit.marginal.family.capitalize()} fit")
    canvas.axes.set_xscale("log")
    canvas.label(*CUMULATIVE_LABELS)


@draw.register
def _kaplan_meier(steps: KaplanMeier, canvas: Canvas) -> None:
    line = canvas.line(steps.value, steps.cdf, "Kaplan–Meier", drawstyle="steps-post")
    band = steps.cdf - steps.cdf_error, steps.cdf + steps.cdf_error
    shade = {"color": line.get_color(), "alpha": 0.2, "linewidth": 0}
    canvas.axes.fill_between(steps.value, *band, step="post", **shade)
    canvas.axes.set_xscale("log")
    canvas.label(*CUMULATIVE_LABELS)
