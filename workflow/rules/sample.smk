rule sed_fit:
    input:
        catalogue=catalogue_file,
        readme=catalogue_readme,
        checked=checked_datasets,
        recipe=recipe("sed_fit"),
    output:
        columns="results/{survey}/work/sed_fit.pickle",
    log:
        "results/{survey}/logs/sed_fit.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(20),
    params:
        settings=sample_settings,
    script:
        "../../scripts/sample/sed_fit.py"


rule sample:
    input:
        catalogue=catalogue_file,
        files=sample_files,
        sed_fit=sed_fit_file,
        checked=checked_datasets,
        recipe=recipe("sample"),
    output:
        sample="results/{survey}/work/sample.pickle",
        rows="results/{survey}/work/rows.pickle",
        cuts=table("results/{survey}/sample/cuts"),
        summary="results/{survey}/sample/summary.json",
    log:
        "results/{survey}/logs/sample.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(20),
    params:
        settings=sample_settings,
        origin=origin,
    script:
        "../../scripts/sample/sample.py"


rule population:
    input:
        sample="results/{survey}/work/sample.pickle",
        rows="results/{survey}/work/rows.pickle",
        catalogue=catalogue_file,
        files=population_files,
        recipe=recipe("population"),
    output:
        sample="results/{survey}/populations/{population}/work/sample.pickle",
        rows="results/{survey}/populations/{population}/work/rows.pickle",
        summary="results/{survey}/populations/{population}/sample/summary.json",
    log:
        "results/{survey}/populations/{population}/logs/population.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(),
    params:
        choice=population_choice,
    script:
        "../../scripts/sample/population.py"
