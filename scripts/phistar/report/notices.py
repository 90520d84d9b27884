"""A built survey's notices and failures, in the terminal."""

import sys
from pathlib import Path

from phistar.errors import FAILURE_PREFIX, NOTICE_PREFIX
from phistar.io.summary import read_summary
from phistar.results import Summary, failures_in, notices_in


def print_notices(folder: Path) -> None:
    """Print the notices of the survey whose results are in `folder`, if its report stands."""
    for notice in notices_in(_summary(folder)):
        print(f"{NOTICE_PREFIX}{folder.name}: {notice}", file=sys.stderr)


def print_failures(folder: Path) -> bool:
    """Print its failed fits likewise. Returns whether its survey file asked for any by name."""
    failures = failures_in(_summary(folder))
    for failure in failures:
        print(f"{FAILURE_PREFIX}{folder.name}: {failure} All else is written.", file=sys.stderr)
    return any(failures.values())


def _summary(folder: Path) -> Summary:
    stands = (folder / "report.html").exists() and (folder / "summary.json").exists()
    return read_summary(folder / "summary.json") if stands else {}
