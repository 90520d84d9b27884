"""A catalogue's positions, redshifts, fluxes and weights, in the library's internal units."""

from dataclasses import replace
from typing import Any

import numpy as np

from phistar.arrays import Flags, Floats
from phistar.io.catalogue import NULL_CODES, Catalogue
from phistar.io.units import Unit
from phistar.settings.cosmology import LIGHT_SPEED
from phistar.settings.measurements import Column, Columns
from phistar.settings.sample import SampleSettings
from phistar.settings.units import FLUX_UNITS
from phistar.survey.checks import check_redshifts
from phistar.survey.cosmology import Distances, euclidean_distances, tabulate_distances
from phistar.survey.frames import convert, redshift_in_frame

Brightness = Column | str
"""A column of fluxes, or an expression in magnitudes."""


def survey_rows(table: Any, settings: SampleSettings) -> Catalogue:
    """`table` as a Catalogue with the survey's `null_values`, and with its columns read."""
    catalogue = Catalogue.of(table).for_columns(settings.expressions, settings.table)
    return replace(catalogue, null_values=(*NULL_CODES, *settings.null_values))


def distances_of(settings: SampleSettings) -> Distances:
    """The survey's measures of distance: Euclidean ones if it gives distances, not redshifts."""
    is_euclidean = any(part.columns.distance for part in settings.parts.values())
    return (euclidean_distances if is_euclidean else tabulate_distances)(settings.cosmology)


def selection_band(settings: SampleSettings) -> Brightness:
    """The column of the flux, magnitude or absolute magnitude by which one field is selected."""
    source: Brightness = getattr(settings.columns, settings.measure)
    return source


def flux_unit(catalogue: Catalogue, source: Brightness) -> str:
    """`mag`, or the one of `FLUX_UNITS` into which the `source`'s unit converts; by default Jy."""
    if not isinstance(source, Column):
        return "mag"
    unit = catalogue.unit_of(source)
    return next((each for each in FLUX_UNITS if unit and unit.factor_to(each)), "Jy")


def read_positions(catalogue: Catalogue, columns: Columns) -> tuple[Floats, Floats]:
    """Each row's ICRS right ascension and declination in degrees, NaN where missing."""
    if columns.glon and columns.glat:
        galactic = catalogue.positions(columns.glon, columns.glat, hours=False)
        with np.errstate(invalid="ignore"):
            return convert(*galactic, "galactic", "icrs")
    if columns.ra is None or columns.dec is None:
        return np.full(len(catalogue), np.nan), np.full(len(catalogue), np.nan)
    return catalogue.positions(columns.ra, columns.dec)


def read_redshifts(
    catalogue: Catalogue, settings: SampleSettings, ra: Floats, dec: Floats
) -> Floats:
    """Each row's redshift in the survey's `redshift_frame`, NaN where missing or unreliable.

    The column may hold z or cz, or a distance D, which stands at z = H₀ D / c. `ra` and `dec`, in
    degrees, serve the change of frame.
    """
    is_reliable = (
        catalogue.where(settings.reliable_redshift) if settings.reliable_redshift else True
    )
    if settings.columns.distance:
        distance = catalogue.quantity(settings.columns.distance, "Mpc")
        per_megaparsec = settings.cosmology.H0 / LIGHT_SPEED
        return np.where(is_reliable & (distance > 0), distance * per_megaparsec, np.nan)
    column = settings.columns.redshift
    assert column is not None
    redshift = redshift_column(catalogue, column)
    # Catalogues write "none" as 0, −0.99, 9.99 and so on; a change of frame must not revive them.
    highest = max(settings.redshift_range[1], 9)
    known = is_reliable & (redshift != 0) & (redshift > -0.1) & (redshift <= highest)
    with np.errstate(invalid="ignore"):
        return redshift_in_frame(
            np.where(known, redshift, np.nan), ra, dec, settings.redshift_frame
        )


def redshift_column(catalogue: Catalogue, column: Column) -> Floats:
    """A `column` of z or of cz, as z."""
    unit = catalogue.unit_of(column) or Unit("")
    if (factor := unit.factor_to("") if "/" not in unit.name else None) is not None:
        redshift = unit.linear(catalogue.numbers(column.name)) * factor
    else:
        redshift = catalogue.quantity(column, "km/s") / LIGHT_SPEED
    check_redshifts(catalogue, column.name, redshift)
    return redshift


def read_log_flux(catalogue: Catalogue, source: Brightness) -> Floats:
    """Each row's −0.4 m, or log₁₀ of its flux in `flux_unit`; NaN if missing or not positive."""
    if isinstance(source, Column):
        flux = catalogue.quantity(source, flux_unit(catalogue, source))
        return np.log10(np.where(flux > 0, flux, np.nan))
    return -0.4 * catalogue.magnitudes(source)


def read_log_flux_error(
    catalogue: Catalogue, source: Brightness, error: Brightness | None, kept: Flags
) -> Floats | None:
    """Each row's 1σ `error` of the log flux of `source`, in dex, as `checked_errors` leaves it."""
    if error is None:
        return None
    if not (isinstance(source, Column) and isinstance(error, Column)):
        return checked_errors(catalogue, str(error), 0.4 * catalogue.magnitudes(str(error)), kept)
    unit = catalogue.unit_of(error) or catalogue.unit_of(source)
    if unit and unit.is_log:
        return checked_errors(catalogue, error.name, catalogue.numbers(error.name), kept)
    linear = catalogue.quantity(error, flux_unit(catalogue, source), assumed=unit)
    in_dex = linear / 10 ** read_log_flux(catalogue, source) / np.log(10)
    return checked_errors(catalogue, error.name, in_dex, kept)


def checked_errors(catalogue: Catalogue, name: str, error: Floats, kept: Flags) -> Floats:
    """The `error`s of the column `name`, where a missing one takes the median of the `kept` rows.

    The column is refused if any of those is negative, or if most are missing.
    """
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
