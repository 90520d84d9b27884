"""Quantities, other bands, and the units of flux and luminosity."""

import numpy as np
import pytest
from astropy import units
from astropy.table import Table
from tests.studies.selection_mocks import COLUMNS, COSMOLOGY, Masses, TwoBands, distance_modulus

from phistar.errors import PhistarError
from phistar.survey import complete_range, describe, make_sample, select, select_population

CASE = TwoBands(clustered=False, phi_star=0.002)


def population(**keys):
    whole = select(CASE.catalogue(1), CASE.survey())
    return select_population(whole.rows, whole.sample, **keys)


def test_a_quantity_is_the_same_however_it_is_written():
    catalogue = Table(CASE.catalogue(1))
    catalogue["LOG"] = catalogue["x"] + 2
    catalogue["DEX"] = catalogue["LOG"] * units.dex("solMass")
    catalogue["MASS"] = 10 ** catalogue["LOG"] * units.solMass
    forms = [
        {"column": "LOG", "log": True, "unit": "Msun", "error": "0.1"},
        {"column": "DEX", "error": "0.1"},
        {"column": "MASS", "error": "0.2302585 * MASS"},
    ]
    for form in forms:
        sample = make_sample(catalogue, CASE.survey(quantity=form))
        assert sample.log_luminosity == pytest.approx(catalogue["LOG"].value)
        assert sample.log_luminosity_error == pytest.approx(0.1)
        assert sample.selection.scale.solar_masses == 1


def test_only_magnitudes_are_corrected_for_evolution_unless_asked():
    catalogue = CASE.catalogue(1)

    def shift(**quantity):
        sample = make_sample(catalogue, CASE.survey(quantity=quantity))
        return (sample.log_luminosity - sample.at_Q(1.0).log_luminosity) / sample.redshift

    assert shift(column="x", log=True) == pytest.approx(0, abs=1e-9)
    assert shift(column="x", log=True, evolves=True) == pytest.approx(0.4)
    assert shift(column="-2.5 * x", unit="mag") == pytest.approx(0.4)


def test_a_population_in_another_band_takes_that_bands_k_correction():
    rows, sample = population(
        magnitude="b", band={"name": "B"}, k_correction={"polynomial": [0, 2.6]}
    )
    expected = rows.numbers("b") - distance_modulus(sample.redshift) - 2.6 * sample.redshift
    assert -2.5 * sample.log_luminosity == pytest.approx(expected, abs=1e-4)
    assert sample.vmax == pytest.approx(population()[1].vmax)
    with pytest.raises(PhistarError, match="needs its band's `k_correction`"):
        population(magnitude="b", band={"name": "B"})
    with pytest.warns(UserWarning, match="If it is another band"):
        population(magnitude="b")


def test_a_population_may_fill_part_of_the_volume():
    assert population(volume_fraction=0.25)[1].vmax == pytest.approx(population()[1].vmax / 4)


def test_a_population_inherits_only_the_keys_that_suit_its_measure():
    block = {"range": [-23, -16], "solar_magnitude": 4.7, "regions": 9}
    populations = {
        "part": {"where": "x > 7"},
        "blue": {"magnitude": "b", "k_correction": "none"},
        "mass": {"quantity": {"column": "x", "log": True}},
    }
    survey = CASE.survey(analyses={"luminosity_function": block}, populations=populations)
    found = [survey.analyses_of(name).luminosity_function for name in populations]
    assert [(each.range, each.solar_magnitude, each.regions) for each in found] == [
        ((-23, -16), 4.7, 9),
        ((-23, -16), None, 9),
        (None, None, 9),
    ]


@pytest.mark.parametrize(
    ("unit", "band", "per_area", "wanted"),
    [
        ("mJy", {"frequency": "1.4 GHz", "luminosity_unit": "W/Hz"}, lambda z: 1, "W/Hz"),
        (
            "mJy",
            {"wavelength": "1.4 GHz", "luminosity_unit": "erg/s"},
            lambda z: 1.4 * units.GHz,
            "erg/s",
        ),
        ("erg/s/cm2", {"energy": "2 keV"}, lambda z: 1, "erg/s"),
        ("W/m2", {"luminosity_unit": "Lsun"}, lambda z: 1, "Lsun"),
        (
            "Jy km/s",
            {"frequency": "115.27 GHz"},
            lambda z: 115.27 * units.GHz / (1 + z) / (299792.458 * units.km / units.s),
            "Lsun",
        ),
    ],
)
def test_luminosities_in_any_unit(unit, band, per_area, wanted):
    z, flux = np.array([0.1, 1.5]), np.array([7.0, 3.0])
    survey = describe(
        band=band,
        columns={"redshift": "z", "flux": {"name": "S", "unit": unit}},
        limits={"flux": [f"2 {unit}", None], "redshift": [0.01, 2]},
        footprint={"area": "1 deg2"},
    )
    sample = make_sample({"z": z, "S": flux}, survey)
    sphere = 4 * np.pi * COSMOLOGY.luminosity_distance(z) ** 2
    expected = sphere * flux * units.Unit(unit.replace("s/cm2", "(s cm2)")) * per_area(z)
    found = sample.log_luminosity * units.Unit(sample.selection.scale.unit)
    assert found.physical.to_value(wanted) == pytest.approx(expected.to_value(wanted), rel=1e-4)


@pytest.mark.parametrize(
    ("quantity", "cause"),
    [
        ({"column": "x + 2", "unit": "solMass"}, "add `log: true`"),
        ({"column": "-2.5 * x"}, "`unit: mag`"),
        ({"column": "10**x", "log": True}, "so it is no log"),
        ({"column": "x", "log": True, "unit": "suns"}, "no unit that astropy knows"),
        ({"column": "x", "log": True, "error": "-1"}, "is negative"),
        ({"column": "MSTAR"}, "'MSTAR' is not there"),
    ],
)
def test_a_quantity_that_is_misdescribed(quantity, cause):
    with pytest.raises(PhistarError, match=cause):
        make_sample(CASE.catalogue(1), CASE.survey(columns=COLUMNS, quantity=quantity))


def test_the_completeness_limit_is_where_one_per_cent_of_galaxies_go_unseen():
    """At z = 0.1, galaxies of mass x are seen if their M/L is below a value that follows from x."""
    sample = Masses(phi_star=0.1, error=0, clustered=False).sample().in_redshift_range(0.1, 0.2)
    faint, bright = complete_range(sample)
    least_luminosity = 0.4 * (distance_modulus(0.1) + 0.2 - 17.5 - 20.5)
    scatters_to_spare = (0.8 * (faint - 10.6) - least_luminosity) / 0.1
    assert 1.6 < scatters_to_spare < 3
    assert bright == np.inf
