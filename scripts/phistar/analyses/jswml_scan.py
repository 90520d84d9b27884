"""The part of the JSWML analysis that is split over jackknife regions."""

import numpy as np

from phistar.arrays import Floats, Integers
from phistar.luminosity.evolution_scan import Scan, scan_evolution
from phistar.settings.jswml import ScanSettings
from phistar.survey.sample import Sample


def grid_values(given: tuple[float, float] | float, cells: int) -> Floats:
    return np.linspace(*given, cells) if isinstance(given, tuple) else np.array([given])


def scan_sample(
    sample: Sample, settings: ScanSettings, region: Integers, replicates: range | None = None
) -> Scan:
    """Replicate 0 is the whole sample, and replicate k omits region k − 1. By default, all."""
    return scan_evolution(
        sample,
        grid_values(settings.Q, settings.Q_cells),
        region=region,
        omitted=tuple(k - 1 for k in replicates or range(settings.regions + 1)),
        redshift_bins=settings.redshift_bins,
        split=settings.split,
    )
