import gzip

import numpy as np
import pytest

from helpers import bundled_survey, require_data
from phistar.errors import PhistarError
from phistar.papers.iifscz.archive import as_catalogue, format_iifscz, read_iifscz
from phistar.papers.iifscz.iras_2mrs import match_iras_to_2mrs
from phistar.survey import read_catalogue
from phistar.survey.cuts import select
from phistar.survey.masks import make_footprint

FIELDS = {
    "nameIRAS": np.array(["F00001+0002", "F23599-8959"]),
    "ra": np.array([0.25, 359.99999]),
    "dec": np.array([0.5, -89.99999]),
    "S60": np.array([0.361, 1480.42]),
    "S100": np.array([1.5, 2.0]),
    "nq3": np.array([3, 5]),
    "nq4": np.array([1, 2]),
    "zspecFlag": np.array([0, 0]),
    "z": np.array([0.0, 0.123456]),
    "alir": np.array([0.0, 12.34]),
    "nirtem": np.array([0, 4]),
    "nirflag": np.array([0, 3]),
}


def test_the_real_extract_reads_as_its_bytes_say():
    path = require_data("iras/iifscz_extract.dat") / "iras/iifscz_extract.dat"
    lines, columns = path.read_text().splitlines(), read_iifscz(path)

    def between(first, last):
        return np.array([float(line[first - 1 : last]) for line in lines])

    assert len(columns["name"]) == 1966
    for name, place in {
        "ra": (14, 23),
        "dec": (25, 34),
        "S60": (60, 68),
        "z": (302, 311),
        "log_L_IR": (422, 429),
        "template": (430, 436),
    }.items():
        np.testing.assert_array_equal(np.nan_to_num(columns[name]), between(*place))
    np.testing.assert_array_equal(columns["photometric"], between(546, 552) > 1)


def test_the_full_survey_file_takes_the_real_rows():
    survey, path = bundled_survey("iifscz"), "iras/iifscz_extract.dat"
    files = path, *survey.footprint.paths(), *survey.k_correction.paths()
    selected = select(read_iifscz(require_data(*files) / path), survey)
    assert make_footprint(survey.footprint).area / (4 * np.pi) == pytest.approx(0.61, abs=0.005)
    assert selected.cuts[-1][1] == selected.cuts[-3][1] > 1300


def test_written_fields_lie_where_the_fortran_format_puts_them():
    line = format_iifscz(FIELDS).splitlines()[1]
    places = (0, 12), (24, 34), (59, 68), (301, 311), (413, 420), (421, 425), (537, None)
    assert [line[slice(*place)] for place in places] == [
        "F23599-8959 ",
        " -89.99999",
        " 1480.420",
        "  0.123456",
        "  12.34",
        "   4",
        "  3",
    ]


def test_a_gzipped_file_reads_back_with_its_nulls(tmp_path):
    (path := tmp_path / "IIFSCz.dat.gz").write_bytes(gzip.compress(format_iifscz(FIELDS).encode()))
    columns = read_iifscz(path)
    np.testing.assert_equal(columns, as_catalogue(FIELDS))
    np.testing.assert_equal(columns["z"], [np.nan, 0.123456])
    np.testing.assert_equal(columns["S100"], [np.nan, 2])
    np.testing.assert_equal(columns["photometric"], [0, 1])


@pytest.mark.parametrize(
    "damage",
    [lambda text: text[:-200], lambda text: text.replace("   12.34", " 1 12.34"), lambda _: "a,b"],
)
def test_another_format_is_refused(tmp_path, damage):
    (path := tmp_path / "other.dat").write_text(damage(format_iifscz(FIELDS)))
    with pytest.raises(PhistarError, match=r"other\.dat is not in the IIFSCz's format"):
        read_iifscz(path)


def test_the_match_to_2mrs_gives_the_independent_counts():
    """They are from a separate match within 60″, of the same two files."""
    files = bundled_survey("iras_2mrs").archive.files.values()
    require_data(*files)
    columns = match_iras_to_2mrs(*map(read_catalogue, files))
    bright = (columns["S60"] >= 1.2) & (np.abs(columns["glat"]) > 20)
    assert bright.sum() == 2766
    # One pair is 60.2″ apart by the PSC's equatorial columns, and 59.8″ by its Galactic ones.
    assert np.isfinite(columns["cz"][bright]).sum() == 2477 - 1
