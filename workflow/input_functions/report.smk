# All that a survey's summary and report are made of.

from functools import cache

from phistar.report.full_settings import full_settings
from phistar.workflow.digest import LIBRARY

OVERVIEW = "results/report.html"
TEMPLATES = sorted(LIBRARY.glob("report/templates/*.*"))
# A user's survey is not compared with the papers, whatever its name.
PAPERS = sorted((ROOT / "config/published").glob("*.yaml")) if PLAN.is_bundled else []
EXPECTED = ROOT / "config/expected"
VERIFIABLE = [name for name in PLAN.ready if (EXPECTED / f"{name}.csv").exists()]


@cache
def analysis_files(name):
    """Every result of a survey's analyses, over the whole sample and each population."""
    files = table(f"results/{name}/sample/cuts")
    for sample in PLAN.samples(name):
        survey, population = PLAN.split(sample)
        analyses = survey.analyses_of(population)
        files.append(f"results/{sample}/sample/summary.json")
        for analysis in analyses.requested:
            files += ANALYSIS_TARGETS[analysis](sample, getattr(analyses, analysis))
    for function in SURVEY_TARGETS:
        files += function(PLAN.surveys[name])
    return [file for file in dict.fromkeys(map(str, files)) if not file.endswith(".pickle")]


def summary_parts(wildcards):
    return [file for file in analysis_files(wildcards.survey) if file.endswith("summary.json")]


def summary_populations(wildcards):
    """The population, or None, that each part of the summary describes."""
    folders = [Path(file).parts[2:] for file in summary_parts(wildcards)]
    return [parts[1] if parts[0] == "populations" else None for parts in folders]


def truth_file(wildcards):
    return f"results/{wildcards.survey}/work/truth.json" if survey_of(wildcards).simulation else []


def stated_truth(wildcards):
    simulation = survey_of(wildcards).simulation
    return list(simulation.truth) if simulation else []


def everything_of(names):
    """The input that is some surveys' pages, and any result that was deleted from under one."""

    def files(wildcards):
        for name in names:
            yield (page := f"results/{name}/report.html")
            if Path(page).exists():
                yield from (file for file in analysis_files(name) if not Path(file).exists())

    return lambda wildcards: list(files(wildcards))


def survey_pages(wildcards):
    """The pages that this run builds, which the overview waits for."""
    names = PLAN.observed if "observed" in sys.argv else PLAN.ready
    return expand("results/{survey}/report.html", survey=names)
