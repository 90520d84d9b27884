"""Running Snakemake and the phistar command as a user does."""

import json
import os
import re
import subprocess
import sys

from helpers import ROOT
from phistar.io.summary import read_summary
from phistar.results import leaves

# The options that run the small survey of tests/workflow, in a folder that holds its files.
FIELD = "--configfile", "config.yaml"


def execute(folder, *command, check=True, **variables):
    """Run a command in a folder. `variables` join its environment."""
    finished = subprocess.run(
        list(map(str, command)),
        cwd=folder,
        env=os.environ | {name: str(value) for name, value in variables.items()},
        capture_output=True,
        text=True,
    )
    assert not (check and finished.returncode), finished.stderr[-4000:]
    return finished


def snakemake_command(*options, root=ROOT):
    return [sys.executable, "-m", "snakemake", "-s", root / "Snakefile", "--cores=2", *options]


def snakemake(folder, *options, root=ROOT, **keywords):
    return execute(folder, *snakemake_command(*options, root=root), **keywords)


def phistar(folder, *arguments, **keywords):
    command = sys.executable, "-m", "phistar", *arguments
    return execute(folder, *command, PYTHONPATH=ROOT / "scripts", **keywords)


def jobs_run(finished):
    """How many jobs of each rule ran, or would in a dry run, apart from the target's own."""
    table = (finished.stdout + finished.stderr).partition("Job stats:")[2].partition("\ntotal")[0]
    counts = re.findall(r"(?m)^(\w+) +(\d+)$", table)
    return {rule: int(count) for rule, count in counts if rule not in ("all", "observed")}


def summary_of(folder, survey):
    """Each measurement of a built survey, by its dotted path."""
    return dict(leaves(read_summary(folder / "results" / survey / "summary.json")))


def provenance_of(folder, survey):
    return json.loads((folder / "results" / survey / "provenance.json").read_bytes())


def result_files(folder, survey):
    """The bytes of every table and summary of a built survey."""
    results = folder / "results" / survey
    paths = [*results.rglob("*.ecsv"), *results.rglob("*summary.json")]
    return {str(path.relative_to(results)): path.read_bytes() for path in paths}
