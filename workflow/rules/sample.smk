rule sample:
    input:
        catalogue=catalogue_file,
        files=sample_files,
        sed_fit=sed_fit_file,
        checked=checked_datasets,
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
        stamps=stamps(source_files),
        origin=origin,
        code=code("sample"),
    script:
        "../../scripts/sample.py"


rule population:
    input:
        sample="results/{survey}/work/sample.pickle",
        rows="results/{survey}/work/rows.pickle",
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
        code=code("population"),
    script:
        "../../scripts/population.py"
