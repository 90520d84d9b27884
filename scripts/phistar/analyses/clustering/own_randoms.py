"""A user's own random catalogue: reading it, and checking it against the galaxies."""

import numpy as np

from phistar.arrays import Floats
from phistar.clustering.randoms import GivenRandoms
from phistar.errors import PhistarError
from phistar.io.tables import read_catalogue
from phistar.settings.clustering import RandomCatalogue
from phistar.survey.footprint import Footprint
from phistar.survey.observables import redshift_column
from phistar.survey.sectors import is_placed

# Structure alone seldom moves a cumulative distribution by this much, even in a small field.
MOST_MISMATCH = 0.3
CHECKED_REGIONS, LEAST_SHARE = 16, 0.05


def read_randoms(
    source: RandomCatalogue, footprint: Footprint, rng: np.random.Generator
) -> GivenRandoms:
    """The randoms that lie in the `footprint` and have a positive weight, shuffled."""
    named = [each.name for each in (source.ra, source.dec, source.redshift) if each]
    rows = read_catalogue(source.file, [*named, *filter(None, [source.weight])])
    ra, dec = rows.positions(source.ra, source.dec)
    weight = rows.numbers(source.weight) if source.weight else np.ones(len(ra))
    if source.weight and not np.all(weight >= 0):
        raise rows.fault(source.weight, "must be 0 or more for every random")
    redshift = redshift_column(rows, source.redshift) if source.redshift else None
    kept = np.flatnonzero(np.isfinite(ra + dec) & (weight > 0))
    if is_placed(footprint):
        kept = kept[footprint.contains(ra[kept], dec[kept])]
    if not len(kept):
        raise PhistarError(f"{rows.source}: no random lies in the survey's footprint")
    return GivenRandoms(ra, dec, weight, redshift).take(rng.permutation(kept))


def check_sky(given: GivenRandoms, ra: Floats, dec: Floats) -> None:
    """Refuse too few randoms for the galaxies at `ra`, `dec` (deg), or any that miss their sky."""
    if len(given.ra) < len(ra):
        raise PhistarError(
            f"the {len(given.ra):,} randoms in range are fewer than the {len(ra):,} galaxies"
        )
    regions = GivenRandoms(ra, dec, np.ones(len(ra))).regions(
        min(CHECKED_REGIONS, max(len(ra) // 20, 2))
    )
    counts = np.bincount(
        regions.label(given.ra, given.dec), minlength=regions.label(ra, dec).max() + 1
    )
    if counts.min() < LEAST_SHARE * counts.mean():
        raise PhistarError(
            "the randoms miss part of the galaxies' sky: give them, or narrow the footprint"
        )


def check_redshifts(given: GivenRandoms, redshift: Floats, weight: Floats) -> None:
    """Refuse randoms whose redshifts are far from the galaxies' `redshift`, by `weight`."""
    assert given.redshift is not None
    edges = np.r_[0, np.quantile(redshift, np.linspace(0.05, 0.95, 19)), np.inf]
    ours, theirs = (
        np.cumsum(np.histogram(values, edges, weights=weights)[0]) / weights.sum()
        for values, weights in ((redshift, weight), (given.redshift, given.weight))
    )
    if np.abs(ours - theirs).max() > MOST_MISMATCH + 1.5 / np.sqrt(len(redshift)):
        raise PhistarError(
            f"the randoms' median redshift is {np.median(given.redshift):.3g} and the galaxies' "
            f"{np.median(redshift):.3g}: leave out randoms.redshift, and theirs will be drawn"
        )
