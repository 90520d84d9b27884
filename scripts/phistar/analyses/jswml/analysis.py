"""The joint fit of luminosity function, radial density and evolution (Loveday et al. 2015)."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from phistar.analyses.luminosity_function.fit import luminosity_edges
from phistar.analyses.luminosity_function.quoting import as_measurements
from phistar.analyses.luminosity_function.tables import completeness_limit
from phistar.arrays import Floats, Integers
from phistar.errors import FitError, PhistarError, attempt
from phistar.luminosity.binned_fit import BinnedFit, fit_binned
from phistar.luminosity.debiasing import EddingtonBias
from phistar.luminosity.jswml.evolution import (
    EvolutionFit,
    GridMinimum,
    fit_evolution,
    fit_with_jackknife_variances,
)
from phistar.luminosity.jswml.evolving_lf import EvolvingLF, measure_evolving_lf
from phistar.luminosity.jswml.grid import PARAMETERS, GridEdgeError
from phistar.luminosity.jswml.scan import Scan, scan_evolution
from phistar.luminosity.luminosity_cut import require_uncut
from phistar.models.standard import MODELS
from phistar.results import Measurement, Summary
from phistar.settings.jswml import JswmlSettings, ScanSettings
from phistar.settings.luminosity import LuminosityFunctionSettings
from phistar.statistics.estimate import Estimate
from phistar.survey.completeness_limit import complete_range
from phistar.survey.sample import Sample
from phistar.survey.scale import Scale

WIDENINGS = 3
WIDENING = 2.0


@dataclass(frozen=True, eq=False)
class JswmlResult:
    """The evolution that JSWML finds, and the luminosity function and overdensity at it.

    Attributes
    ----------
    evolution
        P, and Q in the survey's law of luminosity evolution, by both methods.
    widened
        Whether the grid of P and Q had to be widened to hold the minimum of χ².
    region
        Each galaxy's jackknife region.
    found
        φ in Mpc⁻³ per dex of `log_luminosity`, and Δ(z), at the LF–redshift method's P and Q.
    fits
        The parametric fits to the binned φ, by model. One that failed holds its FitError, and
        leaves the other results standing.
    bias
        The Eddington bias of the bins, by the first fit; None if the galaxies have no errors.
    jackknife_variances
        The LF–redshift fit with jackknife variances in χ², or None unless it was asked for.
    """

    evolution: EvolutionFit
    widened: bool
    region: Integers
    found: EvolvingLF
    fits: dict[str, BinnedFit | FitError]
    bias: EddingtonBias | None
    jackknife_variances: GridMinimum | FitError | None


def estimate(sample: Sample, settings: JswmlSettings, *, seed: int = 1) -> Summary:
    """Fit the luminosity function, radial overdensity and evolution jointly, and summarise them.

    Parameters
    ----------
    sample
        The galaxies and their selection.
    settings
        The survey file's `jswml` block.
    seed
        Unused, as nothing is random.

    Returns
    -------
    Summary
        Under `jswml`: `P` and `Q` by each method, and the parameters of each model of φ, with 1σ
        errors. See `summarise`.

    Raises
    ------
    PhistarError
        As `analyse` does.

    References
    ----------
    Cole (2011); Loveday et al. (2015).
    """
    return summarise(analyse(sample, settings))


def analyse(sample: Sample, settings: JswmlSettings, scan: Scan | None = None) -> JswmlResult:
    """Fit the evolution by joint stepwise maximum likelihood, and measure φ and Δ(z) at it.

    Density evolves as 10^(0.4 P z). Under the `linear` law, galaxies are brighter by Q (z − z₀)
    mag. P and Q are found on a grid, which is widened up to three times if χ² is least at its edge.
    φ is measured at the P and Q of the LF–redshift method.

    Parameters
    ----------
    sample
        The galaxies and their selection. The fitted Q replaces the sample's own.
    settings
        The survey file's `jswml` block. `P` and `Q` are each a range to search or a value to hold.
    scan
        The result of `scan_sample` for all replicates, if it has been computed already.

    Returns
    -------
    JswmlResult
        P and Q, φ in Mpc⁻³ dex⁻¹, the overdensity Δ(z), and the parametric fits to φ.

    Raises
    ------
    PhistarError
        If most jackknife regions, or the luminosity `range`, hold no galaxy.
    FitError
        If the survey cannot constrain P or Q, or the sample appears to be cut in luminosity.

    References
    ----------
    Cole (2011); Loveday et al. (2015), §§3–5. P and Q are the parameters of Lin et al. (1999).
    """
    region = sample.regions(settings.regions)
    if 2 * np.count_nonzero(np.bincount(region)) < settings.regions:
        raise PhistarError(
            f"Most of the {settings.regions} jackknife regions hold no galaxy; "
            "check the footprint, or lower jswml.regions."
        )
    scan = scan or scan_sample(sample, settings, region)
    scan, evolution, widened = _fit_within_grid(sample, settings, region, scan)
    _require_constraint(evolution.lf_redshift, settings)

    sample = sample.at_Q(evolution.lf_redshift.value[1])
    edges = luminosity_edges(
        sample, LuminosityFunctionSettings(range=settings.range, bins=settings.bins)
    )
    if not np.histogram(sample.log_luminosity, edges)[0].any():
        raise PhistarError(f"No galaxy lies within jswml.range, {list(settings.range or ())}.")
    found = measure_evolving_lf(sample, region, scan, evolution, edges)
    usual = sample.selection.scale.usual_model
    by_default = [usual, "double_schechter"] if usual == "schechter" else [usual]
    models: Sequence[str] = settings.models or by_default
    typical = float(np.median(found.sample.log_luminosity))
    starts = {name: MODELS[name].guesses(typical)[0] for name in models}
    pilot = (
        attempt(fit_binned, found.lf, starts[models[0]])
        if sample.log_luminosity_error is not None
        else None
    )
    bias = EddingtonBias(sample, pilot.model) if isinstance(pilot, BinnedFit) else None
    fits = {name: attempt(fit_binned, found.lf, start, bias) for name, start in starts.items()}
    # A cut at one Q is no cut at another, so a `range` excuses it only while Q is held.
    bounds = (edges[0], edges[-1]) if settings.range and len(scan.Q) == 1 else None
    if isinstance(first := next(iter(fits.values())), BinnedFit):
        advice = "hold jswml.Q, and end jswml.range there"
        require_uncut(
            sample, first.model, bounds, advice=advice, within=found.density.volume_within
        )
        bias = bias and EddingtonBias(sample, first.model)
    compared = None
    if settings.compare_jackknife_variances:
        compared = attempt(fit_with_jackknife_variances, scan, evolution.P)
    return JswmlResult(evolution, widened, region, found, fits, bias, compared)


def summarise(result: JswmlResult) -> Summary:
    """The `jswml` branch of summary.json: P and Q by each method, and each model's parameters.

    If both P and Q were held, the branch `held` replaces the two methods. `clustering_variance` is
    4πJ₃ in Mpc³. A fit that failed gives its reason under `failure`.
    """
    evolution, found = result.evolution, result.found
    scale, beyond = found.sample.selection.scale, found.sample.selection.beyond_one_limit
    branches: dict[str, Measurement | Summary] = {
        "lf_redshift": _evolution_summary(evolution.lf_redshift),
        "mean_probability": _evolution_summary(evolution.mean_probability)
        if evolution.mean_probability
        else {"left_out": Measurement(f"it is defined for one sharp limit, and not with {beyond}")},
        "completeness_limit": completeness_limit(found.sample, complete_range(found.sample)),
        "grid_widened": Measurement(result.widened),
        "clustering_variance": Measurement(evolution.clustering, unit="Mpc3"),
        "correlated_shells": Measurement(evolution.correlated_shells),
    }
    if not evolution.lf_redshift.error.any():
        branches["held"] = branches.pop("lf_redshift")
        del branches["mean_probability"], branches["grid_widened"]
    for name, fit in (result.fits | {"jackknife_variances": result.jackknife_variances}).items():
        if isinstance(fit, BinnedFit):
            branches[name] = _model_summary(fit, found.phi, scale)
        elif isinstance(fit, GridMinimum):
            branches[name] = _evolution_summary(fit)
        elif fit is not None:
            branches[name] = {"failure": Measurement(str(fit))}
    return {"jswml": branches}


def _fit_within_grid(
    sample: Sample, settings: JswmlSettings, region: Integers, scan: Scan
) -> tuple[Scan, EvolutionFit, bool]:
    """Widen the grid while χ² is least at its edge."""
    for widenings in range(WIDENINGS + 1):
        if not np.array_equal(scan.Q, grid_values(settings.Q, settings.Q_cells)):
            scan = scan_sample(sample, settings, region)
        try:
            fit = fit_evolution(
                scan,
                grid_values(settings.P, settings.P_cells),
                clustering=settings.clustering_variance,
                priors=(settings.P_prior, settings.Q_prior),
            )
        except GridEdgeError as edge:
            cause = str(edge)
            wider = {
                name: _widened(getattr(settings, name), side)
                for name, side in zip(PARAMETERS, edge.sides, strict=True)
                if side
            }
            settings = settings.model_copy(update=wider)
        else:
            return scan, fit, widenings > 0
    raise FitError(
        f"This survey cannot constrain P and Q: {cause}, even after widening it {WIDENINGS} "
        "times. Check the K-correction and the flux limit, or hold one by giving it one value."
    )


def _widened(bounds: tuple[float, float], side: float) -> tuple[float, float]:
    low, high = bounds
    return (low, high + WIDENING) if side > 0 else (low - WIDENING, high)


def _require_constraint(estimate: GridMinimum, settings: JswmlSettings) -> None:
    for name, error in zip(PARAMETERS, estimate.error, strict=True):
        if error > max(np.ptp(getattr(settings, name)) / 2, 1.0):
            raise FitError(
                f"This survey cannot constrain {name}: its error of ±{error:.2g} spans the whole "
                f"range that was searched. Hold {name} fixed by giving it one value."
            )


def _evolution_summary(estimate: GridMinimum) -> Summary:
    (P, Q), covariance = estimate.value, estimate.covariance
    summary = as_measurements(PARAMETERS, estimate)
    summary["P_plus_Q"] = Measurement(P + Q, np.sqrt(covariance.sum()) or None)
    if estimate.ridge_slope is not None:
        summary["covariance"] = Measurement(covariance[0, 1])
        summary["correlation"] = Measurement(covariance[0, 1] / estimate.error.prod())
        summary["ridge_slope"] = Measurement(estimate.ridge_slope)
        summary["ridge_intercept"] = Measurement(Q - estimate.ridge_slope * P)
    return summary


def _model_summary(fit: BinnedFit, phi: Estimate, scale: Scale) -> Summary:
    jacobian = fit.model.user_jacobian(magnitudes=scale.is_magnitude) @ fit.response
    values = fit.model.quoted(scale.knee)
    summary = as_measurements(values, phi.mapped(jacobian, list(values.values())), scale, fit.model)
    return summary | {"chi2": Measurement(fit.chi2), "freedom": Measurement(fit.freedom)}


def grid_values(given: tuple[float, float] | float, cells: int) -> Floats:
    """The grid of P or Q: `cells` points across a `given` range, or the one value to hold."""
    return np.linspace(*given, cells) if isinstance(given, tuple) else np.array([given])


def scan_sample(
    sample: Sample, settings: ScanSettings, region: Integers, replicates: range | None = None
) -> Scan:
    """Solve for the radial density and φ at each Q of the grid, in each of the `replicates`.

    Replicate 0 is the whole sample, and replicate k omits the galaxies whose jackknife `region` is
    k − 1. By default all are solved.
    """
    return scan_evolution(
        sample,
        grid_values(settings.Q, settings.Q_cells),
        region=region,
        omitted=tuple(k - 1 for k in replicates or range(settings.regions + 1)),
        redshift_bins=settings.redshift_bins,
        split=settings.split,
    )
