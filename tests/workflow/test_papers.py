"""The whole default run: the three simulations, and the real surveys whose data are here."""

import pytest

from driving import jobs_run, snakemake, summary_of
from helpers import ROOT, bundled_survey
from rendering import latex_faults, page_faults

pytestmark = pytest.mark.system
SIMULATED = ["hrs_sim", "gama_sim", "iifscz_sim"]


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("papers")
    return folder, snakemake(folder).stderr


def test_a_second_run_has_nothing_to_do(built):
    assert not jobs_run(snakemake(built[0]))


def test_the_run_names_what_it_left_out(built):
    folder, terminal = built
    for path in ROOT.glob("config/surveys/*.yaml"):
        has_data = all(file.exists() for file in bundled_survey(path.stem).paths())
        assert (folder / "results" / path.stem / "report.html").exists() == has_data
        left_out = [line for line in terminal.splitlines() if line.startswith("Left out")]
        assert has_data or any(path.stem in line for line in left_out)


@pytest.mark.parametrize("name", SIMULATED)
def test_a_simulation_recovers_its_input(built, name):
    summary = summary_of(built[0], name)
    pulls = {
        path: (leaf.value - summary[f"{path}_input"].value) / leaf.error
        for path, leaf in summary.items()
        if f"{path}_input" in summary and leaf.value is not None  # null: too sparse to fit
    }
    assert len(pulls) >= 3
    assert {path: pull for path, pull in pulls.items() if abs(pull) > 3} == {}


@pytest.mark.parametrize("name", SIMULATED)
def test_everything_from_a_simulation_says_so(built, name):
    folder = built[0] / "results" / name
    for path in (*folder.rglob("*.tex"), folder / "report.html"):
        assert "SIMULATED" in path.read_text(), path
    for path in folder.rglob("*.ecsv"):
        assert "simulated: true" in path.read_text(), path


def test_every_figure_has_its_pdf(built):
    figures = list((built[0] / "results").rglob("*.png"))
    assert figures and all(figure.with_suffix(".pdf").exists() for figure in figures)


def test_every_page_is_whole_in_a_browser(built, tmp_path):
    results = built[0] / "results"
    pages = [*results.glob("*.html"), *results.glob("*/report.html")]
    assert {f"published_{name}.html" for name in ("hrs", "gama", "iifscz")} <= {
        p.name for p in pages
    }
    assert page_faults(pages, tmp_path) == []
    assert (results / "report.html").stat().st_size < 100_000


def test_every_table_fits_a_journal(built, tmp_path):
    tables = [path.read_text() for path in (built[0] / "results").rglob("*.tex")]
    assert len(tables) > 100
    assert latex_faults(tables, tmp_path) == []


def test_the_results_are_the_expected_ones(built):
    assert "is as expected" in snakemake(built[0], "verify").stdout
