"""A catalogue's positions, redshifts, fluxes and weights, in the library's internal units."""

from dataclasses import replace
from typing import Any

import numpy as np

from phistar.arrays import Flags, Floats
from phistar.io.catalogue import NULL_CODES, Catalogue
from phistar.io.units import Unit
from phistar.settings.measurements import Columns, Limits
from phistar.settings.sample import SampleSettings
from phistar.survey.checks import check_redshifts
from phistar.survey.cosmology import LIGHT_SPEED
from phistar.survey.frames import convert, redshift_in_frame
from phistar.survey.scale import Scale


def survey_rows(table: Any, settings: SampleSettings) -> Catalogue:
    """`table` as a Catalogue with the survey's `null_values`, and with its columns read."""
    catalogue = Catalogue.of(table).for_columns(settings.expressions, settings.table)
    return replace(catalogue, null_values=(*NULL_CODES, *settings.null_values))


def scale_of(settings: SampleSettings) -> Scale:
    """The survey's measure of luminosity: νL_ν if it has flux limits, and otherwise magnitudes."""
    return Scale(settings.band.wavelength if settings.limits and settings.limits.flux else None)


def flux_limits(limits: Limits) -> tuple[float, float]:
    """The faint and bright limits as −0.4 m or log₁₀(S/Jy). Without a bright limit, that is +∞."""
    if limits.flux:
        return float(np.log10(limits.flux[0])), float(np.log10(limits.flux[1] or np.inf))
    assert limits.magnitude is not None
    bright, faint = limits.magnitude
    return -0.4 * faint, np.inf if bright is None else -0.4 * bright


def read_positions(catalogue: Catalogue, columns: Columns) -> tuple[Floats, Floats]:
    """Each row's ICRS right ascension and declination in degrees, NaN where missing."""
    if columns.glon and columns.glat:
        galactic = catalogue.positions(columns.glon, columns.glat, hours=False)
        with np.errstate(invalid="ignore"):
            return convert(*galactic, "galactic", "icrs")
    assert columns.ra is not None and columns.dec is not None
    return catalogue.positions(columns.ra, columns.dec)


def read_redshifts(
    catalogue: Catalogue, settings: SampleSettings, ra: Floats, dec: Floats
) -> Floats:
    """Each row's redshift in the survey's `redshift_frame`, NaN where missing or unreliable.

    The column may hold z or cz. `ra` and `dec`, in degrees, serve the change of frame.
    """
    column = settings.columns.redshift
    assert column is not None
    unit = catalogue.unit_of(column) or Unit("")
    if (factor := unit.factor_to("") if "/" not in unit.name else None) is not None:
        redshift = unit.linear(catalogue.numbers(column.name)) * factor
    else:
        redshift = catalogue.quantity(column, "km/s") / LIGHT_SPEED
    check_redshifts(catalogue, column.name, redshift)
    # Catalogues write "none" as 0, −0.99, 9.99 and so on; a change of frame must not revive them.
    assert settings.limits is not None
    highest = max(settings.limits.redshift[1], 9)
    known = (redshift != 0) & (redshift > -0.1) & (redshift <= highest)
    if settings.reliable_redshift:
        known &= catalogue.where(settings.reliable_redshift)
    with np.errstate(invalid="ignore"):
        return redshift_in_frame(
            np.where(known, redshift, np.nan), ra, dec, settings.redshift_frame
        )


def read_log_flux(catalogue: Catalogue, columns: Columns) -> Floats:
    """Each row's −0.4 m or log₁₀(S/Jy); NaN where it is missing, or S is not positive."""
    if columns.flux:
        flux = catalogue.quantity(columns.flux, "Jy")
        return np.log10(np.where(flux > 0, flux, np.nan))
    assert columns.magnitude is not None
    return -0.4 * catalogue.magnitudes(columns.magnitude)


def read_log_flux_error(catalogue: Catalogue, columns: Columns, kept: Flags) -> Floats | None:
    """Each row's 1σ error of log flux in dex, or None if the survey names no column of errors.

    A missing error takes the median of the `kept` rows. The column is refused if any of those is
    negative, or if most are missing.
    """
    if columns.magnitude_error:
        name = columns.magnitude_error
        error = 0.4 * catalogue.magnitudes(name)
    elif columns.flux and columns.flux_error:
        name = columns.flux_error.name
        unit = catalogue.unit_of(columns.flux_error) or catalogue.unit_of(columns.flux)
        if unit and unit.is_log:
            error = catalogue.numbers(name)
        else:
            in_jansky = catalogue.quantity(columns.flux_error, "Jy", assumed=unit)
            error = in_jansky / 10 ** read_log_flux(catalogue, columns) / np.log(10)
    else:
        return None
    _refuse_impossible(catalogue, name, error, kept)
    if np.isnan(error[kept]).mean() > 0.5:
        raise catalogue.fault(name, "gives no error for most of the sample")
    return np.where(np.isnan(error), np.nanmedian(error[kept]), error)


def read_weights(catalogue: Catalogue, columns: Columns, kept: Flags) -> Floats:
    """Each row's `weight` column, or 1 without one. Negative weights in `kept` rows are refused."""
    if columns.weight is None:
        return np.ones(len(catalogue))
    weight = catalogue.linear(columns.weight)
    _refuse_impossible(catalogue, columns.weight, weight, kept)
    return weight


def _refuse_impossible(catalogue: Catalogue, name: str, values: Floats, kept: Flags) -> None:
    for fault, is_faulty in (("negative", values < 0), ("infinite", np.isinf(values))):
        if (rows := np.flatnonzero(kept & is_faulty)).size:
            first = catalogue.row_number(rows[0])
            cause = f"is {fault} in {rows.size} rows, the first being row {first}"
            raise catalogue.fault(name, f"{cause}; list a code for no value under `null_values`")
