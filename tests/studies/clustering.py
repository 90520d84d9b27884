"""Bias and coverage of r0, γ and the bias ratio over simulations of the IIFSCz, by error method.

./run python -m tests.studies.clustering [SIMULATIONS]
"""

import sys
from pathlib import Path

import numpy as np
from tests.studies.recovery_table import recovery_table

from phistar.analyses.clustering.analysis import estimate
from phistar.analyses.clustering.comparison import compare, summarise
from phistar.analyses.clustering.counts import count_bootstraps, count_sample
from phistar.analyses.clustering.fits import fit_sample
from phistar.analyses.clustering.samples import prepare
from phistar.resampling import replicate_rng
from phistar.results import leaves
from phistar.settings.clustering import ClusteringSettings
from phistar.settings.survey import describe, load_survey
from phistar.survey.cuts import make_sample, select
from phistar.survey.populations import select_population
from phistar.validation.recovery import measure_recovery
from phistar.validation.trials import simulated_catalogue
from phistar.validation.truth import simulated_truth

SURVEY = Path(__file__).parents[2] / "config/surveys/iifscz_sim.yaml"
METHODS = ("jackknife", "matched_jackknife", "bootstrap")
RATIO = "clustering.bias_ratios.cirrus_m82"


def analyse_one(survey, number):
    """Each method's summary, by path, for the samples of one type of galaxy."""
    settings = survey.analyses.clustering
    whole = select(simulated_catalogue(survey, replicate_rng(1, number, "clustering")), survey)
    replicates = range(settings.galaxy_bootstraps)
    fits = {method: {} for method in METHODS}
    for name, choice in settings.samples.items():
        if not choice.population:
            continue
        where = survey.populations[choice.population].where
        rows, parent = select_population(whole.rows, whole.sample, where=where)
        prepared = prepare(parent, rows, choice, settings, seed=number)
        shards = [count_sample(prepared, settings)]
        batches = [count_bootstraps(prepared, settings, replicates=replicates, seed=number)]
        for method in METHODS:
            chosen = settings.model_copy(update={"errors": method})
            fits[method][name] = fit_sample(shards, batches, chosen, seed=number)
    summaries = {
        method: dict(leaves(summarise(compare(samples, settings.bias_ratios))))
        for method, samples in fits.items()
    }
    paper = {
        path.replace(".paper.", "."): leaf
        for path, leaf in summaries["jackknife"].items()
        if ".paper." in path
    }
    return summaries | {"the paper's recipe": paper}


def small_field(simulations):
    """A volume so small that its own mean density is uncertain, which no resampling can see."""
    schechter = {"model": "schechter", "alpha": -1.2, "M_star": -20.5, "log_phi_star": -1.9}
    survey = describe(
        simulation={
            "luminosity_function": schechter,
            "clustering": {"r0": 5, "velocity_dispersion": 200},
        },
        columns={"ra": "RA", "dec": "DEC", "redshift": "Z", "magnitude": "MAG"},
        limits={"magnitude": [13.0, 19.5], "redshift": [0.01, 0.085]},
        footprint={"boxes": [{"ra": [350, 10], "dec": [30, 40]}]},
        k_correction={"polynomial": [0.0, 1.1]},
    )
    settings = ClusteringSettings(
        rp={"min": 0.5, "max": 8, "bins": 6}, pi_max=20, samples={"v": {"volume_limited": 0.08}}
    )
    found = []
    for number in range(simulations):
        catalogue = simulated_catalogue(survey, replicate_rng(1, number, "clustering"))
        found.append(
            estimate(make_sample(catalogue, survey), settings, seed=number)["clustering"]["v"]
        )
    return {
        f"small field {name}": recovery_of(truth, [each[name] for each in found])
        for name, truth in (("r0", 5), ("gamma", 1.8), ("r0_fixed_gamma", 5))
    }


def recovery_of(truth, found):
    return measure_recovery(truth, [each.value for each in found], [each.error for each in found])


def main(simulations=50):
    survey = load_survey(SURVEY)
    truth = simulated_truth(survey)
    samples = survey.analyses.clustering.samples
    names = [name for name, choice in samples.items() if choice.population]
    runs = [analyse_one(survey, number) for number in range(simulations)]

    def recovery(method, path):
        return recovery_of(truth[path], [run[method][path] for run in runs])

    print("| Errors | r0: bias / error | r0: coverage | γ: bias / error | γ: coverage ", end="")
    print("| Ratio: bias / error | Ratio: coverage |\n|---|" + "--:|" * 6)
    for method in runs[0]:
        cells = []
        for paths in (
            [f"clustering.{name}.r0" for name in names],
            [f"clustering.{name}.gamma" for name in names],
            [f"{RATIO}.ratio"],
        ):
            each = [recovery(method, path) for path in paths]
            bias, coverage = np.mean([(one.bias_in_errors, one.coverage) for one in each], axis=0)
            cells += [f"{bias:+.2f}", f"{coverage:.0%}"]
        print(f"| {method} | {' | '.join(cells)} |")

    default = survey.analyses.clustering.errors
    rows = {
        f"{name} {parameter}": recovery(default, f"clustering.{name}.{parameter}")
        for parameter in ("r0", "gamma", "r0_fixed_gamma")
        for name in names
    }
    rows["bias ratio"] = recovery(default, f"{RATIO}.ratio")
    print("\n" + recovery_table(rows | small_field(simulations)))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
