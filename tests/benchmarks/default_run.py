"""The default run from nothing beside release 0.1.0, and the share of it that is overhead."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.benchmarks.commands import ROOT, released_checkout
from tests.benchmarks.timing import print_table

# Snakemake, whose jobs and their server time their imports.
TIMING_IMPORTS = """
import os
from snakemake.cli import main
os.environ["PYTHONPROFILEIMPORTTIME"] = "1"
main()
"""
# Opens each rule's script, so that its job ends by printing its own CPU time.
TIMING_JOB = """
import atexit, os, time
atexit.register(lambda: os.write(2, f"job time: {time.process_time()}\\n".encode()))
"""


def build(root, *targets):
    """Jobs, wall seconds, CPU seconds, and those that go to anything but the jobs' own work."""
    snakefile = Path(root, "Snakefile")
    command = [sys.executable, "-c", TIMING_IMPORTS, "-s", snakefile, "--cores", "2", *targets]
    with tempfile.TemporaryDirectory() as folder:
        variables = {"PHISTAR_DATA": folder, "PYTHONDONTWRITEBYTECODE": ""}
        options = {"cwd": folder, "env": os.environ | variables, "text": True, "check": True}
        before, start = os.times(), time.perf_counter()
        terminal = subprocess.run(command, capture_output=True, **options).stderr
        wall, after = time.perf_counter() - start, os.times()
    cpu = sum(after[2:4]) - sum(before[2:4])
    jobs = list(map(float, re.findall(r"job time: (\S+)", terminal)))
    # The server's imports are in both terms, so this is an upper bound.
    imports = sum(map(int, re.findall(r"import time: +(\d+)", terminal))) / 1e6
    return len(jobs), wall, cpu, cpu - sum(jobs) + imports


def instrument(root):
    for script in Path(root).glob("scripts/**/*.py"):
        if "\njob = Job(" in (text := script.read_text()):
            script.write_text(TIMING_JOB + text)


def rows(targets):
    with released_checkout() as release, tempfile.TemporaryDirectory() as now:
        for name in ("config", "envs", "profiles", "scripts", "workflow"):
            shutil.copytree(ROOT / name, Path(now, name))
        shutil.copy(ROOT / "Snakefile", now)
        instrument(release), instrument(now)
        build(release, *targets)  # to fill the caches
        old = build(release, *targets)
        build(now, *targets)
        own = build(now, *targets)
        for survey in Path(release).glob("config/surveys/*_sim.yaml"):
            shutil.copy(survey, Path(now, "config/surveys"))
        found = {("0.1.0", "0.1.0's"): old, ("Now", "0.1.0's"): build(now, *targets)}
        for names, (jobs, wall, cpu, overhead) in (found | {("Now", "Today's"): own}).items():
            yield *names, jobs, wall, old[1] / wall, cpu, f"{overhead / cpu:.0%}"


def main(quick):
    header = ["Code", "Survey files", "Jobs", "Wall s", "Ratio", "CPU s", "Overhead"]
    print_table(header, rows(["hrs_sim"] * quick))
