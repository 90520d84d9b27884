# What the rules that draw figures share.


def figure(stem):
    owner = re.search(r"\{(sample|survey)\}", stem).group()
    shown = report(
        f"{stem}.png",
        caption=str(ROOT / "workflow/captions/figure.rst"),
        category=owner,
        labels={"figure": stem.partition(f"{owner}/")[2]},
    )
    return [shown, f"{stem}.pdf"]


def figure_look(wildcards):
    """The param that holds the style, and whether there is a header."""
    return as_param(survey_of(wildcards).figures, include={"style", "header"})


def style_file(wildcards):
    style = survey_of(wildcards).figures.style
    return sources(style) if isinstance(style, Path) else []


def overlays_on(analysis, wildcards):
    survey, population = PLAN.split(wildcards.sample)
    return survey.figures.overlaid_on(analysis, population)


def overlays(analysis):
    """The param that holds the published points to draw on the figure of an analysis."""
    return lambda wildcards: {
        label: as_param(each) for label, each in overlays_on(analysis, wildcards).items()
    }


def overlay_files(analysis):
    return lambda wildcards: sources(
        *(each.file for each in overlays_on(analysis, wildcards).values())
    )


def survey_origin(wildcards):
    return PLAN.origin(survey_of(wildcards).name)


def population_origins(wildcards):
    """By population, as each may have a band of its own."""
    survey = survey_of(wildcards)
    return {name: PLAN.origin(f"{survey.name}/populations/{name}") for name in survey.populations}
