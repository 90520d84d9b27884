"""The luminosity estimators against sum-stat, and how their cost grows with the sample.

./run python -m tests.benchmarks luminosity
"""

from functools import partial

import numpy as np
from astropy.cosmology import FlatLambdaCDM
from tests.benchmarks.timing import peak_megabytes, print_table, race
from tests.studies.luminosity_mocks import K_SLOPE, Mock

from phistar.luminosity.completeness import rauzy_tc
from phistar.luminosity.density_evolution import fit_density_evolution, fit_luminosity_evolution
from phistar.luminosity.selection_function import stepwise_selection
from phistar.luminosity.sty import fit_sty
from phistar.luminosity.swml import swml_lf
from phistar.luminosity.vmax import vmax_lf
from phistar.models.standard import Schechter

LIMIT = 17.5
MAGNITUDE_EDGES = np.linspace(-24, -15, 37)
EDGES = -0.4 * MAGNITUDE_EDGES[::-1]
GALAXIES_PER_PHI_STAR = 6.9e6
# sum-stat's T_c holds matrices of N × N.
MOST_FOR_PEERS_TC = 20_000


def our_jobs(sample):
    """The jobs that sum-stat also has start, like its own, from fluxes and redshifts."""

    def afresh():
        return sample.with_selection(sample.selection)

    return {
        "1/Vmax, with z_max": lambda: vmax_lf(afresh(), EDGES),
        "SWML": lambda: swml_lf(afresh(), EDGES),
        "T_c": lambda: rauzy_tc(afresh(), [0.0]),
        "STY": partial(fit_sty, sample, Schechter),
        "P": partial(fit_density_evolution, sample),
        "Q": partial(fit_luminosity_evolution, sample),
        "selection function": partial(stepwise_selection, sample),
    }


def peer_jobs(sample):
    """sum-stat takes M and z_max as inputs, so it gets them the quickest way: from a table."""
    from sum_stat.catalogue import GalaxyCatalogue
    from sum_stat.lf_smf import (
        luminosity_function_swml,
        luminosity_function_vmax,
        rauzy_completeness,
    )

    cosmology = FlatLambdaCDM(H0=100, Om0=0.3)
    (near, far), area = sample.selection.redshift_range, sample.selection.footprint.area
    grid = np.geomspace(near, far, 2000)
    modulus = cosmology.distmod(grid).value + K_SLOPE * grid
    z, apparent = sample.redshift, -2.5 * sample.log_flux

    def absolute():
        return apparent - np.interp(z, grid, modulus)

    def binned(estimator, *limit):
        magnitude = absolute()
        catalogue = GalaxyCatalogue(sample.ra, sample.dec, z, abs_mag=magnitude)
        z_max = np.interp(LIMIT - magnitude, modulus, grid)
        return estimator(catalogue, near, far, *limit, MAGNITUDE_EDGES, area, cosmology, z_max)

    jobs = {
        "1/Vmax, with z_max": partial(binned, luminosity_function_vmax),
        "SWML": partial(binned, luminosity_function_swml, LIMIT),
    }
    if len(z) < 1.1 * MOST_FOR_PEERS_TC:
        jobs["T_c"] = lambda: rauzy_completeness(absolute() + K_SLOPE * z, z, LIMIT, cosmology)
    return jobs


def main(quick):
    rows = []
    for size in (2_000, 10_000) if quick else (20_000, 2_000_000):
        sample = Mock(phi_star=size / GALAXIES_PER_PHI_STAR).sample()
        sample = sample.subset(np.random.default_rng(1).permutation(len(sample)))
        peers = peer_jobs(sample)
        ours, theirs = vmax_lf(sample, EDGES).phi, peers["1/Vmax, with z_max"]()[1]
        np.testing.assert_allclose(0.4 * ours[::-1], theirs, rtol=0.01)
        for name, job in our_jobs(sample).items():
            contenders = {"ours": job} | ({"peer": peers[name]} if name in peers else {})
            times = race(contenders, repeats=2 if size > 100_000 else 4)
            peer = (times["peer"], times["peer"] / times["ours"]) if name in peers else ("", "")
            rows.append((name, len(sample), times["ours"], *peer, peak_megabytes(job)))
    print_table(("Job", "Galaxies", "phistar (s)", "sum-stat (s)", "Ratio", "Our peak (MB)"), rows)
