"""Footprints of circles, against spherical geometry and brute force."""

import numpy as np
import pytest
from astropy.coordinates import angular_separation

from phistar.errors import PhistarError
from phistar.survey import describe, make_footprint


def footprint(*circles, **keys):
    listed = [dict(zip(("ra", "dec", "radius"), circle, strict=True)) for circle in circles]
    return make_footprint(describe(footprint={"circles": listed, **keys}).footprint)


def cap(radius):
    return 4 * np.pi * np.sin(np.radians(radius) / 2) ** 2


def within(ra, dec, circle):
    return np.degrees(angular_separation(*map(np.radians, (ra, dec, *circle[:2])))) < circle[2]


@pytest.mark.parametrize(
    "circles",
    [
        [(0, 0, 2)],
        [(10, 90, 30)],
        [(200, -40, 120)],
        [(0, 0, 180)],
        [(359.99, 5, 0.02), (150, 2, 0.01), (40, -89, 3), (250, 50, 40)],
    ],
)
def test_separate_circles_have_exact_areas(circles):
    sky = footprint(*circles)
    assert sky.area == pytest.approx(sum(cap(radius) for *_, radius in circles), rel=1e-12)
    assert sky.effective_area == pytest.approx(sky.area, rel=1e-12)


def test_an_overlap_counts_once():
    lens = 2 * np.pi / 3 - np.sqrt(3) / 2  # of unit discs whose centres are one radius apart
    expected = (2 * np.pi - lens) * np.radians(0.1) ** 2
    assert footprint((0, 0, 0.1), (0.1, 0, 0.1)).area == pytest.approx(expected, rel=2e-4)
    nested = footprint((5, 5, 3), (5, 5, 3), (5, 5, 1), (6, 5, 1))
    assert nested.area == pytest.approx(cap(3), rel=2e-4)


def test_circles_boxes_and_holes_agree_with_brute_force():
    circles = [(350, 10, 30), (20, 30, 25), (100, -80, 20), (10, 20, 5)]
    sky = footprint(*circles, boxes=[{"ra": [0, 90], "dec": [-20, 20]}], holes=[{"dec": [0, 8]}])
    rng = np.random.default_rng(0)
    ra, dec = rng.uniform(0, 360, 400_000), np.degrees(np.arcsin(rng.uniform(-1, 1, 400_000)))
    inside = np.any([within(ra, dec, circle) for circle in circles], axis=0)
    inside = (inside | (ra < 90) & (np.abs(dec) < 20)) & ~((dec > 0) & (dec < 8))
    assert np.array_equal(sky.contains(ra, dec), inside)
    assert sky.area == pytest.approx(4 * np.pi * inside.mean(), rel=0.01)
    drawn = sky.draw(40_000, rng)
    for circle in circles:
        share = within(ra[inside], dec[inside], circle).mean()
        assert within(*drawn, circle).mean() == pytest.approx(share, abs=0.01)


@pytest.mark.parametrize("circles", [[(0, 90, 5)], [(0, 0, 0.1), (120, 60, 0.2), (240, -30, 0.1)]])
def test_regions_share_the_randoms_equally(circles):
    sky = footprint(*circles)
    ra, dec = sky.draw(40_000, np.random.default_rng(1))
    assert np.any([within(ra, dec, circle) for circle in circles], axis=0).all()
    assert np.bincount(sky.regions(10).label(ra, dec)) == pytest.approx(4000, rel=0.06)


def test_a_thin_remnant_still_has_regions():
    sky = footprint((0, 90, 10), holes=[{"dec": [80.002, 90]}])
    assert sky.area == pytest.approx(cap(10) - cap(9.998), rel=0.01)
    labels = sky.regions(16).label(*sky.even_points())
    assert np.bincount(labels) == pytest.approx(len(labels) / 16, rel=0.1)


def test_a_circle_needs_a_positive_radius():
    with pytest.raises(PhistarError, match=r"circles\.0\.radius"):
        footprint((0, 0, -1))
