"""From one sample's pair counts to its w_p, power laws and relative bias, and their tables."""

import math
from bisect import bisect_right
from collections.abc import Sequence
from functools import reduce
from operator import add
from typing import Any

import numpy as np

from phistar.analyses.clustering.results import (
    DEFAULT_RECIPE,
    PAPER_RECIPE,
    Counted,
    Fits,
    SampleClustering,
)
from phistar.arrays import Floats
from phistar.clustering.bias import relative_bias
from phistar.clustering.landy_szalay import ESTIMATORS
from phistar.clustering.power_law import PowerLawFit, fit_power_law
from phistar.clustering.window import Infall, Window
from phistar.errors import FitError, PhistarError
from phistar.results import ResultTable
from phistar.settings.clustering import FitSettings
from phistar.statistics.estimate import Estimate


def fit_sample(
    shards: Sequence[Counted], bootstraps: Sequence[Floats], settings: FitSettings, *, seed: int
) -> SampleClustering:
    """Add up a sample's `shards` of pair counts, estimate ξ and w_p, and fit power laws and bias.

    `bootstraps` are batches from `count_bootstraps`, for the recipe of Wang & Rowan-Robinson (2010,
    §4.2); with none, that recipe is left out. `seed` is for a bootstrap of regions.
    """
    correlation = reduce(add, (shard.correlation for shard in shards))
    estimator, edges = settings.estimator, correlation.rr.rp_edges
    wp = correlation.wp_over_regions(settings.errors, estimator=estimator, seed=seed)
    if not np.isfinite(wp.value).any():
        raise PhistarError(
            f"the clustering sample out to z = {shards[0].facts.redshift[1]:g} lacks random pairs "
            f"in every bin of rp: lower pi_max from {settings.pi_max:g}, or add randoms"
        )
    infall = Infall(settings.assumed_f_sigma8, shards[0].facts.H0)
    window = Window(edges[:-1], edges[1:], settings.pi_max, shards[0].separations, infall)
    fits = {DEFAULT_RECIPE: _fit(wp, window, settings, weights=settings.fit_weights)}
    if bootstraps:
        dd, dr = np.concatenate(bootstraps)[: settings.galaxy_bootstraps].swapaxes(0, 1)
        wp = correlation.wp_over_galaxies(dd, dr, estimator=estimator)
        window = Window(edges[:-1], edges[1:])
        fits[PAPER_RECIPE] = _fit(
            wp, window, settings, weights="covariance", noisy_covariance=False
        )
    return SampleClustering(
        facts=shards[0].facts,
        pi_edges=correlation.rr.pi_edges,
        xi={name: correlation.xi(name) for name in ESTIMATORS},
        wp={name: correlation.wp(name) for name in ESTIMATORS},
        pairs=correlation.totals,
        estimator=estimator,
        fitted=settings.rp.within(settings.fit_range),
        fits=fits,
    )


def _fit(wp: Estimate, window: Window, settings: FitSettings, **method: Any) -> Fits:
    """The power laws and bias of one recipe, whose `method` is keywords of `fit_power_law`."""
    failures = []

    def attempt(what: str, bins: list[int], gamma: float | None) -> PowerLawFit | None:
        try:
            return fit_power_law(wp.take(bins), window.take(bins), gamma=gamma, **method)
        except FitError as error:
            failures.append(f"{what}: {error}")
            return None

    fitted, fiducial = settings.rp.within(settings.fit_range), settings.fiducial
    scale = settings.bias_scale or math.sqrt(settings.rp.min * settings.rp.max)
    free = attempt("free γ", fitted, None)
    fixed = attempt("fixed γ", fitted, fiducial.gamma)
    at_scale = attempt("bias", [bisect_right(settings.rp.edges, scale) - 1], fiducial.gamma)
    bias = relative_bias(at_scale, fiducial.r0) if at_scale else None
    return Fits(wp, window, free, fixed, bias, failures)


def wp_table(result: SampleClustering) -> ResultTable:
    """Tabulate w_p by each estimator, its 1σ errors and the fitted model, all in Mpc."""
    fits = result.fits[DEFAULT_RECIPE]
    window, free, wp = fits.window, fits.free, fits.wp_with_cosmic_variance
    lengths = {
        "rp_min": window.rp_min,
        "rp_max": window.rp_max,
        "wp": wp.value,
        "wp_error": wp.error,
        "wp_error_regions": wp.error_from("resampling"),
        "structure_error": wp.error_from("cosmic_variance"),
        "wp_model": window.wp(free.r0, free.gamma) if free else np.full_like(window.rp_min, np.nan),
        **{f"wp_{name}": values for name, values in result.wp.items()},
    }
    if paper := result.fits.get(PAPER_RECIPE):
        lengths["wp_error_paper"] = paper.wp.error
    return ResultTable(
        "The projected correlation function as measured, out to pi_max. The model is the fitted "
        "power law, cut at the same pi_max, with infall and less the integral constraint. wp_error "
        "is wp_error_regions, from resampling, and structure_error, the cosmic variance that "
        "resampling misses, in quadrature.",
        {**lengths, "fitted": np.isin(np.arange(len(window.rp_min)), result.fitted)},
        dict.fromkeys(lengths, "Mpc"),
        {"estimator": result.estimator, "pi_max": window.pi_max},
    )


def covariance_table(result: SampleClustering) -> ResultTable:
    """Tabulate the covariance of w_p between bins of r_p, in Mpc², with cosmic variance."""
    rows = result.fits[DEFAULT_RECIPE].wp_with_cosmic_variance.covariance
    columns = {f"bin_{number}": row for number, row in enumerate(rows)}
    return ResultTable(
        "The covariance of wp between bins, whose diagonal gives wp_error.",
        columns,
        dict.fromkeys(columns, "Mpc2"),
    )


def xi_table(result: SampleClustering) -> ResultTable:
    """Tabulate ξ by each estimator and the weighted pair counts, in cells of (r_p, π) in Mpc."""
    window, pi = result.fits[DEFAULT_RECIPE].window, result.pi_edges
    across, along = (index.ravel() for index in np.indices(result.pairs["DD"].shape))
    bounds = {
        "rp_min": window.rp_min[across],
        "rp_max": window.rp_max[across],
        "pi_min": pi[along],
        "pi_max": pi[along + 1],
    }
    cells = {f"xi_{name}": xi for name, xi in result.xi.items()} | result.pairs
    return ResultTable(
        "The redshift-space correlation function, and the weighted pair counts behind it.",
        bounds | {name: values.ravel() for name, values in cells.items()},
        dict.fromkeys(bounds, "Mpc"),
    )
