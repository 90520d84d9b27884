"""A change reruns what depends on it, and nothing else."""

import os
from contextlib import contextmanager

import pytest

from driving import FIELD, jobs_run, result_files, snakemake, summary_of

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


def test_a_helper_module_reruns_the_scripts_that_import_it(built_field):
    module = built_field / "project/scripts/phistar/luminosity/swml.py"
    with edited(module, "\n", "\n# edited\n"):
        rules = pending(built_field).keys()
    assert rules == {"luminosity_function", "luminosity_function_figures"} | CLOSING


def test_restyling_refits_nothing(built_field):
    with edited(built_field / "project/scripts/phistar/plots/style.py", "#0072B2", "#000080"):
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


@pytest.mark.system
def test_results_depend_on_neither_cores_nor_batches(built_field, field):
    sizes = "batch_size={bivariate: 7, jswml: 1, clustering: 2}"
    snakemake(field, "results/field/summary.json", "--cores=1", *FIELD, "--config", sizes)
    rebuilt, first = result_files(field, "field"), result_files(built_field, "field")
    assert len(rebuilt) > 15
    assert [name for name in rebuilt if rebuilt[name] != first[name]] == []
