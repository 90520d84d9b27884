rule download:
    output:
        file=data_folder() / "{dataset}",
    log:
        "results/logs/download/{dataset}.log",
    wildcard_constraints:
        dataset=any_of(missing_downloads()),
    localrule: True
    conda:
        ENVIRONMENT
    params:
        dataset=lambda wildcards: PLAN.datasets[data_folder() / wildcards.dataset],
    script:
        "../../scripts/download.py"


rule check_inputs:
    input:
        files=input_files,
    output:
        hashes="results/{survey}/work/inputs.json",
    log:
        "results/{survey}/logs/check_inputs.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        datasets=input_datasets,
        code=code("check_inputs"),
    script:
        "../../scripts/check_inputs.py"
