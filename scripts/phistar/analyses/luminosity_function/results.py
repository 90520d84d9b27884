"""What the `luminosity_function` analysis finds, as its tables and figures take it."""

from dataclasses import dataclass

from phistar.arrays import Floats, Integers
from phistar.luminosity.binned import BinnedLF
from phistar.luminosity.models import Model
from phistar.statistics.estimate import Estimate
from phistar.survey.scale import Scale

Interval = tuple[float, float]
ESTIMATOR_NAMES = {"vmax": "1/Vmax", "swml": "SWML", "jswml": "JSWML"}


@dataclass(frozen=True)
class SliceLF:
    """The 1/Vmax estimate in a redshift slice, `corrected` for evolution or not."""

    redshift: Interval
    corrected: bool
    binned: BinnedLF

    @property
    def labels(self) -> dict[str, float]:
        """The columns that tell this slice from others in a table."""
        return {"z_min": self.redshift[0], "z_max": self.redshift[1]}


@dataclass(frozen=True)
class Completeness:
    """Both tests, for trial flux limits from the survey's own upwards."""

    log_flux: Floats
    t_c: Floats
    v_over_vmax: Estimate


@dataclass(frozen=True, kw_only=True)
class LuminosityResult:
    scale: Scale
    redshift: Interval
    evolution: str
    edges: Floats
    model: Model
    binned: dict[str, BinnedLF]
    slices: list[SliceLF]
    completeness: Completeness
    redshift_edges: Floats
    redshift_counts: Integers
    references: dict[str, Model]
