"""The range of a quantity over which every kind of galaxy can be seen somewhere in a survey.

A galaxy is made fainter in all bands, and in the quantity alike, until it could be seen nowhere.
That gives its own limit in the quantity (Pozzetti et al. 2010). The sample's limit is the least
value that is above the own limits of 99% of the galaxies just beyond it. Bright limits set the
other end in the same way.
"""

from collections.abc import Callable

import numpy as np

from phistar.arrays import Floats
from phistar.survey.cosmology import interpolate
from phistar.survey.sample import Sample
from phistar.survey.visibility import Visibility, visibility_of

# The rest may have a wrong K-correction or colour.
COMPLETE_FRACTION = 0.99
# The galaxies that judge a limit: those within this many dex of it, between two numbers.
WINDOW, FEWEST, MOST = 0.3, 50, 2000
REDSHIFTS_TRIED = 33
NEIGHBOURS = 8


def complete_range(sample: Sample) -> tuple[float, float]:
    """Find the range of `log_luminosity` within which a sample is complete.

    Beyond it, some kinds of galaxy could be seen nowhere in the survey, and no weight makes up for
    them. Every estimator keeps to this range.

    Parameters
    ----------
    sample
        The galaxies. Under one limit with one K(z), the range is exact, and does not depend on
        them.

    Returns
    -------
    faint, bright
        In dex; infinite where nothing is missed, and equal if the sample is nowhere complete.

    References
    ----------
    Pozzetti et al. (2010), for each galaxy's own limit.
    """
    selection = sample.selection
    if selection.known_complete:
        return selection.known_complete
    if sample.beyond_common_limit is None:
        faint, bright = selection.luminosity_limits(np.array(selection.redshift_range))
        return float(faint[0]), float(bright[1])
    if not len(sample):
        return 0.0, 0.0
    low = _end(sample, 1)
    return low, max(-_end(sample, -1), low)


def volume_at(sample: Sample, x: Floats, within: Callable[[Floats], Floats]) -> Floats:
    """The typical volume in which a galaxy with each `log_luminosity` `x` (dex) would be seen.

    `within` gives the volume out to a redshift. The galaxies nearest in x are made brighter or
    fainter, to have that value.
    """
    if sample.beyond_common_limit is None:
        near, far = sample.selection.visible_redshifts(x)
        return within(far) - within(near)
    if not (len(sample) and x.size):
        return np.zeros(x.shape)
    count = 1 if is_seen_alike(sample) else min(NEIGHBOURS, len(sample))
    volumes = moved_to(sample, x.ravel(), count).integral(within)
    return np.asarray(volumes.reshape(*x.shape, count).mean(axis=-1))


def is_seen_alike(sample: Sample) -> bool:
    """Whether a galaxy's x settles its flux in every band, and so its visibility."""
    colours = (float(np.ptp(level - sample.log_luminosity)) for level in sample.levels())
    return all(len(band.k_coefficients) == 1 for band in sample.bands) and max(colours) < 1e-3


def moved_to(sample: Sample, x: Floats, count: int) -> Visibility:
    """For each `x` (dex) in turn, the visibilities of the `count` nearest galaxies, moved to it."""
    order = np.argsort(sample.log_luminosity)
    first = np.searchsorted(sample.log_luminosity[order], x) - count // 2
    like = sample.subset(
        order[np.clip(first, 0, len(sample) - count)[:, None] + np.arange(count)].ravel()
    )
    shift = np.repeat(x, count) - like.log_luminosity
    return visibility_of(sample.selection, like.bands, [each + shift for each in like.levels()])


def _end(sample: Sample, sign: int) -> float:
    """The faint end if `sign` is 1, and minus the bright end if it is −1."""
    x = sign * sample.log_luminosity
    limit, beyond = -np.inf, np.arange(len(x))
    while len(beyond):
        values, enough = x[beyond], min(FEWEST, len(beyond)) - 1
        last = max(values.min() + WINDOW, np.partition(values, enough)[enough])
        judges = beyond[values <= last]
        judges = judges[:: len(judges) // MOST + 1]
        own = x[judges] - _room(sample.subset(judges), sign)
        found = float(np.quantile(own, COMPLETE_FRACTION, method="higher"))
        if found <= values.min():
            return max(found, limit)
        limit, beyond = found, beyond[values >= found]
    return limit


def _room(sample: Sample, sign: int) -> Floats:
    """By how many dex each galaxy could fade (`sign` 1) or brighten (−1), and be seen somewhere."""
    selection, levels, bands = sample.selection, sample.levels(), sample.bands
    room = np.zeros(len(sample))
    for field in (each for each in selection.all_fields if each.area_fraction > 0):
        redshifts = np.geomspace(*field.redshift_range, REDSHIFTS_TRIED)
        margins = np.full((len(sample), len(redshifts)), np.inf)
        ends = [(band, np.array([[faint, bright]])) for band, faint, bright in field.limits]
        if table := field.detection:
            ends.append((table.band, np.array([table.flux_limits(z) for z in redshifts])))
        for band, limits in ends:
            curves = [interpolate(curve, redshifts) for curve in bands[band].k_basis.T]
            modulus = interpolate(selection.common_modulus, redshifts)
            log_flux = levels[band][:, None] - modulus - 0.4 * bands[band].k_coefficients @ curves
            margins = np.minimum(margins, sign * (log_flux - limits[:, int(sign < 0)]))
        room = np.maximum(room, margins.max(axis=1))
    return room
