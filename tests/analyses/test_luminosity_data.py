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
from phistar.luminosity.density_evolution import fit_density_evolution
from phistar.luminosity.models import Saunders
from phistar.luminosity.sty import fit_sty
from phistar.luminosity.sty_likelihood import StyLikelihood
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


def iras_sample(*, masked):
    survey = bundled_survey("iras_2mrs")
    require_data(*survey.paths())
    if not masked:
        footprint = survey.footprint.model_copy(update={"hole_files": []})
        survey = survey.model_copy(update={"footprint": footprint})
    catalogue = match_iras_to_2mrs(*map(read_catalogue, survey.archive.files.values()))
    return make_sample(catalogue, survey)


def test_iras_before_the_mask():
    sample = iras_sample(masked=False)
    model = fit_sty(sample, Saunders).model
    assert (model.alpha, model.log_star) == pytest.approx((1.20, 8.52), abs=0.02)
    assert model.sigma == pytest.approx(0.749, abs=0.003)
    assert distance_from_published(sample) == pytest.approx(3.5, abs=0.3)


def test_iras_within_the_mask():
    sigma = fitted(iras_sample(masked=True), "iras_2mrs")["sigma"]
    assert sigma.value == pytest.approx(0.75, abs=0.03)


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
