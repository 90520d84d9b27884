"""The causes that failed jobs left in their logs."""

from pathlib import Path

from phistar.errors import FAULT_PREFIX


def failures_since(start: float, results: Path) -> list[str]:
    """Each distinct cause logged after `start`, in seconds since the epoch."""
    logs = (log for log in sorted(results.rglob("*.log")) if log.stat().st_mtime >= start)
    lines = (line for log in logs for line in log.read_text(encoding="utf-8").splitlines())
    causes = (line.removeprefix(FAULT_PREFIX) for line in lines if line.startswith(FAULT_PREFIX))
    return list(dict.fromkeys(causes))
