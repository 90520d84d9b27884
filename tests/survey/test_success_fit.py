import numpy as np
import pytest

from phistar.errors import FitError
from phistar.io.catalogue import Catalogue
from phistar.settings.corrections import CompletenessSettings
from phistar.survey.completeness import fit_redshift_success, redshift_completeness


def targets(seed):
    rng = np.random.default_rng(seed)
    fibre = rng.normal(21, 1, 20000)
    chance = (1 + np.exp(2.55 * (fibre - 22.42))) ** -2.24
    return fibre, chance, rng.random(len(fibre)) < chance


def test_errors_match_the_scatter():
    fits = [fit_redshift_success(fibre, found) for fibre, _, found in map(targets, range(40))]
    pulls = np.array([(fit.value - [2.55, 22.42, 2.24]) / fit.error for fit in fits])
    assert np.all(np.abs(pulls.mean(axis=0)) < 0.5)
    assert np.all(np.abs(pulls.std(axis=0) - 1) < 0.35)


def test_a_survey_without_a_b_and_c_has_them_fitted():
    fibre, chance, found = targets(0)
    settings = CompletenessSettings(redshift_success={"column": "FIBRE"})
    fitted = redshift_completeness(settings, Catalogue({"FIBRE": fibre}), fibre, found)
    np.testing.assert_allclose(fitted, chance, atol=0.03)


def test_a_catalogue_of_successes_alone_is_refused():
    fibre, _, found = targets(0)
    with pytest.raises(FitError, match="as many without"):
        fit_redshift_success(fibre[found], found[found])


def test_success_that_ignores_the_column_is_refused():
    fibre, _, found = targets(0)
    with pytest.raises(FitError, match="does not fall"):
        fit_redshift_success(-fibre, found)
