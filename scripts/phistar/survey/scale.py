"""Magnitudes and fluxes, and the one internal variable in which they meet."""

from dataclasses import dataclass

import numpy as np

from phistar.arrays import Floats

_LIGHT_SPEED = 2.99792458e14  # µm/s
_MEGAPARSEC = 3.0856775814913673e22  # m
_JANSKY = 1e-26  # W/m²/Hz
_SOLAR_LUMINOSITY = 3.828e26  # W (IAU 2015 Resolution B3)


@dataclass(frozen=True)
class Scale:
    """The user's measure of brightness.

    Inside, `log_luminosity` is −0.4 M, or log10(ν L_ν / L☉) at `wavelength` (µm) for a survey
    selected by flux. `log_flux` is −0.4 m, or log10(S / Jy).
    """

    wavelength: float | None = None

    @property
    def is_magnitude(self) -> bool:
        return self.wavelength is None

    @property
    def user_per_dex(self) -> float:
        return -2.5 if self.is_magnitude else 1.0

    @property
    def zero_point(self) -> float:
        """log_luminosity − log_flux at a luminosity distance of 1 Mpc."""
        if self.wavelength is None:
            return 10.0
        watts = 4 * np.pi * _MEGAPARSEC**2 * _JANSKY * _LIGHT_SPEED / self.wavelength
        return float(np.log10(watts / _SOLAR_LUMINOSITY))

    def to_user[Values: (float, Floats)](self, log_luminosity: Values) -> Values:
        return log_luminosity * self.user_per_dex

    def from_user[Values: (float, Floats)](self, value: Values) -> Values:
        return value / self.user_per_dex

    def density_to_user[Values: (float, Floats)](self, per_dex: Values) -> Values:
        """A density per dex, as one per magnitude where the survey uses magnitudes."""
        return per_dex / abs(self.user_per_dex)

    def edges(self, bounds: tuple[float, float], bins: int) -> Floats:
        """Ascending internal edges of equal bins over a range in the user's measure."""
        return np.sort(self.from_user(np.linspace(*bounds, bins + 1)))

    def apparent(self, log_flux: float) -> str:
        """A log flux as the user would write it."""
        return f"{-2.5 * log_flux:.2f} mag" if self.is_magnitude else f"{10**log_flux:.3g} Jy"

    @property
    def name(self) -> str:
        return "M" if self.is_magnitude else "log_L"

    @property
    def unit(self) -> str:
        return "mag" if self.is_magnitude else "dex(solLum)"

    @property
    def density_unit(self) -> str:
        return "Mpc-3 mag-1" if self.is_magnitude else "Mpc-3 dex-1"

    @property
    def label(self) -> str:
        return r"$M$ [mag]" if self.is_magnitude else r"$\log_{10}(\nu L_\nu / L_\odot)$"

    @property
    def density_label(self) -> str:
        return rf"$\phi$ [Mpc$^{{-3}}$ {'mag' if self.is_magnitude else 'dex'}$^{{-1}}$]"
