"""The galaxies that pass a survey's cuts, each with the range over which it could be seen."""

from dataclasses import dataclass, fields, replace
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from phistar.arrays import Flags, Floats, Integers
from phistar.errors import PhistarError
from phistar.survey.evolution import DensityEvolution, Evolution
from phistar.survey.selection import Selection


@dataclass(frozen=True, eq=False, kw_only=True)
class Sample:
    """A flux-limited sample, from which every estimator takes its luminosities and limits.

    `make_sample` builds one. Each array has an entry for each galaxy, with the absolute magnitude

        M = m − DM(z) − K(z) + Q (z − z₀)

    under the linear law of evolution. Methods return new samples, and change none.

    Attributes
    ----------
    selection
        The survey's limits, cosmology, footprint, K-correction curves and luminosity evolution.
    row
        Each galaxy's index among the rows that passed the cuts.
    ra, dec
        ICRS coordinates in degrees.
    redshift
        In the survey's `redshift_frame`.
    weight, uncapped_weight
        The number of galaxies that each represents, with and without the survey's cap.
    log_flux
        −0.4 m or log₁₀(S/Jy), in the photometry by which the survey was selected.
    log_luminosity
        −0.4 M or log₁₀(νL_ν/L☉), K-corrected, and corrected for evolution to the pivot redshift.
    log_luminosity_error
        The 1σ photometric error in dex, or None if the survey gives none.
    flux_offset
        The log flux that gives the luminosity, less `log_flux`, in dex. It is zero unless
        `with_measured_flux` has supplied other photometry.
    k_coefficients
        The coefficients of `selection.k_basis`: a row for each galaxy, or one row common to all.
    z_min, z_max
        The visible range, within which the galaxy would meet both flux and both redshift limits.
    """

    selection: Selection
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
    z_min: Floats
    z_max: Floats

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
            z_min=unset,
            z_max=unset,
        ).with_selection(selection)

    def __len__(self) -> int:
        return len(self.redshift)

    @property
    def distance(self) -> Floats:
        """Each galaxy's line-of-sight comoving distance, in Mpc."""
        return self.selection.distances.comoving(self.redshift)

    @property
    def vmax(self) -> Floats:
        """The comoving volume within which each galaxy would be in the sample.

        V_max = Ω [V(z_max) − V(z_min)], with Ω the effective area and V the volume per steradian.

        Returns
        -------
        ndarray
            V_max in Mpc³.

        References
        ----------
        Schmidt (1968).
        """
        return self.selection.volume(self.z_max) - self.selection.volume(self.z_min)

    def luminosity_limits(self, redshift: ArrayLike | None = None) -> tuple[Floats, Floats]:
        """The faintest and brightest `log_luminosity` at which each galaxy would be selected.

        They are for its own K(z), at `redshift` or by default at its own redshift.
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
            weighted by completeness, are equal.

        Returns
        -------
        ndarray
            Each galaxy's region, from 0 to `count` − 1.
        """
        return self.selection.footprint.regions(count).label(self.ra, self.dec)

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
        arrays: dict[str, Any] = {
            field.name: values[chosen]
            for field in fields(self)
            if isinstance(values := getattr(self, field.name), np.ndarray)
            and len(values) == len(self)
        }
        return replace(self, **arrays)

    def as_population(self) -> Self:
        """This sample, with the mean K(z) of its own galaxies as the selection's."""
        mean = self.k_coefficients.mean(axis=0)
        return replace(self, selection=replace(self.selection, mean_k_coefficients=mean))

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
            z_min=np.maximum(part.z_min, low),
            z_max=np.minimum(part.z_max, high),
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
            The galaxies with z ≤ `redshift` ≤ z_max, under a selection that ends at `redshift`.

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
        return part.subset(part.z_max >= redshift)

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
        return self._seen_through(replace(self.selection, evolution=evolution), selected)

    def at_Q(self, Q: float | None) -> Self:
        """`with_evolution` at the rate `Q`, by the same law and pivot; None changes nothing."""
        now = self.selection.evolution
        return self if Q is None or now.Q == Q else self.with_evolution(replace(now, Q=Q))

    def corrected(self, *, P: float = 0.0, Q: float | None = None) -> Self:
        """This sample corrected for evolution, so that φ refers to the pivot redshift z₀.

        Luminosities are corrected at the rate `Q`, if one is given, and weights are divided by the
        density evolution [(1 + z) / (1 + z₀)]^`P`.
        """
        density = DensityEvolution(P, self.selection.evolution.pivot)(self.redshift)
        weight, uncapped = self.weight / density, self.uncapped_weight / density
        return replace(self.at_Q(Q), weight=weight, uncapped_weight=uncapped)

    def with_faint_limit(self, log_flux: float) -> Self:
        """The galaxies at or above a brighter limit `log_flux` (dex), with z_max recomputed."""
        selection = replace(self.selection, faint=max(log_flux, self.selection.faint))
        return self.subset(self.log_flux >= selection.faint).with_selection(selection)

    def with_redshifts(self, redshift: Floats) -> Self:
        """The same fluxes at a new `redshift` each. Galaxies that leave the range are dropped."""
        low, high = self.selection.redshift_range
        moved = replace(self, redshift=redshift).subset((redshift > low) & (redshift <= high))
        return moved.with_selection(self.selection)

    def with_measured_flux(self, log_flux: Floats) -> Self:
        """This sample with luminosities from other photometry, `log_flux` (−0.4 m or log₁₀ S/Jy).

        The selection and the visible ranges do not change.
        """
        offset = log_flux - self.log_flux
        luminosity = self.log_luminosity + offset - self.flux_offset
        return replace(self, flux_offset=offset, log_luminosity=luminosity)

    def with_selection(self, selection: Selection) -> Self:
        """The same galaxies, with luminosities and visible ranges recomputed under `selection`.

        That may have another cosmology, evolution or flux limit. No galaxy is dropped.
        """
        selected = self.log_flux + selection.modulus(self.redshift, self.k_coefficients)
        return self._seen_through(selection, selected)

    def _seen_through(self, selection: Selection, selected: Floats) -> Self:
        """`selected` are the log luminosities in the measure by which the survey was selected."""
        z_max = selection.redshift_at_modulus(selected - selection.faint, self.k_coefficients)
        if np.isfinite(selection.bright):
            z_min = selection.redshift_at_modulus(selected - selection.bright, self.k_coefficients)
        else:
            z_min = np.full(len(self), selection.redshift_range[0])
        return replace(
            self,
            selection=selection,
            log_luminosity=selected + self.flux_offset,
            # A galaxy exactly on a limit must stay visible where it is, despite rounding.
            z_min=np.minimum(z_min, self.redshift),
            z_max=np.maximum(z_max, self.redshift),
        )
