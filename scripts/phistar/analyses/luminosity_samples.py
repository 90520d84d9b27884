"""The redshift slices, corrections and jackknife regions that the luminosity analyses share."""

import numpy as np

from phistar.arrays import Integers
from phistar.errors import PhistarError
from phistar.luminosity.vmax import without_density_evolution
from phistar.resampling.regions import equal_area_regions
from phistar.settings.luminosity import LuminosityFunctionSettings
from phistar.survey.sample import Sample

POINTS_PER_REGION = 1024


def redshift_slice(sample: Sample, bounds: tuple[float, float] | None) -> Sample:
    """The part of a sample within `bounds`, or all of it."""
    if bounds is None:
        return sample
    near, far = sample.selection.redshift_range
    if bounds[1] <= near or bounds[0] >= far:
        raise PhistarError(
            f"redshifts {bounds[0]:g} to {bounds[1]:g} lie outside the survey's {near:g} to {far:g}"
        )
    return sample.in_redshift_range(*bounds)


def corrected(sample: Sample, settings: LuminosityFunctionSettings) -> Sample:
    """The sample with the evolution taken out that the luminosity function assumes."""
    return without_density_evolution(sample.at_Q(settings.Q), settings.P)


class SkyRegions:
    """Jackknife regions of a sample's footprint that should hold equal numbers of galaxies."""

    def __init__(self, sample: Sample, count: int) -> None:
        footprint = sample.selection.footprint
        ra, dec = footprint.even_points(POINTS_PER_REGION * max(count, 32))
        completeness = footprint.completeness(ra, dec)
        # Keeping a point each time the running total passes an integer thins them without noise.
        kept = np.diff(np.floor(np.cumsum(completeness / completeness.max())), prepend=0) > 0
        self._regions = equal_area_regions(ra[kept], dec[kept], count)

    def __call__(self, sample: Sample) -> Integers:
        return self._regions.label(sample.ra, sample.dec)
