"""LaTeX tables: what they print, and that they fit a journal's page."""

import re
import string

import numpy as np
import pytest

from phistar.errors import FitError
from phistar.io.latex import escape
from phistar.io.latex_table import latex_table
from phistar.io.printed_columns import printed_columns
from phistar.io.symbols import label
from phistar.io.text import markup
from phistar.results import Origin, ResultTable, failure_table
from rendering import latex_faults

ORIGIN = Origin("deep", simulated=True, H0=100, Om0=0.3, band="r")
AWKWARD = rf"{string.punctuation} \input{{x}} -- é Å ł ą 星 🌌 " + "W" * 70


def printed(columns, units=None, H0=70):
    """The text of each printed column, by its heading."""
    return {
        str(column.label.whole): [str(cell.left + cell.right) for cell in column.cells]
        for column in printed_columns(ResultTable("", columns, units or {}), H0)
    }


def binned(rows):
    edges = np.linspace(-24, -14, rows + 1)
    phi = np.logspace(-7, -1, rows)
    columns = {"estimator": ["1/Vmax"] * rows, "M": (edges[1:] + edges[:-1]) / 2}
    columns |= {"count": np.arange(rows), "phi": phi, "phi_error": phi / 7}
    return ResultTable("Binned.", columns, {"M": "mag", "phi": "Mpc-3 mag-1"})


def wide(columns):
    values = {f"parameter_{name}": [-1.2345e-7, 3.1] for name in string.ascii_lowercase[:columns]}
    errors = {f"{name}_error": [1e-9, 0.2] for name in values}
    return ResultTable("Wide.", {"sample": ["near", "far"], **values, **errors})


@pytest.mark.parametrize(
    ("name", "unit", "H0", "expected"),
    [
        ("log_phi_star", "dex(Mpc-3)", 70, "log φ* [Mpc⁻³]"),
        ("phi", "1 / (mag Mpc3)", 100, "φ [h³ Mpc⁻³ mag⁻¹]"),
        ("M_star", "mag", 100, "M* − 5 log h [mag]"),
        ("M_star_1", "mag", 100, "M*₁ [mag]"),
        ("log_L_star", "dex(solLum)", 100, "log L* [h⁻² L☉]"),
        ("log_luminosity_density", "dex(solLum Mpc-3)", 100, "log ρ_L [h L☉ Mpc⁻³]"),
        ("log_x_star", "dex(solLum)", 100, "log x* [L☉]"),
        ("log_x_density", "dex(solMass Mpc-3)", 100, "log ρ [h³ M☉ Mpc⁻³]"),
        ("r0", "Mpc", 100, "r₀ [h⁻¹ Mpc]"),
        ("limit", "Jy km/s", 100, "Limit [Jy km s⁻¹]"),
        ("My_$k$", "1e10 ^[x]", 70, "My_$k$ [1e10 ^[x]]"),
    ],
)
def test_symbols_and_units(name, unit, H0, expected):
    assert str(label(name, unit, H0).whole) == expected


def test_what_is_interpolated_is_never_markup():
    given = "$x$_[1] <b>"
    assert markup(t"$r$_[0] of {given}").__html__() == "<i>r</i><sub>0</sub> of $x$_[1] &lt;b&gt;"


def test_a_parameter_is_rounded_to_its_error_under_its_symbol():
    columns = {"parameter": ["alpha", "log_phi_star"], "value": [-0.94893, -2.0]}
    columns |= {"error": [0.017941, 0], "poisson_error": [0.01, 0], "unit": ["", "dex(Mpc-3)"]}
    assert printed(columns) == {
        "Parameter": ["α", "log φ* [Mpc⁻³]"],
        "Value": ["−0.949 ± 0.018", "−2"],
    }


def test_a_bin_has_its_centre_and_its_value_or_else_its_limit():
    columns = {"M": [-22.375, -22.125], "M_min": [-22.5, -22.25], "M_max": [-22.25, -22]}
    columns |= {"phi": [0, 1.2345e-5], "phi_error": [0, 4.56e-6], "upper_limit": [1.84e-7, np.nan]}
    assert printed(columns) == {
        "M": ["−22.375", "−22.125"],
        "φ": ["< 1.8 × 10⁻⁷", "(1.23 ± 0.46) × 10⁻⁵"],
    }


def test_ranges_and_intervals():
    columns = {"min": [1, 891.25], "max": [1.122, 1000]}
    columns |= {"y": [2.01e9, 0.5], "y_low": [1.76e9, 0.41], "y_high": [2.13e9, 0.73]}
    assert printed(columns) == {
        "Bin": ["1 to 1.122", "891.2 to 1000"],
        "y": ["2.01^(+0.12)_−0.25 × 10⁹", "0.500^(+0.230)_−0.090"],
    }


def test_a_position_keeps_the_digits_that_find_a_galaxy():
    assert printed({"ra": [187.705931]}) == {"RA": ["187.7059"]}


def test_the_mean_error_of_mocks_is_not_the_error_of_their_mean():
    assert printed({"mean": [0.7], "mean_error": [0.08]}) == {
        "Mean": ["0.7"],
        "Mean error": ["0.08"],
    }


def test_a_long_table_is_continued_with_every_row_and_its_mark():
    latex = latex_table(binned(200), ORIGIN)
    assert "table*" not in latex and latex.count(r"\pm") == 200
    assert latex.count(r"\caption{SIMULATED.") == latex.count(r"\begin{table}") > 3
    assert r"$H_{0}$~=~100 $h$ km" in latex


def test_a_wide_table_spans_the_page_and_is_then_cut_with_its_rows_named():
    assert latex_table(wide(3), ORIGIN).count(r"\begin{table*}") == 1
    latex = latex_table(wide(20), ORIGIN)
    assert latex.count(r"\pm") == 40
    assert latex.count(r"\begin{table*}") == len(re.findall("(?m)^near &", latex)) > 3


def test_each_part_of_a_wide_table_has_every_column_that_names_its_rows():
    names = {"z": [0.1, 0.2], "corrected": [True, False], "method": ["sty", "poisson"]}
    latex = latex_table(ResultTable("Wide.", names | dict([*wide(9).columns.items()][1:])), ORIGIN)
    assert latex.count("0.2 & no & Poisson") == latex.count(r"\begin{table*}") > 1


def test_what_latex_has_no_glyph_for_is_named():
    assert escape("Sérsic 星 a--b") == r"S\'{e}rsic U+661F a-{}-b"


def test_tables_compile_and_fit(tmp_path):
    texts = {"rows": [AWKWARD, "[*]"] * 20, AWKWARD: np.arange(40), "failure": [AWKWARD, ""] * 20}
    tables = [
        *map(binned, (1, 44, 200)),
        *map(wide, range(1, 12)),
        ResultTable(AWKWARD, texts, {AWKWARD: AWKWARD}, {"quantity": AWKWARD}),
        ResultTable("Empty.", {"row": [], "M": []}),
        failure_table("Failed.", FitError(AWKWARD)),
    ]
    origins = ORIGIN, Origin("W" * 60, band=AWKWARD)
    assert latex_faults([latex_table(each, o) for each in tables for o in origins], tmp_path) == []


def test_an_overfull_box_is_noticed(tmp_path):
    too_wide = latex_table(wide(4), ORIGIN).replace("table*", "table")
    assert latex_faults([too_wide], tmp_path)[0].startswith("Overfull")
