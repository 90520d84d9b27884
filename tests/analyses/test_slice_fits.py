import numpy as np
import pytest
from tests.studies.luminosity_mocks import ALPHA, M_STAR, Mock, schechter

from phistar.analyses.luminosity_function.analysis import analyse
from phistar.analyses.luminosity_function.slice_fits import analyse_slices
from phistar.errors import PhistarError
from phistar.results import failures_in, leaves
from phistar.settings.luminosity import LuminosityFunctionSettings

MOCK = Mock(phi_star=0.004, Q=2.0)
SLICES = {"z0p01_0p07": (0.01, 0.07), "z0p07_0p14": (0.07, 0.14), "z0p14_0p25": (0.14, 0.25)}

pytestmark = pytest.mark.filterwarnings("ignore::phistar.errors.Notice")


@pytest.fixture(scope="module")
def sample():
    return MOCK.sample()


def fitted(sample, **keys):
    settings = LuminosityFunctionSettings(**{"slices": list(SLICES.values())} | keys)
    return analyse_slices(sample, settings, analyse(sample, settings).result)


def column(analysis, name, method="sty", key="slices"):
    found = dict(leaves(analysis.summary["luminosity_function"][key]))
    cells = [found[f"{label}.{method}.{name}"] for label in SLICES]
    return np.array([(cell.value, cell.error or 0) for cell in cells]).T


@pytest.mark.parametrize("method", ["sty", "poisson"])
def test_every_slice_has_the_true_density_over_one_range(sample, method):
    analysis = fitted(
        sample,
        corrected_slices=list(SLICES.values()),
        Q=2.0,
        density_range=(-24, -17),
        fixed={"alpha": ALPHA},
    )
    M = np.linspace(-24, -17, 2000)
    truth = -2.5 * np.log10(np.trapezoid(MOCK.phi_star * schechter(M) * 10 ** (-0.4 * M), M))
    value, error = column(analysis, "magnitude_density", method, "corrected_slices")
    assert np.all(np.abs(value - truth) < 3 * error)
    assert list(analysis.tables["slice_fits"].notes["density_range"]) == [-24, -17]
    assert np.all(np.diff(column(analysis, "M_star", method)[0]) < -0.05)


@pytest.mark.parametrize("method", ["sty", "poisson"])
def test_a_shared_parameter_is_the_weighted_mean_of_the_slices(sample, method):
    keys = {"slices": None, "corrected_slices": list(SLICES.values()), "Q": 2.0}
    apart, together = fitted(sample, **keys), fitted(sample, **keys, shared=["alpha"])
    (value, error), (common, its_error) = (
        column(each, "alpha", method, "corrected_slices") for each in (apart, together)
    )
    assert np.ptp(common) == 0
    assert common[0] == pytest.approx(
        np.average(value, weights=error**-2.0), abs=0.4 * its_error[0]
    )
    assert its_error[0] == pytest.approx(np.sum(error**-2.0) ** -0.5, rel=0.25)
    knee, knee_error = column(together, "M_star", method, "corrected_slices")
    assert np.all(np.abs(knee - M_STAR) < 3 * knee_error)
    held = column(
        fitted(sample, **keys, fixed={"alpha": common[0]}), "M_star", method, "corrected_slices"
    )
    assert knee == pytest.approx(held[0], abs=0.002)
    assert knee_error.sum() > held[1].sum()


def test_an_empty_slice_fails_alone(sample):
    analysis = fitted(sample, slices=[(0.01, 0.01001), (0.07, 0.14)])
    assert list(failures_in(analysis.summary).values()) == [False] * len(
        failures_in(analysis.summary)
    )
    assert [bool(each.model) for each in analysis.result] == [False, True, False, True]


def test_a_parameter_that_cannot_be_shared_is_refused(sample):
    with pytest.raises(PhistarError, match="Did you mean 'alpha'"):
        fitted(sample, shared=["alfa"])
    with pytest.raises(PhistarError, match="both fixed and shared"):
        fitted(sample, shared=["alpha"], fixed={"alpha": -1})
