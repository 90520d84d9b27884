"""Writing a file whole or not at all."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def replacing(path: Path | str) -> Iterator[Path]:
    """A scratch path that takes the place of `path` only once it is completely written."""
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".partial.{os.getpid()}.{path.name}")
    try:
        yield scratch
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


def write_text(path: Path | str, text: str) -> None:
    """Write `text` to `path` as UTF-8, whole or not at all, making any missing folders."""
    with replacing(path) as scratch:
        scratch.write_text(text, encoding="utf-8")


def outdated_name(path: Path) -> Path:
    """The name under which the result at `path` is kept once outdated, until it is replaced."""
    return path.with_suffix(f".outdated{path.suffix}")


def one_or_many(paths: str | Path | list[str]) -> list[Path]:
    """One path or a list of them, as a list of Paths."""
    return [Path(paths)] if isinstance(paths, str | Path) else [Path(path) for path in paths]
