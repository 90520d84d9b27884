import numpy as np
import pytest
from astropy.cosmology import FlatLambdaCDM
from scipy.optimize import minimize
from tests.studies.evolving_mocks import double_power_law

from helpers import bundled_survey, require_data
from phistar.luminosity import DoublePowerLaw, fit_poisson
from phistar.survey import make_sample

AREAS = {"sdss": 6248, "2slaq_ngp": 127.7, "2slaq_sgp": 64.2}
# The slice and 2SLAQ's cut; independent α, β, M* and log φ*, with errors; the paper's values.
SLICES = [
    (
        (1.0, 1.2),
        -21.9,
        (-1.83, -4.06, -25.11, -6.53),
        (0.04, 0.12, 0.08, 0.05),
        (-1.84, -4.24, -25.24, -6.62),
    ),
    (
        (1.4, 1.6),
        -22.5,
        (-1.84, -4.21, -25.65, -6.50),
        (0.03, 0.12, 0.07, 0.05),
        (-1.87, -4.35, -25.77, -6.59),
    ),
    (
        (1.8, 2.2),
        -23.1,
        (-1.92, -4.04, -26.15, -6.63),
        (0.03, 0.10, 0.07, 0.05),
        (-1.98, -4.26, -26.35, -6.79),
    ),
]


@pytest.fixture(scope="module")
def quasars():
    survey = bundled_survey("quasars")
    require_data(*survey.paths())
    return make_sample(None, survey)


@pytest.mark.parametrize("case", SLICES, ids=lambda case: str(case[0]))
def test_the_slices_have_their_independent_values(quasars, case):
    redshift, _, values, errors, _ = case
    found = np.array(
        list(fit_poisson(quasars.sliced(redshift), DoublePowerLaw).parameters.values())
    )
    assert np.all(np.abs(found[:, 0] - values) < np.array(errors) / 2)
    assert found[:, 1] == pytest.approx(errors, rel=0.2)
    assert np.degrees(1) ** 2 * quasars.selection.footprint.area == pytest.approx(
        sum(AREAS.values())
    )


@pytest.mark.parametrize("case", SLICES, ids=lambda case: str(case[0]))
def test_whole_tiles_give_the_papers_values(case):
    (low, high), cut, start, _, published = case
    folder, objects, tiles = require_data("quasars") / "quasars", [], []
    for name, area in AREAS.items():

        def rows(kind, name=name):
            table = np.loadtxt(folder / f"{name}_{kind}.dat")
            is_bright = (table[:, 2] <= cut) | (name == "sdss")
            return table[(table[:, 1] >= low) & (table[:, 1] < high) & is_bright].T

        objects.append(rows("sample")[2])
        _, z, M, p, dz, dM = rows("detection")
        volume = FlatLambdaCDM(70, 0.3).differential_comoving_volume(z).value * np.radians(1) ** 2
        tiles.append([M, p * area * volume * dz * dM])
    objects, (M, volume) = np.concatenate(objects), np.hstack(tiles)

    def cost(values):
        return (
            double_power_law(M, *values) @ volume - np.log(double_power_law(objects, *values)).sum()
        )

    assert minimize(cost, start, method="Nelder-Mead").x == pytest.approx(published, abs=0.015)
