"""What the clustering jobs hand to one another. Importing this costs no more than NumPy."""

import math
from dataclasses import dataclass

from phistar.arrays import Floats
from phistar.clustering.correlation import Correlation
from phistar.clustering.power_law import PowerLawFit, Separations, Window
from phistar.results import Measurement
from phistar.statistics.estimate import Estimate
from phistar.survey.scale import Scale

DEFAULT_RECIPE, PAPER_RECIPE = "default", "paper"


@dataclass(frozen=True)
class SampleFacts:
    """Luminosities are in the user's measure. `averages` hold a mean and a scatter each."""

    series: str
    """The population, or `all`."""
    volume_limited: bool
    redshift: tuple[float, float]
    count: int
    scale: Scale
    H0: float
    threshold: float
    luminosity: tuple[float, float]
    star_formation: float
    averages: dict[str, tuple[float, float]]


@dataclass(frozen=True)
class Counted:
    """One shard of a sample's counts, with what a fit needs to know of the sample."""

    facts: SampleFacts
    correlation: Correlation
    separations: Separations


@dataclass(frozen=True)
class Fits:
    """One recipe's w_p, and what follows from it. `failures` say why any of the rest is None."""

    wp: Estimate
    window: Window
    free: PowerLawFit | None
    fixed: PowerLawFit | None
    bias: Estimate | None
    failures: list[str]

    @property
    def total_covariance(self) -> Floats:
        """That of w_p, with the relative error of 2δ from the whole volume's density."""
        fit, separations = self.fixed or self.free, self.window.separations
        if fit is None or separations is None:
            return self.wp.covariance
        fluctuation = math.sqrt(separations.shared_variance(fit.r0, fit.gamma))
        common = 2 * fluctuation * self.window.wp(fit.r0, fit.gamma)
        return self.wp.with_modes("cosmic_variance", common).covariance


@dataclass(frozen=True)
class SampleClustering:
    """`xi` and `wp` are by estimator, and `fits` by recipe. `fitted` lists bins of r_p."""

    facts: SampleFacts
    pi_edges: Floats
    xi: dict[str, Floats]
    wp: dict[str, Floats]
    pairs: dict[str, Floats]
    estimator: str
    fitted: list[int]
    fits: dict[str, Fits]


@dataclass(frozen=True)
class BiasLine:
    """Relative bias against a population's mean luminosity: the value at `pivot`, and the slope."""

    pivot: float
    parameters: Estimate


@dataclass(frozen=True)
class Clustering:
    """All samples. `ratios` and `lines` are by recipe, and then by name; None if a fit failed."""

    samples: dict[str, SampleClustering]
    ratios: dict[str, dict[str, Estimate | None]]
    lines: dict[str, dict[str, BiasLine]]


def measurement_of(
    estimate: Estimate | None, index: int = 0, unit: str | None = None
) -> Measurement:
    """One value of an estimate for summary.json, or a null where its fit failed."""
    return estimate.measurement(index, unit) if estimate else Measurement(None, unit=unit)
