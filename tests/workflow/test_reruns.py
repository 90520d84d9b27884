"""A change reruns what depends on it, and nothing else."""

import os
import shutil
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml

from driving import FIELD, jobs_run, result_files, snakemake, summary_of
from phistar.workflow.job import load

pytestmark = pytest.mark.system
CLOSING = {"summary", "report", "overview"}


@contextmanager
def edited(path, old, new, *, seconds_older=None):
    """A file with some text replaced, and afterwards just as it was."""
    before, stat = path.read_text(), path.stat()
    assert old in before
    path.write_text(before.replace(old, new, 1))
    if seconds_older:
        os.utime(path, (stat.st_atime, stat.st_mtime - seconds_older))
    try:
        yield
    finally:
        path.write_text(before)
        os.utime(path, ns=(stat.st_atime_ns, stat.st_mtime_ns))


def pending(folder):
    return jobs_run(snakemake(folder, "--dry-run", *FIELD, root=folder / "project"))


def test_the_survey_is_recovered_and_a_second_run_has_nothing_to_do(built_field):
    summary = summary_of(built_field, "field")
    for path, truth in {"luminosity_function.sty.M_star": -20.5, "bivariate.gas.rho": 0.6}.items():
        assert abs(summary[path].value - truth) < 3 * summary[path].error
    assert not pending(built_field)


def test_a_setting_reruns_its_own_analysis(built_field):
    with edited(built_field / "field.yaml", "[-23, -16]", "[-23, -17]"):
        rules = pending(built_field).keys()
    assert rules == {"luminosity_function", "luminosity_function_figures"} | CLOSING


def test_more_replicates_run_only_the_new_ones(built_field):
    with edited(built_field / "field.yaml", "replicates: 20", "replicates: 30"):
        jobs = pending(built_field)
    assert jobs.keys() == {"bivariate_bootstrap", "bivariate_tables", "bivariate_figures"} | CLOSING
    assert jobs["bivariate_bootstrap"] == 1


def test_a_catalogue_replaced_by_an_older_file_reruns_everything(built_field):
    with edited(built_field / "galaxies.csv", "1", "2", seconds_older=1000):
        assert pending(built_field).keys() >= {"sample", "luminosity_function", "bivariate_fit"}


def test_a_reference_replaced_by_an_older_file_reruns_its_analysis(built_field):
    with edited(built_field / "delta.csv", "1.2", "0.7", seconds_older=1000):
        assert pending(built_field).keys() == {"jswml_fit", "jswml_figures"} | CLOSING


def copy_of(built, folder):
    """Without `.snakemake`, and with its files' times in the reverse of their order."""
    copy = Path(shutil.copytree(built, folder, ignore=shutil.ignore_patterns(".snakemake")))
    results = sorted((copy / "results").rglob("*"), key=lambda path: path.stat().st_mtime)
    for age, path in enumerate(results):
        os.utime(path, (time.time() - age, time.time() - age))
    return copy


def test_a_copy_knows_what_its_results_were_made_from(built_field, tmp_path):
    copy = copy_of(built_field, tmp_path / "copy")
    assert not pending(copy)
    with edited(copy / "field.yaml", "catalogue:", "cosmology: {H0: 70}\ncatalogue:"):
        assert pending(copy).keys() >= {"sample", "luminosity_function"} | CLOSING
    assert not pending(copy)


def test_touching_files_reruns_nothing(built_field, tmp_path):
    copy = copy_of(built_field, tmp_path / "copy")
    scripts = (copy / "project/scripts").rglob("*.py")
    for path in (*copy.glob("*.csv"), copy / "results/field/work/sample.pickle", *scripts):
        path.touch()
    assert not pending(copy)


def test_results_without_a_record_or_with_other_content_are_made_again(built_field, tmp_path):
    copy = copy_of(built_field, tmp_path / "copy")
    with edited(copy / "results/field/summary.json", "1", "2", seconds_older=1000):
        assert pending(copy).keys() == CLOSING
    shutil.rmtree(copy / "results/field/work")
    assert pending(copy).keys() >= {"sample", "luminosity_function", "jswml_fit"} | CLOSING


def test_results_dated_in_the_future_still_follow_their_settings(built_field, tmp_path):
    copy = copy_of(built_field, tmp_path / "copy")
    for path in (copy / "results").rglob("*"):
        os.utime(path, (time.time() + 1e6, time.time() + 1e6))
    with edited(copy / "field.yaml", "[-23, -16]", "[-23, -17]"):
        assert "luminosity_function" in pending(copy)


def test_a_column_that_is_named_for_the_first_time_refits_nothing_else(built_field):
    population = "populations: {rich: {where: MHI > MH2, analyses: {}}}\nanalyses:"
    with edited(built_field / "field.yaml", "analyses:", population):
        assert pending(built_field).keys() == {"population"} | CLOSING


def test_a_reordered_and_backdated_catalogue_gets_new_sed_fits(field):
    rows = pd.read_csv(field / "galaxies.csv")
    rows.assign(G=rows.MAG + 0.2 * rows.MHI.clip(0, 5)).to_csv(field / "galaxies.csv")
    bands = {"sdss_g0": "G", "sdss_r0": "MAG", "sdss_i0": "MAG - 0.3"}
    photometry = {band: {"magnitude": column, "error": 0.05} for band, column in bands.items()}
    keys = yaml.safe_load((field / "field.yaml").read_text())
    keys["k_correction"] = {"sed_fit": {"band": "sdss_r0", "photometry": photometry}}
    (field / "field.yaml").write_text(yaml.safe_dump(keys))

    def luminosities():
        snakemake(field, "results/field/work/sample.pickle", *FIELD)
        return load(field / "results/field/work/sample.pickle").log_luminosity

    before = luminosities()
    pd.read_csv(field / "galaxies.csv")[::-1].to_csv(field / "galaxies.csv", index=False)
    os.utime(field / "galaxies.csv", (1e9, 1e9))
    np.testing.assert_allclose(luminosities()[::-1], before, atol=1e-4)


def test_a_cds_table_follows_its_readme(tmp_path):
    (tmp_path / "table.dat").write_text("1 5\n2 6\n")
    rule = "-" * 80
    readme = f"Byte-by-byte Description of file: table.dat\n{rule}\n 1 I1 --- X one\n{rule}\n"
    (tmp_path / "ReadMe").write_text(readme)
    (tmp_path / "cds.yaml").write_text("catalogue: table.dat\ncuts: [X > 1]\n")
    options = "results/cds/summary.json", "--config", "survey_file=cds.yaml"
    snakemake(tmp_path, *options)
    with edited(tmp_path / "ReadMe", " 1 I1", " 3 I1", seconds_older=1000):
        snakemake(tmp_path, *options)
    assert summary_of(tmp_path, "cds")["sample.count"].value == 2


def test_a_helper_module_reruns_the_scripts_that_import_it(built_field):
    module = built_field / "project/scripts/phistar/luminosity/swml.py"
    with edited(module, "\n", "\n# edited\n"):
        rules = pending(built_field).keys()
    assert rules == {"luminosity_function", "luminosity_function_figures"} | CLOSING


def test_restyling_refits_nothing(built_field):
    with edited(built_field / "project/scripts/phistar/figures.py", "#0072B2", "#000080"):
        rules = pending(built_field).keys() - {"report", "overview"}
    assert rules and all("figure" in rule for rule in rules)


def test_a_deleted_figure_is_drawn_again(built_field):
    figure = built_field / "results/field/luminosity_function/estimators.pdf"
    hidden = figure.rename(figure.with_name("hidden"))
    try:
        assert pending(built_field).keys() == {"luminosity_function_figures", "report", "overview"}
    finally:
        hidden.rename(figure)


def test_snakemakes_own_report_has_the_figures(built_field):
    snakemake(built_field, "--report", "own.html", *FIELD, root=built_field / "project")
    assert "luminosity_function/estimators" in (built_field / "own.html").read_text()


def test_results_depend_on_neither_cores_nor_batches(built_field, field):
    sizes = "batch_size={bivariate: 7, jswml: 1, clustering: 2}"
    snakemake(field, "results/field/summary.json", "--cores=1", *FIELD, "--config", sizes)
    rebuilt, first = result_files(field, "field"), result_files(built_field, "field")
    assert len(rebuilt) > 15
    assert [name for name in rebuilt if rebuilt[name] != first[name]] == []
