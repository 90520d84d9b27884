"""What a survey file leaves unsaid: its K-correction, or that `cuts` limit the luminosity."""

import warnings
from functools import cache

import pytest
from tests.studies.luminosity_mocks import Mock

from phistar.errors import Notice
from phistar.settings.sample import SampleSettings
from phistar.survey import describe, make_sample

KEYS = {
    "columns": {"ra": "ra", "dec": "dec", "redshift": "z", "magnitude": "m"},
    "limits": {"magnitude": [None, 17.5], "redshift": [0.01, 0.25]},
    "footprint": {"boxes": [{"ra": [0, 60], "dec": [0, 30]}]},
}


@cache
def table():
    return Mock(phi_star=0.0005).catalogue(1)


def notices(rows, **keys):
    """The settings go the way that they take to a job."""
    sent = describe(**KEYS | keys).model_dump(
        mode="json", exclude_defaults=True, include=set(SampleSettings.model_fields)
    )
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", Notice)
        make_sample(rows, SampleSettings.model_validate(sent))
    return [each.message.name for each in caught if each.category is Notice]


@pytest.mark.parametrize("fields", [{}, {"only": {}}])
def test_an_absent_k_correction_gets_a_notice_and_none_does_not(fields):
    assert notices(table(), fields=fields) == ["no_k_correction"]
    assert notices(table(), fields=fields, k_correction="none") == []


def test_a_k_correction_within_the_error_gets_no_notice():
    assert notices({name: values[::50] for name, values in table().items()}) == []


def test_none_may_be_written_where_no_k_correction_applies():
    assert not describe(k_correction="none").has_k_correction
