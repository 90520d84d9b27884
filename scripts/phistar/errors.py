"""The exceptions and warnings whose message is meant for the user, in one line."""

import warnings
from collections.abc import Callable, Collection, Iterable
from difflib import get_close_matches
from typing import Any

FAULT_PREFIX, NOTICE_PREFIX = "phistar: error: ", "phistar: notice: "
FAILURE_PREFIX, PROGRESS_PREFIX = "phistar: failed: ", "phistar: progress: "
REQUESTED_FIT_FAILED = 3
"""The exit code of a run that wrote all else."""


class PhistarError(ValueError):
    """Bad input that the user can correct. The message, of one line, names the cause."""


class FitError(PhistarError):
    """The data do not determine the fit, or the fit did not converge."""


class NotDefinedError(FitError):
    """An estimator would be biased under this selection, so it is left out."""


class StepFailedError(FitError):
    """What stands for the result of a failed step of the workflow, which is called `step`."""

    step = ""


class Notice(UserWarning):
    """Something suspicious, with what it may mean and what to try. `name` is its summary's key."""

    name = "notice"


def notify(name: str, text: str) -> None:
    """Warn with a `Notice`, which the workflow takes to the terminal, summary and report."""
    notice = Notice(text[0].upper() + text[1:] if text.startswith("the ") else text)
    notice.name = name
    warnings.warn(notice, stacklevel=2)


def attempt[Result](
    fit: Callable[..., Result], *arguments: Any, **options: Any
) -> Result | FitError:
    """The result of `fit(*arguments, **options)`, or the FitError that it raised."""
    try:
        return fit(*arguments, **options)
    except FitError as failure:
        return failure.with_traceback(None)


def required[Result](outcome: Result | FitError) -> Result:
    """The result of an `attempt`. If that `outcome` is a FitError, it is raised."""
    if isinstance(outcome, FitError):
        raise outcome
    return outcome


def suggestion(name: str, known: Iterable[str]) -> str:
    """A sentence that offers the `known` name nearest to `name`, or else lists up to 30 of them."""
    by_folded = {option.casefold(): option for option in known}
    if nearest := get_close_matches(name.casefold(), by_folded, n=1):
        return f"Did you mean {by_folded[nearest[0]]!r}?"
    listed = ", ".join(list(by_folded.values())[:30]) + ", …" * (len(by_folded) > 30)
    return f"Choose from: {listed}." if listed else "There are none."


def require_known(what: str, known: Collection[str], *names: str) -> None:
    """Refuse the first of the `names` that is not `known`. `what` says what kind of name it is."""
    for name in (name for name in names if name not in known):
        raise PhistarError(f"there is no {what} {name!r}. {suggestion(name, known)}")
