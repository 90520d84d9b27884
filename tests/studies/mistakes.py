"""How often sound surveys are refused or get a notice, and mistakes are corrected or refused.

./run python -m tests.studies.mistakes
"""

import tempfile
import warnings
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from astropy import units
from astropy.table import Table
from astropy_healpix import HEALPix
from tests.benchmarks.timing import print_table

from phistar.analyses.luminosity_function import analysis
from phistar.analyses.luminosity_function.fit import fit_within_cuts
from phistar.errors import FitError, Notice, PhistarError
from phistar.luminosity import fit_density_evolution
from phistar.simulate.catalogue import mock_catalogue
from phistar.survey import describe, make_footprint, select

# The thresholds were chosen on seeds below 2000, and from 5000 up.
LARGEST = range(2520, 2523)
SOUND, MISTAKEN = range(2000, LARGEST.stop), range(3010, 3170)
UNCHECKED = ["flux_limit", "redshift_limit", "empty_footprint", "outside_footprint"]
SIZES = 0.002 * 1.3 ** np.arange(24)


def sky(shape, area, rng):
    """A footprint of about that `area` in deg²."""
    side, west = np.sqrt(area), rng.uniform(0, 360)

    def box(start, width, height):
        return {"ra": [start % 360, (start + width) % 360], "dec": [-height / 2, height / 2]}

    return {
        "square": {"boxes": [box(west, side, side)]},
        "strip": {"boxes": [box(west, min(6 * side, 200), area / min(6 * side, 200))]},
        "circle": {"circles": [{"ra": west, "dec": 40, "radius": side / np.sqrt(np.pi)}]},
        "patches": {"boxes": [box(west + 1.5 * side * n, side / 2, side / 2) for n in range(4)]},
        "all sky": {"boxes": [{"glat": [10, 90]}, {"glat": [-90, -10]}]},
    }[shape]


@dataclass(frozen=True)
class Drawn:
    """A catalogue with its survey's keys. `depth` is each galaxy's limit less its magnitude."""

    keys: dict
    table: dict

    @property
    def depth(self):
        if "magnitude" in self.keys["limits"]:
            return self.keys["limits"]["magnitude"][1] - self.table["m"]
        return 2.5 * np.log10(self.table["m"] / float(self.keys["limits"]["flux"][0].split()[0]))

    def keeping(self, kept):
        return replace(self, table={name: values[kept] for name, values in self.table.items()})

    def with_columns(self, **columns):
        return replace(self, table=self.table | columns)

    def with_keys(self, **keys):
        return replace(self, keys=self.keys | keys)

    def selected(self, **keys):
        return select(self.table, describe(**self.keys | keys))


def draw(seed, fewest=50):
    """A sound, clustered survey of any shape, depth and size, with at least `fewest` galaxies."""
    rng = np.random.default_rng(seed)
    while True:
        size = 1.8e6 if seed % 200 == 7 else np.exp(rng.uniform(np.log(fewest), np.log(6e4)))
        size = 4e6 if seed in LARGEST else size
        if len((drawn := survey_of_about(size, rng)).table["z"]) >= fewest:
            return drawn


def survey_of_about(size, rng):
    shape = (
        "all sky" if size > 1e5 else rng.choice(["square", "strip", "circle", "patches", "all sky"])
    )
    limit = rng.uniform(15, 23)
    per_square_degree = min(10 ** (0.56 * (limit - 14.3)), 10 ** (3 + 0.36 * (limit - 20)))
    area = np.clip(size / per_square_degree, 0.02, 1500)
    if shape == "all sky":
        limit = 14.3 + np.log10(size / 34_000) / 0.56
    limit, typical = round(limit, 2), min(0.1 * 10 ** (0.17 * (limit - 17.6)), 0.8)
    far = typical * rng.choice([1, 2, 4])
    P, Q = (rng.uniform(-3, 3), rng.uniform(0, 1.5)) if rng.random() < 0.4 else (0.0, 0.0)
    alpha = 0.2 if rng.random() < 0.15 else rng.uniform(-1.4, -0.9)
    function = {"model": "schechter", "alpha": alpha, "log_phi_star": -2}
    keys = {
        "columns": {"ra": "ra", "dec": "dec", "redshift": "z", "magnitude": "m"},
        "limits": {
            "magnitude": [None, limit],
            "redshift": [typical * rng.choice([0.02, 0.1, 0.4]), far],
        },
        "footprint": sky(shape, area, rng),
        "k_correction": {"polynomial": [0, 1.1]},
        "evolution": {"Q": Q},
        "analyses": {"luminosity_function": {"model": "schechter", "P": P}},
    }
    if rng.random() < 0.4:  # the same survey in janskys
        keys["columns"] = {
            "ra": "ra",
            "dec": "dec",
            "redshift": "z",
            "flux": {"name": "m", "unit": "Jy"},
        }
        keys["limits"] = {
            "flux": [f"{3631 * 10 ** (-0.4 * limit):.3g} Jy", None],
            "redshift": keys["limits"]["redshift"],
        }
        keys["band"], function["log_L_star"] = {"wavelength": "0.62 um"}, 9.94
    else:
        function["M_star"] = -20.5
    simulation = {
        "luminosity_function": function,
        "density_evolution": {"P": P},
        "luminosity_evolution": {"Q": Q},
        "clustering": {
            "r0": rng.uniform(3.5, 7),
            "velocity_dispersion": 300,
            "depth": min(far, 0.3),
        },
    }
    if far > 0.3:  # beyond the clusters, shells fluctuate
        simulation["shells"] = {"bins": 60, "volume": 3000}
    if keys["limits"]["redshift"][0] >= 0.3:
        del simulation["clustering"]
    return Drawn(keys, mock_catalogue(describe(**keys, simulation=simulation), rng))


def outcome(drawn):
    """The refusal or the notices that the sample and its luminosity function get."""
    with warnings.catch_warnings(record=True, action="always") as caught:
        try:
            sample = drawn.selected().sample
        except PhistarError as error:
            return "refused", str(error)
        try:
            analysis.analyse(sample, describe(**drawn.keys).analyses.luminosity_function)
        except FitError as error:
            return "no fit", str(error)
    notices = [each.message for each in caught if isinstance(each.message, Notice)]
    notices = [each for each in notices if each.name != "small_sample"]  # it finds no mistake
    return ("notice", f"{notices[0].name}: {notices[0]}") if notices else ("clean", "")


def sound(seed):
    drawn = draw(seed)
    unstated = None
    if drawn.keys["evolution"]["Q"]:
        analyses = {"luminosity_function": {"model": "schechter"}}
        unstated = outcome(drawn.with_keys(evolution={}, analyses=analyses))
    return len(drawn.table["z"]), outcome(drawn), unstated


def part_of_sky(drawn, fraction):
    """Whether each galaxy lies in that `fraction` of the footprint, cut off at a slant."""
    ra, dec = make_footprint(describe(**drawn.keys).footprint).even_points(4096)
    start = np.degrees(np.angle(np.exp(1j * np.radians(ra)).sum())) - 180
    line = np.quantile((ra - start) % 360 + dec, fraction)
    return (drawn.table["ra"] - start) % 360 + drawn.table["dec"] < line


# Each makes a mistake of some size, and also returns it as it would be analysed with no correction.
def limit_too_deep(drawn, size, rng, folder):
    return (mistaken := drawn.keeping(drawn.depth > size)), mistaken


def two_depths(drawn, size, rng, folder):
    is_shallow = part_of_sky(drawn, rng.uniform(0.3, 0.8))
    return (mistaken := drawn.keeping((drawn.depth > 3 * size) | ~is_shallow)), mistaken


def redshift_gap(drawn, size, rng, folder):
    low, high = np.quantile(
        drawn.table["z"], rng.uniform(0.05, 0.95) * (1 - size) + np.array([0, size])
    )
    return (
        mistaken := drawn.keeping((drawn.table["z"] < low) | (drawn.table["z"] > high))
    ), mistaken


def unfilled_area(drawn, size, rng, folder):
    return (mistaken := drawn.keeping(~part_of_sky(drawn, size))), mistaken


def missing_redshifts(drawn, size, rng, folder):
    fails = rng.random(len(drawn.depth)) < size * np.exp(-drawn.depth / 0.7)
    return drawn.with_columns(z=np.where(fails, np.nan, drawn.table["z"])), drawn.keeping(~fails)


def rounded(drawn, size, rng, folder):
    limits, values = drawn.keys["limits"], drawn.table["m"]
    if "magnitude" in limits:
        step, limit = -size / 2, limits["magnitude"][1]
        limits = limits | {"magnitude": [None, limit + step / 2]}
    else:
        limit = float(limits["flux"][0].split()[0])
        step = size / 2 * limit
        limits = limits | {"flux": [f"{limit + step / 2} Jy", None]}
    values = limit + step * (np.floor((values - limit) / step) + 0.5)
    mistaken = drawn.with_columns(m=values).with_keys(limits=limits)
    return mistaken, mistaken.with_columns(m=values + 1e-4 * step * rng.random(len(values)))


def counted_twice(drawn, size, rng, folder):
    grid, file = HEALPix(32), Path(folder, f"{size}.fits")
    completeness = (1 - size) ** rng.uniform(0.5, 1.5, grid.npix)
    Table({"C": completeness}, meta={"NSIDE": 32, "ORDERING": "RING"}).write(file, overwrite=True)
    own = completeness[grid.lonlat_to_healpix(*(drawn.table[x] * units.deg for x in ("ra", "dec")))]
    kept = rng.random(len(own)) < own
    weighted = drawn.with_keys(columns=drawn.keys["columns"] | {"weight": "w"})
    footprint = drawn.keys["footprint"] | {"healpix": {"file": file, "frame": "icrs"}}
    mistaken = weighted.with_columns(w=1 / own).with_keys(footprint=footprint)
    return mistaken.keeping(kept), weighted.with_columns(w=1 / own / completeness.mean()).keeping(
        kept
    )


MISTAKES = {
    "A limit past a sharp edge": limit_too_deep,
    "Two depths": two_depths,
    "A gap in redshift": redshift_gap,
    "An area that is not filled": unfilled_area,
    "Targets without a redshift": missing_redshifts,
    "Rounded magnitudes or fluxes": rounded,
    "A map and weights for one loss": counted_twice,
}


def results(drawn, **keys):
    """φ*, L*, α and P, with their errors."""
    settings = describe(**drawn.keys).analyses.luminosity_function
    sample = drawn.selected(**keys).sample
    region = sample.regions(32)
    fit = fit_within_cuts(sample.corrected(P=settings.P), settings, region)[2].uncertainty
    rate = fit_density_evolution(sample, region=region)
    return np.r_[fit.value, rate.value], np.r_[fit.error, rate.error]


def verdict(drawn, make, seed, folder):
    """What becomes of the least mistake that moves a result by three errors; None if none does."""
    right, error = results(drawn, skip_checks=UNCHECKED)

    def shift(size):
        found = results(
            make(drawn, size, np.random.default_rng(seed), folder)[1], skip_checks=UNCHECKED
        )
        return np.abs((found[0] - right) / error).max()

    low, high = -1, len(SIZES)
    while high - low > 1:
        middle = (low + high) // 2
        try:
            low, high = (middle, high) if shift(SIZES[middle]) < 3 else (low, middle)
        except PhistarError:  # so large a mistake leaves no fit
            high = middle
    if high == len(SIZES):
        return None
    mistaken = make(drawn, SIZES[high], np.random.default_rng(seed), folder)[0]
    try:
        is_corrected = bool(mistaken.selected().corrections)
    except PhistarError:
        return "refused", SIZES[high]
    try:
        found, own_error = results(mistaken)
    except FitError:
        return "no fit", SIZES[high]
    is_right = np.all(np.abs(found - right) < 2 * own_error)
    return "corrected" if is_corrected and is_right else "missed", SIZES[high]


def mistaken(seed):
    drawn = draw(seed, fewest=300)
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"):
        try:
            return len(drawn.table["z"]), {
                name: verdict(drawn, make, seed, folder) for name, make in MISTAKES.items()
            }
        except FitError:  # the sound survey has no fit to be moved
            return len(drawn.table["z"]), {}


def main(sound_seeds=SOUND, mistaken_seeds=MISTAKEN):
    with ProcessPoolExecutor(2) as pool:
        sounds, mistakes = (
            list(pool.map(sound, sound_seeds)),
            list(pool.map(mistaken, mistaken_seeds)),
        )
    groups = {
        "Under 500 galaxies": [each for count, each, _ in sounds if count < 500],
        "500 to 10,000": [each for count, each, _ in sounds if 500 <= count < 10_000],
        f"10,000 to {max(count for count, *_ in sounds):,}": [
            each for count, each, _ in sounds if count >= 10_000
        ],
        "All": [each for _, each, _ in sounds],
        "Those that evolve, with that left unstated": [each for *_, each in sounds if each],
    }
    tallies = {name: Counter(kind for kind, _ in found) for name, found in groups.items()}
    kinds = "refused", "notice", "no fit"
    print_table(
        ["Sound surveys", "Number", "Refused", "With a notice", "Too small to fit"],
        (
            [name, tally.total(), *(tally[kind] for kind in kinds)]
            for name, tally in tallies.items()
        ),
    )
    tallies = {
        name: Counter(found[name][0] for _, found in mistakes if found.get(name))
        for name in MISTAKES
    }
    kinds = "corrected", "refused", "no fit", "missed"
    print_table(
        ["Mistake", "Surveys", "Corrected", "Refused", "No fit", "Missed"],
        (
            [name, tally.total(), *(tally[kind] for kind in kinds)]
            for name, tally in tallies.items()
        ),
    )
    return sounds, mistakes


if __name__ == "__main__":
    main()
