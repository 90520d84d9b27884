rule validation_model:
    input:
        rows=real_samples("rows.pickle"),
        samples=real_samples("sample.pickle"),
        files=simulation_files,
        catalogue=real_catalogue,
        recipe=recipe("validation_model"),
    output:
        trials="results/{survey}/work/validation/trials.pickle",
    log:
        "results/{survey}/logs/validation_model.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(8),
    params:
        survey=whole_survey,
        settings=validation_settings,
    script:
        "../../scripts/validation/validation_model.py"


rule validation_mocks:
    input:
        trials=rules.validation_model.output.trials,
        recipe=recipe("validation_mocks"),
    output:
        mocks="results/{survey}/work/validation/mocks/{batch}.pickle",
    log:
        "results/{survey}/logs/validation_mocks/{batch}.log",
    priority: 1  # long, so they should not be left to the end
    group:
        "replicates"
    conda:
        ENVIRONMENT
    resources:
        mem_mb=2000,
    params:
        seed=seed,
    script:
        "../../scripts/validation/validation_mocks.py"


rule validation_table:
    input:
        mocks=mock_batches,
        recipe=recipe("validation_table"),
    output:
        table=table("results/{survey}/validation/recovery"),
        validation="results/{survey}/work/validation/validation.pickle",
    log:
        "results/{survey}/logs/validation_table.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        origin=origin,
    script:
        "../../scripts/validation/validation_table.py"


rule validation_figure:
    input:
        validation=rules.validation_table.output.validation,
        style=style_file,
        recipe=recipe("validation_figure"),
    output:
        figure=figure("results/{survey}/validation/recovery"),
    log:
        "results/{survey}/logs/validation_figure.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(),
    params:
        figures=figure_look,
        origin=origin,
    script:
        "../../scripts/validation/validation_figure.py"
