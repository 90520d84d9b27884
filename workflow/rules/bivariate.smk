rule bivariate_fit:
    input:
        rows="results/{sample}/work/rows.pickle",
        sample="results/{sample}/work/sample.pickle",
        catalogue=catalogue_file,
        recipe=recipe("bivariate_fit"),
    output:
        fits="results/{sample}/work/bivariate/fits.pickle",
    log:
        "results/{sample}/logs/bivariate_fit.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(20),
    params:
        settings=bivariate_fit_settings,
    script:
        "../../scripts/bivariate/bivariate_fit.py"


rule bivariate_bootstrap:
    input:
        fits=rules.bivariate_fit.output.fits,
        recipe=recipe("bivariate_bootstrap"),
    output:
        replicates="results/{sample}/work/bivariate/replicates/{batch}.pickle",
    log:
        "results/{sample}/logs/bivariate_bootstrap/{batch}.log",
    priority: 1  # all but one figure wait for these
    group:
        "replicates"
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(),
    params:
        seed=seed,
        bootstrap=bivariate_replicate_settings,
    script:
        "../../scripts/bivariate/bivariate_bootstrap.py"


rule bivariate_tables:
    input:
        fits=rules.bivariate_fit.output.fits,
        replicates=bivariate_replicates,
        recipe=recipe("bivariate_tables"),
    output:
        copulas=table(f"{BIVARIATE}/copulas"),
        marginals=table(f"{BIVARIATE}/marginals"),
        conditional=table(f"{BIVARIATE}/conditional"),
        ratio=table(f"{BIVARIATE}/ratio"),
        medians=table(f"{BIVARIATE}/medians"),
        density=f"{BIVARIATE}/density.ecsv",
        gaussianised=f"{BIVARIATE}/gaussianised.ecsv",
        kaplan_meier=f"{BIVARIATE}/kaplan_meier.ecsv",
        marginal_curves=f"{BIVARIATE}/marginal_curves.ecsv",
        summary=f"{BIVARIATE}/summary.json",
        curves="results/{sample}/work/bivariate/curves/{pair}.pickle",
    log:
        "results/{sample}/logs/bivariate_tables/{pair}.log",
    wildcard_constraints:
        pair=NAME_PATTERN,
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(20),
    params:
        pair=bivariate_pair,
        bootstrap=bivariate_bootstrap_settings,
        origin=origin,
    script:
        "../../scripts/bivariate/bivariate_tables.py"


rule bivariate_figures:
    input:
        curves=rules.bivariate_tables.output.curves,
        style=style_file,
        recipe=recipe("bivariate_figures"),
    output:
        density=figure(f"{BIVARIATE}/density"),
    log:
        "results/{sample}/logs/bivariate_figures/{pair}.log",
    wildcard_constraints:
        pair=NAME_PATTERN,
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(),
    params:
        labels=bivariate_labels,
        figures=figure_look,
        origin=origin,
    script:
        "../../scripts/bivariate/bivariate_figures.py"


rule bivariate_marginals_figure:
    input:
        fits=rules.bivariate_fit.output.fits,
        style=style_file,
        recipe=recipe("bivariate_marginals_figure"),
    output:
        marginals=figure(f"{BIVARIATE}/marginals"),
    log:
        "results/{sample}/logs/bivariate_marginals_figure/{pair}.log",
    wildcard_constraints:
        pair=NAME_PATTERN,
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(),
    params:
        labels=bivariate_labels,
        figures=figure_look,
        origin=origin,
    script:
        "../../scripts/bivariate/bivariate_marginals_figure.py"


rule bivariate_per_volume:
    input:
        fits=rules.bivariate_fit.output.fits,
        replicates=bivariate_replicates,
        sample=rules.bivariate_fit.input.sample,
        recipe=recipe("bivariate_per_volume"),
    output:
        functions=table(f"{BIVARIATE}/per_volume/functions"),
        psi=f"{BIVARIATE}/per_volume/psi.ecsv",
        curves=f"{BIVARIATE}/per_volume/curves.ecsv",
        model=f"{BIVARIATE}/per_volume/model.ecsv",
        summary=f"{BIVARIATE}/per_volume/summary.json",
        result="results/{sample}/work/bivariate/per_volume/{pair}.pickle",
    log:
        "results/{sample}/logs/bivariate_per_volume/{pair}.log",
    wildcard_constraints:
        pair=NAME_PATTERN,
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(20),
    params:
        pair=bivariate_pair,
        bootstrap=bivariate_bootstrap_settings,
        origin=origin,
    script:
        "../../scripts/bivariate/bivariate_per_volume.py"


rule bivariate_per_volume_figure:
    input:
        result=rules.bivariate_per_volume.output.result,
        style=style_file,
        recipe=recipe("bivariate_per_volume_figure"),
    output:
        figure=figure(f"{BIVARIATE}/per_volume/psi"),
    log:
        "results/{sample}/logs/bivariate_per_volume_figure/{pair}.log",
    wildcard_constraints:
        pair=NAME_PATTERN,
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(),
    params:
        labels=bivariate_labels,
        figures=figure_look,
        origin=origin,
    script:
        "../../scripts/bivariate/bivariate_per_volume_figure.py"
