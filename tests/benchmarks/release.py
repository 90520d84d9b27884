"""The default bivariate and clustering analyses beside release 0.1.0, on simulated surveys."""

import os
import subprocess
import tempfile
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from unittest import mock

from tests.benchmarks.interfaces import (
    ANALYSES,
    INTERFACES,
    ROOT,
    SURVEY,
    resources,
    write_catalogue,
)
from tests.benchmarks.timing import print_table

RELEASE = "db06472"


@contextmanager
def released_checkout():
    with tempfile.TemporaryDirectory() as folder:
        archive = subprocess.run(
            ["git", "archive", RELEASE], cwd=ROOT, capture_output=True, check=True
        )
        subprocess.run(["tar", "-x", "-C", folder], input=archive.stdout, check=True)
        yield folder


def run_in(root, survey, arguments=INTERFACES["phistar run"]):
    library = str(Path(root, "scripts"))
    with mock.patch.dict(os.environ, PYTHONPATH=library, PYTHONDONTWRITEBYTECODE=""):
        return resources(arguments, survey)


def best_of(runs, repeats):
    """Seconds and megabytes of each (survey, checkout). A first round fills the caches."""
    rounds = [
        {name: run_in(root, survey) for name, (survey, root) in runs.items()}
        for _ in range(repeats + 1)
    ]
    return {name: min(each[name] for each in rounds[1:]) for name in runs}


def rows(quick):
    with released_checkout() as release, ProcessPoolExecutor(1) as pool:

        def survey(ra, dec, **analyses):
            path = Path(release, f"{ra}.fits")
            keys = SURVEY | {
                "catalogue": str(path),
                "footprint": {"boxes": [{"ra": [0, ra], "dec": dec}]},
            }
            return keys | {"analyses": analyses}, pool.submit(write_catalogue, path, keys).result()

        def row(name, count, old, new):
            return name, count, old[0], new[0], old[0] / new[0], round(old[1]), round(new[1])

        keys, count = survey(30, [0, 14], bivariate=ANALYSES["bivariate"])
        found = best_of({root: (keys, root) for root in (release, ROOT)}, 1 if quick else 3)
        yield row("bivariate", count, *found.values())
        keys, count = survey(8, [0, 8], clustering={})
        for root in (release, ROOT):  # to compile the kernels
            run_in(root, keys)
        if quick:
            return
        for ra, dec in (75, [0, 29]), (360, [-15, 59]):
            keys, count = survey(ra, dec, clustering={})
            yield row("clustering", count, run_in(release, keys), run_in(ROOT, keys))


def main(quick):
    header = ["Analysis", "Galaxies", "0.1.0 (s)", "Now (s)", "Ratio", "0.1.0 (MB)", "Now (MB)"]
    print_table(header, rows(quick))
