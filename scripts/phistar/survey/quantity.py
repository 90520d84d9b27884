"""What is measured in place of the selection band's luminosity: a quantity, or another band's."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from phistar.arrays import Floats
from phistar.errors import PhistarError, notify
from phistar.io.catalogue import Catalogue
from phistar.io.units import Unit
from phistar.settings.measurements import Band, Column, Quantity
from phistar.settings.sample import PopulationChoice
from phistar.survey.fields import k_at
from phistar.survey.kcorrection import band_curves, k_curves
from phistar.survey.measures import band_scale, quantity_scale
from phistar.survey.observables import (
    Brightness,
    checked_errors,
    flux_unit,
    read_log_flux,
    read_log_flux_error,
)
from phistar.survey.sample import Sample
from phistar.survey.scale import Scale
from phistar.survey.sed_bands import K_COLUMN, MAGNITUDE_COLUMN, filter_like, filter_named

# In mag. Other photometry of the same band differs by less, and another band seldom does.
LARGEST_APERTURE_OFFSET = 0.3
LIGHTEST_GALAXY = 100  # M☉


class Measured(NamedTuple):
    """The arguments of `Sample.with_quantity`, for each row of a catalogue."""

    values: Floats
    scale: Scale
    error: Floats | None


def read_quantity(rows: Catalogue, quantity: Quantity) -> Measured:
    """A `quantity` in magnitudes or as log₁₀; NaN where it is missing or not positive."""
    unit = rows.unit_of(Column(name=quantity.column, unit=quantity.unit)) or Unit("")
    is_magnitude, is_log = unit.name in ("mag", "mmag"), quantity.log or unit.is_log
    name = "mag" if is_magnitude else unit.name
    scale = quantity_scale(name, quantity.label or quantity.column, quantity.evolves)
    if is_magnitude and quantity.log:
        raise PhistarError("quantity: a magnitude is a logarithm already, so leave out `log`")
    read = rows.magnitudes if is_magnitude else rows.numbers
    values, error = read(quantity.column), read(quantity.error) if quantity.error else None
    if not np.isfinite(values).any():
        raise rows.fault(quantity.column, "has no value for any galaxy of the sample")
    typical = np.nanmedian(values)
    if is_log and np.nanmax(np.abs(values)) > 100:
        raise rows.fault(
            quantity.column, f"reaches {np.nanmax(np.abs(values)):.3g}, so it is no log"
        )
    if not (is_magnitude or is_log):
        if typical < 0 or typical * (scale.solar_masses or np.inf) < LIGHTEST_GALAXY:
            advice = "add `log: true` for logarithms, or `unit: mag` for absolute magnitudes"
            raise rows.fault(quantity.column, f"has a median of {typical:.3g}: {advice}")
        positive = np.where(values > 0, values, np.nan)
        values, error = np.log10(positive), None if error is None else error / positive / np.log(10)
    if quantity.error and error is not None:
        error = checked_errors(rows, quantity.error, error, np.isfinite(values))
    return Measured(values, scale, error)


def with_known_complete(sample: Sample, quantity: Quantity | None) -> Sample:
    """`sample` with the range over which its `quantity` is stated to be complete, if any."""
    if quantity is None or quantity.complete is None:
        return sample
    ends = zip(quantity.complete, (-np.inf, np.inf), strict=True)
    from_user = sample.selection.scale.from_user
    low, high = sorted(from_user(open_end if end is None else end) for end, open_end in ends)
    return replace(sample, selection=replace(sample.selection, known_complete=(low, high)))


def read_other_band(rows: Catalogue, sample: Sample, choice: PopulationChoice) -> Measured:
    """The luminosities in a population's own `magnitude`, `flux` or `band`.

    K is the population's `k_correction`; or else that band's from the survey's SED fit; or else,
    for other photometry of the selection band, that band's.
    """
    selection, band = sample.selection, choice.band or Band()
    fitted = filter_named(rows, band.name)
    source = choice.flux or choice.magnitude or (fitted and MAGNITUDE_COLUMN + fitted)
    if not source:
        raise PhistarError(f"a population's band {band.name!r} needs its `magnitude` or `flux`")
    unit, log_flux = flux_unit(rows, source), read_log_flux(rows, source)
    known = np.isfinite(log_flux)
    is_same_kind = unit == selection.band.unit and not selection.band.is_absolute
    scale = selection.band if is_same_kind and not choice.band else band_scale(band, unit)
    error = read_log_flux_error(rows, source, choice.flux_error or choice.magnitude_error, known)

    if choice.k_correction:
        far = selection.redshift_range[1]
        curves = k_curves(choice.k_correction, rows, sample.redshift, far=far, kept=known)
        curves = band_curves(curves, unit, selection.distances)
        k = k_at(curves.basis, curves.coefficients, sample.redshift)
    elif fitted := fitted or (filter_like(rows, -2.5 * log_flux) if unit == "mag" else None):
        k = rows.numbers(K_COLUMN + fitted)
    else:
        k = _selection_k(sample, source, log_flux, is_same_band=is_same_kind and not choice.band)
    is_selection_band = is_same_kind and np.allclose(
        k, sample.bands[0].k_correction(sample.redshift)
    )
    if error is None and is_selection_band and not (choice.band or sample.flux_offset.any()):
        error = sample.log_luminosity_error

    distance = 2 * np.log10(selection.distances.luminosity(sample.redshift)) + scale.zero_point
    to_user = scale.luminosity.to_user
    values = to_user(log_flux + distance + 0.4 * k)
    return Measured(values, scale.luminosity, None if error is None else np.abs(to_user(error)))


def _selection_k(
    sample: Sample, source: Brightness, log_flux: Floats, *, is_same_band: bool
) -> Floats:
    k = sample.bands[0].k_correction(sample.redshift)
    name = source.name if isinstance(source, Column) else source
    if not k.any():
        return k
    if not is_same_band:
        raise PhistarError(
            f"the population in {name} needs its band's `k_correction`, which may be `none`"
        )
    offset = 2.5 * abs(np.nanmedian(log_flux - sample.log_flux))
    if offset > LARGEST_APERTURE_OFFSET:
        notify(
            "k_correction",
            f"{name} is {offset:.2f} mag from the selection band, whose K-correction it takes. "
            "If it is another band, give the population its `k_correction`",
        )
    return k
