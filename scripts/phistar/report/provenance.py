"""What a survey's results were made from, and which files they are."""

import json
import platform
from dataclasses import asdict, dataclass
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import Any, Self

from phistar.io.files import write_text
from phistar.results import Origin

PACKAGES = (
    *("phistar", "snakemake", "numpy", "scipy", "numba", "astropy", "pandas", "matplotlib"),
    "kcorrect",
)


@dataclass(frozen=True)
class Provenance:
    """The contents of provenance.json.

    Attributes
    ----------
    settings
        The survey's settings.
    inputs
        The `file` name, `sha256` and `credit` of each input.
    results
        The result files, relative to the survey's folder.
    versions
        The versions of Python and of the main packages, by name.
    """

    origin: Origin
    title: str | None
    seed: int
    settings: dict[str, Any]
    inputs: list[dict[str, str | None]]
    results: list[str]
    versions: dict[str, str]

    def write(self, path: Path | str) -> None:
        """Write the record to `path` as JSON, whole or not at all."""
        write_text(path, json.dumps(asdict(self), indent=2, ensure_ascii=False) + "\n")

    @classmethod
    def read(cls, path: Path) -> Self:
        """Read a record that `write` stored."""
        stored = json.loads(path.read_bytes())
        return cls(**stored | {"origin": Origin(**stored["origin"])})


def installed_versions() -> dict[str, str]:
    """The versions of Python and of `PACKAGES` that this process would import, by name."""
    versions = {"python": platform.python_version()}
    for package in PACKAGES:
        try:
            versions[package] = version(package)
        except PackageNotFoundError:
            versions[package] = "not installed"
    return versions
