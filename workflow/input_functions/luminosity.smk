# The files of the luminosity function, density evolution and selection function.


def photometric_block(wildcards):
    block = analyses_of(wildcards).luminosity_function
    return block and block.photometric_redshifts


def photometric_setting(key):
    return lambda wildcards: getattr(photometric_block(wildcards), key, None)


def photometric_rows(wildcards):
    return f"results/{wildcards.sample}/work/rows.pickle" if photometric_block(wildcards) else []


def photometric_batches(wildcards):
    batches = PLAN.batches("photometric_redshifts", photometric_block(wildcards).realisations)
    return outputs_of(rules.photometric_realisations, sample=wildcards.sample, batch=batches)


def selection_result(wildcards):
    """The selection function adds an estimate to the figure, if it assumes the same evolution."""
    analyses, held = analyses_of(wildcards), survey_of(wildcards).evolution.Q
    fit, stepwise = analyses.luminosity_function, analyses.selection_function
    if stepwise is None or stepwise.P != fit.P or fit.Q not in (None, held):
        return []
    return f"results/{wildcards.sample}/work/selection_function.pickle"


def populations_with_lf(wildcards):
    return lf_populations(survey_of(wildcards))


def lf_populations(survey):
    return [name for name in survey.populations if survey.analyses_of(name).luminosity_function]


@targets_of("luminosity_function")
def luminosity_function_files(sample, block):
    extra = further_fits(block) + (
        [rules.photometric_scatter] if block.photometric_redshifts else []
    )
    return outputs_of(
        rules.luminosity_function_figures, rules.luminosity_function, *extra, sample=sample
    )


@targets_of("density_evolution")
def density_evolution_files(sample, block):
    return outputs_of(rules.density_evolution_figure, rules.density_evolution, sample=sample)


@targets_of("selection_function")
def selection_function_files(sample, block):
    return outputs_of(rules.selection_function_figures, rules.selection_function, sample=sample)


@survey_targets
def luminosity_population_files(survey):
    if len(lf_populations(survey)) < 2:
        return []
    return outputs_of(rules.luminosity_population_figures, survey=survey.name)
