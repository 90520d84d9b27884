# Inputs, params and targets of the JSWML analysis.

from phistar.settings.jswml import ScanSettings

SCAN_KEYS = set(ScanSettings.model_fields)


def jswml_scans(wildcards):
    """Replicate 0 is the whole sample; each of the others omits one jackknife region."""
    batches = PLAN.batches("jswml", analyses_of(wildcards).jswml.regions + 1, exact=True)
    return [f"results/{wildcards.sample}/work/jswml/scan_{batch}.pickle" for batch in batches]


def jswml_reference_files(wildcards):
    return sources(*analyses_of(wildcards).jswml.paths())


def jswml_populations(survey):
    """The samples that have this analysis, by their names in the figure; the whole comes last."""
    whole, *parts = PLAN.samples(survey.name)
    splits = {sample: PLAN.split(sample)[1] for sample in [*parts, whole]}
    return {
        name or "whole sample": sample
        for sample, name in splits.items()
        if survey.analyses_of(name).jswml
    }


def jswml_population_names(wildcards):
    return list(jswml_populations(survey_of(wildcards)))


def jswml_population_results(wildcards):
    samples = jswml_populations(survey_of(wildcards)).values()
    return [f"results/{sample}/work/jswml/drawn.pickle" for sample in samples]


@targets_of("jswml")
def jswml_targets(sample, jswml):
    steps = [rules.jswml_figures, rules.jswml_fit]
    if jswml.compare_uncapped:
        steps.append(rules.jswml_uncapped)
    return outputs_of(*steps, sample=sample)


@survey_targets
def jswml_survey_targets(survey):
    has_several = len(jswml_populations(survey)) > 1
    return outputs_of(rules.jswml_populations, survey=survey.name) if has_several else []
