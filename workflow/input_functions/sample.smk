# Where a survey's catalogue comes from, and which settings decide its sample.

from phistar.settings.sample import SampleSettings
from phistar.workflow.plan import catalogue_path

SAMPLE_KEYS = set(SampleSettings.model_fields)


def catalogue_file(wildcards):
    survey = survey_of(wildcards)
    path = catalogue_path(survey)
    return sources(path)[0] if path in survey.paths() else str(path)


def catalogue_readme(wildcards):
    """A CDS table is read by the ReadMe beside it."""
    survey = survey_of(wildcards)
    tables = survey.catalogue, *(field.catalogue for field in survey.fields.values())
    beside = {each.with_name("ReadMe") for each in tables if isinstance(each, Path)}
    return sources(*sorted(filter(Path.is_file, beside)))


def archive_file(name, simulated):
    """The input that is a survey's file `name`, or a simulation's stand-in for it."""

    def locate(wildcards):
        survey = survey_of(wildcards)
        if survey.simulation:
            return f"results/{survey.name}/simulated/{simulated}"
        if name not in survey.archive.files:
            refuse(f"{survey.name}: catalogue.files.{name} is required")
        return sources(survey.archive.files[name])[0]

    return locate


def sample_settings(wildcards):
    return as_param(survey_of(wildcards), include=SAMPLE_KEYS)


def sample_paths(survey):
    """The masks, tables and fields' catalogues that the sample step reads."""
    blocks = [survey.footprint, survey.k_correction, survey.completeness]
    blocks += [*survey.other_limits, *survey.fields.values()]
    return list(dict.fromkeys(path for block in blocks if block for path in block.paths()))


def population_files(wildcards):
    tables = survey_of(wildcards).populations[wildcards.population].k_correction
    return sources(*tables.paths()) if tables else []


def sample_files(wildcards):
    return sources(*sample_paths(survey_of(wildcards))) + catalogue_readme(wildcards)


def sed_fit_file(wildcards):
    """With fields, the sample step fits each one's galaxies itself."""
    is_fitted = survey_of(wildcards).k_correction.sed_fit and not survey_of(wildcards).fields
    return f"results/{wildcards.survey}/work/sed_fit.pickle" if is_fitted else []


def population_choice(wildcards):
    return survey_of(wildcards).choice_of(wildcards.population)


def id_column(wildcards):
    return survey_of(wildcards).id_column


def skipped_checks(wildcards):
    return survey_of(wildcards).skipped_anywhere


def public_paths(wildcards):
    """The files that go into the sample and have a recorded hash."""
    survey = survey_of(wildcards)
    tables = survey.archive.paths() if survey.archive else [survey.catalogue]
    return [path for path in (*tables, *sample_paths(survey)) if path and PLAN.can_download(path)]


def checked_datasets(wildcards):
    return f"results/{wildcards.survey}/work/checked.txt" if public_paths(wildcards) else []


def missing_downloads():
    """Only these may be downloaded: a file that exists has no rule, so it is never replaced."""
    missing = [path for path in PLAN.datasets if PLAN.can_download(path) and not path.exists()]
    return {source_path(path): PLAN.datasets[path] for path in missing}
