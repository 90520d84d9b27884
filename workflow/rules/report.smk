rule summary:
    input:
        parts=summary_parts,
        truth=truth_file,
        recipe=recipe("summary"),
    output:
        summary="results/{survey}/summary.json",
    log:
        "results/{survey}/logs/summary.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        populations=summary_populations,
        stated_truth=stated_truth,
        origin=origin,
    script:
        "../../scripts/report/summary.py"


rule report:
    input:
        summary="results/{survey}/summary.json",
        results=lambda wildcards: analysis_files(wildcards.survey),
        sources=lambda wildcards: sources(*survey_of(wildcards).paths()),
        papers=sources(*PAPERS),
        templates=sources(*TEMPLATES),
        recipe=recipe("report"),
    output:
        page="results/{survey}/report.html",
        provenance="results/{survey}/provenance.json",
    log:
        "results/{survey}/logs/report.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        survey=lambda wildcards: as_param(survey_of(wildcards)),
        analyses=lambda wildcards: full_settings(survey_of(wildcards)),
        datasets=lambda wildcards: list(map(PLAN.datasets.get, survey_of(wildcards).paths())),
        seed=seed,
        origin=origin,
    message:
        "Writing {output.page}"
    script:
        "../../scripts/report/report.py"


rule overview:
    input:
        pages=survey_pages,
        papers=sources(*PAPERS),
        templates=sources(*TEMPLATES),
        recipe=recipe("overview"),
    output:
        page=OVERVIEW,
    log:
        "results/logs/overview.log",
    localrule: True
    conda:
        ENVIRONMENT
    script:
        "../../scripts/report/overview.py"


rule verify:
    """Rebuild what needs no download, and check it against config/expected."""
    input:
        summaries=expand("results/{survey}/summary.json", survey=VERIFIABLE),
        expected=sources(*(EXPECTED / f"{survey}.csv" for survey in VERIFIABLE)),
    output:
        # Temporary, so that the check runs each time that it is asked for.
        verdict=temp("results/verified.txt"),
    log:
        "results/logs/verify.log",
    localrule: True
    conda:
        ENVIRONMENT
    script:
        "../../scripts/report/verify.py"
