"""What a general selection costs beside release 0.1.0, and a mass function beside pydftools.

./run python -m tests.benchmarks selection
"""

import sys
import types
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from unittest import mock

import numpy as np
import yaml
from astropy.table import Table
from tests.benchmarks.commands import ROOT, best_of, released_checkout
from tests.benchmarks.timing import print_table, race
from tests.studies.selection_mocks import COLUMNS, Case, Fields, Masses, distance_modulus

from phistar.luminosity import Schechter, fit_with_volumes


@dataclass(frozen=True)
class OneBand(Case):
    def observe(self, columns, x, rng):
        columns["m"] = -2.5 * x + distance_modulus(columns["z"]) + 1.1 * columns["z"]
        return columns["m"] < 17.5

    def keys(self):
        return {
            "limits": {"magnitude": [None, 17.5], "redshift": list(self.redshift)},
            "footprint": self.footprint,
        }


@dataclass(frozen=True)
class FieldsInTwoBands(Fields):
    def observe(self, columns, x, rng):
        kept = super().observe(columns, x, rng)
        colour = 0.8 + 0.4 * (x - self.log_star) + rng.normal(0, 0.2, len(x))
        columns["b"] = columns["m"] + colour + 1.5 * columns["z"]
        return kept

    def keys(self):
        fields = super().keys()["fields"]
        for field in fields.values():
            limits = [None, field["limits"]["magnitude"][1] + 0.9]
            blue = {"magnitude": "b", "limits": limits, "k_correction": {"polynomial": [0, 2.6]}}
            field["other_limits"] = [blue]
        return {"fields": fields, "limits": {"redshift": list(self.redshift)}}


def write_survey(folder, case):
    path = Path(folder, f"{case!r}.fits".replace(" ", ""))
    Table(case.catalogue(1)).write(path)
    keys = {"catalogue": str(path), "columns": COLUMNS, "k_correction": {"polynomial": [0, 1.1]}}
    survey = keys | case.keys() | {"analyses": {"luminosity_function": {}}}
    return yaml.safe_load(yaml.safe_dump(survey)), len(case.sample())


def from_file_to_report(sizes, repeats):
    with released_checkout() as folder, ProcessPoolExecutor(1) as pool:
        for size in sizes:
            # In a process of its own, since a child's peak memory starts from its parent's.
            one, count = pool.submit(write_survey, folder, OneBand(size / 6.3e5, False)).result()
            fields, more = pool.submit(
                write_survey, folder, FieldsInTwoBands(size / 5.8e5, False)
            ).result()
            runs = {
                ("one band, release 0.1.0", count): (one, folder),
                ("one band", count): (one, ROOT),
                ("three fields, two bands", more): (fields, ROOT),
            }
            best = best_of(runs, repeats)
            first = next(iter(best.values()))[0]
            for name, (seconds, megabytes) in best.items():
                yield *name, seconds, seconds / first, round(megabytes)


def import_pydftools():
    """It was written for attrs 17 and NumPy 1, and imports an unneeded plotting library."""
    import attr

    field = attr.ib

    def with_old_keyword(*arguments, convert=None, **keywords):
        return field(*arguments, converter=convert, **keywords)

    vars(np).update(float=float, int=int, product=np.prod)
    stand_in = types.SimpleNamespace(ChainConsumer=None)
    with mock.patch.object(attr, "ib", with_old_keyword):
        sys.modules.setdefault("chainconsumer", stand_in)
        import pydftools
    return pydftools


def mass_functions(sizes):
    peer = import_pydftools()

    def theirs(x, error, volume):
        selection = peer.selection.SelectionVeffPoints(xval=x, veff=volume)
        model = peer.model.Schechter(p0=(-2, np.median(x), -1))
        fit = peer.dffit.DFFit(
            data=peer.dffit.Data(x=x, x_err=error), selection=selection, model=model
        )
        return fit.fit.p_best

    for size in sizes:
        case = Masses(size / 7.3e5, clustered=False)
        sample = case.sample()
        arrays = sample.log_luminosity, sample.log_luminosity_error, sample.vmax
        ours = partial(fit_with_volumes, arrays[0], arrays[2], Schechter, error=arrays[1])
        times = race({"ours": ours, "peer": partial(theirs, *arrays)}, repeats=2)
        knees = float(ours().model.log_star), float(theirs(*arrays)[1])
        yield (
            len(sample),
            *times.values(),
            times["peer"] / times["ours"],
            *(f"{each:.3f}" for each in knees),
        )


def main(quick):
    rows = from_file_to_report(*(([20_000], 1) if quick else ([20_000, 1_000_000], 5)))
    print_table(
        ["Survey", "Galaxies", "phistar run (s)", "Over 0.1.0", "Largest process (MB)"], rows
    )
    header = ["Galaxies", "phistar (s)", "pydftools (s)", "Ratio", "log M*", "Peer's log M*"]
    print_table(header, mass_functions([2_000] if quick else [2_000, 200_000]))
