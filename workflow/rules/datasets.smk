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


rule check_datasets:
    input:
        files=public_files,
    output:
        hashes="results/{survey}/work/checked.txt",
    log:
        "results/{survey}/logs/check_datasets.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        datasets=lambda wildcards: [PLAN.datasets[path] for path in public_files(wildcards)],
        code=code("check_datasets"),
    script:
        "../../scripts/check_datasets.py"
