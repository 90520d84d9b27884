import numpy as np
from astropy.table import Table

from phistar.io.result_tables import write_table
from phistar.io.summary import read_summary, with_inputs, write_summary
from phistar.results import Measurement, Origin, ResultTable, leaves, merge

ORIGIN = Origin("deep_1", "red", simulated=True, H0=70, Om0=0.3, band="r")
TABLE = ResultTable(
    "φ: 100% of $5 & more",
    {
        "name": ['#a "b"', r"\input{x}", ""],
        "phi": [1.25e-7, np.nan, 1 / 3],
        "count": [1, 2, 3],
        "is_limit": [True, False, True],
    },
    units={"phi": "Mpc-3 mag-1"},
    notes={"covariance": np.eye(2) * 1e-20, "method": "a: b # c"},
)


def test_astropy_reads_back_exactly_what_was_written(tmp_path):
    write_table(tmp_path / "table.ecsv", TABLE, ORIGIN)
    read = Table.read(tmp_path / "table.ecsv")
    assert read["name"].filled("").tolist() == TABLE.columns["name"]
    for name in ("phi", "count", "is_limit"):
        np.testing.assert_array_equal(read[name], np.asarray(TABLE.columns[name]), strict=True)
    assert read["phi"].unit == "1 / (mag Mpc3)"
    assert read.meta["covariance"] == [[1e-20, 0], [0, 1e-20]]
    assert (read.meta["simulated"], read.meta["H0"], read.meta["band"]) == (True, 70, "r")
    assert (read.meta["description"], read.meta["method"]) == (TABLE.description, "a: b # c")


def test_latex_keeps_text_as_text_and_states_the_conventions(tmp_path):
    write_table(tmp_path / "table.tex", TABLE, ORIGIN)
    latex = (tmp_path / "table.tex").read_text()
    assert (
        r"SIMULATED. $\phi$: 100\% of \$5 \& more. Survey deep\_1, population red, band r." in latex
    )
    assert r"$H_{0}$~=~70 km s$^{-1}$" in latex
    assert r"\textbackslash{}input\{x\} & -- &  & 2 & no" in latex
    assert r"1.25 & ~$\times$ 10$^{-7}$" in latex


def test_a_summary_survives_its_file_with_inputs_beside_the_values(tmp_path):
    first = {"fit": {"P": Measurement(np.float64(1.5), 0.2), "value": Measurement(np.nan)}}
    merged = merge(first, {"fit": {"N": Measurement(np.int64(3), unit="galaxies")}})
    write_summary(tmp_path / "summary.json", with_inputs(merged, {"fit.P": 1.8, "fit.Q": 1}))
    assert dict(leaves(read_summary(tmp_path / "summary.json"))) == {
        "fit.P": Measurement(1.5, 0.2),
        "fit.P_input": Measurement(1.8),
        "fit.value": Measurement(None),
        "fit.N": Measurement(3, unit="galaxies"),
    }
