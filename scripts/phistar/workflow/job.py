"""A rule script's view of its Snakemake job."""

import atexit
import os
import pickle
import sys
import time
import traceback
import warnings
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from types import TracebackType
from typing import Any

from phistar.errors import (
    FAILURE_PREFIX,
    FAULT_PREFIX,
    PROGRESS_PREFIX,
    FitError,
    Notice,
    PhistarError,
    StepFailedError,
    attempt,
)
from phistar.io.files import outdated_name, replacing
from phistar.results import Origin
from phistar.workflow import locks
from phistar.workflow.failed import can_stand_in, write_stand_ins
from phistar.workflow.launch import SPEAKS_FOR_JOBS, collect_garbage_seldom
from phistar.workflow.reruns import Record, content_hash, folder_of

SECONDS_BETWEEN_REPORTS = 10


class DamagedError(PhistarError):
    """An intermediate result cannot be read."""


class Job:
    """The running Snakemake job's `input`, `output`, `params`, `wildcards` and `threads`.

    Creating it sends warnings and errors to the job's log, and keeps its `notices`. If the script
    then succeeds, the job's `Record` is written at exit. If a fit or a population fails, the cause
    is written in place of each output, and the run goes on; unless the job `is_essential`.
    """

    def __init__(self, *, is_essential: bool = False) -> None:
        snakemake = sys.modules["__main__"].snakemake
        self.input: Any = snakemake.input
        self.output: Any = snakemake.output
        self.params: Any = snakemake.params
        self.wildcards: Any = snakemake.wildcards
        self.threads: int = snakemake.threads
        self.notices: dict[str, str] = {}
        self._rule: str = snakemake.rule
        self._is_essential = is_essential
        self._log = Path(snakemake.log[0])
        self._reported = time.monotonic()
        self._subject = self.wildcards.get("sample") or self.wildcards.get("survey")
        sys.excepthook = self._report_failure
        warnings.showwarning = self._log_warning
        collect_garbage_seldom()
        self._log.write_text("")
        self._on_success: Callable[[], None] = lambda: None
        if marker := self.input.get("recipe"):
            if self._subject:
                locks.join(folder_of(self.output[0]))
            Record.path(self.output[0]).unlink(missing_ok=True)
            hashes = {str(file): content_hash(file) for file in self.input if file != marker}
            self._on_success = partial(self._record, Path(marker).name, hashes)
        atexit.register(self._on_success)

    @property
    def origin(self) -> Origin:
        """The survey, band and cosmology that outputs state, from the rule's `origin` param."""
        return Origin(**self.params.origin)

    @property
    def replicates(self) -> range:
        """This job's replicate numbers, from the rule's `batch` wildcard, `first-last`."""
        first, last = map(int, self.wildcards.batch.split("-"))
        return range(first, last + 1)

    def log(self, message: str) -> None:
        """Append a line to the job's log."""
        with self._log.open("a", encoding="utf-8") as log:
            print(message, file=log)

    def show_progress(self, line: str) -> None:
        """Log and show a line, unless the job began or last did so within the past 10 s."""
        if time.monotonic() - self._reported > SECONDS_BETWEEN_REPORTS:
            self._reported = time.monotonic()
            self._say(PROGRESS_PREFIX, line)

    def _say(self, prefix: str, text: str) -> None:
        """Log a line, for a progress bar to pass on. Without one, or on a full disk, print it."""
        line = prefix + (f"{self._subject}: {text}" if self._subject else text)
        with suppress(OSError):
            self.log(line)
            if SPEAKS_FOR_JOBS in os.environ:
                return
        print(line, file=sys.stderr, flush=True)

    def _record(self, recipe: str, inputs: dict[str, str]) -> None:
        """Write the job's record. If that fails, as on a full disk, the job merely runs again."""
        with suppress(OSError):
            Record.write(recipe, inputs, list(map(str, self.output)))
            for file in map(Path, self.output):
                outdated_name(file).unlink(missing_ok=True)

    def _log_warning(
        self, message: Warning | str, category: type[Warning], *_: Any, **__: Any
    ) -> None:
        self.log(f"{category.__name__}: {message}")
        if isinstance(message, Notice):
            known = self.notices.get(message.name)
            self.notices[message.name] = f"{known}. {message}" if known else str(message)

    def _stood_in_for(self, error: PhistarError) -> bool:
        outputs, is_inherited = list(map(Path, self.output)), isinstance(error, StepFailedError)
        is_population = "populations" in outputs[0].parts[2:3]
        is_spared = isinstance(error, FitError) or (
            is_population and not isinstance(error, DamagedError)
        )
        if self._is_essential or not (
            is_spared and can_stand_in(outputs, is_inherited=is_inherited)
        ):
            return False
        cause = StepFailedError(str(error))
        cause.step = getattr(error, "step", self._rule)
        origin = self.origin if self.params.get("origin") else Origin(self._subject)
        self.log(f"{FAILURE_PREFIX}{cause}")
        write_stand_ins(outputs, cause, origin, save)
        return True

    def _report_failure(
        self, kind: type[BaseException], error: BaseException, trace: TracebackType | None
    ) -> None:
        """Print one line. Only an unforeseen exception also leaves a traceback, in the log."""
        if isinstance(error, PhistarError) and self._stood_in_for(error):
            self._on_success()
            os._exit(0)  # nothing else sets the exit code after an uncaught exception
        atexit.unregister(self._on_success)
        if kind is KeyboardInterrupt:
            return
        is_foreseen = isinstance(error, PhistarError | OSError)
        cause = str(error) if is_foreseen else f"{error!r:.200}; the traceback is in {self._log}"
        self._say(FAULT_PREFIX, cause)
        if not is_foreseen:
            with suppress(OSError):
                self.log("".join(traceback.format_exception(kind, error, trace)))


def load(path: str | Path) -> Any:
    """Unpickle the result that an earlier job saved. If that job failed, so does this."""
    try:
        with Path(path).open("rb") as file:
            result = pickle.load(file)
    except pickle.UnpicklingError, EOFError:
        raise DamagedError(f"{path} is damaged; delete it, and it will be rebuilt") from None
    if isinstance(result, StepFailedError):
        raise result
    return result


def load_unless_failed(path: str | Path) -> Any:
    """As `load`, but None if there is no result."""
    found = attempt(load, path)
    return None if isinstance(found, FitError) else found


def load_by_name(names: Iterable[str], paths: Sequence[str]) -> dict[str, Any]:
    """The results at `paths` by their `names`, less those that failed, unless all did."""
    found = dict(zip(names, map(load_unless_failed, paths), strict=True))
    return {name: each for name, each in found.items() if each is not None} or load(paths[0])


def save(path: str | Path, result: object) -> None:
    """Pickle an intermediate result for later jobs, whole or not at all."""
    with replacing(path) as scratch, scratch.open("wb") as file:
        pickle.dump(result, file, protocol=5)
