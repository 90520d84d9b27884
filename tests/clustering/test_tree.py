"""The counter's tree, and the bounds on rounding with which it is searched."""

import os
import subprocess
import sys

import numpy as np
import pytest

from clustering.test_counting import all_sky, duplicates, pair_cells
from clustering.test_other_bins import cartesian, every_pair
from phistar.clustering import Points, count_pairs
from phistar.clustering.counting.tree import GROUP, LEAF, plant


def on_the_sky(positions):
    x, y, z = positions.T
    angles = np.degrees([np.arctan2(y, x), np.arctan2(z, np.hypot(x, y))])
    return *angles, np.linalg.norm(positions, axis=1)


def leaves_of(columns, region=None, aspect=0.0):
    points = Points(*columns, region=region)
    return plant(points.position, points.weight, points.region, aspect)


@pytest.mark.parametrize("aspect", [0.0, 2.0])
@pytest.mark.parametrize("count", [5, LEAF, LEAF + 1, GROUP, GROUP + 1, 5000])
@pytest.mark.parametrize("draw", [all_sky, duplicates])
def test_each_point_is_in_one_slot_of_its_own_region_and_inside_its_box(draw, count, aspect):
    rng = np.random.default_rng(count)
    region = rng.choice([0, 2, 3], count, p=[0.8, 0.15, 0.05])
    tree = leaves_of(draw(count, rng), region, aspect)
    slots = np.flatnonzero(tree.row >= 0)
    assert sorted(tree.row[slots]) == list(range(count))
    np.testing.assert_array_equal(tree.region[slots // GROUP], region[tree.row[slots]])
    boxes, points = tree.boxes[slots // GROUP, :, slots % GROUP // LEAF], tree.coordinates.T[slots]
    assert np.all((boxes[:, :4] <= points) & (points <= boxes[:, 4:]))


def test_a_far_outlier_leaves_the_other_leaves_as_compact():
    def typical_side(columns):
        tree = leaves_of(columns)
        boxes = tree.boxes[1 : len(tree.region)]
        return np.median(boxes[:, 4:7] - boxes[:, :3])

    ra, dec, distance = all_sky(40 * GROUP, np.random.default_rng(1))
    with_outlier = ra, dec, np.append(distance[:-1], 1e7)
    assert typical_side(with_outlier) == pytest.approx(typical_side((ra, dec, distance)), rel=0.1)


@pytest.mark.parametrize("seed", range(24))
def test_counts_equal_brute_force_at_any_scale_and_distance(seed):
    """Some pairs lie within single precision of an edge: more, the farther the cloud."""
    rng = np.random.default_rng(seed)
    scale = 10 ** rng.uniform(-2, 2)
    centre = cartesian(*all_sky(1, rng)[:2], scale * [0, 1, 10, 1e4][seed % 4])
    columns = on_the_sky(centre + rng.normal(0, scale / 2, (500, 3)))
    first = [np.geomspace(0.01, 1, 90), np.linspace(0, 1, 90), np.sort(rng.random(90))][seed % 3]
    second = np.linspace(0, 1, 200) if seed < 12 else np.sort(rng.random(60))

    found = count_pairs(Points(*columns), rp_edges=scale * first, pi_edges=scale * second)
    expected = pair_cells(columns, None, scale * first, scale * second)[2]()
    np.testing.assert_array_equal(found.total, expected)
    edges = {"s_edges": scale * first, "mu_edges": second}
    found = count_pairs(Points(*columns), **edges)
    np.testing.assert_array_equal(found.total, every_pair(columns, None, edges)[2]())


@pytest.mark.parametrize("spread", [0.01, 0.3, 1])
def test_pairs_on_opposite_sides_of_the_observer_equal_brute_force(spread):
    """Their midpoints are so near that the line of sight loses most of its precision."""
    rng = np.random.default_rng(2)
    columns = on_the_sky(
        rng.choice([-1, 1], (700, 1)) * [3, 4, 5] + rng.normal(0, spread, (700, 3))
    )
    rp, pi = np.linspace(0, 16, 1001), np.linspace(0, 16, 50)
    found = count_pairs(Points(*columns), rp_edges=rp, pi_edges=pi)
    np.testing.assert_array_equal(found.total, pair_cells(columns, None, rp, pi)[2]())
    edges = {"s_edges": [1, 20], "mu_edges": np.linspace(0, 1, 200)}
    found = count_pairs(Points(*columns), **edges)
    np.testing.assert_array_equal(found.total, every_pair(columns, None, edges)[2]())


@pytest.mark.system
def test_a_processor_without_avx2_counts_the_same(tmp_path):
    plain = {"NUMBA_CPU_NAME": "generic", "NUMBA_CPU_FEATURES": "", "NUMBA_CACHE_DIR": tmp_path}
    files = [__file__, __file__.replace("test_tree", "test_other_bins")]
    command = [sys.executable, "-m", "pytest", "-q", "-n0", "-k", "brute_force", *files]
    subprocess.run(command, env=os.environ | plain, check=True)
