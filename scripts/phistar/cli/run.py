"""What `phistar run` does. It imports little, so that Snakemake starts at once."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from phistar.cli.launcher import find_survey, snakemake
from phistar.errors import REQUESTED_FIT_FAILED
from phistar.workflow.launch import is_dry_run


def run(name: str, options: list[str]) -> int:
    """Run the analyses of the survey `name`, a file or a bundled one, and return the exit code.

    `options` pass to Snakemake, which also refuses an invalid survey file.
    """
    file = find_survey(name)
    with ThreadPoolExecutor(1) as meanwhile:
        folder = meanwhile.submit(_results_of, file)
        code = snakemake(file, options)
    if code or is_dry_run(options) or not (page := folder.result() / "report.html").exists():
        return code
    from phistar.report.notices import print_failures, print_notices

    print_notices(page.parent)
    print(f"The report is {page}", flush=True)
    return REQUESTED_FIT_FAILED if print_failures(page.parent) else 0


def _results_of(file: Path) -> Path:
    from phistar.settings.survey import load_survey

    return Path("results", load_survey(file).name)
