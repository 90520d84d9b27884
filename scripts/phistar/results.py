"""The two forms in which an analysis hands over its results: a summary, and tables."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray


@dataclass(frozen=True)
class Measurement:
    """A leaf of summary.json.

    Attributes
    ----------
    value
        A number, text or flag. A number that is not finite is written as null.
    error
        The 1σ error, in the unit of the value.
    unit
        The unit, in astropy's spelling.
    """

    value: float | int | np.integer[Any] | str | bool | None
    error: float | None = None
    unit: str | None = None


type Summary = Mapping[str, Measurement | Summary]


def leaves(summary: Summary, prefix: str = "") -> Iterator[tuple[str, Measurement]]:
    """Each measurement of `summary`, after its dotted path, which starts with `prefix`."""
    for name, branch in summary.items():
        if isinstance(branch, Measurement):
            yield prefix + name, branch
        else:
            yield from leaves(branch, f"{prefix}{name}.")


def as_key(text: str) -> str:
    """`text` with its decimal points as `p`, since a full stop would split a path in a summary."""
    return text.replace(".", "p")


def slice_key(redshift: tuple[float, float]) -> str:
    """A redshift slice's name in a summary, such as `z0p1_0p3`."""
    return as_key("z{:g}_{:g}".format(*redshift))


def notices_in(summary: Summary) -> list[str]:
    """Each notice of a survey's `summary` as a sentence, which names any population."""
    found = []
    for path, leaf in leaves(summary):
        owner, is_notice, _ = f".{path}".rpartition(".notices.")
        if is_notice and isinstance(leaf.value, str):
            found.append(
                f"{owner.replace('.populations.', 'Population ', 1)}: " * bool(owner)
                + f"{leaf.value}."
            )
    return found


def failure(name: str, cause: Exception, *, is_requested: bool) -> Summary:
    """The record that the fit or step `name` failed, and whether the survey file named it."""
    record = {"cause": Measurement(str(cause)), "requested": Measurement(is_requested)}
    return {"failures": {name: record}}


def failures_in(summary: Summary) -> dict[str, bool]:
    """Each failure of a survey's `summary` as a sentence, with whether it was requested by name."""
    every = dict(leaves(summary, "."))
    found: dict[object, tuple[str, bool]] = {}
    for path, leaf in every.items():
        owner, is_failure, rest = path.rpartition(".failures.")
        if is_failure and rest.endswith(".cause"):
            name, population = rest.removesuffix(".cause"), owner.removeprefix(".populations.")
            sentence = (
                f"Population {population}: " * bool(owner)
                + f"{name}: {leaf.value}".rstrip(".")
                + "."
            )
            is_requested = bool(every[path.removesuffix("cause") + "requested"].value)
            found.setdefault((owner, leaf.value), (sentence, is_requested))  # once for each cause
    return dict(found.values())


def merge(*summaries: Summary) -> Summary:
    """One tree that holds the branches of all `summaries`. Of two at one leaf, the later wins."""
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
    """A table of results, which is written as ECSV or LaTeX.

    Attributes
    ----------
    description
        What the table holds; its caption in LaTeX.
    columns
        Arrays of equal length, by name.
    units
        The unit of each column that has one, in astropy's spelling.
    notes
        Further entries for the ECSV header.
    """

    description: str
    columns: Mapping[str, ArrayLike]
    units: Mapping[str, str] = field(default_factory=dict)
    notes: Mapping[str, Any] = field(default_factory=dict)

    @property
    def arrays(self) -> dict[str, NDArray[Any]]:
        """The columns as NumPy arrays, by name."""
        return {name: np.asarray(values) for name, values in self.columns.items()}

    def to_astropy(self) -> Any:
        """Convert to an astropy table.

        Returns
        -------
        astropy.table.Table
            The columns with their units, and with the description and notes in `meta`.
        """
        from astropy.table import Table

        meta = {"description": self.description, **self.notes}
        return Table(dict(self.columns), units=dict(self.units), meta=meta)


@dataclass(frozen=True)
class Analysis[Result]:
    """What an analysis hands to its figures, to its tables and to summary.json.

    Attributes
    ----------
    result
        The analysis's own estimates, from which its figures are drawn.
    tables
        Its result tables, by name.
    summary
        Its part of summary.json.
    """

    result: Result
    tables: dict[str, ResultTable]
    summary: Summary


def failure_table(description: str, cause: Exception) -> ResultTable:
    """What stands for the table of an estimator that is left out: one cell with the reason."""
    return ResultTable(description, {"left_out": [str(cause)]})


def stacked(parts: Sequence[Mapping[str, Any]]) -> dict[str, NDArray[Any]]:
    """The columns of several tables joined end to end. All `parts` have the first one's columns."""
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}


def records_table(description: str, records: Sequence[Mapping[str, Measurement]]) -> ResultTable:
    """A table with a row for each of `records`, and a column for each name that any of them has.

    Errors go in `<name>_error`. A missing value is NaN, or "" in a column of text.
    """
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
    """What every table and figure states about the survey that it came from.

    Attributes
    ----------
    survey, population, band
        Their names. `population` is None for the whole sample.
    simulated
        Whether the catalogue is simulated.
    H0
        The Hubble constant in km/s/Mpc.
    Om0
        The matter density parameter today.
    cosmology
        Any parameters beyond those of flat ΛCDM, as text.
    selected_in
        The name of the selection band, if a quantity is measured and so there is no `band`.
    wavelength
        That of either band, with its unit, unless it serves as the name.
    """

    survey: str
    population: str | None = None
    simulated: bool = False
    H0: float | None = None
    Om0: float | None = None
    band: str | None = None
    cosmology: str | None = None
    selected_in: str | None = None
    wavelength: str | None = None

    def __str__(self) -> str:
        parts = [self.survey, self.population, self.band and f"band {self.band}"]
        parts += [self.selected_in and f"selected in {self.selected_in}", self.wavelength]
        if self.H0:
            parts += [f"H0 = {self.H0:g} km/s/Mpc, Om0 = {self.Om0:g}", self.cosmology]
        return ("SIMULATED: " if self.simulated else "") + ", ".join(filter(None, parts))
