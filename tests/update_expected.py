"""Rewrite config/expected from the surveys in results/: `./run python -m tests.update_expected`."""

from pathlib import Path

from phistar.io.files import write_text
from phistar.io.summary import read_summary
from phistar.report.expected import as_expected

ROOT = Path(__file__).resolve().parents[1]

if __name__ == "__main__":
    for survey in sorted(ROOT.glob("config/surveys/*.yaml")):
        if (summary := Path("results", survey.stem, "summary.json")).exists():
            write_text(
                ROOT / f"config/expected/{survey.stem}.csv", as_expected(read_summary(summary))
            )
            print(survey.stem)
