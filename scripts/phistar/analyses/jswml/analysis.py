"""The joint fit of luminosity function, radial density and evolution (Loveday et al. 2015)."""

from dataclasses import dataclass

import numpy as np

from phistar.analyses.luminosity_function.fit import as_measurements, luminosity_edges
from phistar.arrays import Floats, Integers
from phistar.errors import FitError, PhistarError, attempt
from phistar.luminosity.binned_fit import BinnedFit, fit_binned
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
from phistar.luminosity.models import MODELS
from phistar.results import Measurement, Summary
from phistar.settings.jswml import JswmlSettings, ScanSettings
from phistar.settings.luminosity import LuminosityFunctionSettings
from phistar.statistics.estimate import Estimate
from phistar.survey.sample import Sample
from phistar.survey.scale import Scale

WIDENINGS = 3
WIDENING = 2.0


@dataclass(frozen=True, eq=False)
class JswmlResult:
    evolution: EvolutionFit
    widened: bool
    region: Integers
    found: EvolvingLF
    fits: dict[str, BinnedFit | FitError]
    """By model. A fit that fails leaves the other results standing."""
    jackknife_variances: GridMinimum | FitError | None


def estimate(sample: Sample, settings: JswmlSettings, *, seed: int = 1) -> Summary:
    """The whole analysis in memory. It draws no random numbers, so `seed` has no effect."""
    return summarise(analyse(sample, settings))


def analyse(sample: Sample, settings: JswmlSettings, scan: Scan | None = None) -> JswmlResult:
    """Fit the evolution, and measure the LF at it. `scan` is `scan_sample`'s, if already made."""
    region = sample.regions(settings.regions)
    if np.count_nonzero(np.bincount(region)) < settings.regions:
        raise PhistarError(
            f"Some of the {settings.regions} jackknife regions hold no galaxy; "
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
    is_magnitude = sample.selection.scale.is_magnitude
    models = settings.models or (
        ["schechter", "double_schechter"] if is_magnitude else ["saunders"]
    )
    typical = float(np.median(found.sample.log_luminosity))
    fits: dict[str, BinnedFit | FitError] = {
        name: attempt(fit_binned, found.lf, MODELS[name].guess(typical)) for name in models
    }
    # A cut at one Q is no cut at another, so a `range` excuses it only while Q is held.
    bounds = (edges[0], edges[-1]) if settings.range and len(scan.Q) == 1 else None
    if isinstance(first := next(iter(fits.values())), BinnedFit):
        advice = "hold jswml.Q, and end jswml.range there"
        require_uncut(sample, first.model, bounds, advice=advice)
    compared = None
    if settings.compare_jackknife_variances:
        compared = attempt(fit_with_jackknife_variances, scan, evolution.P)
    return JswmlResult(evolution, widened, region, found, fits, compared)


def summarise(result: JswmlResult) -> Summary:
    evolution, found = result.evolution, result.found
    scale = found.sample.selection.scale
    branches: dict[str, Measurement | Summary] = {
        "lf_redshift": _evolution_summary(evolution.lf_redshift),
        "mean_probability": _evolution_summary(evolution.mean_probability),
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
    values = fit.model.to_user(magnitudes=scale.is_magnitude)
    summary = as_measurements(values, phi.mapped(jacobian, list(values.values())))
    return summary | {"chi2": Measurement(fit.chi2), "freedom": Measurement(fit.freedom)}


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
