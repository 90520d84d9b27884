"""Weighted DD + DR + RR beside Corrfunc, which has to be built from source for this processor."""

from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import numpy as np
from Corrfunc.mocks import DDrppi_mocks
from tests.benchmarks.timing import peak_megabytes, print_table, race

from phistar.clustering import Points, count_pairs
from phistar.clustering.counting.beams import cones, search_radii, within_radius
from phistar.resampling import bootstrap_multiplicities, equal_area_regions
from phistar.survey import load_survey, make_sample, read_catalogue

REGIONS, REPLICATES = 100, 25
DEEP_FIELD = {"zbin_refine_factor": 2, "max_cells_per_dim": 200}


@dataclass
class Case:
    """Each catalogue has the rows RA, Dec, distance and weight."""

    name: str
    galaxies: np.ndarray
    randoms: np.ndarray
    peer_options: dict
    rp_edges: np.ndarray = field(default_factory=lambda: np.geomspace(0.5, 30, 13))
    pi_max: int = 40

    def ours(self, *, threads=1, galaxies=(), randoms=()):
        one, two = Points(*self.galaxies, **dict(galaxies)), Points(*self.randoms, **dict(randoms))
        bins = {"rp_edges": self.rp_edges, "pi_edges": np.arange(self.pi_max + 1)}
        return [count_pairs(*job, **bins, threads=threads) for job in ([one], [one, two], [two])]

    def peer(self, jobs, *, threads=1):
        """Corrfunc's count of each catalogue, or pair of catalogues."""
        totals = []
        for first, *rest in jobs:
            names = "RA2", "DEC2", "CZ2", "weights2"
            cells = DDrppi_mocks(
                *(not rest, 1, threads, self.pi_max, self.rp_edges, *first),
                **(dict(zip(names, rest[0], strict=True)) if rest else {}),
                **self.peer_options,
                is_comoving_dist=True,
                weight_type="pair_product",
            )
            totals.append(cells["npairs"] * cells["weightavg"] / (1 if rest else 2))
        return totals

    def region_jobs(self, labels):
        """The pairs inside each region and across its border, with only the points within reach."""
        catalogues = self.galaxies, self.randoms
        positions = [unit_vectors(*catalogue[:3]) for catalogue in catalogues]
        reaches = [search_radii(p, self.rp_edges[-1], float(self.pi_max))[1] for p in positions]
        jobs = []
        for region in range(REGIONS):
            members = np.concatenate(
                [p[k == region] for p, k in zip(positions, labels, strict=True)]
            )
            cone = cones(members, np.arange(len(members)), np.array([0, len(members)]))[0]
            parts = []
            for rows, label, *geometry in zip(catalogues, labels, positions, reaches, strict=True):
                around = within_radius(*geometry, np.flatnonzero(label != region), cone)
                parts += [rows.compress(label == region, axis=1), rows.take(around, axis=1)]
            d, near_d, r, near_r = parts
            jobs += [[d], [d, near_d], [d, r], [d, near_r], [r, near_d], [r], [r, near_r]]
        # Corrfunc fails on a single point, which only the quick run's regions can be.
        return [job for job in jobs if all(part.shape[1] > 1 for part in job)]


def unit_vectors(ra, dec, distance):
    ra, dec = np.radians(ra), np.radians(dec)
    return np.column_stack(
        [np.cos(dec) * np.cos(ra), np.cos(dec) * np.sin(ra), np.sin(dec), distance]
    )


def uniform(count, rng, *, starts, width, dec, depth):
    """Weighted points that fill fields of one width in RA, out to `depth` Mpc."""
    ra = rng.choice(starts, count) + rng.uniform(0, width, count)
    sines = rng.uniform(*np.sin(np.radians(dec)), count)
    distance = depth * np.cbrt(rng.random(count))
    return np.array([ra, np.degrees(np.arcsin(sines)), distance, rng.uniform(0.5, 1.5, count)])


def cases(scale, rng):
    def pair(galaxies, randoms, **shape):
        return (uniform(int(scale * count), rng, **shape) for count in (galaxies, randoms))

    sky = {"starts": [0], "width": 360, "dec": (-90, 90), "depth": 119}
    fields = {"starts": [129, 174, 211.5], "width": 12, "dec": (-2, 3), "depth": 835}
    wide = fields | {"width": 24, "dec": (-5, 5)}
    strip = {"starts": [130], "width": 100, "dec": (-0.5, 0.5), "depth": 570}
    yield Case("all sky, z < 0.04", *pair(3e3, 6e4, **sky), {})
    yield Case("180 deg², z < 0.3", *pair(5e4, 2.5e5, **fields), DEEP_FIELD)
    yield Case("720 deg², z < 0.3", *pair(2e5, 1e6, **wide), DEEP_FIELD)
    thin = pair(1.5e4, 1.5e5, **strip)
    yield Case("100° × 1° strip, other bins", *thin, DEEP_FIELD, np.geomspace(0.1, 15, 21), 60)
    cap = pair(1e4, 1e5, starts=[0], width=360, dec=(60, 90), depth=400)
    yield Case("polar cap, uneven bins", *cap, {}, np.array([0.2, 0.5, 1, 2, 3, 5, 8, 12, 20]), 50)

    survey = load_survey(Path(__file__).parents[2] / "config/surveys/twomrs.yaml")
    if not survey.catalogue.exists():
        print("The real 2MRS is left out: set PHISTAR_DATA.\n")
        return
    sample = make_sample(read_catalogue(survey.catalogue), survey)
    galaxies = np.array([sample.ra, sample.dec, sample.distance, np.sqrt(sample.distance)])
    galaxies = galaxies.compress(rng.random(len(sample)) < scale, axis=1)
    count = 3 * galaxies.shape[1]
    directions = sample.selection.footprint.draw(count, rng)
    randoms = np.array([*directions, *rng.choice(galaxies[2:], count, axis=1)])
    yield Case("real 2MRS, linear bins", galaxies, randoms, {}, np.linspace(0.5, 15, 11), 30)


def compare(case):
    """Rows of (job, our seconds, the peer's seconds)."""
    galaxies, randoms = case.galaxies, case.randoms
    regions = equal_area_regions(*randoms[:2], REGIONS)
    labels = [regions.label(*catalogue[:2]) for catalogue in (galaxies, randoms)]
    drawn = np.array([bootstrap_multiplicities(galaxies.shape[1], 1, n) for n in range(REPLICATES)])
    # The peer counts RR once, and leaves out the galaxies that a replicate does not draw.
    resampled = np.array([*galaxies[:3], galaxies[3] * drawn[0]]).compress(drawn[0], axis=1)
    plain, found = [[galaxies], [galaxies, randoms], [randoms]], {}
    contenders = {
        "ours": lambda: found.update(ours=case.ours()),
        "peer": lambda: found.update(peer=case.peer(plain)),
        "our two": partial(case.ours, threads=2),
        "our regions": partial(
            case.ours, galaxies={"region": labels[0]}, randoms={"region": labels[1]}
        ),
        "our bootstraps": partial(case.ours, galaxies={"multiplicity": drawn}),
        "peer's replicate": partial(case.peer, [[resampled], [resampled, randoms]]),
        "peer's two": partial(case.peer, plain, threads=2),
        "peer's regions": partial(case.peer, case.region_jobs(labels)),
    }
    seconds = race(contenders, repeats=2 if 2e4 < randoms.shape[1] < 1e5 else 1)
    for ours, peer in zip(found["ours"], found["peer"], strict=True):
        np.testing.assert_allclose(ours.total.ravel(), peer, rtol=1e-9)

    def ratio(slower, faster):
        return seconds[slower] / seconds[faster]

    seconds["peer's bootstraps"] = seconds["peer"] + REPLICATES * seconds["peer's replicate"]
    return [
        *(case.name, galaxies.shape[1], randoms.shape[1], seconds["ours"], seconds["peer"]),
        ratio("peer", "ours"),
        ratio("peer's two", "our two"),
        ratio("peer's regions", "our regions"),
        ratio("peer's bootstraps", "our bootstraps"),
        ratio("ours", "our two"),
    ]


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
    print("time over ours. Its bootstraps are scaled from one replicate, and its regions are cut")
    print("out before the clock starts.\n")
    many_randoms(1000)
    header = ["Case", "Galaxies", "Randoms", "phistar (s)", "Corrfunc (s)", "Ratio"]
    header += ["Ratio, two threads each", f"Ratio, {REGIONS} regions"]
    header += [f"Ratio, {REPLICATES} bootstraps", "Our two threads against one"]
    rows = [compare(case) for case in cases(0.02 if quick else 1, np.random.default_rng(1))]
    print_table(header, rows)
    count = 100_000 if quick else 10_000_000
    peak = peak_megabytes(partial(many_randoms, count))
    print_table(["Randoms, in 100 regions", "Peak MB of arrays, inputs included"], [[count, peak]])
