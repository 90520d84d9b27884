"""The process that jobs are forked from: `python -m phistar.workflow.forking.server DESCRIPTOR`.

It listens on the socket DESCRIPTOR. Between jobs it imports for the scripts whose paths come on its
standard input, as a line of JSON. It ends when that is closed. SIGTERM ends its jobs too.
"""

import atexit
import gc
import json
import marshal
import os
import runpy
import select
import shutil
import signal
import socket
import sys
import threading
from collections import deque
from contextlib import suppress
from pathlib import Path

from phistar.workflow.forking.preloading import FIRST, Step, steps_for, take


def serve(listener: socket.socket) -> socket.socket:
    """Fork for each client. Only a fork returns, with its client."""
    pending, forks = deque[Step](FIRST), set[int]()

    def stop(*_: object) -> None:
        for fork in forks:
            with suppress(ProcessLookupError):
                os.kill(fork, signal.SIGTERM)
        finish(listener)

    signal.signal(signal.SIGTERM, stop)
    while True:
        ready = select.select([listener.fileno(), 0], [], [], 0 if pending else None)[0]
        if listener.fileno() in ready:
            client = listener.accept()[0]
            gc.freeze()  # or each fork's collector would copy every page of objects
            if not (fork := os.fork()):
                signal.signal(signal.SIGTERM, signal.SIG_DFL)
                listener.close()
                return client
            client.close()
            forks.add(fork)
            forks -= {each for each in forks if os.waitpid(each, os.WNOHANG)[0]}
        elif ready:
            if not (line := sys.stdin.readline()):
                finish(listener)
            pending += steps_for(map(Path, json.loads(line)))
        else:
            take(pending.popleft())


def finish(listener: socket.socket) -> None:
    """Remove the socket, and end after the last job."""
    shutil.rmtree(Path(listener.getsockname()).parent, ignore_errors=True)
    with suppress(ChildProcessError):
        while True:
            os.wait()
    os._exit(0)


def watch(job: int, client: socket.socket) -> None:
    """Give the client the exit code of the process `job`, or kill that if the client ends first."""

    def kill(*_: object) -> None:
        with suppress(ProcessLookupError):
            os.kill(job, signal.SIGKILL)

    def outlive_client() -> None:
        with suppress(OSError):
            client.recv(1)
        kill()

    signal.signal(signal.SIGTERM, kill)
    threading.Thread(target=outlive_client, daemon=True).start()
    code = os.waitstatus_to_exitcode(os.waitpid(job, 0)[1])
    with suppress(OSError):
        client.send(bytes([code if code >= 0 else 128 - code]))
    os._exit(0)


def become_job(client: socket.socket) -> str:
    """Fork again, and take on the client's streams, folder and environment. Returns its script."""
    try:
        streams = socket.recv_fds(client, 1, 3)[1]
        with client.makefile("rb") as request:
            folder, environment, script = marshal.load(request)
    except OSError, EOFError:
        os._exit(1)
    if job := os.fork():
        watch(job, client)
    client.close()
    signal.signal(signal.SIGINT, signal.default_int_handler)
    for place, stream in enumerate(streams):
        os.dup2(stream, place)
        os.close(stream)
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    sys.argv = [script]
    return str(script)


def main() -> None:
    """Serve. In each job, run its script as Python would, but end without unloading modules."""
    code = 1

    @atexit.register  # first, so that it runs last
    def end() -> None:
        with suppress(OSError):
            sys.stdout.flush()
            sys.stderr.flush()
        os._exit(code)

    gc.set_threshold(100_000)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    listener = socket.socket(fileno=int(sys.argv[1]))
    try:
        runpy.run_path(become_job(serve(listener)), run_name="__main__")
        code = 0
    except SystemExit as request:
        code = request.code if isinstance(request.code, int) else int(request.code is not None)
        raise


if __name__ == "__main__":
    main()
