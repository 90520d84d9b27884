"""Digests of the code that a script runs, so that editing a helper reruns just its users."""

import hashlib
import re
from functools import cache
from pathlib import Path

LIBRARY = Path(__file__).resolve().parents[1]
# Parsing every module whole would take a tenth of a small run.
_IMPORT = re.compile(r"(?:from|import) +(phistar[\w.]*)(?: +import *(\([^)]*|.*))?")


@cache
def code_digest(script: Path) -> str:
    """16 hex digits of a SHA-256 over a script and all phistar modules in its import closure."""
    digest = hashlib.sha256(script.read_bytes())
    for module in sorted(imported_closure(script)):
        digest.update(module.read_bytes())
    return digest.hexdigest()[:16]


def imported_closure(file: Path) -> set[Path]:
    """The files of the phistar modules that one file imports, directly or through others."""
    found: set[Path] = set()
    pending = [file]
    while pending:
        fresh = imported_modules(pending.pop()) - found
        found |= fresh
        pending += fresh
    return found


@cache
def imported_modules(file: Path) -> frozenset[Path]:
    """The files of the phistar modules that one file imports, at its top or in a function."""
    names = set()
    for source, members in _IMPORT.findall(file.read_text(encoding="utf-8")):
        names |= {source, *(f"{source}.{member}" for member in re.findall(r"\w+", members))}
    return frozenset(_modules()[name] for name in names & _modules().keys())


@cache
def _modules() -> dict[str, Path]:
    paths = LIBRARY.rglob("*.py")
    return {
        ".".join(path.relative_to(LIBRARY.parent).with_suffix("").parts): path for path in paths
    }
