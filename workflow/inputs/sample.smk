# Where a survey's catalogue comes from, and which settings decide its sample.

from phistar.survey.settings.sample import SampleSettings
from phistar.workflow.plan import catalogue_path

SAMPLE_KEYS = set(SampleSettings.model_fields)


def catalogue_file(wildcards):
    return catalogue_path(survey_of(wildcards))


def archive_file(name, simulated):
    """The input that is a survey's file `name`, or a simulation's stand-in for it."""

    def locate(wildcards):
        survey = survey_of(wildcards)
        if survey.simulation:
            return f"results/{survey.name}/simulated/{simulated}"
        if name not in survey.archive.files:
            refuse(f"{survey.name}: catalogue.files.{name} is required")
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
    return survey_of(wildcards).choice_of(wildcards.population)


def skipped_checks(wildcards):
    return survey_of(wildcards).skip_checks


def source_files(wildcards):
    """Every file from outside that goes into the sample."""
    survey = survey_of(wildcards)
    tables = survey.archive.paths() if survey.archive else [survey.catalogue]
    return [Path(file) for file in (*tables, *sample_files(wildcards)) if file]


def public_files(wildcards):
    return [path for path in source_files(wildcards) if PLAN.can_download(path)]


def checked_datasets(wildcards):
    return f"results/{wildcards.survey}/work/checked.txt" if public_files(wildcards) else []


def stamps(files):
    """A param for a user's files, since Snakemake would miss one replaced by an older one."""

    def of_files(wildcards):
        own = [path for path in map(Path, files(wildcards)) if path not in PLAN.datasets]
        return [f"{path.stat().st_size} {path.stat().st_mtime_ns}" for path in own if path.exists()]

    return of_files


def missing_downloads():
    """Only these may be downloaded: a file that exists has no rule, so it is never replaced."""
    missing = [path for path in PLAN.datasets if PLAN.can_download(path) and not path.exists()]
    return [path.relative_to(data_folder()) for path in missing]
