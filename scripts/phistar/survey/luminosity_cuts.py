"""A cut in luminosity, found from the galaxies that a condition removed.

It needs no model, so it is found even where a function could bend to hide it.
"""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace

import numpy as np

from phistar.arrays import Floats
from phistar.errors import PhistarError
from phistar.io.catalogue import Catalogue
from phistar.statistics.edges import borders
from phistar.survey import observables
from phistar.survey.field_cuts import FieldGalaxies
from phistar.survey.quantity import read_quantity
from phistar.survey.sample import Sample
from phistar.survey.selection import Selection

VALUES_AT_EDGE, MOST_MISSING = 10, 25


def luminosity_cut(part: Sample, whole: Floats) -> tuple[float, float]:
    """Where the log luminosities of a `part` end sharply, and the `whole`'s go on.

    At an end where they do not, it is the cut that `part` has already, or ∓∞.
    """
    cuts = list(part.selection.luminosity_cut)
    for end, sign in enumerate((1, -1)):
        own, every = sign * part.log_luminosity, sign * whole
        inner = np.sort(own)[min(VALUES_AT_EDGE, len(own)) - 1]
        edge = float(borders(own)[0])
        share = np.count_nonzero(own <= inner) / np.count_nonzero(
            (every >= edge) & (every <= inner)
        )
        if share * np.count_nonzero(every < edge) > MOST_MISSING:
            cuts[end] = sign * edge
    return cuts[0], cuts[1]


def with_luminosity_cut(
    sample: Sample, removed: Collection[tuple[FieldGalaxies, Catalogue]]
) -> Sample:
    """`sample` with any `luminosity_cut` that shows in the rows `removed` by each field's cuts."""
    whole = [sample.log_luminosity]
    for field, rows in removed:
        # They may lack the quantity, or a column that only the sample gains.
        with suppress(PhistarError):
            whole.append(_log_luminosities(rows, field, sample.selection))
    if len(whole) == 1:
        return sample
    cut = luminosity_cut(sample, np.concatenate(whole))
    return replace(sample, selection=replace(sample.selection, luminosity_cut=cut))


def _log_luminosities(rows: Catalogue, field: FieldGalaxies, selection: Selection) -> Floats:
    """Those of the `rows` that lie within the limits of the `field`, for the mean K(z)."""
    settings, (near, far) = field.settings, field.redshift_range
    ra, dec = observables.read_positions(rows, settings.columns)
    redshift = observables.read_redshifts(rows, settings, ra, dec)
    log_flux = observables.read_log_flux(rows, observables.selection_band(settings))
    kept = (redshift > near) & (redshift <= far) & np.isfinite(log_flux)
    for each in field.conditions:
        if not each.measure.is_absolute:
            kept &= each.holds(each.measure.log_flux(rows, settings, log_flux))
    if settings.has_positions:
        kept &= np.isfinite(ra + dec)
        kept[kept] = field.footprint.contains(ra[kept], dec[kept])
    if not settings.quantity:
        return log_flux[kept] + selection.modulus(redshift[kept])
    found = read_quantity(rows.subset(kept), settings.quantity.model_copy(update={"error": None}))
    brightening = selection.evolution.brightening(redshift[kept], selection.distances)
    return np.asarray(found.scale.from_user(found.values) - found.scale.evolves * brightening)
