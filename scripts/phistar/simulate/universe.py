"""One realisation of the density field, and positions drawn from it."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from phistar.arrays import Floats
from phistar.errors import PhistarError
from phistar.io.stored import MAX_ROWS
from phistar.settings.simulation import SimulationSettings
from phistar.simulate import laws
from phistar.simulate.lognormal import draw_infalling_clusters
from phistar.simulate.neyman_scott import Clusters, Cone, draw_clusters
from phistar.survey.footprint import Footprint
from phistar.survey.sectors import BareArea

_THIN_SHELLS = 4096


@dataclass(frozen=True, eq=False)
class Universe:
    """What all types of galaxy have in common in one realisation.

    Attributes
    ----------
    redshift, distance
        The edges of thin shells; `distance` is the radius of an equal volume, in Mpc.
    overdensity
        Within each shell.
    clusters, cone
        The clusters, if any; and, after `seen_in`, a cone that encloses the `footprint`.
    """

    settings: SimulationSettings
    space: laws.Space
    footprint: Footprint
    redshift: Floats
    distance: Floats
    overdensity: Floats
    clusters: Clusters | None
    cone: Cone | None = None

    def seen_in(self, footprint: Footprint) -> Self:
        """The part from which the galaxies of a `footprint` are drawn."""
        if self.clusters is None:
            return replace(self, footprint=footprint)
        cone = Cone.around(footprint)
        return replace(
            self, footprint=footprint, cone=cone, clusters=cone.overlapping(self.clusters)
        )


def draw_universe(
    settings: SimulationSettings,
    space: laws.Space,
    redshift_range: tuple[float, float],
    footprint: Footprint,
    rng: np.random.Generator,
) -> Universe:
    """Draw the shells' overdensities and the clusters that `settings` ask for."""
    near, far = redshift_range
    bins = np.linspace(near, far, (settings.shells.bins if settings.shells else 1) + 1)
    steps = [bound for structure in settings.structures for bound in structure.redshift]
    depth = min(settings.clustering.depth, far) if settings.clustering else near
    thin = np.geomspace(near, far, _THIN_SHELLS)
    redshift = np.unique(np.clip(np.r_[thin, bins, steps, depth], near, far))
    distance = laws.volume_radius(space, redshift)

    overdensity = np.ones(len(redshift) - 1)
    if settings.shells:
        volumes = footprint.effective_area / 3 * np.diff(np.interp(bins, redshift, distance) ** 3)
        ln_variance = np.log1p(settings.shells.volume / volumes)
        densities = rng.lognormal(-ln_variance / 2, np.sqrt(ln_variance))
        overdensity *= densities[np.searchsorted(bins, redshift[1:]) - 1]
    for structure in settings.structures:
        low, high = structure.redshift
        overdensity[(redshift[:-1] >= low) & (redshift[1:] <= high)] *= structure.density

    clusters = None
    if clustering := settings.clustering:
        radius = float(np.interp(depth, redshift, distance))
        law = {"r0": clustering.r0, "gamma": clustering.gamma}
        if clustering.f_sigma8:
            growth = {"f_sigma8": clustering.f_sigma8, "H0": space.H0.value}
            clusters = draw_infalling_clusters(radius, rng, **law, **growth)
        else:
            clusters = draw_clusters(radius, rng, **law)
    return Universe(settings, space, footprint, redshift, distance, overdensity, clusters)


def draw_positions(
    universe: Universe, density: Floats, bias: float, rng: np.random.Generator
) -> tuple[Floats, Floats, Floats]:
    """RA, Dec and redshift of galaxies whose mean density at the shells' edges is `density`."""
    distance, footprint = universe.distance, universe.footprint
    in_shell = (density[:-1] + density[1:]) / 2 * universe.overdensity
    per_steradian = in_shell * np.diff(distance**3) / 3
    # With clustering, members fill the cone and field galaxies the sky before the footprint cut.
    filled = bias * universe.cone.solid_angle + (1 - bias) * 4 * np.pi if universe.cone else 0.0
    clustered = distance[1:] <= (universe.clusters.depth if universe.clusters else 0)
    expected = per_steradian * np.where(clustered, filled, footprint.effective_area)
    if not expected.sum() < MAX_ROWS:
        raise PhistarError(
            f"simulation: this would draw {expected.sum():.2g} galaxies; the limit is {MAX_ROWS:,}"
        )

    shell = np.repeat(np.arange(len(expected)), rng.poisson(np.where(clustered, 0, expected)))
    drawn = np.cbrt(rng.uniform(distance[shell] ** 3, distance[shell + 1] ** 3))
    nowhere = np.full(len(shell), np.nan)
    ra, dec = (
        (nowhere, nowhere) if isinstance(footprint, BareArea) else footprint.draw(len(shell), rng)
    )
    if universe.clusters and (clustering := universe.settings.clustering):
        near = universe.clusters.populate(
            lambda radius: np.r_[0, in_shell, 0][np.searchsorted(distance, radius)],
            footprint.completeness,
            rng,
            bias=bias,
            finger_length=clustering.velocity_dispersion / universe.space.H0.value,
        )
        ra, dec, drawn = np.r_[near.ra, ra], np.r_[near.dec, dec], np.r_[near.distance, drawn]
    inside = drawn > distance[0]
    return ra[inside], dec[inside], np.interp(drawn[inside], distance, universe.redshift)
