import numpy as np
import pytest
from tests.studies.luminosity_mocks import Mock

from phistar.errors import PhistarError
from phistar.luminosity.binned import binned_lf
from phistar.luminosity.vmax import vmax_lf
from phistar.resampling.replicates import jackknife_error

EDGES = np.linspace(6.0, 9.6, 10)


def test_weighted_sum_error_and_upper_limit_by_hand():
    binned = binned_lf(
        np.array([0.1, 0.3, 7.0]),
        np.array([2.0, 4.0, 1.0]),
        np.array([0.0, 0.5, 1.0]),
        weight=np.array([1.0, 4.0, 1.0]),
        volume_at=lambda x: np.full(len(x), 10.0),
    )
    assert binned.phi == pytest.approx([3, 0])
    assert binned.error == pytest.approx([np.hypot(1, 2), 0])
    assert binned.upper_limit == pytest.approx([np.nan, 1.841 * 2 / 5], nan_ok=True)


def test_descending_edges_are_refused():
    with pytest.raises(PhistarError, match="ascending"):
        binned_lf(np.ones(1), np.ones(1), EDGES[::-1])


def test_a_bin_cut_by_the_flux_limit_is_narrowed_and_unbiased():
    mock = Mock(phi_star=0.02, redshift=(0.1, 0.12))
    sample = mock.sample()
    binned = vmax_lf(sample, EDGES)
    seen = np.flatnonzero(binned.count > 30)
    assert np.isnan(binned.phi[: seen[0]]).all()
    assert binned.lower[seen[0]] == pytest.approx(sample.selection.luminosity_limits(0.1)[0])
    pulls = (binned.phi - mock.mean_in_bins(binned.lower, binned.upper)) / binned.error
    assert np.abs(pulls[seen]).max() < 3


def test_density_evolution_is_divided_out():
    mock = Mock(P=4.0)
    sample, truth = mock.sample(), mock.mean_in_bins(EDGES[:-1], EDGES[1:])
    assert vmax_lf(sample, EDGES).phi[6] > 1.5 * truth[6]
    binned = vmax_lf(sample.corrected(P=4.0), EDGES)
    assert abs(binned.phi[6] - truth[6]) < 3 * binned.error[6]


def test_jackknife_equals_leaving_each_region_out():
    sample = Mock(clustered=True).sample()
    region = (sample.ra // 10).astype(int)
    left_out = [vmax_lf(sample.subset(region != each), EDGES).phi * 6 / 5 for each in range(6)]
    found = vmax_lf(sample, EDGES, region=region).estimate.error_from("resampling")
    assert found == pytest.approx(jackknife_error(left_out))


def test_bins_stop_where_some_kinds_of_galaxy_cannot_be_seen():
    mock = Mock(phi_star=0.05, redshift=(0.2, 0.22), k_spread=1.0)
    binned = vmax_lf(mock.sample(), np.linspace(8.4, 9.0, 13))
    pulls = (binned.phi - mock.mean_in_bins(binned.lower, binned.upper)) / binned.error
    assert np.abs(pulls[binned.count > 30]).max() < 3
