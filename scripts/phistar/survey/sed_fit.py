"""Each galaxy's K(z) from a fit of kcorrect's templates (Blanton & Roweis 2007)."""

from dataclasses import replace

import numpy as np
from kcorrect.kcorrect import Kcorrect
from kcorrect.response import all_responses

from phistar.arrays import Floats
from phistar.errors import PhistarError, suggestion
from phistar.survey.catalogue import NULL_CODES, Catalogue
from phistar.survey.observables import read_positions, read_redshifts
from phistar.survey.settings.corrections import SED_COLUMNS, SedFit
from phistar.survey.settings.sample import SampleSettings

# Broad bands need no finer step, and kcorrect's default of 0.0005 is slow to tabulate.
REDSHIFT_STEP = 0.005
CURVE_NODES = 40
FEWEST_BANDS = 3


def fit_seds(catalogue: Catalogue, settings: SampleSettings) -> dict[str, Floats]:
    """Columns for a catalogue: K(z) as a quartic in z − pivot, `sed_chi2` and `rest_colour`.

    K is to the band shifted to z = pivot. Rows outside the redshift limits, or with fewer than
    three bands, get NaN.
    """
    fit, pivot = settings.k_correction.sed_fit, settings.k_correction.pivot
    assert fit is not None and settings.limits is not None
    rows = replace(catalogue, null_values=(*NULL_CODES, *settings.null_values))
    near, far = settings.limits.redshift
    redshift = read_redshifts(rows, settings, *read_positions(rows, settings.columns))
    magnitude, error = _photometry(fit, rows)
    enough = np.isfinite(magnitude).sum(axis=1) >= FEWEST_BANDS
    fitted = (redshift > near) & (redshift <= far) & enough
    if not fitted.any():
        raise PhistarError(f"{rows.source}: no galaxy has a redshift and {FEWEST_BANDS} magnitudes")

    bands, z, magnitude = list(fit.photometry), redshift[fitted], magnitude[fitted]
    reach = max(far, pivot) + REDSHIFT_STEP
    templates = Kcorrect(
        responses=bands, redshift_range=[0, reach], nredshift=round(reach / REDSHIFT_STEP) + 1
    )
    maggies = np.nan_to_num(10 ** (-0.4 * magnitude))
    inverse_variance = np.nan_to_num((0.4 * np.log(10) * error[fitted] * maggies) ** -2)
    mixture = templates.fit_coeffs(redshift=z, maggies=maggies, ivar=inverse_variance)
    residual = maggies - templates.reconstruct(redshift=z, coeffs=mixture)

    band = bands.index(fit.band)
    nodes = np.linspace(near, far, CURVE_NODES)
    at_rest = templates.reconstruct(redshift=0 * z, coeffs=mixture, band_shift=pivot)
    curves = -2.5 * np.log10(templates.Amatrix(nodes)[:, band] @ mixture.T / at_rest[:, band])
    polynomials = np.polynomial.polynomial.polyfit(nodes - pivot, curves, len(SED_COLUMNS) - 1)

    found = dict(zip(SED_COLUMNS, polynomials, strict=True))
    found["sed_chi2"] = (residual**2 * inverse_variance).sum(axis=1)
    if fit.blue_band:
        rest = magnitude - templates.kcorrect(redshift=z, coeffs=mixture, band_shift=pivot)
        found["rest_colour"] = rest[:, bands.index(fit.blue_band)] - rest[:, band]
    columns = {name: np.full(len(rows), np.nan) for name in found}
    for name, values in found.items():
        columns[name][fitted] = values
    return columns


def _photometry(fit: SedFit, rows: Catalogue) -> tuple[Floats, Floats]:
    """Magnitudes and errors by row and band; both are NaN where either is unusable."""
    known = all_responses()
    for name in fit.photometry.keys() - known:
        raise PhistarError(f"kcorrect has no filter {name!r}. {suggestion(name, known)}")
    bands = fit.photometry.values()
    magnitude = np.column_stack([rows.magnitudes(band.magnitude) for band in bands])
    error = np.column_stack([rows.compute(band.error) for band in bands])
    usable = np.isfinite(magnitude) & (error > 0)
    return np.where(usable, magnitude, np.nan), np.where(usable, error, np.nan)
