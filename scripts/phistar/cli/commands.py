"""What `phistar check`, `run`, `validate` and `schema` do."""

import json
from pathlib import Path

from phistar.cli.launcher import find_survey, snakemake
from phistar.survey.description import Survey, load_survey
from phistar.workflow.plan import catalogue_path, origin_of


def run(name: str, options: list[str]) -> int:
    file = find_survey(name)
    page = Path("results", load_survey(file).name, "report.html")
    code = snakemake(file, options)
    if code == 0 and page.exists():
        print(f"The report is {page}")
    return code


def validate(name: str, mocks: int | None, options: list[str]) -> int:
    file = find_survey(name)
    survey = load_survey(file)
    folder = Path("results", survey.name, "validation")
    overrides = {} if mocks is None else {survey.name: {"validation": {"mocks": mocks}}}
    targets = [str(folder / "recovery.ecsv"), str(folder / "recovery.png")]
    code = snakemake(file, [*targets, *options], overrides=overrides)
    if code == 0 and Path(targets[0]).exists():
        from astropy.table import Table

        recovery = Table.read(targets[0])
        for column in recovery.itercols():
            column.format = ".5g" if column.dtype.kind == "f" else None
        print(recovery.meta["description"], *recovery.pformat(max_lines=-1, max_width=-1), sep="\n")
        print(f"The table and its figure are in {folder}")
    return code


def check(name: str) -> int:
    from phistar.analyses.sample import describe_sample
    from phistar.survey.populations import select_population
    from phistar.survey.selecting import select
    from phistar.survey.tables import read_catalogue

    file = find_survey(name)
    survey = load_survey(file)
    catalogue = catalogue_path(survey)
    needs_building = catalogue != survey.catalogue
    if needs_building and (code := snakemake(file, [str(catalogue), "--cores", "1"])):
        return code
    selected = select(read_catalogue(catalogue), survey)
    print(origin_of(survey), describe_sample(selected.cuts, selected.sample), sep="\n\n")
    for label, population in survey.populations.items():
        choice = population.model_dump(exclude={"analyses"})
        rows, _ = select_population(selected.rows, selected.sample, **choice)
        print(f"Population {label}: {len(rows):,} galaxies")
    return 0


def schema() -> int:
    print(json.dumps(Survey.model_json_schema(), indent=2))
    return 0
