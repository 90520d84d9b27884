"""The exceptions whose message is meant for the user, in one line."""

from collections.abc import Iterable
from difflib import get_close_matches

FAULT_PREFIX = "phistar: error: "


class PhistarError(ValueError):
    """Something that the user can mend; the message names the cause."""


class FitError(PhistarError):
    """The data do not determine the fit, or the fit did not converge."""


def suggestion(name: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest known name, or else lists them."""
    by_folded = {option.casefold(): option for option in known}
    if nearest := get_close_matches(name.casefold(), by_folded, n=1):
        return f"Did you mean {by_folded[nearest[0]]!r}?"
    options = list(by_folded.values())
    return f"Choose from: {', '.join(options[:30])}{', …' if len(options) > 30 else ''}."
