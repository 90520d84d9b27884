"""The causes that failed jobs left in their logs."""

from collections.abc import Iterable
from pathlib import Path

from phistar.errors import FAULT_PREFIX


def failures_since(start: float, folders: Iterable[Path]) -> list[str]:
    """Each distinct cause of failure in the logs under `folders` that changed since `start`.

    `start` is in seconds since the Unix epoch.
    """
    found = sorted(log for folder in folders for log in folder.rglob("*.log"))
    logs = (log for log in found if log.stat().st_mtime >= start)
    lines = (line for log in logs for line in log.read_text(encoding="utf-8").splitlines())
    causes = (line.removeprefix(FAULT_PREFIX) for line in lines if line.startswith(FAULT_PREFIX))
    return list(dict.fromkeys(causes))
