rule sed_fit:
    input:
        catalogue=catalogue_file,
        checked=ancient("results/{survey}/work/inputs.json"),
    output:
        columns="results/{survey}/work/sed_fit.pickle",
    log:
        "results/{survey}/logs/sed_fit.log",
    conda:
        str(ROOT / "envs/kcorrect.yaml")
    resources:
        mem_mb=memory(20),
    params:
        settings=sample_settings,
        code=code("sed_fit"),
    script:
        "../../scripts/sed_fit.py"
