# The files and settings of the fits beyond the luminosity function's first two.

COMMON_TO_FITS = ("model", "fixed", "evolving", "redshift", "regions", "P", "Q")


def fit_settings(*further):
    return settings("luminosity_function", include={*COMMON_TO_FITS, *further})


def posterior_settings(wildcards):
    """Without the number of chains or samples, so that asking for more sets up nothing anew."""
    block = analyses_of(wildcards).luminosity_function
    priors = as_param(block.posterior, include={"priors"})
    return as_param(block, include=set(COMMON_TO_FITS)) | {"posterior": priors}


def samples_per_chain(wildcards):
    block = analyses_of(wildcards).luminosity_function.posterior
    return -(-block.samples // block.chains)


def posterior_chains(wildcards):
    chains = range(analyses_of(wildcards).luminosity_function.posterior.chains)
    return outputs_of(rules.posterior_chain, sample=wildcards.sample, chain=chains)


def evolving_result(wildcards):
    evolves = analyses_of(wildcards).luminosity_function.evolves
    return f"results/{wildcards.sample}/work/evolving_fit.pickle" if evolves else []


def further_fits(block):
    """The rules that a `luminosity_function` block asks for."""
    steps = [rules.model_ranking] if block.compare else []
    steps += [rules.slice_fits_figures, rules.slice_fits] if block.has_slices else []
    steps += [rules.evolving_figures, rules.evolving_fit] if block.evolves else []
    return steps + ([rules.posterior_figures, rules.posterior_tables] if block.posterior else [])
