"""The `figures` block and its files redraw figures, and refit nothing."""

import pytest
import yaml
from PIL import Image

from driving import jobs_run, snakemake

pytestmark = pytest.mark.system
SURVEY = yaml.safe_load("""
columns: {ra: RA, dec: DEC, redshift: Z, magnitude: MAG}
limits: {magnitude: [null, 17], redshift: [0.005, 0.12]}
footprint: {boxes: [{ra: [0, 10], dec: [0, 10]}]}
simulation:
  luminosity_function: {model: schechter, alpha: -1.1, M_star: -20.5, log_phi_star: -2}
analyses: {luminosity_function: {regions: 4}}
""")
FIGURES = yaml.safe_load("""
style: own.mplstyle
header: false
overlay:
  Made up:
    analysis: luminosity_function
    file: points.csv
    x: {name: M, unit: mag}
    y: {name: phi, unit: Mpc-3 mag-1}
    H0: 100
""")
FILES = {"own.mplstyle": "savefig.dpi: 50\n", "points.csv": "M,phi\n-20,0.01\n"}


def test_restyling_and_overlays_rerun_only_the_figures(tmp_path):
    folder = tmp_path / "my work"
    folder.mkdir()

    def rerun(*options):
        jobs = jobs_run(snakemake(folder, *options, "--config", "survey_file=cone.yaml"))
        return jobs.keys() - {"summary", "report", "overview"}

    (folder / "cone.yaml").write_text(yaml.safe_dump(SURVEY))
    assert {"truth", "luminosity_function"} < rerun()
    (folder / "cone.yaml").write_text(yaml.safe_dump(SURVEY | {"figures": FIGURES}))
    for name, text in FILES.items():
        (folder / name).write_text(text)
    assert rerun() == {"luminosity_function_figures"}
    with Image.open(folder / "results/cone/luminosity_function/estimators.png") as image:
        assert image.width == 170 and "Made up" in image.info["Description"]
    assert not rerun("--dry-run")
    for name, text in FILES.items():
        (folder / name).write_text(text.replace("0\n", "5\n").replace("0.01", "0.02"))
        assert rerun("--dry-run") == {"luminosity_function_figures"}
        (folder / name).write_text(text)
