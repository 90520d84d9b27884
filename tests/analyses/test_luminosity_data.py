"""Real catalogues, against values that were computed without this library.

They come from separate likelihood fits to the same files, whose code is not kept here: STY for the
shapes, and the likelihood of redshift given luminosity for P. All take h = 1, redshifts in the
Local Group's frame and no evolution, and at 60 µm S_ν ∝ ν⁻².
"""

import numpy as np
import pytest

from helpers import bundled_survey, real_sample, require_data
from phistar.analyses.density_evolution import analysis as density_evolution
from phistar.analyses.luminosity_function import analysis as luminosity_function
from phistar.luminosity import jswml_lf, mean_v_over_vmax, vmax_lf
from phistar.luminosity.density_evolution import fit_density_evolution
from phistar.luminosity.sty import fit_sty
from phistar.luminosity.sty_likelihood import StyLikelihood
from phistar.models.standard import Saunders
from phistar.papers.iifscz.iras_2mrs import match_iras_to_2mrs
from phistar.survey import make_sample, read_catalogue

# Wang & Rowan-Robinson (2010), Eq. 20.
PUBLISHED = Saunders(np.log10(0.029), 8.67, 1.29, 0.72)


def distance_from_published(sample):
    """Twice the difference in ln likelihood."""
    return 2 * (fit_sty(sample, Saunders).ln_likelihood - StyLikelihood(sample)(PUBLISHED))


def fitted(sample, name):
    settings = bundled_survey(name).analyses.luminosity_function
    return luminosity_function.estimate(sample, settings)["luminosity_function"]["sty"]


def iras_sample(*, masked=True, both_limits=True):
    """As those fits took it: with no weights for missing redshifts, and a limit of just 1.2 Jy."""
    survey = bundled_survey("iras_2mrs")
    survey = survey.model_copy(
        update={"columns": survey.columns.model_copy(update={"weight": "1"})}
    )
    if not both_limits:
        survey = survey.model_copy(update={"other_limits": [], "skip_checks": ["redshift_limit"]})
    require_data(*survey.paths())
    if not masked:
        footprint = survey.footprint.model_copy(update={"hole_files": []})
        survey = survey.model_copy(update={"footprint": footprint})
    catalogue = match_iras_to_2mrs(*map(read_catalogue, survey.archive.files.values()))
    catalogue["S60"] += np.linspace(0, 1e-5, len(catalogue["S60"]))  # so that it is not rounded
    return make_sample(catalogue, survey)


def test_iras_before_the_mask():
    sample = iras_sample(masked=False, both_limits=False)
    model = fit_sty(sample, Saunders).model
    assert (model.alpha, model.log_star) == pytest.approx((1.20, 8.52), abs=0.02)
    assert model.sigma == pytest.approx(0.749, abs=0.003)
    assert distance_from_published(sample) == pytest.approx(3.5, abs=0.3)


def test_iras_within_the_mask():
    sigma = fitted(iras_sample(both_limits=False), "iras_2mrs")["sigma"]
    assert sigma.value == pytest.approx(0.75, abs=0.03)


@pytest.mark.parametrize(
    ("both_limits", "log_phi", "mean_ratio"),
    [
        (False, [-2.427, -3.123, -4.229, -5.636], 0.450),
        (True, [-2.415, -3.070, -4.004, -4.957], 0.485),
    ],
)
def test_iras_under_one_limit_and_under_both(both_limits, log_phi, mean_ratio):
    """1/Vmax for S60 ≥ 1.2 Jy, alone or with Ks ≤ 11.75 and K(z) = −2.1 z; with no mask."""
    sample = iras_sample(masked=False, both_limits=both_limits)
    found = vmax_lf(sample, np.linspace(9.5, 11.5, 5))
    assert np.log10(found.phi) == pytest.approx(log_phi, abs=0.01)
    assert mean_v_over_vmax(sample).value[0] == pytest.approx(mean_ratio, abs=0.002)


def test_alfalfa():
    """From 1/Vmax and a two-dimensional SWML, with least-squares fits to bins of 0.2 dex."""
    sample, edges, chosen = real_sample("alfalfa"), np.linspace(6, 11, 26), [10, 15, 19, 21]
    assert len(sample) == pytest.approx(9894, abs=1)
    vmax, stepwise = (np.log10(each(sample, edges).phi[chosen]) for each in (vmax_lf, jswml_lf))
    assert vmax == pytest.approx([-1.194, -1.723, -2.275, -3.030], abs=0.002)
    assert stepwise == pytest.approx([-1.319, -1.651, -2.290, -3.035], abs=0.015)
    found = fitted(sample, "alfalfa")
    shape = found["alpha"].value, found["log_x_star"].value
    assert shape == pytest.approx((-1.316, 9.910), abs=0.03)
    assert found["Omega"].value == pytest.approx(4.54e-4, rel=0.03)


def test_bright_galaxy_sample():
    sample = real_sample("rbgs")
    found = fitted(sample, "rbgs")
    assert found["log_L_star"].value == pytest.approx(8.70, abs=0.02)
    assert found["sigma"].value == pytest.approx(0.73, abs=0.01)
    poisson = fit_sty(sample, Saunders, fixed={"alpha": 1.29}).uncertainty.error_from("poisson")
    assert poisson[[1, 3]] == pytest.approx([0.25, 0.06], rel=0.1)
    assert distance_from_published(sample) == pytest.approx(0.6, abs=0.15)
    evolution = fit_density_evolution(sample.in_redshift_range(0.01, 0.1))
    assert evolution.value[0] == pytest.approx(4, abs=0.5)


def test_2mrs():
    sample = real_sample("twomrs")
    found = fitted(sample, "twomrs")
    assert (found["M_star"].value, found["alpha"].value) == pytest.approx((-23.36, -0.95), abs=0.01)
    assert 10 ** found["log_phi_star"].value == pytest.approx(0.0112, abs=1e-4)
    settings = bundled_survey("twomrs").analyses.density_evolution
    fit = density_evolution.analyse(sample, settings).result.rows[0].P
    rate, poisson, jackknife = (
        fit.value[0],
        fit.error_from("poisson")[0],
        fit.error_from("resampling")[0],
    )
    assert (rate, poisson) == pytest.approx((1.9, 0.8), abs=0.06)
    assert jackknife > 2 * poisson
