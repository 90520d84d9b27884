import numpy as np
import pytest

from phistar.errors import FitError, PhistarError
from phistar.luminosity.jswml.iteration import NO_REGION, solve_shells
from phistar.luminosity.jswml.shell_visibility import ShellVisibility


def random_visibility(rng, *, count, shells, reach, intervals=1):
    position = rng.uniform(0, shells, count)
    return ShellVisibility(
        shell=position.astype(int),
        near=np.maximum(position - rng.exponential(reach, (intervals, count)), 0),
        far=np.minimum(position + rng.exponential(3, (intervals, count)), shells),
        area_fraction=rng.uniform(0.1, 1, (intervals, count)),
        weight=rng.uniform(1, 3, count),
        region=rng.integers(0, 3, count),
    )


def substitute(visibility, kept, volume, evolution):
    """The paper's iteration, with S as a dense matrix."""
    j = np.arange(len(volume))
    inner, outer = (np.clip(end[..., None] - j, 0, 1) for end in (visibility.near, visibility.far))
    S = (visibility.area_fraction[..., None] * (outer - inner)).sum(axis=0)[kept]
    W = visibility.weight[kept]
    total = W @ (visibility.shell[kept, None] == j)
    delta = np.ones(len(volume))
    for _ in range(2000):
        V = S @ (delta * evolution * volume)
        N = evolution * volume * ((W / V) @ S)
        delta = total / N
    return delta * N.sum() / total.sum()


@pytest.mark.parametrize(("seed", "reach"), [(0, 1e9), (1, 4.0), (2, 1.0)])
@pytest.mark.parametrize("intervals", [1, 3])
def test_equals_the_dense_iteration(seed, reach, intervals):
    rng = np.random.default_rng(seed)
    visibility = random_visibility(rng, count=2500, shells=12, reach=reach, intervals=intervals)
    volume = np.diff(np.arange(13.0) ** 3)
    evolution = 10 ** (0.4 * 1.8 * np.linspace(0, 0.6, 12))
    solution = solve_shells(visibility, volume, omitted=(NO_REGION, 1))

    for row, region in enumerate((NO_REGION, 1)):
        expected = evolution * volume * solution.exposure[row]
        delta = solution.observed[row] / expected * expected.sum() / solution.observed[row].sum()
        dense = substitute(visibility, visibility.region != region, volume, evolution)
        np.testing.assert_allclose(delta, dense, rtol=1e-5)
    np.testing.assert_allclose(
        solution.weighted_volume * solution.exposure, solution.observed, rtol=1e-5
    )


def test_a_row_does_not_depend_on_its_batch():
    visibility = random_visibility(np.random.default_rng(3), count=3000, shells=20, reach=5.0)
    volume = np.diff(np.arange(21.0) ** 3)
    together = solve_shells(visibility, volume, omitted=(NO_REGION, 0, 1, 2))
    alone = solve_shells(visibility, volume, omitted=(1,))
    np.testing.assert_array_equal(together.weighted_volume[2], alone.weighted_volume[0])


def test_an_empty_shell_has_no_mass():
    full = random_visibility(np.random.default_rng(4), count=1000, shells=8, reach=9.0)
    visibility = ShellVisibility(*(column[..., full.shell != 3] for column in vars(full).values()))
    solution = solve_shells(visibility, np.ones(8))
    assert solution.weighted_volume[0, 3] == 0
    assert solution.exposure[0, 3] > 0


def test_a_galaxy_with_no_volume_is_refused():
    visibility = random_visibility(np.random.default_rng(5), count=100, shells=4, reach=9.0)
    visibility.near[0] = visibility.far[0] = 0.0
    with pytest.raises(FitError, match="did not converge"):
        solve_shells(visibility, np.ones(4))


def test_more_shells_than_the_sort_key_holds_are_refused():
    visibility = random_visibility(np.random.default_rng(0), count=2500, shells=300, reach=50)
    with pytest.raises(PhistarError, match="at most 255 redshift bins, not 300"):
        solve_shells(visibility, np.ones(300))
