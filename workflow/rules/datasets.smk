DOWNLOADS = missing_downloads()


rule download:
    output:
        file="{dataset}",
    log:
        "results/logs/download/_{dataset}.log",
    wildcard_constraints:
        dataset=any_of(DOWNLOADS),
    localrule: True
    conda:
        ENVIRONMENT
    params:
        dataset=lambda wildcards: DOWNLOADS[wildcards.dataset],
    script:
        "../../scripts/datasets/download.py"


rule check_datasets:
    input:
        files=lambda wildcards: sources(*public_paths(wildcards)),
        recipe=recipe("check_datasets"),
    output:
        hashes="results/{survey}/work/checked.txt",
    log:
        "results/{survey}/logs/check_datasets.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        datasets=lambda wildcards: [PLAN.datasets[path] for path in public_paths(wildcards)],
    script:
        "../../scripts/datasets/check_datasets.py"
