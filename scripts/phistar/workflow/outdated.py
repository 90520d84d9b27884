"""Setting aside the reports and summaries that no longer match their survey."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from phistar.errors import PhistarError
from phistar.io.files import outdated_name
from phistar.settings.survey import stated_name
from phistar.workflow import locks
from phistar.workflow.reruns import RESULTS, Record

OVERVIEW = RESULTS / "report.html"
HEADLINE_FILES = ("report.html", "summary.json")


def set_aside(folders: Iterable[Path], outdated: set[str] | None, papers: list[Path]) -> None:
    """Rename the outdated report.html and summary.json in `folders` to `*.outdated.*`.

    `outdated` holds the paths that are out of date; None means all. The overview is rewritten
    without those surveys, with comparisons to the `papers`.
    """
    files = [folder / name for folder in folders if folder != RESULTS for name in HEADLINE_FILES]
    stale = [
        file for file in files if file.exists() and (outdated is None or str(file) in outdated)
    ]
    with locks.turn_at(RESULTS):
        for file in stale:
            file.replace(outdated_name(file))
    if stale and OVERVIEW.exists():
        rewrite_overview(papers)


def set_aside_refused(survey_file: Path) -> None:
    """Set aside the report and summary of an invalid survey file, as they no longer match it."""
    with suppress(PhistarError):
        if (folder := RESULTS / stated_name(survey_file)).is_dir():
            locks.claim(folder)
            set_aside([folder], None, [])


def rewrite_overview(papers: list[Path], failures: list[str] | None = None) -> None:
    """Write the page on all built surveys outside its rule, which must then run again.

    `papers` and `failures` are those of `write_overview`.
    """
    from phistar.report.pages import write_overview

    with locks.turn_at(RESULTS):
        Record.path(str(OVERVIEW)).unlink(missing_ok=True)
        write_overview(OVERVIEW, papers, failures=failures)
