"""What a survey file leaves unsaid: its K-correction, or that `cuts` limit the luminosity."""

import warnings
from functools import cache

import numpy as np
import pytest
from astropy.cosmology import FlatLambdaCDM
from tests.studies.luminosity_mocks import Mock

from phistar.analyses.luminosity_function.fit import fit_within_cuts
from phistar.errors import Notice
from phistar.settings.luminosity import LuminosityFunctionSettings
from phistar.settings.sample import SampleSettings
from phistar.survey import describe, make_sample, select_population
from phistar.survey.cuts import select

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


def with_absolute_magnitudes():
    rows = table()
    modulus = FlatLambdaCDM(H0=100, Om0=0.3).distmod(rows["z"]).value
    return rows | {"M": rows["m"] - modulus - 1.1 * rows["z"], "odd": np.arange(len(modulus)) % 2}


def selected(cut, step=1, **keys):
    survey = describe(**KEYS, k_correction={"polynomial": [0, 1.1]}, cuts=[cut], **keys)
    return select({name: each[::step] for name, each in with_absolute_magnitudes().items()}, survey)


def test_a_cut_in_luminosity_cannot_hide_behind_a_saunders_function():
    """Left to bend to this cut, the function is undetermined."""
    sample = selected("M < -18.5", step=4).sample
    settings = fit_within_cuts(sample, LuminosityFunctionSettings(model="saunders"))[0]
    assert settings.range[1] == pytest.approx(-18.5, abs=0.02)


def test_a_population_keeps_the_cut_of_its_survey():
    found = selected("M > -21.2")
    part = select_population(found.rows, found.sample, where="M < -18")[1]
    assert part.selection.luminosity_cut == pytest.approx((0.4 * 18, 0.4 * 21.2), abs=0.01)


def test_a_cut_in_a_quantity_is_found():
    sample = selected("M < -19", quantity={"column": "2 - 0.4 * M", "log": True}).sample
    assert sample.selection.luminosity_cut == pytest.approx((9.6, np.inf), abs=0.01)


def test_a_cut_in_something_else_is_no_cut_in_luminosity():
    assert selected("odd == 1").sample.selection.luminosity_cut == (-np.inf, np.inf)
