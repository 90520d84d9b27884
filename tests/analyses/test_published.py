"""Published points are converted to the survey's units and H0, and drawn with its results."""

import numpy as np
import pytest
from astropy.table import Table

from phistar.analyses.clustering.comparison import compare
from phistar.analyses.clustering.counts import count_sample
from phistar.analyses.clustering.figures import wp_figure
from phistar.analyses.clustering.fits import fit_sample
from phistar.analyses.clustering.samples import prepare
from phistar.analyses.luminosity_function.analysis import analyse
from phistar.analyses.luminosity_function.figures import estimators_figure
from phistar.analyses.published import PublishedPoints, read_points
from phistar.errors import PhistarError
from phistar.results import Origin
from phistar.settings.clustering import ClusteringSample, ClusteringSettings
from phistar.settings.figures import Overlay
from phistar.settings.luminosity import LuminosityFunctionSettings
from phistar.simulate.catalogue import mock_catalogue
from phistar.survey import describe, make_sample
from phistar.survey.measures import quantity_scale
from phistar.survey.scale import Scale

MASS = quantity_scale("solMass", "mass")
PER_MAG, PER_DEX = "Mpc-3 mag-1", "Mpc-3 dex-1"
ORIGIN = Origin("cone", simulated=True, H0=100, Om0=0.3, band="r")


@pytest.fixture
def read(tmp_path):
    """Read `rows` of x, y and two errors, in two `units`, for a survey with H0 = 50."""

    def points(rows, units, scale=None, **keys):
        (tmp_path / "points.csv").write_text("x,y,down,up\n" + rows)
        x, y = ({"name": name, "unit": unit} for name, unit in zip("xy", units, strict=True))
        keys = {"analysis": "luminosity_function", "H0": 100, "x": x, "y": y} | keys
        return read_points("Paper", Overlay(file=tmp_path / "points.csv", **keys), 50, scale)

    return points


def test_magnitudes_in_h_are_moved_to_the_surveys_h0(read):
    found = read("-20,0.008,0.0008,0", ("mag", PER_MAG), Scale(), error="down")
    assert Scale().to_user(found.x) == pytest.approx(-20 + 5 * np.log10(0.5))
    per_mag = Scale().density_to_user(np.hstack([found.low, found.y, found.high]))
    assert per_mag == pytest.approx([0.0009, 0.001, 0.0011])


def test_logarithms_and_multiples_give_the_same_points(read):
    linear = read("1,80,72,720", ("1e9 solMass", f"1e-3 {PER_DEX}"), MASS, error=("down", "up"))
    units = "dex(solMass)", f"dex({PER_DEX})"
    logarithmic = read(f"9,{np.log10(0.08)},-1,1", units, MASS, error=("down", "up"))
    for found in (linear, logarithmic):
        expected = [np.log10(4e9), 0.001, 0.01, 0.1]
        assert np.hstack([found.x, found.low, found.y, found.high]) == pytest.approx(expected)


def test_separations_go_as_one_over_h_and_angles_do_not(read):
    wp = read("500,100,0,0", ("kpc", "Mpc"), analysis="clustering")
    assert np.hstack([wp.x, wp.y]) == pytest.approx([1, 200])
    w = read("6,0.2,0,0", ("arcmin", None), analysis="angular_clustering", H0=None)
    assert np.hstack([w.x, w.y]) == pytest.approx([0.1, 0.2])


def test_rows_are_chosen_and_those_that_cannot_be_drawn_left_out(read):
    rows = "-20,1,0,1\n-21,0,0,1\n-22,,0,1\n-23,1,,1\n-24,1,0,2"
    found = read(rows, ("mag", PER_MAG), Scale(), where="up == 1", error="down", H0=50)
    assert Scale().to_user(found.x) == pytest.approx([-20, -23])
    assert np.array_equal(found.low, found.y)


def test_the_files_own_units_serve(tmp_path):
    table = Table({"M": [-20.0], "phi": [0.01]}, units={"M": "mag", "phi": PER_MAG})
    table.write(tmp_path / "points.ecsv")
    overlay = Overlay(analysis="jswml", file=tmp_path / "points.ecsv", x="M", y="phi", H0=100)
    assert read_points("Paper", overlay, 100, Scale()).y == pytest.approx(0.025)


@pytest.mark.parametrize(
    ("units", "scale", "cause"),
    [
        ((None, PER_MAG), Scale(), "'x' has no unit; this figure needs mag"),
        (("mag", None), Scale(), "'y' has no unit"),
        (("mag", "Mpc-3"), Scale(), "needs a unit like Mpc-3 dex-1"),
        (("mag", f"h3 {PER_MAG}"), Scale(), "without h"),
        (("mag", PER_MAG), MASS, "is in 'mag'; this figure needs a unit like solMass"),
        (("mag", PER_MAG), Scale(), r"a logarithm is written dex"),
        (("km/s", PER_DEX), quantity_scale("km/s", "width"), "how width depends on H0"),
    ],
)
def test_no_unit_is_guessed(read, units, scale, cause):
    with pytest.raises(PhistarError, match=f"figures.overlay 'Paper': .*{cause}"):
        read("20,-2,0,0", units, scale)


@pytest.fixture(scope="module")
def sample():
    function = {"model": "schechter", "alpha": -1.2, "M_star": -20.5, "log_phi_star": -2}
    survey = describe(
        columns={"ra": "RA", "dec": "DEC", "redshift": "Z", "magnitude": "MAG"},
        limits={"magnitude": [None, 17], "redshift": [0.01, 0.1]},
        footprint={"boxes": [{"ra": [0, 20], "dec": [0, 15]}]},
        simulation={"luminosity_function": function, "clustering": {"r0": 5}},
    )
    return make_sample(mock_catalogue(survey, np.random.default_rng(1)), survey)


def drawn(axes):
    """The points of each labelled set of error bars."""
    return {each.get_label(): each.lines[0].get_xydata() for each in axes.containers}


def test_points_at_twice_the_fit_are_drawn_there_in_both_panels(sample):
    result = analyse(sample, LuminosityFunctionSettings(regions=4)).result
    x = np.array([8.0])
    points = PublishedPoints(x, *(factor * result.model(x) for factor in (2, 1, 3)))
    figure = estimators_figure(result, ORIGIN, overlays={"Paper $1": points})
    top, bottom = (drawn(axes)[r"Paper \$1"][0] for axes in figure.axes)
    assert top == pytest.approx([-20, 0.8 * result.model(x)[0]])
    assert bottom == pytest.approx([-20, 2])
    assert "Paper $1" in figure.get_label()


def test_a_luminosity_series_shares_a_panel_with_the_points_of_its_sample(sample):
    settings = ClusteringSettings(
        rp={"min": 0.5, "max": 5, "bins": 4}, pi_max=10, randoms=3, regions=8
    )
    choices = {"faint": 0.06, "bright": 0.09, "all": None}
    fitted = {}
    for name, depth in choices.items():
        prepared = prepare(sample, None, ClusteringSample(volume_limited=depth), settings, seed=1)
        fitted[name] = fit_sample([count_sample(prepared, settings)], [], settings, seed=1)
    points = PublishedPoints(*np.array([[2.0], [100], [90], [110]]), "bright")
    result = compare(fitted, {})
    series, other = wp_figure(result, ORIGIN, {"Paper": points}).axes
    names = [text.get_text().partition(":")[0] for text in series.get_legend().get_texts()]
    assert names == ["faint", "bright", "Paper"]
    assert drawn(series)["Paper"][0] == pytest.approx([2, 50])
    assert "all" in drawn(other) and "Paper" not in drawn(other)
