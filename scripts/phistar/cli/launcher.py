"""Start Snakemake on the workflow that came with this library."""

import json
import re
import signal
import subprocess
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from phistar.errors import FAULT_PREFIX, PhistarError, suggestion
from phistar.workflow.digest import LIBRARY

# A wheel carries the workflow inside the package; a checkout has it two folders up.
ROOT = LIBRARY / "bundle" if (LIBRARY / "bundle").is_dir() else LIBRARY.parents[1]
_CHATTER = re.compile(
    r"Using (workflow specific|shell)|Config file|Assuming unrestricted|Rules claiming"
    r"|Conda environments: ignored|Select jobs|Execute \d+ jobs|\[\w{3} \w{3} [\d :]+\]$"
)
_STOPPING = re.compile("Terminating processes on user request|Will exit after finishing")
STOPPED = "stopped on request; the same command goes on from here"


def find_survey(survey: str) -> Path:
    """A survey file, or else the bundled survey of that name."""
    bundled = {path.stem: path for path in (ROOT / "config/surveys").glob("*.yaml")}
    if Path(survey).is_file():
        return Path(survey).resolve()
    if survey in bundled:
        return bundled[survey]
    known = [*map(str, Path(survey).parent.glob("*.y*ml")), *bundled]
    raise PhistarError(f"there is no survey file {survey}. {suggestion(survey, known)}")


def snakemake(survey_file: Path, options: list[str], **config: Any) -> int:
    """Run the workflow on one survey, in the current folder. Returns its exit code."""
    stated = {"survey_file": str(survey_file), **config}
    ours = [f"{key}={json.dumps(value, ensure_ascii=False)}" for key, value in stated.items()]
    # Snakemake keeps only the last --config, so ours join the user's.
    flag = next((n for n, option in enumerate(options) if option in ("--config", "-C")), None)
    if flag is None:
        options = [*options, "--config", *ours]
    else:
        options = [*options[: flag + 1], *ours, *options[flag + 1 :]]
    command = [
        *(sys.executable, "-m", "snakemake"),
        *("--quiet", "rules", "host"),
        *("--snakefile", str(ROOT / "workflow/Snakefile")),
        *("--workflow-profile", str(ROOT / "profiles/default")),
        *options,
    ]
    # Snakemake hangs, holding its lock, if its stderr loses its reader. So outlive it: Ctrl-C
    # reaches it directly, and SIGTERM, whose handler there can deadlock, is passed on as Ctrl-C.
    with (
        _handling(signal.SIGINT, lambda: None),
        subprocess.Popen(command, stderr=subprocess.PIPE, text=True, errors="replace") as process,
        _handling(signal.SIGTERM, lambda: process.send_signal(signal.SIGINT)),
    ):
        assert process.stderr is not None
        for line in _worth_showing(process.stderr):
            with suppress(OSError):
                print(line, end="", file=sys.stderr, flush=True)
    return process.returncode


@contextmanager
def _handling(number: signal.Signals, action: Callable[[], None]) -> Iterator[None]:
    before = signal.signal(number, lambda *_: action())
    try:
        yield
    finally:
        signal.signal(number, before)


def _worth_showing(lines: Iterable[str]) -> Iterator[str]:
    """Progress, until a job names its cause; Snakemake's account of the failure adds nothing."""
    causes: set[str] = set()
    for line in lines:
        line = f"{FAULT_PREFIX}{STOPPED}\n" if _STOPPING.match(line) else line
        if line.startswith(FAULT_PREFIX):
            if line not in causes:
                yield line
            causes.add(line)
        elif not causes and not _CHATTER.match(line):
            yield line
