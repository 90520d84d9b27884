"""The fit in one call is the workflow's."""

import numpy as np
import pytest

from notebook_examples import KEYS, columns, sample
from phistar.analyses.luminosity_function.analysis import analyse
from phistar.errors import FitError, NotDefinedError, Notice, PhistarError
from phistar.luminosity import ModifiedSchechter
from phistar.notebook import fit_luminosity_function
from phistar.settings.luminosity import LuminosityFunctionSettings
from phistar.survey import describe, make_sample, quantity_scale


def masses():
    noise = np.random.default_rng(4).normal(2, 0.1, len(sample()))
    return sample().with_quantity(sample().log_luminosity + noise, quantity_scale("solMass"), 0.1)


@pytest.mark.filterwarnings("ignore::phistar.errors.Notice")
@pytest.mark.parametrize(
    ("make", "keys"),
    [
        (sample, {}),
        (sample, {"range": [-22, -17], "bins": 10, "normalisation": "vmax", "regions": 12}),
        (sample, {"redshift": [0.02, 0.2], "P": 1, "Q": 0.5, "fixed": {"alpha": -1.2}}),
        (sample, {"model": "saunders", "density_range": [-23, -15], "solar_magnitude": 4.6}),
        (masses, {}),
    ],
)
def test_values_errors_and_bins_are_those_of_the_analysis(make, keys):
    fit = fit_luminosity_function(make(), **keys)
    analysis = analyse(make(), LuminosityFunctionSettings(**keys))
    reported = analysis.summary["luminosity_function"]["sty"]
    table = fit.to_table()
    assert {
        row["parameter"]: (row["value"], row["error"] or None, row["unit"] or None) for row in table
    } == {name: (each.value, each.error, each.unit) for name, each in reported.items()}
    for name, pair in fit.parameters.items():
        assert pair == pytest.approx((reported[name].value, reported[name].error or 0), rel=1e-12)
    for name, binned in analysis.result.binned.items():
        np.testing.assert_array_equal(getattr(fit, name).phi, binned.phi)
        np.testing.assert_array_equal(getattr(fit, name).error, binned.error)


def test_a_model_may_be_a_class():
    assert isinstance(fit_luminosity_function(sample(), ModifiedSchechter).model, ModifiedSchechter)


def test_an_outlier_is_named_by_its_place_in_the_sample():
    table = {name: values.copy() for name, values in columns().items()}
    place = int(np.argmax(table["Z"]))
    table["MAG"][place] = 12
    galaxies = make_sample(table, describe(**KEYS))
    fit = fit_luminosity_function(galaxies, redshift=[0.03, 0.25])
    assert fit.outliers.tolist() == [galaxies.log_luminosity.argmax()]
    assert "outliers set aside: 1" in repr(fit)


def test_a_poor_fit_gives_notice():
    with pytest.warns(Notice, match="misses the galaxies"):
        fit_luminosity_function(sample(), fixed={"alpha": -0.3})


def test_a_biased_estimator_is_refused():
    with pytest.raises(NotDefinedError, match="SWML is biased"):
        _ = fit_luminosity_function(masses()).swml


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"posterior": True}, "no key of this fit called 'posterior'"),
        ({"region": 8}, "Did you mean 'regions'"),
        ({"regions": 1}, "regions"),
        ({"model": "shechter"}, "schechter"),
        ({"model": {"log_phi": "a + x * z", "parameters": {"a": 1}}}, "fit_evolving"),
    ],
)
def test_bad_keys_are_refused(keys, message):
    with pytest.raises(PhistarError, match=message):
        fit_luminosity_function(sample(), **keys)


def test_a_failed_fit_raises():
    with pytest.raises(FitError):
        fit_luminosity_function(sample().subset(np.arange(5)))
