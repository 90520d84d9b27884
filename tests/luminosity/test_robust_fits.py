"""Outliers, hard maxima, ranking and goodness of fit."""

from dataclasses import replace

import numpy as np
import pytest
from tests.studies.evolving_mocks import UNCHECKED, draw, schechter
from tests.studies.luminosity_mocks import Mock
from tests.studies.selection_mocks import COLUMNS, box, distance_modulus

from phistar.analyses.luminosity_function.fit import fit_within_cuts
from phistar.errors import FitError, PhistarError
from phistar.luminosity import (
    DoublePowerLaw,
    DoubleSchechter,
    Schechter,
    binned_lf,
    fit_evolving,
    fit_poisson,
    fit_sty,
    fit_with_volumes,
    goodness_of_fit,
    jswml_lf,
    rank_models,
    swml_lf,
    vmax_lf,
)
from phistar.settings.luminosity import LuminosityFunctionSettings
from phistar.survey import describe, make_sample

DOUBLE = {
    "alpha": -0.35,
    "M_star": -20.5,
    "log_phi_star": -2.0,
    "alpha_2": -1.47,
    "log_phi_star_2": -2.7,
}
FITS = {
    "sty": fit_sty,
    "poisson": fit_poisson,
    "evolving": lambda sample, model: fit_evolving(sample, model, {"M_star": 1}),
}


def single(M):
    return schechter(M, -1.2, -20.5, -2)


def double(M):
    return schechter(M, -0.35, -20.5, -2) + schechter(M, -1.47, -20.5, -2.7)


def survey(phi, width, seed=1, wrong=()):
    """Galaxies to m = 19, and after them any with a `wrong` (z, m)."""
    rng = np.random.default_rng(seed)

    def nearly_seen(M, z):
        return phi(M) * (M + distance_modulus(z) < 19.5)

    M, z = draw(nearly_seen, (-27, -11), (0.002, 0.3), 2 * width, rng)
    z, m = np.hstack([[z, M + distance_modulus(z)], np.reshape(wrong, (-1, 2)).T])
    table = {"ra": rng.uniform(0, width, len(z)), "dec": rng.uniform(-1, 1, len(z)), "z": z, "m": m}
    keys = {
        "limits": {"magnitude": [None, 19], "redshift": [0.002, 0.3]},
        "footprint": box(0, width, -1, 1),
    }
    return make_sample(table, describe(columns=COLUMNS, **keys, skip_checks=UNCHECKED))


@pytest.mark.parametrize(
    "wrong", [[(0.29, 15.3)], [(0.28, 9)], [(0.25, 12), (0.2, 12), (0.29, 14.5)]]
)
@pytest.mark.parametrize("fit", FITS)
def test_wrong_redshifts_are_set_aside_and_move_nothing(fit, wrong):
    clean, spoiled = (FITS[fit](survey(single, 1.5, wrong=each), Schechter) for each in ([], wrong))
    assert sorted(spoiled.outliers) == list(range(len(clean.data.x), len(spoiled.data.x)))
    for name, (value, error) in clean.parameters.items():
        assert spoiled.parameters[name] == pytest.approx((value, error), abs=0.05 * error)


def test_a_dozen_wrong_redshifts_do_not_hide_each_other():
    wrong = np.transpose([np.full(12, 0.28), np.linspace(12, 16.5, 12)])
    clean, spoiled = (fit_sty(survey(single, 20, wrong=each), Schechter) for each in ([], wrong))
    assert len(spoiled.outliers) >= 10
    assert np.all(np.abs(spoiled.model.vector - clean.model.vector) < clean.uncertainty.error)


@pytest.mark.parametrize("seed", range(8))
def test_a_real_bright_tail_is_kept_though_the_model_forbids_it(seed):
    def with_tail(M):
        return single(M) + 2e-5 * 10 ** (0.4 * 1.5 * np.minimum(M + 22, 0))

    sample = survey(with_tail, 60, seed)
    fit = fit_sty(sample, Schechter)
    assert np.sum(fit.model(sample.log_luminosity) * sample.vmax < 1e-4) >= 3
    assert not len(fit.outliers)
    assert goodness_of_fit(fit).p_value < 0.01


def test_sound_samples_lose_no_galaxy_and_get_even_p_values():
    fits = [fit_sty(survey(single, 0.1 * 1.1**seed, seed), Schechter) for seed in range(40)]
    assert not any(len(fit.outliers) for fit in fits)
    assert 0.35 < np.nanmean([goodness_of_fit(fit).p_value for fit in fits]) < 0.65


@pytest.mark.parametrize("seed", range(6))
def test_a_double_schechter_function_converges_on_16000_galaxies(seed):
    sample = survey(double, 25, seed)
    assert 13_000 < len(sample) < 19_000
    for fit in (fit_sty, fit_poisson):
        found = fit(sample, DoubleSchechter).parameters
        for name, truth in DOUBLE.items():
            assert abs(found[name][0] - truth) < 3.5 * found[name][1]


@pytest.mark.parametrize(("phi", "best"), [(single, "single"), (double, "double")])
def test_the_true_model_ranks_first_whatever_the_weights(phi, best):
    sample = survey(phi, 25)
    kinds = {"single": Schechter, "double": DoubleSchechter, "broken": DoublePowerLaw}
    plain, heavy = (
        rank_models(fit_sty(replace(sample, weight=weight * sample.weight), Schechter), kinds)
        for weight in (1, 10)
    )
    assert next(iter(plain)) == best
    gaps = [each["broken"].bic - each["single"].bic for each in (plain, heavy)]
    assert gaps[0] == pytest.approx(gaps[1], abs=0.05)


def test_a_second_component_that_is_not_there_is_a_failure():
    with pytest.raises(FitError, match="do not determine the double Schechter"):
        fit_sty(survey(single, 1.5), DoubleSchechter)


@pytest.mark.parametrize("ends", [(-24, -15), (-15, -24), (1e8, 1e12), (41, 45), (9, 7)])
def test_edges_and_bounds_in_the_wrong_measure_are_refused(ends):
    sample, edges = Mock(phi_star=2e-4).sample(), np.linspace(*ends, 9)
    x, volume = sample.log_luminosity, sample.vmax
    calls = [lambda each=each: each(sample, edges) for each in (vmax_lf, swml_lf, jswml_lf)]
    calls += [
        lambda each=each: each(sample, Schechter, bounds=ends)
        for each in (fit_sty, fit_poisson, fit_evolving)
    ]
    calls += [
        lambda: binned_lf(x, volume, edges),
        lambda: fit_with_volumes(x, volume, Schechter, bounds=ends),
    ]
    for call in calls:
        with pytest.raises(PhistarError, match=r"wrong measure|ascending"):
            call()


@pytest.mark.parametrize("cut", [-19.5, -20.5, -21])
def test_a_cut_that_drives_the_slope_to_its_bound_is_still_found(cut):
    sample = survey(lambda M: 30 * single(M) * (cut > M), 3).in_redshift_range(0, 0.1)
    settings, _, fit = fit_within_cuts(sample, LuminosityFunctionSettings())
    value, error = fit.parameters["M_star"]
    assert settings.range[1] == pytest.approx(cut, abs=0.03) and abs(value + 20.5) < 3 * error
