"""A built survey's notices, in the terminal."""

import sys
from pathlib import Path

from phistar.errors import NOTICE_PREFIX
from phistar.io.summary import read_summary
from phistar.results import notices_in


def print_notices(folder: Path) -> None:
    """Print the notices of the survey whose results are in `folder`, if its report stands."""
    if (folder / "report.html").exists() and (folder / "summary.json").exists():
        for notice in notices_in(read_summary(folder / "summary.json")):
            print(f"{NOTICE_PREFIX}{folder.name}: {notice}", file=sys.stderr)
