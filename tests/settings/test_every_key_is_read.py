"""Every key of the survey file is read by the code that makes results.

Small surveys go through the library, while each read of a key is recorded. Reads that only validate
or copy a block do not count. If a new key fails here, give it to one of these surveys so that its
code runs; or, if a rule or its script is all that reads it, list it under READ_BY_THE_WORKFLOW.
"""

import re
import sys
from pathlib import Path
from typing import get_args, get_type_hints

import numpy as np
import pytest
import yaml
from astropy.table import Table
from pydantic import create_model

from helpers import ROOT, bundled_survey
from phistar.analyses.clustering import angular
from phistar.analyses.clustering.counts import count_sample
from phistar.analyses.clustering.own_randoms import read_randoms
from phistar.analyses.clustering.samples import prepare
from phistar.analyses.density_evolution import analysis as density_evolution
from phistar.analyses.jswml import analysis as jswml
from phistar.analyses.jswml.tables import luminosity_functions, make_tables
from phistar.analyses.luminosity_function import analysis as luminosity_function
from phistar.analyses.luminosity_function import evolving_fit, posterior, ranking, slice_fits
from phistar.settings.base import Settings
from phistar.settings.clustering import ClusteringSample, RandomCatalogue
from phistar.settings.sample import FieldSettings, SampleSettings
from phistar.settings.survey import Survey, describe
from phistar.settings.validation import ValidationSettings
from phistar.simulate.catalogue import mock_catalogue
from phistar.survey.cuts import select
from phistar.survey.frames import convert
from phistar.survey.masks import make_footprint
from phistar.survey.populations import select_population
from phistar.validation.fitted_trials import fitted_trials
from phistar.validation.trials import estimate, simulated_catalogue
from phistar.validation.truth import simulated_truth
from phistar.workflow.figure_files import check_figures
from phistar.workflow.plan import catalogue_path, origin_of

KEYS = yaml.safe_load(Path(__file__).with_name("every_key.yaml").read_text(encoding="utf-8"))
SELECTION = {key: KEYS[key] for key in ("columns", "limits", "footprint")}

READ_BY_THE_WORKFLOW = {
    "scripts/jswml/jswml_fit.py": """JswmlSettings.reference_density ReferenceDensity.delta
        ReferenceDensity.file ReferenceDensity.label ReferenceDensity.redshift""",
    "scripts/report/report.py": "Survey.title",
    "workflow/input_functions/bivariate.smk": "Analyses.bivariate",
    "workflow/input_functions/clustering.smk": """ClusteringSettings.samples_per_job
        ClusteringSettings.shards ClusteringSettings.s""",
    "workflow/rules/clustering.smk": "Analyses.angular_clustering",
    "workflow/input_functions/common.smk": "Survey.seed",
    "workflow/input_functions/figures.smk": "FigureSettings.header",
    "workflow/input_functions/fits.smk": "PosteriorSettings.chains PosteriorSettings.samples",
    "workflow/input_functions/jswml.smk": "JswmlSettings.compare_uncapped",
    "workflow/input_functions/luminosity.smk": """Analyses.selection_function
        LuminosityFunctionSettings.photometric_redshifts PhotometricRedshifts.realisations""",
    "workflow/input_functions/sample.smk": "Archive.files",
    "workflow/input_functions/validation.smk": "Survey.validation ValidationSettings.mocks",
    "workflow/rules/luminosity.smk": "PhotometricRedshifts.sigma PhotometricRedshifts.where",
}
"""By file, the keys that it names."""
PASSED_WHOLE = {"Cosmology", "Fiducial", "InputLuminosityFunction", "ReferenceSelection"}
"""Blocks that become the keywords of a call, which fails on any that it does not know."""
FURTHER_FITS = {
    "model_ranking": ranking.compare_models,
    "slice_fits": slice_fits.analyse_slices,
    "evolving_fit": evolving_fit.analyse_evolving,
    "posterior": posterior.prepare,
}
"""By rule, the steps whose params hold only some keys of `luminosity_function`."""
VALIDATING = {"model_post_init", "refuse_ignored_keys", "check_sample_keys"}
COPYING = {"given", "_in_field"}


def name_of(block, key):
    """`Class.key`, with the class that declares the key. A field's key replaces the survey's."""
    if block is FieldSettings and key in SampleSettings.model_fields:
        block = SampleSettings
    owner = next(each for each in block.__mro__ if key in each.__annotations__)
    return f"{owner.__name__}.{key}"


def keys_under(root):
    """The names of all keys in the block `root`, at any depth."""
    waiting, blocks = [root], set()
    while waiting:
        kind = waiting.pop()
        waiting += get_args(kind)
        if isinstance(kind, type) and issubclass(kind, Settings) and kind not in blocks:
            blocks.add(kind)
            hints = get_type_hints(kind)
            waiting += [hints[key] for key in kind.model_fields]
    return {name_of(block, key) for block in blocks for key in block.model_fields}


def is_a_use(key, frame):
    code = frame.f_code
    is_inherited = code.co_name == "galaxy_types" and key != "types"
    if is_inherited or code.co_name in COPYING or code.co_filename == __file__:
        return False
    while frame and frame.f_code.co_name not in VALIDATING:
        frame = frame.f_back
    return frame is None


def keys_read_by(run, *arguments):
    read = set()

    def recording(block, key):
        seen = type(block), key
        is_new = seen not in read and key in type(block).model_fields
        if is_new and is_a_use(key, sys._getframe(1)):
            read.add(seen)
        return object.__getattribute__(block, key)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Settings, "__getattribute__", recording)
        run(*arguments)
    return {name_of(block, key) for block, key in read}


def run_analyses(table, survey):
    rng, analyses = np.random.default_rng(1), survey.analyses
    rows, sample = (selected := select(table, survey)).rows, selected.sample
    select_population(rows, sample, **survey.choice_of("other"))
    for name in ("selection_function", "clustering", "bivariate"):
        estimate(name, getattr(analyses, name), rng, "", rows=rows, sample=sample)
    angular.analyse(rows, sample, survey, analyses.angular_clustering, seed=1)
    prepared = prepare(sample, rows, ClusteringSample(), analyses.clustering, seed=1)
    count_sample(prepared, analyses.clustering, analyses.clustering.s)
    density_evolution.analyse(sample, analyses.density_evolution)
    result = jswml.analyse(sample, analyses.jswml)
    make_tables(result, luminosity_functions(result, analyses.jswml), analyses.jswml)
    block = analyses.luminosity_function
    whole = luminosity_function.analyse(sample, block).result
    for step in FURTHER_FITS.values():
        step(sample, block, whole)
    assert block.has_slices  # as the workflow asks
    only_evolution = describe(**SELECTION, analyses={"density_evolution": {"regions": 4}})
    fitted_trials(only_evolution, {None: (rows, sample)}, ValidationSettings())


def write_files(folder):
    np.savetxt(folder / "flat.dat", [[1000, 1], [9000, 1]])
    np.savetxt(folder / "band.dat", [[5000, 1], [6000, 1]])
    np.savetxt(folder / "holes.dat", [[1, 1.1, 1, 1.1]])
    np.savetxt(folder / "k.dat", [[-9, 0.5, 0, 0, 0, 1, 0, 0], [0.5, 9, 0, 0, 0, 2, 0, 1]])
    (folder / "detection.csv").write_text("m,p\n5,1\n18,0.9\n")
    (folder / "moc.txt").write_text("0/4")


def select_in_other_ways(table, folder):
    write_files(folder)
    Table(table)["RA", "DEC"].write(folder / "randoms.csv")
    Table(table)["RA", "DEC", "Z", "A"].write(folder / "own.csv")
    own = RandomCatalogue(file=folder / "own.csv", redshift="Z", weight="A")
    read_randoms(own, make_footprint(describe(**SELECTION).footprint), np.random.default_rng(1))
    for changes in yaml.safe_load(OTHER_SELECTIONS):
        unchecked = ["flux_limit", "redshift_limit", "empty_footprint", "sed_band"]
        select(table, describe(folder=folder, **SELECTION | changes, skip_checks=unchecked))


OTHER_SELECTIONS = """
- k_correction: {template: {spectrum: flat.dat, response: band.dat}}
  quantity: {column: A}
  columns: {glon: L, glat: LAT, redshift: Z, magnitude: MAG}
  footprint: {area: 100 deg2, randoms: {file: randoms.csv}}
  completeness:
    imaging: {column: MAG, values: [0, 20], completeness: [1, 0.9]}
    redshift_success: {column: MAG, a: 2, b: 20, c: 1}
    detection: {file: detection.csv, magnitude: m, probability: p}
- k_correction: {colour_tables: {band: k.dat, rest_colour: 0.7}}
  limits: {magnitude: [null, {column: 17}], redshift: [0.005, 0.12]}
  footprint:
    circles: [{ra: 5, dec: 5, radius: 4}]
    holes: [{lon: [100, 101], frame: ecliptic}]
    hole_files: [{file: holes.dat, frame: icrs}]
    moc: moc.txt
- k_correction: {by_type: {column: type, types: {all: none}}}
  other_limits:
    - {magnitude: MAG, limits: [null, 17]}
    - {flux: {name: A, unit: Jy}, limits: [1 mJy, null]}
  fields: {only: {}}
- columns: {ra: RA, dec: DEC, redshift: Z, absolute_magnitude: -20 - log10(A)}
  limits: {redshift: [0.005, 0.12]}
  completeness: {detection: {file: detection.csv, absolute_magnitude: m - 30, probability: p}}
- limits: {magnitude: [null, 17], redshift: [0.005, 0.02]}
  k_correction:
    sed_fit:
      band: sdss_r0
      photometry:
        sdss_g0: {magnitude: MAG + 0.6, error: 0.1}
        sdss_r0: {magnitude: MAG, error: 0.1}
        sdss_i0: {magnitude: MAG - 0.3, error: 0.1}
"""
FIGURES = """
style: ggplot
overlay:
  made up:
    {analysis: jswml, population: other, file: points.csv, H0: 100,
     x: {name: M, unit: mag}, y: {name: phi, unit: Mpc-3 mag-1}, error: e}
"""


def run_everything(folder):
    rng, survey = np.random.default_rng(1), describe(**KEYS)
    table = mock_catalogue(survey, rng)
    table["A"], table["B"] = rng.lognormal(3, 1, (2, len(table["Z"])))
    table["L"], table["LAT"] = convert(table["RA"], table["DEC"], "icrs", "galactic")
    run_analyses(table, survey)
    select_in_other_ways(table, folder)
    (folder / "points.csv").write_text("M,phi,e\n-20,0.01,0.001\n")
    check_figures(describe(folder=folder, **KEYS, figures=yaml.safe_load(FIGURES)))
    simulated_truth(survey)
    origin_of(survey, "other")
    catalogue_path(bundled_survey("iifscz"))
    simulated_catalogue(bundled_survey("hrs_sim"), rng)
    own = {"log_phi": "a + 0 * x", "parameters": {"a": -3}}
    function = {"model": own, "range": [-22, -18]}
    mock_catalogue(describe(**SELECTION, simulation={"luminosity_function": function}), rng)


@pytest.fixture(scope="module")
def keys_read(tmp_path_factory):
    return keys_read_by(run_everything, tmp_path_factory.mktemp("files"))


def unread(root, keys_read):
    listed = " ".join(READ_BY_THE_WORKFLOW.values()).split()
    others = keys_under(root) - keys_read - {*listed, "Survey.format"}  # it has one valid value
    return sorted(name for name in others if name.partition(".")[0] not in PASSED_WHOLE)


def test_every_key_is_read(keys_read):
    assert not unread(Survey, keys_read)


def test_a_new_key_that_nothing_reads_is_found(keys_read):
    """Even if it is deep in the file, and has the name of a key that is read elsewhere."""
    inner = create_model("Inner", __base__=ValidationSettings, bins=(int, 1))
    outer = create_model("Outer", __base__=Settings, blocks=(dict[str, inner | None], {}))
    assert unread(outer, keys_read) == ["Inner.bins", "Outer.blocks"]


@pytest.mark.parametrize("file", READ_BY_THE_WORKFLOW)
def test_the_workflow_names_the_keys_that_only_it_reads(file):
    text = (ROOT / file).read_text(encoding="utf-8")
    for name in READ_BY_THE_WORKFLOW[file].split():
        assert name in keys_under(Survey)
        assert re.search(rf"""[."]{name.partition(".")[2]}\b""", text), name


def test_a_rule_passes_on_each_key_that_its_fit_reads():
    survey = describe(**KEYS)
    sample = select(mock_catalogue(survey, np.random.default_rng(1)), survey).sample
    block = survey.analyses.luminosity_function
    whole = luminosity_function.analyse(sample, block).result
    rules = (ROOT / "workflow/rules/fits.smk").read_text(encoding="utf-8")
    functions = (ROOT / "workflow/input_functions/fits.smk").read_text(encoding="utf-8")
    common = re.search(r"COMMON_TO_FITS = \((.*?)\)", functions, re.DOTALL)[1]
    for rule, step in FURTHER_FITS.items():
        text = rules.partition(f"rule {rule}:")[2].partition("\nrule ")[0]
        passed = {*re.findall(r'"(\w+)"', common + text), "range"}  # that comes with `whole`
        read = keys_read_by(step, sample, block, whole)
        needed = {key for key in type(block).model_fields if name_of(type(block), key) in read}
        assert "model" in needed and needed <= passed, rule
