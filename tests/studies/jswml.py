"""How well JSWML recovers P, Q and the Schechter function, and whether its errors are right.

./run python -m tests.studies.jswml [CASE ...]
"""

import sys
from pathlib import Path

import numpy as np
from tests.studies.recovery_table import recovery_table

from phistar.analyses.jswml.analysis import analyse, summarise
from phistar.errors import FitError
from phistar.papers.gama import simulate as gama
from phistar.resampling.replicates import replicate_rng
from phistar.results import Measurement, leaves
from phistar.simulate import catalogue
from phistar.survey import load_survey, make_sample
from phistar.validation.recovery import measure_recovery

GAMA_SIM = Path(__file__).resolve().parents[2] / "config/surveys/gama_sim.yaml"
DEEP_FIELD = Path(__file__).with_name("deep_field.yaml")
# The spline through twelve values of Q has the same minimum as that through thirty.
FAST = {"Q_cells": 12, "models": ["schechter"]}
STRIPS = [{"ra": [ra, ra + 4], "dec": [-2.5, 2.5]} for ra in range(0, 36, 4)]


def gama_sim(P, Q, jswml, **keys):
    evolution = {"density_evolution": {"P": P}, "luminosity_evolution": {"Q": Q}}
    changes = {"simulation": evolution, "analyses": {"jswml": FAST | jswml}, **keys}
    return load_survey(GAMA_SIM, changes)


def strip_by_strip(survey, rng):
    """Each jackknife region has density fluctuations of its own, as in a real survey."""
    footprints = [
        survey.footprint.model_copy(update={"boxes": [box]}) for box in survey.footprint.boxes
    ]
    parts = [
        gama.mock_catalogue(survey.model_copy(update={"footprint": footprint}), rng).columns
        for footprint in footprints
    ]
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}


def cases():
    """By name: the survey, what draws its catalogue, and the number of simulations."""
    second = {"P": [-1.2, 2.3], "Q": [0.5, 2], "clustering_variance": None}
    wide = {"P": [-1, 7], "Q": [-1, 2], "clustering_variance": None}
    strips = {"footprint": {"boxes": STRIPS}, "columns": {"id": None}}
    small = {
        "footprint": {"boxes": [{"ra": [0, 1.5], "dec": [30, 31.5]}]},
        "simulation": {"shells": None},
        "analyses": {"jswml": FAST | {"P": [-3, 6], "Q": [-1, 3]}},
    }
    return {
        "paper": (gama_sim(1.8, 0.7, {}), gama.mock_catalogue, 100),
        "second": (gama_sim(0.5, 1.3, second), gama.mock_catalogue, 100),
        "strips": (
            gama_sim(1.0, 1.0, wide | {"compare_jackknife_variances": True}, **strips),
            strip_by_strip,
            50,
        ),
        "deep": (
            load_survey(DEEP_FIELD, {"analyses": {"jswml": FAST}}),
            catalogue.mock_catalogue,
            100,
        ),
        "small": (load_survey(DEEP_FIELD, small), catalogue.mock_catalogue, 200),
    }


def truth_of(survey):
    inputs = survey.simulation
    evolution = {"P": inputs.density_evolution.P, "Q": inputs.luminosity_evolution.Q}
    methods = ["lf_redshift", "lf_redshift_by_curvature", "mean_probability"]
    methods += ["jackknife_variances"] * survey.analyses.jswml.compare_jackknife_variances
    truth = {f"{method}.{name}": value for method in methods for name, value in evolution.items()}

    function = dict(inputs.luminosity_function.parameters)
    if survey.archive:  # the file's value allows for the photometric cuts, and for a P of 1.8
        at_pivot = inputs.truth["jswml.schechter.log_phi_star"] + 0.04 * 1.8
        function["log_phi_star"] = at_pivot - 0.04 * evolution["P"]
    return truth | {f"schechter.{name}": value for name, value in function.items()}


def measure(survey, draw, rng):
    try:
        result = analyse(make_sample(draw(survey, rng), survey), survey.analyses.jswml)
    except FitError:
        return {}
    fit = result.evolution
    by_curvature = map(Measurement, fit.lf_redshift.value, fit.curvature_error, strict=True)
    extra = {"lf_redshift_by_curvature": dict(zip("PQ", by_curvature, strict=True))}
    return dict(leaves({**summarise(result)["jswml"], **extra}))


def study(name, count=None):
    survey, draw, usual = cases()[name]
    found = [measure(survey, draw, replicate_rng(1, k, name)) for k in range(count or usual)]
    recoveries = {}
    for path, truth in truth_of(survey).items():
        measured = [each.get(path, Measurement(None)) for each in found]
        values, errors = [m.value for m in measured], [m.error for m in measured]
        recoveries[path] = measure_recovery(truth, values, errors)
    return recoveries


if __name__ == "__main__":
    for name in sys.argv[1:] or cases():
        print(f"Simulated: {name}\n\n{recovery_table(study(name))}\n", flush=True)
