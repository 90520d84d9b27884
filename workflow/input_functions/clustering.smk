# A survey's clustering samples, and the files that each is built from.

from phistar.settings.clustering import CatalogueSettings, CountSettings, FitSettings

# Threads that a survey's counts share, so that a lone sample still uses several cores.
COUNTING_THREADS = 8


def clustering_samples(sample):
    survey, own = PLAN.split(sample)
    return survey.analyses_of(own).clustering.samples_of(own)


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
    """For each sample of a group, a file of its population, and then of any partner's."""
    choices = clustering_groups(wildcards)[wildcards.group].values()
    names = [name for each in choices for name in each.populations]
    folders = [f"populations/{name}/" if name else "" for name in names]
    return [f"results/{wildcards.sample}/{folder}work/{file}.pickle" for folder in folders]


def clustering_rows(wildcards):
    block = analyses_of(wildcards).clustering
    return clustering_parents(wildcards, "rows") if block.where or block.averages else []


def own_randoms(analysis):
    return lambda wildcards: sources(*getattr(analyses_of(wildcards), analysis).paths())


def clustering_count_settings(wildcards):
    """What decides the counts in these `axes`."""
    block = analyses_of(wildcards).clustering
    unused = {"rp", "pi_max", "pi_bins"} if wildcards.axes == "s" else set()
    return as_param(block, include=CountSettings.model_fields.keys() - unused)


def clustering_s_bins(wildcards):
    return as_param(analyses_of(wildcards).clustering.s) if wildcards.axes == "s" else None


def clustering_s_shards(wildcards):
    shards = analyses_of(wildcards).clustering.shards
    parts = {"group": list(clustering_groups(wildcards)), "shard": range(1, shards + 1)}
    step = rules.clustering_counts
    return outputs_of(step, sample=wildcards.sample, axes="s", shards=shards, **parts)


def sky_settings(wildcards):
    """Positions and the footprint, where no sample holds them."""
    survey = survey_of(wildcards)
    return {} if survey.has_limits else as_param(survey, include={"columns", "footprint"})


def sky_files(wildcards):
    survey = survey_of(wildcards)
    return [] if survey.has_limits else sources(*survey.footprint.paths())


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
    parts = {"axes": "rp", "shard": range(1, shards + 1), "shards": shards}
    return counted_by(rules.clustering_counts, wildcards, **parts)


def clustering_batches(wildcards):
    batches = PLAN.batches("clustering", analyses_of(wildcards).clustering.galaxy_bootstraps)
    return counted_by(rules.clustering_bootstrap, wildcards, batch=batches)


@targets_of("clustering")
def clustering_files(sample, block):
    if not (names := list(clustering_samples(sample))):
        return []
    in_redshift_space = rules.multipoles_figure, rules.multipoles
    return [
        *outputs_of(rules.clustering_figures, rules.clustering_tables, sample=sample),
        *outputs_of(rules.clustering_fit, sample=sample, subsample=names),
        *outputs_of(*in_redshift_space if block.s else (), sample=sample),
    ]


@targets_of("angular_clustering")
def angular_files(sample, block):
    return outputs_of(rules.angular_figure, rules.angular_clustering, sample=sample)
