"""Where a survey's catalogue comes from, and which settings decide its sample."""

from phistar.survey.settings.sample import SampleSettings

SAMPLE_KEYS = set(SampleSettings.model_fields)


def catalogue_file(wildcards):
    survey = survey_of(wildcards)
    if isinstance(survey.catalogue, Path):
        return str(survey.catalogue)
    made_by = survey.archive.archive if survey.archive else "simulated"
    return f"results/{survey.name}/catalogue/{made_by}.fits"


def archive_file(name, simulated):
    """The input that is a survey's file `name`, or a simulation's stand-in for it."""

    def locate(wildcards):
        survey = survey_of(wildcards)
        if survey.simulation:
            return f"results/{survey.name}/simulated/{simulated}"
        if name not in survey.archive.files:
            sys.exit(f"phistar: error: {survey.name}: catalogue.files.{name} is required")
        return str(survey.archive.files[name])

    return locate


def sample_settings(wildcards):
    return as_param(survey_of(wildcards), include=SAMPLE_KEYS)


def sample_files(wildcards):
    """The masks and K-correction tables that the sample step reads."""
    survey = survey_of(wildcards)
    blocks = survey.footprint, survey.k_correction
    return [str(path) for block in blocks if block for path in block.paths()]


def population_choice(wildcards):
    population = survey_of(wildcards).populations[wildcards.population]
    return as_param(population, exclude={"analyses"})


def input_files(wildcards):
    return [str(path) for path in survey_of(wildcards).paths()]


def input_datasets(wildcards):
    return [PLAN.datasets.get(path) for path in survey_of(wildcards).paths()]


def missing_downloads():
    """Only these may be downloaded: a file that exists has no rule, so it is never replaced."""
    missing = [path for path in PLAN.datasets if PLAN.can_download(path) and not path.exists()]
    return [path.relative_to(data_folder()) for path in missing]
