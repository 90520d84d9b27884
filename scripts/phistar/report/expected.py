"""A rebuilt summary, checked against the one that was committed."""

import csv
import math
from pathlib import Path

from phistar.results import Measurement, Summary, leaves

OF_ERROR = 0.02
RELATIVE = 1e-4


def numbers_in(summary: Summary) -> dict[str, Measurement]:
    """The leaves of a summary that are numbers, by their paths."""
    return {path: leaf for path, leaf in leaves(summary) if isinstance(leaf.value, int | float)}


def departures(summary: Summary, expected: Path) -> list[str]:
    """The values, or errors, that are missing or differ by more than another machine's rounding.

    That allowance is 2% of the error, or one part in 10⁴ of the value if that is more.
    """
    found, faults = numbers_in(summary), []
    for row in csv.DictReader(expected.read_text(encoding="utf-8").splitlines()):
        path, value, error = row["path"], float(row["value"]), float(row["error"] or 0)
        leaf = found.get(path)
        if leaf is None or leaf.value is None:
            faults.append(f"{path} is missing")
            continue
        allowed = {"rel_tol": RELATIVE, "abs_tol": max(OF_ERROR * error, 1e-12)}
        if not math.isclose(float(leaf.value), value, **allowed):
            faults.append(f"{path} is {leaf.value:.7g}, not {value:.7g}")
        elif not math.isclose(leaf.error or 0, error, **allowed):
            faults.append(f"the error of {path} is {leaf.error}, not {error:.4g}")
    return faults
