"""K-corrections, each as a sum of tabulated curves with a galaxy's own coefficients."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from phistar.arrays import Flags, Floats
from phistar.errors import PhistarError
from phistar.survey.catalogue import Catalogue
from phistar.survey.distances import REDSHIFTS, interpolate
from phistar.survey.settings.corrections import (
    SED_COLUMNS,
    ColourTables,
    KByType,
    KCorrection,
    Template,
)

_TABLE_PIVOT, _TABLE_LINEAR_BEYOND = 0.1, 0.5


@dataclass(frozen=True, eq=False)
class KCurves:
    """K(z) = basis @ coefficients, in magnitudes, at the nodes of REDSHIFTS.

    `coefficients` has a row for each galaxy (NaN where unknown), or one row that all share.
    """

    basis: Floats
    coefficients: Floats
    rest_colour: Floats | None = None


def k_curves(
    settings: KCorrection, rows: Catalogue, redshift: Floats, *, kept: Flags | bool = True
) -> KCurves:
    """The K-corrections of a catalogue's rows, so that M = m − DM − K.

    Poor fits take the mean K(z) of the other `kept` rows (Loveday et al. 2015, section 2).
    """
    curves = _own_curves(settings, rows, redshift)
    if settings.poor_fit is None or len(curves.coefficients) == 1:
        return curves
    good = np.isfinite(curves.coefficients).all(axis=1) & ~rows.where(settings.poor_fit)
    if not np.any(good & kept):
        raise PhistarError(f"{rows.source}: every galaxy is a poor fit, with {settings.poor_fit}")
    mean = curves.coefficients[good & kept].mean(axis=0)
    return replace(curves, coefficients=np.where(good[:, None], curves.coefficients, mean))


def _own_curves(settings: KCorrection, rows: Catalogue, redshift: Floats) -> KCurves:
    if names := SED_COLUMNS if settings.sed_fit else settings.polynomial_columns:
        coefficients = np.column_stack([rows.numbers(name) for name in names])
        powers = np.vander(REDSHIFTS - settings.pivot, coefficients.shape[1], increasing=True)
        return KCurves(powers, coefficients)
    if settings.colour_tables:
        return _by_colour(settings.colour_tables, rows, redshift)
    if settings.by_type:
        return _by_type(settings.by_type, rows)
    return KCurves(shared_curve(settings)[:, None], np.ones((1, 1)))


def shared_curve(settings: KCorrection) -> Floats:
    """K(z) at REDSHIFTS, for the forms that need no columns.

    A spectrum S_ν ∝ ν^a has K = −2.5 (1 + a) log10(1 + z).
    """
    if settings.polynomial:
        return np.asarray(np.polyval(settings.polynomial[::-1], REDSHIFTS - settings.pivot))
    if settings.spectral_index is not None:
        return -2.5 * (1 + settings.spectral_index) * np.log10(1 + REDSHIFTS)
    if settings.template:
        return _template_curve(settings.template)
    raise PhistarError("here a k_correction is a polynomial, a spectral_index or a template")


def _template_curve(template: Template) -> Floats:
    """K = −2.5 log10[(1 + z) Ψ], with Ψ = ∫R(ν) f_ν(ν (1 + z)) dν / ∫R(ν) f_ν(ν) dν.

    Wang & Rowan-Robinson (2010), Eq. 12. In wavelength, (1 + z) f_ν dν = f_λ dλ / (1 + z).
    """
    wavelength, f_lambda = _load(template.spectrum, columns=2).T
    band, response = _load(template.response, columns=2).T
    if np.any(np.diff(wavelength) < 0) or np.any(np.diff(band) < 0):
        raise PhistarError(f"{template.spectrum.name}, {template.response.name}: λ must ascend")
    if wavelength[0] > band[0] or wavelength[-1] < band[-1]:
        raise PhistarError(f"{template.spectrum.name} does not span the band; both are in Å")
    observed = np.linspace(band[0], band[-1], 400)
    stretch = 1 + np.r_[0, REDSHIFTS]
    emitted = np.interp(observed / stretch[:, None], wavelength, f_lambda)
    received = emitted @ np.interp(observed, band, response) / stretch
    curve: Floats = -2.5 * np.log10(received[1:] / received[0])
    return curve


def _by_type(settings: KByType, rows: Catalogue) -> KCurves:
    basis = np.column_stack([shared_curve(form) for form in settings.types.values()])
    try:
        matches = rows.numbers(settings.column)[:, None] == np.array(list(settings.types), float)
    except ValueError:  # the types are words
        matches = rows.text(settings.column)[:, None] == np.array(list(settings.types))
    return KCurves(basis, np.where(matches.any(axis=1, keepdims=True), matches, np.nan))


def _by_colour(settings: ColourTables, rows: Catalogue, redshift: Floats) -> KCurves:
    """The tables' curves, interpolated to each galaxy's rest-frame colour (Smith et al. 2017).

    That colour solves c = observed − [K_blue(z, c) − K(z, c)], which is linear between the
    tables' colours.
    """
    colours, basis = _colour_curves(settings.band)
    observed = rows.compute(settings.observed_colour or settings.rest_colour or "")
    shifts = np.zeros((len(rows), len(colours)))
    if settings.blue_band:
        blue_colours, blue_basis = _colour_curves(settings.blue_band)
        if not np.array_equal(colours, blue_colours):
            names = f"{settings.band.name} and {settings.blue_band.name}"
            raise PhistarError(f"{names} differ in colours")
        shifts = np.column_stack([interpolate(curve, redshift) for curve in (blue_basis - basis).T])
    predicted = colours + shifts
    step = np.clip((predicted < observed[:, None]).sum(axis=1) - 1, 0, len(colours) - 2)
    each = np.arange(len(rows))
    low, high = predicted[each, step], predicted[each, step + 1]
    fraction = np.clip((observed - low) / (high - low), 0, 1)
    coefficients = np.zeros_like(shifts)
    coefficients[each, step], coefficients[each, step + 1] = 1 - fraction, fraction
    return KCurves(basis, coefficients, observed - (coefficients * shifts).sum(axis=1))


def _colour_curves(path: Path) -> tuple[Floats, Floats]:
    """Rows of: colour range, five descending coefficients in z − 0.1, and the median colour."""
    table = _load(path, columns=8)
    curves = []
    for descending in table[:, 2:7]:
        quartic = np.poly1d(descending)
        held = np.minimum(REDSHIFTS, _TABLE_LINEAR_BEYOND)
        slope = quartic.deriv()(_TABLE_LINEAR_BEYOND - _TABLE_PIVOT)
        curves.append(quartic(held - _TABLE_PIVOT) + slope * (REDSHIFTS - held))
    return table[:, 7], np.column_stack(curves)


def _load(path: Path, *, columns: int) -> Floats:
    try:
        return np.loadtxt(path, usecols=range(columns), ndmin=2, encoding="utf-8-sig")
    except ValueError as error:
        raise PhistarError(f"{path.name} needs {columns} columns of numbers: {error}") from None
