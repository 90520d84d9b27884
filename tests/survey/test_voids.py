"""The voids of a small, clustered field are told from holes in its footprint."""

from functools import cache

import numpy as np
import pytest
from tests.studies.clustering import FIELDS, survey_of

from phistar.errors import PhistarError
from phistar.resampling import replicate_rng
from phistar.survey import select, select_population
from phistar.survey.prediction import nearly_empty, spread_of
from phistar.survey.unstated_cuts import check_selection
from phistar.validation.trials import simulated_catalogue


@cache
def underdense_field():
    """Galaxies that all lie in haloes, and leave a tenth of 512 cells empty."""
    survey = survey_of(0.45, **FIELDS["160 deg²"])
    whole = select(simulated_catalogue(survey, replicate_rng(3, 95, "clustering")), survey)
    return select_population(whole.rows, whole.sample, **survey.choice_of("red"))[1]


def test_voids_pass_and_a_hole_does_not():
    sample = underdense_field()
    check_selection(sample, "red", ())
    with pytest.raises(PhistarError, match=r"leaves about \d+% of the footprint"):
        check_selection(sample.subset(sample.dec > 33), "red", ["flux_limit"])


def test_the_spread_of_counts_keeps_voids_and_leaves_out_holes():
    rng = np.random.default_rng(1)
    counts = rng.poisson(30 * rng.lognormal(0, 1, 5000)).astype(float)
    with_holes = np.r_[counts, np.zeros(1000)]
    voids = np.mean(counts <= nearly_empty(with_holes))
    assert spread_of(with_holes, voids) == pytest.approx((30, np.e - 1), rel=0.1)
    assert spread_of(with_holes)[1] < 0.8 * (np.e - 1)
