"""Effective samples per CPU second, beside emcee on a likelihood that NumPy sums over objects.

./run python -m tests.benchmarks posterior
"""

import time
from functools import partial

import emcee
import numpy as np
from tests.benchmarks.selection import OneBand
from tests.benchmarks.timing import print_table, race
from tests.studies.evolving_mocks import Agn
from tests.studies.selection_mocks import COSMOLOGY, distance_modulus

from phistar.luminosity import Posterior, Schechter

WALKERS, LN10 = 32, np.log(10)


def cells(redshifts, magnitudes, fields, to_apparent):
    """M, z and volume × ΔM, for the visible cells of a grid of 100 × 50."""
    edges = np.linspace(*redshifts, 51)
    shells = np.diff(COSMOLOGY.comoving_volume(edges).value) / 41252.96
    M, z = np.meshgrid(np.linspace(*magnitudes, 100), (edges[1:] + edges[:-1]) / 2)
    area = sum(area * (to_apparent(M, z) < limit) for area, limit in fields)
    volume = area * shells[:, None] * np.ptp(magnitudes) / 99
    return M[area > 0], z[area > 0], volume[area > 0]


def agn(size):
    """Our sample and model; and the peer's start, ln φ, objects and grid."""
    case = Agn(richness=size / 3950)
    wide = (width * height for _, width, height, _ in case.fields.values())
    sample, limits = case.sample(), [limit for *_, limit in case.fields.values()]

    def ln_phi(p, M, z):
        since = z - 2
        above = 0.4 * LN10 * (M - p[2] - p[3] * since - p[4] * since**2)
        slopes = np.exp((p[0] + 1) * above) + np.exp((p[1] + 1) * above)
        return LN10 * (p[5] + p[6] * since) - np.log(slopes)

    grid = cells(case.redshift, (-31, -16), list(zip(wide, limits, strict=True)), case.apparent)
    return sample, (case.kind, case.orders), ln_phi, grid


def galaxies(size):
    case = OneBand(size / 6.3e5, clustered=False)

    def ln_phi(p, M, z):
        above = -0.4 * LN10 * (M - p[1])
        return LN10 * p[2] + np.log(0.4 * LN10) + (p[0] + 1) * above - np.exp(above)

    M, _, volume = cells(
        case.redshift, (-25, -13), [(159.2, 17.5)], lambda M, z: M + distance_modulus(z) + 1.1 * z
    )
    # Without evolution, the grid's redshifts can be summed beforehand.
    M, place = np.unique(M, return_inverse=True)
    return case.sample(), (Schechter,), ln_phi, (M, 0, np.bincount(place, volume))


def peer_rate(sample, start, spread, ln_phi, grid, steps):
    """It starts within the posterior, discards nothing, and takes walkers at once if that pays."""
    objects = -2.5 * sample.log_luminosity, sample.redshift

    def log_probability(p):
        p = p.T[..., None]
        return ln_phi(p, *objects).sum(axis=-1) - np.exp(ln_phi(p, *grid[:2])) @ grid[2]

    walkers = start + spread * np.random.default_rng(1).normal(size=(WALKERS, len(start))) / 3
    half = walkers[: WALKERS // 2]
    times = race(
        {True: partial(log_probability, half), False: lambda: [*map(log_probability, half)]}
    )
    sampler = emcee.EnsembleSampler(
        WALKERS, len(start), log_probability, vectorize=min(times, key=times.get)
    )
    began = time.process_time()
    sampler.run_mcmc(emcee.State(walkers, random_state=np.random.RandomState(1).get_state()), steps)
    seconds = time.process_time() - began
    return WALKERS * steps / sampler.get_autocorr_time(tol=0).max() / seconds


def rates(sizes, steps):
    for name, make in {"Schechter": galaxies, "Evolving double power law": agn}.items():
        for size in sizes:
            sample, model, ln_phi, grid = make(size)
            Posterior(sample, *model).sample(200, chains=2)  # for the imports
            began = time.process_time()
            posterior = Posterior(sample, *model, region=sample.regions(32))
            samples = posterior.sample()
            ours = samples.effective.min() / (time.process_time() - began)
            start, spread = posterior.best, samples.values.std(axis=0)
            theirs = peer_rate(sample, start, spread, ln_phi, grid, steps)
            yield name, len(sample), ours, theirs, ours / theirs


def calls(sizes):
    for name, make in {"Schechter": galaxies, "Evolving double power law": agn}.items():
        made = [make(size)[:2] for size in sizes]
        posteriors = [Posterior(sample, *model) for sample, model in made]
        times = race(
            {n: partial(each.log_likelihood, each.best) for n, each in enumerate(posteriors)},
            repeats=300,
        )
        for (sample, _), seconds in zip(made, times.values(), strict=True):
            yield name, len(sample), 1e6 * seconds


def main(quick):
    header = ["Model", "Objects", "phistar", "emcee and NumPy", "Ratio"]
    print_table(header, rates([500], 300) if quick else rates([500, 50_000], 3000))
    print_table(
        ["Model", "Objects", "One call (µs)"], calls([5000] if quick else [50_000, 1_000_000])
    )
