"""Bivariate fits against closed forms, pyvinecopulib, numerical integrals and known truth."""

import numpy as np
import pytest
from scipy import integrate, special, stats
from tests.studies.bivariate import SCENARIOS, Scenario, recover_rho, rejection_rate

from phistar.bivariate import (
    BivariateModel,
    Gaussian,
    Gumbel,
    Lognormal,
    Weibull,
    bootstrap_bivariate,
    fit_bivariate,
    measured,
)
from phistar.bivariate.fit import COPULAS
from phistar.bivariate.groups import alike_groups
from phistar.bivariate.likelihood import log_likelihood
from phistar.errors import FitError, PhistarError

VALUES = np.random.default_rng(1).lognormal(size=(2, 100))
PEER_PARAMETERS = {
    "gaussian": [0.7],
    "student": [0.7, 3.0],
    "clayton": [2.0],
    "gumbel": [2.0],
    "frank": [-6.0],
}


@pytest.mark.parametrize("method", ["joint", "two_step"])
def test_without_limits_rho_is_the_correlation_of_the_logarithms(method):
    x, y = Scenario().draw(1)
    fit = fit_bivariate(x, y, method=method, fit_minimum=False)
    logs = np.log([x.value, y.value])
    assert fit.model.rho == pytest.approx(np.corrcoef(logs)[0, 1], abs=1e-4)
    normal = stats.multivariate_normal(logs.mean(axis=1), np.cov(logs, ddof=0))
    assert fit.log_likelihood == pytest.approx(normal.logpdf(logs.T).sum() - logs.sum(), abs=1e-3)


@pytest.mark.parametrize("x_is_limit", [False, True])
@pytest.mark.parametrize("y_is_limit", [False, True])
@pytest.mark.parametrize("truncations", [(None, None), (0.5, None), (None, 0.8), (0.5, 0.8)])
def test_likelihood_is_the_integral_of_the_density(x_is_limit, y_is_limit, truncations):
    nodes, weights = np.polynomial.legendre.leggauss(80)
    normal = stats.multivariate_normal([0.1, 0.4], [[1.44, 0.6 * 1.2 * 0.9], [0.648, 0.81]])

    def span(truncation, top):
        low = np.log(truncation) if truncation else -9
        return low + (top - low) * (nodes + 1) / 2, weights * (top - low) / 2

    def total(first, second):
        grid = np.stack(np.meshgrid(first[0], second[0], indexing="ij"), axis=-1)
        return first[1] @ normal.pdf(grid).reshape(grid.shape[:2]) @ second[1]

    axes = list(zip((1.7, 1.1), (x_is_limit, y_is_limit), truncations, strict=True))
    observed = [
        span(truncation, np.log(value)) if is_limit else (np.log([value]), np.array([1 / value]))
        for value, is_limit, truncation in axes
    ]
    expected = total(*observed) / total(*(span(truncation, 9) for truncation in truncations))
    data = [
        measured([v], upper_limit=flag, selection_limit=truncation) for v, flag, truncation in axes
    ]
    model = BivariateModel(Lognormal(0.1, 1.2), Lognormal(0.4, 0.9), Gaussian(0.6))
    assert np.exp(log_likelihood(model, alike_groups(*data))) == pytest.approx(expected, rel=1e-4)


@pytest.mark.parametrize("family", COPULAS)
def test_aic_finds_the_copula_that_pyvinecopulib_simulated(family):
    peer = pytest.importorskip("pyvinecopulib")
    parameters = np.array(PEER_PARAMETERS[family])[:, None]
    source = peer.Bicop(getattr(peer.BicopFamily, family), parameters=parameters)
    first, conditional = np.random.default_rng(1).random((2, 1500))
    second = source.hinv1(np.column_stack([first, conditional]))
    values = np.exp(special.ndtri([first, second]))
    x, y = (measured(np.maximum(each, 0.45), upper_limit=each < 0.45) for each in values)
    fits = {name: fit_bivariate(x, y, copula=name, method="two_step") for name in COPULAS}
    # Student's copula holds the Gaussian, so chance alone can put it a little ahead.
    assert fits[family].aic < min(fit.aic for fit in fits.values()) + 3
    assert fits[family].model.copula.tau == pytest.approx(source.tau, abs=0.04)


def test_two_step_fit_agrees_with_the_peers():
    benchmark = pytest.importorskip("tests.benchmarks.bivariate")
    x, y = Scenario(limits=(0.3, 0.4)).draw(1)
    ours = fit_bivariate(x, y, method="two_step", fit_minimum=False).model.rho
    assert ours == pytest.approx(benchmark.peer_rho(x, y, fit_minimum=False), abs=1e-3)


def test_joint_fit_is_at_least_as_likely_as_two_steps():
    x, y = Scenario(limits=(0.3, 0.4)).draw(2)
    two_step = fit_bivariate(x, y, method="two_step")
    direct = log_likelihood(two_step.model, alike_groups(x, y))
    assert two_step.log_likelihood == pytest.approx(direct, abs=1e-3)
    assert fit_bivariate(x, y).log_likelihood > direct


@pytest.mark.parametrize("seed", range(4))
def test_rho_depends_on_neither_units_nor_the_order_of_the_axes(seed):
    x, y = Scenario(limits=(0.2, 0.4), cut=(True, False), size=150).draw(seed)
    unit = 10.0 ** np.random.default_rng(seed).integers(-40, 50)
    scaled = measured(
        x.value * unit, upper_limit=x.is_limit, selection_limit=x.selection_limit * unit
    )
    rho = fit_bivariate(x, y).model.rho
    assert fit_bivariate(y, scaled).model.rho == pytest.approx(rho, abs=1e-3)


def test_density_is_normalised_and_gives_the_conditional_quantiles():
    model = BivariateModel(Lognormal(0.0, 1.0, L_min=0.3), Weibull(2.0, 1.5), Gumbel(2.0))
    log_x, log_y = np.linspace(-0.53, 3, 700), np.linspace(-4, 1.5, 700)
    density = model.density_per_dex(10 ** log_x[:, None], 10**log_y)
    cumulative = integrate.cumulative_trapezoid(density, log_y, initial=0)
    assert np.trapezoid(cumulative[:, -1], log_x) == pytest.approx(1, abs=1e-3)
    shares = np.array([0.16, 0.5, 0.84])
    expected = 10 ** np.interp(shares, cumulative[200] / cumulative[200, -1], log_y)
    assert model.conditional_quantile(10 ** log_x[200], shares) == pytest.approx(expected, rel=2e-3)


@pytest.mark.parametrize("name", ["60% limits in y", "Cut in x, 60% limits in y"])
def test_rho_is_unbiased_and_its_errors_are_right(name):
    """The study, shortened. The bounds are three standard errors for 40 simulations."""
    recovery = recover_rho(SCENARIOS[name], simulations=40, replicates=12)
    assert recovery.failed == 0
    assert abs(recovery.bias) < 3 * recovery.bias_error
    assert 0.66 < recovery.scatter_in_errors < 1.34
    assert 0.46 < recovery.coverage < 0.9


@pytest.mark.parametrize("name", ["cut in x", "limits follow x"])
def test_only_the_joint_fit_survives_limits_that_two_steps_cannot_model(name):
    scenario = SCENARIOS[f"Two steps, misused: {name}"]
    x, y = Scenario(**vars(scenario) | {"size": 10_000}).draw(1)
    assert fit_bivariate(x, y).model.rho == pytest.approx(0.8, abs=0.02)
    assert abs(fit_bivariate(x, y, method="two_step").model.rho - 0.8) > 0.03


def test_goodness_of_fit_rejects_the_wrong_copula_only():
    scenario = Scenario(limits=(0, 0.3), cut=(True, False), size=600)
    sizes = {"simulations": 4, "replicates": 19}
    assert rejection_rate(scenario, "gaussian", **sizes) <= 0.25
    assert rejection_rate(Scenario(limits=(0, 0.3), size=600), "clayton", **sizes) == 1


@pytest.mark.parametrize(
    ("values", "options", "cause"),
    [
        (np.log(VALUES[0]), {}, "'gas' is not positive in 48 of 100 rows. Give linear values"),
        (np.append(VALUES[0, 1:], 0), {}, "'gas' is not positive in 1 of"),
        (np.ma.masked_greater(VALUES[0], 5), {}, "'gas' is missing or infinite"),
        (VALUES, {}, "must be one column"),
        (VALUES[0], {"upper_limit": np.ones(100)}, "Every value of 'gas' is a limit"),
        (VALUES[0], {"upper_limit": np.arange(100) > 2}, "Too few detections: 'gas' has 3"),
        (VALUES[0], {"upper_limit": np.arange(100)}, "neither 0 nor 1"),
        (VALUES[0], {"upper_limit": [0, 1]}, "limit flags of shape"),
        (VALUES[0], {"selection_limit": 1.0}, "'gas' is below its selection limit"),
        (VALUES[0], {"selection_limit": np.nan}, "missing or negative"),
        (np.ones(100), {}, "Too few detections: 'gas' has 1 distinct"),
        (VALUES[0, :50], {}, "'gas' has 50 values, but 'stars' has 100"),
        (3 * VALUES[1], {}, "does not converge: the dependence becomes perfect"),
        (np.exp(VALUES[0] ** 1.5), {"selection_limit": 1.0}, "does not converge"),
    ],
)
def test_bad_data_get_a_message_that_names_the_cause(values, options, cause):
    with pytest.raises(PhistarError, match=cause):
        fit_bivariate(measured(values, name="gas", **options), measured(VALUES[1], name="stars"))


def test_too_few_galaxies_are_refused():
    with pytest.raises(FitError, match="Too few galaxies: 'values' has 6, and a fit needs 10"):
        fit_bivariate(*map(measured, VALUES[:, :6]))
    odd = np.arange(100) % 2
    with pytest.raises(FitError, match="Too few galaxies are detected in both"):
        fit_bivariate(
            measured(VALUES[0], upper_limit=odd), measured(VALUES[1], upper_limit=1 - odd)
        )


def test_no_error_is_given_when_many_replicates_fail():
    x, y = measured(VALUES[0], upper_limit=np.arange(100) >= 6), measured(VALUES[1])
    fits = bootstrap_bivariate(x, y, replicates=20, method="two_step")
    with pytest.raises(FitError, match=r"of 20 bootstrap replicates fail.*Too few detections"):
        fits.error(lambda model: model.rho)


def test_a_start_of_another_family_is_refused():
    x, y = Scenario().draw(1)
    with pytest.raises(PhistarError, match="`start` must be of the families"):
        fit_bivariate(x, y, copula="frank", start=fit_bivariate(x, y).model)
