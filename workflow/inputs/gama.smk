"""Inputs, params and targets of SED fits, and of surveys made from GAMA's tables."""


def sed_fit_file(wildcards):
    is_fitted = survey_of(wildcards).k_correction.sed_fit
    return f"results/{wildcards.survey}/work/sed_fit.pickle" if is_fitted else []
