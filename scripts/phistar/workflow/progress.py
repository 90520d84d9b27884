"""A run's progress, from Snakemake's log records: one bar in a terminal, and else plain lines."""

import logging
import os
import sys
import threading
from contextlib import suppress
from pathlib import Path
from typing import Any

from phistar.errors import PROGRESS_PREFIX
from phistar.workflow.launch import SPEAKS_FOR_JOBS
from phistar.workflow.steps import in_words

_BAR = "{percentage:3.0f}% |{bar:16}| {elapsed} {desc}"


class Progress:
    """Shows the jobs that run. Snakemake's errors wait for `end`, in case a job names the cause."""

    def __init__(self) -> None:
        self._running: dict[int, tuple[str, list[str]]] = {}
        self._details: dict[str, str] = {}
        self._errors: list[str] = []
        self._started, self._total = 0, 0
        self._is_explained = False
        self._bar: Any = None
        self._turn, self._ended = threading.RLock(), threading.Event()
        os.environ[SPEAKS_FOR_JOBS] = "1"
        _shown.append(self)
        threading.Thread(target=self._tick, daemon=True).start()

    def show(self, record: logging.LogRecord, text: str) -> None:
        """Take in one of Snakemake's records, which it would have printed as `text`."""
        fields = vars(record)
        with self._turn:
            match fields.get("event"):
                case "run_info" if "stats" in fields:
                    self._begin(fields["stats"]["total"])
                case "job_info":
                    self._start(fields)
                case "job_finished":
                    self._running.pop(fields["job_id"], None)
                case "progress" if self._bar is not None:
                    self._bar.n, self._bar.total = fields["done"], fields["total"]
                case _ if record.levelno >= logging.ERROR:
                    self._running.pop(fields.get("jobid", -1), None)
                    self._errors.append(text)
                case _ if record.levelno == logging.WARNING or text.startswith("Creating conda"):
                    self._say(text)
            self._redraw()

    def end(self, *, is_explained: bool) -> None:
        """Take down the bar. If the run's end `is_explained`, Snakemake's errors are dropped."""
        with self._turn:
            self._ended.set()
            self._is_explained |= is_explained
            if self._bar is not None:
                self._bar.close()
                self._bar = None

    def close(self) -> None:
        """End, with any errors that nothing has explained."""
        self.end(is_explained=False)
        errors, self._errors = self._errors, []
        for error in () if self._is_explained else errors:
            self._say(error)

    def _begin(self, total: int) -> None:
        self._total = total
        if sys.stderr.isatty() and os.environ.get("TERM") != "dumb" and not self._ended.is_set():
            from tqdm import tqdm

            self._bar = tqdm(total=total, bar_format=_BAR, leave=False, dynamic_ncols=True)

    def _start(self, job: dict[str, Any]) -> None:
        self._started += 1
        if not job["output"]:  # a target, such as `all`
            return
        step = in_words(job["rule_name"], job["wildcards"])
        self._running[job["jobid"]] = step, job["log"]
        if self._bar is None and not self._ended.is_set():
            self._say(f"[{min(self._started, self._total)}/{self._total}] {step}")

    def _tick(self) -> None:
        """Keep the clock going, and pass on what long jobs last logged of their progress."""
        while not self._ended.wait(1):
            with self._turn:
                for step, logs in self._running.values():
                    if (detail := _last_progress(logs)) != self._details.get(logs[0], ""):
                        self._details[logs[0]] = detail
                        if detail and self._bar is None:
                            self._say(f"{step}: {detail}")
                self._redraw()

    def _redraw(self) -> None:
        if self._bar is not None and self._running:
            step, logs = next(iter(self._running.values()))
            self._bar.set_description_str(
                ": ".join(filter(None, [step, self._details.get(logs[0])]))
            )

    def _say(self, line: str) -> None:
        with suppress(OSError):  # a run outlives a closed pipe
            if self._bar is None:
                print(line, file=sys.stderr, flush=True)
            else:
                self._bar.write(line, file=sys.stderr)


_shown: list[Progress] = []


def end_progress(*, is_explained: bool = False) -> None:
    """Take down any bar, so that a run's last lines can be printed. See `Progress.end`."""
    for progress in _shown:
        progress.end(is_explained=is_explained)


def _last_progress(logs: list[str]) -> str:
    with suppress(OSError, IndexError):
        last = Path(logs[0]).read_text(encoding="utf-8", errors="replace").splitlines()[-1]
        if last.startswith(PROGRESS_PREFIX):
            return last.removeprefix(PROGRESS_PREFIX).split(": ", 1)[-1]  # less the survey's name
    return ""
