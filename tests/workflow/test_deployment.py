"""The same results from an installed package, from conda, and through Slurm."""

import os
import re
import shutil
import sys
from pathlib import Path

import pytest
import yaml
from astropy.table import Table
from tests.update_expected import as_expected

from driving import FIELD, execute, provenance_of, result_files, snakemake, snakemake_command
from helpers import ROOT
from phistar.io.summary import read_summary
from phistar.report.expected import departures

pytestmark = pytest.mark.system
SUMMARY = "results/field/summary.json"


def needs(*programs):
    missing = [program for program in programs if not shutil.which(program)]
    return pytest.mark.skipif(bool(missing), reason=f"needs {', '.join(missing)}")


@needs("uv")
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_package_works_outside_the_checkout(field, tmp_path, source):
    if source == "wheel":
        execute(ROOT, "uv", "build", "--wheel", "--out-dir", tmp_path)
    package = next(tmp_path.glob("*.whl")) if source == "wheel" else f"git+{ROOT.as_uri()}"
    environment = tmp_path / "my env"
    execute(tmp_path, "uv", "venv", "--python", sys.executable, environment)
    install = "uv", "pip", "install", "--python", environment
    execute(ROOT, *install, "--requirements", "envs/requirements.txt")
    execute(tmp_path, *install, package)

    def phistar(*arguments):
        return execute(field, environment / "bin/phistar", *arguments, PYTHONPATH="").stdout

    phistar("init", "galaxies.csv", "--output", "my draft.yaml")
    assert "Area: 29" in phistar("check", "my draft.yaml")
    assert "SIMULATED" in phistar("check", "hrs_sim")
    if source == "wheel":
        assert "results/galaxies/report.html" in phistar("run", "my draft.yaml", "--cores", "2")
        assert "M_star" in phistar("validate", "my draft.yaml", "--mocks", "5", "--cores", "2")


@needs("python3.15")
def test_pip_installs_a_checkout_under_the_newest_python(field, tmp_path):
    environment = tmp_path / "env"
    execute(tmp_path, "python3.15", "-m", "venv", environment)
    execute(tmp_path, environment / "bin/pip", "install", "--quiet", ROOT)

    def phistar(*arguments, check=True):
        return execute(field, environment / "bin/phistar", *arguments, check=check, PYTHONPATH="")

    phistar("run", "field.yaml", "--cores", "2")
    assert provenance_of(field, "field")["versions"]["python"].startswith("3.15")
    phistar("run", "field.yaml", "--profile", "slurm", "--dry-run")
    Table({"X": [1, 2]}).write(field / "table.h5", path="table")
    refused = phistar("init", "table.h5", check=False).stderr
    assert refused.count("\n") == 1 and "pip install h5py" in refused


@needs("conda")
@pytest.mark.skipif(os.uname().machine != "x86_64", reason="the builds are pinned for linux-64")
def test_conda_runs_the_pinned_versions_and_matches_pip(built_field, field, tmp_path):
    snakemake(field, "--sdm", "conda", *FIELD)
    listed = yaml.safe_load((ROOT / "envs/phistar.linux-64.yaml").read_bytes())["dependencies"]
    pins = dict(re.split("=+", pin)[:2] for pin in [*listed[:-1], *listed[-1]["pip"]])
    ran = provenance_of(field, "field")["versions"]
    for package in ("python", "numpy", "scipy", "numba", "astropy", "pandas", "matplotlib"):
        assert ran[package] == pins[package]
    expected = tmp_path / "pip.csv"
    expected.write_text(as_expected(read_summary(built_field / SUMMARY)))
    assert departures(read_summary(field / SUMMARY), expected) == []


@needs("slurmd", "munged", "unshare", "ip")
@pytest.mark.skipif(os.geteuid() != 0, reason="needs root, to start Slurm in a namespace")
def test_slurm_gives_the_same_results(built_field, field_files, tmp_path):
    folder = Path(shutil.copytree(field_files, tmp_path / "my work"))
    isolated = "unshare", "--net", "--uts", "--pid", "--fork", "--kill-child", "--mount-proc"
    cluster = Path(__file__).with_name("with_slurm.sh"), tmp_path / "slurm"
    options = SUMMARY, "--profile", ROOT / "profiles/slurm", "--seconds-between-status-checks=2"
    execute(folder, *isolated, *cluster, *snakemake_command(*options, *FIELD))
    completed = (tmp_path / "slurm/completed.txt").read_text().splitlines()
    assert len(completed) >= 5 and all("JobState=COMPLETED" in job for job in completed)
    assert result_files(folder, "field").items() <= result_files(built_field, "field").items()
