"""Which jobs must run again, decided from content alone.

A job's recipe is a digest of its code, its params, the names of its files and the libraries'
versions. A job that succeeds leaves a record among the results, of its recipe and of the SHA-256 of
each of its files. It is up to date for as long as these hold.

Snakemake goes by modification times, so the verdict is put in its terms: each job has a marker
named after its recipe as an input, which is newer than its outputs only if it is out of date.
"""

import hashlib
import json
import os
import time
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass
from functools import cache
from graphlib import TopologicalSorter
from pathlib import Path
from typing import Any, Self

from phistar.io.files import write_text

RESULTS = Path("results")
SCRATCH = Path(".snakemake/phistar")
# Users restyle tables and figures by hand, and a damaged pickle is named when it is loaded.
_UNGUARDED_OUTPUTS = (".tex", ".pdf", ".png", ".pickle")
_REMEMBERED_BYTES = 2**22


def content_hash(path: Path | str) -> str:
    """A file's SHA-256. That of a large one is remembered until its inode changes."""
    stat = Path(path).stat()
    state = stat.st_dev, stat.st_ino, stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns
    # Some file systems count whole seconds, and would miss a second write within one.
    is_worth_keeping = stat.st_size > _REMEMBERED_BYTES and time.time() - stat.st_ctime > 2
    remembered = SCRATCH / "hashes" / _digest(state)
    if is_worth_keeping and remembered.exists():
        return remembered.read_text()
    with Path(path).open("rb") as file:
        found = hashlib.file_digest(file, "sha256").hexdigest()
    if is_worth_keeping:
        write_text(remembered, found)
    return found


def _digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, default=str).encode()).hexdigest()[:32]


def folder_of(result: str) -> Path:
    """The folder of the survey that a result belongs to; for the overview, results/ itself."""
    return Path(*Path(result).parent.parts[:2])


@dataclass(frozen=True)
class Record:
    """What one job's outputs were made from.

    Attributes
    ----------
    recipe
        The digest of the job's code, params, file names and library versions.
    inputs, outputs
        Each file's SHA-256, or "" for an output whose content is not checked.
    """

    recipe: str
    inputs: dict[str, str]
    outputs: dict[str, str]

    @staticmethod
    def path(first_output: str) -> Path:
        """Where the record of the job with this first output is kept."""
        name = f"{Path(first_output).stem}.{_digest(first_output)[:12]}.json"
        return folder_of(first_output) / "work/made_from" / name

    @classmethod
    def read(cls, path: Path) -> Self | None:
        """A record, or None if it is absent or damaged."""
        with suppress(OSError, ValueError, TypeError):
            return cls(**json.loads(path.read_bytes()))
        return None

    @classmethod
    def write(cls, recipe: str, inputs: dict[str, str], outputs: Sequence[str]) -> None:
        """Record a job that has just succeeded. `inputs` hold the hashes from before it ran."""
        made = {
            file: "" if file.endswith(_UNGUARDED_OUTPUTS) else content_hash(file)
            for file in outputs
        }
        write_text(cls.path(outputs[0]), json.dumps(asdict(cls(recipe, inputs, made)), indent=1))


class Reruns:
    """Decides which of a run's jobs are out of date, from the records of the named `surveys`.

    `versions` are those of the libraries, which enter every recipe.
    """

    def __init__(self, surveys: Iterable[str], versions: Mapping[str, str]) -> None:
        folders = [RESULTS, *(RESULTS / name for name in surveys)]
        paths = (path for folder in folders for path in folder.glob("work/made_from/[!.]*.json"))
        records = {path: record for path in paths if (record := Record.read(path))}
        maker = {file: path for path, record in records.items() for file in record.outputs}
        needs = {
            path: [maker[file] for file in record.inputs if file in maker]
            for path, record in records.items()
        }
        self._records = {path: records[path] for path in TopologicalSorter(needs).static_order()}
        self._versions, self._hash = versions, cache(content_hash)
        self._outdated: set[str] = set()
        self.folders: set[Path] = set()
        """Those of the surveys whose jobs were asked about."""
        for record in self._records.values():
            self._restore_order(record, [file for file in record.inputs if file in maker])

    def marker(
        self, code: str, params: Mapping[str, Any], inputs: list[str], outputs: list[str]
    ) -> tuple[Path, bool]:
        """The path of a job's marker file, and whether the job is up to date.

        `code` is the digest of its script. If the job is out of date, the marker is made newer than
        its outputs, so that Snakemake runs it.
        """
        recipe = _digest([code, params, inputs, outputs, self._versions])
        record = self._records.get(Record.path(outputs[0]))
        is_current = record is not None and record.recipe == recipe and self._holds(record)
        # Snakemake lists a folder only once, and would miss a marker written to it afterwards.
        marker = SCRATCH / "markers" / recipe / recipe
        if not is_current or not marker.exists():
            # New content, or Snakemake would pass over a marker whose checksum it knows.
            write_text(marker, str(time.time_ns()))
        if not is_current:
            self._outdated.update(outputs)
            now = marker.stat().st_mtime
            with suppress(OSError):
                if Path(outputs[0]).stat().st_mtime >= now:
                    os.utime(outputs[0], (now - 1, now - 1))
        self.folders.add(folder_of(outputs[0]))
        return marker, is_current

    def outdated(self) -> set[str]:
        """The outputs of the jobs found out of date, and all that was made from them."""
        files = set(self._outdated)
        for record in self._records.values():
            if not files.isdisjoint(record.inputs):
                files.update(record.outputs)
        return files

    def _holds(self, record: Record) -> bool:
        """Whether no recorded file has changed. Snakemake remakes a missing one if it is needed."""
        for file, recorded in (record.inputs | record.outputs).items():
            with suppress(FileNotFoundError):
                if recorded and self._hash(file) != recorded:
                    return False
        return True

    def _restore_order(self, record: Record, made_here: list[str]) -> None:
        """Date unchanged outputs as late as their inputs, so that a copy or touch reruns none."""
        newest = max((_modified(file) or 0 for file in made_here), default=0)
        older = [file for file in record.outputs if (_modified(file) or newest) < newest]
        with suppress(OSError):
            for file in older if older and self._holds(record) else ():
                os.utime(file, ns=(newest, newest))


def _modified(file: str) -> int | None:
    with suppress(FileNotFoundError):
        return Path(file).stat().st_mtime_ns
    return None


def source_path(path: Path) -> str:
    """The name by which a file from outside the workflow is given to a rule as an input.

    It is relative if the file is within the working folder, so that a copy of the folder matches
    its records. Snakemake takes braces for wildcards, so a name that has them is replaced by a
    link.
    """
    is_within = path.is_relative_to(Path.cwd())
    named = path.relative_to(Path.cwd()) if is_within else path
    if not any(brace in str(named) for brace in "{}"):
        return str(named)
    # A link to the folder keeps a table beside its ReadMe.
    plain = path.name.replace("{", "(").replace("}", ")")
    folder = SCRATCH / "links" / _digest(named)
    link, target = (folder, path.parent) if plain == path.name else (folder / plain, path)
    link.parent.mkdir(parents=True, exist_ok=True)
    with suppress(FileExistsError):
        link.symlink_to(os.path.relpath(target, link.parent) if is_within else target)
    return str(folder / plain)
