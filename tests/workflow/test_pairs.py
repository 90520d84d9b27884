"""ψ per volume and the further correlation functions, from their files to the report."""

import numpy as np
import pytest
import yaml
from astropy.table import Table
from tests.studies.per_volume import Field

from driving import phistar, summary_of
from phistar.survey import load_survey, make_footprint

pytestmark = pytest.mark.system


def test_a_pair_per_volume_reaches_the_report(tmp_path):
    field = Field(upper_limits=0.3, count=2000)
    Table(field.catalogue(np.random.default_rng(1))).write(tmp_path / "gas.fits")
    keys = field.keys(20) | {"catalogue": "gas.fits"}
    (tmp_path / "gas.yaml").write_text(yaml.safe_dump(keys))
    phistar(tmp_path, "run", "gas.yaml", "--cores", "2")
    found, folder = summary_of(tmp_path, "gas"), tmp_path / "results/gas"
    for path, truth in field.truth.items():
        assert abs(found[path].value - truth) < 3.5 * found[path].error
    psi = Table.read(folder / "bivariate/pair/per_volume/psi.ecsv")
    assert psi["model"].unit == "Mpc-3 dex-2"
    assert "The bivariate function per volume" in (folder / "report.html").read_text()


def test_own_randoms_serve_multipoles_a_cross_correlation_and_bare_positions(field):
    survey = load_survey(field / "field.yaml")
    ra, dec = make_footprint(survey.footprint).draw(40_000, np.random.default_rng(1))
    Table({"RA": ra, "DEC": dec}).write(field / "randoms.fits")
    keys, randoms = yaml.safe_load((field / "field.yaml").read_text()), {"file": "randoms.fits"}
    sky = {"catalogue": keys["catalogue"], "footprint": keys["footprint"]}
    sky |= {"columns": {"ra": "RA", "dec": "DEC"}}
    clustering = {
        "randoms": randoms,
        "rp": {"max": 5, "bins": 3},
        "pi_max": 10,
        "s": {"min": 1, "max": 8, "bins": 3, "mu_bins": 5},
        "samples": {"rich": {"population": "rich", "cross": {}}},
        "shards": 2,
    }
    populations = {"rich": {"where": "MHI > 2", "analyses": {}}}
    files = {
        "space": keys | {"analyses": {"clustering": clustering}, "populations": populations},
        "sky": sky | {"analyses": {"angular_clustering": {"randoms": randoms}}},
    }
    for name, each in files.items():
        (field / f"{name}.yaml").write_text(yaml.safe_dump(each | {"name": name}))
        phistar(field, "run", f"{name}.yaml", "--cores", "2")
    poles = Table.read(field / "results/space/clustering/multipoles.ecsv")
    assert poles["xi_0"][0] > 3 * poles["xi_0_error"][0]
    assert summary_of(field, "space")["clustering.rich.r0_fixed_gamma"].value > 2
    w = Table.read(field / "results/sky/angular_clustering/w_theta.ecsv")
    assert w["w"][:4].mean() > w["w"][4:].mean() > 0
