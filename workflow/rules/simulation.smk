rule simulate:
    input:
        files=simulation_files,
        recipe=recipe("simulate"),
    output:
        catalogue="results/{survey}/catalogue/simulated.fits",
    log:
        "results/{survey}/logs/simulate.log",
    wildcard_constraints:
        survey=any_of(DRAWN_SURVEYS),
    conda:
        ENVIRONMENT
    resources:
        mem_mb=2000,
    params:
        survey=simulated_survey,
        seed=seed,
    script:
        "../../scripts/simulation/simulate.py"


rule truth:
    input:
        recipe=recipe("truth"),
    output:
        truth="results/{survey}/work/truth.json",
    log:
        "results/{survey}/logs/truth.log",
    wildcard_constraints:
        survey=any_of(DRAWN_SURVEYS),
    localrule: True
    conda:
        ENVIRONMENT
    params:
        survey=whole_survey,
    script:
        "../../scripts/simulation/truth.py"
