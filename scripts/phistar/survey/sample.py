"""The galaxies that pass a survey's cuts, each with the range over which it could be seen."""

from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from phistar.arrays import Flags, Floats, Integers, as_indices, floats
from phistar.display import Plotted
from phistar.errors import PhistarError
from phistar.survey.cosmology import interpolate
from phistar.survey.evolution import DensityEvolution, Evolution
from phistar.survey.fields import Photometry, shared_if_equal
from phistar.survey.scale import Scale
from phistar.survey.sectors import label_regions
from phistar.survey.selection import Selection
from phistar.survey.visibility import Visibility, visibility_of
from phistar.survey.z_max import fades, visible_intervals


@dataclass(frozen=True, eq=False, kw_only=True)
class Sample(Plotted):
    """A flux-limited sample, from which every estimator takes its luminosities and limits.

    `make_sample` builds one. Each array has an entry for each galaxy, with the absolute magnitude

        M = m − DM(z) − K(z) + Q (z − z₀)

    under the linear law of evolution. Methods return new samples, and change none.

    Attributes
    ----------
    selection
        The survey's limits, cosmology, footprint, K-correction curves and luminosity evolution.
    sector
        The index of the sector of `selection.sectors` in which each galaxy lies.
    row
        Each galaxy's index among the rows that passed the cuts.
    ra, dec
        ICRS coordinates in degrees; NaN in a catalogue without positions.
    redshift
        In the survey's `redshift_frame`.
    weight, uncapped_weight
        The number of galaxies that each represents, with and without the survey's cap.
    log_flux
        −0.4 m or log₁₀ of the flux, in the photometry by which the survey was selected.
    log_luminosity
        What is measured, in dex: −0.4 M or log₁₀ L, K-corrected and corrected for evolution to the
        pivot redshift; or log₁₀ of the quantity that `selection.scale` describes.
    log_luminosity_error
        Its 1σ error in dex, or None if the survey gives none.
    flux_offset
        `log_luminosity` less the selection band's, in dex. It is zero unless `with_quantity` has
        supplied another measure.
    k_coefficients
        The coefficients of `selection.k_basis`: a row for each galaxy, or one row common to all.
    other_bands
        The brightness in whatever else the selection's fields cut.
    visibility
        Over what area each galaxy would be in the sample, at each redshift.
    """

    selection: Selection
    sector: Integers
    row: Integers
    ra: Floats
    dec: Floats
    redshift: Floats
    weight: Floats
    uncapped_weight: Floats
    log_flux: Floats
    log_luminosity: Floats
    log_luminosity_error: Floats | None
    flux_offset: Floats
    k_coefficients: Floats
    other_bands: tuple[Photometry, ...]
    visibility: Visibility

    @classmethod
    def observe(
        cls,
        selection: Selection,
        *,
        ra: Floats,
        dec: Floats,
        redshift: Floats,
        log_flux: Floats,
        weight: Floats | None = None,
        uncapped_weight: Floats | None = None,
        log_flux_error: Floats | None = None,
        k_coefficients: Floats | None = None,
        other_bands: tuple[Photometry, ...] = (),
        sector: Integers | None = None,
    ) -> Self:
        """Build a sample from galaxies that already lie within the limits of `selection`.

        The arrays are as in the class's attributes; `log_flux_error` is in dex. By default weights
        are 1 and every galaxy has the selection's mean K(z). No cut or check is made.
        """
        weight = np.ones(len(redshift)) if weight is None else weight
        shared_k = selection.mean_k_coefficients[None]
        unset = np.zeros(len(redshift))
        return cls(
            selection=selection,
            sector=np.zeros(len(redshift), dtype=np.int16) if sector is None else sector,
            row=np.arange(len(redshift)),
            ra=ra,
            dec=dec,
            redshift=redshift,
            weight=weight,
            uncapped_weight=weight if uncapped_weight is None else uncapped_weight,
            log_flux=log_flux,
            log_luminosity=unset,
            log_luminosity_error=log_flux_error,
            flux_offset=unset,
            k_coefficients=shared_k if k_coefficients is None else k_coefficients,
            other_bands=other_bands,
            visibility=Visibility(unset[None], unset[None], np.ones((1, 1)), np.zeros(1, np.intp)),
        ).with_selection(selection)

    def __len__(self) -> int:
        return len(self.redshift)

    @property
    def distance(self) -> Floats:
        """Each galaxy's line-of-sight comoving distance, in Mpc."""
        return self.selection.distances.comoving(self.redshift)

    @property
    def bands(self) -> tuple[Photometry, ...]:
        """The selection band, and then the `other_bands`."""
        return Photometry(
            self.log_flux, self.selection.k_basis, self.k_coefficients
        ), *self.other_bands

    @property
    def z_min(self) -> Floats:
        """The least redshift at which each galaxy would be in the sample."""
        return self.visibility.extent(self.redshift)[0]

    @property
    def z_max(self) -> Floats:
        """The greatest redshift at which each galaxy would be in the sample."""
        return self.visibility.extent(self.redshift)[1]

    @property
    def beyond_common_limit(self) -> str | None:
        """Why galaxies at one redshift differ in their limits of `log_luminosity`, if they do.

        Likelihoods that are conditional on redshift, such as STY's, need such a common limit.
        """
        if self.flux_offset.any():
            return "a quantity other than the selection band's luminosity"
        own_k = "a K-correction for each galaxy" if len(self.k_coefficients) > 1 else None
        return self.selection.beyond_one_limit or own_k

    @property
    def measures_selection_flux(self) -> bool:
        """Whether `log_luminosity` is the selection band's, but for a constant."""
        return bool(len(self) and np.ptp(self.flux_offset) < 1e-3)

    @cached_property
    def vmax(self) -> Floats:
        """The comoving volume within which each galaxy would be in the sample.

        V_max = ∫ s(z) dV, where s is the `visibility` and V the volume over the effective area.
        Under one sharp limit, that is V(z_max) − V(z_min).

        Returns
        -------
        ndarray
            V_max in Mpc³.

        References
        ----------
        Schmidt (1968); Avni & Bahcall (1980).
        """
        return self.visibility.integral(self.selection.volume)

    def luminosity_limits(self, redshift: ArrayLike | None = None) -> tuple[Floats, Floats]:
        """The faintest and brightest `log_luminosity` at which each galaxy would be selected.

        They are those of the selection band alone, for its own K(z), at `redshift` or by default at
        its own redshift.
        """
        if redshift is None:
            modulus = self.log_luminosity - self.log_flux
        else:
            modulus = self.selection.modulus(redshift, self.k_coefficients) + self.flux_offset
        return self.selection.faint + modulus, self.selection.bright + modulus

    def regions(self, count: int) -> Integers:
        """Assign each galaxy to a jackknife region.

        Parameters
        ----------
        count
            The number of compact regions into which the footprint is divided. Their areas,
            weighted by completeness, are equal. With fields, each sector of sky is divided so, and
            a region has a part of each. Galaxies without positions are dealt out at random.

        Returns
        -------
        ndarray
            Each galaxy's region, from 0 to `count` − 1.
        """
        places = self.sector, self.ra, self.dec
        return label_regions(self.selection.sectors, count, *places, self.row)

    def subset(self, chosen: Flags | Integers) -> Self:
        """Take some of the galaxies, under the same selection.

        Volumes do not follow the choice, so it should not cut in redshift, flux or position.

        Parameters
        ----------
        chosen
            A flag for each galaxy, or the indices of those to keep.

        Returns
        -------
        Sample
            The chosen galaxies, with their visible ranges unchanged.
        """
        chosen = as_indices(chosen)
        arrays: dict[str, Any] = {
            field.name: values[chosen]
            for field in fields(self)
            if isinstance(values := getattr(self, field.name), np.ndarray)
            and values is not self.k_coefficients
        }
        main, *others = (band.subset(chosen) for band in self.bands)
        arrays |= {"k_coefficients": main.k_coefficients, "other_bands": tuple(others)}
        return replace(self, **arrays, visibility=self.visibility.subset(chosen))

    def as_population(self) -> Self:
        """This sample, with the mean K(z) of its own galaxies as the selection's."""
        mean = self.k_coefficients.mean(axis=0)
        selection = replace(self.selection, mean_k_coefficients=mean)
        return replace(
            self, selection=selection, k_coefficients=shared_if_equal(self.k_coefficients)
        )

    def in_redshift_range(self, low: float, high: float) -> Self:
        """Take a redshift slice, and confine the visible ranges and the selection to it.

        Parameters
        ----------
        low, high
            The slice's redshift limits, which are clipped to the sample's own.

        Returns
        -------
        Sample
            The galaxies with `low` < z ≤ `high`.
        """
        low, high = map(float, np.clip([low, high], *self.selection.redshift_range))
        part = self.subset((self.redshift > low) & (self.redshift <= high))
        return replace(
            part,
            selection=replace(self.selection, redshift_range=(low, high)),
            visibility=part.visibility.clipped(low, high),
        )

    def sliced(self, bounds: tuple[float, float] | None) -> Self:
        """As `in_redshift_range`, for redshift `bounds` that a user gave; None keeps all.

        Raises a PhistarError if they lie wholly outside the survey's range.
        """
        near, far = self.selection.redshift_range
        if bounds and (bounds[1] <= near or bounds[0] >= far):
            raise PhistarError(
                f"redshifts {bounds[0]:g} to {bounds[1]:g} lie outside the survey's "
                f"{near:g} to {far:g}"
            )
        return self.in_redshift_range(*bounds) if bounds else self

    def volume_limited(self, redshift: float) -> Self:
        """Take the galaxies within a redshift that are luminous enough to be seen out to it.

        A bright flux limit still excludes the most luminous of them nearby, as `z_min` records.

        Parameters
        ----------
        redshift
            The depth of the volume-limited sample.

        Returns
        -------
        Sample
            The galaxies with z ≤ `redshift` ≤ z_max in every field, under a selection that ends at
            `redshift`.

        Raises
        ------
        PhistarError
            If `redshift` is outside the survey's range.
        """
        near, far = self.selection.redshift_range
        if not near < redshift <= far:
            raise PhistarError(
                f"a sample limited to z = {redshift:g} is outside the survey's {near:g} to {far:g}"
            )
        part = self.in_redshift_range(near, redshift)
        sectors = (part.visibility.in_sector(each) for each in np.unique(part.visibility.sector))
        return part.subset(
            np.all([each.extent(part.redshift)[1] >= redshift for each in sectors], axis=0)
        )

    def with_evolution(self, evolution: Evolution) -> Self:
        """Correct the luminosities for another luminosity evolution.

        Parameters
        ----------
        evolution
            The law, rate and pivot redshift, which replace the selection's.

        Returns
        -------
        Sample
            The same galaxies, with `log_luminosity`, `z_min` and `z_max` recomputed.
        """
        before, after = (
            law.brightening(self.redshift, self.selection.distances)
            for law in (self.selection.evolution, evolution)
        )
        selected = self.log_luminosity - self.flux_offset + before - after
        offset = (
            self.flux_offset if self.selection.scale.evolves else self.log_luminosity - selected
        )
        selection = replace(self.selection, evolution=evolution)
        return replace(self, flux_offset=offset)._seen_through(selection, selected)

    def at_Q(self, Q: float | None) -> Self:
        """`with_evolution` at the rate `Q`, by the same law and pivot; None changes nothing."""
        now = self.selection.evolution
        return self if Q is None or now.Q == Q else self.with_evolution(replace(now, Q=Q))

    def corrected(self, *, P: float = 0.0, Q: float | None = None) -> Self:
        """This sample corrected for evolution, so that φ refers to the pivot redshift z₀.

        Luminosities are corrected at the rate `Q`, if one is given, and weights are divided by the
        density evolution [(1 + z) / (1 + z₀)]^`P`.
        """
        if not P:
            return self.at_Q(Q)
        density = DensityEvolution(P, self.selection.evolution.pivot)(self.redshift)
        weight, uncapped = self.weight / density, self.uncapped_weight / density
        return replace(self.at_Q(Q), weight=weight, uncapped_weight=uncapped)

    def with_faint_limit(self, log_flux: float) -> Self:
        """The galaxies at or above a brighter limit `log_flux` (dex), with z_max recomputed."""
        selection = replace(self.selection, faint=max(log_flux, self.selection.faint))
        part = self.subset(self.log_flux >= selection.faint)
        curves = selection.common_modulus, selection.k_basis, part.k_coefficients
        level, bounds = part.log_luminosity - part.flux_offset, selection.redshift_range
        if fades(*curves, bounds):
            z_max = selection.redshift_at_modulus(level - selection.faint, part.k_coefficients)
            visibility = part.visibility.clipped(0, np.maximum(z_max, part.redshift))
        else:
            limits = selection.faint, np.inf
            visibility = part.visibility.during(*visible_intervals(level, limits, *curves, bounds))
        return replace(part, selection=selection, visibility=visibility)

    def with_redshifts(self, redshift: Floats) -> Self:
        """The same fluxes at a new `redshift` each. Galaxies that leave the range are dropped."""
        low, high = self.selection.redshift_range
        moved = replace(self, redshift=redshift).subset((redshift > low) & (redshift <= high))
        return moved.with_selection(self.selection)

    def with_quantity(
        self, values: ArrayLike, scale: Scale, error: ArrayLike | None = None
    ) -> Self:
        """Measure another quantity of the same galaxies. Their visibility does not change.

        Parameters
        ----------
        values
            Each galaxy's absolute magnitude, or log₁₀ of its quantity, at its own redshift.
            Galaxies with NaN are dropped.
        scale
            The quantity's measure, from `quantity_scale`.
        error
            The 1σ errors of the values, from which the estimators correct for Eddington bias.

        Returns
        -------
        Sample
            The galaxies, with that quantity as `log_luminosity`.
        """
        selection = self.selection
        measured = scale.from_user(floats(values))
        if measured.shape != self.redshift.shape:
            raise PhistarError(f"the sample has {len(self)} galaxies, but {measured.size} values")
        if scale.evolves:
            measured = measured - selection.evolution.brightening(
                self.redshift, selection.distances
            )
        sigma = None if error is None else np.abs(scale.from_user(floats(error) + 0 * measured))
        uncut = (-np.inf, np.inf)
        changed = replace(
            self,
            selection=replace(selection, scale=scale, luminosity_cut=uncut, known_complete=None),
            log_luminosity=measured,
            log_luminosity_error=sigma,
            flux_offset=measured - self.log_luminosity + self.flux_offset,
        )
        return changed if np.isfinite(measured).all() else changed.subset(np.isfinite(measured))

    def in_selection_band(self) -> Self:
        """The same galaxies, with the selection band's luminosity as what is measured."""
        if not self.flux_offset.any():
            return self
        selection, uncut = self.selection, (-np.inf, np.inf)
        changes: dict[str, Any] = {"luminosity_cut": uncut, "known_complete": None}
        return replace(
            self,
            selection=replace(selection, scale=selection.band.luminosity, **changes),
            log_luminosity=self.log_luminosity - self.flux_offset,
            log_luminosity_error=None,
            flux_offset=np.zeros(len(self)),
        )

    def with_selection(self, selection: Selection) -> Self:
        """The same galaxies, with luminosities and visible ranges recomputed under `selection`.

        That may have another cosmology, evolution or flux limit. No galaxy is dropped.
        """
        selected = self.log_flux + selection.modulus(self.redshift, self.k_coefficients)
        return self._seen_through(selection, selected)

    def levels(self) -> list[Floats]:
        """Each galaxy's log luminosity in each of `bands`: log flux plus modulus, in dex."""
        selected = self.log_luminosity - self.flux_offset
        if not self.other_bands:
            return [selected]
        common = interpolate(self.selection.common_modulus, self.redshift)
        others = (
            each.log_flux + 0.4 * each.k_correction(self.redshift) for each in self.other_bands
        )
        return [selected, *(common + each for each in others)]

    def _seen_through(self, selection: Selection, selected: Floats) -> Self:
        """`selected` are the log luminosities in the measure by which the survey was selected."""
        moved = replace(self, selection=selection, log_luminosity=selected + self.flux_offset)
        visibility = visibility_of(selection, moved.bands, moved.levels())
        if len(visibility.near) == len(selection.fields) == 1:
            # A galaxy exactly on a limit must stay visible where it is, despite rounding.
            np.minimum(visibility.near, self.redshift, out=visibility.near)
            np.maximum(visibility.far, self.redshift, out=visibility.far)
        return replace(moved, visibility=visibility)
