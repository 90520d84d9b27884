"""The environment in which Snakemake starts each job."""

import atexit
import gc
import os
import re
import shlex
import sys
from collections.abc import Iterable
from pathlib import Path


def is_dry_run(options: Iterable[str]) -> bool:
    """Whether Snakemake's options ask only what would run."""
    return any(re.fullmatch(r"--dry-?run|-[pqFfk]*n[pqFfk]*", option) for option in options)


def literal(text: str) -> str:
    """Text with its braces doubled, which Snakemake's formatting then leaves as it was."""
    return text.replace("{", "{{").replace("}", "}}")


def job_prefix(scripts: Path) -> str:
    """Shell commands that open every job.

    They put a checkout's library ahead of an installed copy, and leave parallelism to Snakemake:
    a threaded BLAS would take more than the job's share, and round by the number of cores.
    """
    variables = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
    if (scripts / "phistar").is_dir():
        variables["PYTHONPATH"] = str(scripts)
    exports = " ".join(f"{name}={shlex.quote(value)}" for name, value in variables.items())
    return f"set -euo pipefail; export {exports}; "


def skip_final_collection() -> None:
    """Collecting the objects of large libraries at exit takes a quarter of a small job's time."""
    atexit.register(gc.freeze)


def allow_spaces_in_python_path() -> None:
    """Snakemake starts a script with the interpreter's path unquoted, so find it by PATH."""
    python = Path(sys.executable)
    if shlex.quote(str(python)) != str(python):
        os.environ["PATH"] = f"{python.parent}{os.pathsep}{os.environ.get('PATH', '')}"
        sys.executable = python.name
