"""A faulty `figures` block is refused when the run is planned, before any job."""

import pytest
import yaml

from helpers import ROOT
from phistar.errors import PhistarError
from phistar.workflow.plan import Plan

SURVEY = yaml.safe_load("""
catalogue: points.csv
columns: {ra: RA, dec: DEC, redshift: Z, magnitude: MAG}
limits: {magnitude: [null, 17], redshift: [0.01, 0.2]}
footprint: {boxes: [{ra: [0, 10], dec: [0, 5]}]}
analyses: {luminosity_function: {}, clustering: {}, angular_clustering: {}}
populations:
  mass: {quantity: {column: MASS, unit: solMass}}
""")
POINTS = yaml.safe_load("""
analysis: luminosity_function
file: points.csv
x: {name: M, unit: mag}
y: {name: phi, unit: Mpc-3 mag-1}
H0: 100
""")


def plan(folder, figures):
    (folder / "points.csv").write_text("M,phi\n-20,0.01\n")
    (folder / "own.mplstyle").write_text("font.size: 8\n")
    (folder / "survey.yaml").write_text(yaml.safe_dump(SURVEY | {"figures": figures}))
    return Plan({"survey_file": folder / "survey.yaml"}, ROOT)


def test_its_files_lie_beside_the_survey_file(tmp_path):
    survey = plan(tmp_path, {"style": "own.mplstyle", "overlay": {"Paper": POINTS}}).surveys[
        "survey"
    ]
    assert survey.figures.paths() == [tmp_path / "own.mplstyle", tmp_path / "points.csv"]


@pytest.mark.parametrize(
    ("style", "cause"), [("gplot", "ggplot"), ("lost.mplstyle", "lost.mplstyle does not exist")]
)
def test_a_style_must_exist(tmp_path, style, cause):
    with pytest.raises(PhistarError, match=cause):
        plan(tmp_path, {"style": style})


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"file": "lost.csv"}, "lost.csv does not exist"),
        ({"error": "sigma"}, "sigma"),
        ({"H0": None}, "give the H0"),
        ({"population": "mass"}, "needs a unit like solMass"),
        ({"population": "mas"}, "population to overlay"),
        ({"analysis": "jswml"}, "Paper has no effect when the whole sample has no jswml"),
        ({"analysis": "clustering"}, "needs a unit like Mpc"),
        ({"analysis": "clustering", "sample": "V1"}, "sample to overlay"),
        ({"analysis": "angular_clustering"}, "H0 has no effect"),
        ({"sample": "all"}, "sample has no effect"),
    ],
)
def test_points_that_could_not_be_drawn_are_refused(tmp_path, changes, cause):
    with pytest.raises(PhistarError, match=cause):
        plan(tmp_path, {"overlay": {"Paper": POINTS | changes}})
