"""The two forms in which an analysis hands over its results: a summary, and tables."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray


@dataclass(frozen=True)
class Measurement:
    """A leaf of summary.json. `error` is 1σ; a value that is not finite is written as null."""

    value: float | int | np.integer[Any] | str | bool | None
    error: float | None = None
    unit: str | None = None


type Summary = Mapping[str, Measurement | Summary]


def leaves(summary: Summary, prefix: str = "") -> Iterator[tuple[str, Measurement]]:
    """Each measurement, with its dotted path."""
    for name, branch in summary.items():
        if isinstance(branch, Measurement):
            yield prefix + name, branch
        else:
            yield from leaves(branch, f"{prefix}{name}.")


def merge(*summaries: Summary) -> Summary:
    """One tree that holds the branches of all."""
    merged: dict[str, Measurement | Summary] = {}
    for summary in summaries:
        for name, branch in summary.items():
            known = merged.get(name)
            if isinstance(known, Mapping) and isinstance(branch, Mapping):
                branch = merge(known, branch)
            merged[name] = branch
    return merged


@dataclass(frozen=True)
class ResultTable:
    """Columns of equal length. `units` are astropy's; `notes` go into the header."""

    description: str
    columns: Mapping[str, ArrayLike]
    units: Mapping[str, str] = field(default_factory=dict)
    notes: Mapping[str, Any] = field(default_factory=dict)

    @property
    def arrays(self) -> dict[str, NDArray[Any]]:
        return {name: np.asarray(values) for name, values in self.columns.items()}

    def to_astropy(self) -> Any:
        from astropy.table import Table

        meta = {"description": self.description, **self.notes}
        return Table(dict(self.columns), units=dict(self.units), meta=meta)


@dataclass(frozen=True)
class Analysis[Result]:
    """What an analysis hands to its figures, to its tables and to summary.json."""

    result: Result
    tables: dict[str, ResultTable]
    summary: Summary


def stacked(parts: Sequence[Mapping[str, Any]]) -> dict[str, NDArray[Any]]:
    """The columns of several tables, end to end."""
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}


def records_table(description: str, records: Sequence[Mapping[str, Measurement]]) -> ResultTable:
    """One row for each record, with a column for every value and error that any of them has."""
    columns: dict[str, Any] = {}
    units: dict[str, str] = {}
    examples = {name: cell for record in records for name, cell in record.items()}
    # Remarks come last, since they are long.
    for name in sorted(examples, key=lambda name: name in ("note", "failure")):
        cells = [record.get(name, Measurement(None)) for record in records]
        blank = "" if isinstance(examples[name].value, str) else np.nan
        own = {name: np.array([blank if cell.value is None else cell.value for cell in cells])}
        if any(cell.error is not None for cell in cells):
            own[f"{name}_error"] = np.array([cell.error for cell in cells], dtype=float)
        columns |= own
        # Rows that differ in their unit leave it to the description.
        stated = {record[name].unit for record in records if name in record}
        units |= dict.fromkeys(own, (stated.pop() or "") if len(stated) == 1 else "")
    return ResultTable(description, columns, units)


@dataclass(frozen=True)
class Origin:
    """What every table and figure states about the survey that it came from."""

    survey: str
    population: str | None = None
    simulated: bool = False
    H0: float | None = None
    Om0: float | None = None
    band: str | None = None
    cosmology: str | None = None
    """Any parameters beyond those of flat ΛCDM."""

    def __str__(self) -> str:
        parts = [self.survey, self.population, self.band and f"band {self.band}"]
        if self.H0:
            parts += [f"H0 = {self.H0:g} km/s/Mpc, Om0 = {self.Om0:g}", self.cosmology]
        return ("SIMULATED: " if self.simulated else "") + ", ".join(filter(None, parts))
