"""Each galaxy's K(z) from a fit of kcorrect's templates (Blanton & Roweis 2007)."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from phistar.arrays import Flags, Floats
from phistar.errors import PhistarError, require_known
from phistar.io.catalogue import Catalogue
from phistar.settings.corrections import SedFit
from phistar.settings.measurements import LOWEST_REDSHIFT
from phistar.settings.sample import SampleSettings
from phistar.survey.cosmology import REDSHIFTS
from phistar.survey.kcorrection import KCurves
from phistar.survey.observables import distances_of, read_positions, read_redshifts, survey_rows
from phistar.survey.sed_bands import K_COLUMN, MAGNITUDE_COLUMN

# kcorrect's default. A coarser one loses an emission line at the edge of a band.
REDSHIFT_STEP = 2 / 3999
FEWEST_BANDS = 3
TOLERANCE = 0.003
"""The most, in mag, by which any stored K(z) departs from its fit at the redshifts sampled."""
_GALAXIES_AT_A_TIME = 5000


@dataclass(frozen=True)
class SedFits:
    """The result of `fit_seds`, with NaN in the rows that were not fitted.

    Attributes
    ----------
    curves
        K(z) in mag for each row of the catalogue.
    columns
        `sed_chi2`, the χ² of each fit; `sed_stellar_mass` in M☉; each filter's magnitude and K, as
        `sed_magnitude_<filter>` and `sed_k_<filter>`; and, with a `blue_band`, `rest_colour`.
    """

    curves: KCurves
    columns: dict[str, Floats]


def fit_seds(
    table: Any, settings: SampleSettings, *, chosen: Flags | bool = True, farthest: float = 0.0
) -> SedFits:
    """Fit kcorrect's templates to the AB magnitudes of `table` that `k_correction.sed_fit` names.

    K is to the band blueshifted to z = pivot (Blanton & Roweis 2007). Rows outside the redshift
    limits, not `chosen`, or with fewer than three bands, get NaN. The curves span the redshift
    limits, or else run from 0 to `farthest`.
    """
    from kcorrect.kcorrect import Kcorrect

    fit, pivot = settings.k_correction.sed_fit, settings.k_correction.pivot
    assert fit is not None
    rows = survey_rows(table, settings)
    near, far = settings.redshift_range
    redshift = read_redshifts(rows, settings, *read_positions(rows, settings.columns))
    magnitude, error = _photometry(fit, rows)
    enough = np.isfinite(magnitude).sum(axis=1) >= FEWEST_BANDS
    fitted = (redshift > near) & (redshift <= far) & enough & chosen
    near, far = (LOWEST_REDSHIFT, max(far, farthest)) if farthest else (near, far)
    if not fitted.any():
        raise PhistarError(f"{rows.source}: no galaxy has a redshift and {FEWEST_BANDS} magnitudes")

    bands, z, magnitude = list(fit.photometry), redshift[fitted], magnitude[fitted]
    steps = int(max(far, pivot) / REDSHIFT_STEP) + 1
    span = [0, steps * REDSHIFT_STEP]
    templates = Kcorrect(responses=bands, redshift_range=span, nredshift=steps + 1)
    maggies = np.nan_to_num(10 ** (-0.4 * magnitude))
    inverse_variance = np.nan_to_num((0.4 * np.log(10) * error[fitted] * maggies) ** -2)
    mixture = templates.fit_coeffs(redshift=z, maggies=maggies, ivar=inverse_variance)
    residual = maggies - templates.reconstruct(redshift=z, coeffs=mixture)

    band = bands.index(fit.band)
    # Nodes of REDSHIFTS, thinned to one per REDSHIFT_STEP where they are closer than that.
    nodes = np.r_[near, REDSHIFTS[(near < REDSHIFTS) & (far > REDSHIFTS)]]
    nodes = np.r_[nodes[np.unique(nodes // REDSHIFT_STEP, return_index=True)[1]], far]
    at_rest = templates.reconstruct(redshift=0 * z, coeffs=mixture, band_shift=pivot)[:, [band]]
    fluxes = templates.Amatrix(nodes)[:, band].T

    def k_at_nodes(part: slice) -> Floats:
        ratio = mixture[part].astype(float) @ fluxes / at_rest[part]
        return np.asarray(-2.5 * np.log10(np.maximum(ratio, 1e-10)))

    components, coefficients = _principal_components(k_at_nodes, len(z))
    basis = np.column_stack([np.interp(REDSHIFTS, nodes, curve) for curve in components.T])

    def for_all_rows(values: Floats) -> Floats:
        filled = np.full((len(rows), *values.shape[1:]), np.nan)
        filled[fitted] = values
        return filled

    k = templates.kcorrect(redshift=z, coeffs=mixture, band_shift=pivot)
    # The templates' coefficients are for a distance of 10 pc.
    mass = mixture @ templates.templates.mremain * (distances_of(settings).luminosity(z) * 1e5) ** 2
    added = {"sed_chi2": (residual**2 * inverse_variance).sum(axis=1), "sed_stellar_mass": mass}
    for place, name in enumerate(bands):
        added |= {MAGNITUDE_COLUMN + name: magnitude[:, place], K_COLUMN + name: k[:, place]}
    if fit.blue_band:
        rest = magnitude - k
        added["rest_colour"] = rest[:, bands.index(fit.blue_band)] - rest[:, band]
    columns = {name: for_all_rows(values) for name, values in added.items()}
    return SedFits(KCurves(basis, for_all_rows(coefficients)), columns)


def _principal_components(curves: Callable[[slice], Floats], count: int) -> tuple[Floats, Floats]:
    """The fewest components that give every curve within TOLERANCE, and each one's coefficients."""
    parts = [slice(at, at + _GALAXIES_AT_A_TIME) for at in range(0, count, _GALAXIES_AT_A_TIME)]
    moments = sum((known := np.nan_to_num(curves(part))).T @ known for part in parts)
    components, needed = np.linalg.eigh(moments)[1][:, ::-1], 1
    for part in parts:
        known = np.nan_to_num(curves(part))
        while (
            np.abs(known @ components[:, :needed] @ components[:, :needed].T - known).max()
            > TOLERANCE
        ):
            needed += 1
    components = components[:, :needed]
    return components, np.vstack([curves(part) @ components for part in parts])


def _photometry(fit: SedFit, rows: Catalogue) -> tuple[Floats, Floats]:
    """Magnitudes and errors by row and band; both are NaN where either is unusable."""
    from kcorrect.response import all_responses

    known = all_responses()
    require_known("kcorrect filter", known, *fit.photometry)
    bands = fit.photometry.values()
    magnitude = np.column_stack([rows.magnitudes(band.magnitude) for band in bands])
    error = np.column_stack([rows.magnitudes(band.error) for band in bands])
    usable = np.isfinite(magnitude) & (error > 0)
    return np.where(usable, magnitude, np.nan), np.where(usable, error, np.nan)
