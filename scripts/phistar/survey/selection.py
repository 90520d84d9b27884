"""A survey's limits in flux and redshift, and the luminosities and volumes that they admit."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from phistar.arrays import Floats
from phistar.survey.cosmology import REDSHIFTS, Distances, grid_position, interpolate
from phistar.survey.evolution import Evolution
from phistar.survey.footprint import Footprint
from phistar.survey.scale import Scale
from phistar.survey.z_max import limiting_redshift


@dataclass(frozen=True, eq=False, kw_only=True)
class Selection:
    """A survey's limits, and all else that decides at which redshifts a galaxy is in its sample.

    Luminosity and flux are related by the modulus, which is in dex:

        log_luminosity − log_flux = 2 log₁₀(D_L / Mpc) + zero point + 0.4 K(z) − brightening(z).

    For magnitudes this is 0.4 times the distance modulus plus K, less the luminosity evolution.

    Attributes
    ----------
    redshift_range
        (near, far); the sample has near < z ≤ far.
    faint, bright
        The flux limits, as −0.4 m or log₁₀(S/Jy). `bright` is +∞ if there is none.
    luminosity_cut
        The lowest and highest `log_luminosity` that a population's condition admits.
    scale
        The user's measure of luminosity, which sets the zero point.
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
    """

    redshift_range: tuple[float, float]
    faint: float
    bright: float = np.inf
    luminosity_cut: tuple[float, float] = (-np.inf, np.inf)
    scale: Scale
    distances: Distances
    footprint: Footprint
    evolution: Evolution = field(default_factory=Evolution)
    k_basis: Floats = field(default_factory=lambda: np.zeros((len(REDSHIFTS), 1)))
    mean_k_coefficients: Floats = field(default_factory=lambda: np.ones(1))

    def volume(self, redshift: ArrayLike) -> Floats:
        """The comoving volume over the effective area, from z = 0 to `redshift`, in Mpc³."""
        return self.footprint.effective_area * self.distances.volume(redshift)

    def volume_element(self, redshift: ArrayLike) -> Floats:
        """dV/dz over the effective area at `redshift`, in Mpc³."""
        return self.footprint.effective_area * self.distances.volume_element(redshift)

    def luminosity_limits(self, redshift: ArrayLike) -> tuple[Floats, Floats]:
        """The faintest and brightest `log_luminosity` seen at `redshift`, with the mean K(z)."""
        modulus = self.modulus(redshift)
        return self.faint + modulus, self.bright + modulus

    def k_correction(self, redshift: ArrayLike, coefficients: Floats | None = None) -> Floats:
        """K in mag at `redshift`: the mean, or each galaxy's from its row of `coefficients`."""
        if coefficients is None or len(coefficients) == 1:
            return interpolate(self._shared_k(coefficients), redshift)
        node, fraction = grid_position(np.broadcast_to(redshift, len(coefficients)))
        below, above = (
            np.einsum("ij,ij->i", self.k_basis[node + up], coefficients) for up in (0, 1)
        )
        k: Floats = below + fraction * (above - below)
        return k

    def modulus(self, redshift: ArrayLike, coefficients: Floats | None = None) -> Floats:
        """log_luminosity − log_flux in dex at `redshift`, with K(z) as in `k_correction`."""
        common = interpolate(self._modulus_without_k, redshift)
        return common + 0.4 * self.k_correction(redshift, coefficients)

    def redshift_at_modulus(self, modulus: Floats, coefficients: Floats | None = None) -> Floats:
        """The redshift at which each `modulus` (dex) is attained, clipped to `redshift_range`.

        `coefficients` choose the K(z), as in `k_correction`.
        """
        rows = self.mean_k_coefficients[None] if coefficients is None else coefficients
        curves = self._modulus_without_k, self.k_basis, rows
        return limiting_redshift(modulus, *curves, self.redshift_range)

    def visible_redshifts(self, log_luminosity: Floats) -> tuple[Floats, Floats]:
        """z_min and z_max of galaxies with each `log_luminosity` (dex) and the mean K(z)."""
        near, far = (log_luminosity - limit for limit in (self.bright, self.faint))
        return self.redshift_at_modulus(near), self.redshift_at_modulus(far)

    def _shared_k(self, coefficients: Floats | None) -> Floats:
        return self.k_basis @ (
            self.mean_k_coefficients if coefficients is None else coefficients[0]
        )

    @cached_property
    def _modulus_without_k(self) -> Floats:
        distance = 2 * np.log10(self.distances.luminosity(REDSHIFTS)) + self.scale.zero_point
        modulus: Floats = distance - self.evolution.brightening(REDSHIFTS, self.distances)
        return modulus
