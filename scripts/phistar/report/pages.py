"""The HTML pages: one for each survey, one for each paper, and an overview of them all."""

from functools import cache
from pathlib import Path

import jinja2
import yaml

from phistar.io.captions import cosmology, source
from phistar.io.files import write_text
from phistar.io.symbols import unit_text
from phistar.io.text import anchor
from phistar.report.built import Built, built_surveys
from phistar.report.counterparts import reproductions
from phistar.report.fits import as_text, main_results
from phistar.report.published import AGREES, DIFFERS, UNTESTED
from phistar.report.references import REFERENCES
from phistar.report.sections import Analyses, main_figure, sections

_OURS = '<meta name="generator" content="phistar">'


def survey_page(survey: Built, analyses: Analyses, papers: list[Path]) -> str:
    """The HTML of the page on a `survey` that ran the `analyses`. Its figures are embedded.

    `papers` are YAML files for `read_paper`; the page compares with those that it can test.
    """
    every = sections(survey, analyses)
    figure = main_figure(every)
    others = (each.file for section in every for each in section.pictures if each is not figure)
    cited = sorted({work for section in every for work in section.method.citations})
    settings = survey.provenance.settings
    return _render(
        "survey",
        survey=survey,
        sections=every,
        main_figure=figure,
        numbers={file: n for n, file in enumerate([figure.file, *others] if figure else [], 1)},
        references={anchor(work): REFERENCES[work] for work in cited},
        papers=reproductions(papers, [survey]),
        settings=yaml.safe_dump(
            settings, sort_keys=False, default_flow_style=None, allow_unicode=True
        ),
    )


def write_overview(page: Path, papers: list[Path], *, failures: list[str] | None = None) -> None:
    """Write the `page` on all surveys built in its folder, and beside it one for each paper.

    `papers` are YAML files for `read_paper`; one that no built survey bears on has no page.
    `failures` are a run's lines of "survey: cause", which the overview lists in place of those
    surveys' results.
    """
    failed = {failure.partition(":")[0].partition("/")[0] for failure in failures or ()}
    surveys = [survey for survey in built_surveys(page.parent) if survey.name not in failed]
    compared = reproductions(papers, surveys)
    for each in compared:
        write_text(page.with_name(each.page), _render("paper", paper=each, overview=page.name))
    write_text(page, _render("overview", surveys=surveys, papers=compared, failures=failures or []))
    # A page left by an earlier run would show results that have been set aside.
    for old in page.parent.glob("published_*.html"):
        if old.name not in {each.page for each in compared} and _is_ours(old):
            old.unlink()


def _is_ours(page: Path) -> bool:
    return page.is_file() and _OURS.encode() in page.read_bytes()


def _render(template: str, **content: object) -> str:
    return _environment().get_template(f"{template}.html.jinja").render(content)


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"rounded": as_text, "unit": unit_text, "cosmology": cosmology}
    environment.filters |= {"main_results": main_results, "source": source}
    environment.globals |= {"AGREES": AGREES, "DIFFERS": DIFFERS, "UNTESTED": UNTESTED}
    return environment
