"""Count a clustering sample's pairs: over regions, and for bootstraps of single galaxies."""

from typing import Any

import numpy as np

from phistar.analyses.clustering.results import Counted, SampleFacts
from phistar.arrays import Floats, Integers
from phistar.clustering.correlation import correlate, power_law_j3
from phistar.clustering.counting.count import count_pairs
from phistar.clustering.counting.points import Points
from phistar.clustering.randoms import Tracers
from phistar.clustering.separations import Separations
from phistar.resampling.replicates import bootstrap_multiplicities
from phistar.settings.clustering import CountSettings, SeparationBins
from phistar.survey.frames import unit_vectors

type Prepared = tuple[SampleFacts, Tracers, Tracers, *tuple[Tracers, ...]]
"""A sample's facts, galaxies and randoms; and then those of any partner in a cross-correlation."""
_SAMPLED_RANDOMS = 50_000


def count_sample(
    prepared: Prepared, settings: CountSettings, s: SeparationBins | None = None, **options: Any
) -> Counted:
    """Count DD, DR and RR by region, in bins of (r_p, π), or of (`s`, μ) if those are given.

    Flux-limited samples may be J₃-weighted. `options` are the `shard`, `threads` and `progress` of
    `correlate`. The randoms' separations are sampled too, for the integral constraint and cosmic
    variance.
    """
    facts, *tracers = prepared
    edges, j3 = _edges(settings, s), _j3(prepared, settings, s)
    galaxies, randoms, *other = (_points(each, region=each.region) for each in tracers)
    correlation = correlate(
        galaxies,
        randoms,
        cross=(other[0], other[1]) if other else None,
        split_randoms=settings.split_randoms,
        j3=j3,
        **edges,
        **options,
    )
    # Two samples' randoms alternate, so that each is paired with both.
    count = min(_SAMPLED_RANDOMS, *map(len, tracers[1::2]))
    ra, dec, distance, weight, density, region = (
        np.column_stack([column[:count] for column in columns]).ravel()
        for columns in zip(*(vars(each).values() for each in tracers[1::2]), strict=True)
    )
    weight = weight / (1 + 4 * np.pi * density * (0 if j3 is None else j3.max()))
    position = unit_vectors(ra, dec) * distance[:, None]
    return Counted(facts, correlation, Separations.among(position, weight, region, H0=facts.H0))


def count_bootstraps(
    prepared: Prepared, settings: CountSettings, *, replicates: range, seed: int
) -> Floats:
    """Normalised pair counts for the numbered bootstrap `replicates` of single galaxies.

    The axes are (replicate, DD or DR, r_p, π). RR is the same in every replicate, and so is the
    partner in a cross-correlation.
    """
    _, galaxies, randoms, *other = prepared
    draws = [bootstrap_multiplicities(len(galaxies), seed, replicate) for replicate in replicates]
    resampled = _points(galaxies, multiplicity=np.array(draws))
    partners: list[Points | None] = [*map(_points, other)] or [None, _points(randoms)]
    both = (
        count_pairs(resampled, each, **_edges(settings), j3=_j3(prepared, settings))
        for each in partners
    )
    return np.stack([each.found.replicates / each.possible.replicates for each in both], axis=1)


def _points(tracers: Tracers, **resampling: Integers) -> Points:
    position = tracers.ra, tracers.dec, tracers.distance
    return Points(*position, tracers.weight, density=tracers.density, **resampling)


def _edges(settings: CountSettings, s: SeparationBins | None = None) -> dict[str, Any]:
    if s:
        return {"s_edges": s.edges, "mu_edges": np.linspace(0, 1, s.mu_bins + 1)}
    pi_edges = np.linspace(0, settings.pi_max, settings.pi_bins + 1)
    return {"rp_edges": settings.rp.edges, "pi_edges": pi_edges}


def _j3(
    prepared: Prepared, settings: CountSettings, s: SeparationBins | None = None
) -> Floats | None:
    facts, _, _, *partner = prepared
    if (facts.volume_limited and not partner) or not settings.j3_weights:
        return None
    first, second = _edges(settings, s).values()
    # In (s, μ) the first axis is the whole separation.
    return power_law_j3(first, 0 * second if s else second, **settings.fiducial.model_dump())
