import shutil
from pathlib import Path

import numpy as np
import pytest
import yaml
from astropy.table import Table

from driving import FIELD, snakemake
from helpers import ROOT
from phistar.simulate.catalogue import mock_catalogue
from phistar.survey import load_survey

SIMULATION = {
    "luminosity_function": {
        "model": "schechter",
        "alpha": -1.2,
        "M_star": -20.5,
        "log_phi_star": -2,
    },
    "clustering": {"r0": 5},
}


@pytest.fixture(scope="session")
def field_files(tmp_path_factory):
    """A folder with the small survey's file and its simulated catalogue."""
    folder = tmp_path_factory.mktemp("field")
    survey_file = Path(shutil.copy(Path(__file__).with_name("field.yaml"), folder))
    rng = np.random.default_rng(1)
    columns = mock_catalogue(load_survey(survey_file, {"simulation": SIMULATION}), rng)
    gas = rng.multivariate_normal([0, 0], [[1, 0.6], [0.6, 1]], len(columns["Z"]))
    columns["MHI"], columns["MH2"] = np.exp(gas.T)
    Table(columns).write(folder / "galaxies.csv")
    (folder / "delta.csv").write_text("z,delta\n0,1.2\n0.1,0.8\n0.2,1.1\n")
    batches = {"batch_size": {"bivariate": 10, "clustering": 5}}
    (folder / "config.yaml").write_text(yaml.safe_dump({"survey_file": "field.yaml", **batches}))
    return folder


@pytest.fixture
def field(field_files, tmp_path):
    """A fresh copy of those files, in a path with a space."""
    return Path(shutil.copytree(field_files, tmp_path / "my work"))


@pytest.fixture(scope="session")
def built_field(field_files, tmp_path_factory):
    """The survey, built by a copy of the project in its folder `project`, which tests may edit."""
    folder = Path(shutil.copytree(field_files, tmp_path_factory.mktemp("built") / "my work"))
    for name in ("config", "envs", "profiles", "scripts", "workflow"):
        shutil.copytree(ROOT / name, folder / "project" / name)
    shutil.copy(ROOT / "Snakefile", folder / "project")
    snakemake(folder, *FIELD, root=folder / "project")
    return folder
