"""Luminosity functions as marginals, against their formulas written out again."""

import numpy as np
import pytest
from scipy import integrate, special

from phistar.bivariate import bootstrap_bivariate, fit_bivariate, fit_marginal, measured
from phistar.bivariate.truncated import (
    TruncatedDoublePowerLaw,
    TruncatedSaunders,
    TruncatedSchechter,
)

# Per unit ln t, with t = L/L*.
SHAPES = {
    "schechter": (TruncatedSchechter(1e10, -1.4, L_min=1e8), lambda t: t**-0.4 * np.exp(-t)),
    "saunders": (
        TruncatedSaunders(1e10, 1.2, 0.6, L_min=1e8),
        lambda t: t**-0.2 * np.exp(-(np.log10(1 + t) ** 2) / 0.72),
    ),
    "double_power_law": (
        TruncatedDoublePowerLaw(1e10, -1.3, -3.2, L_min=1e8),
        lambda t: 1 / (t**0.3 + t**2.2),
    ),
}


def draw(shape, scores):
    t = np.geomspace(0.01, 1e4, 100_000)
    cumulative = np.cumsum(shape(t))
    return 1e10 * np.interp(special.ndtr(scores), cumulative / cumulative[-1], t)


@pytest.mark.parametrize("name", SHAPES)
def test_density_and_tails_are_integrals_of_the_shape(name):
    marginal, shape = SHAPES[name]
    t = np.array([0.0101, 0.07, 1.0, 12.0])
    total, *above = (
        integrate.quad(lambda s: shape(np.exp(s)), np.log(each), 12, epsabs=0)[0]
        for each in (0.01, *t)
    )
    assert marginal.tails(1e10 * t)[1] == pytest.approx(np.array(above) / total, rel=1e-3)
    assert marginal.density_per_dex(1e10 * t) == pytest.approx(shape(t) * np.log(10) / total)
    assert marginal.value_at(marginal.score(1e10 * t)) == pytest.approx(1e10 * t, rel=1e-3)
    assert marginal.density_per_dex(np.array(9e7)) == 0 == marginal.cdf(9e7).round(9)


@pytest.mark.parametrize("name", SHAPES)
def test_a_flux_limited_sample_gives_back_a_steep_function(name):
    marginal, shape = SHAPES[name]
    rng = np.random.default_rng(1)
    scores = rng.multivariate_normal([0, 0], [[1, 0.7], [0.7, 1]], 40_000).T
    x, y = draw(shape, scores[0]), np.exp(scores[1])
    limit = 1e8 * np.cbrt(rng.uniform(1, 7**3, len(x))) ** 2
    seen = np.flatnonzero(x > limit)[:3000]
    pair = measured(x[seen], selection_limit=limit[seen]), measured(y[seen])
    fits = bootstrap_bivariate(*pair, marginals=(name, "lognormal"), replicates=15)
    for key in ("L_star", "alpha"):
        error = fits.error(lambda model, key=key: getattr(model.x, key))
        assert abs(getattr(fits.best.x, key) - getattr(marginal, key)) < 3.5 * error
    assert fits.error(lambda model: model.x.alpha) < 0.1
    assert fits.best.rho == pytest.approx(0.7, abs=0.05)


def test_rounded_values_may_lie_on_a_fixed_limit():
    rng = np.random.default_rng(2)
    scores = rng.multivariate_normal([0, 0], [[1, 0.7], [0.7, 1]], 3000).T
    x = 10 ** np.log10(draw(SHAPES["schechter"][1], scores[0])).round(2)
    pair = measured(x, selection_limit=1e8), measured(np.exp(scores[1]))
    model = fit_bivariate(*pair, marginals=("schechter", "lognormal")).model
    assert (model.x.alpha, model.rho) == pytest.approx((-1.4, 0.7), abs=0.05)


def test_without_a_selection_limit_the_bound_is_fitted():
    x = draw(SHAPES["double_power_law"][1], np.random.default_rng(3).normal(size=5000))
    found = fit_marginal(measured(x), family="double_power_law").marginal
    assert found.L_min == pytest.approx(1e8, rel=0.01)
    assert found.alpha == pytest.approx(-1.3, abs=0.06)
