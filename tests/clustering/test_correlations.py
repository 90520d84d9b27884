"""Cross-correlations, multipoles, w(θ) and split randoms, against pairs that were put in."""

import numpy as np
import pytest
from scipy import special

from clustering.test_other_bins import cartesian, every_pair
from phistar.clustering import Points, correlate
from phistar.errors import PhistarError

RADIUS = 200.0


def in_ball(count, rng):
    directions = rng.normal(size=(3, count))
    return directions / np.linalg.norm(directions, axis=0) * RADIUS * np.cbrt(rng.random(count))


def on_sky(xyz):
    x, y, z = xyz
    return *np.degrees([np.arctan2(y, x), np.arctan2(z, np.hypot(x, y))]), np.linalg.norm(
        xyz, axis=0
    )


def points(xyz, weight=None):
    ra, dec, distance = on_sky(xyz)
    return Points(ra, dec, distance, weight, region=(ra + 180) // 30 % 12)


def companions(xyz, rng, along=1.0, across=1.0):
    """One for each point, displaced normally along and across its line of sight."""
    sight, offset = xyz / np.linalg.norm(xyz, axis=0), rng.normal(size=xyz.shape)
    radial = sight * np.sum(sight * offset, axis=0)
    return xyz + along * radial + across * (offset - radial)


@pytest.mark.parametrize("estimator", ["landy_szalay", "hamilton", "blanchard_alimi"])
def test_a_cross_correlation_is_the_density_of_companions(estimator):
    rng, edges = np.random.default_rng(1), np.array([1, 2, 3, 4.5])
    first = in_ball(20_000, rng)
    second = np.hstack([companions(first, rng, 2, 2), in_ball(40_000, rng)])
    partner = points(second), points(in_ball(400_000, rng))
    found = correlate(points(first), points(in_ball(200_000, rng)), cross=partner, s_edges=edges)
    xi = found.xi_over_regions(estimator=estimator)
    companions_in_shell = np.diff(special.gammainc(1.5, edges**2 / 8))
    expected = companions_in_shell / (60_000 * np.diff(edges**3) / RADIUS**3)
    assert np.all(np.abs(xi.value - expected) < 3.5 * xi.error)
    assert np.all(xi.error < 0.08 * expected)


def test_a_cross_correlation_is_its_four_counts_by_brute_force():
    rng, edges = np.random.default_rng(2), {"s_edges": np.array([20, 50, 90.0])}
    d1, r1, d2, r2 = (in_ball(count, rng) for count in (200, 500, 300, 400))
    dd, dr, rd, rr = (
        every_pair(on_sky(one), on_sky(two), edges)[2]() / one.shape[1] / two.shape[1]
        for one, two in ((d1, d2), (d1, r2), (r1, d2), (r1, r2))
    )
    shards = [
        correlate(points(d1), points(r1), cross=(points(d2), points(r2)), **edges, shard=(n, 2))
        for n in range(2)
    ]
    assert (shards[0] + shards[1]).xi() == pytest.approx((dd - dr - rd) / rr + 1)


def test_multipoles_are_those_of_elongated_pairs():
    rng, edges = np.random.default_rng(3), np.array([3.0, 5.0, 8.0])
    centres = in_ball(60_000, rng)
    galaxies = np.hstack([companions(centres, rng, 3, 1.5) for _ in range(2)])
    bins = {"s_edges": edges, "mu_edges": np.linspace(0, 1, 31)}
    found = correlate(points(galaxies), points(in_ball(500_000, rng)), **bins)
    apart = rng.normal(size=(3, 4_000_000)) * np.sqrt(2) * np.array([[3], [1.5], [1.5]])
    s = np.linalg.norm(apart, axis=0)
    expected = np.array(
        [
            (2 * order + 1)
            * np.histogram(s, edges, weights=special.eval_legendre(order, apart[0] / s))[0]
            for order in (0, 2, 4)
        ]
    ) / (len(s) * 120_000 * np.diff(edges**3) / RADIUS**3)
    poles = found.multipoles_over_regions()
    assert poles.value == pytest.approx(found.multipoles().ravel())
    assert np.all(
        np.abs(poles.value - expected.ravel()) < 3.5 * poles.error + 0.02 * expected.ravel()
    )
    assert np.all(poles.error[:4] < 0.1 * expected.ravel()[:4])
    assert found.xi_over_regions().value == pytest.approx(expected[0], rel=0.05)
    with pytest.raises(PhistarError, match="even orders"):
        found.multipoles([1])
    with pytest.raises(PhistarError, match="counted in s and mu, not pi"):
        found.wp()


def test_w_of_theta_is_the_density_of_companions():
    rng, edges = np.random.default_rng(4), np.array([0.1, 0.3, 0.6, 1.0])
    first = cartesian(*on_sky(in_ball(20_000, rng))[:2], 1).T
    both = np.hstack([first, companions(first, rng, 0, np.radians(0.4))])
    w = correlate(points(both), points(in_ball(400_000, rng)), theta_edges=edges).xi_over_regions()
    expected = -np.diff(np.exp(-(edges**2) / 0.32)) / (40_000 * np.diff(np.radians(edges) ** 2) / 4)
    assert np.all(np.abs(w.value - expected) < 3.5 * w.error)
    assert np.all(w.error < 0.1 * expected)


def test_split_randoms_count_a_part_of_the_pairs_and_give_the_same_fraction():
    rng = np.random.default_rng(5)
    galaxies, randoms = (
        points(in_ball(1000, rng)),
        points(in_ball(150_000, rng), rng.random(150_000)),
    )
    bins = {"rp_edges": [2, 5, 10], "pi_edges": [0, 0.2, 10]}
    split, whole = (
        correlate(galaxies, randoms, **bins, split_randoms=each).rr for each in (True, False)
    )
    assert split.total.sum() == pytest.approx(whole.total.sum() / 5, rel=0.01)
    assert np.all(np.abs(split.normalised / whole.normalised - 1) < 4 / np.sqrt(split.total))
    left_out = [
        each.found.reweighted(-np.eye(12), 1) / each.possible.reweighted(-np.eye(12), 1)
        for each in (split, whole)
    ]
    assert left_out[0][:, 1, 1] == pytest.approx(left_out[1][:, 1, 1], rel=0.01)
