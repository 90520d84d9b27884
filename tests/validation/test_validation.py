from dataclasses import dataclass

import numpy as np
import pytest
import scipy
from tests.studies.selection_mocks import CASES

from phistar.errors import FitError, PhistarError
from phistar.luminosity import Schechter
from phistar.luminosity.parametric import FitData, climb_unevolving
from phistar.luminosity.sty_likelihood import StyLikelihood
from phistar.results import Measurement
from phistar.settings.validation import ValidationSettings
from phistar.simulate.catalogue import mock_catalogue
from phistar.survey import describe, select_population
from phistar.survey.cuts import select
from phistar.validation.fitted_trials import fitted_trials
from phistar.validation.run_mocks import recovery_table, run_mocks, validate
from phistar.validation.trials import simulated_trial

SCHECHTER = {"model": "schechter", "alpha": -1.1, "M_star": -20.5, "log_phi_star": -2}
COLUMNS = {"ra": "RA", "dec": "DEC", "redshift": "Z", "magnitude": "M"}
FIELD = {
    "columns": COLUMNS,
    "limits": {"magnitude": [None, 17.5], "redshift": [0.01, 0.3]},
    "footprint": {"boxes": [{"ra": [0, 15], "dec": [0, 10]}]},
    "k_correction": {"spectral_index": -2},
    "analyses": {"luminosity_function": {"regions": 8}},
}


@dataclass
class GaussianTrial:
    truth: dict
    failure_rate: float = 0.0
    is_clustered: bool = False

    def run(self, rng):
        if rng.random() < self.failure_rate:
            return {"fit": FitError("no minimum")}
        return {"fit.x": Measurement(rng.normal(2, 0.5), 0.5), "fit.held": Measurement(1.0)}


def trial_of_real_survey(**keys):
    """A catalogue with errors of 0.2 mag, whose faint galaxies are kept one time in three."""
    columns = COLUMNS | {"magnitude_error": "E", "weight": "W"}
    simulation = {"luminosity_function": SCHECHTER, "scatter": 0.2}
    rng = np.random.default_rng(1)
    table = mock_catalogue(describe(**FIELD | {"columns": columns}, simulation=simulation), rng)
    table["W"] = np.where(table["M"] > 17, 3.0, 1.0)
    kept = rng.random(len(table["W"])) * table["W"] < 1
    survey = describe(**FIELD | {"columns": columns} | keys)
    selected = select({name: values[kept] for name, values in table.items()}, survey)
    samples = {None: (selected.rows, selected.sample)}
    return selected.sample, *fitted_trials(survey, samples, ValidationSettings())


def assert_recovered(validation, parameters):
    assert len(validation.recoveries) == parameters
    for recovery in validation.recoveries.values():
        assert abs(recovery.bias) < 4 * recovery.mean_error / np.sqrt(recovery.count)


def test_mocks_do_not_depend_on_their_batches():
    trials = [GaussianTrial({"fit.x": 2})]
    batches = run_mocks(trials, range(2), seed=1) + run_mocks(trials, range(2, 5), seed=1)
    assert batches == run_mocks(trials, range(5), seed=1) != run_mocks(trials, range(5), seed=2)


def test_failures_are_counted_and_held_or_absent_values_have_no_row():
    trial = GaussianTrial({"fit.x": 2, "fit.held": 1, "fit.absent": 0}, failure_rate=0.25)
    table = recovery_table(validate(run_mocks([trial], range(400), seed=1)), fitted=False)
    assert table.columns["parameter"] == ["fit.x"]
    assert table.columns["failed"][0] == pytest.approx(100, abs=30)
    assert table.columns["coverage"][0] == pytest.approx(0.68, abs=0.1)
    assert table.notes["failures"] == ["no minimum"]


def test_the_table_says_which_mocks_are_unclustered():
    def table(trial):
        return recovery_table(validate(run_mocks([trial], range(3), seed=1)), fitted=True)

    plain = table(GaussianTrial({"fit.x": 2}))
    assert "do not test" in plain.description and plain.notes["unclustered"] == ["fit.x"]
    assert "cluster" not in table(GaussianTrial({"fit.x": 2}, is_clustered=True)).description


def test_a_validation_without_estimates_names_the_cause():
    with pytest.raises(FitError, match="two or more mocks: no minimum"):
        validate(run_mocks([GaussianTrial({"fit.x": 2}, failure_rate=1)], range(3), seed=1))
    with pytest.raises(PhistarError, match="nothing to validate"):
        run_mocks([], range(3), seed=1)


def test_each_type_is_recovered_in_the_population_of_its_name():
    types = {"blue": {}, "red": {"luminosity_function": SCHECHTER | {"alpha": -0.5}}}
    survey = describe(
        **FIELD,
        simulation={"luminosity_function": SCHECHTER, "types": types},
        populations={name: {"where": f"type == '{name}'"} for name in types},
    )
    validation = validate(run_mocks([simulated_trial(survey)], range(4), seed=1))
    assert validation.recoveries["populations.red.luminosity_function.sty.alpha"].input == -0.5
    assert_recovered(validation, 12)


def test_mocks_of_a_real_survey_have_its_size_weights_and_errors():
    real, trial = trial_of_real_survey()
    mock = trial.mocks.draw(np.random.default_rng(2))
    assert len(mock) == pytest.approx(len(real), rel=0.06)
    assert not trial.is_clustered
    assert mock.weight.mean() == pytest.approx(real.weight.mean(), rel=0.05)
    assert mock.log_luminosity_error == pytest.approx(0.08)
    assert_recovered(validate(run_mocks([trial], range(5), seed=1)), 6)


def test_a_survey_with_only_an_area_can_be_validated():
    real, trial = trial_of_real_survey(footprint={"area": "150 deg2"})
    assert len(trial.mocks.draw(np.random.default_rng(2))) == pytest.approx(len(real), rel=0.06)


def test_clustering_mocks_stand_for_the_rows_that_are_chosen():
    simulation = {"luminosity_function": SCHECHTER, "clustering": {"r0": 5, "depth": 0.1}}
    table = mock_catalogue(describe(**FIELD, simulation=simulation), np.random.default_rng(1))
    table["HALF"] = np.arange(len(table["Z"])) % 2
    block = {"where": "HALF == 1", "samples": {"near": {"volume_limited": 0.1}}, "pi_max": 20}
    survey = describe(**FIELD | {"analyses": {"clustering": block}})
    whole = select(table, survey)
    (trial,) = fitted_trials(survey, {None: (whole.rows, whole.sample)}, ValidationSettings())
    assert trial.is_clustered
    assert len(trial.mocks.draw(np.random.default_rng(2))) == pytest.approx(
        len(whole.sample) / 2, rel=0.3
    )


def test_mocks_of_a_population_are_cut_in_observed_luminosity():
    columns = {"columns": COLUMNS | {"magnitude_error": "E"}}
    simulation = {"luminosity_function": SCHECHTER, "scatter": 0.15}
    survey = describe(**FIELD | columns, populations={"L": {"where": "absolute_magnitude < -20"}})
    table = mock_catalogue(
        describe(**FIELD | columns, simulation=simulation), np.random.default_rng(1)
    )
    whole = select(table, survey)
    part = select_population(whole.rows, whole.sample, **survey.choice_of("L"))
    samples = {None: (whole.rows, whole.sample), "L": part}
    _, trial = fitted_trials(survey, samples, ValidationSettings())
    assert_recovered(validate(run_mocks([trial], range(5), seed=1)), 6)


def trial_of(case):
    survey = case.survey(analyses={"luminosity_function": {"model": "schechter"}})
    whole = select(case.catalogue(1), survey)
    return whole.sample, *fitted_trials(
        survey, {None: (whole.rows, whole.sample)}, ValidationSettings()
    )


@pytest.mark.parametrize("label", CASES)
def test_mocks_are_like_the_real_sample_under_any_selection(label):
    kind = CASES[label]
    real, trial = trial_of(kind(cubes=False) if label == "850 µm" else kind(clustered=False))
    mock = trial.mocks.draw(np.random.default_rng(2))
    assert len(mock) == pytest.approx(len(real), rel=0.06)
    for values in (
        lambda each: each.redshift,
        lambda each: each.log_flux,
        lambda each: each.log_luminosity,
    ):
        assert scipy.stats.ks_2samp(values(mock), values(real)).statistic < 0.04
    assert_recovered(validate(run_mocks([trial], range(4), seed=1)), 6)


def test_mocks_show_the_bias_of_sty_where_colour_follows_luminosity():
    real, trial = trial_of(CASES["masses"](clustered=False, error=0))
    mock = trial.mocks.draw(np.random.default_rng(2))
    offsets = [np.polyfit(each.log_luminosity, each.flux_offset, 1)[0] for each in (real, mock)]
    assert offsets[1] == pytest.approx(offsets[0], abs=0.01)
    with_own_limits = climb_unevolving(
        FitData.of(mock, lambda _: StyLikelihood(mock), None), Schechter, None, {}
    ).model
    assert with_own_limits.alpha - trial.truth["luminosity_function.sty.alpha"] < -0.2
