"""The environment in which Snakemake starts each job."""

import atexit
import gc
import os
import re
import shlex
import sys
from collections.abc import Iterable
from pathlib import Path

# Set while a progress bar stands for the jobs, which then write only to their logs.
SPEAKS_FOR_JOBS = "PHISTAR_SHOWS_PROGRESS"


def is_dry_run(options: Iterable[str]) -> bool:
    """Whether Snakemake's options ask only what would run."""
    return any(re.fullmatch(r"--dry-?run|-[pqFfk]*n[pqFfk]*", option) for option in options)


def literal(text: str) -> str:
    """Text with its braces doubled, which Snakemake's formatting then leaves as it was."""
    return text.replace("{", "{{").replace("}", "}}")


def job_variables(scripts: Path) -> dict[str, str]:
    """The environment variables of every job.

    They put the library in `scripts`, if that is a checkout, ahead of an installed copy. They also
    leave parallelism to Snakemake: a threaded BLAS would use more cores than the job was given, and
    its rounding would depend on their number.
    """
    variables = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
    if (scripts / "phistar").is_dir():
        variables["PYTHONPATH"] = str(scripts)
    return variables


def job_prefix(scripts: Path) -> str:
    """The shell commands that open every job, and set its `job_variables`."""
    exports = (f"{name}={shlex.quote(value)}" for name, value in job_variables(scripts).items())
    return f"set -euo pipefail; export {' '.join(exports)}; "


def is_own_command() -> bool:
    """Whether the `phistar` command started Snakemake, and so has the last word."""
    return sys.argv[0] == "phistar"


def collect_garbage_seldom() -> None:
    """Large libraries make many lasting objects, and searching those takes much of a small job."""
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)


def allow_spaces_in_python_path() -> None:
    """Find Python through PATH if its path needs quoting, since Snakemake leaves it unquoted."""
    python = Path(sys.executable)
    if shlex.quote(str(python)) != str(python):
        os.environ["PATH"] = f"{python.parent}{os.pathsep}{os.environ.get('PATH', '')}"
        sys.executable = python.name
