rule sed_fit:
    input:
        catalogue=catalogue_file,
        checked=checked_datasets,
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
        code=code("sed_fit"),
    script:
        "../../scripts/sed_fit.py"
