"""What `phistar run` does. It imports little, so that Snakemake starts at once."""

from pathlib import Path

from phistar.cli.launcher import find_survey, snakemake
from phistar.errors import REQUESTED_FIT_FAILED
from phistar.workflow.launch import is_dry_run


def run(name: str, options: list[str]) -> int:
    """Run the analyses of the survey `name`, a file or a bundled one, and return the exit code.

    `options` pass to Snakemake, which also refuses an invalid survey file.
    """
    file = find_survey(name)
    if (code := snakemake(file, options)) or is_dry_run(options):
        return code
    from phistar.report.notices import print_failures, print_notices, print_results
    from phistar.settings.survey import load_survey

    folder = Path("results", load_survey(file).name)
    if not (folder / "report.html").exists():
        return 0
    print_results(folder)
    print_notices(folder)
    print(f"The report is {folder / 'report.html'}", flush=True)
    return REQUESTED_FIT_FAILED if print_failures(folder) else 0
