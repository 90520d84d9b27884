# Mocks of a survey, which test its analyses.

from phistar.settings.validation import ValidationSettings


def validation_of(wildcards):
    return survey_of(wildcards).validation or ValidationSettings()


def validation_settings(wildcards):
    """Without the number of mocks, so that asking for more keeps those already made."""
    return as_param(validation_of(wildcards), exclude={"mocks"})


def real_samples(file):
    """The input that is a file of a real survey and of each of its populations."""

    def files(wildcards):
        real = [] if survey_of(wildcards).simulation else PLAN.samples(wildcards.survey)
        return expand(f"results/{{sample}}/work/{file}", sample=real)

    return files


def real_catalogue(wildcards):
    return [] if survey_of(wildcards).simulation else catalogue_file(wildcards)


def mock_batches(wildcards):
    batches = PLAN.batches("mocks", validation_of(wildcards).mocks, exact=True)
    return outputs_of(rules.validation_mocks, survey=wildcards.survey, batch=batches)


@survey_targets
def validation_targets(survey):
    steps = (rules.validation_figure, rules.validation_table) if survey.validation else ()
    return outputs_of(*steps, survey=survey.name)
