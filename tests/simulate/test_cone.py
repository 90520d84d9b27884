import numpy as np
import pytest

from phistar.settings.sky import FootprintSettings
from phistar.simulate.neyman_scott import SIZES, Cone, draw_clusters
from phistar.survey.frames import unit_vectors
from phistar.survey.masks import make_footprint


def footprint_of(*boxes):
    return make_footprint(FootprintSettings(boxes=list(boxes)))


@pytest.mark.parametrize(
    "box",
    [{"ra": [350, 10], "dec": [30, 40]}, {"dec": [80, 90]}, {"ra": [0, 100], "dec": [0, 0.1]}],
)
def test_the_cone_holds_the_footprint(box):
    footprint = footprint_of(box)
    cone = Cone.around(footprint)
    directions = unit_vectors(*footprint.draw(50_000, np.random.default_rng(1)))
    assert cone.half_angle < 1
    assert np.all(directions @ cone.axis > np.cos(cone.half_angle))


def test_a_footprint_in_both_hemispheres_gets_the_whole_sky():
    cone = Cone.around(footprint_of({"glat": [20, 90]}, {"glat": [-90, -20]}))
    assert cone.solid_angle == pytest.approx(4 * np.pi)


def test_no_clump_that_is_left_out_has_members_in_the_cone():
    rng = np.random.default_rng(1)
    cone = Cone.around(footprint_of({"ra": [350, 10], "dec": [30, 40]}))
    clusters = draw_clusters(150, rng, r0=5, gamma=1.8)
    kept = cone.overlapping(clusters)
    assert len(kept.centres[0]) < 0.02 * len(clusters.centres[0])
    for size, every, some in zip(SIZES, clusters.centres, kept.centres, strict=True):
        members = rng.normal(every[~np.isin(every[:, 0], some[:, 0])], size)
        cosines = members @ cone.axis / np.linalg.norm(members, axis=1)
        assert np.all(cosines < np.cos(cone.half_angle))
