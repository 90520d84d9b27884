rule gama_simulate:
    input:
        files=simulation_files,
        recipe=recipe("gama_simulate"),
    output:
        **{name: f"results/{{survey}}/simulated/{name}.fits" for name in GAMA_TABLES},
    log:
        "results/{survey}/logs/gama_simulate.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=2000,
    params:
        survey=simulated_survey,
        seed=seed,
    script:
        "../../scripts/gama/gama_simulate.py"


rule gama_catalogue:
    input:
        tables=gama_tables,
        checked=checked_datasets,
        recipe=recipe("gama_catalogue"),
    output:
        catalogue="results/{survey}/catalogue/gama.fits",
    log:
        "results/{survey}/logs/gama_catalogue.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(),
    params:
        names=gama_table_names,
    script:
        "../../scripts/gama/gama_catalogue.py"


rule gama_photometry:
    input:
        catalogue=rules.gama_catalogue.output.catalogue,
        sample="results/{survey}/work/sample.pickle",
        populations=gama_population_rows,
        recipe=recipe("gama_photometry"),
    output:
        magnitude_differences=table("results/{survey}/photometry/magnitude_differences"),
        redshift_success=table("results/{survey}/photometry/redshift_success"),
        weights=table("results/{survey}/photometry/weights"),
        summary="results/{survey}/photometry/summary.json",
        tables="results/{survey}/work/photometry.pickle",
    log:
        "results/{survey}/logs/gama_photometry.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(),
    params:
        populations=gama_populations,
        origin=origin,
    script:
        "../../scripts/gama/gama_photometry.py"


rule gama_figures:
    input:
        tables=rules.gama_photometry.output.tables,
        style=style_file,
        recipe=recipe("gama_figures"),
    output:
        magnitude_differences=figure("results/{survey}/photometry/magnitude_differences"),
        redshift_success=figure("results/{survey}/photometry/redshift_success"),
        weights=figure("results/{survey}/photometry/weights"),
    log:
        "results/{survey}/logs/gama_figures.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(),
    params:
        figures=figure_look,
        origin=origin,
    script:
        "../../scripts/gama/gama_figures.py"
