"""Checks for mistakes in a survey's description that would silently bias its results.

Each raises a PhistarError. One that takes `settings` can be turned off by their `skip_checks`, and
`source` names the catalogue in its message.
"""

from collections import Counter

import numpy as np

from phistar.arrays import Flags, Floats
from phistar.io.catalogue import Catalogue
from phistar.settings.checks import refuse
from phistar.settings.cosmology import LIGHT_SPEED
from phistar.settings.measurements import HIGHEST_REDSHIFT
from phistar.settings.sample import SampleSettings
from phistar.survey.footprint import SQUARE_DEGREES, Footprint
from phistar.survey.sample import Sample
from phistar.survey.scale import FluxScale
from phistar.survey.sed_bands import LARGEST_SCATTER, differences
from phistar.survey.unstated_cuts import fraction_left_empty

MAX_FRACTION_OUTSIDE = 0.1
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
        refuse(settings.skip_checks, "repeats", cause)


def check_mostly_inside(settings: SampleSettings, source: str, inside: Flags) -> None:
    """Refuse if over 10% of the galaxies, and more than three, are not `inside` the footprint."""
    outside = np.count_nonzero(~inside)
    if outside > max(MAX_FRACTION_OUTSIDE * len(inside), 3):
        cause = f"{source}: {outside} of {len(inside)} galaxies lie outside the footprint"
        cause += "; check its frame and the columns' units"
        refuse(settings.skip_checks, "outside_footprint", cause)


def check_footprint_filled(
    settings: SampleSettings, source: str, footprint: Footprint, ra: Floats, dec: Floats
) -> None:
    """Refuse a footprint of which over 20% is all but empty of the galaxies at `ra`, `dec` (deg).

    It is divided into at most 100 regions of equal area, each expecting 25 galaxies or more.
    """
    regions = min(len(ra) // 25, 100)
    if empty := fraction_left_empty(footprint.even_points(1 << 14), regions, ra, dec):
        area = f"{footprint.area * SQUARE_DEGREES:.5g} deg²"
        cause = f"{source}: the galaxies leave {empty:.0%} of the footprint's {area} empty"
        refuse(settings.skip_checks, "empty_footprint", cause)


def check_counts_at_limit(
    settings: SampleSettings, source: str, log_flux: Floats, faint: float, scale: FluxScale
) -> None:
    """Refuse number counts that vanish short of the stated limit; they rise toward a true one.

    `log_flux` and the limit `faint` are in dex, as `scale` defines them.
    """
    above = log_flux - faint
    short = len(above) >= 10 and above.min() > 0.5
    for width in (0.05, 0.1, 0.2, 0.4):  # dex
        counts = np.bincount(np.minimum(above / width, 1000).astype(int))
        short |= counts.max() >= 30 and counts[0] < 0.1 * counts.max()
    if short:
        faintest = scale.apparent(float(np.quantile(log_flux, 0.01)))
        cause = f"{source}: the limit is {scale.apparent(faint)}, but the data end near {faintest}"
        refuse(settings.skip_checks, "flux_limit", cause)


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
