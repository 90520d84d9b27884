# The files and settings of a bivariate analysis.

BIVARIATE = "results/{sample}/bivariate/{pair}"
WORDING = {"label", "unit"}


def bivariate_replicates(wildcards):
    block = analyses_of(wildcards).bivariate
    count = block.bootstrap.places if block.compare else block.bootstrap.replicates
    batches = PLAN.batches("bivariate", count)
    return outputs_of(rules.bivariate_bootstrap, sample=wildcards.sample, batch=batches)


def bivariate_fit_settings(wildcards):
    unused = {"bootstrap": True, "pairs": {"__all__": {"x": WORDING, "y": WORDING}}}
    return as_param(analyses_of(wildcards).bivariate, exclude=unused)


def bivariate_bootstrap_settings(wildcards):
    return as_param(analyses_of(wildcards).bivariate.bootstrap)


def bivariate_replicate_settings(wildcards):
    return as_param(analyses_of(wildcards).bivariate.bootstrap, exclude={"replicates"})


def bivariate_pair(wildcards):
    pair = analyses_of(wildcards).bivariate.pairs[wildcards.pair]
    return as_param(pair, exclude={"x": {"label"}, "y": {"label"}})


def bivariate_labels(wildcards):
    pair = analyses_of(wildcards).bivariate.pairs[wildcards.pair]
    quantities = {"x": pair.x, "y": pair.y}
    return {axis: [each.label or each.column, each.unit] for axis, each in quantities.items()}


@targets_of("bivariate")
def bivariate_targets(sample, settings):
    steps = rules.bivariate_figures, rules.bivariate_marginals_figure, rules.bivariate_tables
    files = outputs_of(*steps, sample=sample, pair=list(settings.pairs))
    steps = rules.bivariate_per_volume_figure, rules.bivariate_per_volume
    return outputs_of(*steps, sample=sample, pair=settings.in_volume) + files
