# A survey's clustering samples, and the files that each is built from.

from phistar.survey.settings.clustering import CatalogueSettings, CountSettings, FitSettings

# Threads that a survey's counts share, so that a lone sample still uses several cores.
COUNTING_THREADS = 8


def clustering_samples(sample):
    """A population that inherits the survey's block leaves out the samples of other populations."""
    survey, own = PLAN.split(sample)
    samples = survey.analyses_of(own).clustering.samples
    return {name: choice for name, choice in samples.items() if not (own and choice.population)}


def clustering_names(wildcards):
    return list(clustering_samples(wildcards.sample))


def clustering_choice(wildcards):
    return clustering_samples(wildcards.sample)[wildcards.subsample]


def clustering_choice_param(wildcards):
    return as_param(clustering_choice(wildcards))


def clustering_settings(part):
    return settings("clustering", include=set(part.model_fields))


def clustering_ratios(wildcards):
    return analyses_of(wildcards).clustering.bias_ratios


def clustering_parent(wildcards, file="sample"):
    population = clustering_choice(wildcards).population
    folder = f"{wildcards.sample}/populations/{population}" if population else wildcards.sample
    return f"results/{folder}/work/{file}.pickle"


def clustering_rows(wildcards):
    block = analyses_of(wildcards).clustering
    return clustering_parent(wildcards, "rows") if block.where or block.averages else []


def clustering_threads(wildcards):
    jobs = len(clustering_names(wildcards)) * int(wildcards.shards)
    return max(COUNTING_THREADS // jobs, 1)


def clustering_shards(wildcards):
    shards = analyses_of(wildcards).clustering.shards
    numbers = range(1, shards + 1)
    return outputs_of(rules.clustering_counts, shard=numbers, shards=shards, **wildcards)


def clustering_batches(wildcards):
    batches = PLAN.batches("clustering", analyses_of(wildcards).clustering.galaxy_bootstraps)
    return outputs_of(rules.clustering_bootstrap, batch=batches, **wildcards)


@targets_of("clustering")
def clustering_files(sample, block):
    if not (names := list(clustering_samples(sample))):
        return []
    return [
        *outputs_of(rules.clustering_figures, sample=sample),
        *outputs_of(rules.clustering_tables, sample=sample),
        *outputs_of(rules.clustering_fit, sample=sample, subsample=names),
    ]
