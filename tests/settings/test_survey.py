import pytest

from helpers import ROOT
from phistar.errors import PhistarError
from phistar.survey import Survey, load_survey

TEXT = """\
name: deep
catalogue: galaxies.csv
columns: {ra: RA, dec: DEC, redshift: Z, magnitude: MAG}
limits:
  magnitude: [13.0, 19.5]
  redshift: [1e-2, 0.5]
footprint:
  boxes: [{ra: [350, 010], dec: [30, 40]}]
k_correction: none
analyses:
  selection_function:
"""


def load(tmp_path, text, **options):
    (tmp_path / "survey.yaml").write_text(text, encoding="utf-8")
    return load_survey(tmp_path / "survey.yaml", **options)


@pytest.mark.parametrize("text", [TEXT, "\ufeff" + TEXT, TEXT.replace("\n", "\r\n")])
def test_a_file_is_read_as_it_was_meant(tmp_path, text):
    survey = load(tmp_path, text)
    assert survey.catalogue == tmp_path / "galaxies.csv"
    assert survey.limits.redshift == (0.01, 0.5)
    assert survey.footprint.boxes[0].ra == (350, 10)
    assert survey.analyses.requested == ["selection_function"]


def test_a_population_may_ask_for_defaults_and_a_limit_may_have_an_exponent(tmp_path):
    more = """\
populations:
  red:
    analyses:
      luminosity_function:
      bivariate: {pairs: {gas: {x: {column: A, selection_limit: 1e7}, y: B}}}
"""
    analyses = load(tmp_path, TEXT + more).analyses_of("red")
    assert analyses.requested == ["luminosity_function", "bivariate"]
    assert analyses.bivariate.pairs["gas"].x.selection_limit == 1e7


def test_overrides_merge_and_are_coerced(tmp_path):
    survey = load(tmp_path, TEXT, overrides={"limits": {"redshift": ["0.02", "0.3"]}})
    assert (survey.limits.redshift, survey.limits.magnitude) == ((0.02, 0.3), (13, 19.5))


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("footprint", "footprnt", "unknown key 'footprnt'. Did you mean 'footprint'?"),
        ("redshift: Z", "redshfit: Z", "columns: unknown key 'redshfit'. Did you mean 'redshift'?"),
        (", magnitude: MAG", "", "columns.magnitude is required"),
        ("[13.0, 19.5]", "[19.5, 13.0]", "smaller limit first"),
        ("0.5]", "15000]", "give z, not cz"),
        ("[30, 40]", "[30, 100]", "latitudes lie in -90 to 90"),
        ("magnitude: [13.0, 19.5]", "flux: [0.3, null]", "a number and a unit"),
        ("name: deep", "name: ../deep", "names a folder"),
        ("name: deep", "name: deep\nname: wide", "line 2: name is given twice"),
        ("  redshift: [", "\tredshift: [", "line 6"),
        ("name: deep", "cosmology: {H0: 0.7}", "cosmology.H0"),
        ("none", "{spectral_index: -2, pivot: 0.1}", "pivot goes beside a polynomial"),
        ("deep", "\x00", "not a survey file"),
        ("catalogue: galaxies.csv", "", "give a catalogue"),
    ],
)
def test_a_mistake_is_one_line_that_names_it(tmp_path, old, new, cause):
    with pytest.raises(PhistarError) as raised:
        load(tmp_path, TEXT.replace(old, new))
    assert cause in str(raised.value)
    assert str(raised.value).startswith(str(tmp_path / "survey.yaml"))
    assert "\n" not in str(raised.value)


@pytest.mark.parametrize(
    "path", sorted(ROOT.glob("config/surveys/*.yaml")), ids=lambda path: path.stem
)
def test_bundled_surveys_survive_the_trip_through_params(path):
    survey = load_survey(path)
    plain = survey.model_dump(mode="json", by_alias=True, exclude_defaults=True)
    assert survey.name == path.stem
    assert Survey.model_validate(plain).model_dump() == survey.model_dump()
