"""A footprint from its description: boxes, circles, holes, maps and randoms."""

import re
from pathlib import Path

import numpy as np

from phistar.arrays import Floats
from phistar.errors import PhistarError
from phistar.io.numeric import read_numbers
from phistar.io.stored import incomplete
from phistar.io.tables import read_catalogue
from phistar.settings.sky import FootprintSettings
from phistar.survey.footprint import SQUARE_DEGREES, Footprint, PointFootprint, ShapeFootprint
from phistar.survey.map_files import read_sky_map
from phistar.survey.mask_formats import require_rows
from phistar.survey.shapes import Cells, Circles, Positions, Shape, Union

MAX_HOLES = 5000
_MANGLE_UNITS = {"d": 1, "r": 180 / np.pi, "m": 1 / 60, "s": 1 / 3600}  # in degrees
_WHOLE_SKY = [(0.0, 360.0, -90.0, 90.0)]
_NO_BOXES = np.empty((0, 4))


def make_footprint(settings: FootprintSettings, galaxies: Positions | None = None) -> Footprint:
    """Build the footprint that a survey file describes, reading any files that it names.

    Parameters
    ----------
    settings
        The survey's `footprint` block: boxes, circles, holes and maps, or an area and any randoms.
    galaxies
        (ra, dec) in degrees. They trace a footprint that is given as an area without randoms, so
        that it can be divided into jackknife regions. Other footprints ignore them.

    Returns
    -------
    Footprint
        Its areas, in sr, are exact for boxes and holes in one frame, for separate circles, and
        for a map. Where these cut one another, the loss is measured on a lattice of 2¹⁹ points.

    Raises
    ------
    PhistarError
        If a file is malformed, no area is left, or an area has neither randoms nor `galaxies`.
    """
    if settings.area is not None:
        return _traced_footprint(settings, settings.area / SQUARE_DEGREES, galaxies)

    holes: dict[str, list[Floats]] = {}
    for hole in settings.holes:
        holes.setdefault(hole.coordinates, []).append(np.array([hole.bounds]))
    for source in settings.hole_files:
        holes.setdefault(source.frame, []).append(_read_rectangles(source.file))

    sources = filter(None, (settings.healpix, settings.moc))
    maps = tuple(read_sky_map(source.file, source.frame) for source in sources)

    outline: Shape | None = None
    if settings.boxes or (holes and not settings.circles):
        frame = settings.boxes[0].coordinates if settings.boxes else next(iter(holes))
        boxes = np.array([box.bounds for box in settings.boxes] or _WHOLE_SKY)
        # Holes in the boxes' frame are cut out exactly, unless circles need them too.
        cut = [] if settings.circles else holes.pop(frame, [])
        outline = Cells.from_boxes(frame, boxes, np.vstack([_NO_BOXES, *cut]))
    if settings.circles:
        distinct = np.unique([(c.ra % 360, c.dec, c.radius) for c in settings.circles], axis=0)
        circles = Circles(*distinct.T)
        outline = Union(outline, circles) if outline else circles
    others = tuple(Cells.from_boxes(other, np.vstack(holes[other]), _NO_BOXES) for other in holes)
    return ShapeFootprint.from_shapes(outline, maps, others)


def _traced_footprint(
    settings: FootprintSettings, area: float, galaxies: Positions | None
) -> Footprint:
    if settings.randoms:
        columns = settings.randoms.ra, settings.randoms.dec
        randoms = read_catalogue(settings.randoms.file, [column.name for column in columns])
        ra, dec = randoms.positions(*columns)
    elif galaxies is None:
        raise PhistarError("an area alone cannot place points: give boxes, a map or randoms")
    else:
        ra, dec = galaxies
    known = np.isfinite(ra + dec)
    return PointFootprint(
        area=area,
        effective_area=area,
        ra=ra[known] % 360,
        dec=dec[known],
        are_randoms=settings.randoms is not None,
    )


def _read_rectangles(path: Path) -> Floats:
    """West, east, south and north in degrees, a row each, under any header that mangle writes."""
    require_rows(path, "hole_files takes rows of west, east, south and north")
    rectangles, words = read_numbers(path, columns=4)
    header = "\n".join(words).lower()
    if unit := re.search(r"(?m)^unit +(\w)", header):
        if unit[1] not in _MANGLE_UNITS:
            raise PhistarError(f"{path.name} has `unit {unit[1]}`; write it in degrees, `unit d`")
        rectangles *= _MANGLE_UNITS[unit[1]]
    if (count := re.search(r"(?m)^(\d+) +rect", header)) and len(rectangles) < int(count[1]):
        raise incomplete(path.name, f"it has {len(rectangles)} of its {count[1]} rectangles")
    if np.any(rectangles[:, 2] >= rectangles[:, 3]):
        raise PhistarError(f"{path.name}: each row needs a west, east, south and north bound")
    if len(rectangles) > MAX_HOLES:
        raise PhistarError(f"{path.name} has over {MAX_HOLES} holes: use a HEALPix map or randoms")
    return rectangles
