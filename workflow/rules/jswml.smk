rule jswml_scan:
    input:
        sample="results/{sample}/work/sample.pickle",
        recipe=recipe("jswml_scan"),
    output:
        scan="results/{sample}/work/jswml/scan_{batch}.pickle",
    log:
        "results/{sample}/logs/jswml_scan_{batch}.log",
    group:
        "replicates"
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(),
    params:
        settings=settings("jswml", include=SCAN_KEYS),
    script:
        "../../scripts/jswml/jswml_scan.py"


rule jswml_fit:
    input:
        sample="results/{sample}/work/sample.pickle",
        rows="results/{sample}/work/rows.pickle",
        scans=jswml_scans,
        reference=jswml_reference_files,
        catalogue=catalogue_file,
        recipe=recipe("jswml_fit"),
    output:
        luminosity_function=table("results/{sample}/jswml/luminosity_function"),
        overdensity=table("results/{sample}/jswml/overdensity"),
        luminosity_density=table("results/{sample}/jswml/luminosity_density"),
        slices="results/{sample}/jswml/slices.ecsv",
        smoothed="results/{sample}/jswml/smoothed.ecsv",
        covariance="results/{sample}/jswml/covariance.ecsv",
        grid="results/{sample}/jswml/grid.ecsv",
        vmax="results/{sample}/jswml/vmax.ecsv",
        summary="results/{sample}/jswml/summary.json",
        drawn="results/{sample}/work/jswml/drawn.pickle",
    log:
        "results/{sample}/logs/jswml_fit.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(),
    params:
        settings=settings("jswml", exclude={"compare_uncapped"}),
        id_column=id_column,
        origin=origin,
    script:
        "../../scripts/jswml/jswml_fit.py"


rule jswml_uncapped:
    input:
        sample="results/{sample}/work/sample.pickle",
        summary=rules.jswml_fit.output.summary,
        recipe=recipe("jswml_uncapped"),
    output:
        comparison=table("results/{sample}/jswml/weight_cap"),
        summary="results/{sample}/jswml/uncapped_summary.json",
    log:
        "results/{sample}/logs/jswml_uncapped.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(),
    params:
        settings=settings("jswml", exclude={"references", "reference_density", "slices"}),
        origin=origin,
    script:
        "../../scripts/jswml/jswml_uncapped.py"


rule jswml_figures:
    input:
        drawn=rules.jswml_fit.output.drawn,
        summary=rules.jswml_fit.output.summary,
        style=style_file,
        overlays=overlay_files("jswml"),
        recipe=recipe("jswml_figures"),
    output:
        luminosity_function=figure("results/{sample}/jswml/luminosity_function"),
        evolution=figure("results/{sample}/jswml/evolution"),
        overdensity=figure("results/{sample}/jswml/overdensity"),
        slices=figure("results/{sample}/jswml/slices"),
    log:
        "results/{sample}/logs/jswml_figures.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(),
    params:
        figures=figure_look,
        overlays=overlays("jswml"),
        origin=origin,
    script:
        "../../scripts/jswml/jswml_figures.py"


rule jswml_populations:
    input:
        drawn=jswml_population_results,
        style=style_file,
        recipe=recipe("jswml_populations"),
    output:
        figure=figure("results/{survey}/jswml/populations"),
    log:
        "results/{survey}/logs/jswml_populations.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(),
    params:
        names=jswml_population_names,
        figures=figure_look,
        origins=population_origins,
        origin=origin,
    script:
        "../../scripts/jswml/jswml_populations.py"
