"""The share of galaxies that a survey records, from which their weights follow."""

import numpy as np

from phistar.arrays import Flags, Floats
from phistar.io.catalogue import Catalogue
from phistar.settings.corrections import CompletenessSettings
from phistar.survey.footprint import SkyMap


def redshift_success(magnitude: Floats, a: float, b: float, c: float) -> Floats:
    """[1 + exp(a (m − b))]^−c (Loveday et al. 2015, Eq. 1)."""
    return np.exp(-c * np.logaddexp(0, a * (magnitude - b)))


def imaging_completeness(settings: CompletenessSettings, rows: Catalogue) -> Floats:
    """The chance that each galaxy is in the images' catalogue; NaN where its column is null."""
    if table := settings.imaging:
        return np.interp(rows.numbers(table.column), table.values, table.completeness)
    return np.ones(len(rows))


def check_imaging_table(settings: CompletenessSettings, rows: Catalogue, kept: Flags) -> None:
    """Refuse galaxies beyond an end of the table at which their weight is still changing."""
    if not (table := settings.imaging):
        return
    values = rows.numbers(table.column)[kept]
    outside = (values < table.values[0], 0, 1), (values > table.values[-1], -1, -2)
    for is_beyond, end, inner in outside:
        last = table.completeness[end]
        is_settled = last in (1, table.completeness[inner]) or last * (settings.cap or np.inf) <= 1
        if is_beyond.any() and not is_settled:
            span = f"{values.min():.4g} to {values.max():.4g}"
            cause = f"runs from {span}, and completeness.imaging ends at {table.values[end]:g}"
            raise rows.fault(table.column, f"{cause}; extend the table, or cut those galaxies")


def redshift_completeness(
    settings: CompletenessSettings, targets: Catalogue, log_flux: Floats, has_redshift: Flags
) -> Floats:
    """The chance that each target gets a redshift; NaN where its column is null."""
    if curve := settings.redshift_success:
        magnitude = targets.magnitudes(curve.column)
        if curve.parameters:
            return redshift_success(magnitude, *curve.parameters)
        # Imported here so that other surveys never load SciPy's optimisers.
        from phistar.survey.success_fit import fit_redshift_success

        return redshift_success(magnitude, *fit_redshift_success(magnitude, has_redshift).best)
    if settings.flux_bins:
        return _share_by_flux(log_flux, has_redshift, settings.flux_bins)
    return np.ones(len(targets))


def _share_by_flux(log_flux: Floats, has_redshift: Flags, bins: int) -> Floats:
    """The share with a redshift, in bins of flux that hold equal numbers of targets."""
    edges = np.quantile(log_flux, np.linspace(0, 1, bins + 1)[1:-1])
    which = np.searchsorted(edges, log_flux)
    share: Floats = np.bincount(which, has_redshift)[which] / np.bincount(which)[which]
    return share


def sky_completeness(nside: int, ra: Floats, dec: Floats, restored: Floats) -> SkyMap:
    """What the weights leave uncorrected in each pixel: restored targets over all targets.

    `restored` is the number of targets that each stands for, and 0 if it has no redshift. A pixel
    without targets is taken as complete.
    """
    size = 12 * nside**2
    pixel = SkyMap("icrs", np.ones(size)).pixels(ra, dec)
    targets = np.bincount(pixel, minlength=size)
    share = np.bincount(pixel, restored, size) / np.maximum(targets, 1)
    return SkyMap("icrs", np.where(targets > 0, share, 1.0))
