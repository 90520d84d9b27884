"""ψ per volume: its integrals, its binned estimate, and the limits that a survey gives."""

import numpy as np
import pytest
from tests.studies.per_volume import FAINTEST, NEAR, VOLUME, X_RANGE, Field

from phistar.bivariate import (
    BivariateLF,
    BivariateModel,
    Gaussian,
    Lognormal,
    fit_bivariate,
    in_volume,
    kaplan_meier,
    measured,
)
from phistar.bivariate.binned import BinnedPair
from phistar.errors import PhistarError
from phistar.survey import describe, select


def selected(field, seed=1, **keys):
    found = select(field.catalogue(np.random.default_rng(seed)), describe(**field.keys() | keys))
    return found.sample, *(measured(10 ** found.rows.numbers(each), name=each) for each in "xy")


def test_the_integrals_are_counts_of_galaxies():
    x, y = (
        np.random.default_rng(1).multivariate_normal([0, 1], [[1, 0.54], [0.54, 0.36]], 4_000_000).T
    )
    model = BivariateModel(
        Lognormal(0, np.log(10)), Lognormal(np.log(10), 0.6 * np.log(10)), Gaussian(0.9)
    )
    psi, is_counted = BivariateLF(model, 0.1, log_y_min=0.5), (x > -1) & (x < 1.5) & (y > 0.5)
    x_edges, y_edges, each = [-1, 0, 1.5], [0, 1, 1.5, np.inf], 0.1 / len(x)
    counts = np.histogram2d(x[is_counted], y[is_counted], [x_edges, y_edges])[0]
    assert psi.number_in(x_edges, y_edges) == pytest.approx(each * counts, rel=0.005, abs=3e-6)
    assert psi.function_of_y((-1, 1.5), [1, 1.5]) == pytest.approx(
        2 * each * counts[:, 1].sum(), rel=0.005
    )
    assert psi.density_of_y((-1, 1.5)) == pytest.approx(each * 10**y @ is_counted, rel=0.005)
    below = [each * np.sum(is_counted & (y - x < ratio)) for ratio in (0.5, 1.2)]
    assert psi.ratio_below((-1, 1.5), [0.5, 1.2]) == pytest.approx(below, rel=0.005)
    with pytest.raises(PhistarError, match="log₁₀ x"):
        psi.density_of_y((1e8, 1e10))


def test_bins_without_limits_are_a_weighted_histogram():
    rng = np.random.default_rng(2)
    x, y, weight = rng.normal(size=500), rng.normal(size=500), rng.random(500)
    edges, region = np.linspace(-4, 4, 9), np.arange(500) % 5
    number, left_out = BinnedPair(measured(10**x), measured(10**y), edges, edges).solve(
        weight, region
    )
    for found, weights in ((number, weight), (left_out[2], weight * (region != 2) * 5 / 4)):
        expected = np.histogram2d(x, y, edges, weights=weights)[0]
        assert found[1:-1, 1:-1] == pytest.approx(expected)


def test_limits_are_shared_out_as_kaplan_and_meier_do():
    rng = np.random.default_rng(3)
    true, limit = rng.normal(size=3000), rng.choice([-1, 0, 0.5], 3000)
    y, edges = (
        measured(10 ** np.maximum(true, limit), upper_limit=true < limit),
        np.arange(-1, 5, 0.5),
    )
    grid = BinnedPair(measured(np.ones(3000)), y, np.array([-1.0, 1]), edges)
    number = grid.solve(np.full(3000, 1 / 3000), np.zeros(3000, int))[0][1]
    steps = kaplan_meier(y)
    expected = np.append(steps.cdf_below, 1)[np.searchsorted(steps.value, 10**edges)]
    assert np.cumsum(number)[:-1] == pytest.approx(expected, abs=1e-4)


def test_selection_bands_get_the_limits_at_their_own_distance():
    sample, x, y = selected(Field("xy"))
    for first, second, order in ((x, y, 1), (y, x, -1)):
        seen = in_volume(sample, first, second)
        assert seen.complete == pytest.approx(FAINTEST[::order], abs=1e-3)
        assert np.median(np.abs(seen.number - 1)) < 1e-3
        for data, faintest in zip((seen.x, seen.y), FAINTEST[::order], strict=True):
            expected = 10**faintest * (sample.distance / NEAR) ** 2
            assert data.selection_limit == pytest.approx(expected, rel=0.01)


@pytest.mark.parametrize("kind", ["third band", "limits in both", "two fields", "bright limit"])
def test_any_selection_gives_the_true_density(kind):
    field = Field("b" if kind in ("third band", "limits in both") else "x", count=40_000)
    columns, keys = field.catalogue(np.random.default_rng(4)), field.keys()
    columns["part"] = np.arange(len(columns["x"])) % 4
    if kind == "two fields":
        del keys["footprint"]
        wide = {"cuts": ["part > 0"], "limits": {"magnitude": [None, 13]}}
        keys["fields"] = {
            "deep": {"cuts": ["part == 0"], "footprint": {"area": "1000 deg2"}},
            "wide": wide | {"footprint": {"area": "3000 deg2"}},
        }
    if kind == "bright limit":
        keys["limits"]["magnitude"] = [10.5, 15]
    found = select(columns, describe(**keys))
    floors = (8.6, 7.9) if kind == "limits in both" else (0, 0)
    x, y = (
        measured(10 ** np.maximum(values, floor), upper_limit=values < floor)
        for values, floor in zip(map(found.rows.numbers, "xy"), floors, strict=True)
    )
    seen = in_volume(found.sample, x, y)
    psi = seen.normalised(fit_bivariate(seen.x, seen.y, fit_minimum=False).model)
    true_x, true_y, _ = field.true_values(np.random.default_rng(5), 1_000_000)
    density = field.count / VOLUME * np.mean(10**true_y * (true_x > 9) * (true_x < X_RANGE[1]))
    assert psi.density_of_y((9, X_RANGE[1])) == pytest.approx(density, rel=0.06)
    assert psi.model.rho == pytest.approx(0.8, abs=0.05 if kind == "limits in both" else 0.02)


def test_what_cannot_be_done_is_refused():
    sample, x, y = selected(Field())
    with pytest.raises(PhistarError, match="leave it out"):
        in_volume(sample, measured(x.value, selection_limit=1), y)
    with pytest.raises(PhistarError, match="has limits"):
        in_volume(sample, x, measured(y.value, upper_limit=y.value < 1e8), complete=(None, 8))
    with pytest.raises(PhistarError, match="values for"):
        in_volume(sample, x.subset(np.arange(20)), y)
    with pytest.raises(PhistarError, match="bright limit"):
        in_volume(*selected(Field(), limits={"distance": [NEAR, 60], "magnitude": [14, 15]}))
