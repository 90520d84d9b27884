rule luminosity_function:
    input:
        sample="results/{sample}/work/sample.pickle",
        rows="results/{sample}/work/rows.pickle",
        recipe=recipe("luminosity_function"),
    output:
        result="results/{sample}/work/luminosity_function.pickle",
        sty=table("results/{sample}/luminosity_function/sty"),
        poisson=table("results/{sample}/luminosity_function/poisson"),
        binned=table("results/{sample}/luminosity_function/binned"),
        slices=table("results/{sample}/luminosity_function/slices"),
        outliers=table("results/{sample}/luminosity_function/outliers"),
        completeness=table("results/{sample}/luminosity_function/completeness"),
        sensitivity=table("results/{sample}/luminosity_function/sensitivity"),
        summary="results/{sample}/luminosity_function/summary.json",
    log:
        "results/{sample}/logs/luminosity_function.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(10),
    params:
        settings=settings(
            "luminosity_function",
            exclude={"photometric_redshifts", "posterior", "compare", "shared", "fit_slices"},
        ),
        id_column=id_column,
        origin=origin,
    script:
        "../../scripts/luminosity/luminosity_function.py"


rule luminosity_function_figures:
    input:
        result="results/{sample}/work/luminosity_function.pickle",
        selection=selection_result,
        style=style_file,
        overlays=overlay_files("luminosity_function"),
        recipe=recipe("luminosity_function_figures"),
    output:
        estimators=figure("results/{sample}/luminosity_function/estimators"),
        slices=figure("results/{sample}/luminosity_function/slices"),
        completeness=figure("results/{sample}/luminosity_function/completeness"),
    log:
        "results/{sample}/logs/luminosity_function_figures.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(),
    params:
        figures=figure_look,
        overlays=overlays("luminosity_function"),
        survey_origin=survey_origin,
        origin=origin,
    script:
        "../../scripts/luminosity/luminosity_function_figures.py"


rule luminosity_population_figures:
    input:
        results=expand(
            "results/{{survey}}/populations/{name}/work/luminosity_function.pickle",
            name=populations_with_lf,
        ),
        style=style_file,
        recipe=recipe("luminosity_population_figures"),
    output:
        functions=figure("results/{survey}/luminosity_function/population_functions"),
        slices=figure("results/{survey}/luminosity_function/population_slices"),
        redshifts=figure("results/{survey}/luminosity_function/population_redshifts"),
    log:
        "results/{survey}/logs/luminosity_population_figures.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(),
    params:
        names=populations_with_lf,
        figures=figure_look,
        origins=population_origins,
        origin=origin,
    script:
        "../../scripts/luminosity/luminosity_population_figures.py"


rule photometric_realisations:
    input:
        sample="results/{sample}/work/sample.pickle",
        rows=photometric_rows,
        result="results/{sample}/work/luminosity_function.pickle",
        catalogue=catalogue_file,
        recipe=recipe("photometric_realisations"),
    output:
        batch="results/{sample}/work/photometric_redshifts/{batch}.pickle",
    log:
        "results/{sample}/logs/photometric_realisations/{batch}.log",
    group:
        "replicates"
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(6),
    params:
        settings=settings("luminosity_function", include={"redshift", "Q", "P"}),
        photometric=photometric_setting("where"),
        sigma=photometric_setting("sigma"),
        seed=seed,
    script:
        "../../scripts/luminosity/photometric_realisations.py"


rule photometric_scatter:
    input:
        batches=photometric_batches,
        result="results/{sample}/work/luminosity_function.pickle",
        recipe=recipe("photometric_scatter"),
    output:
        scatter=table("results/{sample}/luminosity_function/photometric_redshifts"),
        summary="results/{sample}/luminosity_function/photometric_summary.json",
    log:
        "results/{sample}/logs/photometric_scatter.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(),
    params:
        realisations=photometric_setting("realisations"),
        origin=origin,
    script:
        "../../scripts/luminosity/photometric_scatter.py"


rule density_evolution:
    input:
        sample="results/{sample}/work/sample.pickle",
        recipe=recipe("density_evolution"),
    output:
        result="results/{sample}/work/density_evolution.pickle",
        rates=table("results/{sample}/density_evolution/rates"),
        summary="results/{sample}/density_evolution/summary.json",
    log:
        "results/{sample}/logs/density_evolution.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(8),
    params:
        settings=settings("density_evolution"),
        origin=origin,
    script:
        "../../scripts/luminosity/density_evolution.py"


rule density_evolution_figure:
    input:
        result="results/{sample}/work/density_evolution.pickle",
        style=style_file,
        recipe=recipe("density_evolution_figure"),
    output:
        evolution=figure("results/{sample}/density_evolution/evolution"),
    log:
        "results/{sample}/logs/density_evolution_figure.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(),
    params:
        figures=figure_look,
        origin=origin,
    script:
        "../../scripts/luminosity/density_evolution_figure.py"


rule selection_function:
    input:
        sample="results/{sample}/work/sample.pickle",
        rows=photometric_rows,
        catalogue=catalogue_file,
        recipe=recipe("selection_function"),
    output:
        result="results/{sample}/work/selection_function.pickle",
        stepwise=table("results/{sample}/selection_function/stepwise"),
        fit=table("results/{sample}/selection_function/fit"),
        luminosity_function=table("results/{sample}/selection_function/luminosity_function"),
        summary="results/{sample}/selection_function/summary.json",
    log:
        "results/{sample}/logs/selection_function.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(6),
    params:
        settings=settings("selection_function"),
        photometric=photometric_setting("where"),
        origin=origin,
    script:
        "../../scripts/luminosity/selection_function.py"


rule selection_function_figures:
    input:
        result="results/{sample}/work/selection_function.pickle",
        style=style_file,
        recipe=recipe("selection_function_figures"),
    output:
        selection=figure("results/{sample}/selection_function/selection"),
        redshifts=figure("results/{sample}/selection_function/redshifts"),
    log:
        "results/{sample}/logs/selection_function_figures.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(),
    params:
        figures=figure_look,
        origin=origin,
    script:
        "../../scripts/luminosity/selection_function_figures.py"
