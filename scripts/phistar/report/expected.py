"""Compare a rebuilt summary with the values in config/expected, to detect changes.

Those values are earlier output of this code. Agreement shows that a result has not changed, and is
no evidence that it is correct.
"""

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
    """A line for each value or error of the `expected` CSV file that is missing or has changed.

    To allow for rounding on other machines, a change must exceed both 2% of the expected error and
    one part in 10⁴ of the number compared.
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
