"""The pages and the terminal's results, from small folders of made-up results."""

import html
import json
import re

import pytest
from PIL import Image, PngImagePlugin

from helpers import ROOT, bundled_survey
from phistar.io.result_tables import write_table
from phistar.io.summary import describe_origin, with_inputs, write_summary
from phistar.io.text import markup
from phistar.report.built import Built
from phistar.report.full_settings import full_settings
from phistar.report.notices import print_results
from phistar.report.pages import survey_page, write_overview
from phistar.report.provenance import Provenance
from phistar.report.published import read_paper
from phistar.report.references import REFERENCES
from phistar.results import Measurement, Origin, ResultTable, failure, merge
from phistar.survey import describe
from rendering import in_browser, page_faults

PAPERS = sorted(ROOT.glob("config/published/*.yaml"))
AWKWARD = "<script>document.body.remove()</script> {{ 7 * 7 }} $x$_[1] &amp; " + "W" * 90
KEYS = {
    "columns": {"ra": "RA", "dec": "DEC", "redshift": "Z", "magnitude": "MAG"},
    "limits": {"magnitude": [None, 19.5], "redshift": [0.01, 0.3]},
    "footprint": {"boxes": [{"ra": [0, 10], "dec": [0, 10]}]},
    "analyses": {"luminosity_function": {}},
}
FIT = {
    "alpha": Measurement(-0.94893, 0.017941),
    "M_star": Measurement(-20.5123, 0.0312, "mag"),
    "log_phi_star": Measurement(-2.0123, 0.25, "dex(Mpc-3)"),
}
FITTED = {"luminosity_function": {"sty": FIT, "poisson": FIT}}
FIGURES = ["luminosity_function/completeness.png", "luminosity_function/estimators.png"]


def build(results, name="deep", *, found=FITTED, files=FIGURES, truth=None, text="Words", **keys):
    """Write a survey's folder, with `text` wherever a user's may be. Returns its page's HTML."""
    survey = describe(**KEYS | keys)
    folder, origin = results / name, Origin(name, None, truth is not None, 100, 0.3, text)
    cuts = ResultTable("Cuts.", {"rows": [text], "lost": [1], "left": [500]})
    write_table([folder / "sample/cuts.ecsv", folder / "sample/cuts.tex"], cuts, origin)
    for file in map(folder.joinpath, files):
        file.parent.mkdir(parents=True, exist_ok=True)
        file.touch()
        if file.suffix == ".png":
            (caption := PngImagePlugin.PngInfo()).add_text("Description", f"{file.stem}: {text}")
            Image.new("RGB", (1200, 500)).save(file, pnginfo=caption)
    own = {"sample": {"count": Measurement(500)}, "notices": {"odd": Measurement(f"Odd: {text}")}}
    summary = with_inputs(merge(describe_origin(origin), own, found), truth or {})
    write_summary(folder / "summary.json", summary)
    settings = survey.model_dump(mode="json", exclude_defaults=True)
    inputs = [{"file": text, "sha256": "0" * 64, "credit": text}]
    listed = ["summary.json", "sample/cuts.ecsv", "sample/cuts.tex", *files]
    provenance = Provenance(origin, text, 1, settings, inputs, listed, {"phistar": "1"})
    provenance.write(folder / "provenance.json")
    page = survey_page(Built(folder, provenance), full_settings(survey), PAPERS)
    (folder / "report.html").write_text(page)
    return page


def words(page):
    """The text of some HTML."""
    inline = re.sub(r"(?s)<style>.*</style>|</?(i|sub|sup|a|b)\b[^>]*>", "", page)
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", inline)).split())


def test_a_page_opens_with_its_notices_its_main_figure_and_its_results(tmp_path):
    page = build(tmp_path)
    opening = words(page.partition("<nav")[0])
    expected = ["Odd: Words", "Figure 1. estimators", "α −0.949 ± 0.018", "M* − 5 log h [mag]"]
    assert sorted(expected, key=opening.index) == expected
    assert page.count("data:image/png") == 2
    assert "-0.94893" in page and "0.94893" not in re.sub(r"(?s)<details>.*?</details>", "", page)
    assert "SIMULATED" not in page


def test_the_method_follows_the_settings_and_lists_what_it_cites(tmp_path):
    usual = words(build(tmp_path))
    assert "32 regions" in usual and "Sandage, Tammann & Yahil (1979)" in usual
    assert "emcee" not in usual and "Foreman-Mackey" not in usual
    block = {"regions": 12, "fixed": {"alpha": -1.2}, "posterior": {"chains": 3}}
    other = words(build(tmp_path, analyses={"luminosity_function": block}))
    for phrase in "12 regions", "We hold α = −1.2", "3 chains", "PASP 125, 306":
        assert phrase in other


def test_the_references_are_the_works_that_the_methods_cite():
    methods = ROOT.glob("scripts/phistar/report/methods/*.py")
    cited = {
        work for file in methods for work in markup(file.read_text().replace("$", "")).citations
    }
    assert cited == REFERENCES.keys()


@pytest.mark.parametrize("path", sorted(ROOT.glob("config/surveys/*.yaml")), ids=lambda p: p.stem)
def test_a_survey_whose_every_analysis_failed_still_has_a_page(tmp_path, path):
    survey = bundled_survey(path.stem)
    analyses = full_settings(survey)
    build(tmp_path, found=failure("step", ValueError("too few"), is_requested=True))
    stored = json.loads((tmp_path / "deep/provenance.json").read_text())
    stored["settings"] = survey.model_dump(mode="json", by_alias=True, exclude_defaults=True)
    stored["results"] = [f"{name}/summary.json" for name in analyses[""]]
    (tmp_path / "deep/provenance.json").write_text(json.dumps(stored))
    built = Built(tmp_path / "deep", Provenance.read(tmp_path / "deep/provenance.json"))
    text = words(survey_page(built, analyses, []))
    failed = len(analyses[""]) + len(survey.populations)
    assert text.count("No result. step: too few. What was attempted.") == failed


def test_a_failed_fit_is_shown_as_such(tmp_path, capsys):
    found = {
        "luminosity_function": {"sty": {"failure": Measurement("it ran away")}, "poisson": FIT}
    }
    page = build(tmp_path, found=found)
    opening, _, rest = page.partition("<nav")
    assert "Failed: it ran away" in words(opening) and "it ran away" in words(rest)
    print_results(tmp_path / "deep")
    assert capsys.readouterr().out.endswith("failed: it ran away\n")


def test_a_simulation_is_marked_and_has_its_inputs(tmp_path, capsys):
    page = build(tmp_path, truth={"luminosity_function.sty.alpha": -1.0})
    assert "<title>SIMULATED" in page and "Figure 2. SIMULATED" in words(page)
    assert "−0.949 ± 0.018 input −1, +2.8σ" in words(page)
    print_results(tmp_path / "deep")
    assert capsys.readouterr().out.splitlines() == [
        "deep (SIMULATED): 500 galaxies",
        "  Luminosity function: Density-free fit",
        "    α                   −0.949 ± 0.018    input −1, +2.8σ",
        "    M* − 5 log h [mag]  −20.512 ± 0.031",
        "    log φ* [h³ Mpc⁻³]   −2.01 ± 0.25",
    ]


def test_no_results_are_printed_if_the_report_does_not_stand(tmp_path, capsys):
    build(tmp_path)
    (tmp_path / "deep/report.html").unlink()
    print_results(tmp_path / "deep")
    assert capsys.readouterr().out == ""


@pytest.mark.parametrize("path", PAPERS, ids=lambda path: path.stem)
def test_every_published_number_has_its_place_in_the_paper(path):
    paper = read_paper(path)
    places = {source: each for each in paper.contents for source in (each.label, *each.sources)}
    assert all({*each.surveys} <= {*paper.surveys} for each in paper.contents)
    for published in paper.values if places else ():
        if columns := places[published.source].columns:
            assert published.label.partition(" ")[2] in columns


def hrs_results(rho):
    return {"populations": {"late": {"bivariate": {"k_250": {"rho": Measurement(rho, 0.027)}}}}}


def test_a_papers_page_follows_it_and_takes_no_verdict_from_a_simulation(tmp_path):
    page = tmp_path / "published_hrs.html"
    build(tmp_path, "hrs_sim", found=hrs_results(0.93), files=["hrs/k_band.png"], truth={})
    write_overview(tmp_path / "report.html", PAPERS)
    assert "0 agree" in words(page.read_text())
    assert "0.930 ± 0.027 SIMULATED" in words(page.read_text())

    build(tmp_path, "hrs", found=hrs_results(0.814), files=["hrs/gaussianised.png"])
    build(tmp_path, "hrs_sim", files=["hrs/k_band.png", "hrs/k_band.ecsv"], truth={})
    write_overview(tmp_path / "report.html", PAPERS)
    text = words(page.read_text().partition("</nav>")[2])
    expected = ["Fig. 1:", "only a simulated counterpart", "Fig. 2:", "No counterpart has been"]
    expected += ["Figs. 6 to 8:", "Ours is from hrs.", "0.814 ± 0.027 hrs Verdict differs"]
    assert sorted(expected, key=text.index) == expected


def test_a_papers_page_goes_with_its_last_survey(tmp_path):
    build(tmp_path, "hrs")
    (tmp_path / "published_notes.html").write_text("A user's own.")
    write_overview(tmp_path / "report.html", PAPERS)
    assert 'href="published_hrs.html"' in (tmp_path / "report.html").read_text()
    write_overview(tmp_path / "report.html", PAPERS, failures=["hrs: the sample is empty"])
    assert [page.name for page in tmp_path.glob("published_*")] == ["published_notes.html"]


@pytest.mark.system
def test_in_a_browser_nothing_is_broken_or_cut_off_and_text_is_text(tmp_path):
    results = tmp_path / "my results #1"
    samples = {"W" * 40: {"r0": Measurement(5.1, 0.4, "Mpc"), "failure": Measurement(AWKWARD)}}
    found = merge(FITTED, {"clustering": samples, "populations": {"a.b+c": FITTED}})
    files = [*FIGURES, "clustering/fits.ecsv", f"populations/a.b+c/{FIGURES[0]}"]
    keys = {"populations": {"a.b+c": {"where": "TYPE == '<i>'"}}, "text": AWKWARD}
    keys["analyses"] = {"luminosity_function": {}, "clustering": {}}
    build(results, "iifscz_sim", found=found, files=files, truth={}, **keys)
    write_overview(results / "report.html", PAPERS)
    pages = [*results.glob("*.html"), *results.glob("*/report.html")]
    assert len(pages) == 3
    for each in in_browser(pages, tmp_path):
        assert each["faults"] == [], (each["page"], each["width"])
        assert AWKWARD in each["text"]
        assert "TYPE == '<i>'" in each["text"] or "iifscz_sim" not in each["page"]


@pytest.mark.system
def test_the_browser_notices_what_is_broken(tmp_path):
    page = tmp_path / "broken.html"
    page.write_text('<a href="#a">a</a><a href="b">b</a><img src="c"><p style="width: 500px">d</p>')
    faults = " ".join(page_faults([page], tmp_path))
    assert all(each in faults for each in ("no anchor", "no file", "no image", "360: the page"))
