"""What phistar uses of Snakemake and Numba that they do not promise to keep.

pyproject.toml bounds both. Run these before raising a bound.
"""

import subprocess
import sys
from pathlib import Path

import numba
import numpy as np
import pytest

from helpers import ROOT
from phistar.clustering.counting.vectors import BARE

SNAKEFILE = """
import sys
sys.path.insert(0, {scripts!r})
from phistar.workflow.launch import allow_spaces_in_python_path
allow_spaces_in_python_path()

onstart:
    assert workflow.scheduler.job_rate_limiter is not None
    workflow.scheduler.job_rate_limiter = None

rule touch:
    output: "done"
    script: "touch.py"
"""
SERVED = """
from phistar.workflow.forking.control import job_server
from phistar.workflow.launch import literal
shell.prefix(literal(job_server(Path({scripts!r})).prefix))
"""


def test_snakemake_runs_without_its_rate_limiter_and_from_a_path_with_a_space(tmp_path):
    (tmp_path / "my env").symlink_to(sys.prefix)
    python = tmp_path / "my env/bin" / Path(sys.executable).name
    (tmp_path / "Snakefile").write_text(SNAKEFILE.format(scripts=str(ROOT / "scripts")))
    (tmp_path / "touch.py").write_text("import sys\nopen('done', 'w').write(sys.executable)\n")
    subprocess.run([python, "-m", "snakemake", "--cores", "1"], cwd=tmp_path, check=True)
    assert "my env" in (tmp_path / "done").read_text()


def test_snakemake_runs_a_script_by_the_command_that_the_server_of_jobs_takes_over(tmp_path):
    served = SNAKEFILE.replace("onstart:", f"{SERVED}\nonstart:")
    (tmp_path / "Snakefile").write_text(served.format(scripts=str(ROOT / "scripts")))
    marked = "import sys\nopen('done', 'w').write(' '.join(sys.orig_argv))\n"
    (tmp_path / "touch.py").write_text(marked)
    subprocess.run([sys.executable, "-m", "snakemake", "--cores", "1"], cwd=tmp_path, check=True)
    assert "forking.server" in (tmp_path / "done").read_text()


def test_numba_compiles_the_counters_inner_loops_without_reference_counts():
    """That is worth an eighth of the counter's time. Such a function cannot allocate."""
    with pytest.raises(Exception, match="NRT"):
        numba.njit("float64(int64)", **BARE)(lambda size: np.empty(size).sum())
