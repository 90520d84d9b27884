"""The real HRS catalogue against independently computed values, and the simulated one.

Those values come from a separate implementation of the paper's two steps, whose code is not kept
here: lognormal marginals with L_min ≥ 0, then a Gaussian copula in which a limit enters by its
conditional probability. pyvinecopulib gave the same ρ. Gehan's Z has the permutation variance.
"""

import numpy as np
import pytest

from helpers import bundled_survey, require_data
from phistar.analyses.bivariate.analysis import estimate
from phistar.analyses.bivariate.columns import read_pair
from phistar.analyses.bivariate.fits import MarginalChoice, fit_pair
from phistar.errors import PhistarError
from phistar.io.catalogue import Catalogue
from phistar.io.tables import read_catalogue
from phistar.papers.hrs.archive import BANDS, assemble
from phistar.papers.hrs.comparisons import VOLUME, k_band_lf
from phistar.papers.hrs.simulate import mock_catalogue, truth
from phistar.papers.hrs.variations import MISPRINT, examine
from phistar.results import leaves
from phistar.survey.cuts import select


def populations(survey, catalogue):
    rows = select(Catalogue.of(catalogue), survey).rows
    parts = {name: rows.subset(rows.where(each.where)) for name, each in survey.populations.items()}
    return parts | {"all": rows}


@pytest.fixture(scope="module")
def real():
    survey = bundled_survey("hrs")
    require_data(*survey.paths())
    tables = {name: read_catalogue(path) for name, path in survey.archive.files.items()}
    return populations(survey, assemble(**tables))


@pytest.fixture(scope="module")
def findings(real):
    return examine(real["all"], seed=1, replicates=[None])[0]


def fitted(rows, band):
    settings = bundled_survey("hrs").analyses.bivariate
    problem = read_pair(rows, settings.pairs[f"k_{band}"], settings)
    return problem, fit_pair(problem)


def test_the_sample_is_the_papers(real):
    assert (len(real["late"]), len(real["early"])) == (260, 62)
    assert pytest.approx(4538.8, abs=0.05) == VOLUME
    for name, expected in {"late": [7, 9, 11], "early": [31, 32, 35]}.items():
        assert [real[name].where(f"limit_{band}").sum() for band in BANDS] == expected


@pytest.mark.parametrize(
    ("population", "expected", "error"),
    [("late", [0.814, 0.807, 0.789], 0.03), ("all", [0.250, 0.262, 0.282], 0.07)],
)
def test_rho(real, population, expected, error):
    summary = estimate(real[population], bundled_survey("hrs").analyses.bivariate, seed=1)
    found = [summary["bivariate"][f"k_{band}"]["rho"] for band in BANDS]
    assert [rho.value for rho in found] == pytest.approx(expected, abs=6e-4)
    assert [rho.error for rho in found] == pytest.approx([error] * 3, abs=0.01)


def test_late_type_marginals_and_copulas(real):
    problem, fits = fitted(real["late"], 250)
    for method, (mu, sigma, minimum) in {
        "likelihood": (-0.170, 1.440, 0.0704),
        "ecdf": (-0.167, 1.432, 0.0711),
    }.items():
        k = fits.marginals[MarginalChoice("x", "lognormal", method)].marginal
        assert (k.mu - np.log(1e10), k.sigma) == pytest.approx((mu, sigma), abs=6e-4)
        assert k.L_min / 1e10 == pytest.approx(minimum, abs=6e-5)
    for family, misfit in {"lognormal": 0.78e-3, "schechter": 2.13e-3}.items():
        fit = fits.marginals[MarginalChoice("x", family, "ecdf")]
        assert fit.rms == pytest.approx(misfit, abs=6e-6)
    gaussian = fits.models[problem.standard]
    assert gaussian.model.y.L_min == 0
    gains = {choice.copula: fits.models[choice].aic - gaussian.aic for choice in problem.copulas}
    expected = {"gaussian": 0, "gumbel": -44, "student": -39, "frank": -35, "clayton": 98}
    assert gains == pytest.approx(expected, abs=0.6)


def test_sensitivity(findings):
    expected = {
        ("late", "limits_at_1_sigma"): 0.785,
        ("all", "limits_at_1_sigma"): 0.174,
        ("late", "limits_dropped"): 0.846,
        ("all", "limits_dropped"): 0.543,
        ("late", "no_minimum"): 0.811,
        ("all", "no_minimum"): 0.226,
        ("late", "joint_no_minimum"): 0.809,
        ("late", "joint_with_k_cut"): 0.852,
    }
    assert {key: findings[*key, 250] for key in expected} == pytest.approx(expected, abs=6e-4)


def test_gehan_and_the_misprint(findings):
    for key, expected, rounding in [
        (("all", "gehan"), [9.1, 9.0, 8.8], 0.06),
        (("late", MISPRINT), [0.91, 0.91, 0.90], 0.006),
        (("all", MISPRINT), [0.63, 0.64, 0.66], 0.006),
    ]:
        assert [findings[*key, band] for band in BANDS] == pytest.approx(expected, abs=rounding)


def test_k_band_counts_are_six_times_the_field(real):
    table, summary = k_band_lf(real["all"])
    assert table.columns["phi"].sum() * 0.5 * VOLUME == pytest.approx(322)
    assert summary["hrs"]["k_band"]["late"]["density_ratio"].value == pytest.approx(6, abs=0.5)


def test_a_large_simulation_passes_the_cuts_and_gives_back_its_input():
    survey = bundled_survey("hrs_sim")
    settings = survey.simulation.hrs
    larger = {
        kind: getattr(settings, kind).model_copy(update={"count": 4000})
        for kind in survey.populations
    }
    mock = mock_catalogue(settings.model_copy(update=larger), np.random.default_rng(1))
    assert (mock["K"] <= np.where(mock["early"], 8.7, 12)).all()
    assert ((mock["distance"] >= 15) & (mock["distance"] <= 25)).all()
    rows, analysis = populations(survey, mock), survey.analyses.bivariate
    quick = analysis.model_copy(
        update={"bootstrap": analysis.bootstrap.model_copy(update={"replicates": 20})}
    )
    found = {kind: estimate(rows[kind], quick, seed=1) for kind in survey.populations}
    recovered = dict(leaves({"populations": found}))
    for path, value in truth(settings).items():
        assert abs(recovered[path].value - value) < 3 * recovered[path].error


def test_a_simulated_minimum_below_the_cut_is_refused():
    settings = bundled_survey("hrs_sim").simulation.hrs
    early = settings.early.model_copy(update={"k": settings.late.k})
    with pytest.raises(PhistarError, match=r"early\.k\.L_min must be at least"):
        mock_catalogue(settings.model_copy(update={"early": early}), np.random.default_rng(1))
