"""Each guide's survey file, as its page prints it, recovers the inputs of a simulated catalogue."""

import re
import shutil

import numpy as np
import pytest
import yaml

import manual_catalogues as catalogues
from driving import phistar, summary_of
from helpers import ROOT, require_data
from phistar.analyses.luminosity_function import analysis, evolving_fit, posterior
from phistar.results import leaves, merge
from phistar.survey import load_survey, read_catalogue, select
from phistar.validation.trials import estimate

GUIDES = {
    "luminosity-functions": catalogues.luminosity_function,
    "mass-function": catalogues.mass_function,
    "fields": catalogues.fields,
    "evolution": catalogues.evolution,
    "bivariate": catalogues.bivariate,
    "clustering": catalogues.clustering,
    "papers": catalogues.paper,
}


def text_of(page):
    return (ROOT / f"docs/{page}.md").read_text(encoding="utf-8")


def save_survey_file(page, folder):
    """The page's block of YAML that opens with a file's name."""
    [(text, name)] = re.findall(r"(?s)```yaml\n(# (\w+\.yaml)\n.*?)```", text_of(page))
    assert f"phistar run {name}" in text_of(page)
    (folder / name).write_text(text, encoding="utf-8")
    return folder / name


def simulate(page, folder):
    """The page's survey file, beside simulated catalogues; and the answers."""
    file = save_survey_file(page, folder)
    simulated = GUIDES[page](yaml.safe_load(file.read_bytes()), np.random.default_rng(1))
    for name, table in simulated.tables.items():
        table.write(folder / name, format="ascii.csv" if name.endswith(".csv") else "ascii.ecsv")
    return file, simulated.truth


def with_posterior(sample, block):
    whole = analysis.analyse(sample, block).result
    prepared = posterior.prepare(sample, block, whole)
    chains = [prepared.chain(number, 300, 1) for number in range(2)]
    sampled = posterior.summarise(prepared, chains, whole.scale)
    return merge(evolving_fit.analyse_evolving(sample, block, whole).summary, sampled.summary)


def through_the_library(file):
    survey = load_survey(file)
    selected = select(survey.catalogue and read_catalogue(survey.catalogue), survey)
    [name] = survey.analyses.requested
    block = getattr(survey.analyses, name)
    if name == "luminosity_function" and block.posterior:
        return dict(leaves(with_posterior(selected.sample, block)))
    given = {"rows": selected.rows, "sample": selected.sample, "survey": survey}
    return estimate(name, block, np.random.default_rng(1), "", **given)


def assert_recovered(found, truth):
    for path, value in truth.items():
        assert abs(found[path].value - value) < 3 * found[path].error, path
        assert found[path].error < min(1, abs(value) / 2), f"{path} is too rough to test"


@pytest.mark.parametrize("page", GUIDES)
def test_a_guide_recovers_its_simulation(page, tmp_path):
    file, truth = simulate(page, tmp_path)
    assert_recovered(through_the_library(file), truth)


@pytest.mark.system
@pytest.mark.parametrize("page", GUIDES)
def test_a_guide_reaches_its_report(page, tmp_path):
    file, truth = simulate(page, tmp_path)
    phistar(tmp_path, "check", file.name)
    phistar(tmp_path, "run", file.name, "--cores", "1")
    assert_recovered(summary_of(tmp_path, file.stem), truth)
    assert (tmp_path / "results" / file.stem / "report.html").exists()


@pytest.fixture
def alfalfa(tmp_path):
    shutil.copy(require_data("alfalfa/a40.csv") / "alfalfa/a40.csv", tmp_path)
    return save_survey_file("mass-function", tmp_path)


def test_alfalfa_gives_the_values_on_its_page(alfalfa):
    found = through_the_library(alfalfa)
    for fit in ("sty", "poisson"):
        row = re.search(rf"(?m)^\| `{fit}` \|.*", text_of("mass-function"))[0].replace("−", "-")
        printed = re.findall(r"(-?[\d.]+) ± ([\d.]+)", row)
        names = "alpha", "log_x_star", "log_phi_star", "Omega"
        for name, cell, unit in zip(names, printed, (1, 1, 1, 1e-4), strict=True):
            leaf, digits = found[f"luminosity_function.{fit}.{name}"], len(cell[1]) - 2
            expected = pytest.approx(list(map(float, cell)), abs=0.6 * 10**-digits)
            assert [leaf.value / unit, leaf.error / unit] == expected, name


def test_the_real_bright_galaxies_agree_with_the_curve_on_their_page(tmp_path):
    shutil.copy(require_data("iras/rbgs.mrt") / "iras/rbgs.mrt", tmp_path)
    found = through_the_library(save_survey_file("papers", tmp_path))
    published = {"log_L_star": 8.67, "sigma": 0.72}
    assert_recovered(found, catalogues.under("luminosity_function.sty", published))


@pytest.mark.system
def test_alfalfa_reaches_the_figure_and_tables_on_its_page(alfalfa):
    folder, page = alfalfa.parent, text_of("mass-function")
    count = re.search(r"end with ([\d,]+ galaxies)", page)[1]
    assert count in phistar(folder, "check", alfalfa.name).stdout
    phistar(folder, "run", alfalfa.name, "--cores", "1")
    files = re.findall(r"`(\w+\.(?:pdf|tex|ecsv))`", page)
    assert {"estimators.pdf", "sty.tex"} <= set(files)
    for name in files:
        assert (folder / "results/hi/luminosity_function" / name).stat().st_size
