"""What the JSWML figures draw, in classes that are light to import."""

from dataclasses import dataclass

from phistar.analyses.luminosity_results import SliceLF
from phistar.arrays import Floats
from phistar.luminosity.binned import BinnedLF
from phistar.luminosity.models import Model
from phistar.survey.scale import Scale


@dataclass(frozen=True, eq=False)
class JswmlFunctions:
    """The luminosity functions at the best P and Q, per dex of the internal log luminosity."""

    scale: Scale
    P: float
    Q: float
    binned: BinnedLF
    slices: list[SliceLF]
    points: Floats
    smoothed: Floats
    """At `points`."""
    bandwidth: float
    models: dict[str, Model]
    references: dict[str, Model]
