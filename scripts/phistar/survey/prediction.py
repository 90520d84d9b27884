"""Where a selection says that its galaxies should be, in flux, in redshift and on the sky.

Each galaxy could have been anywhere in its own visible volume, so the sample predicts itself, with
no model of the luminosity function.
"""

from dataclasses import replace
from functools import cached_property

import numpy as np

from phistar.arrays import Floats, Integers
from phistar.resampling.regions import equal_area_regions
from phistar.statistics.cosmic_variance import WIDTHS, amplitudes
from phistar.survey.fields import Limit
from phistar.survey.sample import Sample
from phistar.survey.sectors import BareArea
from phistar.survey.visibility import visibility_of

# Enough galaxies for the prediction in flux and redshift, and for the comparison on the sky.
MOST_PREDICTING, MOST_ON_SKY = 3000, 60_000
MOST_CELLS, FEWEST_IN_CELL, POINTS_PER_CELL = 512, 6, 48
MOST_SHELLS, SUBSTITUTIONS = 24, 8
# As a multiple of the typical ξ: r0 = 9 h⁻¹ Mpc, as for red galaxies.
STRONGEST = 3.0
PENCIL_WIDTH, PENCIL_CLUSTERING = 15, 1.5  # h⁻¹ Mpc, and a multiple of the typical ξ


class Prediction:
    """The galaxies of one `sector` of a `sample`, and what its selection predicts for them.

    Attributes
    ----------
    sample
        Those galaxies, seen only in that sector.
    predicting, on_sky
        Even choices among them.
    total, noise
        Their weighted number, and its Poisson error.
    """

    def __init__(self, sample: Sample, sector: int) -> None:
        self.footprint = sample.selection.sectors[sector]
        if len(sample.selection.sectors) > 1:
            fields = tuple(each for each in sample.selection.fields if each.sector == sector)
            sample = sample.subset(sample.sector == sector)
            selection = replace(sample.selection, fields=fields)
            sample = replace(
                sample, selection=selection, visibility=sample.visibility.in_sector(sector)
            )
        self.sample, self.total = sample, float(sample.weight.sum())
        self.noise = float(np.linalg.norm(sample.weight))
        some, self.on_sky = (_even_choice(sample, most) for most in (MOST_PREDICTING, MOST_ON_SKY))
        self.predicting = some.subset(some.vmax > 0)

    def fraction_beyond(self, limit: Limit) -> Floats:
        """The part of each predicting galaxy's volume in which it would fail a further `limit`.

        Volumes are weighted by the observed radial density, so clustering does not enter.
        """
        some, selection = self.predicting, self.sample.selection
        fields = tuple(each.within(each.redshift_range, (limit,)) for each in selection.fields)
        left = visibility_of(replace(selection, fields=fields), some.bands, some.levels())
        whole, part = (each.integral(self._weighted_volume) for each in (some.visibility, left))
        return np.asarray(np.clip(1 - part / np.where(whole > 0, whole, np.nan), 0, 1)).astype(
            float
        )

    def scaled(self, fraction: Floats) -> float:
        """The weighted number in the sample that a `fraction` of each predicting galaxy makes."""
        weight = self.predicting.weight
        return float(np.nansum(weight * fraction) * self.total / weight.sum())

    def within(self, redshift: Floats) -> Floats:
        """The weighted number predicted nearer than each `redshift`, for a uniform density."""
        some, selection = self.predicting, self.sample.selection
        near, far = np.sqrt(selection.redshift_range)
        edges = np.linspace(near, far, 2049) ** 2
        density = some.visibility.total_at((edges[1:] + edges[:-1]) / 2, some.weight / some.vmax)
        running = np.r_[0, np.cumsum(density * np.diff(selection.volume(edges)))]
        return np.asarray(np.interp(redshift, edges, running * self.total / running[-1]))

    @cached_property
    def cell(self) -> Integers | None:
        """The cell of sky that holds each galaxy `on_sky`; None without positions.

        The `cells` expect equal numbers, and those of coarser divisions are found by dropping bits.
        """
        if isinstance(self.footprint, BareArea):
            return None
        ra, dec = self.footprint.even_weighted_points(POINTS_PER_CELL * max(self.cells, 64))
        if len(ra) < 4 * self.cells:
            return None
        return equal_area_regions(ra, dec, self.cells).label(self.on_sky.ra, self.on_sky.dec)

    @property
    def cells(self) -> int:
        """The number of cells of sky, which is a power of two."""
        return 1 << int(np.log2(np.clip(len(self.on_sky) / FEWEST_IN_CELL, 1, MOST_CELLS)))

    def coarser(self, cells: int) -> Integers:
        """`cell` for a division into only that many `cells`."""
        assert self.cell is not None
        return self.cell // (self.cells // cells)

    def shell(self, shells: int) -> Integers:
        """Which of some redshift `shells`, of equal count, holds each galaxy `on_sky`."""
        z = self.on_sky.redshift
        return np.searchsorted(np.quantile(z, np.arange(1, shells) / shells), z)

    def typical_variance(self, distance: Floats, part_of_sky: float = 1.0) -> float:
        """⟨δ²⟩ of typical galaxies that lie at each `distance` (Mpc), over that `part_of_sky`.

        The field is taken as compact, and as Gaussian shells with the same second moments.
        """
        scaled = np.sort(distance) * self.sample.selection.distances.H0 / 100
        shells = np.array_split(scaled, min(len(scaled), 12))
        middle, depth = np.transpose([(each.mean(), each.var()) for each in shells])
        squared = WIDTHS[:, None, None] ** 2
        blurred = squared + depth[:, None] + depth
        along = np.sqrt(squared / blurred) * np.exp(
            -((middle[:, None] - middle) ** 2) / (2 * blurred)
        )
        across = np.outer(middle, middle) * self.footprint.area * part_of_sky / 6
        return float(amplitudes() @ np.mean(along / (1 + across / squared), axis=(1, 2)))

    @cached_property
    def clustering(self) -> tuple[float, float]:
        """The galaxies' ξ as a multiple of the typical one: an estimate, and a safe upper limit."""
        regions, shells = min(self.cells, 16), int(np.clip(len(self.on_sky) // 300, 1, 6))
        if self.cell is None or regions < 8:
            return 1.0, STRONGEST
        shell, region, some = self.shell(shells), self.coarser(regions), self.on_sky
        distance, measured, doubt, typical = some.distance, 0.0, 0.0, 1e-12
        for here in (shell == each for each in np.unique(shell)):
            mean, variance = spread_of(in_units(region[here], some.weight[here], regions))
            measured, doubt = measured + variance, doubt + 3 * np.sqrt(5 / regions / shells) / mean
            typical += self.typical_variance(distance[here], 1 / regions)
            typical -= self.typical_variance(distance[here])
        best = float(np.clip(measured / typical, 0, STRONGEST))
        return best, min(1.5 * best + doubt / typical, STRONGEST)

    def radial_variance(self, distance: Floats) -> float:
        """A safe upper limit to ⟨δ²⟩ over the field, for galaxies at each `distance` (Mpc)."""
        width = (
            distance.mean()
            * np.sqrt(self.footprint.area)
            * self.sample.selection.distances.H0
            / 100
        )
        # Across a pencil beam, counts say little about the structures that it runs through.
        least = PENCIL_CLUSTERING if width < PENCIL_WIDTH else 0
        return max(self.clustering[1], least) * self.typical_variance(distance)

    @cached_property
    def amplitude_error(self) -> float:
        """The relative error of the mean density, from shot noise and cosmic variance."""
        cosmic = min(self.clustering[0], 1) * self.typical_variance(self.on_sky.distance)
        return float(np.sqrt((self.noise / self.total) ** 2 + cosmic))

    def _weighted_volume(self, redshift: Floats) -> Floats:
        return np.interp(self.sample.selection.volume(redshift), *self._radial_density)

    @cached_property
    def _radial_density(self) -> tuple[Floats, Floats]:
        """The volumes within some redshifts, as they are and weighted by density (Cole 2011)."""
        some, volume = self.predicting, self.sample.selection.volume
        shells = int(np.clip(len(some) // 20, 1, MOST_SHELLS))
        quantiles = (1 - np.cos(np.linspace(0, np.pi, shells + 1))) / 2
        edges = np.unique(volume(np.quantile(some.redshift, quantiles)))
        edges = np.r_[edges[0] * 0.999, edges[1:-1], edges[-1] * 1.001]
        seen = some.visibility
        near, far = (np.minimum(volume(end)[..., None], edges) for end in (seen.near, seen.far))
        in_shell = np.diff((seen.area_fraction[..., None] * (far - near)).sum(axis=0), axis=1)
        observed = np.histogram(volume(some.redshift), edges, weights=some.weight)[0]
        density = np.ones(len(observed))
        for _ in range(SUBSTITUTIONS):
            exposure = some.weight / np.maximum(in_shell @ density, 1e-300) @ in_shell
            density = observed / np.maximum(exposure, 1e-300)
        return edges, np.r_[0, np.cumsum(density * np.diff(edges))]


def in_units(cell: Integers, weight: Floats, cells: int) -> Floats:
    """The weighted count in each of `cells`, in the unit for which shot noise is Poisson's."""
    return np.asarray(np.bincount(cell, weight, cells) * weight.sum() / (weight @ weight))


def nearly_empty(counts: Floats) -> float:
    """The count at or below which a cell may lie outside the survey."""
    return float(0.1 * np.quantile(counts, 0.9))


def spread_of(counts: Floats, voids: float = 0.0) -> tuple[float, float]:
    """The typical count in cells that are not empty, and its relative variance less shot noise.

    It comes from the 84th percentile, so that missing galaxies cannot pass for clustering. If a
    fraction `voids` of the survey's cells are `nearly_empty` by chance, as many are kept.
    """
    kept = np.count_nonzero(counts > nearly_empty(counts)) / max(1 - voids, 1 / len(counts))
    filled = np.sort(counts)[::-1][: round(kept)]
    typical, upper = np.maximum(np.quantile(filled, [0.5, 0.84]), 1) if len(filled) else (1, 1)
    return float(typical), float(np.expm1(np.log(upper / typical) ** 2) - 1 / typical)


def _even_choice(sample: Sample, most: int) -> Sample:
    """Up to `most` galaxies, whatever the catalogue's order."""
    if len(sample) <= most:
        return sample
    return sample.subset(np.sort(np.random.default_rng(0).choice(len(sample), most, replace=False)))
