"""Clusters against what they promise, with pairs counted by SciPy's tree."""

import numpy as np
import pytest
from scipy.spatial import KDTree

from phistar.errors import PhistarError
from phistar.simulate.neyman_scott import draw_clusters

LAW = {"r0": 4.0, "gamma": 1.8}
EDGES = np.array([0.5, 1, 2, 4, 8])


def everywhere(ra, dec):
    return np.ones(len(ra))


def cartesian(positions):
    ra, dec = np.radians(positions.ra), np.radians(positions.dec)
    unit = [np.cos(dec) * np.cos(ra), np.cos(dec) * np.sin(ra), np.sin(dec)]
    return (np.array(unit) * positions.distance).T


@pytest.mark.parametrize("gamma", [1.5, 1.8, 2.2])
def test_the_exact_correlation_follows_the_power_law(gamma):
    clusters = draw_clusters(1, np.random.default_rng(1), r0=5, gamma=gamma)
    separation = np.geomspace(0.5, 25, 50)
    np.testing.assert_allclose(
        clusters.correlation(separation), (separation / 5) ** -gamma, rtol=0.02
    )


def test_two_types_share_the_clusters_each_with_its_bias():
    rng, density, depth = np.random.default_rng(2), 2e-3, 250
    clusters = draw_clusters(depth, rng, **LAW)
    one, two = (
        cartesian(clusters.populate(lambda r: np.full_like(r, density), everywhere, rng, bias=bias))
        for bias in (1.0, 0.6)
    )
    inner = one[np.linalg.norm(one, axis=1) < depth - EDGES[-1]]
    shells = 4 / 3 * np.pi * np.diff(EDGES**3)
    power_law = 4 * np.pi * 4**1.8 * np.diff(EDGES**1.2) / 1.2 / shells
    for partners, bias in ((one, 1.0), (two, 0.6)):
        pairs = np.diff(KDTree(inner).count_neighbors(KDTree(partners), EDGES))
        mean_density = len(partners) / (4 / 3 * np.pi * depth**3)
        correlation = pairs / (len(inner) * mean_density * shells) - 1
        np.testing.assert_allclose(correlation, bias * power_law, rtol=0.1)


def test_the_mean_density_is_the_one_asked_for_in_redshift_space():
    rng, edges = np.random.default_rng(3), np.array([0, 20, 50, 100])

    def half_seen_in_the_north(ra, dec):
        return 0.5 * (dec > 0)

    counts = []
    for _ in range(60):
        positions = draw_clusters(100, rng, r0=1.5, gamma=1.8).populate(
            lambda r: 0.02 * np.exp(-r / 30), half_seen_in_the_north, rng, bias=0.8, finger_length=8
        )
        assert positions.dec.min() > 0
        counts.append(np.histogram(positions.distance, edges)[0])
    x = edges / 30
    expected = -np.diff(np.exp(-x) * (x**2 + 2 * x + 2)) * 30**3 * 0.02 * np.pi
    error = np.std(counts, axis=0) / np.sqrt(len(counts))
    assert (error < 0.05 * expected).all()
    assert (abs(np.mean(counts, axis=0) - expected) < 3 * error).all()


def test_fingers_of_god_spread_close_pairs_along_the_line_of_sight():
    rng, length = np.random.default_rng(4), 3.0
    positions = draw_clusters(200, rng, r0=8, gamma=2.6).populate(
        lambda r: np.full_like(r, 5e-4), everywhere, rng, finger_length=length
    )
    directions = cartesian(positions) / positions.distance[:, None]
    i, j = KDTree(directions).query_pairs(0.3 / 200, output_type="ndarray").T
    median_gap = np.median(abs(positions.distance[i] - positions.distance[j]))
    assert median_gap == pytest.approx(0.6745 * np.sqrt(2) * length, rel=0.1)


def test_a_bias_above_one_is_refused():
    rng = np.random.default_rng(5)
    with pytest.raises(PhistarError, match="between 0 and 1"):
        draw_clusters(10, rng, **LAW).populate(np.ones_like, everywhere, rng, bias=1.25)
