wildcard_constraints:
    group=NAME_PATTERN,
    subsample=NAME_PATTERN,
    shard=r"\d+",
    shards=r"\d+",


rule clustering_randoms:
    input:
        samples=clustering_parents,
        rows=clustering_rows,
        catalogue=catalogue_file,
        recipe=recipe("clustering_randoms"),
    output:
        tracers="results/{sample}/work/clustering/{group}/tracers.pickle",
    log:
        "results/{sample}/logs/clustering_randoms/{group}.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(20),
    params:
        choices=clustering_choices,
        settings=clustering_settings(CatalogueSettings),
        skip_checks=skipped_checks,
        seed=seed,
    script:
        "../../scripts/clustering/clustering_randoms.py"


rule clustering_counts:
    input:
        tracers=rules.clustering_randoms.output.tracers,
        recipe=recipe("clustering_counts"),
    output:
        counts="results/{sample}/work/clustering/{group}/shard_{shard}_of_{shards}.pickle",
    log:
        "results/{sample}/logs/clustering_counts/{group}/{shard}_of_{shards}.log",
    conda:
        ENVIRONMENT
    threads: clustering_threads
    resources:
        mem_mb=memory(5),
    params:
        settings=clustering_settings(CountSettings),
    script:
        "../../scripts/clustering/clustering_counts.py"


rule clustering_bootstrap:
    input:
        tracers=rules.clustering_randoms.output.tracers,
        recipe=recipe("clustering_bootstrap"),
    output:
        batch="results/{sample}/work/clustering/{group}/bootstrap/{batch}.pickle",
    log:
        "results/{sample}/logs/clustering_bootstrap/{group}/{batch}.log",
    group:
        "replicates"
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(6),
    params:
        settings=clustering_settings(CountSettings),
        seed=seed,
    script:
        "../../scripts/clustering/clustering_bootstrap.py"


rule clustering_fit:
    input:
        shards=clustering_shards,
        batches=clustering_batches,
        recipe=recipe("clustering_fit"),
    output:
        result="results/{sample}/work/clustering/{subsample}/fit.pickle",
        wp=table("results/{sample}/clustering/{subsample}/wp"),
        covariance="results/{sample}/clustering/{subsample}/covariance.ecsv",
        xi="results/{sample}/clustering/{subsample}/xi.ecsv",
    log:
        "results/{sample}/logs/clustering_fit/{subsample}.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(),
    params:
        settings=clustering_settings(FitSettings),
        seed=seed,
        origin=origin,
    script:
        "../../scripts/clustering/clustering_fit.py"


rule clustering_tables:
    input:
        results=expand(
            "results/{{sample}}/work/clustering/{name}/fit.pickle", name=clustering_names
        ),
        recipe=recipe("clustering_tables"),
    output:
        result="results/{sample}/work/clustering.pickle",
        samples=table("results/{sample}/clustering/samples"),
        fits=table("results/{sample}/clustering/fits"),
        summary="results/{sample}/clustering/summary.json",
    log:
        "results/{sample}/logs/clustering_tables.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(),
    params:
        names=clustering_names,
        ratios=clustering_ratios,
        origin=origin,
    script:
        "../../scripts/clustering/clustering_tables.py"


rule clustering_figures:
    input:
        result="results/{sample}/work/clustering.pickle",
        recipe=recipe("clustering_figures"),
    output:
        wp=figure("results/{sample}/clustering/correlation_functions"),
        bias=figure("results/{sample}/clustering/bias"),
        xi=figure("results/{sample}/clustering/redshift_space"),
    log:
        "results/{sample}/logs/clustering_figures.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(),
    params:
        origin=origin,
    script:
        "../../scripts/clustering/clustering_figures.py"
