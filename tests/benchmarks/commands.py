"""Simulated catalogues, and the time and memory of commands that analyse them."""

import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import yaml
from astropy.table import Table

from phistar.simulate.catalogue import mock_catalogue
from phistar.survey import describe

ROOT = Path(__file__).resolve().parents[2]
RELEASE = "db06472"
PHISTAR_RUN = ["-m", "phistar", "run", "survey.yaml", "--cores", "2"]
SIMULATION = {
    "luminosity_function": {
        "model": "schechter",
        "alpha": -1.1,
        "M_star": -20.4,
        "log_phi_star": -1.85,
    },
    "clustering": {"r0": 5, "velocity_dispersion": 250},
}


def simulated_survey(folder, ra, dec, faint_limit=17.5):
    """The keys of a survey of one box, whose catalogue is written to `folder`; and its size."""
    path = Path(folder, f"{ra}_{faint_limit}.fits")
    keys = {
        "catalogue": str(path),
        "columns": {"ra": "RA", "dec": "DEC", "redshift": "Z", "magnitude": "MAG"},
        "limits": {"magnitude": [12, faint_limit], "redshift": [0.005, 0.3]},
        "k_correction": {"polynomial": [0, 0.9]},
        "footprint": {"boxes": [{"ra": [0, ra], "dec": dec}]},
    }
    # In a process of its own, since a child's peak memory starts from its parent's.
    with ProcessPoolExecutor(1) as pool:
        return keys, pool.submit(write_catalogue, path, keys).result()


def write_catalogue(path, keys):
    rng = np.random.default_rng(8)
    columns = mock_catalogue(describe(**keys, simulation=SIMULATION), rng)
    count, z = len(columns["Z"]), columns["Z"]
    x, y = np.exp(rng.multivariate_normal([0, 0], [[1, 0.7], [0.7, 1]], count).T)
    log_light = 2 * np.log10(z * (1 + 0.78 * z)) - 0.4 * (columns["MAG"] - 0.9 * z) + 18.8
    made_up = {"MHI": x, "MH2": np.maximum(y, 0.5), "LIMIT": y < 0.5, "LOGL": log_light}
    made_up |= {"LOGM": log_light + rng.normal(0.3, 0.2, count), "ERR": np.full(count, 0.1)}
    Table(columns | made_up).write(path)
    return count


@contextmanager
def released_checkout():
    with tempfile.TemporaryDirectory() as folder:
        archive = subprocess.run(
            ["git", "archive", RELEASE], cwd=ROOT, capture_output=True, check=True
        )
        subprocess.run(["tar", "-x", "-C", folder], input=archive.stdout, check=True)
        yield folder


def resources(keys, arguments=PHISTAR_RUN, root=ROOT):
    """Wall seconds in an empty folder, and the megabytes of the largest process."""
    variables = {"PYTHONPATH": str(Path(root, "scripts")), "PYTHONDONTWRITEBYTECODE": ""}
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile("w+") as terminal:
        Path(folder, "survey.yaml").write_text(yaml.safe_dump(keys))
        options = {"stdout": terminal, "stderr": terminal, "env": os.environ | variables}
        start = time.perf_counter()
        process = subprocess.Popen([sys.executable, *arguments], cwd=folder, **options)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        terminal.seek(0)
        if status:
            raise RuntimeError(terminal.read().strip().splitlines()[-1])
    return seconds, usage.ru_maxrss / 1024


def best_of(runs, repeats):
    """Seconds and megabytes of each (survey, checkout). A first round fills the caches."""
    rounds = [
        {name: resources(survey, root=root) for name, (survey, root) in runs.items()}
        for _ in range(repeats + 1)
    ]
    return {name: min(each[name] for each in rounds[1:]) for name in runs}
