"""Bias and coverage of r0, γ and the bias ratio, over simulated surveys with a known ξ.

./run python -m tests.studies.clustering [SIMULATIONS]

There are that many simulations with infall of the wide survey, and twice as many of the small
field, where three quarters as many are cross-correlated. There are half as many of each without
infall, and a fifth as many of the IIFSCz.
"""

import sys
from functools import cache
from pathlib import Path

import numpy as np
from tests.studies.recovery_table import recovery_table

from phistar.analyses.clustering.comparison import compare, summarise
from phistar.analyses.clustering.counts import count_sample
from phistar.analyses.clustering.fits import fit_sample
from phistar.analyses.clustering.samples import prepare
from phistar.resampling import replicate_rng
from phistar.results import leaves
from phistar.settings.power_law import USUAL_F_SIGMA8
from phistar.settings.survey import describe, load_survey
from phistar.survey.cuts import select
from phistar.survey.populations import select_population
from phistar.validation.recovery import measure_recovery
from phistar.validation.trials import simulated_catalogue
from phistar.validation.truth import simulated_truth

# The method was developed on seed 100, and on seed 2 of the small field. Change these too if you
# change it in view of the results.
SEED, SMALL_FIELD_SEED = 2, 3
IIFSCZ = Path(__file__).parents[2] / "config/surveys/iifscz_sim.yaml"
VARIANTS = {
    "default": {},
    "`f_sigma8: 0`": {"f_sigma8": 0},
    "`fit_weights: diagonal`": {"fit_weights": "diagonal"},
    "`fit_weights: covariance`": {"fit_weights": "covariance"},
    "`errors: matched_jackknife`": {"errors": "matched_jackknife"},
    "`errors: bootstrap`": {"errors": "bootstrap"},
}
FIELDS = {
    "wide": {"box": {"dec": [0, 90]}, "depth": 0.05, "faintest": 15.3, "rp": (1, 16), "pi_max": 30},
    "160 deg²": {
        "box": {"ra": [350, 10], "dec": [30, 40]},
        "depth": 0.08,
        "faintest": 18.5,
        "rp": (0.5, 8),
        "pi_max": 20,
    },
}


def survey_of(f_sigma8, *, box, depth, faintest, rp, pi_max):
    """Two types of galaxy, equal in number, whose biases are in the ratio 1.25."""
    schechter = {"model": "schechter", "alpha": -1.2, "M_star": -20.5, "log_phi_star": -2.1}
    types = {"red": {"bias": 1}, "blue": {"bias": 0.8}}
    samples = {name: {"population": name, "volume_limited": depth} for name in types}
    samples["red_x_blue"] = samples["red"] | {"cross": {"population": "blue"}}
    return describe(
        simulation={
            "luminosity_function": schechter,
            "types": types,
            "clustering": {"r0": 5, "velocity_dispersion": 200, "f_sigma8": f_sigma8},
        },
        columns={"ra": "RA", "dec": "DEC", "redshift": "Z", "magnitude": "MAG"},
        limits={"magnitude": [5.0, faintest], "redshift": [0.01, depth]},
        footprint={"boxes": [box]},
        k_correction={"polynomial": [0.0, 1.1]},
        skip_checks=["empty_footprint"],  # which must not pick among the simulations
        populations={name: {"where": f"type == '{name}'", "analyses": {}} for name in types},
        analyses={
            "clustering": {
                "rp": {"min": rp[0], "max": rp[1], "bins": 6},
                "pi_max": pi_max,
                "samples": samples,
                "bias_ratios": {"red_blue": {"red": "blue"}},
            }
        },
    )


def count_one(survey, seed, number, *, cross=False):
    """One simulation's auto-correlations, or its `cross` ones, of samples of one type of galaxy."""
    settings = survey.analyses.clustering
    whole = select(simulated_catalogue(survey, replicate_rng(seed, number, "clustering")), survey)

    @cache
    def parent(population):
        keys = survey.choice_of(population)
        return select_population(whole.rows, whole.sample, **keys)[::-1]

    counts = {}
    for name, choice in settings.samples.items():
        if choice.population and (choice.cross is not None) == cross:
            partner = parent(choice.cross.population) if cross else None
            prepared = prepare(
                *parent(choice.population), choice, settings, seed=number, partner=partner
            )
            counts[name] = count_sample(prepared, settings)
    return counts


def recoveries(survey, simulations, **changes):
    """How well each input is recovered from the counts of `simulations`, under changed settings."""
    settings = survey.analyses.clustering.model_copy(update=changes)
    runs = []
    for number, counts in enumerate(simulations):
        fits = {
            name: fit_sample([each], [], settings, seed=number) for name, each in counts.items()
        }
        runs.append(dict(leaves(summarise(compare(fits, settings.bias_ratios)))))
    found = {}
    for path, truth in simulated_truth(survey).items():
        if path.startswith("clustering.") and path in runs[0]:
            each = [run[path] for run in runs]
            values, errors = [one.value for one in each], [one.error for one in each]
            if sum(value is not None for value in values) > 1:
                label = " ".join(path.split(".")[-2:])
                found[label] = measure_recovery(truth, values, errors)
    return found


def means_table(by_variant):
    """Bias over error, and coverage, in the mean over all samples' fits."""
    lines = ["| Fit | r0 | γ | r0 at fixed γ | Bias ratio | γ fitted |", "|---|" + "--:|" * 5]
    for variant, found in by_variant.items():
        cells = []
        for leaf in ("r0", "gamma", "r0_fixed_gamma", "ratio"):
            rows = [row for label, row in found.items() if label.endswith(f" {leaf}")]
            figures = [(row.bias_in_errors, row.coverage) for row in rows]
            bias, coverage = np.average(figures, axis=0, weights=[row.count for row in rows])
            cells.append(f"{bias:+.2f}, {coverage:.0%}")
        slopes = [row for label, row in found.items() if label.endswith(" gamma")]
        fitted = np.mean([row.count / (row.count + row.failed) for row in slopes])
        lines.append(f"| {variant} | {' | '.join(cells)} | {fitted:.0%} |")
    return "\n".join(lines)


def report(title, survey, seed, count, variants=("default",), *, cross=False):
    simulations = [count_one(survey, seed, number, cross=cross) for number in range(count)]
    found = {name: recoveries(survey, simulations, **VARIANTS[name]) for name in variants}
    tables = [recovery_table(found["default"]), *([] if cross else [means_table(found)])]
    print(f"## {title}: {count} simulations", *tables, sep="\n\n", end="\n\n", flush=True)


def main(simulations=160):
    wide, small = (survey_of(USUAL_F_SIGMA8, **field) for field in FIELDS.values())
    report("wide, with infall", wide, SEED, simulations, VARIANTS)
    report("160 deg², with infall", small, SMALL_FIELD_SEED, 2 * simulations, VARIANTS)
    report("160 deg², crossed", small, SMALL_FIELD_SEED, simulations * 3 // 4, cross=True)
    for name, field in FIELDS.items():
        report(f"{name}, Neyman–Scott", survey_of(0, **field), SEED, simulations // 2)
    # No sample reaches beyond this depth.
    infall = {"simulation": {"clustering": {"f_sigma8": USUAL_F_SIGMA8, "depth": 0.075}}}
    report("IIFSCz, with infall", load_survey(IIFSCZ, infall), SEED, simulations // 5)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
