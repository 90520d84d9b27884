"""Simulated galaxies as the catalogue that a survey file expects."""

from typing import Any

import numpy as np
from astropy import constants, units
from numpy.typing import NDArray

from phistar.arrays import Flags, Floats
from phistar.errors import PhistarError
from phistar.settings.measurements import Column
from phistar.settings.survey import Survey
from phistar.simulate.galaxies import Galaxies, draw_galaxies, k_polynomials
from phistar.survey.frames import convert, redshift_in_frame


def mock_catalogue(survey: Survey, rng: np.random.Generator) -> dict[str, NDArray[Any]]:
    """Simulate a catalogue from a survey's `simulation` block.

    Parameters
    ----------
    survey
        A description with `simulation`, `limits` and `footprint`.
    rng
        The source of random numbers.

    Returns
    -------
    columns
        Positions, redshifts, photometry and K-corrections, under the names and in the units that
        the survey gives them; by default degrees, magnitudes and Jy. Redshifts are heliocentric,
        and NaN where missing. `type` names each galaxy's type, and `photometric` is 1 for a
        photometric redshift and 0 otherwise.

    Raises
    ------
    PhistarError
        If the survey cannot be simulated, or a column cannot be written in the form asked for.
    """
    assert survey.simulation is not None
    galaxies, names = draw_galaxies(survey, rng), survey.columns
    redshift, photometric = measured_redshifts(survey, galaxies, rng)
    types = np.array(list(survey.simulation.galaxy_types))[galaxies.type]
    columns = {"type": types, "photometric": photometric.astype(np.int16)}

    def put(column: Column | list[str] | str | None, values: NDArray[Any], unit: str = "") -> None:
        if isinstance(column, list):
            raise PhistarError("simulation: give one column for each angle, in degrees")
        if isinstance(column, Column):
            columns[column.name] = values * _conversion(unit, column)
        elif column:
            columns[column] = values

    put(names.id, np.arange(len(galaxies)))
    put(names.ra, galaxies.ra, "deg")
    put(names.dec, galaxies.dec, "deg")
    if names.glon:
        longitude, latitude = convert(galaxies.ra, galaxies.dec, "icrs", "galactic")
        put(names.glon, longitude, "deg")
        put(names.glat, latitude, "deg")
    if names.redshift and names.redshift.unit:
        redshift = redshift * constants.c.to_value("km/s")
    put(names.redshift, redshift, "km/s")
    put(names.magnitude, -2.5 * galaxies.log_flux)
    put(names.magnitude_error, np.full(len(galaxies), survey.simulation.scatter))
    if names.flux:
        put(names.flux, 10**galaxies.log_flux, "Jy")
        relative_error = np.log(10) * survey.simulation.scatter
        if error := names.flux_error:
            error = Column(name=error.name, unit=error.unit or names.flux.unit)
            put(error, relative_error * 10**galaxies.log_flux, "Jy")
    put(names.weight, np.ones(len(galaxies)))
    if k_names := survey.k_correction.polynomial_columns:
        rows = k_polynomials(survey, galaxies, terms=len(k_names), pivot=survey.k_correction.pivot)
        columns |= dict(zip(k_names, rows.T, strict=True))
    if survey.k_correction.by_type:
        put(survey.k_correction.by_type.column, types)
    return columns


def _conversion(unit: str, column: Column) -> float:
    try:
        return float(units.Unit(unit).to(column.unit or unit))
    except ValueError:
        cause = f"column {column.name!r} cannot be written in {column.unit!r}; use {unit}"
        raise PhistarError(f"simulation: {cause}") from None


def measured_redshifts(
    survey: Survey, galaxies: Galaxies, rng: np.random.Generator
) -> tuple[Floats, Flags]:
    """Heliocentric redshifts, NaN where missing, and which of them are photometric."""
    assert survey.simulation is not None
    redshift = galaxies.redshift.copy()
    if missing := survey.simulation.missing_redshifts:
        latitude = convert(galaxies.ra, galaxies.dec, "icrs", "galactic")[1]
        odds = 10 ** (-missing.flux_slope * galaxies.log_flux)
        odds *= 1 - missing.sky_contrast * np.sin(np.radians(latitude))
        redshift[rng.random(len(odds)) * odds.sum() < missing.share * len(odds) * odds] = np.nan

    photometric = np.zeros(len(galaxies), dtype=bool)
    if photometry := survey.simulation.photometric_redshifts:
        known = rng.permutation(np.flatnonzero(np.isfinite(redshift)))
        photometric[known[: round(photometry.share * len(galaxies))]] = True
        redshift[photometric] *= rng.lognormal(0, photometry.relative_error, photometric.sum())

    heliocentric = redshift.copy()
    for _ in range(3):  # the change of frame hardly depends on the redshift
        in_frame = redshift_in_frame(heliocentric, galaxies.ra, galaxies.dec, survey.redshift_frame)
        heliocentric -= in_frame - redshift
    return heliocentric, photometric
