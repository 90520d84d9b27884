"""Which format a mask is in, told from its content, so that one that is not read can be named."""

import re
from pathlib import Path
from typing import Any

from phistar.errors import PhistarError
from phistar.io.stored import opened

HEALPIX = "a HEALPix map"
HEALSPARSE = "a healsparse map"
MOC = "a MOC"
JSON_MOC = "a MOC in JSON"
ASCII_MOC = "a MOC in ASCII"
HDF5 = "an HDF5 file"
TEXT = "plain text"

_MANGLE = "a mangle polygon file"
_OPENING_BYTES = 2**16
# How each format but FITS opens. The first that matches is taken.
_OPENINGS = {
    rb"\A\x89HDF": HDF5,
    rb"\APAR1": "a Parquet file",
    rb"\A\x93NUMPY": "a NumPy array",
    rb"\APK\x03\x04": "a zip archive",
    rb"\A(\x89PNG|\xff\xd8\xff|GIF8)": "a picture",
    rb"\0": "a binary file of unknown format",
    rb"(?m)^\s*(polygon|circle|vertices|edges) +-?\d+ +\(": _MANGLE,
    rb"(?m)^#CRTF": "a CASA region file",
    rb"(?im)^# Region file format|(^|;)\s*-?(circle|box|polygon|ellipse|annulus) ?\(": (
        "a DS9 region file"
    ),
    rb"(?i)\A\s*(circle|box|polygon|ellipse|union) +(icrs|fk[45]|galactic)": "an STC-S region",
    rb"\A\s*<": "an XML file",
    rb'\A\s*\{\s*"\d+"\s*:': JSON_MOC,
    rb"\A\s*[{\[]": "a JSON file",
    rb"\A\s*(#.*\s+)*s?\d+/[\d\s]": ASCII_MOC,
}


def mask_format(path: Path) -> tuple[str, dict[str, Any]]:
    """The format of the file at `path`, in words for a message, and the FITS header of a map."""
    if path.is_dir():
        return "a folder", {}
    if not path.is_file():
        raise PhistarError(f"{path} does not exist")
    with opened(path) as file:
        opening = file.read(_OPENING_BYTES)
    if opening.startswith(b"SIMPLE  ="):
        return _fits_format(path)
    return next((kind for start, kind in _OPENINGS.items() if re.search(start, opening)), TEXT), {}


def require_rows(path: Path, advice: str) -> None:
    """Refuse, with `advice`, a mask that is not plain text: a polygon's caps pass for rows."""
    if (kind := mask_format(path)[0]) != TEXT:
        raise PhistarError(f"{path.name} is {kind}; {advice}")


def _fits_format(path: Path) -> tuple[str, dict[str, Any]]:
    from astropy.io import fits

    try:
        with fits.open(path) as file:
            headers = [dict(hdu.header) for hdu in file]
    except OSError:
        return "a damaged FITS file", {}
    for header in reversed(headers):  # healsparse keeps its metadata in the last
        if header.get("PIXTYPE") == "HEALSPARSE":
            return HEALSPARSE, header
    table = next((header for header in headers if "TFIELDS" in header), None)
    if table is None:
        return "a FITS image", {}
    columns = {str(name).upper() for key, name in table.items() if key.startswith("TTYPE")}
    if table.get("ORDERING") in ("NUNIQ", "RANGE") or "MOCVERS" in table:
        return MOC if table["TFIELDS"] == 1 else "a multi-order map of values", table
    if "NSIDE" in table and "ORDERING" in table:
        return HEALPIX, table
    if "XCAPS" in columns:
        return f"{_MANGLE} in FITS", {}
    if "SHAPE" in columns:
        return "a FITS region file", {}
    return "a FITS table without NSIDE and ORDERING in its header", {}
