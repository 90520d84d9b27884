"""Each feature through each interface, on simulated surveys, from a FITS file to its result."""

import tempfile

from tests.benchmarks.commands import PHISTAR_RUN, ROOT, resources, simulated_survey
from tests.benchmarks.timing import print_table

# The boxes that hold about 2,000, 200,000 and two million galaxies brighter than this.
FAINT_LIMIT = 18.2
BOXES = (4, [20, 25]), (80, [10, 34]), (360, [-16, 46])
MASS = {"column": "LOGM", "log": True, "unit": "solMass", "error": "ERR"}
GAS = {"x": "MHI", "y": {"column": "MH2", "upper_limit": "LIMIT"}}
LIGHT = {"x": {"column": "LOGL", "log": True}, "y": {"column": "LOGM", "log": True}}
NEAR = {"near": {"volume_limited": 0.1}}
# The analysis's headline values and errors, without the workflow's checks, tables and figures.
LIBRARY = """
import importlib
from phistar.survey import load_survey, select
survey = load_survey("survey.yaml")
selected = select(survey.catalogue, survey)
rows, sample = selected.rows, selected.sample
[name] = survey.analyses.requested
block = getattr(survey.analyses, name)
if name == "angular_clustering":
    from phistar.analyses.clustering.angular import analyse
    analyse(rows, sample, survey, block, seed=1, threads=2)
elif name == "luminosity_function" and block.posterior:
    from phistar.analyses.luminosity_function import analysis, evolving_fit, posterior
    whole = analysis.analyse(sample, block).result
    evolving_fit.analyse_evolving(sample, block, whole)
    posterior.prepare(sample, block, whole).chain(0, block.posterior.samples, 1)
else:
    estimate = importlib.import_module(f"phistar.analyses.{name}").estimate
    if name == "bivariate":
        estimate(rows, block, seed=1, sample=sample)
    else:
        estimate(sample, block, seed=1)
"""
SNAKEMAKE = ["-m", "snakemake", "-s", ROOT / "Snakefile", "-c2", "-C", "survey_file=survey.yaml"]
INTERFACES = {"Library": ["-c", LIBRARY], "phistar run": PHISTAR_RUN, "snakemake": SNAKEMAKE}


def features(ra, dec):
    """The keys that each feature adds to a survey of this box."""

    def only(**analysis):
        return {"analyses": analysis}

    def field(start, faint_limit):
        box = {"ra": [start, start + ra / 2], "dec": dec}
        return {"footprint": {"boxes": [box]}, "limits": {"magnitude": [12, faint_limit]}}

    fields = {"deep": field(0, FAINT_LIMIT), "wide": field(ra / 2, FAINT_LIMIT - 0.5)}
    several = {"fields": fields, "footprint": None, "limits": {"redshift": [0.005, 0.3]}}
    models = {"compare": ["schechter", "saunders"], "slices": [[0.005, 0.1], [0.1, 0.3]]}
    evolving = {"evolving": {"M_star": 1}, "posterior": True}
    per_volume = {"pairs": {"mass": LIGHT | {"per_volume": True}}, "compare": False}
    return {
        "Luminosity function": only(luminosity_function={}),
        "Mass function, errors, two fields": only(luminosity_function={})
        | several
        | {"quantity": MASS},
        "Slices and ranked models": only(luminosity_function=models),
        "Evolving fit and posterior": only(luminosity_function=evolving),
        "Density evolution": only(density_evolution={}),
        "Selection function": only(selection_function={}),
        "JSWML": only(jswml={"P": 0}),
        "w_p and multipoles": only(clustering={"samples": NEAR, "s": {}}),
        "w(θ)": only(angular_clustering={}),
        "Bivariate, with limits": only(bivariate={"pairs": {"gas": GAS}}),
        "Bivariate, per volume": only(bivariate=per_volume),
    }


def measure(keys, arguments):
    try:
        return "{:.1f} s, {:,.0f} MB".format(*resources(keys, arguments))
    except RuntimeError as error:
        return f"failed: {error}"


def rows(box):
    with tempfile.TemporaryDirectory() as folder:
        keys, count = simulated_survey(folder, *box, FAINT_LIMIT)
        for name, added in features(*box).items():
            survey = {key: value for key, value in (keys | added).items() if value is not None}
            yield [name, count, *(measure(survey, command) for command in INTERFACES.values())]


def main(quick):
    boxes = BOXES[:1] if quick else BOXES
    print_table(["Feature", "Galaxies", *INTERFACES], (row for box in boxes for row in rows(box)))
