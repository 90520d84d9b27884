"""The default run from nothing, and the share of it that Snakemake and imports take."""

import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.benchmarks.timing import print_table

ROOT = Path(__file__).resolve().parents[2]
# Snakemake, which has its jobs time their imports, and ends by printing its own CPU time.
INSTRUMENTED = """
import atexit, os, sys, time
from snakemake.cli import main
os.environ["PYTHONPROFILEIMPORTTIME"] = "1"
atexit.register(lambda: print("scheduler:", time.process_time(), file=sys.stderr))
main()
"""


def main(quick):
    command = [sys.executable, "-c", INSTRUMENTED, "-s", ROOT / "Snakefile", "--cores", "2"]
    with tempfile.TemporaryDirectory() as folder:
        before, start = os.times(), time.perf_counter()
        terminal = subprocess.run(
            command + ["hrs_sim"] * quick,
            cwd=folder,
            env=os.environ | {"PHISTAR_DATA": folder},
            capture_output=True,
            text=True,
            check=True,
        ).stderr
        wall, after = time.perf_counter() - start, os.times()
    cpu = sum(after[2:4]) - sum(before[2:4])
    imports = sum(map(int, re.findall(r"import time: +(\d+)", terminal))) / 1e6
    scheduler = float(re.findall(r"scheduler: (\S+)", terminal)[-1])
    jobs = terminal.count("Finished jobid")
    header = ["Jobs", "Wall s", "CPU s", "Snakemake CPU s", "Imports s", "Their fraction"]
    print_table(
        header, [[jobs, wall, cpu, scheduler, imports, f"{(scheduler + imports) / cpu:.0%}"]]
    )
