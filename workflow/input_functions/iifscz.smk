# What the IIFSCz has beyond the general analyses.


def templates_of(survey):
    """The template of each type, if all of a survey's K-corrections come from templates."""
    types = survey.k_correction.by_type.types if survey.k_correction.by_type else {}
    if not all(form.template for form in types.values()):
        return {}
    return {code: as_param(form.template) for code, form in types.items()}


@survey_targets
def iifscz_targets(survey):
    is_iifscz = survey.archive and survey.archive.archive == "iifscz"
    has_figures = is_iifscz and survey.limits and templates_of(survey)
    return outputs_of(rules.iifscz_figures, survey=survey.name) if has_figures else []
