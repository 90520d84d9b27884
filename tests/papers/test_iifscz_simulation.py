import numpy as np
import pytest
from tests.studies import iifscz as study

from helpers import bundled_survey
from phistar.papers.iifscz.simulate import mock_catalogue
from phistar.settings.simulation import InputLuminosityFunction
from phistar.simulate.laws import CumulativeFunction
from phistar.survey.frames import convert


def test_the_four_types_add_up_to_equation_20():
    edges, h = np.linspace(7.8, 12.8, 26), 0.72
    types = bundled_survey("iifscz_sim").simulation.galaxy_types.values()
    total = sum(
        CumulativeFunction.of(kind.luminosity_function).brighter_than(edges) for kind in types
    )
    published = CumulativeFunction.of(InputLuminosityFunction(**study.EQUATION_20))
    expected = h**3 * published.brighter_than(edges + 2 * np.log10(h))
    np.testing.assert_allclose(np.diff(total), np.diff(expected), rtol=0.01)


def test_the_simulation_has_the_papers_size_and_gaps():
    columns = mock_catalogue(bundled_survey("iifscz_sim"), np.random.default_rng(1))
    missing = np.isnan(columns["z"])
    assert len(missing) == pytest.approx(22_500, rel=0.12)
    assert (missing.mean(), columns["photometric"].mean()) == pytest.approx((0.1, 0.15), abs=0.01)
    north = convert(columns["ra"], columns["dec"], "icrs", "galactic")[1] > 0
    assert missing[~north].mean() > 2 * missing[north].mean()
    assert missing[columns["S60"] < 0.5].mean() > 2 * missing[columns["S60"] > 1].mean()
    assert set(columns["template"][~missing]) == {1, 2, 3, 4}


def test_a_void_and_a_wall_move_only_the_vmax_estimate():
    departures = {name: x[0] for name, x in study.structure_errors(3, study.VOID_AND_WALL).items()}
    assert departures.pop("1/Vmax") < -0.4
    assert departures == pytest.approx(dict.fromkeys(departures, 0), abs=0.12)


@pytest.mark.system
def test_the_simulation_predicts_table_2():
    """The nearest samples vary too much between mocks for three to test their counts."""
    threshold, mean, count = study.predict_table_2(3).mean(axis=0).T
    np.testing.assert_allclose(threshold, study.TABLE_2[:, 1], atol=0.006)
    np.testing.assert_allclose(mean, study.TABLE_2[:, 2], atol=0.04)
    np.testing.assert_allclose(count[3:], study.TABLE_2[3:, 3], rtol=0.15)
