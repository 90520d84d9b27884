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
    """One number that a paper gives.

    Attributes
    ----------
    source
        Where in the paper it is given.
    value, error
        With the digits that were printed, in `unit`.
    path
        The dotted path of our measurement of it in summary.json.
    surveys
        The surveys that can test it, the best first.
    is_upper_bound
        Whether `value` is an upper bound on the quantity.
    is_inconclusive
        Whether our value is shown without being a test. `note` then says why.
    """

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

    @property
    def printed(self) -> str:
        """The value and any error, with the digits that the paper gives."""
        text = f"{'< ' * self.is_upper_bound}{self.value}" + f" ± {self.error}" * bool(self.error)
        return text.replace("-", "−")


@dataclass(frozen=True)
class Exhibit:
    """A figure, a table or a passage of a paper, and our counterpart.

    Attributes
    ----------
    label, shows
        Its name in the paper, and what it shows.
    files
        Our figures or tables, by their paths in a survey's folder.
    surveys
        The surveys that may have those, the best first; by default, the paper's.
    sources
        Those of the published values that belong here, beside any whose source is the `label`.
    columns
        If the values form a table, its columns: each value's label is a row's name and then one.
    """

    label: str
    shows: str
    files: list[str] = field(default_factory=list)
    surveys: list[str] = field(default_factory=list)
    sources: list[str] = field(default_factory=list)
    columns: list[str] = field(default_factory=list)
    note: str | None = None


@dataclass(frozen=True)
class Paper:
    """A paper and its published `values`.

    Attributes
    ----------
    surveys
        The surveys that bear on it. The first is the paper's own sample.
    simulation
        The simulation of that sample, if there is one.
    conventions
        Those of its numbers.
    contents
        Its figures, tables and passages, in their order.
    caveats
        By survey, how it differs from the paper's own sample.
    """

    paper: str
    title: str
    surveys: list[str]
    values: list[Published]
    caveats: dict[str, str] = field(default_factory=dict)
    simulation: str | None = None
    conventions: str | None = None
    contents: list[Exhibit] = field(default_factory=list)


@dataclass(frozen=True)
class Comparison:
    """A published number and its verdict. `survey` and `ours` are None if none measured it."""

    published: Published
    survey: str | None
    ours: Measurement | None
    verdict: str


class _AsPrinted(yaml.CSafeLoader):
    """Keeps trailing zeros, which say how far a number was rounded."""


_AsPrinted.add_constructor("tag:yaml.org,2002:float", lambda _, node: Decimal(node.value))


def read_paper(path: Path) -> Paper:
    """Read a paper's YAML file, keeping the printed digits of each number."""
    stored = yaml.load(path.read_bytes(), _AsPrinted)
    values = [Published(**entry) for entry in stored["values"]]
    contents = [Exhibit(**entry) for entry in stored.get("contents", [])]
    return Paper(**stored | {"values": values, "contents": contents})


def compare(published: Published, real: Mapping[str, Mapping[str, Measurement]]) -> Comparison:
    """Judge a published number against the first of its `surveys` that has measured it.

    `real` holds the summary of each real survey that was built, by name and then by dotted path.
    """
    for survey in published.surveys:
        ours = real.get(survey, {}).get(published.path or "")
        if ours is not None and isinstance(ours.value, int | float):
            return Comparison(published, survey, ours, verdict(published, ours.value, ours.error))
    return Comparison(published, None, None, UNTESTED)


def verdict(published: Published, value: float, error: float | None) -> str:
    """Whether our `value`, with its 1σ `error`, agrees with a published number in the same unit.

    They agree within twice their errors in quadrature, plus half the last printed digit. Agreement
    counts as untested if our error is over three times theirs and over half the published value,
    which we could then not tell from zero. An upper bound agrees if `value` does not exceed it.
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
