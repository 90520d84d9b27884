"""Rewrite config/expected from the surveys in results/: `./run python -m tests.update_expected`."""

import csv
import io
from pathlib import Path

from phistar.io.files import write_text
from phistar.io.summary import read_summary
from phistar.report.expected import numbers_in

ROOT = Path(__file__).resolve().parents[1]


def as_expected(summary):
    """The numbers of a summary, as the text of a file in config/expected."""
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(["path", "value", "error"])
    for path, leaf in numbers_in(summary).items():
        writer.writerow([path, f"{leaf.value:.7g}", f"{leaf.error:.4g}" if leaf.error else ""])
    return text.getvalue()


if __name__ == "__main__":
    for survey in sorted(ROOT.glob("config/surveys/*.yaml")):
        if (summary := Path("results", survey.stem, "summary.json")).exists():
            write_text(
                ROOT / f"config/expected/{survey.stem}.csv", as_expected(read_summary(summary))
            )
            print(survey.stem)
