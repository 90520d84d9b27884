"""Conversions between the library's logarithms and the user's magnitudes, fluxes and quantities."""

from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from phistar.arrays import Floats


@dataclass(frozen=True)
class Scale:
    """The user's measure: an absolute magnitude M, or log₁₀ of a luminosity or another quantity.

    Inside the library, `log_luminosity` is −0.4 M or that logarithm, and densities are per dex.

    Attributes
    ----------
    name
        The measure's name in tables: `M`, `log_L` for a luminosity, or `log_x` for a quantity.
    linear_unit
        The unit of L or x, in astropy's spelling. Magnitudes ignore it.
    label
        The measure's axis label, for matplotlib.
    title
        The user's name for the quantity, if any.
    solar_masses
        The unit in M☉, if it is a mass.
    evolves
        Whether values are corrected for the survey's luminosity evolution.
    """

    name: Literal["M", "log_L", "log_x"] = "M"
    linear_unit: str = "solLum"
    label: str = "$M$ [mag]"
    title: str | None = None
    solar_masses: float | None = None
    evolves: bool = True

    @property
    def is_magnitude(self) -> bool:
        """Whether the measure is an absolute magnitude."""
        return self.name == "M"

    @property
    def user_per_dex(self) -> float:
        """The change in the user's measure per dex of luminosity: −2.5 mag, or 1 dex."""
        return -2.5 if self.is_magnitude else 1.0

    def to_user[Values: (float, Floats)](self, log_luminosity: Values) -> Values:
        """Convert the library's log luminosities to the user's measure.

        Parameters
        ----------
        log_luminosity
            −0.4 M, or log₁₀ of L or x.

        Returns
        -------
        float or ndarray
            M in mag, or log₁₀ of L or x unchanged.
        """
        return log_luminosity * self.user_per_dex

    def from_user[Values: (float, Floats)](self, value: Values) -> Values:
        """The `log_luminosity` of a `value` that is M in mag, or log₁₀ of L or x."""
        return value / self.user_per_dex

    def density_to_user[Values: (float, Floats)](self, per_dex: Values) -> Values:
        """Convert a density per dex of luminosity to one per unit of the user's measure.

        Parameters
        ----------
        per_dex
            φ or its error, in Mpc⁻³ dex⁻¹.

        Returns
        -------
        float or ndarray
            0.4 times that, in Mpc⁻³ mag⁻¹, for a survey in magnitudes; otherwise unchanged.
        """
        return per_dex / abs(self.user_per_dex)

    def edges(self, bounds: tuple[float, float], bins: int) -> Floats:
        """Divide a range of the user's measure into equal bins.

        Parameters
        ----------
        bounds
            The ends of the range, in either order: M in mag, or log₁₀ of L or x.
        bins
            The number of bins.

        Returns
        -------
        ndarray
            `bins` + 1 edges in `log_luminosity`, ascending from faint to bright.
        """
        return np.sort(self.from_user(np.linspace(*bounds, bins + 1)))

    @property
    def knee(self) -> str:
        """The name of a model's characteristic value: `M_star`, `log_L_star` or `log_x_star`."""
        return f"{self.name}_star"

    @property
    def usual_model(self) -> str:
        """The default model's name: Saunders for a luminosity from fluxes, and else Schechter."""
        return "saunders" if self.name == "log_L" else "schechter"

    @property
    def unit(self) -> str:
        """The unit of the user's measure, in astropy's spelling."""
        logarithm = f"dex({self.linear_unit})" if self.linear_unit else "dex"
        return "mag" if self.is_magnitude else logarithm

    @property
    def density_unit(self) -> str:
        """The unit of φ in the user's measure, in astropy's spelling."""
        return "Mpc-3 mag-1" if self.is_magnitude else "Mpc-3 dex-1"

    @property
    def integrated_unit(self) -> str:
        """The unit of ∫ L φ or ∫ x φ, in astropy's spelling."""
        return f"{self.linear_unit} Mpc-3".strip()

    @property
    def density_label(self) -> str:
        """The axis label of φ, for matplotlib."""
        return rf"$\phi$ [Mpc$^{{-3}}$ {'mag' if self.is_magnitude else 'dex'}$^{{-1}}$]"


ANY_QUANTITY = Scale("log_x", "", r"$\log_{10} x$", evolves=False)
"""The measure of values that come without a sample."""


@dataclass(frozen=True)
class FluxScale:
    """The measure of brightness in one band, whose `log_flux` is −0.4 m or log₁₀ of the flux.

    Attributes
    ----------
    unit
        `mag`, `Jy`, `erg/(s cm2)` or `Jy km/s`.
    zero_point
        log_luminosity − log_flux at a luminosity distance of 1 Mpc with K = 0, in dex.
    luminosity
        The measure of the band's luminosities.
    wavelength
        In µm, if it is known.
    is_absolute
        Whether the magnitudes are absolute ones, which do not change with distance.
    """

    unit: str = "mag"
    zero_point: float = 10.0
    luminosity: Scale = field(default_factory=Scale)
    wavelength: float | None = None
    is_absolute: bool = False

    @property
    def is_magnitude(self) -> bool:
        """Whether brightness is in magnitudes."""
        return self.unit == "mag"

    def to_user[Values: (float, Floats)](self, log_flux: Values) -> Values:
        """`log_flux` as a magnitude, or as a flux in `unit`."""
        return -2.5 * log_flux if self.is_magnitude else 10**log_flux

    def from_user(self, value: Floats) -> Floats:
        """The `log_flux` of each magnitude, or of each flux in `unit`."""
        return np.asarray(-0.4 * value if self.is_magnitude else np.log10(value))

    def apparent(self, log_flux: float) -> str:
        """`log_flux` as text for a message: a magnitude or a flux, with its unit."""
        return f"{self.to_user(log_flux):{'.2f' if self.is_magnitude else '.3g'}} {self.unit}"
