import numpy as np
import pytest

from phistar.resampling import (
    bootstrap_multiplicities,
    equal_area_regions,
    jackknife_covariance,
    jackknife_error,
)
from phistar.settings.sky import FootprintSettings
from phistar.survey import make_footprint


def footprint(*boxes):
    return make_footprint(FootprintSettings.model_validate({"boxes": boxes}))


def test_the_jackknife_of_a_mean_is_its_standard_error():
    values = np.random.default_rng(0).normal(size=(12, 3))
    left_out = [np.delete(values, row, axis=0).mean(axis=0) for row in range(12)]
    np.testing.assert_allclose(jackknife_covariance(left_out), np.cov(values.T) / 12)
    np.testing.assert_allclose(jackknife_error(left_out), values.std(axis=0, ddof=1) / 12**0.5)


def test_a_replicate_depends_on_its_seed_and_number_alone():
    first, again, other = (bootstrap_multiplicities(100, 1, number) for number in (7, 7, 8))
    assert first.sum() == 100
    assert (first == again).all() and (first != other).any()


def test_gamas_fields_split_into_its_nine_strips():
    fields = [(129, -2), (174, -3), (211.5, -2)]
    sky = footprint(
        *({"ra": [west, west + 12], "dec": [south, south + 5]} for west, south in fields)
    )
    ra, dec = sky.draw(5000, np.random.default_rng(0))
    edges = [west + step for west, _ in fields for step in (0, 4, 8)]
    labels = equal_area_regions(*sky.even_points(), 9).label(ra, dec)
    assert np.mean(labels == np.searchsorted(edges, ra) - 1) > 0.998


@pytest.mark.parametrize(
    "box", [{"ra": [350, 20], "dec": [-5, 5]}, {"dec": [60, 90]}, {"glat": [20, 90]}]
)
@pytest.mark.parametrize("count", [2, 7, 30])
def test_regions_have_equal_areas(box, count):
    sky = footprint(box)
    regions = equal_area_regions(*sky.even_points(1 << 14), count)
    shares = np.bincount(regions.label(*sky.even_points(100_003))) * count / 100_003
    np.testing.assert_allclose(shares, np.ones(count), atol=0.02)
