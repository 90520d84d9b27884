"""Ending a run on Ctrl-C or SIGTERM."""

import os
import signal
import sys
from contextlib import suppress

from phistar.errors import FAULT_PREFIX
from phistar.workflow.progress import end_progress

STOPPED = "stopped on request; the same command goes on from here"
SECONDS_TO_STOP = 10


def stop_on_request(*, is_local: bool) -> None:
    """Have Ctrl-C and SIGTERM interrupt Snakemake once, and end a local run that then lingers.

    Snakemake's own handler of SIGTERM takes a lock that the interrupted thread may hold, and an
    interrupt can leave others held. A run loses nothing by ending at once, but on a cluster it must
    live to cancel its jobs.
    """

    def stop(*_: object) -> None:
        for each in (signal.SIGINT, signal.SIGTERM):
            signal.signal(each, lambda *_: None)
        if is_local:
            signal.alarm(SECONDS_TO_STOP)
        end_progress(is_explained=True)
        with suppress(OSError):  # unbuffered, since the interrupted thread may be printing
            os.write(sys.stderr.fileno(), f"{FAULT_PREFIX}{STOPPED}\n".encode())
        raise KeyboardInterrupt

    for each in (signal.SIGINT, signal.SIGTERM):
        signal.signal(each, stop)
