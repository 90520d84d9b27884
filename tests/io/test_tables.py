"""One small catalogue, saved in every way that users save one, reads the same."""

import gzip

import h5py
import numpy as np
import pandas as pd
import pytest
from astropy.table import MaskedColumn, Table

from phistar.errors import PhistarError
from phistar.settings.measurements import Column
from phistar.survey import Catalogue, read_catalogue

RA, DEC = [10.5, 187.625, 359.25], [-0.5, 12.25, -45.75]
Z, MAG = [0.1, np.nan, 0.025], [19.8, 15.25, 12.0]
ROWS = [
    ["ID", "RA", "DEC", "Z", "MAG"],
    ["a", "10.5", "-0.5", "0.1", "19.8"],
    ["b", "187.625", "12.25", "", "15.25"],
    ["c", "359.25", "-45.75", "0.025", "12.0"],
]


def text(separator=",", null="", rows=ROWS):
    return "".join(separator.join(cell or null for cell in row) + "\n" for row in rows)


def table():
    redshift = MaskedColumn([0.1, 0, 0.025], mask=[False, True, False])
    return Table({"ID": ["a", "b", "c"], "RA": RA, "DEC": DEC, "Z": redshift, "MAG": MAG})


def read_text(tmp_path, content):
    (tmp_path / "galaxies.csv").write_bytes(content.encode())
    return read_catalogue(tmp_path / "galaxies.csv")


def assert_is_the_catalogue(catalogue):
    positions = catalogue.positions(Column(name="RA"), Column(name="DEC"))
    np.testing.assert_allclose(positions, [RA, DEC], rtol=1e-12)
    np.testing.assert_array_equal(catalogue.numbers("Z"), Z)
    np.testing.assert_array_equal(catalogue.numbers("MAG"), MAG)


def with_angles(*pairs):
    return [
        ROWS[0],
        *([row[0], *pair, *row[3:]] for row, pair in zip(ROWS[1:], pairs, strict=True)),
    ]


TEXTS = {
    "csv": text(),
    "tsv": text("\t"),
    "semicolons": text(";"),
    "decimal commas": text(";").replace(".", ","),
    "pipes": text("|"),
    "spaces": text("   ", null="nan"),
    "padded": text(" , "),
    "quoted": text(rows=[[f'"{cell}"' for cell in row] for row in ROWS]),
    "crlf": text().replace("\n", "\r\n"),
    "byte-order mark": "\ufeff" + text(),
    "lower case": text().lower(),
    "title": "My galaxies\n\n" + text(),
    "spreadsheet title": "My galaxies,,,,\nExported,2024,,,\n,,,,\n" + text(),
    "excel's hint": "sep=;\n" + text(";"),
    "blank rows": text().replace("\n", "\n\n,,,,\n"),
    "trailing separators": text().replace("\n", ",\n"),
    "commented header": "# made by hand, in 2024\n# " + text(),
    "casjobs": "#Table1\n" + text(),
    "vizier": "#INFO\n\n"
    + text("\t", " ", [ROWS[0], ["", "deg", "deg", "", "mag"], ["--"] * 5, *ROWS[1:]]),
    "unicode minus": text().replace("-", "−"),
    "fortran exponent": text().replace("0.025", "2.5D-02"),
    "colons": text(
        rows=with_angles(
            ("00:42:00", "-00:30:00"), ("12:30:30", "+12:15:00"), ("23:57:00.0", "-45:45")
        )
    ),
    "letters": text(
        rows=with_angles(
            ("0h42m0s", "-0d30m0s"), ("12h30m30s", "12°15′0″"), ("23 57 00", "-45 45 00")
        )
    ),
    **{
        f"null {null}": text(null=null)
        for null in ("-99", "-9999", "-99.99", "null", "NaN", "...", "#N/A")
    },
}


@pytest.mark.parametrize("content", TEXTS.values(), ids=TEXTS)
def test_text_variants(tmp_path, content):
    assert_is_the_catalogue(read_text(tmp_path, content))


@pytest.mark.parametrize("compressed", [False, True])
@pytest.mark.parametrize(
    "kind", ["fits", "ascii.ecsv", "votable", "ascii.ipac", "ascii.csv", "ascii.mrt"]
)
def test_formats_are_told_by_content(tmp_path, kind, compressed):
    path = tmp_path / "galaxies"
    table().write(path, format=kind)
    if compressed:
        path.write_bytes(gzip.compress(path.read_bytes()))
    assert_is_the_catalogue(read_catalogue(path))


def test_parquet_keeps_units_and_nullable_ids(tmp_path):
    with_unit = table()
    with_unit["MAG"].unit = "mag"
    with_unit.write(tmp_path / "a.parquet")
    assert_is_the_catalogue(read_catalogue(tmp_path / "a.parquet"))
    assert read_catalogue(tmp_path / "a.parquet").units["MAG"] == "mag"

    ids = pd.array([2**62 + 1, None, 2**62 + 2], dtype="Int64")
    table().to_pandas().assign(ID=ids).to_parquet(tmp_path / "b.parquet")
    catalogue = read_catalogue(tmp_path / "b.parquet")
    assert_is_the_catalogue(catalogue)
    assert catalogue.text("ID").tolist() == [str(2**62 + 1), "", str(2**62 + 2)]


def test_hdf5_as_a_table_or_as_columns(tmp_path):
    table().write(tmp_path / "a.h5", path="data/galaxies", serialize_meta=True)
    assert_is_the_catalogue(read_catalogue(tmp_path / "a.h5"))
    with h5py.File(tmp_path / "b.h5", "w") as file:
        for name, values in {"RA": RA, "DEC": DEC, "Z": Z, "MAG": MAG}.items():
            file[f"galaxies/{name}"] = values
    assert_is_the_catalogue(read_catalogue(tmp_path / "b.h5"))


def test_single_precision_columns_of_shape_n_by_1(tmp_path):
    columns = {"RA": RA, "DEC": DEC, "Z": Z, "MAG": MAG}
    Table({name: np.float32(values)[:, None] for name, values in columns.items()}).write(
        tmp_path / "a.fits"
    )
    catalogue = read_catalogue(tmp_path / "a.fits")
    assert_is_the_catalogue(catalogue)
    assert all(values.dtype.isnative for values in catalogue.columns.values())


@pytest.mark.parametrize(
    "convert", [lambda t: t, Table.to_pandas, lambda t: dict(t.columns), Table.as_array]
)
def test_tables_in_memory(convert):
    assert_is_the_catalogue(Catalogue.of(convert(table())))


def test_minus_zero_degrees_keeps_its_sign_or_is_refused(tmp_path):
    parts = ["h", "m"], ["d", "dm"]
    catalogue = read_text(tmp_path, "h,m,d,dm\n1,30,-00,30\n2,0,00,30\n3,0,-5,15\n")
    np.testing.assert_allclose(catalogue.positions(*parts), [[22.5, 30, 45], [-0.5, 0.5, -5.25]])
    integers = Catalogue.of({"h": [1, 3], "m": [0, 0], "d": [0, -5], "dm": [30, 15]})
    with pytest.raises(PhistarError, match="lost its sign"):
        integers.positions(*parts)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (text().replace("15.25", "<30"), "column 'MAG' has '<30' in row 2, which is a limit"),
        (text().replace("15.25", "bright"), "column 'MAG' has 'bright' in row 2, which is not a"),
        (text(";").replace("15.25", "1,525"), "column 'MAG' .* may group thousands"),
        (text().replace("MAG", "MAGS"), "column 'MAG' is not there. Did you mean 'MAGS'"),
        (text().replace("ID", "MAG"), "column 'MAG' is ambiguous"),
        (text() + "d,1,2,3,4,5,6\n", "rows do not fit its 5 columns"),
        (text(" "), "row 2 has too few cells"),
        (text(rows=ROWS[1:]), "no row gives names"),
        (text(rows=ROWS[:1]), "header but no rows"),
        ("", "has no rows"),
        (text().encode("utf-16").decode("latin-1"), "not UTF-8"),
        ("SIMPLE  = T", "cannot be read"),
    ],
)
def test_what_is_ambiguous_is_named(tmp_path, content, cause):
    with pytest.raises(PhistarError, match=f"galaxies.csv.*{cause}"):
        read_text(tmp_path, content).numbers("MAG")


def test_units_are_read_or_declared_but_never_guessed():
    catalogue = Catalogue.of(Table({"S": [300.0], "T": [300.0]}, units={"S": "mJy"}))
    assert catalogue.quantity(Column(name="S"), "Jy") == pytest.approx(0.3)
    assert catalogue.quantity(Column(name="T", unit="uJy"), "Jy") == pytest.approx(3e-4)
    with pytest.raises(PhistarError, match="'T' has no unit"):
        catalogue.quantity(Column(name="T"), "Jy")
    with pytest.raises(PhistarError, match="no form of km/s"):
        catalogue.quantity(Column(name="S"), "km/s")


@pytest.mark.parametrize(
    ("file", "rows", "column", "first"),
    [
        ("formats/sdss_casjobs.csv", None, "ra", 2.02344282607),
        ("formats/cds/table2", 338, "RAh", 0),
        ("formats/irsa_gator.tbl", None, None, None),
        ("formats/gama_query.fits", None, None, None),
        ("formats/ned_cone.vot", None, None, None),
        ("formats/vizier_export.tsv", 338, "Size", 5.2),
        ("iras/rbgs.mrt", 629, "RAh", 0),
        ("iras/2mrs.dat", 44572, "Ks", 9.537),
    ],
)
def test_files_as_archives_deliver_them(data_folder, file, rows, column, first):
    if not (data_folder / file).exists():
        pytest.skip(f"needs {file} in the data folder")
    catalogue = read_catalogue(data_folder / file)
    assert len(catalogue) == rows if rows else len(catalogue) > 0
    if column:
        assert catalogue.numbers(column)[0] == first
