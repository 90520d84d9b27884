# What the Herschel Reference Survey has beyond its bivariate analysis.

HRS_BANDS = (250, 350, 500)
HRS_PAIRS = [f"k_{band}" for band in HRS_BANDS]
HRS_SIMULATIONS = [
    name for name, survey in PLAN.surveys.items() if survey.simulation and survey.simulation.hrs
]


def hrs_simulation(wildcards):
    return as_param(survey_of(wildcards).simulation.hrs)


def hrs_replicates(wildcards):
    """The variations are comparisons, and get as many replicates as those of other models."""
    bootstrap = analyses_of(wildcards).bivariate.bootstrap
    batches = PLAN.batches("bivariate", min(bootstrap.compared, bootstrap.replicates), exact=True)
    return outputs_of(rules.hrs_bootstrap, sample=wildcards.sample, batch=batches)


def hrs_curves(wildcards):
    return expand(rules.bivariate_tables.output.curves, sample=wildcards.sample, pair=HRS_PAIRS)


def hrs_functions(wildcards):
    late = f"{wildcards.sample}/populations/late"
    return expand(rules.bivariate_per_volume.output.result, sample=late, pair=HRS_PAIRS)


@survey_targets
def hrs_targets(survey):
    """For any survey of the HRS's catalogue that fits the paper's three pairs."""
    is_hrs = survey.name in HRS_SIMULATIONS or (survey.archive and survey.archive.archive == "hrs")
    pairs = survey.analyses.bivariate.pairs if survey.analyses.bivariate else ()
    if not is_hrs or not set(HRS_PAIRS) <= set(pairs):
        return []
    steps = [rules.hrs_figures, rules.hrs_tables]
    late = survey.analyses_of("late").bivariate if "late" in survey.populations else None
    if late and set(HRS_PAIRS) <= set(late.in_volume):
        steps.append(rules.hrs_submillimetre)
    return outputs_of(*steps, sample=survey.name)
