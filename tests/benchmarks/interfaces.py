"""Each analysis through each interface, on simulated surveys, from a FITS file to its result."""

import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
import yaml
from astropy.table import Table
from tests.benchmarks.timing import print_table

from phistar.simulate.catalogue import mock_catalogue
from phistar.survey import describe

ROOT = Path(__file__).resolve().parents[2]
SURVEY = {
    "catalogue": "galaxies.fits",
    "columns": {"ra": "RA", "dec": "DEC", "redshift": "Z", "magnitude": "MAG"},
    "limits": {"magnitude": [12, 17.5], "redshift": [0.005, 0.3]},
    "k_correction": {"polynomial": [0, 0.9]},
}
SIMULATION = {
    "luminosity_function": {
        "model": "schechter",
        "alpha": -1.1,
        "M_star": -20.4,
        "log_phi_star": -1.85,
    },
    "clustering": {"r0": 5, "velocity_dispersion": 250},
}
# About 20,000 and 1,000,000 galaxies.
BOXES = {"ra": [100, 130], "dec": [0, 16]}, {"ra": [0, 360], "dec": [-15, 62]}
ANALYSES = {
    "luminosity_function": {},
    "density_evolution": {},
    "selection_function": {},
    "jswml": {"P": 0},  # the smaller survey is too shallow to fit P as well as Q
    "clustering": {"samples": {"near": {"volume_limited": 0.1}}},
    "bivariate": {"pairs": {"gas": {"x": "MHI", "y": {"column": "MH2", "upper_limit": "LIMIT"}}}},
}
# The analysis's headline values and errors, without the workflow's checks, tables and figures.
LIBRARY = """
import importlib
from phistar.survey import load_survey, read_catalogue, select
survey = load_survey("survey.yaml")
selected = select(read_catalogue(survey.catalogue), survey)
[name] = survey.analyses.requested
data = selected.rows if name == "bivariate" else selected.sample
analysis = importlib.import_module(f"phistar.analyses.{name}")
analysis.estimate(data, getattr(survey.analyses, name), seed=1)
"""
INTERFACES = {
    "Library": ["-c", LIBRARY],
    "phistar run": ["-m", "phistar", "run", "survey.yaml", "--cores", "2"],
    "snakemake": [
        "-m",
        "snakemake",
        "-s",
        ROOT / "Snakefile",
        "-c2",
        "-C",
        "survey_file=survey.yaml",
    ],
}


def write_catalogue(path, keys):
    rng = np.random.default_rng(8)
    columns = mock_catalogue(describe(**keys, simulation=SIMULATION), rng)
    x, y = np.exp(rng.multivariate_normal([0, 0], [[1, 0.7], [0.7, 1]], len(columns["Z"])).T)
    Table(columns | {"MHI": x, "MH2": np.maximum(y, 0.5), "LIMIT": y < 0.5}).write(path)
    return len(x)


def measure(arguments, keys):
    try:
        return "{:.1f} s, {:.0f} MB".format(*resources(arguments, keys))
    except RuntimeError as error:
        return f"failed: {error}"


def resources(arguments, keys):
    """Wall seconds in an empty folder, and the megabytes of the largest process."""
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile("w+") as terminal:
        Path(folder, "survey.yaml").write_text(yaml.safe_dump(keys))
        start = time.perf_counter()
        process = subprocess.Popen(
            [sys.executable, *arguments], cwd=folder, stdout=terminal, stderr=terminal
        )
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        terminal.seek(0)
        if status:
            raise RuntimeError(terminal.read().strip().splitlines()[-1])
    return seconds, usage.ru_maxrss / 1024


def rows(box):
    with tempfile.TemporaryDirectory() as folder:
        catalogue = Path(folder, "galaxies.fits")
        keys = SURVEY | {"catalogue": str(catalogue), "footprint": {"boxes": [box]}}
        # In a process of its own, since a child's peak memory starts from its parent's.
        with ProcessPoolExecutor(1) as pool:
            count = pool.submit(write_catalogue, catalogue, keys).result()
        for name, block in ANALYSES.items():
            survey = keys | {"analyses": {name: block}}
            yield [name, count, *(measure(command, survey) for command in INTERFACES.values())]


def main(quick):
    boxes = BOXES[:1] if quick else BOXES
    print_table(["Analysis", "Galaxies", *INTERFACES], (row for box in boxes for row in rows(box)))
