"""What a result says of itself, and the pieces that many results share."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import singledispatch
from typing import Any

import numpy as np

from phistar.arrays import Floats
from phistar.results import ResultTable
from phistar.rounding import with_error
from phistar.statistics.estimate import Estimate, Source

MOST_ROWS = 7
# A fixed parameter that is a function of others gets a relative error below this, and not 0.
ROUNDING_NOISE = 1e-7
SYMBOLS = {
    "alpha": "α",
    "beta": "β",
    "gamma": "γ",
    "sigma": "σ",
    "mu": "μ",
    "rho": "ρ",
    "tau": "τ",
    "theta": "θ",
    "nu": "ν",
    "psi": "ψ",
    "phi": "φ",
    "pi": "π",
    "M_star": "M*",
    "log_L_star": "log L*",
    "log_x_star": "log x*",
    "L_star": "L*",
    "log_phi_star": "log φ*",
    "z_star": "z*",
    "log_L": "log L",
    "log_x": "log x",
    "v_over_vmax": "⟨V/Vmax⟩",
    "delta": "Δ",
    "rp": "r_p",
    "wp": "w_p",
    "xi": "ξ",
    "Omega": "Ω",
    "log_C": "log C",
    "log_luminosity_density": "log ρ_L",
    "log_x_density": "log ρ_x",
    "magnitude_density": "M of 1 Mpc³",
}
SOURCES: dict[Source, str] = {
    "poisson": "shot noise",
    "resampling": "resampling",
    "cosmic_variance": "cosmic variance",
    "curvature": "the likelihood's width",
}
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


@dataclass(frozen=True)
class View:
    """A result's `title`, the `lines` that print under it, and what makes any `table`."""

    title: str
    lines: Sequence[str] = ()
    table: Callable[[], ResultTable] | None = None
    simulated: bool = False


@singledispatch
def view(result: object) -> View:
    """The `View` of a `result`. A class that registers none prints its name."""
    return View(type(result).__name__)


def symbol(name: str) -> str:
    """A parameter's or column's `name` as papers print it."""
    stem, _, suffix = name.rpartition("_")
    if name not in SYMBOLS and stem in SYMBOLS and suffix.isdecimal():
        return SYMBOLS[stem] + suffix.translate(_SUBSCRIPTS)
    return SYMBOLS.get(name, name)


def pretty(unit: str) -> str:
    """A `unit` in astropy's spelling as Unicode, such as Mpc⁻³ mag⁻¹."""
    raised = re.sub(r"(?<=[a-zA-Z])-?\d+(?![\d.+])", lambda m: m[0].translate(_SUPERSCRIPTS), unit)
    return raised.replace("solLum", "L☉").replace("solMass", "M☉")


def number(value: float) -> str:
    """A `value` that has no error, to four digits."""
    return with_error(value, None)


def span(values: Floats) -> str:
    """The range of the finite `values`."""
    known = values[np.isfinite(values)]
    return f"{number(known.min())} to {number(known.max())}" if len(known) else "unknown"


def chi_square_line(chi_square: float, freedom: int) -> str:
    """A fit's χ², in words."""
    return f"χ² = {chi_square:.1f} for {freedom} degrees of freedom"


def error_line(estimate: Estimate) -> str:
    """Which sources the errors of an `estimate` include."""
    known = [words for key, words in SOURCES.items() if np.any(estimate.error_from(key) > 0)]
    return f"errors from {', '.join(known)}" if known else "no errors"


def aligned(rows: Sequence[Sequence[str]]) -> list[str]:
    """`rows` of cells as lines, in columns."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join(map(str.ljust, row, widths, strict=True)).rstrip() for row in rows]


def _parameter(value: float, error: float) -> str:
    if error <= ROUNDING_NOISE * abs(value):
        return f"{number(value)} (fixed)"
    return with_error(value, None if np.isnan(error) else error)


def parameter_view(
    title: str,
    units: Mapping[str, str],
    estimate: Estimate,
    *remarks: str,
    simulated: bool = False,
) -> View:
    """A line and a row for each value of `estimate`, whose names and `units` are in its order."""
    rows = [
        [symbol(name), _parameter(value, error), pretty(unit)]
        for (name, unit), value, error in zip(
            units.items(), estimate.value, estimate.error, strict=True
        )
    ]

    def table() -> ResultTable:
        columns: dict[str, Any] = {"parameter": list(units), "value": estimate.value}
        columns |= error_columns(estimate) | {"unit": list(units.values())}
        notes = {"covariance": estimate.covariance} if estimate.modes else {}
        return ResultTable(title, columns, notes=notes)

    return View(title, [*aligned(rows), *remarks], table, simulated)


def error_columns(estimate: Estimate, prefix: str = "") -> dict[str, Floats]:
    """The whole error of an `estimate`, and each source's if it has several."""
    whole = {f"{prefix}error": estimate.error} if estimate.modes else {}
    return whole | (estimate.error_columns if "poisson" in estimate.modes else {})


def column_view(
    table: ResultTable, printed: Sequence[str], *remarks: str, simulated: bool = False
) -> View:
    """A `table` that prints the ends of its `printed` columns, each with any `<name>_error`."""
    columns = table.arrays
    count = len(columns[printed[0]])

    def cell(name: str, row: int) -> str:
        value, errors = columns[name][row], columns.get(f"{name}_error")
        if not isinstance(value, float):
            return str(value)
        return with_error(value, None if errors is None else errors[row])

    def heading(name: str) -> str:
        unit = table.units.get(name)
        return symbol(name) + (f" [{pretty(unit)}]" if unit else "")

    half = MOST_ROWS // 2
    shown = range(count) if count <= MOST_ROWS else [*range(half), *range(count - half, count)]
    rows = [[heading(name) for name in printed]]
    lines = aligned(rows + [[cell(name, row) for name in printed] for row in shown])
    if count > MOST_ROWS:
        lines.insert(1 + half, f"… {count - 2 * half:,} more rows in to_table()")
    return View(table.description, [*lines, *remarks], lambda: table, simulated)
