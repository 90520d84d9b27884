"""The self-contained HTML reports: one for each survey, and one over all that were built."""

import base64
import csv
import math
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import jinja2
import yaml
from PIL import Image

from phistar.io.files import write_text
from phistar.io.summary import read_summary
from phistar.report.provenance import Provenance
from phistar.report.published import Comparison, Paper, Published, compare, read_paper
from phistar.results import Measurement, Summary, failures_in, leaves, notices_in

_INPUT_SUFFIX = "_input"


@dataclass(frozen=True)
class Picture:
    """A PNG figure to embed. `file` is relative to the survey's folder; `base64` is its content."""

    file: str
    caption: str
    base64: str
    is_wide: bool


@dataclass(frozen=True)
class Row:
    """A `measured` value of the summary, with the simulation's input, `given`, if there is one."""

    name: str
    measured: Measurement
    given: Measurement | None

    @property
    def is_headline(self) -> bool:
        """Whether the value has a simulation's input, or is at most two levels into a section."""
        return self.given is not None or self.name.count(".") <= 1

    @property
    def pull(self) -> str:
        """(measured − input) / error as text in σ, or "" without an input or an error."""
        value, error, given = self.measured.value, self.measured.error, self.given
        if given and error and isinstance(value, float) and isinstance(given.value, int | float):
            return f"{(value - given.value) / error:+.1f} σ".replace("-", "−")
        return ""


@dataclass(frozen=True)
class Built:
    """A survey's folder of results, with the contents of its provenance.json."""

    folder: Path
    provenance: Provenance

    @property
    def name(self) -> str:
        """The survey's name."""
        return self.provenance.origin.survey

    @cached_property
    def summary(self) -> Summary:
        """The contents of summary.json."""
        return read_summary(self.folder / "summary.json")

    @cached_property
    def leaves(self) -> dict[str, Measurement]:
        """The measurements in summary.json, by dotted path."""
        return dict(leaves(self.summary))

    @property
    def notices(self) -> list[str]:
        """What its checks found suspicious."""
        return notices_in(self.summary)

    @property
    def failures(self) -> list[str]:
        """The fits and populations that failed, each with its cause."""
        return list(failures_in(self.summary))

    @property
    def settings(self) -> str:
        """The survey's settings, as YAML text."""
        settings = self.provenance.settings
        return yaml.safe_dump(
            settings, sort_keys=False, default_flow_style=None, allow_unicode=True
        )

    @property
    def cuts(self) -> list[list[str]]:
        """Each cut's name, and the numbers of rows lost and left, as text."""
        lines = (self.folder / "sample/cuts.ecsv").read_text(encoding="utf-8").splitlines()
        return list(csv.reader((line for line in lines if line[0] != "#"), delimiter=" "))[1:]

    def sections(self) -> dict[str, tuple[list[Row], list[Picture]]]:
        """Values and figures by analysis, those of a population being headed by its name."""
        sections: dict[str, tuple[list[Row], list[Picture]]] = {}
        for path, leaf in self.leaves.items():
            heading, name = _section_of(path.split("."))
            if (
                heading != "survey"
                and "notices" not in path.split(".")[-2:-1]
                and "failures" not in path.split(".")[-3:-2]
                and not path.endswith(_INPUT_SUFFIX)
            ):
                row = Row(".".join(name), leaf, self.leaves.get(path + _INPUT_SUFFIX))
                sections.setdefault(heading, ([], []))[0].append(row)
        for file in self.provenance.results:
            if file.endswith(".png"):
                heading, _ = _section_of(file.split("/"))
                sections.setdefault(heading, ([], []))[1].append(self._picture(file))
        return sections

    def _picture(self, file: str) -> Picture:
        with Image.open(self.folder / file) as image:
            caption, is_wide = str(image.info.get("Description", "")), image.width > 1000
        encoded = base64.b64encode((self.folder / file).read_bytes()).decode()
        return Picture(file, caption, encoded, is_wide)


def _section_of(steps: list[str]) -> tuple[str, list[str]]:
    if steps[0] == "populations" and len(steps) > 3:
        return f"{steps[1]}: {steps[2].replace('_', ' ')}", steps[3:]
    return steps[0].replace("_", " "), steps[1:]


def built_surveys(results: Path) -> list[Built]:
    """The surveys in a `results` folder whose report and files all exist, real ones first."""
    records = [page.with_name("provenance.json") for page in sorted(results.glob("*/report.html"))]
    built = [Built(record.parent, Provenance.read(record)) for record in records if record.exists()]
    whole = [
        each for each in built if all((each.folder / f).exists() for f in each.provenance.results)
    ]
    return sorted(whole, key=lambda survey: survey.provenance.origin.simulated)


def write_overview(page: Path, papers: list[Path], *, failures: list[str] | None = None) -> None:
    """Write the `page` on all surveys built in its folder, with comparisons to the `papers`.

    `papers` are YAML files for `read_paper`. `failures` are a run's lines of "survey: cause", which
    the page lists in place of those surveys' results.
    """
    failed = {failure.partition(":")[0].partition("/")[0] for failure in failures or ()}
    surveys = [survey for survey in built_surveys(page.parent) if survey.name not in failed]
    write_text(page, render_report("phistar results", surveys, papers, failures=failures))


def render_report(
    title: str, surveys: list[Built], papers: list[Path], *, failures: list[str] | None = None
) -> str:
    """The HTML of a page on some `surveys`, compared with the `papers` that they reproduce.

    `papers` are YAML files for `read_paper`. Simulated surveys test no published value. `failures`
    are messages to list on the page.
    """
    real = {each.name: each.leaves for each in surveys if not each.provenance.origin.simulated}
    names = {each.name for each in surveys}
    compared: list[tuple[Paper, list[Comparison], Counter[str]]] = []
    for paper in map(read_paper, papers):
        if names & set(paper.surveys):
            comparisons = [compare(published, real) for published in paper.values]
            compared.append((paper, comparisons, Counter(each.verdict for each in comparisons)))
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["with_error"] = with_error
    return environment.get_template("report.html.jinja").render(
        title=title, surveys=surveys, papers=compared, failures=failures or []
    )


def with_error(measured: Measurement | Published) -> str:
    """Format "value ± error", rounded to two significant digits of the error.

    A published value keeps the digits with which it was printed.
    """
    value, error = measured.value, measured.error
    if isinstance(measured, Published):
        text = f"{'< ' * measured.is_upper_bound}{value}" + (f" ± {error}" if error else "")
    elif not isinstance(value, float):
        return "not determined" if value is None else str(value)
    elif not error:
        text = f"{value:.{5 if abs(value) >= 100 else 3}g}"
    elif 1e-4 < error < 1e5:
        decimals = max(1 - math.floor(math.log10(error)), 0)
        text = f"{value:.{decimals}f} ± {error:.{decimals}f}"
    else:
        text = f"{value:.3e} ± {error:.1e}"
    return text.replace("-", "−")
