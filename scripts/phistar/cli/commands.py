"""What `phistar check`, `validate` and `schema` do."""

import json
import sys
import warnings
from pathlib import Path

from phistar.cli.launcher import find_survey, snakemake
from phistar.errors import NOTICE_PREFIX
from phistar.settings.survey import Survey, load_survey
from phistar.workflow.launch import is_dry_run
from phistar.workflow.plan import catalogue_path, origin_of


def validate(name: str, mocks: int | None, options: list[str]) -> int:
    """Measure bias and coverage on mocks of the survey `name`, and print the table.

    `mocks` overrides the survey file's number, and `options` pass to Snakemake. Returns the exit
    code.
    """
    file = find_survey(name)
    survey = load_survey(file)
    folder = Path("results", survey.name, "validation")
    overrides = {} if mocks is None else {survey.name: {"validation": {"mocks": mocks}}}
    targets = [str(folder / "recovery.ecsv"), str(folder / "recovery.png")]
    code = snakemake(file, [*targets, *options], overrides=overrides)
    if code == 0 and Path(targets[0]).exists() and not is_dry_run(options):
        from astropy.table import Table

        recovery = Table.read(targets[0])
        for column in recovery.itercols():
            column.format = ".5g" if column.dtype.kind == "f" else None
        print(recovery.meta["description"], *recovery.pformat(max_lines=-1, max_width=-1), sep="\n")
        print(f"The table and its figure are in {folder}")
    return code


def check(name: str) -> int:
    """Print the cuts, sample, populations and pairs of the survey `name`; return the exit code.

    A simulated or assembled catalogue is built first.
    """
    from phistar.analyses.sample import describe_sample
    from phistar.survey.cuts import select
    from phistar.survey.populations import select_population
    from phistar.workflow.figure_files import check_figures

    file = find_survey(name)
    survey = load_survey(file)
    check_figures(survey)
    catalogue = catalogue_path(survey)
    needs_building = catalogue not in survey.paths()
    if needs_building and (code := snakemake(file, [str(catalogue), "--cores", "1"])):
        return code
    warnings.showwarning = _show_warning
    selected = select(catalogue, survey)
    print(origin_of(survey), describe_sample(selected.cuts, selected.sample), sep="\n\n")
    for correction in selected.corrections.values():
        print(f"Corrected: {correction}")
    for population in (None, *survey.populations):
        rows, sample = selected.rows, selected.sample
        if population:
            rows, sample = select_population(rows, sample, **survey.choice_of(population))
            print(f"Population {population}: {len(rows):,} galaxies")
        if block := survey.analyses_of(population).bivariate:
            from phistar.analyses.bivariate.columns import read_pair

            for label, pair in block.pairs.items():
                count = len(read_pair(rows, pair, block, sample).x)
                print(f"  Pair {label}: {count:,} with both values")
    return 0


def _show_warning(message: Warning | str, *_: object, **__: object) -> None:
    print(f"{NOTICE_PREFIX}{message}.", file=sys.stderr)


def schema() -> int:
    """Print the JSON schema of a survey file, and return the exit code 0."""
    print(json.dumps(Survey.model_json_schema(), indent=2))
    return 0
