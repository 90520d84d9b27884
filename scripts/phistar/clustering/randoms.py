"""A sample's galaxies, and an unclustered random catalogue with the same selection."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from phistar.arrays import Flags, Floats, Integers
from phistar.display import Printed
from phistar.errors import PhistarError
from phistar.resampling.regions import Regions, equal_area_regions
from phistar.settings.cosmology import NEEDS_FLAT_SPACE
from phistar.survey.sample import Sample

MOST_RANDOMS = 200_000_000
_SHELLS = 4096
_GIVEN_SHELLS = 64
_POINTS_PER_REGION = 2000


@dataclass(frozen=True)
class Tracers(Printed):
    """Galaxies or randoms, with the columns that `Points` takes.

    Attributes
    ----------
    ra, dec
        Right ascension and declination, in degrees.
    distance
        Comoving distance, in Mpc.
    weight
        A galaxy's completeness weight; for a random 1, or what the user's catalogue gives.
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


class GivenRandoms(NamedTuple):
    """A user's own randoms, in random order. `ra` and `dec` are in degrees."""

    ra: Floats
    dec: Floats
    weight: Floats
    redshift: Floats | None = None

    def take(self, rows: Flags | Integers | slice) -> GivenRandoms:
        """Those that `rows` selects."""
        redshift = None if self.redshift is None else self.redshift[rows]
        return GivenRandoms(self.ra[rows], self.dec[rows], self.weight[rows], redshift)

    def regions(self, count: int) -> Regions:
        """`count` jackknife regions that hold equal numbers of them."""
        some = slice(_POINTS_PER_REGION * max(count, 100))
        return equal_area_regions(self.ra[some], self.dec[some], count)

    def profile(self, sample: Sample) -> Callable[[Floats], Floats]:
        """Their weighted density, in shells of equal count within the `sample`'s redshifts."""
        assert self.redshift is not None
        edges = np.unique(np.quantile(self.redshift, np.linspace(0, 1, _GIVEN_SHELLS + 1)))
        density = np.histogram(self.redshift, edges, weights=self.weight)[0]
        density = density / np.diff(sample.selection.volume(edges))
        return lambda redshift: np.pad(density, 1)[np.searchsorted(edges, redshift)]


def galaxies_and_randoms(
    sample: Sample,
    profile: Callable[[Floats], Floats],
    rng: np.random.Generator,
    *,
    count: int,
    regions: int,
    given: GivenRandoms | None = None,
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
    given
        The user's randoms, of which the first `count` in the sample's range are taken. They keep
        their places, weights and any redshifts, and set the regions.

    Returns
    -------
    galaxies, randoms
        Positions in degrees and comoving Mpc, with weights, mean densities in Mpc⁻³ and regions.

    Raises
    ------
    PhistarError
        If `count` exceeds 200 million, or the cosmology is not flat.
    """
    if count > MOST_RANDOMS and not given:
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

    def distances(number: int, sector: int) -> Floats:
        cubed = np.interp(rng.random(number) * within[sector, -1], within[sector], edges**3)
        return np.asarray(np.cbrt(cubed))

    galaxies = sample.ra, sample.dec, sample.distance, sample.weight, sample.sector
    if given:
        areas_of_sky = given.regions(regions)
        ra, dec, weight, redshift = in_range(given, selection.redshift_range).take(slice(count))
        place = np.argmax([each.contains(ra, dec) for each in sectors], axis=0)
        if redshift is None:
            distance = np.empty(len(ra))
            for sector in range(len(sectors)):
                distance[place == sector] = distances(int(np.sum(place == sector)), sector)
        else:
            distance = selection.distances.comoving(redshift)
        randoms = tracers(ra, dec, distance, weight, place, areas_of_sky.label(ra, dec))
        return tracers(*galaxies, areas_of_sky.label(sample.ra, sample.dec)), randoms

    parts = []
    ends = np.round(count * np.cumsum(within[:, -1]) / within[:, -1].sum()).astype(int)
    for sector, number in enumerate(np.diff(ends, prepend=0)):
        ra, dec = sectors[sector].draw(number, rng)
        region = sectors[sector].regions(regions).label(ra, dec)
        parts.append(tracers(ra, dec, distances(number, sector), np.ones(number), sector, region))
    if len(parts) > 1:
        parts = [
            Tracers(
                *map(np.concatenate, zip(*(vars(each).values() for each in parts), strict=True))
            )
        ]
    return tracers(*galaxies, sample.regions(regions)), parts[0]


def in_range(given: GivenRandoms, bounds: tuple[float, float]) -> GivenRandoms:
    """The randoms whose redshifts are within `bounds`; all, if they have none."""
    if given.redshift is None:
        return given
    return given.take((given.redshift > bounds[0]) & (given.redshift <= bounds[1]))
