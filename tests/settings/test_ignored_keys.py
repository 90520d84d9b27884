"""A key that would have no effect where it stands is refused, honoured, or given a notice."""

import warnings

import numpy as np
import pytest
import yaml
from astropy.io import fits
from astropy.table import Table

from helpers import ROOT
from phistar.errors import Notice, PhistarError
from phistar.io.summary import notice_unmatched_inputs
from phistar.results import Measurement
from phistar.simulate.catalogue import mock_catalogue
from phistar.survey import describe, load_survey
from phistar.survey.cuts import select
from phistar.workflow.plan import origin_of

BARE = yaml.safe_load("{catalogue: g.csv, analyses: {bivariate: {pairs: {p: {x: A, y: B}}}}}")
LIMITED = yaml.safe_load("""
columns: {ra: RA, dec: DEC, redshift: Z, magnitude: MAG}
limits: {magnitude: [null, 17], redshift: [0.01, 0.2]}
footprint: {boxes: [{ra: [0, 10], dec: [0, 5]}]}
""")
REAL = LIMITED | {"catalogue": "g.csv"}
FLUX = REAL | yaml.safe_load("""
band: {wavelength: 60 um}
columns: {ra: RA, dec: DEC, redshift: Z, flux: S}
limits: {flux: [1 Jy, null], redshift: [0.01, 0.2]}
""")
SCHECHTER = {"model": "schechter", "alpha": -1.2, "M_star": -20.5, "log_phi_star": -2}
SIMULATED = LIMITED | {"simulation": {"luminosity_function": SCHECHTER}}
HRS = yaml.safe_load((ROOT / "config/surveys/hrs_sim.yaml").read_text(encoding="utf-8"))
WEST, EAST = ({"boxes": [{"ra": [ra, ra + 5], "dec": [0, 5]}]} for ra in (0, 5))


@pytest.fixture
def load(tmp_path):
    """Load the survey file that has the keys of `base`, merged with the YAML text `changes`."""

    def loaded(base, changes):
        (tmp_path / "survey.yaml").write_text(yaml.safe_dump(base))
        return load_survey(tmp_path / "survey.yaml", yaml.safe_load(changes))

    return loaded


def cases(base, text):
    """A case for each line: a key, and after ` | ` the changes to `base` that make it idle."""
    rows = (map(str.strip, line.split(" | ")) for line in text.strip().splitlines())
    return [pytest.param(base, key, f"{{{changes}}}", id=key) for key, changes in rows]


WITHOUT_LIMITS = """
footprint | footprint: {area: 5 deg2}
k_correction | k_correction: {spectral_index: -1}
reliable_redshift | reliable_redshift: Q > 2
redshift_frame | redshift_frame: cmb
evolution | evolution: {Q: 1}
columns.ra | columns: {ra: RA, weight: W}
columns.magnitude | columns: {magnitude: MAG}
band.luminosity_unit | band: {luminosity_unit: W}
completeness.flux_bins | completeness: {flux_bins: 4}
completeness.cap | completeness: {cap: 3}
skip_checks: flux_limit | skip_checks: [flux_limit]
skip_checks: repeats | skip_checks: [repeats]
validation.clustering | validation: {clustering: {r0: 5}}
catalogue.files.extra | catalogue: {archive: iifscz, files: {catalogue: a, extra: b}}
"""
IN_A_REAL_SURVEY = """
columns.ra | columns: {glon: L, glat: B}
fields.a.columns.ra | fields: {a: {columns: {ra: R, dec: D, glon: L, glat: B}}, b: {}}
k_correction.poor_fit | k_correction: {polynomial: [0, 1], poor_fit: BAD}
fields.a.k_correction.poor_fit | fields: {a: {k_correction: {spectral_index: 1, poor_fit: BAD}}}
cuts | cuts: [A > 1], fields: {a: {cuts: [B > 1]}, b: {cuts: []}}
k_correction | k_correction: {spectral_index: 1}, fields: {a: {k_correction: none}}
columns.magnitude | fields: {a: {columns: {magnitude: R}}, b: {columns: {magnitude: RMAG}}}
table | table: 2, catalogue: null, fields: {a: {catalogue: a.fits}}
populations.g.band.luminosity_unit | populations: {g: {magnitude: G, band: {luminosity_unit: W}}}
validation.clustering | validation: {clustering: {r0: 5, depth: 0.01}}
analyses.jswml.P_cells | analyses: {jswml: {P: 1, P_cells: 9}}
analyses.jswml.Q_prior | analyses: {jswml: {Q: 1, Q_prior: [0, 1]}}
analyses.jswml.P_prior | analyses: {jswml: {P_prior: [0, 1]}}, fields: {a: {}, b: {}}
analyses.jswml.Q_prior | analyses: {jswml: {Q_prior: [0, 1]}}, limits: {magnitude: [9, {column: L}]}
analyses.clustering.P | analyses: {clustering: {radial: observed, P: 3}}
analyses.jswml.solar_magnitude | analyses: {jswml: {solar_magnitude: 4}}, quantity: {column: M, \
    log: true}
analyses.jswml.compare_jackknife_variances | analyses: {jswml: {P: 0, Q: 0, \
    compare_jackknife_variances: true}}
populations.m.analyses.jswml.solar_magnitude | populations: {m: {quantity: {column: M, unit: kg}, \
    analyses: {jswml: {solar_magnitude: 4}}}}
populations.red.analyses.clustering.samples.a.population | populations: {blue: {}, red: {analyses: \
    {clustering: {samples: {a: {population: blue}}}}}}
"""
WITH_FLUXES = """
analyses.luminosity_function.solar_magnitude | analyses: {luminosity_function: {solar_magnitude: 4}}
"""
IN_A_SIMULATION = """
simulation.bias | simulation: {bias: 0.5}
simulation.types.red.bias | simulation: {types: {red: {bias: 0.5}}}
simulation.k_scatter | simulation: {k_scatter: 1, types: {a: {k_scatter: 2}, b: {k_scatter: 0}}}
simulation.structures.0 | simulation: {structures: [{redshift: [0.3, 0.4], density: 2}]}
simulation.clustering | simulation: {clustering: {r0: 5}}, limits: {redshift: [0.3, 0.5]}
validation.clustering | validation: {clustering: {r0: 5}}
catalogue.files | catalogue: {archive: iifscz, files: {catalogue: a.dat}}
simulation.missing_redshifts | catalogue: {archive: gama}, \
    simulation: {missing_redshifts: {share: 0.1}}
"""
BESIDE_HRS = """
simulation.scatter | simulation: {scatter: 0.1}
simulation.hrs | catalogue: g.csv
"""


@pytest.mark.parametrize(
    ("base", "key", "changes"),
    [
        *cases(BARE, WITHOUT_LIMITS),
        *cases(REAL, IN_A_REAL_SURVEY),
        *cases(FLUX, WITH_FLUXES),
        *cases(SIMULATED, IN_A_SIMULATION),
        *cases(HRS, BESIDE_HRS),
    ],
)
def test_a_key_without_effect_is_refused_by_name(load, base, key, changes):
    with pytest.raises(PhistarError) as raised:
        load(base, changes)
    assert f".yaml: {key} has no effect " in str(raised.value)
    assert "\n" not in str(raised.value)


@pytest.mark.parametrize(
    ("base", "changes"),
    [
        (BARE, "{k_correction: none, evolution: {Q: 0}, redshift_frame: heliocentric}"),
        (BARE, "{columns: {id: N, weight: W}, completeness: {cap: 3}, skip_checks: [repeats]}"),
        (REAL, "{cuts: [A > 1], fields: {a: {cuts: [B > 1]}, b: {}}}"),
        (REAL, "{analyses: {jswml: {P: 1, P_cells: 25, Q_cells: 9, Q_prior: [0, 1]}}}"),
        (REAL, "{analyses: {jswml: {solar_magnitude: 4}}, populations: {m: {quantity: M}}}"),
        (FLUX, "{analyses: {jswml: {solar_magnitude: 4}}, populations: {b: {magnitude: B}}}"),
        (SIMULATED, "{simulation: {bias: 1}, columns: {glon: L, glat: B}}"),
    ],
)
def test_a_default_or_a_key_that_something_uses_is_accepted(load, base, changes):
    assert load(base, changes).name == "survey"


@pytest.mark.parametrize(
    "path", sorted(ROOT.glob("config/surveys/*.yaml")), ids=lambda path: path.stem
)
def test_a_survey_stays_valid_without_its_analyses(path):
    for swapped in ({}, BARE["analyses"]):
        keys = yaml.safe_load(path.read_text(encoding="utf-8")) | {"analyses": swapped}
        assert describe(**keys).analyses.requested == list(swapped)


def test_the_library_refuses_a_footprint_without_limits_once_it_is_to_be_used():
    with pytest.raises(PhistarError, match="footprint has no effect"):
        describe(footprint=WEST, analyses=BARE["analyses"])
    blocks = describe(footprint=WEST)
    with pytest.raises(PhistarError, match="footprint has no effect"):
        select({"A": np.ones(3)}, blocks)


def test_fields_must_agree_on_how_their_quantity_is_treated(load):
    fields = "{a: {quantity: {column: M, complete: [9, null]}}, b: {quantity: MASS}}"
    with pytest.raises(PhistarError, match=r"one quantity\.complete"):
        load(REAL, f"fields: {fields}")


@pytest.fixture(scope="module")
def galaxies():
    columns = LIMITED["columns"] | {"glon": "L", "glat": "B", "magnitude_error": "E", "id": "N"}
    return mock_catalogue(describe(**SIMULATED | {"columns": columns}), np.random.default_rng(1))


def test_a_field_reads_its_own_table_of_the_surveys_file(galaxies, tmp_path):
    is_west = galaxies["RA"] < 5
    tables = [fits.table_to_hdu(Table(galaxies)[chosen]) for chosen in (is_west, ~is_west)]
    fits.HDUList([fits.PrimaryHDU(), *tables]).writeto(tmp_path / "g.fits")
    fields = {"west": {"footprint": WEST}, "east": {"footprint": EAST, "table": 2}}
    survey = describe(**LIMITED | {"footprint": None}, table=1, fields=fields)
    assert len(select(tmp_path / "g.fits", survey).sample) == len(is_west)


def test_a_fields_equatorial_positions_replace_the_surveys_galactic_ones():
    columns = {"glon": "L", "glat": "B", "redshift": "Z", "magnitude": "MAG"}
    fields = {"a": {}, "b": {"columns": {"ra": "RA", "dec": "DEC"}}}
    parts = describe(**LIMITED | {"columns": columns}, fields=fields).parts.values()
    assert [part.columns.given("ra", "glon") for part in parts] == [["glon"], ["ra"]]


def test_a_field_may_skip_the_check_for_repeated_rows(galaxies):
    repeated = {name: np.r_[values, values[:20]] for name, values in galaxies.items()}
    with pytest.raises(PhistarError, match="rows repeat"):
        select(repeated, describe(**LIMITED, fields={"a": {}}))
    survey = describe(**LIMITED, fields={"a": {"skip_checks": ["repeats"]}})
    assert len(select(repeated, survey).sample) == len(repeated["Z"])


@pytest.mark.parametrize(("second", "shared"), [("N", "N"), ("NAME", None)])
def test_ids_that_only_the_fields_state_reach_the_tables(second, shared):
    fields = {"a": {"columns": {"id": "N"}}, "b": {"columns": {"id": second}}}
    assert describe(**LIMITED, fields=fields).id_column == shared


@pytest.mark.parametrize(
    ("key", "changes"),
    [
        ("footprint", {"fields": {"a": {"footprint": WEST}, "b": {"footprint": EAST}}}),
        ("limits.magnitude", {"fields": {"a": {"limits": {"magnitude": [None, 16.5]}}}}),
        (
            "columns.magnitude_error",
            {"columns": LIMITED["columns"] | {"magnitude_error": "E"}, "quantity": "MAG"},
        ),
    ],
)
def test_a_key_that_fields_or_a_quantity_supersede_gets_a_notice(galaxies, key, changes):
    with pytest.warns(Notice, match=f"{key} has no effect"):
        select(galaxies, describe(**LIMITED | changes))


def test_a_key_that_one_field_keeps_gets_no_notice(galaxies):
    keys = LIMITED | {"footprint": WEST, "fields": {"a": {}, "b": {"footprint": EAST}}}
    with warnings.catch_warnings(record=True, action="always") as given:
        select(galaxies, describe(**keys))
    assert not [each for each in given if "no effect" in str(each.message)]


def test_a_truth_that_matches_no_result_gets_a_notice():
    summary = {"density_evolution": {"P": Measurement(1.0)}}
    with pytest.warns(Notice, match=r"has no density_evolution\.p;"):
        notice_unmatched_inputs(summary, ["density_evolution.P", "density_evolution.p"])


@pytest.mark.parametrize(
    ("keys", "stated"),
    [
        ({"band": {"name": "r", "wavelength": "0.62 um"}}, "survey, band r, 0.62 µm, H0"),
        ({"band": {"wavelength": "0.62 um"}}, "survey, band 0.62 µm, H0"),
        ({"band": "r", "quantity": "MASS"}, "survey, selected in r, H0"),
        ({"quantity": "MASS"}, "survey, H0"),
    ],
)
def test_headers_state_all_of_the_band(keys, stated):
    assert str(origin_of(describe(**LIMITED, **keys))).startswith(stated)
