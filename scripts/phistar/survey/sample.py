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
    """A flux-limited sample. Every estimator takes its luminosities and limits from here."""

    selection: Selection
    row: Integers
    """Each galaxy's place among the rows that passed the cuts."""
    ra: Floats
    dec: Floats
    redshift: Floats
    weight: Floats
    uncapped_weight: Floats
    log_flux: Floats
    """In the measure by which the survey was selected."""
    log_luminosity: Floats
    log_luminosity_error: Floats | None
    flux_offset: Floats
    """The log flux that gives the luminosity, less `log_flux`; zero unless the two differ."""
    k_coefficients: Floats
    """A row for each galaxy, or one row that all share."""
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
        """A sample of galaxies that already lie within the selection's limits."""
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
        """Comoving distance in Mpc."""
        return self.selection.distances.comoving(self.redshift)

    @property
    def vmax(self) -> Floats:
        """The volume in which each galaxy would be in the sample, in Mpc³."""
        return self.selection.volume(self.z_max) - self.selection.volume(self.z_min)

    def luminosity_limits(self, redshift: ArrayLike | None = None) -> tuple[Floats, Floats]:
        """Each galaxy's faintest and brightest visible log_luminosity, at its own z or another."""
        if redshift is None:
            modulus = self.log_luminosity - self.log_flux
        else:
            modulus = self.selection.modulus(redshift, self.k_coefficients) + self.flux_offset
        return self.selection.faint + modulus, self.selection.bright + modulus

    def regions(self, count: int) -> Integers:
        """Each galaxy's jackknife region, of the `count` into which the footprint is divided."""
        return self.selection.footprint.regions(count).label(self.ra, self.dec)

    def subset(self, chosen: Flags | Integers) -> Self:
        """Some of the galaxies, under the same selection."""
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
        """The galaxies of a redshift slice, visible only within it."""
        low, high = map(float, np.clip([low, high], *self.selection.redshift_range))
        part = self.subset((self.redshift > low) & (self.redshift <= high))
        return replace(
            part,
            selection=replace(self.selection, redshift_range=(low, high)),
            z_min=np.maximum(part.z_min, low),
            z_max=np.minimum(part.z_max, high),
        )

    def sliced(self, bounds: tuple[float, float] | None) -> Self:
        """As `in_redshift_range`, for `bounds` that a user gave: None is the whole sample."""
        near, far = self.selection.redshift_range
        if bounds and (bounds[1] <= near or bounds[0] >= far):
            raise PhistarError(
                f"redshifts {bounds[0]:g} to {bounds[1]:g} lie outside the survey's "
                f"{near:g} to {far:g}"
            )
        return self.in_redshift_range(*bounds) if bounds else self

    def volume_limited(self, redshift: float) -> Self:
        """The galaxies within `redshift` that are luminous enough to be seen there.

        A bright flux limit still hides the most luminous of them nearby, as `z_min` records.
        """
        near, far = self.selection.redshift_range
        if not near < redshift <= far:
            raise PhistarError(
                f"a sample limited to z = {redshift:g} is outside the survey's {near:g} to {far:g}"
            )
        part = self.in_redshift_range(near, redshift)
        return part.subset(part.z_max >= redshift)

    def with_evolution(self, evolution: Evolution) -> Self:
        before, after = (
            law.brightening(self.redshift, self.selection.distances)
            for law in (self.selection.evolution, evolution)
        )
        selected = self.log_luminosity - self.flux_offset + before - after
        return self._seen_through(replace(self.selection, evolution=evolution), selected)

    def at_Q(self, Q: float | None) -> Self:
        """At another rate of luminosity evolution, if one is given, by the same law and pivot."""
        now = self.selection.evolution
        return self if Q is None or now.Q == Q else self.with_evolution(replace(now, Q=Q))

    def corrected(self, *, P: float = 0.0, Q: float | None = None) -> Self:
        """With evolution taken out, so that φ refers to the pivot redshift.

        Luminosities are corrected at the rate `Q`, if one is given, and weights are divided by a
        density ∝ (1 + z)^`P`.
        """
        density = DensityEvolution(P, self.selection.evolution.pivot)(self.redshift)
        weight, uncapped = self.weight / density, self.uncapped_weight / density
        return replace(self.at_Q(Q), weight=weight, uncapped_weight=uncapped)

    def with_faint_limit(self, log_flux: float) -> Self:
        """The galaxies above a brighter flux limit."""
        selection = replace(self.selection, faint=max(log_flux, self.selection.faint))
        return self.subset(self.log_flux >= selection.faint).with_selection(selection)

    def with_redshifts(self, redshift: Floats) -> Self:
        """The same fluxes at other redshifts. Galaxies that leave the range are dropped."""
        low, high = self.selection.redshift_range
        moved = replace(self, redshift=redshift).subset((redshift > low) & (redshift <= high))
        return moved.with_selection(self.selection)

    def with_measured_flux(self, log_flux: Floats) -> Self:
        """Luminosities from another measure of flux. Selection and visibility do not change."""
        offset = log_flux - self.log_flux
        luminosity = self.log_luminosity + offset - self.flux_offset
        return replace(self, flux_offset=offset, log_luminosity=luminosity)

    def with_selection(self, selection: Selection) -> Self:
        """Luminosities and visible ranges under another cosmology, evolution or flux limit."""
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
