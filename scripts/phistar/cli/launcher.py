"""Start Snakemake on the workflow that came with this library."""

import json
import os
import sys
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from importlib import import_module
from itertools import pairwise
from pathlib import Path
from types import ModuleType
from typing import Any

from phistar.errors import PhistarError, suggestion
from phistar.workflow.digest import LIBRARY
from phistar.workflow.forking.control import job_server
from phistar.workflow.launch import collect_garbage_seldom, is_dry_run

# A wheel carries the workflow inside the package; a checkout has it two folders up.
ROOT = LIBRARY / "bundle" if (LIBRARY / "bundle").is_dir() else LIBRARY.parents[1]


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
    # The Snakefile reads the command line.
    sys.argv = [
        "phistar",
        *(("--quiet", "rules", "host") if is_dry_run(options) else ("--logger", "phistar")),
        *_default_options(),
        *("--snakefile", str(ROOT / "workflow/Snakefile")),
        *with_bundled_profile(options),
    ]
    if not is_dry_run(options):
        job_server(ROOT / "scripts")  # which imports while Snakemake does
    collect_garbage_seldom()
    with _imported_on_use("pandas"):  # by Slurm's plugin, for a report that few ask for
        from snakemake.cli import main

    try:
        with chdir(Path.cwd()):
            main(sys.argv[1:])
    except SystemExit as end:
        if isinstance(end.code, str):
            raise
        return end.code or 0
    return 0


@contextmanager
def _imported_on_use(name: str) -> Iterator[None]:
    """Within this, `import name` gives a stand-in, which imports the module when it is used."""

    class StandIn(ModuleType):
        def __getattr__(self, attribute: str) -> Any:
            withdraw()
            return getattr(import_module(name), attribute)

    def withdraw() -> None:
        if isinstance(sys.modules.get(name), StandIn):
            del sys.modules[name]

    sys.modules.setdefault(name, StandIn(name))
    try:
        yield
    finally:
        withdraw()


def _default_options() -> Iterator[str]:
    """The default profile as options, since Snakemake announces a profile and parses twice."""
    import yaml

    for key, value in yaml.safe_load((ROOT / "profiles/default/config.yaml").read_bytes()).items():
        yield f"--{key}"
        if value is not True:
            yield from map(str, value if isinstance(value, list) else [value])
    yield "--workflow-profile=none"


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
