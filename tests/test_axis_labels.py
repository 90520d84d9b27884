"""An axis names its band or quantity, its unit and the Hubble constant."""

import pytest
from matplotlib.mathtext import MathTextParser

from phistar import axis_labels
from phistar.results import Origin
from phistar.settings.measurements import Band
from phistar.survey.measures import band_scale, quantity_scale
from phistar.survey.scale import Scale

IN_H, AT_70 = (Origin("survey", H0=hubble, Om0=0.3, band="r") for hubble in (100, 70))
INFRARED = band_scale(Band(wavelength="60 um"), "Jy").luminosity
MASS = quantity_scale("solMass", "H I mass")
SCALES = [
    Scale(),
    INFRARED,
    band_scale(Band(wavelength="21 cm", luminosity_unit="W/Hz"), "Jy").luminosity,
    band_scale(Band(), "Jy km/s").luminosity,
    MASS,
    quantity_scale("solMass/yr", "$FR"),
    quantity_scale("mag", "M_FUV"),
    quantity_scale(None),
]
PARAMETERS = {"log_phi_star": r"\log\,\phi^*", "magnitude_density": None, "log_x_density": None}


def test_a_hubble_constant_of_100_is_written_as_powers_of_h():
    assert axis_labels.measure(Scale(), IN_H) == r"$M_r$ $-\ 5\,\log_{10} h$ [mag]"
    assert r"h^{3}\,\mathrm{Mpc}^{-3}\ \mathrm{mag}^{-1}" in axis_labels.density(Scale(), IN_H)
    assert r"h^{-2}\,L_\odot" in axis_labels.measure(INFRARED, IN_H)
    assert r"h^{-1}\,\mathrm{Mpc}" in axis_labels.with_unit("$s$", IN_H, mpc=1)
    assert r"$h\,L_\odot" in axis_labels.integrated_density(Scale(), IN_H, "solLum")


def test_any_other_is_stated_and_so_is_that_of_a_users_quantity():
    assert axis_labels.measure(Scale(), AT_70) == "$M_r$ [mag], $H_0 = 70$"
    assert axis_labels.with_unit("$s$", AT_70, mpc=1) == r"$s$ [$\mathrm{Mpc}$], $H_0 = 70$"
    assert axis_labels.measure(MASS, IN_H) == f"{MASS.label}, $H_0 = 100$"


def test_a_coefficient_or_a_users_parameter_gets_no_unit_from_its_name():
    coefficient = r"(\log\,\phi^*)_2"
    label = axis_labels.parameter("log_phi_star_2", coefficient, "dex(Mpc-3)", Scale(), IN_H)
    assert label == f"${coefficient}$"
    assert axis_labels.parameter("C", "C", None, Scale(), IN_H) == "$C$"


@pytest.mark.parametrize("band", [None, "Ks", "1450 Å", r"$\oops{ MAG_1 - 0.1", "50%"])
def test_every_label_is_valid_mathtext_whatever_the_band_is_called(band):
    origin, parser = Origin("survey", H0=100, Om0=0.3, band=band), MathTextParser("path")
    for scale in SCALES:
        labels = [axis_labels.measure(scale, origin, mark) for mark in ("", "^*")]
        labels += [
            axis_labels.parameter(name, symbol, "dex(Mpc-3)", scale, origin)
            for name, symbol in PARAMETERS.items()
        ]
        for label in labels:
            assert parser.parse(label).width > 0
            assert "h" in label.replace("math", "") or "H_0" in label
