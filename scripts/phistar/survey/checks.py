"""Checks for mistakes in a survey's description that would silently bias its results.

Each raises a PhistarError. One that takes `settings` can be turned off by their `skip_checks`, and
`source` names the catalogue in its message.
"""

from collections import Counter

import numpy as np

from phistar.arrays import Floats
from phistar.io.catalogue import Catalogue
from phistar.settings.checks import refuse
from phistar.settings.cosmology import LIGHT_SPEED
from phistar.settings.measurements import HIGHEST_REDSHIFT
from phistar.settings.sample import SampleSettings
from phistar.survey.sample import Sample
from phistar.survey.scale import FluxScale
from phistar.survey.sed_bands import LARGEST_SCATTER, differences

MAX_FRACTION_REPEATED = 0.005
AB_ZERO_POINT = 8.9  # the magnitude of 1 Jy


def check_redshifts(rows: Catalogue, name: str, redshift: Floats) -> None:
    """Refuse the column `name` if its median positive `redshift` is over 20, as for cz in km/s."""
    known = redshift[redshift > 0]
    if known.size and np.median(known) > HIGHEST_REDSHIFT:
        typical = f"{np.median(known):.0f} (z = {np.median(known) / LIGHT_SPEED:.2g} if in km/s)"
        advice = f"declare velocities as {{name: {name}, unit: km/s}}"
        raise rows.fault(name, f"is no redshift, with a median of {typical}; {advice}")


def check_ids(settings: SampleSettings, rows: Catalogue, name: str) -> None:
    """Refuse `rows` whose column `name` repeats an id. Blank ids may repeat."""
    counts = Counter(rows.text(name).tolist())
    if repeated := [each for each, count in counts.items() if count > 1 and each]:
        cause = f"repeats {len(repeated)} ids, such as {repeated[0]!r}"
        refuse(settings.skip_checks, "repeats", str(rows.fault(name, cause)))


def check_repeated_rows(settings: SampleSettings, source: str, sample: Sample) -> None:
    """Refuse a sample in which over 0.5% of rows repeat another's position, redshift and flux."""
    fingerprints = np.sort(
        sample.ra + np.e * sample.dec + np.pi * sample.log_flux + sample.redshift
    )
    repeats = np.count_nonzero(np.diff(fingerprints) == 0)
    if repeats > MAX_FRACTION_REPEATED * len(sample):
        cause = f"{source}: {repeats} rows repeat another's position, redshift and brightness"
        refuse(settings.skipped_anywhere, "repeats", cause)


def check_sed_band(
    settings: SampleSettings, rows: Catalogue, log_flux: Floats, band: FluxScale
) -> None:
    """Refuse a `sed_fit.band` whose photometry in `rows` is not that of the selection band."""
    fit = settings.k_correction.sed_fit
    assert fit is not None
    found = differences(rows, -2.5 * log_flux + (0 if band.is_magnitude else AB_ZERO_POINT))
    offset, scatter = found.get(fit.band, (0, 0))
    nearer = [name for name, other in found.items() if other[0] < offset and other[1] < scatter]
    if nearer or scatter > LARGEST_SCATTER:
        best = min(nearer, key=found.__getitem__, default=None)
        cause = (
            f"sed_fit.band is {fit.band}, but it must be the band that the survey is selected in"
        )
        refuse(
            settings.skip_checks, "sed_band", cause + f", which is more like {best}" * bool(best)
        )
