import numpy as np
import pytest
from tests.studies.luminosity_mocks import Mock

from phistar.luminosity.sty import fit_sty
from phistar.luminosity.swml import swml_lf
from phistar.luminosity.vmax import vmax_lf
from phistar.models.standard import Schechter

EDGES = np.linspace(6.6, 9.0, 9)


def test_equals_the_iteration_with_a_row_for_each_galaxy():
    sample = Mock(limits=(14, 17.5), completeness=lambda m: np.where(m > 17, 0.5, 1)).sample()
    part = sample.subset((sample.log_luminosity > EDGES[0]) & (sample.log_luminosity < EDGES[-1]))
    faint, bright = (np.clip(x[:, None], EDGES[:-1], EDGES[1:]) for x in part.luminosity_limits())
    visible = bright - faint
    counts = np.histogram(part.log_luminosity, EDGES, weights=part.weight)[0]
    phi = np.ones(len(counts))
    for _ in range(500):
        phi = counts / ((part.weight / (visible @ phi)) @ visible)
    flat = Schechter(0, 99, -1)
    found = swml_lf(sample, EDGES, within=flat).phi
    assert found / found.sum() == pytest.approx(phi / phi.sum(), rel=1e-3)


def test_the_default_shape_within_bins_is_unbiased_between_close_flux_limits():
    mock = Mock(phi_star=0.2, limits=(16, 17.5), redshift=(0.01, 0.15))
    edges = np.linspace(6.6, 8.8, 12)
    ratio = swml_lf(mock.sample(), edges).phi / mock.mean_in_bins(edges[:-1], edges[1:])
    assert ratio == pytest.approx(1, abs=0.04)


def test_a_void_and_a_wall_move_vmax_but_not_swml():
    mock = Mock(
        phi_star=0.01, radial=lambda z: np.select([z < 0.04, abs(z - 0.06) < 0.005], [0.4, 2.5], 1)
    )
    sample, truth = mock.sample(), mock.mean_in_bins(EDGES[:-1], EDGES[1:])
    stepwise = swml_lf(sample, EDGES, within=fit_sty(sample, Schechter).model)
    # The amplitude follows the count, which the structure changes; the shape must not.
    ratio = stepwise.phi / truth
    assert np.abs((ratio - ratio[5]) * truth / stepwise.error).max() < 3
    assert vmax_lf(sample, EDGES).phi[0] < 0.55 * truth[0]


def test_a_bin_that_no_other_galaxy_could_fill_has_no_estimate():
    sample = Mock().sample()
    faintest = sample.log_luminosity.argmin()
    alone = sample.subset((sample.redshift > 0.08) | (np.arange(len(sample)) == faintest))
    binned = swml_lf(alone, np.linspace(5.4, 9.0, 13))
    first, *others = np.flatnonzero(binned.count)
    assert np.isnan(binned.phi[first])
    assert np.all(binned.error[others] > 0)
