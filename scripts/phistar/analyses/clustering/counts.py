"""Count a clustering sample's pairs: over regions, and for bootstraps of single galaxies."""

from collections.abc import Callable
from functools import partial

import numpy as np

from phistar.analyses.clustering.results import Counted, SampleFacts
from phistar.arrays import Floats, Integers
from phistar.clustering.correlation import correlate, power_law_j3
from phistar.clustering.counting.count import count_pairs
from phistar.clustering.counting.points import Points
from phistar.clustering.randoms import Tracers
from phistar.clustering.separations import Separations
from phistar.resampling.replicates import bootstrap_multiplicities
from phistar.settings.clustering import CountSettings
from phistar.survey.frames import unit_vectors

Prepared = tuple[SampleFacts, Tracers, Tracers]
"""A sample's facts, galaxies and randoms."""
_SAMPLED_RANDOMS = slice(50_000)


def count_sample(
    prepared: Prepared,
    settings: CountSettings,
    *,
    shard: tuple[int, int] = (0, 1),
    threads: int = 1,
    progress: Callable[[str, float], None] = lambda name, fraction: None,
) -> Counted:
    """Count DD, DR and RR by region, in bins of (r_p, π). Flux-limited samples may be J₃-weighted.

    `shard` is (index, number of shards); the shards' counts add up to the whole. `progress` is
    called with the name of a count and the fraction done. The randoms' separations are sampled too,
    for the integral constraint and cosmic variance.
    """
    facts, galaxies, randoms = prepared
    j3 = _j3(facts, settings)
    correlation = correlate(
        *(_points(tracers, region=tracers.region) for tracers in (galaxies, randoms)),
        rp_edges=settings.rp.edges,
        pi_edges=_pi_edges(settings),
        j3=j3,
        shard=shard,
        threads=threads,
        progress=progress,
    )
    ra, dec, distance, density = (
        column[_SAMPLED_RANDOMS]
        for column in (randoms.ra, randoms.dec, randoms.distance, randoms.density)
    )
    weight = 1 / (1 + 4 * np.pi * density * (0 if j3 is None else j3.max()))
    position = unit_vectors(ra, dec) * distance[:, None]
    separations = Separations.among(position, weight, randoms.region[_SAMPLED_RANDOMS], H0=facts.H0)
    return Counted(facts, correlation, separations)


def count_bootstraps(
    prepared: Prepared, settings: CountSettings, *, replicates: range, seed: int
) -> Floats:
    """Normalised pair counts for the numbered bootstrap `replicates` of single galaxies.

    The axes are (replicate, DD or DR, r_p, π). RR is the same in every replicate.
    """
    facts, galaxies, randoms = prepared
    draws = [bootstrap_multiplicities(len(galaxies), seed, replicate) for replicate in replicates]
    count = partial(
        count_pairs,
        _points(galaxies, multiplicity=np.array(draws)),
        rp_edges=settings.rp.edges,
        pi_edges=_pi_edges(settings),
        j3=_j3(facts, settings),
    )
    both = count(), count(_points(randoms))
    return np.stack([each.found.replicates / each.possible.replicates for each in both], axis=1)


def _points(tracers: Tracers, **resampling: Integers) -> Points:
    position = tracers.ra, tracers.dec, tracers.distance
    return Points(*position, tracers.weight, density=tracers.density, **resampling)


def _pi_edges(settings: CountSettings) -> Floats:
    return np.linspace(0, settings.pi_max, settings.pi_bins + 1)


def _j3(facts: SampleFacts, settings: CountSettings) -> Floats | None:
    if facts.volume_limited or not settings.j3_weights:
        return None
    return power_law_j3(settings.rp.edges, _pi_edges(settings), **settings.fiducial.model_dump())
