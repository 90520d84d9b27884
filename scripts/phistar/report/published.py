"""The papers' published numbers, and a verdict on each."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from pathlib import Path

import yaml

from phistar.results import Measurement

AGREES, DIFFERS, UNTESTED = "agrees", "differs", "cannot be tested with these data"
TOLERANCE = 2  # combined standard errors


@dataclass(frozen=True)
class Published:
    """One number of a paper. `path` is where summary.json has ours; `surveys` can test it."""

    label: str
    source: str
    value: Decimal | int
    error: Decimal | int | None = None
    unit: str | None = None
    path: str | None = None
    surveys: list[str] = field(default_factory=list)
    note: str | None = None
    is_upper_bound: bool = False
    is_inconclusive: bool = False
    """Ours is shown, but the note says why it tests nothing."""


@dataclass(frozen=True)
class Paper:
    paper: str
    title: str
    surveys: list[str]
    values: list[Published]
    caveats: dict[str, str] = field(default_factory=dict)
    """By survey: how it differs from the paper's own sample."""


@dataclass(frozen=True)
class Comparison:
    published: Published
    survey: str | None
    ours: Measurement | None
    verdict: str


class _AsPrinted(yaml.SafeLoader):
    """Keeps trailing zeros, which say how far a number was rounded."""


_AsPrinted.add_constructor("tag:yaml.org,2002:float", lambda _, node: Decimal(node.value))


def read_paper(path: Path) -> Paper:
    stored = yaml.load(path.read_bytes(), _AsPrinted)
    return Paper(**stored | {"values": [Published(**entry) for entry in stored["values"]]})


def compare(published: Published, real: Mapping[str, Mapping[str, Measurement]]) -> Comparison:
    """Against the best real survey that was built and measures it. `real` holds their leaves."""
    for survey in published.surveys:
        ours = real.get(survey, {}).get(published.path or "")
        if ours is not None and isinstance(ours.value, int | float):
            return Comparison(published, survey, ours, verdict(published, ours.value, ours.error))
    return Comparison(published, None, None, UNTESTED)


def verdict(published: Published, value: float, error: float | None) -> str:
    """Agreement is a difference within two combined errors, plus half the last printed digit.

    It counts for nothing if our error is three times theirs and also admits zero.
    """
    if published.is_inconclusive:
        return UNTESTED
    if published.is_upper_bound:
        return AGREES if value <= published.value else DIFFERS
    printed = float(published.value)
    ours, theirs = error or 0.0, float(published.error or 0)
    rounding = 0.5 * 10.0 ** int(Decimal(str(published.value)).as_tuple().exponent)
    if abs(value - printed) > TOLERANCE * math.hypot(ours, theirs) + rounding:
        return DIFFERS
    is_too_weak = ours > 3 * theirs and TOLERANCE * ours > abs(printed) > 0
    return UNTESTED if is_too_weak else AGREES
