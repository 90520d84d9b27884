rule model_ranking:
    input:
        sample="results/{sample}/work/sample.pickle",
        whole="results/{sample}/work/luminosity_function.pickle",
        recipe=recipe("model_ranking"),
    output:
        models=table("results/{sample}/luminosity_function/models"),
        summary="results/{sample}/luminosity_function/models_summary.json",
    log:
        "results/{sample}/logs/model_ranking.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(8),
    params:
        settings=fit_settings("compare"),
        origin=origin,
    script:
        "../../scripts/fits/model_ranking.py"


rule slice_fits:
    input:
        sample="results/{sample}/work/sample.pickle",
        whole="results/{sample}/work/luminosity_function.pickle",
        recipe=recipe("slice_fits"),
    output:
        result="results/{sample}/work/slice_fits.pickle",
        slice_fits=table("results/{sample}/luminosity_function/slice_fits"),
        summary="results/{sample}/luminosity_function/slices_summary.json",
    log:
        "results/{sample}/logs/slice_fits.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(8),
    params:
        settings=fit_settings(
            "slices",
            "corrected_slices",
            "shared",
            "normalisation",
            "bins",
            "density_range",
            "solar_magnitude",
        ),
        origin=origin,
    script:
        "../../scripts/fits/slice_fits.py"


rule slice_fits_figures:
    input:
        whole="results/{sample}/work/luminosity_function.pickle",
        fits="results/{sample}/work/slice_fits.pickle",
        evolving=evolving_result,
        style=style_file,
        recipe=recipe("slice_fits_figures"),
    output:
        functions=figure("results/{sample}/luminosity_function/slice_functions"),
        trends=figure("results/{sample}/luminosity_function/slice_trends"),
    log:
        "results/{sample}/logs/slice_fits_figures.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(),
    params:
        figures=figure_look,
        origin=origin,
    script:
        "../../scripts/fits/slice_fits_figures.py"


rule evolving_fit:
    input:
        sample="results/{sample}/work/sample.pickle",
        whole="results/{sample}/work/luminosity_function.pickle",
        recipe=recipe("evolving_fit"),
    output:
        result="results/{sample}/work/evolving_fit.pickle",
        evolving=table("results/{sample}/luminosity_function/evolving"),
        evolving_trends=table("results/{sample}/luminosity_function/evolving_trends"),
        summary="results/{sample}/luminosity_function/evolving_summary.json",
    log:
        "results/{sample}/logs/evolving_fit.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(10),
    params:
        settings=fit_settings("density_range", "solar_magnitude"),
        origin=origin,
    script:
        "../../scripts/fits/evolving_fit.py"


rule evolving_figures:
    input:
        whole="results/{sample}/work/luminosity_function.pickle",
        fit="results/{sample}/work/evolving_fit.pickle",
        style=style_file,
        recipe=recipe("evolving_figures"),
    output:
        functions=figure("results/{sample}/luminosity_function/evolving_functions"),
        trends=figure("results/{sample}/luminosity_function/evolving_trends"),
    log:
        "results/{sample}/logs/evolving_figures.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(),
    params:
        figures=figure_look,
        origin=origin,
    script:
        "../../scripts/fits/evolving_figures.py"


rule posterior:
    input:
        sample="results/{sample}/work/sample.pickle",
        whole="results/{sample}/work/luminosity_function.pickle",
        recipe=recipe("posterior"),
    output:
        posterior="results/{sample}/work/posterior.pickle",
    log:
        "results/{sample}/logs/posterior.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(10),
    params:
        settings=posterior_settings,
    script:
        "../../scripts/fits/posterior.py"


rule posterior_chain:
    input:
        posterior="results/{sample}/work/posterior.pickle",
        recipe=recipe("posterior_chain"),
    output:
        chain="results/{sample}/work/posterior/{chain}.pickle",
    log:
        "results/{sample}/logs/posterior_chain/{chain}.log",
    group:
        "replicates"
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(),
    params:
        samples=samples_per_chain,
        seed=seed,
    script:
        "../../scripts/fits/posterior_chain.py"


rule posterior_tables:
    input:
        whole="results/{sample}/work/luminosity_function.pickle",
        posterior="results/{sample}/work/posterior.pickle",
        chains=posterior_chains,
        recipe=recipe("posterior_tables"),
    output:
        result="results/{sample}/work/posterior_samples.pickle",
        posterior=table("results/{sample}/luminosity_function/posterior"),
        posterior_samples="results/{sample}/luminosity_function/posterior_samples.ecsv",
        summary="results/{sample}/luminosity_function/posterior_summary.json",
    log:
        "results/{sample}/logs/posterior_tables.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(),
    params:
        origin=origin,
    script:
        "../../scripts/fits/posterior_tables.py"


rule posterior_figures:
    input:
        whole="results/{sample}/work/luminosity_function.pickle",
        result="results/{sample}/work/posterior_samples.pickle",
        style=style_file,
        recipe=recipe("posterior_figures"),
    output:
        corner=figure("results/{sample}/luminosity_function/posterior_corner"),
        band=figure("results/{sample}/luminosity_function/posterior_band"),
    log:
        "results/{sample}/logs/posterior_figures.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(),
    params:
        figures=figure_look,
        origin=origin,
    script:
        "../../scripts/fits/posterior_figures.py"
