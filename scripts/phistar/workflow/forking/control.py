"""Snakemake's side of the server of jobs: starting it, sending jobs to it, and ending it."""

import atexit
import json
import os
import shlex
import socket
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path

from phistar.workflow.launch import job_variables

_CLIENT = Path(__file__).with_name("client.py")


class JobServer:
    """A running server, which imports phistar from the folder `scripts` if that is a checkout."""

    def __init__(self, scripts: Path) -> None:
        # Only this user can enter the folder, and so reach the socket.
        folder = Path(tempfile.mkdtemp(prefix="phistar-"))
        self._address = str(folder / "jobs")
        with socket.socket(socket.AF_UNIX) as listener:
            try:
                listener.bind(self._address)
            except OSError:
                folder.rmdir()
                raise
            listener.listen(socket.SOMAXCONN)
            module = "phistar.workflow.forking.server"
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", module, str(listener.fileno())],
                stdin=subprocess.PIPE,
                bufsize=0,
                pass_fds=[listener.fileno()],
                env=os.environ | job_variables(scripts),
            )
        atexit.register(self._end)

    @property
    def prefix(self) -> str:
        """Bash that sends `python SCRIPT` here, as a function that is named after the program."""
        python = sys.executable
        client = shlex.join([python, "-IS", str(_CLIENT), self._address])
        forked = f'[[ $# == 1 ]] && exec {client} "$1"; command {python} "$@"'
        return f"set +o posix; function {python} {{ {forked}; }}; "

    def expect(self, scripts: Iterable[Path]) -> None:
        """Have the server import what these scripts do, in their order."""
        assert self._process.stdin
        with suppress(BrokenPipeError):
            self._process.stdin.write(f"{json.dumps(list(map(str, scripts)))}\n".encode())

    def stop(self) -> None:
        """Have the server kill its jobs, and end."""
        self._process.terminate()

    def _end(self) -> None:
        self.stop()
        self._process.communicate()


@cache
def job_server(scripts: Path) -> JobServer | None:
    """This process's server, which the first call starts. None if no socket can be made."""
    with suppress(OSError):
        return JobServer(scripts)
    return None
