"""JSWML on a sample, against its formulas written out with dense matrices."""

from dataclasses import replace

import numpy as np
import pytest
from astropy.cosmology import FlatLambdaCDM
from scipy.special import ndtr

from phistar.errors import FitError
from phistar.luminosity.jswml.chi_square import density_deviance, jackknife_chi2, slice_deviance
from phistar.luminosity.jswml.corrected import jswml_lf
from phistar.luminosity.jswml.density import fit_radial_density
from phistar.luminosity.jswml.iteration import NO_REGION
from phistar.luminosity.jswml.scan import join_scans, scan_evolution
from phistar.survey import describe, make_sample

COSMOLOGY = FlatLambdaCDM(100, 0.3)
AREA = np.radians(10) * np.sin(np.radians(2))
BRIGHT, FAINT, NEAR, FAR = 15.5, 19.5, 0.02, 0.3
REDSHIFTS = np.linspace(NEAR, FAR, 2000)


def volume(z):
    return AREA / 3 * COSMOLOGY.comoving_distance(z).value ** 3


def modulus(z, k_slope, Q):
    return COSMOLOGY.distmod(z).value + (k_slope - Q) * (z - 0.1)


@pytest.fixture(scope="module")
def sample():
    rng = np.random.default_rng(0)
    z = np.interp(rng.uniform(volume(NEAR), volume(FAR), 2200), volume(REDSHIFTS), REDSHIFTS)
    k_slope = rng.uniform(0, 2, len(z))
    catalogue = {
        "RA": rng.uniform(0, 10, len(z)),
        "DEC": rng.uniform(0, 2, len(z)),
        "Z": z,
        "R": rng.normal(-19.5, 1.5, len(z)) + modulus(z, k_slope, 0.7),
        "W": rng.uniform(1, 2, len(z)),
        "K0": 0 * z,
        "K1": k_slope,
    }
    survey = describe(
        columns={"ra": "RA", "dec": "DEC", "redshift": "Z", "magnitude": "R", "weight": "W"},
        limits={"magnitude": [BRIGHT, FAINT], "redshift": [NEAR, FAR]},
        footprint={"boxes": [{"ra": [0, 10], "dec": [0, 2]}]},
        k_correction={"polynomial_columns": ["K0", "K1"], "pivot": 0.1},
        evolution={"Q": 0.7, "pivot": 0.1},
    )
    return make_sample(catalogue, survey)


class Dense:
    """The paper's equations from the observed quantities, with none of the library's helpers."""

    def __init__(self, sample, shells, P, Q):
        self.W, self.k_slope, self.Q = sample.weight, sample.k_coefficients[:, 1], Q
        self.M = -2.5 * sample.log_flux - modulus(sample.redshift, self.k_slope, Q)
        apparent = self.M[:, None] + modulus(REDSHIFTS, self.k_slope[:, None], Q)
        enclosed = volume(REDSHIFTS)
        reach = np.array([np.interp([BRIGHT, FAINT], m, enclosed) for m in apparent])
        edges = volume(shells.edges)
        self.V, self.z = np.diff(edges), shells.redshift
        self.S = np.diff(np.clip(edges, reach[:, :1], reach[:, 1:])) / self.V
        self.D = np.diff(sample.redshift[:, None] <= shells.edges)

        self.P_j, self.delta = 10 ** (0.4 * P * self.z), np.ones(len(self.V))
        for _ in range(500):
            self.V_i = self.S @ (self.delta * self.P_j * self.V)
            self.N = self.P_j * self.V * ((self.W / self.V_i) @ self.S)
            self.delta = self.W @ self.D / self.N
            self.delta *= self.N.sum() / self.W.sum()

    def mean_ln_probability(self):
        width, density = 1.06 * self.M.std() * len(self.M) ** -0.2, self.W / self.V_i

        def phi(M):
            within = ndtr((self.M.max() - M) / width) - ndtr((self.M.min() - M) / width)
            return np.exp(-0.5 * ((M[:, None] - self.M) / width) ** 2) @ density / within

        grid = np.linspace(self.M.min(), self.M.max(), 3001)
        cumulative = np.append(0, np.cumsum(phi((grid[1:] + grid[:-1]) / 2) * np.diff(grid)))
        moduli = modulus(self.z, self.k_slope[:, None], self.Q)
        seen = np.interp(FAINT - moduli, grid, cumulative)
        seen -= np.interp(BRIGHT - moduli, grid, cumulative)
        weighted_volume = self.V * self.P_j * self.delta
        # The library's φ is per dex.
        return np.mean(
            self.W
            * np.log(2.5 * (self.D @ weighted_volume) * phi(self.M) / (seen @ weighted_volume))
        )


def test_density_volumes_and_lf_equal_the_dense_formulas(sample):
    density = fit_radial_density(sample, P=1.8, redshift_bins=14)
    dense = Dense(sample, density.shells, P=1.8, Q=0.7)
    np.testing.assert_allclose(density.delta, dense.delta, rtol=1e-4)
    np.testing.assert_allclose(density.corrected_vmax(sample), dense.V_i, rtol=1e-3)

    lf = jswml_lf(sample, np.linspace(7.2, 9.0, 7), P=1.8, redshift_bins=14)
    summed, _ = np.histogram(-0.4 * dense.M, np.linspace(7.2, 9.0, 7), weights=dense.W / dense.V_i)
    np.testing.assert_allclose(lf.phi, summed / 0.3, rtol=1e-4)


def scan_of(sample, omitted=(NO_REGION, 0, 1, 2, 3, 4)):
    region = (sample.ra / 2).astype(int)
    return scan_evolution(
        sample, np.linspace(0, 1.2, 3), region=region, omitted=omitted, redshift_bins=14, split=0.2
    )


def test_one_solution_for_each_q_serves_every_p(sample):
    scan = scan_of(sample)
    for cell, Q in enumerate(scan.Q):
        dense = Dense(sample, scan.shells, P=2.5, Q=Q)
        expected = scan.expected[0, cell] * dense.P_j
        np.testing.assert_allclose(expected / expected.sum(), dense.N / dense.N.sum(), rtol=2e-4)
        assert scan.ln_probability[0, cell] == pytest.approx(dense.mean_ln_probability(), abs=2e-4)

    without = Dense(sample.subset(sample.ra >= 2), scan.shells, P=0, Q=1.2)
    np.testing.assert_allclose(scan.expected[1, 2], without.N, rtol=2e-4)


def test_slices_equal_the_dense_formulas(sample):
    scan = scan_of(sample)
    dense = Dense(sample, scan.shells, P=0, Q=0.6)
    centres = np.arange(7.05, 9.5, 0.1)
    at_split = dense.M - 0.6 * (0.2 - sample.selection.evolution.pivot)
    share = np.clip(1 - np.abs(-0.4 * at_split[:, None] - centres) / 0.1, 0, None)
    sums = []
    for shells in (dense.z < 0.2, dense.z > 0.2):
        member = dense.D[:, shells].any(axis=1)
        V_i = dense.S[member] @ (dense.delta * dense.V * shells)
        sums.append(dense.W[member] / V_i @ share[member])
    # Every bin that the scan compares is among these.
    mismatch = np.abs(np.array(sums)[:, :, None] / scan.slice_phi[0, 1][:, None] - 1).max(axis=0)
    assert scan.slice_phi.shape[-1] >= 2
    assert mismatch.min(axis=0).max() < 3e-4


def test_deviances_are_the_papers_sums_of_squares_for_small_residuals(sample):
    scan, rng = scan_of(sample), np.random.default_rng(1)
    expected = scan.expected[0, 1]
    variance = scan.shot_noise / expected + 3000 / scan.shells.volume
    residual = rng.normal(0, 1e-3, len(expected))
    residual -= np.average(residual, weights=1 / variance)
    phi = scan.slice_phi[:, :, :1] * rng.normal(1, 1e-3, scan.slice_phi.shape)
    scan = replace(scan, observed=expected * (1 + residual[None]), slice_phi=phi)

    first = density_deviance(scan, np.zeros(1), 0, clustering=3000)[0, 1]
    assert first == pytest.approx((residual**2 / variance).sum(), rel=0.01)
    second = np.diff(phi[0], axis=1)[:, 0] ** 2 / scan.slice_variance[0].sum(axis=1)
    np.testing.assert_allclose(slice_deviance(scan, 0), second.sum(axis=1), rtol=0.01)


def test_batches_join_into_the_same_scan(sample):
    whole = scan_of(sample)
    joined = join_scans([scan_of(sample, batch) for batch in [(NO_REGION, 0), (1,), (2, 3, 4)]])
    assert joined.omitted == whole.omitted
    for name in ("observed", "expected", "slice_phi", "slice_variance", "ln_probability"):
        np.testing.assert_array_equal(getattr(joined, name), getattr(whole, name))
    np.testing.assert_array_equal(
        jackknife_chi2(joined, np.ones(1)), jackknife_chi2(whole, np.ones(1))
    )


def test_a_lone_distant_galaxy_does_not_get_a_shell_of_its_own(sample):
    """No nearer galaxy could be seen there, so that shell's density would grow without end."""
    nearby = sample.subset(sample.z_max < 0.25)
    moved = nearby.with_redshifts(np.append(0.295, nearby.redshift[1:]))
    density = fit_radial_density(moved.at_Q(0.7), redshift_bins=28)
    assert density.shells.edges[-2] < 0.25
    assert np.all(np.isfinite(density.delta))


def test_too_few_galaxies_are_refused(sample):
    with pytest.raises(FitError, match="the sample holds 8"):
        fit_radial_density(sample.subset(np.arange(8)))
