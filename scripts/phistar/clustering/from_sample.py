"""A sample and its randoms as the points of a pair count."""

from collections.abc import Callable

import numpy as np

from phistar.arrays import Floats
from phistar.clustering.counting.points import Points
from phistar.clustering.randoms import galaxies_and_randoms
from phistar.survey.sample import Sample


def sample_points(
    sample: Sample,
    profile: Callable[[Floats], Floats],
    rng: np.random.Generator,
    *,
    count: int,
    regions: int,
) -> tuple[Points, Points]:
    """Draw randoms for a sample, and give both as `correlate` takes them.

    The arguments are those of `galaxies_and_randoms`.

    Returns
    -------
    galaxies, randoms
        With weights and jackknife regions. The galaxies are marked as simulated if the sample is.
    """
    galaxies, randoms = (
        Points(t.ra, t.dec, t.distance, t.weight, region=t.region)
        for t in galaxies_and_randoms(sample, profile, rng, count=count, regions=regions)
    )
    galaxies.simulated = sample.selection.simulated
    return galaxies, randoms
