"""Mocks of a real sample that keep its relation between quantity, colour, K-correction and limits.

A mock galaxy takes its quantity from a model, and all else from a real galaxy of nearly that
quantity. It is put at a random place, and kept if its fluxes there pass the limits. No visible
volume enters that choice, so a mistake in the volumes shows as a bias.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import scipy

from phistar.arrays import Floats, Integers
from phistar.settings.measurements import EvolutionSettings
from phistar.settings.simulation import InputDensityEvolution, SimulationSettings
from phistar.simulate import laws
from phistar.simulate.universe import Universe, draw_positions, draw_universe
from phistar.survey.fields import Field, Photometry
from phistar.survey.footprint import PointFootprint
from phistar.survey.sample import Sample

CELL_WIDTH, MARGIN = 0.1, 0.5  # dex
FEWEST_DONORS, MOST_DONORS = 8, 100
REDSHIFTS_TRIED = 256


@dataclass(frozen=True, eq=False)
class SampleModel:
    """Kinds of galaxy: each is a real one, the donor, moved to a cell of `log_luminosity`.

    Attributes
    ----------
    sample
        The real sample, whose selection the mocks share.
    settings
        The luminosity function, evolution, structure and scatter that the mocks are drawn from.
    function
        The luminosity function after that scatter.
    donors
        One for each kind, at the evolution of `settings`.
    lower
        The faint end of each kind's cell, in dex.
    density
        Each kind's number density at the pivot, in Mpc⁻³.
    redshifts, modulus, brightening
        A grid, with the distance modulus less evolution, and that evolution, both in dex.
    """

    sample: Sample
    settings: SimulationSettings
    function: laws.CumulativeFunction
    donors: Sample
    lower: Floats
    density: Floats
    redshifts: Floats
    modulus: Floats
    brightening: Floats

    @classmethod
    def of(cls, sample: Sample, settings: SimulationSettings) -> Self:
        """The kinds that make up `sample`, in the numbers that `settings` give."""
        assert settings.luminosity_function is not None
        selection, evolution = (
            sample.selection,
            settings.luminosity_evolution or EvolutionSettings(),
        )
        function = laws.CumulativeFunction.of(
            settings.luminosity_function, magnitudes=selection.scale.is_magnitude
        )
        if sigma := settings.scatter / abs(selection.scale.user_per_dex):
            steps = sigma / np.diff(function.log_luminosity)[0]
            above = scipy.ndimage.gaussian_filter1d(
                function.above, steps, mode="nearest", truncate=8
            )
            function = replace(function, above=above)

        real = sample.at_Q(evolution.Q)
        real = real.subset(np.flatnonzero(real.vmax > 0))
        real = real.subset(np.argsort(real.log_luminosity))
        x, abundance = real.log_luminosity, real.weight / real.vmax
        kinds = []
        for lower in np.arange(x[0] - MARGIN, x[-1] + MARGIN, CELL_WIDTH):
            first, last = np.searchsorted(x, [lower, lower + CELL_WIDTH])
            donors = _donors(first, last, len(x))
            in_cell = -np.diff(function.brighter_than(lower + np.array([0, CELL_WIDTH])))
            shares = abundance[donors] / abundance[donors].sum()
            kinds.append((donors, np.full(len(donors), lower), in_cell * shares))
        donors, lower, density = map(np.concatenate, zip(*kinds, strict=True))

        redshifts = np.geomspace(*selection.redshift_range, 8 * REDSHIFTS_TRIED)
        cosmology = laws.space_of(selection.distances.cosmology, selection.distances.is_euclidean)
        brightening = laws.brightening(evolution, cosmology, redshifts)
        modulus = laws.distance_modulus(cosmology, redshifts) - brightening
        density = density * selection.volume_fraction
        return cls(
            sample,
            settings,
            function,
            real.subset(donors),
            lower,
            density,
            redshifts,
            modulus,
            brightening,
        )

    def draw(self, rng: np.random.Generator) -> Sample:
        """Draw one mock, with weights of 1."""
        selection = self.sample.selection
        space = laws.space_of(selection.distances.cosmology, selection.distances.is_euclidean)
        universe = draw_universe(
            self.settings, space, selection.redshift_range, selection.footprint, rng
        )
        drawn = [self._draw_sector(universe, place, rng) for place in range(len(selection.sectors))]
        kind, x, ra, dec, redshift, sector = map(np.concatenate, zip(*drawn, strict=True))
        main, *others = self._moved(kind, x, redshift)
        scale, sigma = selection.scale, self.settings.scatter
        error = np.full(len(x), sigma) if sigma else None
        mock = Sample.observe(
            replace(selection, scale=selection.band.luminosity),
            ra=ra,
            dec=dec,
            redshift=redshift,
            log_flux=main.log_flux,
            log_flux_error=None if error is None else error / abs(scale.user_per_dex),
            k_coefficients=main.k_coefficients,
            other_bands=tuple(others),
            sector=sector,
        )
        if self.sample.flux_offset.any():
            observed = x + scale.evolves * self._at(self.brightening, redshift)
            mock = replace(
                mock.with_quantity(scale.to_user(observed), scale, error), selection=selection
            )
        return mock

    def _draw_sector(
        self, universe: Universe, sector: int, rng: np.random.Generator
    ) -> tuple[Integers, Floats, Floats, Floats, Floats, Integers]:
        selection = self.sample.selection
        footprint = selection.sectors[sector]
        if isinstance(footprint, PointFootprint):  # the galaxies of a bare area serve as randoms
            footprint = replace(footprint, are_randoms=True)
        fields = [each for each in selection.all_fields if each.sector == sector]
        depth = self._depth(fields)
        order = np.argsort(-depth)
        cumulative = np.r_[0, np.cumsum(self.density[order])]

        def within_depth(redshift: Floats) -> Floats:
            return np.asarray(cumulative[np.searchsorted(-depth[order], -redshift, side="right")])

        evolution = self.settings.density_evolution or InputDensityEvolution()
        density = within_depth(universe.redshift) * evolution.factor(universe.redshift)
        ra, dec, redshift = draw_positions(universe.seen_in(footprint), density, 1.0, rng)
        place = np.searchsorted(cumulative, rng.random(len(ra)) * within_depth(redshift)) - 1
        kind = order[np.maximum(place, 0)]
        x = self.function.draw(self.lower[kind], self.lower[kind] + CELL_WIDTH, rng)

        bands, chance = self._moved(kind, x, redshift), np.zeros(len(x))
        for field in fields:
            seen = field.area_fraction * field.admits(redshift, bands)
            if table := field.detection:
                seen = seen * table.at(redshift, bands[table.band].log_flux)
            chance += seen * selection.footprint.effective_area / footprint.effective_area
        kept = rng.random(len(x)) < chance
        return kind[kept], x[kept], ra[kept], dec[kept], redshift[kept], np.full(kept.sum(), sector)

    def _depth(self, fields: list[Field]) -> Floats:
        """A redshift beyond which no galaxy of each kind passes the faint limits of any field."""
        kinds, depth = np.arange(len(self.lower)), np.zeros(len(self.lower))
        tried = np.geomspace(self.redshifts[0], self.redshifts[-1], REDSHIFTS_TRIED)
        at_home = self._at_unit_distance(kinds, self.lower + CELL_WIDTH)
        for redshift, beyond in zip(tried, [*tried[1:], np.inf], strict=True):
            fading = self._at(self.modulus, redshift)
            fluxes = [
                band.log_flux - fading - 0.4 * band.k_correction(redshift) for band in at_home
            ]
            for field in fields:
                passes = [fluxes[band] >= faint - 1e-3 for band, faint, _ in field.limits]
                depth[np.all(passes, axis=0)] = beyond
        return depth

    def _moved(self, kind: Integers, x: Floats, redshift: Floats) -> list[Photometry]:
        """Each band of galaxies of these kinds, with the log luminosities `x`, at `redshift`."""
        fading = self._at(self.modulus, redshift)
        return [
            replace(band, log_flux=band.log_flux - fading - 0.4 * band.k_correction(redshift))
            for band in self._at_unit_distance(kind, x)
        ]

    def _at_unit_distance(self, kind: Integers, x: Floats) -> list[Photometry]:
        redshift = self.donors.redshift[kind]
        gain = x - self.donors.log_luminosity[kind] + self._at(self.modulus, redshift)
        bands = (band.subset(kind) for band in self.donors.bands)
        return [
            replace(band, log_flux=band.log_flux + gain + 0.4 * band.k_correction(redshift))
            for band in bands
        ]

    def _at(self, table: Floats, redshift: Floats) -> Floats:
        return np.interp(np.log(redshift), np.log(self.redshifts), table)


def _donors(first: int, last: int, count: int) -> Integers:
    """An even choice of the galaxies from `first` up to `last`, or the nearest if those are few."""
    if last - first < FEWEST_DONORS:
        first = max(min((first + last - FEWEST_DONORS) // 2, count - FEWEST_DONORS), 0)
        last = min(first + FEWEST_DONORS, count)
    return np.linspace(first, last - 1, min(last - first, MOST_DONORS)).round().astype(np.intp)
