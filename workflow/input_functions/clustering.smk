# A survey's clustering samples, and the files that each is built from.

from phistar.settings.clustering import CatalogueSettings, CountSettings, FitSettings

# Threads that a survey's counts share, so that a lone sample still uses several cores.
COUNTING_THREADS = 8


def clustering_samples(sample):
    """A population that inherits the survey's block leaves out the samples of other populations."""
    survey, own = PLAN.split(sample)
    samples = survey.analyses_of(own).clustering.samples
    return {name: choice for name, choice in samples.items() if not (own and choice.population)}


def clustering_names(wildcards):
    return list(clustering_samples(wildcards.sample))


def clustering_groups(wildcards):
    """The samples that share their jobs, under the name of the first."""
    samples = list(clustering_samples(wildcards.sample).items())
    size = analyses_of(wildcards).clustering.samples_per_job
    return {samples[at][0]: dict(samples[at : at + size]) for at in range(0, len(samples), size)}


def clustering_choices(wildcards):
    group = clustering_groups(wildcards)[wildcards.group]
    return {name: as_param(choice) for name, choice in group.items()}


def clustering_settings(part):
    return settings("clustering", include=set(part.model_fields))


def clustering_ratios(wildcards):
    return analyses_of(wildcards).clustering.bias_ratios


def clustering_parents(wildcards, file="sample"):
    """For each sample of a group, a file of the population that it is cut from."""
    choices = clustering_groups(wildcards)[wildcards.group].values()
    folders = [f"populations/{each.population}/" if each.population else "" for each in choices]
    return [f"results/{wildcards.sample}/{folder}work/{file}.pickle" for folder in folders]


def clustering_rows(wildcards):
    block = analyses_of(wildcards).clustering
    return clustering_parents(wildcards, "rows") if block.where or block.averages else []


def clustering_threads(wildcards):
    jobs = len(clustering_groups(wildcards)) * int(wildcards.shards)
    return max(COUNTING_THREADS // jobs, 1)


def counted_by(step, wildcards, **others):
    """A rule's outputs for the group that holds the sample `subsample`."""
    groups = clustering_groups(wildcards)
    [group] = (name for name in groups if wildcards.subsample in groups[name])
    return outputs_of(step, sample=wildcards.sample, group=group, **others)


def clustering_shards(wildcards):
    shards = analyses_of(wildcards).clustering.shards
    return counted_by(rules.clustering_counts, wildcards, shard=range(1, shards + 1), shards=shards)


def clustering_batches(wildcards):
    batches = PLAN.batches("clustering", analyses_of(wildcards).clustering.galaxy_bootstraps)
    return counted_by(rules.clustering_bootstrap, wildcards, batch=batches)


@targets_of("clustering")
def clustering_files(sample, block):
    if not (names := list(clustering_samples(sample))):
        return []
    return [
        *outputs_of(rules.clustering_figures, rules.clustering_tables, sample=sample),
        *outputs_of(rules.clustering_fit, sample=sample, subsample=names),
    ]
