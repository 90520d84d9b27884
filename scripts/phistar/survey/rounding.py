"""The true faint limit of a catalogue whose magnitudes or fluxes are rounded."""

import numpy as np

from phistar.arrays import Flags, Floats
from phistar.survey.fields import is_within
from phistar.survey.scale import FluxScale

LEVELS, FEWEST_TIES = 5, 3
# A correction is made if it would move the number of galaxies by this part of its error.
LEAST_EFFECT = 0.2


def unrounded_limit(
    log_flux: Floats, targets: Flags, stated: float, band: FluxScale
) -> tuple[float, Floats] | None:
    """What the `stated` limit (dex) stands for, and `log_flux` to suit; None if not rounded.

    With magnitudes to 0.1, a limit of 17.7 admits all up to 17.75, unless the catalogue was cut
    before it was rounded. How full the last value's cell is among the `targets` tells which. If it
    was cut first, the limit stands, and those galaxies are moved to the middle of what is left of
    their cell.
    """
    values = log_flux[targets & is_within(log_flux, stated, np.inf)]
    if np.isinf(stated) or len(values) < LEVELS * FEWEST_TIES:
        return None
    levels, counts = np.unique(values.round(9), return_counts=True)
    written, counts = band.to_user(levels[:LEVELS]), counts[:LEVELS]
    steps = np.diff(written)
    if len(counts) < LEVELS or counts.mean() < FEWEST_TIES or np.ptp(steps) > 0.01 * abs(steps[0]):
        return None
    bounds = band.from_user(np.append(written, written[-1] + steps[0]) - steps[0] / 2)
    widths = np.diff(bounds)
    # Euclidean counts change by 1.5 ln 10 for each dex.
    effect = 1.5 * np.log(10) * widths[0] / 2 * np.sqrt(len(values))
    if not effect > LEAST_EFFECT or stated < bounds[0] - widths[0]:
        return None

    middles = (bounds[1:] + bounds[:-1]) / 2
    trend = np.polyfit(middles[1:], np.log(counts[1:] / widths[1:]), 1)
    if_whole = np.exp(np.polyval(trend, middles[0])) * widths[0]
    left = (bounds[1] - stated) / widths[0]
    goes_on = np.any(log_flux[targets] < bounds[0])
    if goes_on or left >= 1 or counts[0] > if_whole * np.sqrt(left):
        return float(bounds[0]), log_flux
    return stated, np.where(np.abs(log_flux - levels[0]) < 1e-9, (stated + bounds[1]) / 2, log_flux)
