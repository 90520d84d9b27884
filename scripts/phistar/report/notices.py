"""A built survey's main results, notices and failures, in the terminal."""

import sys
from pathlib import Path

from phistar.errors import FAILURE_PREFIX, NOTICE_PREFIX
from phistar.io.summary import read_summary
from phistar.results import Measurement, Summary, failures_in, notices_in


def print_results(folder: Path) -> None:
    """Print the main results of the survey whose results are in `folder`, if its report stands."""
    from phistar.report.fits import branch, main_results

    if not (summary := _summary(folder)):
        return
    fits = main_results(summary)
    values = [each for fit in fits for each in fit.values.values()]
    left = max((len(str(each.label.whole)) for each in values), default=0)
    right = max((len(each.text) for each in values), default=0)
    is_simulated = branch(summary, "survey").get("simulated") == Measurement(True)
    count = branch(summary, "sample").get("count")
    size = f": {count.value} galaxies" if isinstance(count, Measurement) else ""
    lines = [folder.name + " (SIMULATED)" * is_simulated + size]
    for fit in fits:
        lines.append(f"  {fit.title}")
        for each in fit.values.values():
            # A space stands for a missing minus sign, so that the digits line up.
            text = each.text if each.text.startswith("−") else f" {each.text}"
            lines.append(f"    {each.label.whole!s:{left}}  {text:{right + 1}}  {each.input}")
        if fit.failed:
            lines.append(f"    failed: {fit.failed}")
    printed, encoding = "\n".join(map(str.rstrip, lines)), sys.stdout.encoding or "utf-8"
    print(printed.encode(encoding, "backslashreplace").decode(encoding), flush=True)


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
