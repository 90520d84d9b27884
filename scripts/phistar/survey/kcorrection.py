"""K-corrections, each as a sum of tabulated curves with a galaxy's own coefficients."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from phistar.arrays import Flags, Floats
from phistar.errors import PhistarError
from phistar.io.catalogue import Catalogue
from phistar.io.numeric import read_numbers
from phistar.settings.corrections import ColourTables, KByType, KCorrection, Template
from phistar.survey.cosmology import REDSHIFTS, Distances, interpolate

_TABLE_PIVOT, _TABLE_LINEAR_BEYOND = 0.1, 0.5


@dataclass(frozen=True, eq=False)
class KCurves:
    """K-corrections as K(z) = basis @ coefficients, in mag.

    Attributes
    ----------
    basis
        A row for each node of REDSHIFTS, and a column for each curve.
    coefficients
        A row for each galaxy (NaN where unknown), or one row common to all.
    rest_colour
        Each galaxy's rest-frame colour in mag, where the curves come from tables by colour.
    """

    basis: Floats
    coefficients: Floats
    rest_colour: Floats | None = None


def k_curves(
    settings: KCorrection,
    rows: Catalogue,
    redshift: Floats,
    *,
    far: float,
    kept: Flags,
    fitted: KCurves | None = None,
) -> KCurves:
    """The K-corrections of `rows` at their `redshift`, with M = m − DM − K, valid to z = `far`.

    `kept` flags the rows of the sample, and `fitted` are the curves of an SED fit, if any. With
    `settings.poor_fit`, rows that meet it or have no K(z) take the mean K(z) of the other `kept`
    rows (Loveday et al. 2015, section 2).
    """
    curves = fitted or _own_curves(settings, rows, redshift, far, kept)
    if settings.poor_fit is None or len(curves.coefficients) == 1:
        return curves
    good = np.isfinite(curves.coefficients).all(axis=1) & ~rows.where(settings.poor_fit)
    if not np.any(good & kept):
        raise PhistarError(f"{rows.source}: every galaxy is a poor fit, with {settings.poor_fit}")
    mean = curves.coefficients[good & kept].mean(axis=0)
    return replace(curves, coefficients=np.where(good[:, None], curves.coefficients, mean))


def band_curves(curves: KCurves, unit: str, distances: Distances) -> KCurves:
    """`curves` for fluxes in `unit`. A line's Jy km/s go as (1 + z) / D_L², which adds to K."""
    if unit != "Jy km/s" or distances.is_euclidean:
        return curves
    basis = np.column_stack([curves.basis, -2.5 * np.log10(1 + REDSHIFTS)])
    coefficients = np.pad(curves.coefficients, ((0, 0), (0, 1)), constant_values=1)
    return replace(curves, basis=basis, coefficients=coefficients)


def _own_curves(
    settings: KCorrection, rows: Catalogue, redshift: Floats, far: float, kept: Flags
) -> KCurves:
    if names := settings.polynomial_columns:
        coefficients = np.column_stack([rows.numbers(name) for name in names])
        powers = np.vander(REDSHIFTS - settings.pivot, coefficients.shape[1], increasing=True)
        return KCurves(powers, coefficients)
    if settings.colour_tables:
        return _by_colour(settings.colour_tables, rows, redshift, kept)
    if settings.by_type:
        return _by_type(settings.by_type, rows, far)
    return KCurves(shared_curve(settings, far)[:, None], np.ones((1, 1)))


def shared_curve(settings: KCorrection, far: float) -> Floats:
    """K(z) in mag at REDSHIFTS, valid to z = `far`, for a polynomial, spectral index or template.

    A spectrum S_ν ∝ ν^a has K = −2.5 (1 + a) log10(1 + z).
    """
    if settings.polynomial:
        return np.asarray(np.polyval(settings.polynomial[::-1], REDSHIFTS - settings.pivot))
    if settings.spectral_index is not None:
        return -2.5 * (1 + settings.spectral_index) * np.log10(1 + REDSHIFTS)
    if settings.template:
        return _template_curve(settings.template, far)
    raise PhistarError("here a k_correction is a polynomial, a spectral_index or a template")


def read_curve(path: Path) -> Floats:
    """Read a spectrum or a response as two rows: ascending wavelengths in Å, and the values."""
    curve = read_numbers(path, columns=2)[0]
    curve = curve[::-1] if curve[0, 0] > curve[-1, 0] else curve
    if np.any(np.diff(curve[:, 0]) < 0) or not np.any(curve[:, 1] > 0):
        raise PhistarError(f"{path.name} needs wavelengths in order, and some positive values")
    return curve.T


def _template_curve(template: Template, far: float) -> Floats:
    """K = −2.5 log10[∫ f_λ(λ / (1 + z)) W dλ / ((1 + z) ∫ f_λ(λ) W dλ)], in mag.

    W is λ R(λ) for a response to photons, and R(λ) for one to energy. The latter gives
    K = −2.5 log10[(1 + z) Ψ(1 + z)], with Ψ from Eq. 12 of Wang & Rowan-Robinson (2010).
    """
    wavelength, f_lambda = read_curve(template.spectrum)
    band, response = read_curve(template.response)
    first, last = np.flatnonzero(response > 0)[[0, -1]]
    blue, red = band[max(first - 1, 0)], band[min(last + 1, len(band) - 1)]
    if wavelength[0] > blue / (1 + far) or wavelength[-1] < red:
        raise PhistarError(
            f"{template.spectrum.name} spans {wavelength[0]:.0f} to {wavelength[-1]:.0f} Å, but "
            f"out to z = {far:g} the band of {template.response.name} needs "
            f"{np.floor(blue / (1 + far)):.0f} to {np.ceil(red):.0f} Å"
        )
    observed = np.linspace(blue, red, 400)
    weight = np.interp(observed, band, response) * (observed if template.counts == "photons" else 1)
    stretch = 1 + np.r_[0, REDSHIFTS]
    received = np.interp(observed / stretch[:, None], wavelength, f_lambda) @ weight / stretch
    curve: Floats = -2.5 * np.log10(np.maximum(received[1:] / received[0], 1e-30))
    return curve


def _by_type(settings: KByType, rows: Catalogue, far: float) -> KCurves:
    basis = np.column_stack([shared_curve(form, far) for form in settings.types.values()])
    try:
        matches = rows.numbers(settings.column)[:, None] == np.array(list(settings.types), float)
    except ValueError:  # the types are words
        labels = rows.text(settings.column)
        matches = np.column_stack([labels == label for label in settings.types])
    return KCurves(basis, np.where(matches.any(axis=1, keepdims=True), matches, np.nan))


def _by_colour(settings: ColourTables, rows: Catalogue, redshift: Floats, kept: Flags) -> KCurves:
    """The tables' curves, interpolated to each galaxy's rest-frame colour (Smith et al. 2017).

    That colour solves c = observed − [K_blue(z, c) − K(z, c)], which is linear between the
    tables' colours.
    """
    colours, basis, (bluest, reddest) = _colour_curves(settings.band)
    colour = settings.observed_colour or settings.rest_colour or ""
    observed = rows.magnitudes(colour)
    shifts = np.zeros((len(rows), len(colours)))
    if settings.blue_band:
        blue_colours, blue_basis, _ = _colour_curves(settings.blue_band)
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
    at_rest = observed - (coefficients * shifts).sum(axis=1)
    if beyond := np.count_nonzero(kept & ((at_rest < bluest) | (at_rest > reddest))):
        cause = f"puts {beyond} galaxies outside the rest-frame colours of {settings.band.name}"
        raise rows.fault(colour, f"{cause}, {bluest:g} to {reddest:g}; widen its outer rows")
    return KCurves(basis, coefficients, at_rest)


def _colour_curves(path: Path) -> tuple[Floats, Floats, tuple[float, float]]:
    """A table's median colours, its K(z) at REDSHIFTS for each, and its range of colour, in mag.

    A row of the file has a colour range, five descending coefficients in z − 0.1, and the median
    colour. Beyond z = 0.5 each quartic is continued along its tangent.
    """
    table = read_numbers(path, columns=8)[0]
    table = table[np.argsort(table[:, 7])]
    curves = []
    for descending in table[:, 2:7]:
        quartic = np.poly1d(descending)
        held = np.minimum(REDSHIFTS, _TABLE_LINEAR_BEYOND)
        slope = quartic.deriv()(_TABLE_LINEAR_BEYOND - _TABLE_PIVOT)
        curves.append(quartic(held - _TABLE_PIVOT) + slope * (REDSHIFTS - held))
    return table[:, 7], np.column_stack(curves), (table[0, 0], table[-1, 1])
