"""K-corrections from templates, and tables that are asked for more than they hold."""

import numpy as np
import pytest
from scipy.integrate import quad

from helpers import require_data
from phistar.errors import PhistarError
from phistar.io.catalogue import Catalogue
from phistar.settings.corrections import CompletenessSettings, KCorrection
from phistar.survey import describe, make_footprint
from phistar.survey.completeness import check_imaging_table
from phistar.survey.cosmology import interpolate
from phistar.survey.kcorrection import k_curves, read_curve, shared_curve


def spectrum(wavelength):
    return 1.2 + np.tanh((wavelength - 4000) / 300)


def response(wavelength):
    return np.clip(1 - np.abs(wavelength - 4700) / 800, 0, 1)


def template(folder, *, bluest=2000, order=1, delimiter=" ", header="", **keys):
    grids = np.linspace(bluest, 6000, 2000), np.arange(3000.0, 7000, 50)[::order]
    for function, grid in zip((spectrum, response), grids, strict=True):
        table = np.c_[grid, function(grid)]
        np.savetxt(
            folder / function.__name__, table, delimiter=delimiter, header=header, comments=""
        )
    return KCorrection(
        template={"spectrum": folder / "spectrum", "response": folder / "response", **keys}
    )


@pytest.mark.parametrize(("keys", "power"), [({}, 1), ({"counts": "energy"}, 0)])
@pytest.mark.parametrize("form", [{}, {"order": -1}, {"delimiter": ",", "header": "wave,value"}])
def test_a_template_matches_direct_integration(tmp_path, keys, power, form):
    def signal(z):
        def rate(at):
            return spectrum(at / (1 + z)) / (1 + z) * response(at) * at**power

        return quad(rate, 3900, 5500, points=[4700])[0]

    found = interpolate(shared_curve(template(tmp_path, **form, **keys), 0.3), 0.25)
    assert found == pytest.approx(-2.5 * np.log10(signal(0.25) / signal(0)), abs=1e-4)


def test_a_template_that_ends_too_soon_is_refused_with_the_wavelengths_needed(tmp_path):
    assert np.isfinite(shared_curve(template(tmp_path, bluest=3500), 0.1)).all()
    with pytest.raises(PhistarError, match=r"spans 3500 to 6000 Å.* needs 3000 to 5500 Å"):
        shared_curve(template(tmp_path, bluest=3500), 0.3)


def test_the_iras_response_is_to_energy():
    """The 60 µm colour corrections for S_ν ∝ ν^a, from the IRAS Explanatory Supplement."""
    published = {-3: 1.02, -2: 0.99, 0: 1.05, 1: 1.15, 2: 1.32, 3: 1.59}
    wavelength, weight = read_curve(
        require_data("iras/response_60um.dat") / "iras/response_60um.dat"
    )
    frequency = 60e4 / wavelength

    def worst_miss(weight):
        signal = {a: np.trapezoid(frequency**a * weight, frequency) for a in (-1, *published)}
        return max(abs(signal[a] / signal[-1] / value - 1) for a, value in published.items())

    assert worst_miss(weight) < 0.03 < 0.1 < worst_miss(weight * wavelength)


def test_colours_beyond_their_table_are_refused(tmp_path):
    np.savetxt(tmp_path / "k.dat", [[0, 0.5, 0, 0, 0, 1, 0, 0.3], [0.5, 1, 0, 0, 0, 2, 0, 0.8]])
    form = KCorrection(colour_tables={"band": tmp_path / "k.dat", "rest_colour": "C"})
    rows, kept = Catalogue({"C": np.array([0.1, 1.4])}), np.ones(2, dtype=bool)
    with pytest.raises(PhistarError, match=r"1 galaxies outside .* 0 to 1"):
        k_curves(form, rows, np.full(2, 0.1), far=0.2, kept=kept)


def test_a_completeness_that_is_still_falling_is_not_extended():
    imaging = {"column": "SB", "values": [20, 22, 24], "completeness": [1, 0.9, 0.4]}
    rows, kept = Catalogue({"SB": np.array([18.0, 25])}), np.ones(2, dtype=bool)
    check_imaging_table(CompletenessSettings(imaging=imaging, cap=2), rows, kept)
    with pytest.raises(PhistarError, match=r"runs from 18 to 25, .* ends at 24"):
        check_imaging_table(CompletenessSettings(imaging=imaging), rows, kept)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("2 rectangles\nunit d\n0 90 0 90\n90 180 0 90\n", None),
        (
            "2 rectangles\nsnapped\nrectangle 0 ( 4 caps, 1 weight):\n0 180 0 30\n0 180 30 90\n",
            None,
        ),
        (f"rectangle\nunit r\n0 {np.pi} 0 {np.pi / 2}\n", None),
        ("3 rectangles\n0 90 0 90\n", "incomplete: it has 1 of its 3"),
        ("0 90 0 90\n90 180 0\n", "line 2 needs 4 numbers"),
    ],
)
def test_rectangles_as_mangle_writes_them(tmp_path, text, cause):
    (tmp_path / "holes.rect").write_text(text)
    holes = [{"file": tmp_path / "holes.rect", "frame": "icrs"}]
    settings = describe(footprint={"hole_files": holes}).footprint
    if cause:
        with pytest.raises(PhistarError, match=cause):
            make_footprint(settings)
    else:
        assert make_footprint(settings).area == pytest.approx(3 * np.pi)
