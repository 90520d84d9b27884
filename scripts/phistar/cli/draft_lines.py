"""The lines of a drafted survey file: names and numbers as YAML, and the comments beside them."""

import json
import re

import numpy as np

UNKNOWN = "null"
FILL_IN = "FILL IN"


def quoted(text: str) -> str:
    """`text` as YAML, in quotes unless it is a plain word."""
    is_word = re.fullmatch(r"[A-Za-z_/][\w./-]*", text, re.ASCII)
    is_keyword = text.lower() in ("null", "true", "false", "yes", "no", "on", "off")
    return text if is_word and not is_keyword else json.dumps(text, ensure_ascii=False)


def written(number: float | None, unit: str = "") -> str:
    """`number` in full and without an exponent, then any `unit`; null for None."""
    if number is None:
        return UNKNOWN
    return f"{np.format_float_positional(number, 12, fractional=False, trim='-')} {unit}".rstrip()


def noted(line: str, note: str) -> str:
    """`line` with `note` as its comment."""
    return f"{line:<52}  # {' '.join(note.split())}"


def unsettled(line: str, advice: str) -> str:
    """`line`, marked FILL IN with `advice`, because the catalogue cannot show that it is true."""
    return noted(line, f"{FILL_IN}: {advice}")
