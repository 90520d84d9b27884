"""Each analysis from file to report beside release 0.1.0, on simulated surveys."""

from tests.benchmarks.commands import ROOT, best_of, released_checkout, resources, simulated_survey
from tests.benchmarks.timing import print_table

ANALYSES = {
    "luminosity_function": {},
    "density_evolution": {},
    "selection_function": {},
    "jswml": {"P": 0},  # the survey is too shallow to fit P as well as Q
    "bivariate": {"pairs": {"gas": {"x": "MHI", "y": {"column": "MH2", "upper_limit": "LIMIT"}}}},
    "clustering": {},
}
CLUSTERING = {"analyses": {"clustering": {}}}


def row(name, count, old, new):
    return name, count, old[0], new[0], old[0] / new[0], round(old[1]), round(new[1])


def rows(quick):
    with released_checkout() as release:
        keys, count = simulated_survey(release, 30, [0, 14])
        for name, block in ANALYSES.items():
            runs = {root: (keys | {"analyses": {name: block}}, root) for root in (release, ROOT)}
            yield row(name, count, *best_of(runs, 1 if quick else 3).values())
        if quick:
            return
        keys, count = simulated_survey(release, 75, [0, 29])
        runs = {root: (keys | CLUSTERING, root) for root in (release, ROOT)}
        yield row("clustering", count, *best_of(runs, 3).values())
        keys, count = simulated_survey(release, 360, [-15, 59])
        survey = keys | CLUSTERING
        yield row("clustering", count, resources(survey, root=release), resources(survey))


def main(quick):
    header = ["Analysis", "Galaxies", "0.1.0 (s)", "Now (s)", "Ratio", "0.1.0 (MB)", "Now (MB)"]
    print_table(header, rows(quick))
