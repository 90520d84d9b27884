"""How well `phistar init` drafts the area of clustered surveys of many shapes.

Run it as `./run python -m tests.studies.outlines [first seed]`.
"""

import sys

import numpy as np
from astropy.coordinates import SkyCoord, angular_separation

from phistar.cli.outline import trace_outline

WHOLE_SKY = (0, 360, -90, 90)


def distance(ra, dec, *centre):
    return np.degrees(angular_separation(*map(np.radians, (ra, dec, *centre))))


def latitude(ra, dec):
    pole = SkyCoord(0, 90, unit="deg", frame="galactic").icrs
    return 90 - distance(ra, dec, pole.ra.deg, pole.dec.deg)


def everywhere(ra, dec):
    return np.ones(len(ra), dtype=bool)


def hexagon(ra, dec):
    turns = np.radians([10, 70, 130])[:, None]
    return np.all(np.abs((ra - 150) * np.cos(turns) + dec * np.sin(turns)) < 2, axis=0)


# Each is a box to draw in, and a test of which positions in it are kept.
SHAPES = {
    "box": ((350, 380, 30, 45), everywhere),
    "stripe": ((-50, 60, -1.25, 1.25), everywhere),
    "circle": ((140, 160, 35, 45), lambda ra, dec: distance(ra, dec, 150, 40) < 4),
    "L": ((150, 170, 0, 20), lambda ra, dec: (ra < 158) | (dec < 8)),
    "three boxes": ((120, 150, -2, 3), lambda ra, dec: ra % 12 < 6),
    "four circles": (
        (-4, 4, -4, 4),
        lambda ra, dec: distance(np.abs(ra), np.abs(dec), 2.5, 2.5) < 1,
    ),
    "Galactic cap": (WHOLE_SKY, lambda ra, dec: latitude(ra, dec) > 30),
    "two caps": (WHOLE_SKY, lambda ra, dec: np.abs(latitude(ra, dec)) > 10),
    "south less the Galaxy": ((0, 360, -90, 0), lambda ra, dec: np.abs(latitude(ra, dec)) > 10),
    "whole sky": (WHOLE_SKY, everywhere),
    "hexagon": ((147, 153, -3, 3), hexagon),
    "tilted square": ((147, 153, -3, 3), lambda ra, dec: np.abs(ra - 150) + np.abs(dec) < 3),
    "ring": ((145, 155, -5, 5), lambda ra, dec: np.abs(distance(ra, dec, 150, 0) - 3.5) < 1.5),
}


def galaxies(shape, count, seed):
    """About `count` positions in a shape, and its area in sr by brute force.

    Six in ten are in Gaussian clusters: of 5, 30 and 200 galaxies, and 0.3, 1.5 and 8 mean
    spacings wide.
    """
    (west, east, south, north), keeps = SHAPES[shape]
    rng = np.random.default_rng(seed)

    def uniform(count, margin=0):
        sides = (0, 360) if east - west + 2 * margin > 360 else (west - margin, east + margin)
        sines = np.sin(np.radians([max(south - margin, -90), min(north + margin, 90)]))
        area = np.radians(np.ptp(sides)) * np.ptp(sines)
        count = count(area)
        return rng.uniform(*sides, count), np.degrees(np.arcsin(rng.uniform(*sines, count))), area

    *trial, around = uniform(lambda _: 400_000)
    area = around * keeps(*trial).mean()
    spacing = np.sqrt(area / count)
    parts = []
    for share, members, width in ((0.4, 1, 0), (0.2, 5, 0.3), (0.2, 30, 1.5), (0.2, 200, 8)):
        mean = share * count / area / members
        ra, dec, _ = uniform(
            lambda a, mean=mean: rng.poisson(mean * a), np.degrees(4 * width * spacing)
        )
        centres = SkyCoord(ra, dec, unit="deg").cartesian.xyz.value.repeat(members, axis=1)
        parts.append(centres + rng.normal(0, width * spacing, centres.shape))
    x, y, z = np.hstack(parts)
    ra = (np.degrees(np.arctan2(y, x)) - west) % 360 + west
    dec = np.degrees(np.arctan2(z, np.hypot(x, y)))
    kept = (ra < east) & (dec > south) & (dec < north) & keeps(ra, dec)
    return ra[kept] % 360, dec[kept], area


def main(first_seed=100):
    counts, seeds = (1000, 3000, 20_000), range(first_seed, first_seed + 5)
    print("Unmarked drafts of five, and the worst error of their areas\n")
    print(f"| Shape | {' | '.join(f'{count:,}' for count in counts)} |\n|{'---|' * 4}")
    for shape in SHAPES:
        cells = []
        for count in counts:
            errors = []
            for seed in seeds:
                ra, dec, area = galaxies(shape, count, seed)
                if not (outline := trace_outline(ra, dec)).doubt:
                    errors.append(outline.area / area - 1)
            cells.append(f"{len(errors)}, {max(errors, key=abs):+.1%}" if errors else "0")
        print(f"| {shape} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
