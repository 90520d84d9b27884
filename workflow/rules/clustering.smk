wildcard_constraints:
    group=NAME_PATTERN,
    subsample=NAME_PATTERN,
    axes="rp|s",
    shard=r"\d+",
    shards=r"\d+",


rule clustering_randoms:
    input:
        samples=clustering_parents,
        rows=clustering_rows,
        randoms=own_randoms("clustering"),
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
        counts="results/{sample}/work/clustering/{group}/{axes}_{shard}_of_{shards}.pickle",
    log:
        "results/{sample}/logs/clustering_counts/{group}/{axes}_{shard}_of_{shards}.log",
    conda:
        ENVIRONMENT
    threads: clustering_threads
    resources:
        mem_mb=memory(5),
    params:
        settings=clustering_count_settings,
        s=clustering_s_bins,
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
        style=style_file,
        overlays=overlay_files("clustering"),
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
        figures=figure_look,
        overlays=overlays("clustering"),
        origin=origin,
    script:
        "../../scripts/clustering/clustering_figures.py"


rule multipoles:
    input:
        shards=clustering_s_shards,
        recipe=recipe("multipoles"),
    output:
        multipoles=table("results/{sample}/clustering/multipoles"),
        covariance="results/{sample}/clustering/multipoles_covariance.ecsv",
        xi="results/{sample}/clustering/xi_s_mu.ecsv",
        result="results/{sample}/work/multipoles.pickle",
    log:
        "results/{sample}/logs/multipoles.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(),
    params:
        settings=settings("clustering", include={"estimator", "errors"}),
        seed=seed,
        origin=origin,
    script:
        "../../scripts/clustering/multipoles.py"


rule multipoles_figure:
    input:
        result=rules.multipoles.output.result,
        style=style_file,
        recipe=recipe("multipoles_figure"),
    output:
        figure=figure("results/{sample}/clustering/multipoles"),
    log:
        "results/{sample}/logs/multipoles_figure.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(),
    params:
        figures=figure_look,
        origin=origin,
    script:
        "../../scripts/clustering/multipoles_figure.py"


rule angular_clustering:
    input:
        rows="results/{sample}/work/rows.pickle",
        sample="results/{sample}/work/sample.pickle",
        catalogue=catalogue_file,
        footprint=sky_files,
        randoms=own_randoms("angular_clustering"),
        recipe=recipe("angular_clustering"),
    output:
        w_theta=table("results/{sample}/angular_clustering/w_theta"),
        covariance="results/{sample}/angular_clustering/covariance.ecsv",
        summary="results/{sample}/angular_clustering/summary.json",
        result="results/{sample}/work/angular_clustering.pickle",
    log:
        "results/{sample}/logs/angular_clustering.log",
    conda:
        ENVIRONMENT
    threads: COUNTING_THREADS
    resources:
        mem_mb=memory(20),
    params:
        settings=settings("angular_clustering"),
        survey=sky_settings,
        seed=seed,
        origin=origin,
    script:
        "../../scripts/clustering/angular_clustering.py"


rule angular_figure:
    input:
        result=rules.angular_clustering.output.result,
        style=style_file,
        overlays=overlay_files("angular_clustering"),
        recipe=recipe("angular_figure"),
    output:
        figure=figure("results/{sample}/angular_clustering/w_theta"),
    log:
        "results/{sample}/logs/angular_figure.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(),
    params:
        figures=figure_look,
        overlays=overlays("angular_clustering"),
        origin=origin,
    script:
        "../../scripts/clustering/angular_figure.py"
