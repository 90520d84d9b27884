"""What the `luminosity_function` analysis finds, as its tables and figures take it."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from phistar.arrays import Floats, Integers
from phistar.errors import FitError
from phistar.luminosity.binned import BinnedLF
from phistar.models.base import Model
from phistar.statistics.estimate import Estimate
from phistar.survey.scale import FluxScale, Scale

if TYPE_CHECKING:
    from phistar.settings.luminosity import LuminosityFunctionSettings
    from phistar.survey.sample import Sample

Interval = tuple[float, float]
ESTIMATOR_NAMES = {"vmax": "1/Vmax", "swml": "SWML", "jswml": "JSWML"}


@dataclass(frozen=True)
class SliceLF:
    """The binned luminosity function in a `redshift` slice, `corrected` for evolution or not."""

    redshift: Interval
    corrected: bool
    binned: BinnedLF

    @property
    def labels(self) -> dict[str, float]:
        """The slice's redshift limits, as the table columns `z_min` and `z_max`."""
        return {"z_min": self.redshift[0], "z_max": self.redshift[1]}


@dataclass(frozen=True)
class Completeness:
    """Two tests of completeness, at trial flux limits from the survey's own to brighter ones.

    Attributes
    ----------
    band, log_flux
        The selection band's measure, and the trial limits in it.
    t_c
        T_c of Rauzy (2001) at each: a unit normal variate for a complete sample. Or why it is
        left out.
    v_over_vmax
        ⟨V/Vmax⟩ at each: 0.5 for a complete, uniform population that does not evolve.
    """

    band: FluxScale
    log_flux: Floats
    t_c: Floats | FitError
    v_over_vmax: Estimate


@dataclass(frozen=True, kw_only=True)
class LuminosityResult:
    """The luminosity function of one sample, in Mpc⁻³ per dex of `log_luminosity`.

    Attributes
    ----------
    scale
        Converts luminosities and densities to the user's measure.
    redshift
        The range that was fitted.
    evolution
        The correction for evolution, as text for legends and table headers.
    edges
        The bin edges, in `log_luminosity`.
    complete
        The range of `log_luminosity` over which the sample is complete.
    model, uniform
        The density-free fit, and that for a uniform density, unless they failed. The usual model
        stands in for the first, if that can be fitted.
    range, outliers
        The settings' `range`, ended at any cut; and the `Sample.row` of each galaxy set aside.
    binned
        The binned estimates, by the keys of `ESTIMATOR_NAMES`. One that is left out is absent.
    slices
        The 1/Vmax estimates in redshift slices.
    redshift_edges, redshift_counts
        The unweighted redshift histogram of the whole sample, up to its 98th percentile.
    references
        Published luminosity functions by label, converted to the survey's H₀.
    """

    scale: Scale
    redshift: Interval
    evolution: str
    edges: Floats
    complete: Interval
    model: Model | None
    range: Interval | None
    outliers: Integers
    uniform: Model | None
    binned: dict[str, BinnedLF]
    slices: list[SliceLF]
    completeness: Completeness
    redshift_edges: Floats
    redshift_counts: Integers
    references: dict[str, Model]

    def as_fitted(
        self, sample: Sample, settings: LuminosityFunctionSettings
    ) -> tuple[Sample, LuminosityFunctionSettings]:
        """A `sample` less the outliers, and its `settings` with the range, for further fits."""
        kept = sample.subset(~np.isin(sample.row, self.outliers)) if len(self.outliers) else sample
        return kept, settings.model_copy(update={"range": self.range})
