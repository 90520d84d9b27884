"""A footprint from its description: boxes, files of holes, HEALPix maps and randoms."""

import re
from pathlib import Path

import numpy as np

from phistar.arrays import Floats
from phistar.errors import PhistarError
from phistar.io.numeric import read_numbers
from phistar.io.stored import incomplete
from phistar.io.tables import read_catalogue
from phistar.resampling.regions import widest_gap
from phistar.settings.sky import FootprintSettings, SkyFile
from phistar.survey.footprint import (
    SQUARE_DEGREES,
    BoxFootprint,
    Cells,
    Footprint,
    PointFootprint,
    Positions,
    SkyMap,
)

MAX_HOLES = 5000
_MANGLE_UNITS = {"d": 1, "r": 180 / np.pi, "m": 1 / 60, "s": 1 / 3600}  # in degrees
_WHOLE_SKY = np.array([[0.0, 360, -90, 90]])
_NO_BOXES = np.empty((0, 4))


def make_footprint(settings: FootprintSettings, galaxies: Positions | None = None) -> Footprint:
    """Build the footprint that a survey file describes, reading any files that it names.

    Parameters
    ----------
    settings
        The survey's `footprint` block: boxes, holes and a HEALPix map, or an area and any randoms.
    galaxies
        (ra, dec) in degrees. They trace a footprint that is given as an area without randoms, so
        that it can be divided into jackknife regions. Other footprints ignore them.

    Returns
    -------
    Footprint
        Its areas, in sr, are exact for boxes and holes in one frame. With mixed frames or a map
        they are measured on a lattice of 2¹⁹ points.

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

    sky_map = _read_healpix(settings.healpix) if settings.healpix else None
    if settings.boxes:
        frame: str = settings.boxes[0].coordinates
        boxes = np.array([box.bounds for box in settings.boxes])
    elif sky_map:
        frame, boxes = sky_map.frame, _box_around(sky_map)
    else:
        frame, boxes = next(iter(holes)), _WHOLE_SKY
    footprint = BoxFootprint.from_cells(
        Cells.from_boxes(frame, boxes, np.vstack(holes.pop(frame, [_NO_BOXES]))),
        tuple(Cells.from_boxes(other, np.vstack(holes[other]), _NO_BOXES) for other in holes),
    )
    if sky_map and not (footprint := footprint.with_map(sky_map)).area:
        raise PhistarError("the footprint's HEALPix map is zero all over its boxes")
    return footprint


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


def _read_healpix(source: SkyFile) -> SkyMap:
    from astropy.table import Table
    from astropy_healpix import HEALPix

    table, name = Table.read(source.file, format="fits"), source.file.name
    if "NSIDE" not in table.meta or "ORDERING" not in table.meta:
        raise PhistarError(f"{name}: a HEALPix map needs NSIDE and ORDERING in its header")
    stated = str(table.meta.get("COORDSYS", ""))[:1].upper()
    frame = {"C": "icrs", "Q": "icrs", "G": "galactic"}.get(stated, source.frame)
    if frame != source.frame:
        raise PhistarError(f"{name} says that it is in the {frame} frame, not {source.frame}")
    columns = [np.ma.filled(column, 0).ravel() for column in table.itercols()]
    grid = HEALPix(int(table.meta["NSIDE"]))
    partial = table.meta.get("INDXSCHM") == "EXPLICIT"
    pixels, listed = columns[:2] if partial else (np.arange(grid.npix), columns[0])
    if table.meta["ORDERING"].upper().startswith("NEST"):
        pixels = grid.nested_to_ring(pixels.astype(np.int64))
    values = np.zeros(grid.npix)
    values[pixels] = np.where(listed > 0, listed, 0)  # blank pixels are NaN or very negative
    if not 0 < values.max() <= 1 + 1e-6:
        raise PhistarError(f"{name}: completeness runs from 0 to 1, not to {values.max():g}")
    return SkyMap(frame, values)


def _box_around(sky_map: SkyMap) -> Floats:
    """One box that holds every covered pixel, so that a small field is sampled finely."""
    from astropy_healpix import HEALPix, npix_to_nside

    grid = HEALPix(npix_to_nside(len(sky_map.values)))
    longitude, latitude = (
        angle.deg for angle in grid.healpix_to_lonlat(np.flatnonzero(sky_map.values))
    )
    margin = 2 * grid.pixel_resolution.to_value("deg")
    south, north = max(latitude.min() - margin, -90), min(latitude.max() + margin, 90)
    margin /= np.cos(np.radians(max(-south, north)))
    middle, width = widest_gap(longitude)
    half = max(width / 2 - margin, 0)
    return np.array(
        [[middle + half, middle - half, south, north] if half else [0, 360, south, north]]
    )
