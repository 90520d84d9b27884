"""Ending a run on Ctrl-C or SIGTERM."""

import os
import signal
import sys
from contextlib import suppress

from phistar.errors import FAULT_PREFIX
from phistar.workflow.forking.control import JobServer
from phistar.workflow.progress import end_progress

STOPPED = "stopped on request; the same command goes on from here"
SECONDS_TO_STOP = 10


def stop_on_request(server: JobServer | None, *, is_local: bool) -> None:
    """Have Ctrl-C and SIGTERM stop the `server`'s jobs, interrupt Snakemake once, and end the run.

    Snakemake's own handler of SIGTERM takes a lock that the interrupted thread may hold, and an
    interrupt can leave others held. So a local run that lingers is ended, which loses nothing. On a
    cluster it must live to cancel its jobs.
    """

    def stop(*_: object) -> None:
        for each in (signal.SIGINT, signal.SIGTERM):
            signal.signal(each, lambda *_: None)
        if is_local:
            signal.alarm(SECONDS_TO_STOP)
        if server:
            server.stop()
        end_progress(is_explained=True)
        with suppress(OSError):  # unbuffered, since the interrupted thread may be printing
            os.write(sys.stderr.fileno(), f"{FAULT_PREFIX}{STOPPED}\n".encode())
        raise KeyboardInterrupt

    for each in (signal.SIGINT, signal.SIGTERM):
        signal.signal(each, stop)
