"""Fits and residuals from stand-ins, against the same summed over every galaxy."""

from dataclasses import replace

import numpy as np
import pytest
from tests.studies.bivariate import Scenario

from phistar.bivariate import (
    bootstrap_bivariate,
    compression,
    fit_bivariate,
    fit_marginal,
    marginal_fit,
    measured,
)
from phistar.bivariate.goodness import copula_residuals, residual_grid
from phistar.bivariate.groups import alike_groups

SIZE = 6000
CASES = {
    "limits in y": (Scenario(limits=(0, 0.3), size=SIZE), "student"),
    "limits in both": (Scenario(limits=(0.3, 0.3), size=SIZE), "clayton"),
    "limits and a cut": (Scenario(limits=(0.3, 0.3), cut=(True, False), size=SIZE), "gumbel"),
    "two cuts": (Scenario(cut=(True, True), size=SIZE), "gaussian"),
    "a tight relation": (Scenario(limits=(0, 0.3), rho=0.99, size=SIZE), "frank"),
}


@pytest.fixture
def both_ways(monkeypatch):
    def compute(function):
        quick = function()
        for module in (compression, marginal_fit):
            monkeypatch.setattr(module, "FEWEST_ROWS", np.inf)
        return quick, function()

    return compute


@pytest.mark.parametrize("case", CASES)
def test_a_fit_lies_within_a_tenth_of_an_error_of_the_exact_one(both_ways, case):
    scenario, copula = CASES[case]
    x, y = scenario.draw(2)
    quick, exact = both_ways(lambda: fit_bivariate(x, y, copula=copula))
    assert abs(2 * (exact.log_likelihood - quick.log_likelihood)) < 0.1**2


@pytest.mark.parametrize("case", CASES)
def test_residuals_differ_by_far_less_than_their_scatter(both_ways, case):
    scenario, copula = CASES[case]
    x, y = scenario.draw(3)
    model, grid = fit_bivariate(x, y, copula=copula).model, (residual_grid(x), residual_grid(y))
    quick, exact = both_ways(lambda: copula_residuals(model, x, y, grid))
    assert np.abs(quick - exact).max() < 0.03 * exact.std()


@pytest.mark.parametrize("family", ["lognormal", "schechter", "weibull"])
@pytest.mark.parametrize(("spread", "digits"), [(0.02, 8), (1, 1), (3, 8)])
def test_marginals_of_narrow_rounded_and_wide_values(both_ways, family, spread, digits):
    values = (0.3 + np.random.default_rng(4).lognormal(0, spread, SIZE)).round(digits)
    truncation = np.quantile(values, 0.1) * (spread != 3)
    data = measured(np.maximum(values, truncation), upper_limit=values < truncation)
    quick, exact = both_ways(
        lambda: [fit_marginal(data, family=family, method=way) for way in ("likelihood", "ecdf")]
    )
    assert abs(2 * (exact[0].log_likelihood - quick[0].log_likelihood)) < 0.1**2
    departure = quick[1].marginal.cdf(values) - exact[1].marginal.cdf(values)
    assert np.abs(departure).max() < 0.05 / np.sqrt(SIZE)


def test_stand_ins_are_few_and_count_as_the_galaxies_do():
    x, y = Scenario(limits=(0.2, 0.3), size=200_000).draw(5)
    x = replace(x, multiplicity=np.random.default_rng(5).integers(1, 4, len(x)).astype(float))
    galaxies = alike_groups(x, y)
    pseudo_points = compression.compressed(galaxies, [x, y], 1.0)
    assert pseudo_points.rows < 5000
    for few, many in zip(pseudo_points.observed, galaxies.observed, strict=True):
        assert few.weight.sum() == pytest.approx(many.weight.sum())


@pytest.mark.parametrize("copula", ["gaussian", "clayton"])
def test_rough_replicates_give_the_errors_of_exact_ones(monkeypatch, copula):
    x, y = Scenario(limits=(0, 0.3), size=4000).draw(2)

    def errors():
        fits = bootstrap_bivariate(x, y, replicates=12, copula=copula)
        return fits.error(lambda model: [model.copula.tau, model.x.mu, model.y.sigma])

    rough = errors()
    monkeypatch.setattr("phistar.bivariate.compression.REPLICATE_TOLERANCE", 0.001)
    monkeypatch.setattr("phistar.bivariate.newton.ROUGH_LAST_STEP", (1e-3, 0.01))
    assert rough == pytest.approx(errors(), rel=0.05)
