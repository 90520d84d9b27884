"""Conversions between the library's log luminosity and the user's magnitudes or luminosities."""

from dataclasses import dataclass

import numpy as np

from phistar.arrays import Floats

_LIGHT_SPEED = 2.99792458e14  # µm/s
_MEGAPARSEC = 3.0856775814913673e22  # m
_JANSKY = 1e-26  # W/m²/Hz
_SOLAR_LUMINOSITY = 3.828e26  # W (IAU 2015 Resolution B3)


@dataclass(frozen=True)
class Scale:
    """The user's measure of luminosity: absolute magnitude M, or log₁₀(νL_ν/L☉).

    Inside the library, `log_luminosity` is −0.4 M or log₁₀(νL_ν/L☉), `log_flux` is −0.4 m or
    log₁₀(S/Jy), and densities are per dex.

    Attributes
    ----------
    wavelength
        The wavelength of νL_ν in µm for a survey selected by flux; None for one in magnitudes.
    """

    wavelength: float | None = None

    @property
    def is_magnitude(self) -> bool:
        """Whether the survey is selected by magnitude."""
        return self.wavelength is None

    @property
    def user_per_dex(self) -> float:
        """The change in the user's measure per dex of luminosity: −2.5 mag, or 1 dex."""
        return -2.5 if self.is_magnitude else 1.0

    @property
    def zero_point(self) -> float:
        """log_luminosity − log_flux at a luminosity distance of 1 Mpc with K = 0, in dex."""
        if self.wavelength is None:
            return 10.0
        watts = 4 * np.pi * _MEGAPARSEC**2 * _JANSKY * _LIGHT_SPEED / self.wavelength
        return float(np.log10(watts / _SOLAR_LUMINOSITY))

    def to_user[Values: (float, Floats)](self, log_luminosity: Values) -> Values:
        """Convert the library's log luminosities to the user's measure.

        Parameters
        ----------
        log_luminosity
            −0.4 M, or log₁₀(νL_ν/L☉).

        Returns
        -------
        float or ndarray
            M in mag, or log₁₀(νL_ν/L☉) unchanged.
        """
        return log_luminosity * self.user_per_dex

    def from_user[Values: (float, Floats)](self, value: Values) -> Values:
        """The `log_luminosity` of a `value` that is M in mag, or log₁₀(νL_ν/L☉)."""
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
            The ends of the range, in either order: M in mag, or log₁₀(νL_ν/L☉).
        bins
            The number of bins.

        Returns
        -------
        ndarray
            `bins` + 1 edges in `log_luminosity`, ascending from faint to bright.
        """
        return np.sort(self.from_user(np.linspace(*bounds, bins + 1)))

    def apparent(self, log_flux: float) -> str:
        """`log_flux` as text for a message: an apparent magnitude, or a flux density in Jy."""
        return f"{-2.5 * log_flux:.2f} mag" if self.is_magnitude else f"{10**log_flux:.3g} Jy"

    @property
    def name(self) -> str:
        """The name of the user's measure in tables and summaries."""
        return "M" if self.is_magnitude else "log_L"

    @property
    def unit(self) -> str:
        """The unit of the user's measure, in astropy's spelling."""
        return "mag" if self.is_magnitude else "dex(solLum)"

    @property
    def density_unit(self) -> str:
        """The unit of φ in the user's measure, in astropy's spelling."""
        return "Mpc-3 mag-1" if self.is_magnitude else "Mpc-3 dex-1"

    @property
    def label(self) -> str:
        """The axis label of the user's measure, for matplotlib."""
        return r"$M$ [mag]" if self.is_magnitude else r"$\log_{10}(\nu L_\nu / L_\odot)$"

    @property
    def density_label(self) -> str:
        """The axis label of φ, for matplotlib."""
        return rf"$\phi$ [Mpc$^{{-3}}$ {'mag' if self.is_magnitude else 'dex'}$^{{-1}}$]"
