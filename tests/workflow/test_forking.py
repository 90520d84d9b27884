"""A job that is forked from the server behaves as `python SCRIPT` does."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from helpers import ROOT
from phistar.workflow.forking.control import JobServer


@pytest.fixture(scope="module")
def server():
    return JobServer(ROOT / "scripts")


def start(prefix, folder, program):
    (folder / "job.py").write_text(program)
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    command = f"export MARK='a b'; {prefix} {sys.executable} job.py"
    return subprocess.Popen(["bash", "-c", command], cwd=folder, **options)


def outcome(prefix, folder, program):
    with start(prefix, folder, program) as job:
        printed, complaint = job.communicate()
    return job.returncode, printed, complaint.splitlines()[-1:]


@pytest.mark.parametrize(
    "program",
    [
        "import os; print(os.getcwd(), os.environ['MARK'], __name__)",
        "import atexit; atexit.register(print, 'last'); print('first', end='')",
        "raise ValueError('a cause')",
        "import sys; sys.excepthook = lambda *_: print('hooked'); 1 / 0",
        "import os; os._exit(7)",
        "import sys; sys.exit(0)",
        "import sys; sys.exit(4)",
        "import subprocess; print(subprocess.run(['false']).returncode)",
    ],
)
def test_streams_surroundings_and_exit_codes_are_pythons(server, tmp_path, program):
    assert outcome(server.prefix, tmp_path, program) == outcome("", tmp_path, program)


def test_a_job_has_the_libraries_but_nothing_of_an_earlier_job(server, tmp_path):
    program = "import sys; print('numpy' in sys.modules, hasattr(sys, 'mark')); sys.mark = 1"
    while (printed := outcome(server.prefix, tmp_path, program)[1]) == "False False\n":
        time.sleep(0.05)
    assert printed == outcome(server.prefix, tmp_path, program)[1] == "True False\n"


def test_a_killed_job_fails_and_a_killed_client_takes_its_job_along(server, tmp_path):
    assert outcome(server.prefix, tmp_path, "import os; os.kill(os.getpid(), 9)")[0] == 137
    program = "import time; print(flush=True); time.sleep(60)"
    with start(server.prefix, tmp_path, program) as client:
        client.stdout.readline()
        client.kill()
        client.communicate(timeout=20)  # the pipes close only when the job has ended


def test_a_stopped_server_takes_its_jobs_along(tmp_path):
    server = JobServer(ROOT / "scripts")
    with start(server.prefix, tmp_path, "import time; print(flush=True); time.sleep(60)") as client:
        client.stdout.readline()
        server.stop()
        client.communicate(timeout=20)
    assert client.returncode


def test_jobs_run_without_a_server_that_has_died(tmp_path):
    server = JobServer(ROOT / "scripts")
    server._process.send_signal(signal.SIGKILL)
    server._process.wait()
    assert outcome(server.prefix, tmp_path, "print(1)") == (0, "1\n", [])


@pytest.mark.skipif(not Path("/proc/self/task").exists(), reason="counts threads as Linux does")
def test_the_server_loads_all_without_a_failure_or_a_thread():
    """A fork would inherit the locks that another thread holds."""
    program = """if True:
        import importlib, os, pathlib
        from phistar.workflow.forking.preloading import FIRST, steps_for
        scripts = set(pathlib.Path().glob("*/*.py")) - set(pathlib.Path().glob("*/_*.py"))
        for step in (*FIRST, *steps_for(scripts)):
            importlib.import_module(step) if isinstance(step, str) else step()
        assert len(os.listdir("/proc/self/task")) == 1
    """
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    command = sys.executable, "-c", program
    subprocess.run(command, cwd=ROOT / "scripts", env=environment, check=True)
