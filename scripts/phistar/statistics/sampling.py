"""Markov chains by emcee (Foreman-Mackey et al. 2013), and the check that they have converged.

Most moves are drawn from a mixture of Student distributions, fitted to where the walkers have been,
so that one step can cross the whole posterior. The rest are by differential evolution (ter Braak
2006). Whenever the mixture is fitted anew, all earlier steps are discarded.
"""

import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import scipy

from phistar.arrays import Floats
from phistar.display import Plotted
from phistar.errors import FitError
from phistar.statistics.estimate import Labels

WALKERS, FIRST_STEPS, MOST_STEPS = 64, 30, 8000
COMPONENTS, DEGREES_OF_FREEDOM = 8, 6
# A wide component, of this many times the variance and this share, finds the tails.
WIDER, WIDE_SHARE = 6, 0.1
# emcee's advice for an autocorrelation time that can be trusted, and that of Vehtari et al. (2021).
TIMES_PER_CHAIN, LARGEST_R_HAT = 50, 1.01
# A chain of fewer times than this is better started again, with a better mixture.
TIMES_TO_GO_ON = 12


@dataclass(frozen=True, eq=False)
class Chain:
    """Nearly independent `values` in the order drawn, and by parameter the whole chain's worth.

    `effective` is the effective number of samples before thinning, and `is_long` says whether the
    chain ran for enough autocorrelation times.
    """

    values: Floats
    effective: Floats
    is_long: bool


@dataclass(frozen=True, eq=False)
class Samples(Plotted):
    """Draws from a posterior. `samples["alpha"]` gives one parameter's.

    Attributes
    ----------
    names
        The parameters.
    values
        A row for each sample, and a column for each parameter.
    chain
        The number of each sample's chain.
    r_hat
        By parameter, the rank-normalised split R̂ of Vehtari et al. (2021); 1 at convergence.
    effective
        By parameter, the effective number of samples in the chains before they were thinned.
    labels
        The parameters' units, and whether the galaxies are simulated, if known.
    """

    names: list[str]
    values: Floats
    chain: Any
    r_hat: Floats
    effective: Floats
    labels: Labels | None = None

    def __getitem__(self, name: str) -> Floats:
        return self.values[:, self.names.index(name)]


def run_chain(
    log_probability: Callable[[Floats], Floats],
    best: Floats,
    scales: Floats,
    samples: int,
    rng: np.random.Generator,
) -> Chain:
    """Sample a `log_probability` of rows of points, until there are so many effective `samples`.

    Walkers start around `best`, twice as widely as the columns of `scales`, which are about 1σ.
    """
    import emcee

    def whitened(points: Floats) -> Floats:
        return log_probability(best + points @ scales.T)

    walkers, mixture = max(WALKERS, 4 * len(best)), _Mixture()
    legacy = np.random.RandomState(rng.integers(2**32)).get_state()
    state = emcee.State(_starts(whitened, walkers, len(best), rng), random_state=legacy)

    moves = [(emcee.moves.MHMove(mixture.propose), 0.85), (emcee.moves.DEMove(), 0.15)]
    sampler = emcee.EnsembleSampler(walkers, len(best), whitened, moves=moves, vectorize=True)
    mixture.cover(np.zeros(len(best)), np.eye(len(best)))
    steps, length, is_settled = FIRST_STEPS, FIRST_STEPS, False
    while True:
        state = sampler.run_mcmc(state, steps, skip_initial_state_check=True)
        points = best + sampler.get_chain() @ scales.T
        times = np.maximum(_autocorrelation_time(points), 1)
        needed = times.max() * max(TIMES_PER_CHAIN, samples / walkers)
        longest = max(MOST_STEPS, 20 * samples // walkers)
        if is_settled and (needed <= len(points) or len(points) >= longest):
            break
        if is_settled and times.max() < len(points) / TIMES_TO_GO_ON:
            steps = int(min(1.1 * needed, longest + 1)) - len(points)
        else:
            mixture.fit(sampler.get_chain(discard=len(points) // 3, flat=True), rng)
            sampler.reset()
            steps = length = min(max(2 * length, 3 * FIRST_STEPS), longest)
            is_settled = True
    rows = np.linspace(0, len(points) - 1, -(-samples // walkers)).round().astype(np.intp)
    kept = points[rows].reshape(-1, len(best))[:samples]
    return Chain(kept, len(points) * walkers / times, bool(needed <= len(points)))


def combine_chains(names: list[str], chains: Sequence[Chain]) -> Samples:
    """The samples of all `chains`. Raises a FitError if one is too short, or if they disagree."""
    values = np.array([each.values for each in chains])
    folded = np.abs(values - np.median(values, axis=(0, 1)))
    r_hat = np.maximum(_split_r_hat(values), _split_r_hat(folded))
    effective = np.sum([each.effective for each in chains], axis=0)
    advice = "Give it a prior or bounds, or hold it with `fixed`"
    if not all(each.is_long for each in chains):
        raise FitError(
            f"the posterior did not converge: {names[effective.argmin()]} still wanders after "
            f"{MOST_STEPS} steps. {advice}"
        )
    # With few samples, chance alone takes R̂ above its usual limit.
    if not r_hat.max() < max(LARGEST_R_HAT, 1 + 8 / values.shape[1]):
        raise FitError(
            f"the posterior did not converge: the chains disagree on {names[r_hat.argmax()]}, with "
            f"R-hat = {r_hat.max():.3f}. {advice}"
        )
    number = np.repeat(np.arange(len(chains)), values.shape[1])
    return Samples(names, values.reshape(-1, len(names)), number, r_hat, effective)


def _autocorrelation_time(values: Floats) -> Floats:
    """By parameter, for values by step and walker, with Sokal's window of five times.

    It is taken about the mean of all walkers. emcee's own takes each walker's, and so would miss
    one that is stuck.
    """
    steps = len(values)
    power = np.abs(scipy.fft.rfft(values - values.mean(axis=(0, 1)), 2 * steps, axis=0)) ** 2
    correlation = scipy.fft.irfft(power.mean(axis=1), axis=0)[:steps]
    times = 2 * np.cumsum(correlation / correlation[0], axis=0) - 1
    is_enough = np.arange(steps)[:, None] >= 5 * times
    window = np.where(is_enough.any(axis=0), is_enough.argmax(axis=0), steps - 1)
    return np.asarray(times[window, np.arange(times.shape[1])])


def _split_r_hat(values: Floats) -> Floats:
    """By parameter, for values by chain and draw."""
    half, size = values.shape[1] // 2, values.shape[2]
    halves = values[:, : 2 * half].reshape(-1, size)
    ranks = halves.argsort(axis=0).argsort(axis=0) + 1
    normal = scipy.special.ndtri((ranks - 0.375) / (len(ranks) + 0.25)).reshape(-1, half, size)
    within, between = normal.var(axis=1, ddof=1).mean(axis=0), normal.mean(axis=1).var(0, ddof=1)
    return np.asarray(np.sqrt((half - 1) / half + between / within))


def _starts(
    log_probability: Callable[[Floats], Floats], walkers: int, size: int, rng: np.random.Generator
) -> Floats:
    """Points of width 2, each drawn in until its probability is not negligible."""
    points, width = np.empty((walkers, size)), 2.0
    least = log_probability(np.zeros((1, size)))[0] - 20 - 4 * size
    waiting = np.arange(walkers)
    while len(waiting):
        if (width := 0.9 * width) < 1e-6:
            raise FitError("the posterior has no room around its maximum: widen the priors")
        points[waiting] = width * rng.normal(size=(len(waiting), size))
        waiting = waiting[~(log_probability(points[waiting]) > least)]
    return points


class _Mixture:
    """A proposal that does not depend on where a walker is."""

    def cover(self, means: Floats, covariances: Floats, weights: Floats | None = None) -> None:
        """Take one or more components."""
        self._means = np.atleast_2d(means)
        size = self._means.shape[1]
        self._roots = np.linalg.cholesky(covariances.reshape(-1, size, size) + 1e-10 * np.eye(size))
        self._inverses = np.linalg.inv(self._roots).mT
        self._weights = np.ones(1) if weights is None else weights / weights.sum()
        self._heights = self._weights / np.linalg.det(self._roots)

    def fit(self, points: Floats, rng: np.random.Generator) -> None:
        """Take two components for all `points`, and one for each large cluster among them."""
        points = points[:: len(points) // 5000 + 1]
        with warnings.catch_warnings(action="ignore"):  # of an empty cluster
            label = scipy.cluster.vq.kmeans2(points, COMPONENTS, minit="points", rng=rng)[1]
        clusters = (points[label == each] for each in range(COMPONENTS))
        groups = [points, *(each for each in clusters if len(each) > 30 * points.shape[1])]
        covariances = [np.atleast_2d(np.cov(each.T)) for each in groups]
        self.cover(
            np.array([each.mean(axis=0) for each in (*groups, points)]),
            np.array([*covariances, WIDER * covariances[0]]),
            np.array([*map(len, groups), 2 * WIDE_SHARE * len(points)]),
        )

    def propose(self, points: Floats, random: Any) -> tuple[Floats, Floats]:
        """New points, and ln q(old) − ln q(new), as emcee's `MHMove` wants them."""
        chosen = np.searchsorted(np.cumsum(self._weights)[:-1], random.rand(len(points)))
        tails = np.sqrt(DEGREES_OF_FREEDOM / random.chisquare(DEGREES_OF_FREEDOM, (len(points), 1)))
        new = self._means[chosen] + tails * np.matvec(
            self._roots[chosen], random.randn(*points.shape)
        )
        offsets = (np.vstack([points, new]) - self._means[:, None]) @ self._inverses
        power = -(DEGREES_OF_FREEDOM + points.shape[1]) / 2
        density = self._heights @ (1 + (offsets**2).sum(axis=2) / DEGREES_OF_FREEDOM) ** power
        return new, np.log(density[: len(points)] / density[len(points) :])
