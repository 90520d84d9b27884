rule iifscz_simulate:
    input:
        files=simulation_files,
        recipe=recipe("iifscz_simulate"),
    output:
        file="results/{survey}/simulated/iifscz.dat",
    log:
        "results/{survey}/logs/iifscz_simulate.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=2000,
    params:
        survey=simulated_survey,
        seed=seed,
    script:
        "../../scripts/iifscz/iifscz_simulate.py"


rule iifscz_catalogue:
    input:
        file=archive_file("catalogue", simulated="iifscz.dat"),
        checked=checked_datasets,
        recipe=recipe("iifscz_catalogue"),
    output:
        catalogue="results/{survey}/catalogue/iifscz.fits",
    log:
        "results/{survey}/logs/iifscz_catalogue.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(),
    script:
        "../../scripts/iifscz/iifscz_catalogue.py"


rule iras_2mrs_catalogue:
    input:
        psc=archive_file("psc", simulated=None),
        twomrs=archive_file("twomrs", simulated=None),
        checked=checked_datasets,
        recipe=recipe("iras_2mrs_catalogue"),
    output:
        catalogue="results/{survey}/catalogue/iras_2mrs.fits",
    log:
        "results/{survey}/logs/iras_2mrs_catalogue.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(20),
    script:
        "../../scripts/iifscz/iras_2mrs_catalogue.py"


rule iifscz_figures:
    input:
        sample="results/{survey}/work/sample.pickle",
        files=sample_files,
        style=style_file,
        recipe=recipe("iifscz_figures"),
    output:
        templates=figure("results/{survey}/iifscz/templates"),
        k_corrections=figure("results/{survey}/iifscz/k_corrections"),
    log:
        "results/{survey}/logs/iifscz_figures.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(),
    params:
        templates=lambda wildcards: templates_of(survey_of(wildcards)),
        figures=figure_look,
        origin=origin,
    script:
        "../../scripts/iifscz/iifscz_figures.py"
