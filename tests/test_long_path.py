"""The step-by-step path through the library, with explicit regions, scales and Jacobians."""

import numpy as np
from astropy.table import Table

from phistar.clustering import Points, Window, correlate, fit_power_law, galaxies_and_randoms
from phistar.luminosity import Schechter, fit_sty, swml_lf, vmax_lf
from phistar.simulate.catalogue import mock_catalogue
from phistar.survey import describe, make_sample, read_catalogue


def test_it_recovers_a_simulation(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    survey = describe(
        columns={"ra": "RA", "dec": "DEC", "redshift": "Z", "magnitude": "MAG"},
        limits={"magnitude": [None, 17.5], "redshift": [0.005, 0.25]},
        footprint={"boxes": [{"ra": [340, 20], "dec": [0, 20]}]},
        k_correction={"polynomial": [0, 1.1]},
        simulation={
            "luminosity_function": {
                "model": "schechter",
                "alpha": -1.2,
                "M_star": -20.5,
                "log_phi_star": -2,
            },
            "clustering": {"r0": 5, "gamma": 1.8},
        },
    )
    rng = np.random.default_rng(1)
    Table(mock_catalogue(survey, rng)).write("simulated.fits")

    sample = make_sample(read_catalogue("simulated.fits"), survey)
    scale = sample.selection.scale
    print(len(sample), scale.to_user(sample.log_luminosity), sample.z_max, sample.vmax)

    region = sample.regions(32)  # each galaxy's jackknife region

    fit = fit_sty(sample, Schechter, region=region)
    parameters = fit.model.to_user(magnitudes=True)
    errors = fit.uncertainty.mapped(fit.model.user_jacobian(magnitudes=True)).error
    print(parameters, errors)

    edges = scale.edges((-23, -16), bins=28)
    vmax = vmax_lf(sample, edges, region=region)
    stepwise = swml_lf(sample, edges, within=fit.model, region=region)
    for binned in (vmax, stepwise):
        print(scale.to_user(binned.centre), scale.density_to_user(binned.phi))
    print(vmax.estimate.error_from("poisson"), vmax.estimate.error_from("cosmic_variance"))

    near = sample.volume_limited(0.1)
    # A volume-limited sample has the same density at every redshift.
    tracers = galaxies_and_randoms(near, np.ones_like, rng, count=10 * len(near), regions=48)
    galaxies, randoms = (
        Points(t.ra, t.dec, t.distance, t.weight, region=t.region) for t in tracers
    )

    rp, pi = np.geomspace(0.5, 10, 7), np.linspace(0, 20, 11)
    wp = correlate(galaxies, randoms, rp_edges=rp, pi_edges=pi, threads=2).wp_over_regions()
    power_law = fit_power_law(wp, Window(rp[:-1], rp[1:], pi_max=20))
    print(wp.value, wp.error, power_law.r0, power_law.gamma, power_law.parameters.error)

    found = [*parameters.values(), *power_law.parameters.value]
    errors = [*errors, *power_law.parameters.error]
    for value, error, truth in zip(found, errors, [-1.2, -20.5, -2, 5, 1.8], strict=True):
        assert abs(value - truth) < 3 * error
