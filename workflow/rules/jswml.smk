rule jswml_scan:
    input:
        sample="results/{sample}/work/sample.pickle",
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
        code=code("jswml_scan"),
    script:
        "../../scripts/jswml_scan.py"


rule jswml_fit:
    input:
        sample="results/{sample}/work/sample.pickle",
        rows="results/{sample}/work/rows.pickle",
        scans=jswml_scans,
        reference=jswml_reference_files,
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
        stamps=stamps(jswml_reference_files),
        origin=origin,
        code=code("jswml_fit"),
    script:
        "../../scripts/jswml_fit.py"


rule jswml_uncapped:
    input:
        sample="results/{sample}/work/sample.pickle",
        summary=rules.jswml_fit.output.summary,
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
        code=code("jswml_uncapped"),
    script:
        "../../scripts/jswml_uncapped.py"


rule jswml_figures:
    input:
        drawn=rules.jswml_fit.output.drawn,
        summary=rules.jswml_fit.output.summary,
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
        origin=origin,
        code=code("jswml_figures"),
    script:
        "../../scripts/jswml_figures.py"


rule jswml_populations:
    input:
        drawn=jswml_population_results,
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
        origin=origin,
        code=code("jswml_populations"),
    script:
        "../../scripts/jswml_populations.py"
