# Inputs, params and targets of surveys made from GAMA's tables.

from phistar.settings.sample import ARCHIVE_FILES

GAMA_TABLES = ARCHIVE_FILES["gama"]


def gama_table_names(wildcards):
    survey = survey_of(wildcards)
    return list(GAMA_TABLES if survey.simulation else survey.archive.files)


def gama_tables(wildcards):
    names = gama_table_names(wildcards)
    return [archive_file(name, simulated=f"{name}.fits")(wildcards) for name in names]


def gama_populations(wildcards):
    """Those that are parts of the sample, and not the sample in another magnitude."""
    populations = survey_of(wildcards).populations
    return [name for name, population in populations.items() if not population.magnitude]


def gama_population_rows(wildcards):
    folder = f"results/{wildcards.survey}/populations"
    return [f"{folder}/{name}/work/rows.pickle" for name in gama_populations(wildcards)]


@survey_targets
def gama_targets(survey):
    if not (survey.archive and survey.archive.archive == "gama"):
        return []
    steps = rules.gama_figures, rules.gama_photometry
    return outputs_of(*steps, survey=survey.name)
