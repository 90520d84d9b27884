"""The real GAMA samples, against values computed independently of this library.

They come from a separate JSWML implementation, whose code is not kept here, at P = 1 and Q = 1.03.
For G09 it took 59.98 deg² and one K(z), that of g − r = 0.78; for the patches, kcorrect's fits.
G09's Δ(z) is also set against the one that the paper's first author published.
"""

import numpy as np
import pytest

from helpers import bundled_survey, real_sample, require_data
from phistar.analyses.jswml.analysis import analyse, estimate, summarise
from phistar.analyses.jswml.comparisons import compare_overdensity
from phistar.analyses.jswml.tables import overdensity_table
from phistar.settings.corrections import KCorrection
from phistar.survey import read_catalogue
from phistar.survey.cuts import select
from phistar.survey.populations import select_population


def assert_schechter(summary, alpha, M_star, log_phi_star):
    fit = summary["jswml"]["schechter"]
    assert fit["alpha"].value == pytest.approx(alpha, abs=0.03)
    assert fit["M_star"].value == pytest.approx(M_star, abs=0.05)
    assert fit["log_phi_star"].value == pytest.approx(log_phi_star, abs=0.02)


def test_g09(data_folder):
    settings = bundled_survey("gama_g09").analyses.jswml
    result = analyse(real_sample("gama_g09"), settings)
    assert_schechter(summarise(result), -1.15, -20.72, -2.05)

    authors = read_catalogue(settings.reference_density.file)
    table, likeness = compare_overdensity(
        overdensity_table(result),
        "Loveday",
        authors.numbers("zbin"),
        authors.numbers("delta_g09"),
    )
    shells = table.columns
    used = (shells["redshift"] > 0.02) & (shells["redshift"] < 0.45)
    assert np.corrcoef(shells["delta"][used], shells["reference"][used])[0, 1] > 0.93
    assert likeness["jswml"]["reference_density"]["median_ratio"].value == pytest.approx(
        0.99, abs=0.03
    )


def test_g09_has_the_papers_ridge():
    settings = bundled_survey("gama_g09").analyses.jswml
    free = {"P": (-2, 5), "Q": (-0.5, 2), "Q_cells": 11, "compare_jackknife_variances": True}
    summary = estimate(
        real_sample("gama_g09"), settings.model_copy(update=free | {"models": ["schechter"]})
    )
    assert -0.46 < summary["jswml"]["jackknife_variances"]["ridge_slope"].value < -0.32


@pytest.fixture(scope="module")
def patches():
    survey = bundled_survey("gama_patches")
    require_data(*survey.paths())
    return survey, select(read_catalogue(survey.catalogue), survey)


@pytest.mark.parametrize(
    ("population", "count", "schechter"),
    [
        (None, 9241, (-1.04, -20.56, -1.83)),
        ("blue", 4703, (-1.38, -20.44, -2.22)),
        ("red", 4538, (-0.37, -20.24, -1.93)),
    ],
)
def test_patches(patches, population, count, schechter):
    survey, selected = patches
    where = population and survey.populations[population].where
    _, sample = select_population(selected.rows, selected.sample, where=where)
    assert len(sample) == pytest.approx(count, rel=0.01)
    settings = survey.analyses.jswml.model_copy(update={"models": ["schechter"]})
    assert_schechter(estimate(sample, settings), *schechter)


def test_kcorrect_agrees_with_the_colour_tables(patches):
    survey, fitted = patches
    tables = {
        "band": "data:gama/k_correction_r.dat",
        "blue_band": "data:gama/k_correction_g.dat",
        "observed_colour": "GMAG_DRED_SDSS - RMAG_DRED_SDSS",
    }
    by_colour = survey.model_copy(update={"k_correction": KCorrection(colour_tables=tables)})
    tabulated = select(read_catalogue(survey.catalogue), by_colour)
    magnitude = 2.5 * (fitted.sample.log_luminosity - tabulated.sample.log_luminosity)
    colour = fitted.rows.numbers("rest_colour") - tabulated.rows.numbers("rest_colour")
    assert np.quantile(np.abs(magnitude), 0.9) < 0.04
    assert np.quantile(np.abs(colour), 0.9) < 0.05
