"""What `phistar run` shows as it works."""

import fcntl
import logging
import os
import pty
import re
import struct
import subprocess
import sys
import termios
import time
from contextlib import suppress

import pytest

from driving import phistar
from helpers import ROOT
from phistar.errors import PROGRESS_PREFIX
from phistar.workflow.launch import SPEAKS_FOR_JOBS
from phistar.workflow.progress import Progress
from phistar.workflow.steps import STEPS, in_words


def test_every_rule_has_its_words():
    rules = "".join(path.read_text() for path in ROOT.glob("workflow/rules/*.smk"))
    assert set(re.findall(r"(?m)^rule (\w+):", rules)) == set(STEPS)
    assert in_words("jswml_scan", {"sample": "gama/populations/red"}).startswith("gama, red: ")


def test_a_log_file_gets_plain_lines(field):
    (field / "small.yaml").write_text("catalogue: galaxies.csv\n")
    lines = phistar(field, "run", "small.yaml").stderr.splitlines()
    assert re.fullmatch(r"\[1/\d\] small: selecting the sample", lines[0])
    assert all(re.fullmatch(r"\[\d/\d\] [a-z: ]+", line) for line in lines)


def test_a_terminal_gets_one_bar_that_then_makes_way(field):
    (field / "small.yaml").write_text("catalogue: galaxies.csv\n")
    screen, terminal = pty.openpty()
    fcntl.ioctl(terminal, termios.TIOCSWINSZ, struct.pack("4H", 24, 80, 0, 0))
    command = sys.executable, "-m", "phistar", "run", "small.yaml"
    options = {"stdout": terminal, "stderr": terminal, "env": os.environ | {"TERM": "xterm"}}
    shown = b""
    with subprocess.Popen(command, cwd=field, **options), suppress(OSError):
        os.close(terminal)
        while more := os.read(screen, 4096):
            shown += more
    os.close(screen)
    first_line, _, _ = shown.decode().partition("\r\n")
    assert re.search(r"% \|.{16}\| \d\d:\d\d small: selecting the sample", first_line)
    assert "%" not in first_line.rpartition("\r")[2]
    assert shown.endswith(b"The report is results/small/report.html\r\n")


@pytest.fixture
def progress(monkeypatch):
    monkeypatch.setenv(SPEAKS_FOR_JOBS, "")
    shown = Progress()
    yield shown
    shown.close()


def tell(progress, text="", level=logging.INFO, **fields):
    progress.show(logging.makeLogRecord({"levelno": level, **fields}), text)


def test_a_long_job_shows_how_far_it_is(progress, tmp_path, capsys):
    (log := tmp_path / "counts.log").write_text(f"{PROGRESS_PREFIX}deep: RR 40%\n")
    job = {"jobid": 1, "output": ["counts"], "log": [str(log)], "wildcards": {"sample": "deep"}}
    tell(progress, event="run_info", stats={"total": 3})
    tell(progress, event="job_info", rule_name="clustering_counts", **job)
    shown, deadline = "", time.monotonic() + 20
    while "RR" not in shown and time.monotonic() < deadline:
        time.sleep(0.05)
        shown += capsys.readouterr().err
    assert shown.splitlines() == ["[1/3] deep: counting pairs", "deep: counting pairs: RR 40%"]


@pytest.mark.parametrize("is_explained", [True, False])
def test_snakemakes_error_shows_unless_a_job_named_the_cause(progress, capsys, is_explained):
    tell(progress, "died with SIGKILL", logging.ERROR)
    progress.end(is_explained=is_explained)
    progress.close()
    assert capsys.readouterr().err == ("" if is_explained else "died with SIGKILL\n")
