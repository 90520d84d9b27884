"""The parts of a survey's sky that lack faint galaxies, beside other parts at the same redshift."""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

import numpy as np
import scipy

from phistar.arrays import Floats, Integers
from phistar.survey.frames import unit_vectors
from phistar.survey.prediction import Prediction

STRAY_FRACTION = 0.005
# Faint galaxies may be this many times rarer in one environment than on average.
ENVIRONMENT = 1.3
# The parts of a sample that are tried as its faint galaxies, and the most galaxies that are used.
FAINTEST, MOST_TRIED = (0.02, 0.06, 0.15, 0.35), 6000
# The directions and parts overlap so much that they amount to about this many.
INDEPENDENT_TRIALS = 20
DIRECTIONS = np.array(
    [each for each in product(range(-2, 3), repeat=3) if np.gcd.reduce(each) == 1]
)


class ShallowPart(NamedTuple):
    """Sky that seems less deep: its `share` of the area and its galaxies' `log_flux`.

    `missing` is the weighted number that it lacks, and `chance` that of lacking them by accident.
    """

    share: float
    log_flux: Floats
    missing: float
    chance: float


def shallow_parts(prediction: Prediction) -> Iterator[ShallowPart]:
    """The shallowest regions of each of several sizes, and then the shallowest side of the sky."""
    some = prediction.on_sky
    order = np.argsort(some.log_flux)
    shell = prediction.shell(min(len(some) // 100 + 1, 20))[order]
    galaxies = some.log_flux[order], some.weight[order], shell
    for regions, fraction in product((32, 8, 4), (0, STRAY_FRACTION)):
        if 2 * regions > prediction.cells or 0 < fraction * len(some) < regions:
            continue
        region = prediction.coarser(regions)[order]
        expected, seen = _fainter_than_regions(*galaxies, region, fraction)
        # By chance, each region's first galaxy lies one galaxy in.
        by_chance, is_shallow = (seen + 1).sum(), expected - seen > (expected - seen).max() / 3
        yield ShallowPart(
            is_shallow.mean(),
            galaxies[0][is_shallow[region]],
            (expected.sum() - by_chance) / len(some) * prediction.total,
            scipy.special.gammaincc(by_chance, expected.sum() / ENVIRONMENT),
        )
    tried = slice(None, None, len(some) // MOST_TRIED + 1)
    position = unit_vectors(some.ra[order[tried]], some.dec[order[tried]])
    yield _shallow_side(
        position, galaxies[0][tried], galaxies[1][tried], shell[tried], prediction.total
    )


def _fainter_than_regions(
    log_flux: Floats, weight: Floats, shell: Integers, region: Integers, strays: float
) -> Floats:
    """The galaxies expected and seen in each region, beyond all of its own but that part, `strays`.

    The galaxies run from faint to bright, and each redshift `shell` is compared with itself.
    """
    found = np.zeros((2, region.max() + 1))
    in_shell = np.maximum(np.bincount(shell, weight), 1e-300)
    for each in np.unique(region):
        own = np.flatnonzero(region == each)
        seen = int(strays * len(own))
        fainter = slice(np.searchsorted(log_flux, log_flux[own[seen]]))
        part = np.bincount(shell[fainter], weight[fainter], len(in_shell)) / in_shell
        found[:, each] = weight[own] @ part[shell[own]] / weight[own[: seen + 20]].mean(), seen
    return found


def _shallow_side(
    position: Floats, log_flux: Floats, weight: Floats, shell: Integers, total: float
) -> ShallowPart:
    """The galaxies beyond all the faint ones, in the direction in which that is least likely.

    A border that runs across the regions leaves each of them some faint galaxies.
    """
    centred = position - position.mean(axis=0)
    along = np.linalg.svd(centred, full_matrices=False)[0] @ DIRECTIONS.T
    found = []
    for part in FAINTEST:
        is_faint = log_flux <= np.quantile(log_flux, part)
        if is_faint.all():
            continue
        fraction = np.bincount(shell, is_faint) / (np.bincount(shell) + 1)
        is_beyond = along > along[is_faint].max(axis=0)
        surprise = -np.log1p(-fraction[shell]) @ is_beyond
        found.append((surprise.max(), is_beyond[:, surprise.argmax()], is_faint))
    if not found or not (worst := max(found, key=lambda each: each[0]))[0]:
        return ShallowPart(0, log_flux, 0, 1)
    surprise, is_beyond, is_faint = worst
    share = weight @ is_beyond / (weight @ ~is_faint)
    missing = total * share / max(1 - share, 0.1) * (weight @ is_faint) / weight.sum()
    chance = INDEPENDENT_TRIALS * np.exp(-surprise / ENVIRONMENT)
    return ShallowPart(share, log_flux[is_beyond], missing, chance)
