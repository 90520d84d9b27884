"""The pair counter against brute force in Cartesian coordinates, and against Corrfunc."""

from functools import reduce
from operator import add

import numpy as np
import pytest
from astropy.table import MaskedColumn

from benchmarks.timing import peak_megabytes
from phistar.clustering import Points, count_pairs
from phistar.clustering.counting.binning import INVERSE_ROOT, LOG2_ERROR, LOG2_EXCESS
from phistar.clustering.counting.pair_by_pair import CANDIDATES
from phistar.errors import PhistarError

RP, PI = np.geomspace(0.5, 30, 9), np.linspace(0, 40, 9)
BINS = {"rp_edges": RP, "pi_edges": PI}


def all_sky(count, rng):
    dec = np.degrees(np.arcsin(rng.uniform(-1, 1, count)))
    return rng.uniform(0, 360, count), dec, 70 * np.cbrt(rng.random(count))


def pole(count, rng):
    dec = np.minimum(rng.uniform(84, 90.5, count), 90)
    return rng.uniform(0, 360, count), dec, rng.uniform(200, 300, count)


def across_ra_zero(count, rng):
    return rng.uniform(-3, 3, count) % 360, rng.uniform(-2, 2, count), rng.uniform(500, 600, count)


def distant(count, rng):
    return rng.normal(150, 0.1, count), rng.normal(2, 0.1, count), rng.normal(6000, 20, count)


def around_the_observer(count, rng):
    return *all_sky(count, rng)[:2], 10 ** rng.uniform(-2, 1.5, count)


def duplicates(count, rng):
    chosen = rng.integers(0, count // 5, count)
    return tuple(column[chosen] for column in all_sky(count, rng))


def pair_cells(first, second, rp_edges, pi_edges):
    """Each pair's members and flat bin, from vectors projected on the midpoint's direction."""

    def cartesian(ra, dec, distance):
        ra, dec = np.radians(ra), np.radians(dec)
        unit = [np.cos(dec) * np.cos(ra), np.cos(dec) * np.sin(ra), np.sin(dec)]
        return (np.array(unit) * distance).T

    one, two = cartesian(*first), cartesian(*(second or first))
    i, j = np.indices((len(one), len(two))).reshape(2, -1)
    if second is None:
        i, j = i[i < j], j[i < j]
    separation, sight = one[i] - two[j], one[i] + two[j]
    sight /= np.linalg.norm(sight, axis=1)[:, None]
    column = np.digitize(np.linalg.norm(np.cross(separation, sight), axis=1), rp_edges) - 1
    row = np.digitize(abs((separation * sight).sum(axis=1)), pi_edges) - 1
    kept = (column >= 0) & (column < len(rp_edges) - 1) & (row >= 0) & (row < len(pi_edges) - 1)
    shape = len(rp_edges) - 1, len(pi_edges) - 1
    cell = np.ravel_multi_index((column[kept], row[kept]), shape)
    return i[kept], j[kept], lambda w=None: np.bincount(cell, w, np.prod(shape)).reshape(shape)


def random_edges(kind, rng):
    rp_bins, pi_bins = rng.integers(1, 30, 2)
    even_pi = np.linspace(0, rng.uniform(5, 60), pi_bins + 1)
    if kind == "logarithmic":
        return np.geomspace(10 ** rng.uniform(-4, 0), rng.uniform(5, 50), rp_bins + 1), even_pi
    if kind == "linear from zero":
        return np.linspace(0, rng.uniform(5, 50), rp_bins + 1), even_pi
    if kind == "uneven from zero":
        return np.append(0, np.geomspace(0.01, rng.uniform(5, 50), rp_bins + 1)), even_pi
    return np.sort(rng.uniform(0, 40, rp_bins + 1)), np.sort(rng.uniform(0, 50, pi_bins + 1))


@pytest.mark.parametrize("kind", ["logarithmic", "linear from zero", "uneven from zero", "any"])
@pytest.mark.parametrize(
    "draw", [all_sky, pole, across_ra_zero, distant, around_the_observer, duplicates]
)
def test_counts_equal_brute_force(draw, kind):
    rng = np.random.default_rng(list((draw.__name__ + kind).encode()))
    first, second = draw(700, rng), draw(250, rng)
    rp, pi = random_edges(kind, rng)
    for partner in (None, second):
        counts = count_pairs(Points(*first), partner and Points(*partner), rp_edges=rp, pi_edges=pi)
        expected = pair_cells(first, partner, rp, pi)[2]()
        assert expected.sum() > 100
        np.testing.assert_array_equal(counts.total, expected)


@pytest.mark.parametrize("draw", [all_sky, pole, across_ra_zero, distant])
def test_counts_equal_corrfunc(draw):
    mocks = pytest.importorskip("Corrfunc.mocks")
    columns = draw(12_000, np.random.default_rng(1))
    ours = count_pairs(Points(*columns), rp_edges=RP, pi_edges=np.arange(41)).total
    theirs = mocks.DDrppi_mocks(1, 1, 1, 40, RP, *columns, is_comoving_dist=True)["npairs"]
    np.testing.assert_array_equal(2 * ours.ravel(), theirs)


@pytest.mark.parametrize(
    "rp_edges", [RP, np.linspace(1, 30, 9), np.append(0, RP)], ids=["log", "linear", "uneven"]
)
@pytest.mark.parametrize("distance", [8, 25, 300, 6000])
def test_pairs_closer_to_an_edge_than_single_precision_fall_on_the_right_side(distance, rp_edges):
    rng = np.random.default_rng(distance)
    count = 600
    nudges = 1 + rng.choice([-1, 1], (2, count)) * 10 ** rng.uniform(-9, -4, (2, count))
    # Half of the pairs are next to an edge in r_p, and the rest next to one in π.
    nudges[np.arange(count) % 2, np.arange(count)] = 0.9
    rp, pi = nudges * [rng.choice(rp_edges[-9:], count), rng.choice(PI[1:], count)]
    sight, aside = rng.normal(size=(2, count, 3))
    aside = np.cross(sight, aside)
    sight, aside = (v.T / np.linalg.norm(v, axis=1) for v in (sight, aside))
    middle, half = sight * distance * rng.uniform(1, 1.1, count), (pi * sight + rp * aside) / 2
    x, y, z = np.hstack([middle + half, middle - half])
    angles = np.degrees([np.arctan2(y, x), np.arctan2(z, np.hypot(x, y))])
    columns = (*angles, np.sqrt(x**2 + y**2 + z**2))
    for catalogues in ([columns, None], [tuple(part) for part in np.hsplit(np.array(columns), 2)]):
        points = (catalogue and Points(*catalogue) for catalogue in catalogues)
        counts = count_pairs(*points, rp_edges=rp_edges, pi_edges=PI)
        np.testing.assert_array_equal(counts.total, pair_cells(*catalogues, rp_edges, PI)[2]())


def test_the_logarithm_is_within_its_stated_error():
    mantissa = np.linspace(0, 1, 10_001)
    error = abs(LOG2_EXCESS(mantissa) + mantissa - np.log2(1 + mantissa)).max()
    # Single-precision rounding of terms as large as 128 takes the rest.
    assert error < LOG2_ERROR - 4e-5


def test_the_inverse_root_from_a_squares_bits_is_never_too_small():
    squares = np.linspace(1, 4, 100_001, dtype=np.float32)
    estimate = (INVERSE_ROOT - (squares.view(np.int32) >> 1)).view(np.float32)
    ratio = estimate * np.sqrt(squares, dtype=float)
    assert ratio.min() >= 1 and ratio.max() < 1.09


@pytest.mark.parametrize("weighted", [(True, True), (True, False), (False, True)])
def test_weights_enter_the_counts_and_the_normalisation(weighted):
    rng = np.random.default_rng(2)
    first, second = all_sky(300, rng), all_sky(500, rng)
    one, two = (
        rng.uniform(0, 3, n) if on else None for n, on in zip((300, 500), weighted, strict=True)
    )
    counts = count_pairs(Points(*first, one), Points(*second, two), **BINS)
    one, two = np.ones(300) if one is None else one, np.ones(500) if two is None else two
    i, j, histogram = pair_cells(first, second, RP, PI)
    expected = histogram(one[i] * two[j])
    np.testing.assert_allclose(counts.total, expected, rtol=1e-12)
    np.testing.assert_allclose(counts.normalised, expected / one.sum() / two.sum(), rtol=1e-12)


@pytest.mark.parametrize("cross", [False, True])
@pytest.mark.parametrize("extra", ["region", "multiplicity"])
def test_one_bin_that_holds_everything_finds_all_possible_pairs(extra, cross):
    rng = np.random.default_rng(3)

    def points(count):
        values = rng.integers(0, 4, count if extra == "region" else (3, count))
        return Points(*all_sky(count, rng), rng.random(count), **{extra: values})

    second = points(90) if cross else None
    counts = count_pairs(points(200), second, rp_edges=[0, 200], pi_edges=[0, 200])
    for name, found in vars(counts.found).items():
        np.testing.assert_allclose(found, getattr(counts.possible, name), rtol=1e-12)


@pytest.mark.parametrize("cross", [False, True])
def test_regions_equal_brute_force_even_if_some_are_empty(cross):
    rng = np.random.default_rng(4)
    first = all_sky(600, rng)
    second = all_sky(900, rng) if cross else None
    one, two = (np.array([0, 1, 3, 4])[(c[0] // 90).astype(int)] for c in (first, second or first))
    partner = second and Points(*second, region=two)
    found = count_pairs(Points(*first, region=one), partner, **BINS, regions=6).found
    i, j, histogram = pair_cells(first, second, RP, PI)
    np.testing.assert_array_equal(found.total, histogram())
    for region in range(6):
        members = 1 * (one[i] == region) + (two[j] == region)
        np.testing.assert_array_equal(found.inside[region], histogram(members == 2))
        np.testing.assert_array_equal(found.across[region], histogram(members == 1))


@pytest.mark.parametrize("minimum_variance", [False, True])
@pytest.mark.parametrize("cross", [False, True])
def test_bootstraps_and_j3_weights_equal_brute_force(cross, minimum_variance):
    rng = np.random.default_rng(5)
    galaxies, randoms = all_sky(400, rng), all_sky(900, rng) if cross else None
    weight, drawn = rng.random(400), rng.poisson(1, (5, 400))
    j3 = np.add.outer(RP[1:], PI[1:]) if minimum_variance else None
    one, two = (1 / columns[2] ** 1.5 for columns in (galaxies, randoms or galaxies))
    points = Points(*galaxies, weight, multiplicity=drawn, density=one)
    found = count_pairs(points, randoms and Points(*randoms, density=two), **BINS, j3=j3).found

    i, j, histogram = pair_cells(galaxies, randoms, RP, PI)
    for counted, times in zip([found.total, *found.replicates], [1, *drawn], strict=True):
        product = (weight * times)[i] * (1 if cross else (weight * times)[j])
        expected = histogram(product)
        for cell in np.ndindex(j3.shape) if minimum_variance else ():
            volume = 4 * np.pi * j3[cell]
            expected[cell] = histogram(product / (1 + volume * one[i]) / (1 + volume * two[j]))[
                cell
            ]
        np.testing.assert_allclose(counted, expected, rtol=1e-11)


def test_threads_and_shards_change_nothing_and_progress_reaches_one():
    rng = np.random.default_rng(6)
    columns = all_sky(5000, rng)
    points = Points(*columns, rng.random(5000), region=columns[0] // 100)
    shares = []
    whole = count_pairs(points, **BINS, progress=shares.append)
    assert len(shares) > 5 and shares == sorted(shares) and shares[-1] == 1
    np.testing.assert_array_equal(count_pairs(points, **BINS, threads=3).total, whole.total)
    shards = [count_pairs(points, **BINS, shard=(part, 7)) for part in range(7)]
    assert max(shard.total.sum() for shard in shards) < whole.total.sum() / 5
    joined = reduce(add, shards)
    np.testing.assert_allclose(joined.normalised, whole.normalised, rtol=1e-12)
    np.testing.assert_allclose(joined.found.across, whole.found.across, rtol=1e-12)


def test_more_candidates_than_fit_at_once_equal_brute_force():
    rng = np.random.default_rng(11)
    count = CANDIDATES + 300
    columns = rng.normal(40, 0.5, count), rng.normal(10, 0.5, count), rng.normal(400, 5, count)
    counts = count_pairs(Points(*columns), **BINS)
    np.testing.assert_array_equal(counts.total, pair_cells(columns, None, RP, PI)[2]())


def test_points_keep_their_order_but_are_dealt_into_parts_whatever_it_is():
    columns = np.array(all_sky(200, np.random.default_rng(13)))
    np.testing.assert_array_equal(Points(*columns).position[:, 3], columns[2])
    for one, two in zip(Points(*columns).parts(3), Points(*columns[:, ::-1]).parts(3), strict=True):
        np.testing.assert_array_equal(one.position, two.position[::-1])


def test_memory_per_point_lets_ten_million_fit_in_two_gigabytes():
    count = 300_000

    def draw_and_count():
        rng = np.random.default_rng(10)
        ra, dec, distance = all_sky(count, rng)
        points = Points(ra, dec, 50 * distance, rng.random(count), region=ra // 20)
        count_pairs(points, **BINS, threads=2)

    count_pairs(Points([1, 2], [1, 2], [5, 6]), **BINS)
    assert peak_megabytes(draw_and_count) * 10_000_000 / count < 1600


def test_a_catalogue_crossed_with_itself_gives_twice_its_own_count():
    points = Points(*all_sky(3000, np.random.default_rng(7)))
    crossed = count_pairs(points, points, **BINS)
    np.testing.assert_array_equal(crossed.total, 2 * count_pairs(points, **BINS).total)


def test_pairs_along_the_line_of_sight_fall_in_the_bin_that_starts_at_their_separation():
    points = Points(np.full(6, 33.3), np.full(6, -12.7), 100.0 + np.arange(6))
    counts = count_pairs(points, rp_edges=[0, 1], pi_edges=np.arange(6))
    assert counts.total.tolist() == [[0, 5, 4, 3, 2]]


def test_distances_are_never_taken_for_velocities_or_redshifts():
    columns = all_sky(500, np.random.default_rng(8))
    expected = count_pairs(Points(*columns), **BINS).total
    for unit in (2.0**-10, 2.0**10):
        points = Points(*columns[:2], unit * columns[2])
        scaled = count_pairs(points, rp_edges=unit * RP, pi_edges=unit * PI)
        np.testing.assert_array_equal(scaled.total, expected)


def test_big_endian_and_negative_ra_are_read_and_left_untouched():
    ra, dec, distance = across_ra_zero(400, np.random.default_rng(9))
    signed = ((ra + 180) % 360 - 180).astype(">f8")
    before = signed.copy()
    counts = count_pairs(Points(signed, dec.astype(">f8"), distance.astype(">f8")), **BINS)
    np.testing.assert_array_equal(
        counts.total, count_pairs(Points(ra, dec, distance), **BINS).total
    )
    np.testing.assert_array_equal(signed, before)


def test_no_replicates_leave_the_plain_count():
    columns = all_sky(300, np.random.default_rng(12))
    counts = count_pairs(Points(*columns, multiplicity=np.empty((0, 300))), **BINS)
    np.testing.assert_array_equal(counts.total, pair_cells(columns, None, RP, PI)[2]())
    assert not len(counts.found.replicates)


def test_an_empty_catalogue_has_no_pairs():
    empty, one = Points([], [], []), Points([1], [2], [3])
    for catalogues in ([empty], [one], [one, empty]):
        assert not count_pairs(*catalogues, **BINS).total.any()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"dec": [0, 91]}, "dec must be finite and from -90 to 90"),
        ({"distance": [10, np.nan]}, "distance must be finite"),
        ({"distance": [10, -3]}, "such as -3"),
        ({"ra": [[1], [2]]}, "ra has shape"),
        ({"weight": MaskedColumn([1, 2], mask=[0, 1])}, "masked"),
        ({"region": [0, 0.5]}, "whole number"),
        ({"multiplicity": [1, 1]}, "multiplicity has shape"),
    ],
)
def test_bad_points_are_refused(change, message):
    with pytest.raises(PhistarError, match=message):
        Points(**{"ra": [1, 2], "dec": [0, 1], "distance": [10, 11]} | change)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"rp_edges": [2, 1]}, "rp_edges must increase"),
        ({"pi_edges": [-10, 0, 10]}, "pi_edges must increase"),
        ({"pi_edges": np.arange(2000)}, "1 to 1000 bins"),
        ({"shard": (2, 2)}, "shard"),
        ({"j3": np.ones((8, 8))}, "density"),
        ({"second": Points([1], [2], [3], region=[0])}, "both catalogues have regions"),
    ],
)
def test_bad_options_are_refused(change, message):
    with pytest.raises(PhistarError, match=message):
        count_pairs(Points([1], [2], [3]), **BINS | change)
