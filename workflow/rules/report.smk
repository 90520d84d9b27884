rule summary:
    input:
        parts=summary_parts,
        truth=truth_file,
    output:
        summary="results/{survey}/summary.json",
    log:
        "results/{survey}/logs/summary.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        populations=summary_populations,
        origin=origin,
        code=code("summary"),
    script:
        "../../scripts/summary.py"


for name in PLAN.surveys:

    rule:
        name:
            name
        input:
            f"results/{name}/summary.json",
            lambda wildcards, name=name: analysis_files(name),
