import re
from dataclasses import replace

import numpy as np
import pytest
import yaml
from scipy.optimize import minimize
from tests.studies.evolving_mocks import UNCHECKED, Agn, schechter
from tests.studies.luminosity_mocks import Mock
from tests.studies.selection_mocks import COSMOLOGY, LineWidths, Masses, TwoBands

from helpers import ROOT
from phistar.errors import Notice, PhistarError
from phistar.luminosity import (
    DoublePowerLaw,
    OwnModel,
    Schechter,
    fit_evolving,
    fit_poisson,
    fit_sty,
    goodness_of_fit,
)

MANUAL = (ROOT / "docs/models.md").read_text()


def pulls(fit, truth):
    found = fit.parameters
    return np.array([(found[name][0] - value) / found[name][1] for name, value in truth.items()])


def test_equals_the_likelihood_summed_object_by_object():
    case = Agn()
    sample = case.sample()
    fit = fit_evolving(sample, DoublePowerLaw, case.orders, bounds=(8.0, 12.0))
    M, z = -2.5 * sample.log_luminosity, sample.redshift
    objects = M[(M < -20) & (M > -30)], z[(M < -20) & (M > -30)]

    edges = np.linspace(*case.redshift, 601)
    shells = np.diff(COSMOLOGY.comoving_volume(edges).value) / 41252.96
    middles = (edges[1:] + edges[:-1]) / 2
    nodes, weights = np.polynomial.legendre.leggauss(24)
    grids = []
    for _, width, height, limit in case.fields.values():
        span = np.clip(limit - case.apparent(0, middles), -30, -20) + 30
        area = width * np.degrees(np.sin(np.radians(height)))
        grids.append(
            (-30 + span * (nodes[:, None] + 1) / 2, area * shells * span * weights[:, None] / 2)
        )

    def cost(values):
        phi = type("Trial", (Agn,), {"truth": dict(zip(case.truth, values, strict=True))})().phi
        return (
            sum(np.sum(phi(M, middles) * volume) for M, volume in grids)
            - np.log(phi(*objects)).sum()
        )

    value, error = np.transpose([fit.parameters[name] for name in case.truth])
    direct = minimize(lambda pull: cost(value + pull * error), np.full(7, 0.3)).x
    assert np.abs(direct).max() < 0.03
    assert np.abs(pulls(fit, case.truth)).max() < 3


@pytest.mark.parametrize(
    "case",
    [
        Masses(0.1, clustered=False, P=3, error=0),
        Masses(0.1, clustered=False, P=3),
        TwoBands(0.1, clustered=False, P=3),
        LineWidths(0.05, clustered=False),
    ],
    ids=repr,
)
def test_density_evolution_is_recovered_under_any_selection(case):
    sample = case.sample(skip_checks=UNCHECKED)
    knee = "(-0.4 * x)" if sample.selection.scale.is_magnitude else "x"
    per_dex = 0.4 if sample.selection.scale.is_magnitude else 1
    model = OwnModel(
        f"n + P * log10(1 + z) + (alpha + 1) * ({knee} - star) - 0.434294 * 10 ** ({knee} - star)",
        {"n": -3, "P": 0, "alpha": -1, "star": case.log_star + 0.3},
    )
    amplitude = np.log10(per_dex * np.log(10) * case.phi_star)
    truth = {"n": amplitude, "P": case.P, "alpha": case.alpha, "star": case.log_star}
    fit = fit_evolving(sample, model)
    assert np.abs(pulls(fit, truth)).max() < 3
    assert fit.parameters["alpha"][1] < 0.04


def test_evolution_takes_the_place_of_the_surveys_correction():
    sample = Mock(Q=1.5).sample()
    fits = [fit_evolving(sample.at_Q(Q), Schechter, {"M_star": 1}) for Q in (0, 1.5)]
    assert fits[0].model.vector == pytest.approx(fits[1].model.vector, abs=1e-4)
    assert abs(pulls(fits[0], {"M_star_1": -1.5})) < 3


def test_goodness_tells_a_missing_evolution():
    sample = Agn().sample()
    assert goodness_of_fit(fit_evolving(sample, DoublePowerLaw, Agn.orders)).p_value > 0.001
    assert (
        goodness_of_fit(
            fit_evolving(sample, DoublePowerLaw, {"M_star": 1, "log_phi_star": 1})
        ).p_value
        < 1e-6
    )


def manuals_model(place):
    block = yaml.safe_load(re.findall(r"(?s)```yaml\n(model:.*?)```", MANUAL)[place])["model"]
    return OwnModel(block["log_phi"], block["parameters"])


def test_the_manuals_luminosity_evolution():
    class Brightening(Agn):
        def phi(self, M, z):
            return schechter(M + 2.5 * 2.2 * np.log10(1 + z), -1.2, -22, -5)

    truth = {"alpha": -1.2, "M_star": -22, "log_phi_star": -5, "k": 2.2}
    assert np.abs(pulls(fit_evolving(Brightening().sample(), manuals_model(0)), truth)).max() < 3


def test_the_manuals_luminosity_dependent_density_evolution():
    class Downsizing(Agn):
        def phi(self, M, z):
            ratio, peak = (
                10 ** (0.4 * (-24.5 - M)),
                2 * np.minimum(10 ** (0.4 * (-25 - M)), 1) ** 0.3,
            )
            rise = np.where(
                z < peak, (1 + z) ** 4, (1 + peak) ** 4 * ((1 + z) / (1 + peak)) ** -1.5
            )
            return 10**-7.3 / (ratio**0.8 + ratio**2.2) * rise

    truth = {
        "log_A": -6.3,
        "M_star": -24.5,
        "g1": 0.8,
        "g2": 2.2,
        "p1": 4,
        "p2": -1.5,
        "z_c": 2,
        "a": 0.3,
    }
    assert (
        np.abs(pulls(fit_evolving(Downsizing(richness=10).sample(), manuals_model(1)), truth)).max()
        < 3
    )


def test_the_manuals_python_runs():
    names = {"sample": Mock().sample()}
    exec(re.search(r"(?s)```python\n(.*?)```", MANUAL)[1], names)
    assert abs(pulls(names["fit"], {"beta": 1})) < 3
    assert np.median(names["samples"]["M_star"]) == pytest.approx(-20.6, abs=0.1)


@pytest.mark.parametrize("fit", [fit_sty, fit_poisson])
def test_a_model_of_ones_own_equals_the_named_one(fit):
    """Its amplitude is linear, tiny and far from its start."""

    def log_phi(x, phi, M, alpha):
        assert np.ndim(phi) == 0
        return np.log10(schechter(x, alpha, M, 0) * phi + 1e-300)

    sample = Mock().sample()
    sample = replace(sample, weight=sample.weight * 1e-4)
    named = fit(sample, Schechter).parameters
    own = fit(
        sample,
        OwnModel(log_phi, {"phi": {"start": 1e-5, "bounds": [0, 1e-3]}, "M": -21, "alpha": -1}),
    ).parameters
    assert own["M"] == pytest.approx(named["M_star"], abs=1e-3)
    assert np.log10(own["phi"][0]) == pytest.approx(named["log_phi_star"][0], abs=1e-3)
    assert own["phi"][1] / own["phi"][0] / np.log(10) == pytest.approx(
        named["log_phi_star"][1], rel=0.02
    )


def test_a_parameter_that_runs_to_its_bound_is_held():
    sample = Mock().sample()
    model = OwnModel(
        "n - 0.4 * (a + 1) * (x - M) - 0.434294 * 10 ** (0.4 * (M - x))",
        {"n": -2, "M": -20, "a": {"start": -0.5, "bounds": [-1, None]}},
    )
    with pytest.warns(Notice, match="a ran to its bound of -1"):
        found = fit_sty(sample, model).parameters
    assert found["a"] == pytest.approx((-1, 0))
    held = fit_sty(sample, Schechter, fixed={"alpha": -1}).parameters
    assert found["M"] == pytest.approx(held["M_star"], abs=1e-3)


@pytest.mark.parametrize(
    ("log_phi", "parameters", "message"),
    [
        ("a * x + bb", {"a": 1, "b": 1}, "no parameter 'bb'. Did you mean 'b'"),
        ("a * x", {"a": 1, "b": 1}, "does not use b"),
        ("a * x ^ 2", {"a": 1}, r"as \*\*"),
        ("a * x +", {"a": 1}, "not an expression"),
        ("a * sin(x)", {"a": 1}, "may use"),
        ("a * x.real", {"a": 1}, "may use"),
        ("a * x", {"a": {"start": 5, "bounds": [0, 1]}}, "must lie between"),
        ("log10(a * x)", {"a": 1}, "has no value where there are galaxies"),
        ("a * x + z", {"a": 1}, "fit_evolving"),
        (lambda x, b: b * x, {"a": 1}, "must take x"),
    ],
)
def test_a_faulty_model_is_refused(log_phi, parameters, message):
    with pytest.raises(PhistarError, match=message):
        fit_sty(Mock(phi_star=1e-4).sample(), OwnModel(log_phi, parameters))
