"""A survey's limits in flux and redshift, and the luminosities and volumes that they admit."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from phistar.arrays import Floats
from phistar.display import Printed
from phistar.survey.cosmology import REDSHIFTS, Distances, interpolate
from phistar.survey.evolution import Evolution
from phistar.survey.fields import Field, Limit, k_at
from phistar.survey.footprint import Footprint
from phistar.survey.scale import FluxScale, Scale
from phistar.survey.sectors import JoinedFootprint
from phistar.survey.z_max import fades, limiting_redshift


@dataclass(frozen=True, eq=False, kw_only=True)
class Selection(Printed):
    """A survey's limits, and all else that decides at which redshifts a galaxy is in its sample.

    Luminosity and flux are related by the modulus, which is in dex:

        log_luminosity − log_flux = 2 log₁₀(D_L / Mpc) + zero point + 0.4 K(z) − brightening(z).

    For magnitudes this is 0.4 times the distance modulus plus K, less the luminosity evolution.

    Attributes
    ----------
    redshift_range
        (near, far); the sample has near < z ≤ far.
    faint, bright
        The limits in the selection band, as its `log_flux`; infinite where there is none.
    fields
        Any further conditions, each with the area over which it holds.
    sector_names
        The name of the deepest field in each of `sectors`; empty text in a survey without fields.
    luminosity_cut
        The lowest and highest `log_luminosity` that a population's condition admits.
    known_complete
        The range of `log_luminosity` over which the user states that the sample is complete.
    band
        The selection band's measure of flux, which sets the zero point.
    scale
        The measure of `log_luminosity`: the band's luminosity, or another quantity.
    volume_fraction
        The part of the volume that the population fills.
    distances
        The cosmology's distances, in Mpc.
    footprint
        The region of sky, with its completeness.
    evolution
        The luminosity evolution for which luminosities are corrected.
    k_basis
        A column for each curve, at the nodes of REDSHIFTS. A galaxy's K(z), in mag, is
        `k_basis @ coefficients`.
    mean_k_coefficients
        The coefficients of the sample's mean K(z).
    simulated
        Whether the galaxies are known to be simulated.
    """

    redshift_range: tuple[float, float]
    faint: float
    bright: float = np.inf
    fields: tuple[Field, ...] = (Field(),)
    sector_names: tuple[str, ...] = ("",)
    luminosity_cut: tuple[float, float] = (-np.inf, np.inf)
    known_complete: tuple[float, float] | None = None
    band: FluxScale
    scale: Scale
    volume_fraction: float = 1.0
    distances: Distances
    footprint: Footprint
    evolution: Evolution = field(default_factory=Evolution)
    k_basis: Floats = field(default_factory=lambda: np.zeros((len(REDSHIFTS), 1)))
    mean_k_coefficients: Floats = field(default_factory=lambda: np.ones(1))
    simulated: bool = False

    @property
    def all_fields(self) -> list[Field]:
        """The `fields`, each within the survey's own limits, less any that those leave empty."""
        common = Limit(0, self.faint, self.bright)
        within = (each.within(self.redshift_range, (common,)) for each in self.fields)
        return [each for each in within if not each.is_empty]

    @property
    def sectors(self) -> tuple[Footprint, ...]:
        """The parts of the footprint that each lie in one set of fields."""
        whole = self.footprint
        return whole.sectors if isinstance(whole, JoinedFootprint) else (whole,)

    @property
    def bands_cut(self) -> list[int]:
        """The indices of the bands in which some field has a limit, or a probability."""
        fields = self.all_fields
        limits = (limit for each in fields for limit in each.limits)
        cut = {band for band, *ends in limits if np.isfinite(ends).any()}
        return sorted(cut | {each.detection.band for each in fields if each.detection})

    def only_in(self, bands: Collection[int]) -> Self:
        """This selection without its conditions on any but these `bands`."""
        fields = (
            replace(
                each,
                limits=tuple(limit for limit in each.limits if limit.band in bands),
                detection=each.detection
                if each.detection and each.detection.band in bands
                else None,
            )
            for each in self.all_fields
        )
        return replace(self, faint=-np.inf, bright=np.inf, fields=tuple(fields))

    @cached_property
    def beyond_one_limit(self) -> str | None:
        """What sets this selection apart from one sharp limit in one band, in words; or None."""
        curves = self.common_modulus, self.k_basis, self.mean_k_coefficients[None]
        found = {
            "several fields": len(self.fields) > 1,
            "a probability of detection": self.fields[0].detection is not None,
            "a limit for each galaxy, or further limits": self.fields[0].limits
            or np.isinf(self.faint),
            "galaxies that do not fade with redshift": not fades(*curves, self.redshift_range),
        }
        return next((what for what, is_there in found.items() if is_there), None)

    def volume(self, redshift: ArrayLike) -> Floats:
        """The comoving volume over the effective area, from z = 0 to `redshift`, in Mpc³."""
        return self._solid_angle * self.distances.volume(redshift)

    def volume_element(self, redshift: ArrayLike) -> Floats:
        """dV/dz over the effective area at `redshift`, in Mpc³."""
        return self._solid_angle * self.distances.volume_element(redshift)

    def luminosity_limits(self, redshift: ArrayLike) -> tuple[Floats, Floats]:
        """The faintest and brightest `log_luminosity` seen at `redshift`, with the mean K(z)."""
        modulus = self.modulus(redshift)
        return self.faint + modulus, self.bright + modulus

    def k_correction(self, redshift: ArrayLike, coefficients: Floats | None = None) -> Floats:
        """K in mag at `redshift`: the mean, or each galaxy's from its row of `coefficients`."""
        rows = self.mean_k_coefficients[None] if coefficients is None else coefficients
        return k_at(self.k_basis, rows, redshift)

    def modulus(self, redshift: ArrayLike, coefficients: Floats | None = None) -> Floats:
        """log_luminosity − log_flux in dex at `redshift`, with K(z) as in `k_correction`."""
        common = interpolate(self.common_modulus, redshift)
        return common + 0.4 * self.k_correction(redshift, coefficients)

    def redshift_at_modulus(self, modulus: Floats, coefficients: Floats | None = None) -> Floats:
        """The redshift at which each `modulus` (dex) is attained, clipped to `redshift_range`.

        `coefficients` choose the K(z), as in `k_correction`.
        """
        rows = self.mean_k_coefficients[None] if coefficients is None else coefficients
        curves = self.common_modulus, self.k_basis, rows
        return limiting_redshift(modulus, *curves, self.redshift_range)

    def visible_redshifts(self, log_luminosity: Floats) -> tuple[Floats, Floats]:
        """z_min and z_max of galaxies with each `log_luminosity` (dex) and the mean K(z)."""
        near, far = (log_luminosity - limit for limit in (self.bright, self.faint))
        return self.redshift_at_modulus(near), self.redshift_at_modulus(far)

    @cached_property
    def common_modulus(self) -> Floats:
        """The modulus without K, in dex, at the nodes of REDSHIFTS."""
        distance = 2 * np.log10(self.distances.luminosity(REDSHIFTS)) + self.band.zero_point
        modulus: Floats = distance - self.evolution.brightening(REDSHIFTS, self.distances)
        return modulus

    @property
    def _solid_angle(self) -> float:
        return self.footprint.effective_area * self.volume_fraction
