"""Digests of the code that a script runs, so that editing a helper reruns just its users."""

import ast
import hashlib
from collections.abc import Iterator
from functools import cache
from pathlib import Path

LIBRARY = Path(__file__).resolve().parents[1]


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
    names = _imported_names(ast.parse(file.read_bytes()).body)
    paths = (LIBRARY.parent / f"{name.replace('.', '/')}.py" for name in names)
    return frozenset(path for path in paths if path.is_relative_to(LIBRARY) and path.is_file())


def _imported_names(statements: list[ast.stmt]) -> Iterator[str]:
    for statement in statements:
        if isinstance(statement, ast.Import):
            yield from (alias.name for alias in statement.names)
        elif isinstance(statement, ast.ImportFrom) and statement.module:
            yield statement.module
            yield from (f"{statement.module}.{alias.name}" for alias in statement.names)
        for block in ("body", "orelse", "handlers", "finalbody", "cases"):
            yield from _imported_names(getattr(statement, block, []))
