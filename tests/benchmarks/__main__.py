"""Every benchmark, or those named: `./run python -m tests.benchmarks [--quick] [NAME ...]`."""

import argparse
import importlib
import os
from pathlib import Path

HELPERS = {"__main__", "commands", "timing"}
NAMES = sorted({path.stem for path in Path(__file__).parent.glob("*.py")} - HELPERS)

parser = argparse.ArgumentParser(prog="python -m tests.benchmarks")
parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(NAMES))
parser.add_argument("--quick", action="store_true", help="small inputs, to see that it runs")
options = parser.parse_args()

# Before NumPy loads, so that neither side of a comparison gets a threaded BLAS.
os.environ["OPENBLAS_NUM_THREADS"] = "1"
for name in options.names or NAMES:
    print(f"## {name}\n", flush=True)
    importlib.import_module(f"tests.benchmarks.{name}").main(options.quick)
