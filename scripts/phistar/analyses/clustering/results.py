"""The results that the clustering jobs pass on. Importing them costs no more than NumPy."""

from dataclasses import dataclass

from phistar.arrays import Floats
from phistar.clustering.correlation import Correlation
from phistar.clustering.power_law import PowerLawFit
from phistar.clustering.separations import Separations
from phistar.clustering.window import Window
from phistar.results import Measurement
from phistar.statistics.estimate import Estimate
from phistar.survey.scale import Scale

DEFAULT_RECIPE, PAPER_RECIPE = "default", "paper"


@dataclass(frozen=True)
class SampleFacts:
    """The description of a clustering sample. Luminosities are M in mag, or log₁₀(νL_ν/L☉).

    Attributes
    ----------
    series
        The name of the population, or `all`.
    redshift
        The sample's range.
    H0
        In km/s/Mpc.
    threshold
        The luminosity at the faint limit at the highest redshift; NaN unless volume-limited.
    luminosity
        The unweighted mean, and the r.m.s. scatter about it.
    star_formation
        The rate at that mean, in M☉/yr (Wang & Rowan-Robinson 2010, Eq. 34); NaN unless the survey
        is selected at 60 µm.
    averages
        The mean and r.m.s. scatter of catalogue columns, by name.
    """

    series: str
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
    """One shard of a sample's pair counts, with what a fit needs to know of the sample.

    `separations` gives the integral constraint and the cosmic variance of any power law.
    """

    facts: SampleFacts
    correlation: Correlation
    separations: Separations


@dataclass(frozen=True)
class Fits:
    """w_p with the errors of one recipe, and the power laws and bias fitted to it.

    Attributes
    ----------
    wp
        The projected correlation function in each bin of r_p, in Mpc.
    window
        The bins, π_max, survey volume and infall for which a model of w_p allows.
    free, fixed
        Power laws with γ fitted, and with γ held at the fiducial value.
    bias
        The bias relative to the fiducial power law, in the bin that holds `bias_scale`.
    failures
        The reason for each of `free`, `fixed` and `bias` that is None.
    """

    wp: Estimate
    window: Window
    free: PowerLawFit | None
    fixed: PowerLawFit | None
    bias: Estimate | None
    failures: list[str]

    @property
    def wp_with_cosmic_variance(self) -> Estimate:
        """w_p with the cosmic variance of the fitted power law too, if there is one."""
        fit = self.fixed or self.free
        if fit is None:
            return self.wp
        return self.wp.with_modes("cosmic_variance", self.window.cosmic_modes(fit.r0, fit.gamma))


@dataclass(frozen=True)
class SampleClustering:
    """The correlation functions of one sample, and the fits to them.

    Attributes
    ----------
    pi_edges
        The bins of line-of-sight separation, in Mpc.
    xi, wp
        ξ(r_p, π), and w_p(r_p) in Mpc, by estimator.
    pairs
        The weighted counts `DD`, `DR`, `RD` and `RR`, by (r_p, π).
    estimator
        The estimator whose w_p is fitted.
    fitted
        The indices of the fitted bins of r_p.
    fits
        By recipe: `default` resamples regions, and `paper`, if asked for, resamples single galaxies
        as Wang & Rowan-Robinson (2010) do.
    """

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
    """A straight line through a population's relative bias against mean luminosity.

    Attributes
    ----------
    pivot
        The average of the samples' mean luminosities: M in mag, or log₁₀(νL_ν/L☉).
    parameters
        The bias at `pivot`, and the slope per mag or per dex.
    """

    pivot: float
    parameters: Estimate


@dataclass(frozen=True)
class Clustering:
    """The clustering of all of a survey's samples, and the comparisons between them.

    Attributes
    ----------
    ratios
        Bias ratios b₁/b₂, by recipe and then by name; None if no pair of samples has both fits.
    lines
        Bias against luminosity, by recipe and then by population.
    """

    samples: dict[str, SampleClustering]
    ratios: dict[str, dict[str, Estimate | None]]
    lines: dict[str, dict[str, BiasLine]]


def measurement_of(
    estimate: Estimate | None, index: int = 0, unit: str | None = None
) -> Measurement:
    """Value `index` of an estimate as a leaf of summary.json, or a null if its fit failed."""
    return estimate.measurement(index, unit) if estimate else Measurement(None, unit=unit)
