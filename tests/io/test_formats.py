"""What a file says about its own columns holds in every format: nulls, units, arrays, tables."""

import gzip
import pickle
import subprocess
import sys
import zipfile

import h5py
import numpy as np
import pandas as pd
import pytest
from astropy.io import fits, votable
from astropy.table import MaskedColumn, Table

from phistar.errors import PhistarError
from phistar.io.tables import read_catalogue

FORMATS = ["fits", "ascii.ecsv", "votable", "parquet", "hdf5", "ascii.ipac", "ascii.mrt", "csv"]
WITH_ARRAYS, WITH_UNITS = FORMATS[:5], FORMATS[:-1]
RULE = "-" * 80 + "\n"


def saved(folder, table, kind):
    options = {"path": "galaxies", "serialize_meta": True} if kind == "hdf5" else {}
    Table(table).write(folder / "table", format=kind, overwrite=True, **options)
    return folder / "table"


def from_fits(folder, *tables):
    fits.HDUList([fits.PrimaryHDU(), *tables]).writeto(folder / "table.fits", overwrite=True)
    return folder / "table.fits"


@pytest.mark.parametrize("kind", FORMATS)
def test_long_integers_keep_their_digits_beside_nulls(tmp_path, kind):
    first = 1237648720693755905
    ids = MaskedColumn(first + np.arange(4), mask=[0, 0, 1, 0])
    rows = read_catalogue(saved(tmp_path, {"ID": ids, "X": np.ones(4)}, kind))
    assert rows.text("ID").tolist() == [str(first), str(first + 1), "", str(first + 3)]
    assert rows.where(f"ID != {first + 1}").tolist() == [True, False, False, True]
    assert rows.where(f"ID in [{first + 3}] or ID < {first + 1}").tolist() == [1, 0, 0, 1]
    assert rows.where("ID & 1").tolist() == [True, False, False, False]
    np.testing.assert_array_equal(rows.numbers(f"ID - {first}"), [0, 1, np.nan, 3])


@pytest.mark.parametrize("kind", ["fits", "ascii.ecsv", "parquet", "hdf5", "csv"])
def test_the_highest_bits_of_an_unsigned_flag(tmp_path, kind):
    flags = np.array([2**63 + 1, 2**63, 1], dtype=np.uint64)
    rows = read_catalogue(saved(tmp_path, {"F": flags, "X": np.ones(3)}, kind))
    assert rows.where("F & 2**63 != 0").tolist() == [True, True, False]
    assert rows.where("F & 1 == 0").tolist() == [False, True, False]


def test_an_id_that_was_saved_as_a_float_is_refused(tmp_path):
    rows = read_catalogue(saved(tmp_path, {"ID": [1.2e18, 1.3e18], "X": [1.5, 2]}, "fits"))
    with pytest.raises(PhistarError, match="lose their last digits"):
        rows.where("ID != 1200000000000000001")
    with pytest.raises(PhistarError, match="'X' is no integer"):
        rows.where("X & 1")


@pytest.mark.parametrize("kind", WITH_ARRAYS)
def test_an_element_of_an_array(tmp_path, kind):
    petro = MaskedColumn([[17.1, 16.2], [18.3, 0]], mask=[[0, 0], [0, 1]], dtype=np.float32)
    rows = read_catalogue(saved(tmp_path, {"PETRO": petro, "X": [1, 2]}, kind))
    np.testing.assert_array_equal(rows.numbers("petro[1]"), [16.2, np.nan])
    assert rows.where("PETRO[0] - PETRO[1] > 0.5").tolist() == [True, False]
    for wrong in ("PETRO", "PETRO[2]"):
        with pytest.raises(PhistarError, match=r"shape \(2,\) .* PETRO\[0\]"):
            rows.numbers(wrong)


@pytest.mark.parametrize("kind", ["fits", "ascii.ecsv", "votable", "pandas"])
def test_lists_of_any_lengths(tmp_path, kind):
    lists = np.fromiter((np.arange(1.0, count) for count in (3, 1, 2)), dtype=object)
    if kind == "pandas":
        frame = pd.DataFrame({"L": lists, "X": [1, 2, 3], "S": [{"a": 1}, None, {"a": 2}]})
        frame.to_parquet(path := tmp_path / "table")
    else:
        path = saved(tmp_path, {"L": lists, "X": [1, 2, 3]}, kind)
    rows = read_catalogue(path)
    assert rows.numbers("X").tolist() == [1, 2, 3]
    np.testing.assert_array_equal(rows.numbers("L[0]"), [1, np.nan, 1])


@pytest.mark.parametrize("kind", WITH_UNITS)
def test_stated_units_reach_every_use(tmp_path, kind):
    columns = {"M": [17.0, 18], "A": [100.0, 200], "logS": [3.0, 4]}
    table = Table(columns, units={"M": "mag", "A": "mmag"})
    # VOTable and FITS have no notation for dex that astropy writes.
    table["logS"].unit = None if kind in ("fits", "votable") else "dex(mJy)"
    rows = read_catalogue(saved(tmp_path, table, kind))
    for converted in ("M - A", "M - A / 1000", "M - sqrt(A**2)"):
        np.testing.assert_allclose(rows.magnitudes(converted), [16.9, 17.8])
    assert rows.where("A > 150").tolist() == [False, True]
    if table["logS"].unit:
        np.testing.assert_allclose(rows.linear("logS"), [1e3, 1e4])


def test_fits_compares_its_null_before_scaling(tmp_path):
    stored = np.array([[1770, -32768], [-32768, 5]], dtype=np.int16)
    table = fits.BinTableHDU.from_columns(
        [
            fits.Column("M", "I", null=-32768, array=stored[:, 0]),
            fits.Column("V", "2I", null=-32768, array=stored),
            fits.Column("OK", "L", array=[True, False]),
        ]
    )
    path = from_fits(tmp_path, table)
    for key, value in {"TSCAL1": 0.001, "TZERO1": 16, "TSCAL2": 0.01}.items():
        fits.setval(path, key, value=value, ext=1)
    rows = read_catalogue(path)
    np.testing.assert_array_equal(rows.numbers("M"), [17.77, np.nan])
    np.testing.assert_array_equal(rows.numbers("V[1]"), [np.nan, 0.05])
    assert rows.where("OK").tolist() == [True, False]


def test_a_fits_ascii_table_has_nulls_and_blanks(tmp_path):
    columns = [
        fits.Column("M", "F8.3", null="88.888", array=[17.5, 88.888, 77.777]),
        fits.Column("N", "I4", null="*", array=[1, 7777, 3]),
    ]
    path = from_fits(tmp_path, fits.TableHDU.from_columns(columns))
    path.write_bytes(path.read_bytes().replace(b"77.777", b" " * 6).replace(b"7777", b"   *"))
    rows = read_catalogue(path)
    np.testing.assert_array_equal(rows.numbers("M"), [17.5, np.nan, np.nan])
    np.testing.assert_array_equal(rows.numbers("N"), [1, np.nan, 3])


def write_cds(folder, heading, records):
    (folder / "ReadMe").write_text(
        f"File Summary:\n{RULE}table1.dat  20  {records}  Galaxies\n{RULE}\n"
        f"Byte-by-byte Description of file: notes.dat\n{RULE} 1-  4 A4 --- M Other\n{RULE}\n"
        f"Byte-by-byte Description of file: {heading}\n{RULE} Bytes Format Units Label\n{RULE}"
        f"  1-  5 F5.2 mag   M    ? Magnitude\n  7- 10 F4.1 [mJy] logS [0/5]?=9.9 Flux, which\n"
        f"                          is long\n{RULE}Note: 1 I2 a b\n"
    )
    (folder / "table1.dat.gz").write_bytes(gzip.compress(b"17.50  3.0\n  ---  9.9\n16.00\n"))
    return folder / "table1.dat.gz"


@pytest.mark.parametrize(
    "heading", ["table1.dat", "table*.dat", "table?.dat.gz", "a, table[12].dat"]
)
def test_cds_as_it_is_served(tmp_path, heading):
    rows = read_catalogue(write_cds(tmp_path, heading, 3))
    assert rows.names == ["M", "logS"]
    np.testing.assert_array_equal(rows.numbers("M"), [17.5, np.nan, 16])
    np.testing.assert_array_equal(rows.linear("logS"), [1000, np.nan, np.nan])


def test_sextractor_names_its_columns_in_comments(tmp_path):
    header = "#   1 NUMBER  Running\n#   2 MAG_APER Fixed [mag]\n#   4 ALPHA_J2000 RA [deg]\n"
    (tmp_path / "test.cat").write_text(header + "  1 17.1 17.2 10.5\n  2 18.1 18.2 11.5\n")
    rows = read_catalogue(tmp_path / "test.cat")
    assert rows.numbers("MAG_APER_1").tolist() == [17.2, 18.2]
    assert rows.numbers("ALPHA_J2000").tolist() == [10.5, 11.5]


@pytest.mark.parametrize("index", [pd.RangeIndex(5, 7, name="ID"), pd.Index([5, 6], name="ID")])
def test_a_parquet_index_is_a_column(tmp_path, index):
    pd.DataFrame({"X": [1.5, 2.5]}, index=index).to_parquet(tmp_path / "table")
    assert read_catalogue(tmp_path / "table").text("ID").tolist() == ["5", "6"]


def write_tables(folder, kind, tables):
    path = folder / "table"
    if kind == "fits":
        return from_fits(folder, *(fits.BinTableHDU(each, name=n) for n, each in tables.items()))
    if kind == "votable":
        document = votable.tree.VOTableFile()
        for name, table in tables.items():
            document.resources.append(votable.from_table(table).resources[0])
            document.resources[-1].tables[0].name = name
        document.to_xml(str(path))
    for name, table in tables.items():
        if kind == "hdf5":
            table.write(path, format=kind, path=name, append=True)
        elif kind == "groups":
            with h5py.File(path, "a") as file:
                file.create_group(name).update({key: table[key] for key in table.colnames})
        elif kind == "vizier":
            with path.open("a") as file:
                file.write(f"#Table\t{name}:\n{table.to_pandas().to_csv(sep='\t', index=False)}\n")
    return path


@pytest.mark.parametrize("kind", ["fits", "votable", "hdf5", "groups", "vizier"])
def test_the_table_that_has_the_columns_is_read(tmp_path, kind):
    tables = {
        "FIELDS": Table({"RA": [0.5, 1.5], "SEEING": [1.1, 1.2]}),
        "NORTH": Table({"RA": [1.5, 2.5], "Z": [0.1, 0.2], "N": [1, 2]}),
        "SOUTH": Table({"RA": [3.5, 4.5], "Z": [0.3, 0.4]}),
    }
    path = write_tables(tmp_path, kind, tables)
    assert read_catalogue(path, ["RA", "Z * N"]).numbers("RA").tolist() == [1.5, 2.5]
    for choice in ("south", 3):
        assert read_catalogue(path, table=choice).numbers("Z").tolist() == [0.3, 0.4]
    with pytest.raises(PhistarError, match=r"several tables with these columns .* `table`"):
        read_catalogue(path, ["RA", "Z"])
    with pytest.raises(PhistarError, match="no table 'NORHT'"):
        read_catalogue(path, table="NORHT")


def test_a_file_that_says_it_is_incomplete_is_refused(tmp_path):
    table = {"X": np.arange(1000.0), "Y": np.ones(1000)}

    def changed(kind, change):
        return change(saved(tmp_path, table, kind).read_bytes())

    overflow = b'</TABLE><INFO name="QUERY_STATUS" value="OVERFLOW"/>'
    for content in (
        changed("votable", lambda xml: xml.replace(b"</TABLE>", overflow)),
        changed("votable", lambda xml: xml.replace(b"<TABLE", b'<TABLE nrows="2000" ', 1)),
        changed("fits", lambda whole: whole[:-5760]),
        changed("ascii.ipac", lambda text: b"\\QUERY_STATUS = 'OVERFLOW'\n" + text),
        changed("csv", lambda text: text + b"#INFO\tQUERY_STATUS=OVERFLOW\ttruncated result\n"),
        changed("csv", lambda text: b"#INFO\tWarning=truncated result (maxtup=50)\n" + text),
    ):
        (tmp_path / "cut").write_bytes(content)
        with pytest.raises(PhistarError, match="cut is incomplete"):
            read_catalogue(tmp_path / "cut")
    with pytest.raises(PhistarError, match="incomplete: it has 3 of the 50 rows"):
        read_catalogue(write_cds(tmp_path, "table1.dat", 50))


@pytest.mark.parametrize("kind", ["csv", "ascii.ecsv", "ascii.ipac", "fits"])
def test_text_in_another_encoding_is_named_where_it_is_used(tmp_path, kind):
    path = saved(tmp_path, {"TYPE": ["IrrXgulier", "Spirale"], "Z": [0.1, 0.2]}, kind)
    path.write_bytes(path.read_bytes().replace(b"rX", "ré".encode("cp1252")))
    rows = read_catalogue(path)
    assert rows.numbers("Z").tolist() == [0.1, 0.2]
    with pytest.raises(PhistarError, match=r"'TYPE' .* row 1, .* save it as UTF-8"):
        rows.where("TYPE != 'Irrégulier'")


def test_a_spreadsheet_is_named(tmp_path):
    with zipfile.ZipFile(tmp_path / "galaxies.xlsx", "w") as workbook:
        workbook.writestr("[Content_Types].xml", "")
        workbook.writestr("xl/workbook.xml", "")
    with pytest.raises(PhistarError, match=r"is an Excel workbook \(xlsx\); save .* as CSV"):
        read_catalogue(tmp_path / "galaxies.xlsx")


def test_an_open_quotation_mark_loses_no_rows_in_silence(tmp_path):
    (tmp_path / "a.csv").write_text("X,NOTE\n" + "1,fine\n" * 200 + '2,"open\n3,lost\n')
    with pytest.raises(PhistarError, match="never closed"):
        read_catalogue(tmp_path / "a.csv")


@pytest.mark.parametrize("kind", FORMATS)
def test_other_columns_are_read_only_when_used(tmp_path, kind):
    path = saved(tmp_path, {"X": [1, 2, 3], "Y": [4, 5, 6]}, kind)
    rows = pickle.loads(pickle.dumps(read_catalogue(path, ["X > 1"]).subset([2, 0])))
    assert list(rows.columns) == ["X"]
    assert rows.numbers("Y").tolist() == [6, 4]
    rows = read_catalogue(path, ["X"])
    saved(tmp_path, {"X": [3, 2, 1], "Y": [6, 5, 4]}, kind)
    with pytest.raises(PhistarError, match="has changed since"):
        rows.numbers("Y")


@pytest.mark.parametrize(("rows", "columns", "note"), [(100_000, 4, 2000), (100_000, 300, 1)])
def test_memory_does_not_grow_with_unused_columns(tmp_path, rows, columns, note):
    with (tmp_path / "wide.csv").open("w") as file:
        print(*(f"C{place}" for place in range(columns)), "NOTE", sep=",", file=file)
        line = "0.12345," * columns
        file.writelines([f"{line}{'n' * note}\n", *[f"{line}n\n"] * (rows - 1)])
    program = (
        "import re; from phistar.survey import read_catalogue\n"
        "read_catalogue('wide.csv').numbers('C1 + C2')\n"
        r"print(re.search(r'VmHWM:\s*(\d+)', open('/proc/self/status').read())[1])"
    )
    kilobytes = subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path)
    assert int(kilobytes) < 300_000
