"""A sample's galaxies, and an unclustered random catalogue with the same selection."""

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
    """Galaxies or randoms, with the columns that `Points` takes.

    Attributes
    ----------
    ra, dec
        Right ascension and declination, in degrees.
    distance
        Comoving distance, in Mpc.
    weight
        A galaxy's completeness weight; 1 for a random.
    density
        The sample's mean weighted number density at that distance, in Mpc⁻³.
    region
        The jackknife region, counted from 0.
    """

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
    """Draw a random catalogue for a sample, and label both with jackknife regions.

    On the sky the randoms follow the footprint and its completeness. In redshift they fill the
    sample's range with dN ∝ profile(z) dV.

    Parameters
    ----------
    sample
        The galaxies, with their selection.
    profile
        The mean comoving number density at an array of redshifts, in any normalisation. For a
        volume-limited sample it is `np.ones_like`. With fields, it gives a row for each of the
        selection's `sectors`.
    rng
        The source of random numbers.
    count
        The number of randoms.
    regions
        The number of equal-area regions. They depend on the footprint alone, so all samples of a
        survey have the same ones.

    Returns
    -------
    galaxies, randoms
        Positions in degrees and comoving Mpc, with weights, mean densities in Mpc⁻³ and regions.

    Raises
    ------
    PhistarError
        If `count` exceeds 200 million, or the cosmology is not flat.
    """
    if count > MOST_RANDOMS:
        raise PhistarError(f"{count:,} randoms exceed the limit of {MOST_RANDOMS:,}")
    selection = sample.selection
    if not selection.distances.cosmology.is_flat:
        raise PhistarError(NEEDS_FLAT_SPACE)
    if selection.volume_fraction < 1:
        raise PhistarError("randoms cannot follow a population that fills only part of the volume")
    redshifts = np.geomspace(*selection.redshift_range, _SHELLS + 1)
    edges = selection.distances.comoving(redshifts)
    sectors, volumes = selection.sectors, np.diff(selection.volume(redshifts))
    areas = np.array(
        [[each.effective_area / selection.footprint.effective_area] for each in sectors]
    )
    density = np.broadcast_to(
        profile(np.sqrt(redshifts[1:] * redshifts[:-1])), (len(sectors), _SHELLS)
    )
    within = np.pad(np.cumsum(areas * density * volumes, axis=1), ((0, 0), (1, 0)))
    density = density * sample.weight.sum() / within[:, -1].sum()

    def tracers(
        ra: Floats,
        dec: Floats,
        distance: Floats,
        weight: Floats,
        sector: Integers | int,
        region: Integers,
    ) -> Tracers:
        shell = np.searchsorted(edges[1:-1], distance)
        return Tracers(ra, dec, distance, weight, density[sector, shell], region.astype(np.int16))

    parts = []
    ends = np.round(count * np.cumsum(within[:, -1]) / within[:, -1].sum()).astype(int)
    for sector, number in enumerate(np.diff(ends, prepend=0)):
        ra, dec = sectors[sector].draw(number, rng)
        cubed = np.interp(rng.random(number) * within[sector, -1], within[sector], edges**3)
        region = sectors[sector].regions(regions).label(ra, dec)
        parts.append(tracers(ra, dec, np.cbrt(cubed), np.ones(number), sector, region))
    if len(parts) > 1:
        parts = [
            Tracers(
                *map(np.concatenate, zip(*(vars(each).values() for each in parts), strict=True))
            )
        ]
    galaxies = sample.ra, sample.dec, sample.distance, sample.weight
    return tracers(*galaxies, sample.sector, sample.regions(regions)), parts[0]
