"""What the luminosity analyses find. Figures load these, so nothing here is slow to import."""

from dataclasses import dataclass

from phistar.arrays import Floats, Integers
from phistar.luminosity.binned import BinnedLF
from phistar.luminosity.density_evolution import EvolutionFit
from phistar.luminosity.models import Model
from phistar.luminosity.uncertainty import Uncertainty
from phistar.survey.scale import Scale

Interval = tuple[float, float]
ESTIMATOR_NAMES = {"vmax": "1/Vmax", "swml": "SWML", "jswml": "JSWML"}


@dataclass(frozen=True)
class SliceLF:
    """The 1/Vmax estimate in a redshift slice, `corrected` for evolution or not."""

    redshift: Interval
    corrected: bool
    binned: BinnedLF


@dataclass(frozen=True)
class Completeness:
    """Both tests, for trial flux limits from the survey's own upwards."""

    log_flux: Floats
    t_c: Floats
    v_over_vmax: Floats
    v_over_vmax_error: Floats


@dataclass(frozen=True, kw_only=True)
class LuminosityResult:
    scale: Scale
    redshift: Interval
    evolution: str
    edges: Floats
    model: Model
    uncertainty: Uncertainty
    binned: dict[str, BinnedLF]
    slices: list[SliceLF]
    completeness: Completeness
    redshift_edges: Floats
    redshift_counts: Integers
    references: dict[str, Model]


@dataclass(frozen=True)
class EvolutionRow:
    """P and Q in one redshift range and cosmology."""

    Om0: float
    redshift: Interval
    count: int
    P: EvolutionFit
    Q: EvolutionFit


@dataclass(frozen=True)
class EvolutionResult:
    """The first row is the headline. `contrast` is the density over that row's (1 + z)^P."""

    rows: list[EvolutionRow]
    law: str
    edges: Floats
    contrast: Floats
    contrast_error: Floats


@dataclass(frozen=True)
class SelectionCurve:
    """A smooth selection function on a grid of redshifts, and the dN/dz that it predicts."""

    slope: Floats
    density: Floats
    counts: Floats


@dataclass(frozen=True, kw_only=True)
class SelectionResult:
    scale: Scale
    edges: Floats
    slope: Floats
    slope_error: Floats
    density: Floats
    density_error: Floats
    luminosity_function: BinnedLF
    grid: Floats
    fit: SelectionCurve
    references: dict[str, SelectionCurve]
    redshift_edges: Floats
    counts: dict[str, Floats]
    """Histograms of redshift, per unit redshift."""
