"""File locks that the operating system releases when their holder ends, however it ends."""

import errno
import fcntl
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from phistar.errors import PhistarError

_held: list[IO[bytes]] = []


def claim(folder: Path) -> None:
    """Keep other runs out of a survey's `folder` while this process, or a job of it, lives.

    Raises PhistarError if another run holds the folder.
    """
    try:
        _held.append(file := _locked(folder, fcntl.LOCK_EX | fcntl.LOCK_NB))
    except BlockingIOError:
        cause = f"another run is at work in {folder}; wait for it, or stop it"
        raise PhistarError(cause) from None
    _lock(file, fcntl.LOCK_SH)


def join(folder: Path) -> None:
    """Hold the lock on `folder` with the run that started this job, which may end first."""
    _held.append(_locked(folder, fcntl.LOCK_SH))


@contextmanager
def turn_at(folder: Path) -> Iterator[None]:
    """Wait for and hold the lock on `folder`, to write files common to all the surveys in it."""
    with _locked(folder, fcntl.LOCK_EX):
        yield


def _locked(folder: Path, mode: int) -> IO[bytes]:
    (folder / "work").mkdir(parents=True, exist_ok=True)
    file = (folder / "work/lock").open("a+b")
    _lock(file, mode)
    return file


def _lock(file: IO[bytes], mode: int) -> None:
    try:
        fcntl.lockf(file, mode)
    except OSError as error:
        if error.errno == errno.EACCES:  # POSIX allows either code for a lock that is taken
            raise BlockingIOError from None
        if error.errno not in (errno.ENOLCK, errno.ENOSYS):  # some clusters' disks have no locks
            raise
