"""Each galaxy's weight: as the survey states, or else to make up for missing redshifts."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from phistar.arrays import Flags, Floats
from phistar.errors import PhistarError, notify
from phistar.io.catalogue import Catalogue
from phistar.settings.sample import SampleSettings
from phistar.statistics.calibration import ln_calibration
from phistar.survey.completeness import (
    imaging_completeness,
    redshift_completeness,
    sky_completeness,
)
from phistar.survey.footprint import Footprint
from phistar.survey.observables import read_weights
from phistar.survey.sky_map import nested_pixels

# As a part of the Poisson error of the number of galaxies. A smaller loss is left alone.
LEAST_EFFECT = 0.1
LARGE_LOSS = 0.1
FLUX_NODES, MOST_PIECES = 1024, 12
TARGETS_PER_PIXEL, MOST_PIXELS = 100, 400
_OWN_COMPLETENESS = ("detection", "imaging", "redshift_success", "flux_bins", "sky_nside")
_ONCE = {"counted_once": "The footprint's map and the weights describe one loss, which counts once"}


class Targets(NamedTuple):
    """The rows that lie within a field's flux limits and footprint, with or without a redshift."""

    rows: Catalogue
    ra: Floats
    dec: Floats
    log_flux: Floats
    has_redshift: Flags


class Weights(NamedTuple):
    """The targets' uncapped weights, the footprint that goes with them, and what was corrected."""

    values: Floats
    footprint: Footprint
    corrections: dict[str, str]


def weigh(targets: Targets, settings: SampleSettings, footprint: Footprint) -> Weights:
    """The weights of one field's `targets`, with no loss left out or counted twice."""
    rows, ra, dec, log_flux, has_redshift = targets
    stated, lost = settings.completeness, np.count_nonzero(~has_redshift)
    if stated.is_measured and not lost:
        raise PhistarError(
            f"{rows.source}: every target has a redshift, so `completeness` has no loss to measure."
            " Keep the failures in the catalogue, and mark them by `reliable_redshift`, not `cuts`"
        )
    mean_map = footprint.effective_area / footprint.area
    is_mapped = mean_map < 0.99
    if not (settings.columns.weight or stated.given(*_OWN_COMPLETENESS) or is_mapped):
        if has_redshift.any() and lost > LEAST_EFFECT * np.sqrt(len(rows)):
            return _made_up_for(targets, footprint)
        return Weights(np.ones(len(rows)), footprint, {})

    success = np.maximum(redshift_completeness(stated, rows, log_flux, has_redshift), 1e-300)
    given = read_weights(rows, settings.columns, has_redshift)
    weight = given / (success * imaging_completeness(stated, rows))
    restored, corrections = np.nan_to_num(has_redshift / success), {}
    if is_mapped:
        mapped = footprint.completeness(ra, dec)
        is_usable = has_redshift & (given > 0)
        if settings.columns.weight and _undoes(given[is_usable], mapped[is_usable]):
            weight, corrections = weight * mapped, _ONCE
        elif stated.is_measured and _follows(restored, has_redshift, mapped):
            # The map keeps the mean loss and its pattern, and the weights its change with flux.
            weight, corrections = weight * has_redshift.sum() / restored.sum(), _ONCE
            restored = restored / restored.mean() * mapped.mean() / mapped
    if stated.sky_nside:
        footprint = footprint.with_map(sky_completeness(stated.sky_nside, ra, dec, restored))
    _notice_shortfall(targets, weight / footprint.effective_area * footprint.area, settings)
    return Weights(weight, footprint, corrections)


def _undoes(weight: Floats, mapped: Floats) -> bool:
    """Whether the weights go as 1 / map or, for a level map, have its inverse as their mean."""
    if np.log(mapped).std() > 0.03:
        return bool(np.polyfit(np.log(mapped), np.log(weight), 1)[0] < -0.5)
    return bool(abs(np.mean(weight * mapped) - 1) < 0.25 * (1 - mapped.mean()))


def _follows(restored: Floats, has_redshift: Flags, mapped: Floats) -> bool:
    """Whether the fraction of targets with a redshift goes as the map, or equals a level one."""
    if np.log(mapped).std() > 0.03:
        return bool(np.polyfit(mapped / mapped.mean(), restored / restored.mean(), 1)[0] > 0.5)
    return bool(abs(has_redshift.mean() - mapped.mean()) < 0.25 * (1 - mapped.mean()))


def _notice_shortfall(targets: Targets, weight: Floats, settings: SampleSettings) -> None:
    lost = np.mean(~targets.has_redshift)
    left = 1 - np.nansum(weight[targets.has_redshift]) / len(weight)
    if not settings.completeness.detection and min(lost, left) > LARGE_LOSS / 2:
        notify(
            "missing_redshifts",
            f"{lost:.0%} of the targets have no redshift, and the survey's own weights and "
            f"completeness leave {left:.0%} uncorrected, so φ may be that much too low. Try "
            "`completeness: {flux_bins: 10}`, or remove rows that are no galaxies by `cuts`",
        )


def _made_up_for(targets: Targets, footprint: Footprint) -> Weights:
    """Weights that restore the targets' counts against flux, and a map of the rest on the sky."""
    _, ra, dec, log_flux, has_redshift = targets
    # Nothing can stand for targets beyond the last redshift; the checks then find the limit short.
    faintest, brightest = log_flux[has_redshift].min(), log_flux[has_redshift].max()
    matched = (log_flux >= faintest) & (log_flux <= brightest)
    node = np.rint((log_flux - faintest) / max(brightest - faintest, 1e-9) * (FLUX_NODES - 1))
    node = np.clip(node, 0, FLUX_NODES - 1).astype(np.intp)
    wanted, given = (np.bincount(node, chosen, FLUX_NODES) for chosen in (matched, has_redshift))
    rarer = min(has_redshift.sum(), (~has_redshift).sum())
    pieces = int(np.clip(np.sqrt(rarer) / 4, 1, MOST_PIECES))
    weight = np.exp(ln_calibration(wanted, given, pieces, spread=given))[node]

    lost = np.mean(~has_redshift)
    how = f"{lost:.1%} of the targets have no redshift; weights by flux make up for them"
    restored = np.where(has_redshift, weight, 0)[matched]
    if np.isfinite(ra[0]) and (nside := _varies_at(footprint, ra[matched], dec[matched], restored)):
        mapped = footprint.with_map(sky_completeness(nside, ra[matched], dec[matched], restored))
        # The weights have restored the total, so the map only moves it about the sky.
        footprint = replace(mapped, effective_area=footprint.effective_area)
        how += f", with a map at nside {nside} for what varies over the sky"
    if lost > LARGE_LOSS:
        notify(
            "missing_redshifts",
            f"{how}. That is right if they are like the others of their flux. If some are no "
            "galaxies, remove them by `cuts`; if failures depend on colour or z, give "
            "`columns.weight`",
        )
    return Weights(weight, footprint, {"missing_redshifts": how})


def _varies_at(footprint: Footprint, ra: Floats, dec: Floats, restored: Floats) -> int | None:
    """The nside of pixels in which the `restored` fraction varies by more than chance, if any."""
    pixel_area = footprint.area / np.clip(len(ra) / TARGETS_PER_PIXEL, 1, MOST_PIXELS)
    nside = 2 ** int(np.clip(np.log2(np.pi / 3 / pixel_area) / 2 + 0.5, 0, 13))
    pixel = np.unique(nested_pixels(nside, ra, dec), return_inverse=True)[1]
    count = np.bincount(pixel)
    chi_square = np.sum(np.bincount(pixel, restored - 1) ** 2 / count) / max(restored.var(), 1e-9)
    return nside if chi_square > len(count) + 4 * np.sqrt(2 * len(count)) else None
