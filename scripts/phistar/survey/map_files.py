"""HEALPix maps, healsparse maps and MOCs, each read by its own library, imported on demand."""

import warnings
from collections.abc import Iterator
from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np

from phistar.arrays import Floats, Integers
from phistar.errors import PhistarError
from phistar.io.stored import opened
from phistar.survey.mask_formats import (
    ASCII_MOC,
    HDF5,
    HEALPIX,
    HEALSPARSE,
    JSON_MOC,
    MOC,
    mask_format,
)
from phistar.survey.sky_map import SkyMap

_PIXELS_AT_ONCE = 1 << 20
_DEEPEST_ORDER = 29
# How COORDSYS begins. EQUATORIAL comes before the E of ecliptic.
_FRAMES = {
    **dict.fromkeys(("C", "Q", "EQ", "ICRS", "FK5"), "icrs"),
    "G": "galactic",
    "E": "ecliptic",
}


def read_sky_map(path: Path, frame: str | None = None) -> SkyMap:
    """Read a HEALPix map, a healsparse map or a MOC, whichever the file at `path` holds.

    `frame` must agree with any that the file states, and a HEALPix map needs one or the other.
    Raises a PhistarError that names any other format, or if a value is above 1 or none is above 0.
    """
    kind = "a mask"
    try:
        with warnings.catch_warnings(action="ignore"):  # about headers
            kind, header = mask_format(path)
            if kind == HEALPIX:
                sky_map = _read_healpix(path, _frame_of(path, header, frame))
            elif kind in (HEALSPARSE, HDF5):
                kind = HEALSPARSE
                sky_map = _read_healsparse(path, _frame_of(path, header, frame, "icrs"))
            elif kind in (MOC, JSON_MOC, ASCII_MOC):
                sky_map = _read_moc(path, _frame_of(path, header, frame, "icrs"), kind)
            else:
                advice = "convert it to a HEALPix map, a healsparse map or a MOC, or give randoms"
                raise PhistarError(f"{path.name} is {kind}; {advice}")
    except PhistarError:
        raise
    except Exception as error:  # each library has exceptions of its own
        cause = next(iter(str(error).strip().splitlines()), type(error).__name__)
        raise PhistarError(f"{path.name} cannot be read as {kind}: {cause}") from error
    if not (highest := sky_map.values.max()):
        raise PhistarError(f"{path.name} covers none of the sky")
    if highest > 1 + 1e-6:
        raise PhistarError(f"{path.name}: completeness runs from 0 to 1, not to {highest:g}")
    return sky_map


def _frame_of(path: Path, header: dict[str, Any], given: str | None, usual: str = "") -> str:
    """The frame that is `given`, or else the header's, or else the format's `usual` one."""
    written = str(header.get("COORDSYS", "")).strip().upper()
    stated = next((frame for start, frame in _FRAMES.items() if written.startswith(start)), None)
    if stated and given and not given.startswith(stated):  # a header gives no equinox
        raise PhistarError(f"{path.name} says that it is in the {stated} frame, not {given}")
    if not (frame := given or stated or usual):
        raise PhistarError(f"{path.name} states no COORDSYS; give its frame, as in `frame: icrs`")
    return frame


def _read_healpix(path: Path, frame: str) -> SkyMap:
    from astropy.table import Table
    from astropy_healpix import HEALPix

    table = Table.read(path, format="fits", memmap=True)
    grid = HEALPix(int(table.meta["NSIDE"]))
    is_partial = table.meta.get("INDXSCHM") == "EXPLICIT" or table.colnames[0].upper() == "PIXEL"
    is_nested = table.meta["ORDERING"].upper().startswith("NEST")
    column = table.columns[int(is_partial)]
    if is_partial:
        listed = np.asarray(table.columns[0], dtype=np.int64).ravel()
        if not np.all(np.diff(np.sort(listed), prepend=-1, append=grid.npix) > 0):
            raise ValueError(f"its pixels must be distinct, from 0 to {grid.npix - 1}")
    elif column.size != grid.npix:
        raise ValueError(f"it has {column.size} pixels, where its NSIDE needs {grid.npix}")

    def batches() -> Iterator[tuple[Integers, Floats]]:
        width = int(np.prod(column.shape[1:]))
        rows = max(_PIXELS_AT_ONCE // width, 1)
        for first in range(0, len(column), rows):
            values = np.asarray(np.ma.filled(column[first : first + rows], 0), dtype=float).ravel()
            covered = np.flatnonzero(values > 0)  # blank pixels are NaN or very negative
            pixels = listed[first * width + covered] if is_partial else first * width + covered
            yield pixels if is_nested else grid.ring_to_nested(pixels), values[covered]

    return SkyMap.from_pixels(frame, grid.nside, batches())


def _read_healsparse(path: Path, frame: str) -> SkyMap:
    try:
        from healsparse import HealSparseMap
    except ImportError:
        advice = "run `pip install healsparse`, or use Python 3.14 if that finds no build"
        raise PhistarError(f"reading {path.name} needs healsparse: {advice}") from None

    stored = HealSparseMap.read(str(path))
    if stored.is_wide_mask_map or stored.is_rec_array:
        held = "bits" if stored.is_wide_mask_map else "several values"
        raise PhistarError(
            f"{path.name} is a healsparse map with {held} in each pixel; "
            "save one that is true or false, or a completeness from 0 to 1"
        )

    def batches() -> Iterator[tuple[Integers, Floats]]:
        for pixels in stored.iter_valid_pixels_by_covpix():
            values = stored.get_values_pix(pixels).astype(float)
            yield pixels[values > 0], values[values > 0]

    return SkyMap.from_pixels(frame, int(stored.nside_sparse), batches())


def _read_moc(path: Path, frame: str, kind: str) -> SkyMap:
    import mocpy
    from astropy.io import fits

    with opened(path, text=kind != MOC) as file:
        if kind == MOC:
            content = file.read()
            table = fits.open(BytesIO(content))[1]
            if len(content) < table.fileinfo()["datLoc"] + table.size:  # mocpy would not notice
                raise ValueError("the file is cut short")
            moc = mocpy.MOC.from_fits(BytesIO(content))
        else:
            text = "".join(line for line in file if not line.startswith("#"))
            moc = mocpy.MOC.from_string(text, format="json" if kind == JSON_MOC else "ascii")
    if not isinstance(moc, mocpy.MOC):
        raise ValueError("it covers time or frequency, and not the sky alone")
    order = int(moc.max_order)
    runs = moc.to_depth29_ranges.astype(np.int64).reshape(-1, 2) >> 2 * (_DEEPEST_ORDER - order)
    return SkyMap.from_runs(frame, 2**order, runs, np.ones(len(runs)))
