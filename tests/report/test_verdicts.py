from decimal import Decimal

import pytest
from tests.update_expected import as_expected

from helpers import ROOT
from phistar.report.expected import departures
from phistar.report.published import AGREES, DIFFERS, UNTESTED, Published, read_paper, verdict
from phistar.results import Measurement


@pytest.mark.parametrize(
    ("published", "ours", "expected"),
    [
        ({"value": 0.93}, (0.81, 0.03), DIFFERS),
        ({"value": 0.93}, (0.88, 0.03), AGREES),
        ({"value": 3.4, "error": 0.9}, (1.9, 0.8), AGREES),
        ({"value": 3.4, "error": 0.9}, (4, 10), UNTESTED),
        ({"value": 4539}, (4538.8, None), AGREES),
        ({"value": 1.25, "is_inconclusive": True}, (1.25, 0.1), UNTESTED),
        ({"value": 260}, (261, None), DIFFERS),
        ({"value": 0.001, "is_upper_bound": True}, (1e-19, None), AGREES),
    ],
)
def test_verdicts(published, ours, expected):
    assert verdict(Published("x", "Table 1", **published), *ours) == expected


@pytest.mark.parametrize(
    "path", sorted(ROOT.glob("config/published/*.yaml")), ids=lambda path: path.stem
)
def test_every_published_number_is_tested_on_a_value_that_its_survey_measures(path):
    for published in read_paper(path).values:
        assert isinstance(published.value, int | Decimal), published.label
        for survey in published.surveys:
            assert (ROOT / f"config/surveys/{survey}.yaml").exists(), published.label
            expected = ROOT / f"config/expected/{survey}.csv"
            if expected.exists():
                assert f"\n{published.path}," in expected.read_text(), published.label


def test_a_trailing_zero_counts_as_printed(tmp_path):
    text = "{paper: a, title: b, surveys: [], values: [{label: c, source: d, value: 10.80}]}"
    (tmp_path / "paper.yaml").write_text(text)
    (published,) = read_paper(tmp_path / "paper.yaml").values
    assert published.printed == "10.80"
    assert [verdict(published, ours, None) for ours in (10.804, 10.81)] == [AGREES, DIFFERS]


def test_departures_from_the_expected_values(tmp_path):
    expected = tmp_path / "deep.csv"
    expected.write_text(as_expected({"P": Measurement(1.5, 0.5), "N": Measurement(300)}))
    assert departures({"P": Measurement(1.505, 0.501), "N": Measurement(300)}, expected) == []
    assert departures({"P": Measurement(1.52, 0.5)}, expected) == [
        "P is 1.52, not 1.5",
        "N is missing",
    ]
    assert departures({"P": Measurement(1.5, 0.6), "N": Measurement(301)}, expected) == [
        "the error of P is 0.6, not 0.5",
        "N is 301, not 300",
    ]
