import numpy as np
from scipy.stats import ks_2samp

from phistar.analyses.clustering.samples import prepare
from phistar.settings.clustering import CatalogueSettings, ClusteringSample
from phistar.simulate.catalogue import mock_catalogue
from phistar.survey import describe, make_sample


def test_randoms_of_a_volume_limited_sample_allow_for_a_bright_limit():
    """No galaxy here is visible at every redshift, and unclustered ones must match the randoms."""
    schechter = {"model": "schechter", "alpha": -1.1, "M_star": -20.4, "log_phi_star": -2}
    survey = describe(
        columns={"ra": "RA", "dec": "DEC", "redshift": "Z", "magnitude": "MAG"},
        limits={"magnitude": [16, 17.5], "redshift": [0.005, 0.12]},
        footprint={"boxes": [{"ra": [0, 40], "dec": [0, 20]}]},
        simulation={"luminosity_function": schechter},
    )
    sample = make_sample(mock_catalogue(survey, np.random.default_rng(1)), survey)
    choice = ClusteringSample(volume_limited=0.1)
    _, galaxies, randoms = prepare(sample, None, choice, CatalogueSettings(), seed=1)
    assert len(galaxies) > 3000
    assert ks_2samp(galaxies.distance, randoms.distance).pvalue > 0.01
