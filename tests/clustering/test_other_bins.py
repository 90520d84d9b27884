"""Counts in (s, μ), s and θ, against brute force and against Corrfunc."""

from functools import reduce
from operator import add

import numpy as np
import pytest
from astropy import units

from clustering.test_counting import (
    across_ra_zero,
    all_sky,
    around_the_observer,
    distant,
    duplicates,
    pole,
)
from phistar.clustering import Points, count_pairs
from phistar.errors import PhistarError

S, MU = np.geomspace(0.5, 30, 9), np.linspace(0, 1, 11)
MODES = {
    "s, mu": {"s_edges": S, "mu_edges": MU},
    "s": {"s_edges": S},
    "theta": {"theta_edges": np.geomspace(0.05, 20, 9)},
}
SHAPES = [all_sky, pole, across_ra_zero, distant, around_the_observer, duplicates]


@pytest.fixture(params=["pair by pair", "edge by edge"])
def either_way(request, monkeypatch):
    """A single axis can be counted in two ways, between which only their speed chooses."""
    monkeypatch.setattr(
        "phistar.clustering.counting.counter.suits_edges",
        lambda _, bins: len(bins.shape) == 1 and request.param == "edge by edge",
    )


def cartesian(ra, dec, distance):
    ra, dec = np.radians(ra), np.radians(dec)
    return (
        np.array([np.cos(dec) * np.cos(ra), np.cos(dec) * np.sin(ra), np.sin(dec)]) * distance
    ).T


def every_pair(first, second, edges):
    """Each pair's members, and a histogram of their weights."""
    one, two = cartesian(*first), cartesian(*(second or first))
    i, j = np.indices((len(one), len(two))).reshape(2, -1)
    i, j = (i, j) if second else (i[i < j], j[i < j])
    apart, sight = one[i] - two[j], one[i] + two[j]
    s = np.linalg.norm(apart, axis=1)
    cosine = np.abs(np.vecdot(apart, sight)) / np.linalg.norm(sight, axis=1) / np.where(s, s, 1)
    angle = np.arctan2(np.linalg.norm(np.cross(one[i], two[j]), axis=1), np.vecdot(one[i], two[j]))
    values = {"s_edges": s, "mu_edges": cosine.clip(max=1), "theta_edges": np.degrees(angle)}
    sample, bins = [values[key] for key in edges], list(edges.values())
    return i, j, lambda weight=None: np.histogramdd(sample, bins, weights=weight)[0]


def random_edges(mode, spacing, rng):
    top = rng.uniform(0.3, 150) if mode == "theta" else rng.uniform(8, 50)
    count = rng.integers(2, 30)
    first = {
        "logarithmic": np.geomspace(top * 10 ** rng.uniform(-5, -1), top, count),
        "linear": np.linspace(0, top, count),
        "any": np.append(np.sort(top * rng.random(count) ** 6), top),
    }[spacing]
    edges = dict.fromkeys(MODES[mode], first)
    if "mu_edges" in edges:
        uneven = np.array([rng.uniform(0, 0.1), *np.sort(rng.uniform(0.1, 1, 5))])
        edges["mu_edges"] = uneven if spacing == "any" else np.linspace(0, 1, rng.integers(2, 120))
    return edges


@pytest.mark.parametrize("spacing", ["logarithmic", "linear", "any"])
@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("draw", SHAPES)
@pytest.mark.usefixtures("either_way")
def test_counts_equal_brute_force(draw, mode, spacing):
    rng = np.random.default_rng(list((draw.__name__ + mode + spacing).encode()))
    first, second, edges = draw(600, rng), draw(250, rng), random_edges(mode, spacing, rng)
    for partner in (None, second):
        expected = every_pair(first, partner, edges)[2]()
        assert expected.sum() > 50
        counts = count_pairs(Points(*first), partner and Points(*partner), **edges)
        np.testing.assert_array_equal(counts.total, expected)


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("draw", [all_sky, across_ra_zero])
def test_counts_equal_corrfunc(draw, mode):
    """Not at the pole, where many pairs have μ = 1, which Corrfunc drops."""
    mocks = pytest.importorskip("Corrfunc.mocks")
    columns, edges = draw(8000, np.random.default_rng(1)), MODES[mode]
    if mode == "theta":
        theirs = mocks.DDtheta_mocks(1, 1, edges["theta_edges"], *columns[:2])
    else:
        bins = len(edges.get("mu_edges", [0, 1])) - 1
        theirs = mocks.DDsmu_mocks(1, 1, 1, 1.0, bins, S, *columns, is_comoving_dist=True)
    ours = count_pairs(Points(*columns), **edges).total
    np.testing.assert_array_equal(2 * ours.ravel(), theirs["npairs"])


@pytest.mark.parametrize(
    "s_edges", [S, np.linspace(1, 30, 9), np.append(0, S)], ids=["log", "linear", "uneven"]
)
@pytest.mark.parametrize("distance", [8, 25, 300, 6000])
@pytest.mark.usefixtures("either_way")
def test_pairs_closer_to_an_edge_than_single_precision_fall_on_the_right_side(distance, s_edges):
    rng, count = np.random.default_rng(distance), 600
    nudges = 1 + rng.choice([-1, 1], (2, count)) * 10 ** rng.uniform(-9, -4, (2, count))
    nudges[np.arange(count) % 2, np.arange(count)] = 0.93
    s, mu = nudges * [rng.choice(s_edges[-9:], count), rng.choice(MU[1:-1], count)]
    sight, aside = rng.normal(size=(2, count, 3))
    sight, aside = (v.T / np.linalg.norm(v, axis=1) for v in (sight, np.cross(sight, aside)))
    middle = sight * distance * rng.uniform(1, 1.1, count)
    half = s * (mu * sight + np.sqrt(1 - mu**2) * aside) / 2
    x, y, z = np.hstack([middle + half, middle - half])
    columns = (
        *np.degrees([np.arctan2(y, x), np.arctan2(z, np.hypot(x, y))]),
        np.sqrt(x**2 + y**2 + z**2),
    )
    for edges in ({"s_edges": s_edges, "mu_edges": MU}, {"s_edges": s_edges}):
        counts = count_pairs(Points(*columns), **edges)
        np.testing.assert_array_equal(counts.total, every_pair(columns, None, edges)[2]())


@pytest.mark.parametrize("cross", [False, True])
@pytest.mark.parametrize("mode", MODES)
@pytest.mark.usefixtures("either_way")
def test_weights_regions_replicates_and_shards_equal_brute_force(mode, cross):
    rng, edges = np.random.default_rng(4), MODES[mode]
    first, second = all_sky(900, rng), all_sky(1300, rng) if cross else None
    one, two = (np.array([0, 1, 3, 4])[(c[0] // 90).astype(int)] for c in (first, second or first))
    weight, drawn = rng.random(900), rng.poisson(1, (2, 900))
    i, j, histogram = every_pair(first, second, edges)
    product = weight[i] * (1 if cross else weight[j])

    pair = Points(*first, weight, region=one), second and Points(*second, region=two)
    shards = (count_pairs(*pair, **edges, regions=6, shard=(n, 3), threads=2) for n in range(3))
    counts = reduce(add, shards)
    possible = weight.sum() * 1300 if cross else product.sum()
    np.testing.assert_allclose(counts.normalised, histogram(product) / possible, rtol=1e-10)
    for region in range(6):
        members = 1 * (one[i] == region) + (two[j] == region)
        for found, number in ((counts.found.inside, 2), (counts.found.across, 1)):
            np.testing.assert_allclose(
                found[region], histogram(product * (members == number)), rtol=1e-10
            )

    pair = Points(*first, weight, multiplicity=drawn), second and Points(*second)
    expected = histogram(product * drawn[1, i] * (1 if cross else drawn[1, j]))
    np.testing.assert_allclose(
        count_pairs(*pair, **edges).found.replicates[1], expected, rtol=1e-10
    )


@pytest.mark.parametrize("mode", MODES)
def test_j3_weights_equal_brute_force(mode):
    rng, edges = np.random.default_rng(6), MODES[mode]
    columns, density = all_sky(400, rng), rng.random(400)
    i, j, histogram = every_pair(columns, None, edges)
    j3 = rng.integers(1, 4, histogram().shape)
    found = count_pairs(Points(*columns, density=density), **edges, j3=j3).total
    for value in np.unique(j3):
        weight = 1 / (1 + 4 * np.pi * value * density)
        expected = histogram(weight[i] * weight[j])
        np.testing.assert_allclose(found[j3 == value], expected[j3 == value], rtol=1e-11)


@pytest.mark.usefixtures("either_way")
def test_a_bin_without_pairs_is_exactly_empty_whatever_the_weights():
    rng = np.random.default_rng(7)
    # Two rings, each 0.42° across. The corners of their leaves' boxes are farther apart than that.
    turn, weight = rng.uniform(0, 2 * np.pi, 900), 10 ** rng.uniform(-3, 3, 900)
    ra = rng.choice([40, 44], 900) + 0.21 * np.cos(turn)
    points = Points(ra, 0.21 * np.sin(turn), weight=weight)
    found = count_pairs(points, theta_edges=[0, 0.421, 1, 3.579, 5]).total
    assert (found != 0).tolist() == [True, False, False, True]


def test_pairs_along_the_line_of_sight_are_in_the_last_bin_of_mu():
    points = Points(np.full(6, 33.3), np.full(6, -12.7), 100.0 + np.arange(6))
    assert count_pairs(points, s_edges=[0.5, 10], mu_edges=[0, 0.5, 1]).total.tolist() == [[0, 15]]


def test_angles_need_no_distances_and_take_units():
    ra, dec, distance = all_sky(500, np.random.default_rng(5))
    expected = count_pairs(Points(ra, dec, distance), theta_edges=[1, 5]).total
    found = count_pairs(Points(ra, dec), theta_edges=[60, 300] * units.arcmin)
    assert found.total == expected > 100
    assert not count_pairs(Points([], []), Points([1], [2]), theta_edges=[0, 1]).total.any()
    with pytest.raises(PhistarError, match="without distances"):
        count_pairs(Points(ra, dec), s_edges=[1, 5])


@pytest.mark.parametrize(
    ("edges", "message"),
    [
        ({}, "Give rp_edges"),
        ({"s_edges": S, "pi_edges": S}, "Give rp_edges"),
        ({"s_edges": S, "mu_edges": [-1, 0, 1]}, "mu_edges must increase"),
        ({"theta_edges": [1, 600]}, "at most 180"),
    ],
)
def test_bins_that_do_not_go_together_are_refused(edges, message):
    with pytest.raises(PhistarError, match=message):
        count_pairs(Points([1], [2], [3]), **edges)
