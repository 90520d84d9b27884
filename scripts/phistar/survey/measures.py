"""The scale of a band or a quantity, from its unit."""

import numpy as np

from phistar.errors import PhistarError
from phistar.io.units import Unit
from phistar.settings.measurements import Band
from phistar.survey.scale import FluxScale, Scale

_LIGHT_SPEED = 2.99792458e14  # µm/s
_SPHERE = 4 * np.pi * 3.0856775814913673e22**2  # of radius 1 Mpc, in m²
_JANSKY = 1e-26  # W/m²/Hz
_SOLAR_LUMINOSITY = 3.828e26  # W (IAU 2015 Resolution B3)


def band_scale(band: Band, unit: str) -> FluxScale:
    """The scale of a `band` that is measured in `unit`: `mag`, or one of `FLUX_UNITS`.

    The luminosity is L_ν = 4π D_L² S_ν or νL_ν for a flux density, 4π D_L² F for a flux, and
    4π D_L² (S Δv) ν / c for a line. By default it is in L☉, but for a flux in erg/s. With no
    wavelength to convert it by, it is D_L² times the flux.
    """
    if unit == "mag":
        return FluxScale(wavelength=band.wavelength)
    wanted = band.luminosity_unit or ("erg/s" if unit == "erg/(s cm2)" else "solLum")
    frequency = _LIGHT_SPEED / (band.wavelength or np.nan)
    watts = {"Jy": _JANSKY * frequency, "erg/(s cm2)": 1e-3}
    watts["Jy km/s"] = _JANSKY * frequency * 1e9 / _LIGHT_SPEED
    symbol = r"\nu L_\nu" if unit == "Jy" else "L"
    if wanted == "solLum":  # the usual case does without astropy, which is slow to import
        luminosity = _SPHERE * watts[unit] / _SOLAR_LUMINOSITY
    elif in_watts := Unit(wanted).factor_to("W"):
        luminosity = _SPHERE * watts[unit] / in_watts
    elif unit == "Jy" and (per_hertz := Unit(wanted).factor_to("W/Hz")):
        luminosity, symbol = _SPHERE * _JANSKY / per_hertz, r"L_\nu"
    else:
        raise PhistarError(
            f"band.luminosity_unit: a flux in {unit} gives no luminosity in {wanted}"
        )
    if np.isnan(luminosity):
        if band.luminosity_unit:
            raise PhistarError(f"band.wavelength is required to turn {unit} into {wanted}")
        luminosity, wanted, symbol = 1.0, f"{unit} Mpc2".replace("km/s", "km s-1"), "D_L^2 S"
    name, latex = _written(wanted)
    scale = Scale("log_L", name, rf"$\log_{{10}}({symbol} / {latex})$")
    return FluxScale(unit, float(np.log10(luminosity)), scale, band.wavelength)


def quantity_scale(
    unit: str | None, label: str | None = None, evolves: bool | None = None
) -> Scale:
    """The scale of any quantity, for `Sample.with_quantity`.

    Parameters
    ----------
    unit
        In astropy's spelling, such as `solMass` or `km/s`. `mag` makes it an absolute magnitude,
        and None a pure number.
    label
        Its name in figures and tables.
    evolves
        Whether it is corrected for the survey's luminosity evolution. By default only a magnitude
        is.

    Returns
    -------
    Scale
        Its `to_user` gives magnitudes, or log₁₀ of the quantity in `unit`.

    Raises
    ------
    PhistarError
        If astropy does not know the unit.
    """
    shown = label and label.replace("$", r"\$")
    if unit == "mag":
        return Scale(label=f"{shown or '$M$'} [mag]", title=label, evolves=evolves is not False)
    name, latex = _written(unit) if unit else ("", "")
    axis = rf"$\log_{{10}}$({shown or '$x$'}{f' / ${latex}$' if unit else ''})"
    return Scale("log_x", name, axis, label, Unit(name).factor_to("solMass"), bool(evolves))


def _written(unit: str) -> tuple[str, str]:
    """A unit as a product of powers, which others may follow; and as mathtext."""
    if unit == "solLum":
        return unit, r"L_\odot"
    parsed = Unit(unit).parsed()
    if parsed is None:
        raise PhistarError(f"{unit!r} is no unit that astropy knows; write it like solMass/yr")
    powers = zip(parsed.bases, parsed.powers, strict=True)
    factors = [f"{parsed.scale:g}"] * (parsed.scale != 1)
    factors += [f"{base}{'' if power == 1 else power}" for base, power in powers]
    return " ".join(factors), parsed.to_string("latex_inline").strip("$")
