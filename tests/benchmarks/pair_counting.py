"""Weighted DD + DR + RR beside Corrfunc, built from source for this processor, and TreeCorr."""

from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

import numpy as np
import treecorr
from Corrfunc.mocks import DDrppi_mocks, DDsmu_mocks, DDtheta_mocks
from tests.benchmarks.timing import peak_megabytes, print_table, race

from phistar.clustering import Points, count_pairs
from phistar.resampling import bootstrap_multiplicities, equal_area_regions
from phistar.survey import load_survey, make_sample, read_catalogue

REGIONS, REPLICATES = 100, 25
# Corrfunc's default grid, and one that suits some deep fields better.
GRIDS = {}, {"zbin_refine_factor": 2, "max_cells_per_dim": 200}
MODES = "r_p, π", "s, μ", "s", "θ"


@dataclass
class Case:
    """Each catalogue has the rows RA, Dec, distance and weight. `edges` are of r_p or s."""

    name: str
    galaxies: np.ndarray
    randoms: np.ndarray
    theta_edges: np.ndarray
    edges: np.ndarray = field(default_factory=lambda: np.geomspace(0.5, 30, 13))
    pi_max: int = 40
    mu_bins: int = 20
    mode: str = MODES[0]

    @property
    def bins(self):
        return {
            "r_p, π": {"rp_edges": self.edges, "pi_edges": np.arange(self.pi_max + 1)},
            "s, μ": {"s_edges": self.edges, "mu_edges": np.linspace(0, 1, self.mu_bins + 1)},
            "s": {"s_edges": self.edges},
            "θ": {"theta_edges": self.theta_edges},
        }[self.mode]

    def ours(self, *, threads=1, galaxies=(), randoms=()):
        one, two = (
            Points(ra, dec, None if self.mode == "θ" else distance, weight, **dict(options))
            for (ra, dec, distance, weight), options in (
                (self.galaxies, galaxies),
                (self.randoms, randoms),
            )
        )
        return [
            count_pairs(*job, **self.bins, threads=threads) for job in ([one], [one, two], [two])
        ]

    def peer(self, jobs, grid=GRIDS[0]):
        """Corrfunc's count of each catalogue, or pair of catalogues."""
        totals = []
        for first, *rest in jobs:
            keys = {"weight_type": "pair_product"}
            for number, rows in enumerate([first, *rest], start=1):
                keys |= {
                    f"{key}{number}": row
                    for key, row in zip(("RA", "DEC", "CZ", "weights"), rows, strict=True)
                }
            if self.mode == "θ":
                keys = {key: each for key, each in keys.items() if not key.startswith("CZ")}
                cells = DDtheta_mocks(not rest, 1, self.theta_edges, **keys)
            else:
                keys |= {"binfile": self.edges, "is_comoving_dist": True, **grid}
                if self.mode == MODES[0]:
                    cells = DDrppi_mocks(not rest, 1, 1, self.pi_max, **keys)
                else:
                    mu_bins = 1 if self.mode == "s" else self.mu_bins
                    cells = DDsmu_mocks(not rest, 1, 1, 1.0, mu_bins, **keys)
            totals.append(cells["npairs"] * cells["weightavg"] / (1 if rest else 2))
        return totals

    def faster_grid(self, jobs):
        if self.mode == "θ":
            return GRIDS[0]
        trials = {number: partial(self.peer, jobs, grid) for number, grid in enumerate(GRIDS)}
        seconds = race(trials, repeats=1)
        return GRIDS[min(seconds, key=seconds.get)]

    def tree_peer(self):
        """TreeCorr bins chords unless told otherwise, which is its faster way."""
        low, high = 2 * np.degrees(np.sin(np.radians(self.theta_edges[[0, -1]]) / 2))
        one, two = (
            treecorr.Catalog(ra=ra, dec=dec, w=weight, ra_units="deg", dec_units="deg")
            for ra, dec, _, weight in (self.galaxies, self.randoms)
        )
        totals = []
        for job in ([one], [one, two], [two]):
            bins = {"min_sep": low, "max_sep": high, "nbins": len(self.theta_edges) - 1}
            counts = treecorr.NNCorrelation(**bins, sep_units="deg", bin_slop=0)
            counts.process(*job, num_threads=1)
            totals.append(counts.weight)
        return totals

    def region_jobs(self, labels):
        """The pairs inside each region and across its border, with only the points within reach."""
        catalogues = self.galaxies, self.randoms
        directions = [unit_vectors(*catalogue[:2]) for catalogue in catalogues]
        reaches = [self.search_radii(catalogue[2]) for catalogue in catalogues]
        jobs = []
        for region in range(REGIONS):
            members = np.concatenate(
                [each[label == region] for each, label in zip(directions, labels, strict=True)]
            )
            centre = (members.min(axis=0) + members.max(axis=0)) / 2
            radius = np.linalg.norm(members - centre, axis=1).max()
            parts = []
            for rows, label, unit, reach in zip(
                catalogues, labels, directions, reaches, strict=True
            ):
                around = np.linalg.norm(unit - centre, axis=1) <= radius + reach
                parts += [
                    rows.compress(label == region, axis=1),
                    rows.compress(around & (label != region), axis=1),
                ]
            d, near_d, r, near_r = parts
            jobs += [[d], [d, near_d], [d, r], [d, near_r], [r, near_d], [r], [r, near_r]]
        # Corrfunc fails on a single point, which only the quick run's regions can be.
        return [job for job in jobs if all(part.shape[1] > 1 for part in job)]

    def search_radii(self, distance):
        """The largest chord, between unit vectors, from a point at this distance to a partner."""
        largest = self.edges[-1]
        if self.mode == "θ":
            return np.radians(self.theta_edges[-1])
        if self.mode != MODES[0]:  # along a tangent to the sphere
            angle = np.arcsin((largest / distance).clip(max=1))
            return np.where(distance > largest, 2 * np.sin(angle / 2), 2)
        # Both members are r_p / 2 from the line of sight, and the partner is nearer by π.
        along = np.sqrt((distance**2 - largest**2 / 4).clip(0))
        nearer = np.hypot(along - self.pi_max, largest / 2)
        across = largest**2 + (self.pi_max**2 - (distance - nearer) ** 2).clip(0)
        return np.where(along > self.pi_max, np.sqrt(across / (distance * nearer)), 2)


def unit_vectors(ra, dec):
    ra, dec = np.radians(ra), np.radians(dec)
    return np.column_stack([np.cos(dec) * np.cos(ra), np.cos(dec) * np.sin(ra), np.sin(dec)])


def uniform(count, rng, *, starts, width, dec, depth, nearest=0):
    """Weighted points that fill fields of one width in RA, from `nearest` to `depth` Mpc."""
    ra = rng.choice(starts, count) + rng.uniform(0, width, count)
    sines = rng.uniform(*np.sin(np.radians(dec)), count)
    distance = depth * np.cbrt(rng.uniform((nearest / depth) ** 3, 1, count))
    return np.array([ra, np.degrees(np.arcsin(sines)), distance, rng.uniform(0.5, 1.5, count)])


def cases(scale, rng):
    def pair(galaxies, randoms, **shape):
        return (uniform(int(scale * count), rng, **shape) for count in (galaxies, randoms))

    def angles(largest, bins=12):
        return np.geomspace(largest / 300, largest, bins + 1)

    def real(name, survey_file, *rest):
        survey = load_survey(Path(__file__).parents[2] / f"config/surveys/{survey_file}.yaml")
        if not survey.catalogue.exists():
            print(f"The {name} is left out: set PHISTAR_DATA.\n")
            return
        sample = make_sample(read_catalogue(survey.catalogue), survey)
        galaxies = np.array([sample.ra, sample.dec, sample.distance, np.sqrt(sample.distance)])
        galaxies = galaxies.compress(rng.random(len(sample)) < scale, axis=1)
        count = 3 * galaxies.shape[1]
        directions = sample.selection.footprint.draw(count, rng)
        yield Case(
            name, galaxies, np.array([*directions, *rng.choice(galaxies[2:], count, axis=1)]), *rest
        )

    sky = {"starts": [0], "width": 360, "dec": (-90, 90), "depth": 119}
    fields = {"starts": [129, 174, 211.5], "width": 12, "dec": (-2, 3), "depth": 835}
    strip = {"starts": [130], "width": 100, "dec": (-0.5, 0.5), "depth": 570}
    yield Case("all sky, z < 0.04", *pair(3e3, 6e4, **sky), angles(10))
    yield Case("180 deg², z < 0.3", *pair(5e4, 2.5e5, **fields), angles(0.6))
    thin, other = pair(1.5e4, 1.5e5, **strip), (np.geomspace(0.1, 15, 21), 60, 10)
    yield Case("100° × 1° strip, other bins", *thin, angles(1, 20), *other)
    cap = pair(1e4, 1e5, starts=[0], width=360, dec=(60, 90), depth=400)
    yield Case(
        "polar cap, uneven bins",
        *cap,
        angles(3),
        np.array([0.2, 0.5, 1, 2, 3, 5, 8, 12, 20]),
        50,
    )
    north = pair(3e4, 1.5e5, starts=[110], width=140, dec=(0, 60), depth=1500)
    baryons = np.linspace(10, 100, 19), 60, 100
    yield Case("7,000 deg², z < 0.6, to 100 Mpc", *north, angles(3, 15), *baryons)
    beam = pair(1e4, 8e4, starts=[149], width=1.4, dec=(1.5, 2.9), depth=3300)
    yield Case("2 deg², z < 1.6", *beam, angles(0.2, 10), np.geomspace(0.1, 20, 11))
    south = pair(2e4, 2e5, starts=[320, 20], width=35, dec=(-40, -25), depth=500)
    yield Case("two southern slabs, z < 0.17", *south, angles(1, 8), np.geomspace(0.3, 20, 10), 30)
    yield from real("real 2MRS, linear bins", "twomrs", angles(5), np.linspace(0.5, 15, 11), 30)

    shell = {"starts": [335], "width": 40, "dec": (-5, 20), "depth": 1750, "nearest": 1150}
    wide = np.geomspace(1, 60, 16), 80, 50
    yield Case("†1,000 deg², 0.43 < z < 0.7", *pair(8e4, 3e5, **shell), angles(1.5, 14), *wide)
    field = {"starts": [150], "width": 60, "dec": (-10, 45), "depth": 350}
    centres, randoms = pair(4e3, 1.6e5, **field)
    members = centres.repeat(rng.geometric(1 / 8, centres.shape[1]), axis=1)
    members[:2] += np.degrees(rng.normal(0, 1, members[:2].shape) / members[2])
    members[2] = abs(members[2] + rng.normal(0, 4, members.shape[1]))
    small = np.geomspace(0.01, 25, 18), 25, 30
    yield Case("†groups of galaxies, from 0.01 Mpc", members, randoms, angles(2, 17), *small)
    yield from real("†real G09", "gama_g09", angles(0.4, 9), np.geomspace(0.2, 16, 9))


def compare(case):
    """Our seconds and Corrfunc's; then the ratios of the other jobs, where the mode has them."""
    galaxies, randoms = case.galaxies, case.randoms
    regions = equal_area_regions(*randoms[:2], REGIONS)
    labels = [{"region": regions.label(*catalogue[:2])} for catalogue in (galaxies, randoms)]
    plain, found = [[galaxies], [galaxies, randoms], [randoms]], {}
    by_region = case.region_jobs([each["region"] for each in labels])
    grid, region_grid = case.faster_grid(plain), case.faster_grid(by_region[::25])
    seconds = race(
        {
            "ours": lambda: found.update(ours=case.ours()),
            "peer": lambda: found.update(peer=case.peer(plain, grid)),
            "our two": partial(case.ours, threads=2),
        }
    )
    contenders = {
        "our regions": partial(case.ours, galaxies=labels[0], randoms=labels[1]),
        "peer's regions": partial(case.peer, by_region, region_grid),
    }
    if case.mode == "θ":
        contenders["TreeCorr"] = lambda: found.update(tree=case.tree_peer())
    if case.mode == MODES[0]:
        drawn = np.array(
            [bootstrap_multiplicities(galaxies.shape[1], 1, n) for n in range(REPLICATES)]
        )
        # The peer counts RR once, and leaves out the galaxies that a replicate does not draw.
        resampled = np.array([*galaxies[:3], galaxies[3] * drawn[0]]).compress(drawn[0], axis=1)
        contenders |= {
            "our bootstraps": partial(case.ours, galaxies={"multiplicity": drawn}),
            "peer's replicate": partial(case.peer, [[resampled], [resampled, randoms]], grid),
        }
    seconds |= race(contenders, repeats=1)
    for ours, peer in zip(found["ours"], found["peer"], strict=True):
        # Corrfunc compares cosines, whose rounding moves a few of the closest pairs.
        np.testing.assert_allclose(ours.total.ravel(), peer, rtol=1e-9, atol=5 * (case.mode == "θ"))
    for ours, peer in zip(found["ours"], found.get("tree", ()), strict=False):
        np.testing.assert_allclose(ours.total.sum(), peer.sum(), rtol=1e-5)
    if "peer's replicate" in seconds:
        seconds["peer's bootstraps"] = seconds["peer"] + REPLICATES * seconds["peer's replicate"]
    ratios = [("peer", "ours"), ("peer's regions", "our regions"), ("TreeCorr", "ours")]
    ratios += [("peer's bootstraps", "our bootstraps"), ("ours", "our two")]
    return [seconds["ours"], seconds["peer"]] + [
        seconds[slower] / seconds[faster] if {slower, faster} <= seconds.keys() else ""
        for slower, faster in ratios
    ]


def rows(mode, scale):
    found = []
    for case in cases(scale, np.random.default_rng(1)):
        found.append(compare(replace(case, mode=mode)))
        yield mode, case.name, case.galaxies.shape[1], case.randoms.shape[1], *found[-1]
    means = (
        np.exp(np.log(each).mean()) if each[0] else ""
        for each in list(zip(*found, strict=True))[2:]
    )
    yield mode, "**geometric mean**", *[""] * 4, *means


def many_randoms(count):
    ra, dec, distance, weight = uniform(
        count, np.random.default_rng(2), starts=[0], width=360, dec=(-90, 90), depth=3000
    )
    points = Points(
        ra, dec, distance, weight, region=ra // 36 * 10 + (1 + np.sin(np.radians(dec))) // 0.2
    )
    count_pairs(points, rp_edges=np.geomspace(0.5, 30, 13), pi_edges=np.arange(41), threads=2)


def main(quick: bool) -> None:
    print("Weighted DD + DR + RR from arrays; the counts agree in every bin. Ratios are Corrfunc's")
    print("time over ours, on the faster of two grids. Its bootstraps are scaled from one")
    print("replicate, and its regions are cut out before the clock starts.\n")
    for mode in MODES:  # so that nothing compiles while it is timed
        compare(replace(next(cases(0.02, np.random.default_rng(1))), mode=mode))
    header = ["Bins", "Case", "Galaxies", "Randoms", "phistar (s)", "Corrfunc (s)", "Ratio"]
    header += [f"Ratio, {REGIONS} regions", "TreeCorr's ratio", f"Ratio, {REPLICATES} bootstraps"]
    header += ["Our two threads against one"]
    print_table(header, (row for mode in MODES for row in rows(mode, 0.02 if quick else 1)))
    count = 100_000 if quick else 10_000_000
    peak = peak_megabytes(partial(many_randoms, count))
    print_table(["Randoms, in 100 regions", "Peak MB of arrays, inputs included"], [[count, peak]])
