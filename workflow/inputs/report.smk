"""All that a survey's summary and report are made of."""


def analysis_files(name):
    """Every result of a survey's analyses, over the whole sample and each population."""
    files = table(f"results/{name}/sample/cuts")
    for sample in PLAN.samples(name):
        survey, population = PLAN.split(sample)
        analyses = survey.analyses_of(population)
        files.append(f"results/{sample}/sample/summary.json")
        for analysis in analyses.requested:
            files += ANALYSIS_TARGETS[analysis](sample, getattr(analyses, analysis))
    for function in SURVEY_TARGETS:
        files += function(PLAN.surveys[name])
    return list(dict.fromkeys(map(str, files)))


def summary_parts(wildcards):
    return [file for file in analysis_files(wildcards.survey) if file.endswith("summary.json")]


def summary_populations(wildcards):
    """The population, or None, that each part of the summary describes."""
    folders = [Path(file).parts[2:] for file in summary_parts(wildcards)]
    return [parts[1] if parts[0] == "populations" else None for parts in folders]


def truth_file(wildcards):
    return f"results/{wildcards.survey}/work/truth.json" if survey_of(wildcards).simulation else []
