"""Galaxies, and the unclustered catalogue with the same selection that they are set against."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from phistar.arrays import Floats, Integers
from phistar.errors import PhistarError
from phistar.settings.cosmology import NEEDS_FLAT_SPACE
from phistar.survey.sample import Sample

MOST_RANDOMS = 200_000_000
_SHELLS = 4096


@dataclass(frozen=True)
class Tracers:
    """Degrees and comoving Mpc; `density` is the sample's mean at that distance, in Mpc⁻³."""

    ra: Floats
    dec: Floats
    distance: Floats
    weight: Floats
    density: Floats
    region: Integers

    def __len__(self) -> int:
        return len(self.distance)


def galaxies_and_randoms(
    sample: Sample,
    profile: Callable[[Floats], Floats],
    rng: np.random.Generator,
    *,
    count: int,
    regions: int,
) -> tuple[Tracers, Tracers]:
    """`count` randoms follow the footprint's completeness, and a density ∝ `profile` of redshift.

    Both catalogues are labelled by equal-area regions, which depend on the footprint alone.
    """
    if count > MOST_RANDOMS:
        raise PhistarError(f"{count:,} randoms exceed the limit of {MOST_RANDOMS:,}")
    selection = sample.selection
    if not selection.distances.cosmology.is_flat:
        raise PhistarError(NEEDS_FLAT_SPACE)
    redshifts = np.geomspace(*selection.redshift_range, _SHELLS + 1)
    edges = selection.distances.comoving(redshifts)
    density = profile(np.sqrt(redshifts[1:] * redshifts[:-1]))
    within = np.r_[0, np.cumsum(density * np.diff(selection.volume(redshifts)))]
    density = density * sample.weight.sum() / within[-1]
    division = selection.footprint.regions(regions)

    def tracers(ra: Floats, dec: Floats, distance: Floats, weight: Floats) -> Tracers:
        shell = np.searchsorted(edges[1:-1], distance)
        region = division.label(ra, dec).astype(np.int16)
        return Tracers(ra, dec, distance, weight, density[shell], region)

    ra, dec = selection.footprint.draw(count, rng)
    distance = np.cbrt(np.interp(rng.random(count) * within[-1], within, edges**3))
    return (
        tracers(sample.ra, sample.dec, sample.distance, sample.weight),
        tracers(ra, dec, distance, np.ones(count)),
    )
