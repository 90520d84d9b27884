"""Start Snakemake on the workflow that came with this library."""

import json
import os
import re
import signal
import subprocess
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import pairwise
from pathlib import Path
from typing import Any

from phistar.errors import (
    FAILURE_PREFIX,
    FAULT_PREFIX,
    NOTICE_PREFIX,
    REQUESTED_FIT_FAILED,
    PhistarError,
    suggestion,
)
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
    """The path of the survey file `survey`, or else of the bundled survey of that name."""
    bundled = {path.stem: path for path in (ROOT / "config/surveys").glob("*.yaml")}
    if Path(survey).is_file():
        return Path(survey).resolve()
    if survey in bundled:
        return bundled[survey]
    known = [*map(str, Path(survey).parent.glob("*.y*ml")), *bundled]
    raise PhistarError(f"there is no survey file {survey}. {suggestion(survey, known)}")


def snakemake(survey_file: Path, options: list[str], **config: Any) -> int:
    """Run the workflow on one survey, in the current folder, and return its exit code.

    `options` are Snakemake's command-line arguments; `config` overrides config/config.yaml.
    """
    stated = {"survey_file": str(survey_file), **config}
    # Snakemake strips the quotation marks from the ends of a value; spaces shield them.
    ours = [f"{key}= {json.dumps(value, ensure_ascii=False)} " for key, value in stated.items()]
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
        *with_bundled_profile(options),
    ]
    # Snakemake hangs, holding its lock, if its stderr loses its reader. So it keeps the reading
    # end open itself, in case this process is killed. Otherwise outlive it: Ctrl-C reaches it
    # directly, and SIGTERM, whose handler there can deadlock, is passed on as Ctrl-C.
    reading, writing = os.pipe()
    with (
        _handling(signal.SIGINT, lambda: None),
        subprocess.Popen(command, stderr=writing, pass_fds=[reading]) as process,
        _handling(signal.SIGTERM, lambda: process.send_signal(signal.SIGINT)),
        os.fdopen(reading, errors="replace") as messages,
    ):
        os.close(writing)
        for line in _worth_showing(messages):
            with suppress(OSError):
                print(line, end="", file=sys.stderr, flush=True)
    # Such a run has made all its files, and the commands judge those for themselves.
    return 0 if process.returncode == REQUESTED_FIT_FAILED else process.returncode


def with_bundled_profile(options: list[str]) -> list[str]:
    """Point `--profile NAME` in `options` to phistar's own profile, unless the user has one."""
    own_folders = Path(), Path(os.environ.get("XDG_CONFIG_HOME") or "~/.config", "snakemake")
    searched = [*(folder.expanduser() for folder in own_folders), Path("/etc/xdg/snakemake")]
    parted = [
        part
        for option in options
        for part in (option.split("=", 1) if option.startswith("--profile=") else [option])
    ]
    for place, (flag, name) in enumerate(pairwise(parted.copy()), 1):
        if flag == "--profile" and not any((folder / name).exists() for folder in searched):
            bundled = ROOT / "profiles" / name.removeprefix("profiles/")
            parted[place] = str(bundled) if bundled.is_dir() else name
    return parted


@contextmanager
def _handling(number: signal.Signals, action: Callable[[], None]) -> Iterator[None]:
    before = signal.signal(number, lambda *_: action())
    try:
        yield
    finally:
        signal.signal(number, before)


def _worth_showing(lines: Iterable[str]) -> Iterator[str]:
    """Progress, until a job names its cause; Snakemake's account of the failure adds nothing.

    Notices and failed fits are left to the command, which prints them even if nothing was done.
    """
    causes: set[str] = set()
    for line in lines:
        line = f"{FAULT_PREFIX}{STOPPED}\n" if _STOPPING.match(line) else line
        if line.startswith(FAULT_PREFIX):
            if line not in causes:
                yield line
            causes.add(line)
        elif not (
            causes or _CHATTER.match(line) or line.startswith((NOTICE_PREFIX, FAILURE_PREFIX))
        ):
            yield line
