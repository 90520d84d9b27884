"""The footprint that `phistar init` drafts has the right area, or is doubted."""

import numpy as np
import pytest
from tests.studies.outlines import SHAPES, galaxies

from phistar.cli.outline import trace_outline

AWKWARD = ["hexagon", "tilted square", "ring"]


@pytest.mark.parametrize("shape", [shape for shape in SHAPES if shape not in AWKWARD])
def test_an_ordinary_shape_has_its_area(shape):
    ra, dec, area = galaxies(shape, 3000, seed=0)
    outline = trace_outline(ra, dec)
    assert not outline.doubt
    assert outline.area == pytest.approx(area, rel=0.02)


@pytest.mark.parametrize("shape", AWKWARD)
def test_an_awkward_shape_is_doubted(shape):
    ra, dec, _ = galaxies(shape, 1500, seed=0)
    assert "empty" in trace_outline(ra, dec).doubt


@pytest.mark.parametrize(
    ("shape", "keys"),
    [
        ("circle", {"circles": [{"ra": 150, "dec": 40, "radius": 4}]}),
        ("Galactic cap", {"boxes": [{"glat": [30, 90]}]}),
        (
            "L",
            {
                "boxes": [{"ra": [150, 170], "dec": [0, 20]}],
                "holes": [{"ra": [158, 170], "dec": [8, 20]}],
            },
        ),
    ],
)
def test_the_bounds_are_the_surveys_own(shape, keys):
    drafted = trace_outline(*galaxies(shape, 5000, seed=1)[:2]).keys
    assert drafted == {
        kind: [{key: pytest.approx(value, abs=0.05) for key, value in entry.items()}]
        for kind, (entry,) in keys.items()
    }


def test_tiny_fields_far_apart_and_a_stray():
    rng = np.random.default_rng(0)
    corners = np.repeat([(53, -28), (150, 2), (189, 62), (359.95, 0)], 600, axis=0)
    ra, dec = np.vstack([corners + rng.uniform(0, 0.1, corners.shape), (90, 45)]).T
    outline = trace_outline(ra % 360, dec)
    area = np.radians(0.1) ** 2 * np.cos(np.radians(corners[::600, 1] + 0.05)).sum()
    assert not outline.doubt and len(outline.keys["boxes"]) == 4
    assert outline.area == pytest.approx(area, rel=0.02)


def test_a_sparse_survey_of_the_whole_sky_avoids_the_milky_way():
    ra, dec, area = galaxies("two caps", 400, seed=0)
    outline = trace_outline(ra, dec)
    assert "too few" in outline.doubt
    assert outline.area == pytest.approx(area, rel=0.03)


@pytest.mark.parametrize("dec", [0, 90])
def test_positions_on_a_line_are_doubted(dec):
    assert "no area" in trace_outline(np.linspace(10, 20, 1000), np.full(1000, dec)).doubt
