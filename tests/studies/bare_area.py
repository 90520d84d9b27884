"""The error of φ* in clustered fields, if the footprint is given as only its area.

./run python -m tests.studies.bare_area
"""

import numpy as np
from tests.studies.luminosity_mocks import ClusteredField, Mock

from phistar.luminosity import Schechter, fit_sty
from phistar.survey import make_sample

FIELDS = {
    ClusteredField(sides=(4, 4), limits=(None, 19)): 60,
    ClusteredField(): 60,
    ClusteredField(sides=(60, 30), limits=(None, 15.5), redshift=(0.005, 0.1)): 40,
}


def descriptions(field):
    """With its box; with its area and positions; and with its area alone."""
    area = {"area": f"{field.sides[0] * np.degrees(np.sin(np.radians(field.sides[1])))} deg2"}
    unplaced = Mock.survey(field, footprint=area, columns={"redshift": "z", "magnitude": "m"})
    return field.survey(), Mock.survey(field, footprint=area), unplaced


def log_phi_star(table, survey):
    sample = make_sample(table, survey)
    return fit_sty(sample, Schechter, region=sample.regions(32)).parameters["log_phi_star"]


def study(field, count):
    """The mean error, and the scatter, under each of the `descriptions`."""
    surveys, tables = descriptions(field), map(field.catalogue, range(count))
    values, errors = np.transpose([[log_phi_star(t, each) for each in surveys] for t in tables])
    return errors.mean(axis=1), values.std(axis=1, ddof=1)


if __name__ == "__main__":
    for field, count in FIELDS.items():
        errors, scatters = study(field, count)
        print(f"Simulated, {field.sides}: {errors.round(3)}, {(scatters / errors).round(2)}")
