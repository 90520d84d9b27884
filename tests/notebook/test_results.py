"""Every public result prints briefly, converts to a table, and plots."""

import pickle
import re
from dataclasses import replace

import numpy as np
import pytest
from astropy import units
from astropy.table import Table
from matplotlib import pyplot
from matplotlib.figure import Figure

from library_reference import public_names, types_of
from notebook_examples import KEYS, columns, examples, sample
from phistar.bivariate.family import Family
from phistar.errors import FitError, PhistarError
from phistar.luminosity import DoubleSchechter, Schechter, fit_sty, vmax_lf
from phistar.models.base import Model
from phistar.notebook.view import pretty
from phistar.survey import describe, make_sample, quantity_scale, select

# These hold a few numbers, which a dataclass prints well enough.
SMALL = {"Evolution", "Infall", "OwnModel", "Scale"}
# These are made from bare arrays, or hold nothing of the galaxies.
UNAWARE = {
    *("catalogue", "footprint", "distances", "regions", "own_volumes", "own_bins", "smoothed"),
    *("eddington", "goodness", "unlabelled", "tracers", "pair_counts", "angular", "window"),
    *("separations", "measurements", "bivariate_fit", "bivariate_model", "bootstrap"),
    *("marginal_fit", "kaplan_meier", "gehan"),
}


def having(method):
    return {name: each for name, each in examples().items() if hasattr(each, method)}


def new_axes():
    return Figure().subplots()


def test_every_public_type_has_an_example():
    lacking = {
        kind.__name__
        for public in public_names().values()
        for kind in types_of(public)
        if not issubclass(kind, Model | Family)
        and not any(isinstance(each, kind) for each in examples().values())
    }
    assert lacking == SMALL


def test_each_prints_a_few_short_lines():
    for name, result in having("__repr__").items():
        lines = repr(result).splitlines()
        assert len(lines) <= 10 and len(repr(result)) < 600, name
        assert lines[0] != type(result).__name__, name
        assert not re.search(r"array\(|np\.|\.\d{8}| at 0x", repr(result)), name


def test_each_that_knows_says_that_it_is_simulated():
    for name, result in having("__repr__").items():
        knows = name not in UNAWARE
        assert repr(result).startswith("SIMULATED: ") == knows, name
        if hasattr(result, "to_table"):
            assert result.to_table().meta.get("simulated", False) == knows, name
        if hasattr(result, "plot"):
            assert (result.plot(new_axes()).get_title("right") == "SIMULATED") == knows, name


def test_real_galaxies_are_not_called_simulated():
    real = make_sample(columns(), describe(**KEYS))
    for result in (real, fit_sty(real, Schechter), vmax_lf(real, np.linspace(7, 9, 5))):
        assert "simulated" not in repr(result).lower()
        assert "simulated" not in result.to_table().meta
        assert not result.plot(new_axes()).get_title("right")


def test_a_sample_can_be_marked_as_simulated():
    assert repr(select(columns(), describe(**KEYS), simulated=True).sample).startswith("SIMULATED")


def test_each_table_survives_a_file_with_units_that_astropy_knows(tmp_path):
    for name, result in having("to_table").items():
        table = result.to_table()
        table.write(tmp_path / f"{name}.ecsv")
        read = Table.read(tmp_path / f"{name}.ecsv")
        assert len(read) == len(table) > 0 and read.meta["description"], name
        for column in table.itercols():
            assert read[column.name].unit == column.unit
            assert not isinstance(column.unit, units.UnrecognizedUnit), (name, column.name)
        for unit in table["unit"] if "unit" in table.colnames else ():
            units.Unit(unit)


def test_each_plot_labels_its_axes_and_takes_a_style():
    for name, result in having("plot").items():
        axes = new_axes()
        assert result.plot(axes, c="purple", label="Mine") is axes
        assert axes.get_xlabel() and axes.get_ylabel(), name
        assert axes.lines[0].get_color() == "purple", name
        assert np.isfinite(axes.lines[0].get_xydata()).all(axis=1).any(), name
        assert axes.get_legend().get_texts()[0].get_text() == "Mine", name
        axes.figure.draw_without_rendering()


def test_a_fit_passes_through_its_binned_points():
    fit = examples()["fit"]
    axes = fit.plot(fit.swml.plot(new_axes()))
    points, curve = (line.get_xydata() for line in axes.lines)
    middle = points[(points[:, 0] > -21.5) & (points[:, 0] < -19)]
    assert middle[:, 1] == pytest.approx(np.interp(middle[:, 0], *curve[::-1].T), rel=0.15)
    table = fit.swml.to_table()
    assert set(points[:, 1]) == set(table["phi"][table["phi"] > 0])
    assert table["phi"].unit == "Mpc-3 mag-1" and "mag$^{-1}$" in axes.get_ylabel()
    assert axes.xaxis_inverted() and axes.get_yscale() == "log"
    assert axes.lines[0].get_color() != axes.lines[1].get_color()


def test_a_plot_makes_its_own_figure_or_keeps_the_users_labels():
    fit = examples()["fit"]
    first, second = fit.plot(), fit.plot()
    assert first.figure is not second.figure and pyplot.fignum_exists(first.figure.number)
    second.set_xlabel("Mine")
    assert fit.vmax.plot(second).get_xlabel() == "Mine"
    pyplot.close(first.figure), pyplot.close(second.figure)


def test_a_quantity_keeps_its_name_and_unit():
    scale = quantity_scale("solMass", "Mass in $")
    masses = sample().with_quantity(sample().log_luminosity + 2, scale)
    binned = vmax_lf(masses, np.linspace(9, 11, 5))
    assert "Mass in $" in repr(masses) and "dex(M☉)" in repr(binned)
    assert binned.to_table()["log_x"].unit == units.dex(units.solMass)
    axes = binned.plot(new_axes())
    assert axes.get_xlabel() == scale.label and not axes.xaxis_inverted()
    axes.figure.draw_without_rendering()


def test_values_without_a_sample_can_be_given_its_scale():
    axes = examples()["smoothed"].plot(new_axes(), scale=sample().selection.scale)
    assert axes.lines[0].get_xdata()[0] == -2.5 * 6.5


def test_an_evolving_fit_is_drawn_at_a_redshift():
    fit = examples()["evolving"]
    M, phi = fit.plot(new_axes(), redshift=0.2).lines[0].get_data()
    assert phi == pytest.approx(0.4 * fit.model.at(0.2)(-0.4 * M))
    with pytest.raises(PhistarError, match="does not evolve"):
        examples()["fit"].plot(new_axes(), redshift=0.2)


def test_a_posterior_plots_the_parameters_chosen():
    samples = examples()["samples"]
    axes = samples.plot(new_axes(), parameters=["log_phi_star", "alpha"])
    assert np.array_equal(axes.lines[0].get_ydata(), samples["alpha"])
    assert samples.plot(new_axes(), parameters="M_star").get_xlabel() == "$M^*$ [mag]"
    with pytest.raises(PhistarError, match="Did you mean 'M_star'"):
        samples.plot(new_axes(), parameters="Mstar")


def test_fixed_parameters_print_as_such():
    assert re.search(r"α +−1\.2 \(fixed\)", repr(examples()["sty"]))
    fit = fit_sty(sample(), DoubleSchechter, fixed={"alpha_2": -1.5, "log_phi_star_2": -3})
    assert re.search(r"log φ\*₂ +−3 \(fixed\)", repr(fit))


def test_tables_hold_the_results_own_values():
    found = examples()
    counts, multipoles = found["projected"], found["multipoles"]
    row = counts.to_table()[2 * 4 + 1]
    assert (row["rp_min"], row["pi_min"]) == (counts.rr.rp_edges[2], 5)
    assert row["xi"] == counts.xi()[2, 1]
    assert np.array_equal(multipoles.to_table()["xi_2"], multipoles.value[5:10])
    assert np.array_equal(found["wp"].to_table()["wp_error"], found["wp"].error)
    [rho] = (row for row in found["bootstrap"].to_table() if row["parameter"] == "rho")
    assert rho["error"] == pytest.approx(found["bootstrap"].error(lambda model: model.rho))
    fit = found["binned_fit"]
    assert fit.to_table()["error"][1] == pytest.approx(2.5 * fit.uncertainty.error[1])


def test_a_bootstrap_without_errors_still_prints():
    fits = examples()["bootstrap"]
    failed = replace(fits, replicates=[FitError("no maximum")] * 4)
    assert "no errors: 4 bootstrap replicates, of which 4 failed" in repr(failed)
    part = fits.select(lambda model: model.copula)
    assert repr(part) == "Gaussian, with 8 bootstrap replicates"
    with pytest.raises(PhistarError, match="no table"):
        part.to_table()


def test_an_empty_sample_prints():
    assert "0 galaxies" in repr(sample().subset(np.zeros(0, int)))


def test_labels_survive_a_pickle():
    for name in ("sample", "vmax", "wp", "rankings"):
        assert repr(pickle.loads(pickle.dumps(examples()[name]))) == repr(examples()[name])


def test_units_print_with_superscripts():
    assert pretty("dex(solLum Mpc-3)") == "dex(L☉ Mpc⁻³)"
    assert pretty("dex(1e+10 km s-1)") == "dex(1e+10 km s⁻¹)"
