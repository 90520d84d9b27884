"""The lognormal clusters and their flow, against the power law and linear theory."""

from functools import cache

import numpy as np
import pytest
from scipy.spatial import KDTree

from phistar.simulate.flow import Flow
from phistar.simulate.lognormal import draw_infalling_clusters

DEPTH, DENSITY = 180, 1e-3


def drawn(rng, depth=DEPTH, f_sigma8=0.45):
    return draw_infalling_clusters(depth, rng, r0=4, gamma=1.8, f_sigma8=f_sigma8, H0=100)


def everywhere(ra, dec):
    return np.ones(len(ra))


def galaxies(clusters, rng, bias=1.0):
    seen = clusters.populate(lambda r: np.full_like(r, DENSITY), everywhere, rng, bias=bias)
    ra, dec = np.radians(seen.ra), np.radians(seen.dec)
    unit = [np.cos(dec) * np.cos(ra), np.cos(dec) * np.sin(ra), np.sin(dec)]
    return (np.array(unit) * seen.distance).T


@cache
def in_real_space(seed):
    """Galaxies that a millionth of the flow has left in place, and the whole flow at each."""
    rng = np.random.default_rng(seed)
    clusters = drawn(rng, f_sigma8=0.45e-6)
    points = galaxies(clusters, rng)
    return points, 1e6 * clusters.flow.at(points)


def assert_mean_is_one(ratios, *, largest_error):
    error = np.std(ratios, axis=0, ddof=1) / np.sqrt(len(ratios))
    assert np.all(error < largest_error)
    assert np.all(abs(np.mean(ratios, axis=0) - 1) < 3 * error)


def test_galaxies_follow_the_power_law_within_and_between_clusters():
    edges = np.array([0.5, 1, 2, 4, 8, 16])
    shells = 4 / 3 * np.pi * np.diff(edges**3)
    power_law = 4 * np.pi * 4**1.8 * np.diff(edges**1.2) / 1.2 / shells
    ratios = []
    for points, _ in map(in_real_space, range(6)):
        inner = points[np.linalg.norm(points, axis=1) < DEPTH - edges[-1]]
        pairs = np.diff(KDTree(inner).count_neighbors(KDTree(points), edges))
        density = len(points) / (4 / 3 * np.pi * DEPTH**3)
        ratios.append((pairs / (len(inner) * density * shells) - 1) / power_law)
    assert_mean_is_one(ratios, largest_error=0.07)


def test_pairs_approach_as_fast_as_linear_theory_says():
    """u₁₂ = −2 β r ξ / (3 − γ)."""
    beta, ratios = 0.45 / np.sqrt(1.86 * (4 / 8) ** 1.8), []
    for points, shift in map(in_real_space, range(6)):
        i, j = KDTree(points[:8000]).query_pairs(30, output_type="ndarray").T
        r = np.linalg.norm(points[i] - points[j], axis=1)
        approach = np.vecdot(shift[j] - shift[i], points[i] - points[j]) / r
        ratios.append(np.mean((approach / (2 * beta * r * (r / 4) ** -1.8 / 1.2))[r > 20]))
    assert_mean_is_one(ratios, largest_error=0.07)


def test_a_plane_wave_pulls_towards_its_crests():
    k, x = 2 * np.pi / 128, 4 * (np.arange(32) + 0.5)
    density = np.broadcast_to(1 + 0.1 * np.cos(k * x)[:, None, None], (32, 32, 32))
    along = np.array([10.0, 30, 90, 150, -30])
    shift = Flow.towards(density, 4, beta=0.5).outwards(np.outer(along, [1, 0, 0]))
    expected = -0.5 * 0.1 * np.sin(k * np.abs(along)) / k * np.exp(-((4 * k) ** 2) / 2)
    assert shift == pytest.approx(expected, rel=1e-4)


@pytest.mark.parametrize("bias", [0, 0.8])
def test_the_flow_keeps_the_mean_density_out_to_the_edge(bias):
    rng, edges = np.random.default_rng(2), np.array([0, 45, 60])
    distances = (np.linalg.norm(galaxies(drawn(rng, 60), rng, bias), axis=1) for _ in range(30))
    counts = [np.histogram(each, edges)[0] for each in distances]
    expected = DENSITY * 4 / 3 * np.pi * np.diff(edges**3)
    error = np.std(counts, axis=0) / np.sqrt(len(counts))
    assert (error < 0.05 * expected).all()
    assert (abs(np.mean(counts, axis=0) - expected) < 3 * error).all()
