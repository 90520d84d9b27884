"""Arrays as notebooks hold them, and misspelt choices."""

import numpy as np
import pandas as pd
import pytest
from astropy import units
from astropy.table import Column

from phistar.bivariate import fit_bivariate, measured
from phistar.clustering import Points, correlate, count_pairs
from phistar.errors import PhistarError
from phistar.resampling import equal_area_regions

RA, DEC, DISTANCE = np.random.default_rng(1).uniform([0, 0, 90], [10, 10, 110], (500, 3)).T
BINS = {"rp_edges": [1, 2, 4], "pi_edges": [0, 5]}


def test_a_sorted_data_frame_keeps_its_order():
    frame = pd.DataFrame({"ra": RA, "dec": DEC}).sort_values("dec")
    regions = equal_area_regions(frame.ra, frame.dec, 8)
    assert np.array_equal(regions.label(frame.ra, frame.dec), regions.label(RA, DEC)[frame.index])


def test_units_are_converted():
    ra, dec = np.radians(RA) * units.rad, Column(np.radians(DEC), unit="rad")
    points = Points(ra, dec, DISTANCE * 1000 * units.kpc)
    found = count_pairs(points, rp_edges=[1000, 2000, 4000] * units.kpc, pi_edges=[0, 5])
    assert np.array_equal(found.total, count_pairs(Points(RA, DEC, DISTANCE), **BINS).total)
    flux = measured(DISTANCE * units.mJy, selection_limit=0.05 * units.Jy)
    assert flux.selection_limit == pytest.approx(50)


def test_mistaken_arguments_are_named():
    points = Points(RA, DEC, DISTANCE, region=RA > 5)
    counts = correlate(points, points, **BINS)
    with pytest.raises(PhistarError, match="Did you mean 'jackknife'"):
        counts.wp_over_regions("jacknife")
    with pytest.raises(PhistarError, match="no estimator 'LS'"):
        counts.wp("LS")
    with pytest.raises(PhistarError, match="measured"):
        fit_bivariate(RA, DEC)
    with pytest.raises(PhistarError, match="one marginal for each"):
        fit_bivariate(measured(RA), measured(DEC), marginals="schechter")
    with pytest.raises(PhistarError, match="from 0 to 1"):
        fit_bivariate(measured(RA), measured(DEC)).model.conditional_quantile(5, [16, 84])
