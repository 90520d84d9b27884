"""Surveys beyond one band and one limit, from their files to the report."""

import numpy as np
import pytest
import yaml
from astropy.table import Table
from tests.studies.selection_mocks import COLUMNS, Fields

from driving import FIELD, jobs_run, phistar, snakemake, summary_of

CASE = Fields(clustered=False)


@pytest.fixture
def survey(tmp_path):
    """Two catalogues, one of them with a detection table; and a mass for each galaxy."""
    table, fields = Table(CASE.catalogue(1)), CASE.keys()["fields"]
    table["LOGM"] = table["x"] + 2.4
    is_deep = table["ra"] > 50
    table[~is_deep].write(tmp_path / "shallow.csv")
    table[is_deep][::2].write(tmp_path / "deep.fits")
    (tmp_path / "half.dat").write_text("m p\n5 0.5\n20 0.5\n")
    detection = {"file": "half.dat", "magnitude": "m", "probability": "p"}
    fields["deep"] |= {"catalogue": "deep.fits", "completeness": {"detection": detection}}
    keys = {
        "catalogue": "shallow.csv",
        "columns": COLUMNS,
        "limits": {"redshift": list(CASE.redshift)},
        "fields": fields,
        "k_correction": {"polynomial": [0, 1.1]},
        "analyses": {"luminosity_function": {}, "selection_function": {}},
        "populations": {"mass": {"quantity": {"column": "LOGM", "log": True, "unit": "solMass"}}},
    }
    (tmp_path / "survey.yaml").write_text(yaml.safe_dump(keys))
    return tmp_path


def test_fields_and_a_mass_function_reach_the_report(survey):
    phistar(survey, "run", "survey.yaml", "--cores", "2")
    found = summary_of(survey, "survey")
    truths = {
        "luminosity_function.sty.M_star": -20.5,
        "luminosity_function.poisson.alpha": -1.3,
        "populations.mass.luminosity_function.sty.log_x_star": 10.6,
        "populations.mass.luminosity_function.sty.log_phi_star": np.log10(CASE.phi_star),
    }
    for path, truth in truths.items():
        assert abs(found[path].value - truth) < 3 * found[path].error
    assert "several fields" in found["selection_function.left_out"].value
    assert "several fields" in (survey / "results/survey/report.html").read_text()

    for name in ("half.dat", "deep.fits"):
        before = (survey / name).read_bytes()
        (survey / name).write_bytes(before + b"\n")
        assert jobs_run(phistar(survey, "run", "survey.yaml", "--dry-run")).get("sample") == 1
        (survey / name).write_bytes(before)


def test_targets_whose_jobs_are_found_one_after_another(field):
    targets = "results/field/luminosity_function/sty.ecsv", "results/field/jswml/summary.json"
    planned = jobs_run(snakemake(field, *targets, "--dry-run", *FIELD))
    assert planned["luminosity_function"] == planned["jswml_fit"] == 1


def test_a_notice_reaches_the_terminal_the_summary_and_the_top_of_the_report(field):
    table = Table.read(field / "galaxies.csv")
    table[(table["MAG"] < 16.6) | (np.arange(len(table)) % 3 == 0)].write(
        field / "galaxies.csv", overwrite=True
    )
    keys = yaml.safe_load((field / "field.yaml").read_text())
    (field / "field.yaml").write_text(
        yaml.safe_dump(keys | {"analyses": {"luminosity_function": {}}})
    )
    for finished in (snakemake(field, *FIELD), phistar(field, "run", "field.yaml")):
        assert finished.stderr.count("phistar: notice: field: T_c is -") == 1
    assert "near the flux limit" in summary_of(field, "field")["notices.completeness"].value
    assert "T_c is -" in (field / "results/field/report.html").read_text().partition("<section")[0]
