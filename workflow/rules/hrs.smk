rule hrs_catalogue:
    input:
        cortese=archive_file("cortese", simulated=None),
        ciesla=archive_file("ciesla", simulated=None),
        saga=archive_file("saga", simulated=None),
        checked=checked_datasets,
        recipe=recipe("hrs_catalogue"),
    output:
        catalogue="results/{survey}/catalogue/hrs.fits",
    log:
        "results/{survey}/logs/hrs_catalogue.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(),
    script:
        "../../scripts/hrs/hrs_catalogue.py"


rule hrs_simulate:
    input:
        recipe=recipe("hrs_simulate"),
    output:
        catalogue="results/{survey}/catalogue/simulated.fits",
        truth="results/{survey}/work/truth.json",
    log:
        "results/{survey}/logs/hrs_simulate.log",
    wildcard_constraints:
        survey=any_of(HRS_SIMULATIONS),
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(),
    params:
        settings=hrs_simulation,
        seed=seed,
    script:
        "../../scripts/hrs/hrs_simulate.py"


rule hrs_bootstrap:
    input:
        rows="results/{sample}/work/rows.pickle",
        catalogue=catalogue_file,
        recipe=recipe("hrs_bootstrap"),
    output:
        replicates="results/{sample}/work/hrs/replicates/{batch}.pickle",
    log:
        "results/{sample}/logs/hrs_bootstrap/{batch}.log",
    group:
        "replicates"
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(),
    params:
        seed=seed,
    script:
        "../../scripts/hrs/hrs_bootstrap.py"


rule hrs_tables:
    input:
        rows="results/{sample}/work/rows.pickle",
        replicates=hrs_replicates,
        published=sources(ROOT / "config/published/hrs.yaml")[0],
        catalogue=catalogue_file,
        recipe=recipe("hrs_tables"),
    output:
        sensitivity=table("results/{sample}/hrs/sensitivity"),
        gehan=table("results/{sample}/hrs/gehan"),
        k_band=table("results/{sample}/hrs/k_band"),
        summary="results/{sample}/hrs/summary.json",
        drawn="results/{sample}/work/hrs/drawn.pickle",
    log:
        "results/{sample}/logs/hrs_tables.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(),
    params:
        seed=seed,
        origin=origin,
    script:
        "../../scripts/hrs/hrs_tables.py"


rule hrs_figures:
    input:
        drawn=rules.hrs_tables.output.drawn,
        curves=hrs_curves,
        style=style_file,
        recipe=recipe("hrs_figures"),
    output:
        gaussianised=figure("results/{sample}/hrs/gaussianised"),
        k_band=figure("results/{sample}/hrs/k_band"),
    log:
        "results/{sample}/logs/hrs_figures.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(),
    params:
        bands=HRS_BANDS,
        figures=figure_look,
        origin=origin,
    script:
        "../../scripts/hrs/hrs_figures.py"


rule hrs_submillimetre:
    input:
        functions=hrs_functions,
        summary=rules.hrs_tables.output.summary,
        style=style_file,
        recipe=recipe("hrs_submillimetre"),
    output:
        table=table("results/{sample}/hrs/submillimetre"),
        figure=figure("results/{sample}/hrs/submillimetre"),
    log:
        "results/{sample}/logs/hrs_submillimetre.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(),
    params:
        bands=HRS_BANDS,
        figures=figure_look,
        origin=origin,
    script:
        "../../scripts/hrs/hrs_submillimetre.py"
