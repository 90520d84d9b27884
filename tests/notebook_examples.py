"""One of each public result, all from one small simulated survey."""

from functools import cache

import numpy as np

from phistar import bivariate, clustering, luminosity, resampling
from phistar.notebook import fit_luminosity_function
from phistar.simulate.catalogue import mock_catalogue
from phistar.survey import Catalogue, describe, make_sample, select

TRUTH = {"alpha": -1.2, "M_star": -20.5, "log_phi_star": -2}
KEYS = {
    "columns": {"ra": "RA", "dec": "DEC", "redshift": "Z", "magnitude": "MAG"},
    "limits": {"magnitude": [None, 17.5], "redshift": [0.005, 0.25]},
    "footprint": {"boxes": [{"ra": [0, 15], "dec": [0, 12]}]},
}
SIMULATION = {
    "luminosity_function": {"model": "schechter", **TRUTH},
    "clustering": {"r0": 5, "gamma": 1.8},
}
SURVEY = describe(**KEYS, simulation=SIMULATION)


@cache
def columns():
    return mock_catalogue(SURVEY, np.random.default_rng(1))


@cache
def sample():
    return make_sample(columns(), SURVEY)


@cache
def examples():
    return _of_survey() | _of_luminosity() | _of_clustering() | _of_pairs()


def _of_survey():
    selection = sample().selection
    return {
        "survey": SURVEY,
        "catalogue": Catalogue.of(columns()),
        "selected": select(columns(), SURVEY),
        "sample": sample(),
        "selection": selection,
        "footprint": selection.footprint,
        "distances": selection.distances,
        "regions": resampling.equal_area_regions(sample().ra, sample().dec, 16),
    }


def _of_luminosity():
    galaxies, kind = sample(), luminosity.Schechter
    region, fit = galaxies.regions(16), fit_luminosity_function(galaxies)
    stepwise = luminosity.stepwise_selection(galaxies, region=region)
    posterior = luminosity.Posterior(galaxies, kind, region=region)
    scan = luminosity.scan_evolution(
        galaxies, np.linspace(-3, 3, 7), region=region, omitted=(*range(-1, 16),)
    )
    x, evolution = galaxies.log_luminosity, luminosity.fit_evolution(scan, np.linspace(-6, 6, 13))
    return {
        "fit": fit,
        "vmax": fit.vmax,
        "swml": fit.swml,
        "jswml": fit.jswml,
        "sty": luminosity.fit_sty(galaxies, kind, fixed={"alpha": -1.2}),
        "without_errors": luminosity.fit_sty(galaxies, kind, errors=False),
        "evolving": luminosity.fit_evolving(galaxies, kind, {"M_star": 1}),
        "own_volumes": luminosity.fit_with_volumes(x, galaxies.vmax, kind),
        "own_bins": luminosity.binned_lf(x, galaxies.vmax, np.linspace(6, 9.5, 8)),
        "binned_fit": luminosity.fit_binned(fit.swml, fit.model),
        "smoothed": luminosity.smoothed_lf(x, 1 / galaxies.vmax, (6.5, 9.2)),
        "eddington": luminosity.EddingtonBias(galaxies, fit.model),
        "goodness": luminosity.goodness_of_fit(fit),
        "rankings": luminosity.rank_models(fit, {"one": kind, "two": luminosity.DoubleSchechter}),
        "posterior": posterior,
        "samples": posterior.sample(400, chains=2),
        "stepwise": stepwise,
        "implied": stepwise.luminosity_function(),
        "selection_fit": luminosity.fit_selection(stepwise),
        "P": luminosity.fit_density_evolution(galaxies, region=region),
        "Q": luminosity.fit_luminosity_evolution(galaxies),
        "v_over_vmax": luminosity.mean_v_over_vmax(galaxies, region=region),
        "unlabelled": fit.uncertainty,
        "density": luminosity.fit_radial_density(galaxies),
        "scan": scan,
        "evolution": evolution,
        "grid_minimum": evolution.lf_redshift,
    }


def _of_clustering():
    near, rng = sample().volume_limited(0.12), np.random.default_rng(2)
    options = {"count": 10 * len(near), "regions": 24}
    points = clustering.sample_points(near, np.ones_like, rng, **options)
    tracers = clustering.galaxies_and_randoms(near, np.ones_like, rng, **options)[0]
    edges = np.geomspace(0.5, 8, 6)
    projected = clustering.correlate(*points, rp_edges=edges, pi_edges=np.linspace(0, 20, 5))
    spherical = clustering.correlate(*points, s_edges=edges + 2, mu_edges=np.linspace(0, 1, 6))
    wp, window = projected.wp_over_regions(), clustering.Window(edges[:-1], edges[1:], pi_max=20)
    bare = [clustering.Points(each.ra, each.dec) for each in (near, sample())]
    randoms = points[1]
    position = randoms.position[:, :3] * randoms.position[:, 3:]
    return {
        "points": points[0],
        "tracers": tracers,
        "pair_counts": projected.dd,
        "projected": projected,
        "spherical": spherical,
        "angular": clustering.correlate(*bare, theta_edges=np.geomspace(0.05, 1, 5)),
        "wp": wp,
        "xi": spherical.xi_over_regions(),
        "multipoles": spherical.multipoles_over_regions(),
        "window": window,
        "separations": clustering.Separations.among(position, randoms.weight, randoms.region),
        "power_law": clustering.fit_power_law(wp, window),
    }


def _of_pairs():
    few = sample().subset(np.arange(0, len(sample()), 20))
    first = 10**few.log_luminosity
    second = first * np.random.default_rng(3).lognormal(0, 0.5, len(few))
    limit = np.quantile(second, 0.1)
    x = bivariate.measured(first, name="L")
    y = bivariate.measured(np.maximum(second, limit), upper_limit=second < limit, name="M")
    fit, pair = bivariate.fit_bivariate(x, y), bivariate.in_volume(few, x, y)
    return {
        "measurements": y,
        "bivariate_fit": fit,
        "bivariate_model": fit.model,
        "bootstrap": bivariate.bootstrap_bivariate(x, y, replicates=8),
        "marginal_fit": bivariate.fit_marginal(y),
        "kaplan_meier": bivariate.kaplan_meier(y),
        "gehan": bivariate.gehan_test(x, y),
        "pair": pair,
        "psi": pair.normalised(bivariate.fit_bivariate(pair.x, pair.y).model),
    }
