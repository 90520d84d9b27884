"""The Imperial IRAS-FSC Redshift Catalogue (Wang & Rowan-Robinson 2009) in its authors' format."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from phistar.errors import PhistarError

TEMPLATES = {"cirrus": 1, "m82": 2, "arp220": 3, "agn": 4}
"""The codes of `nirtem`. 5 is a source seen at 60 µm only, and 0 one without a redshift."""

# The authors' names, and their Fortran format as printf's, as far as the last numeric field.
_LAYOUT = (
    ("nameIRAS", "%-12s "),
    ("ra dec", "%10.5f "),
    ("posFlag", "%3d "),
    ("S12 S25 S60 S100", "%9.3f "),
    ("nq1 nq2 nq3", "%2d "),
    ("nq4", "%2d    "),
    ("am1 am2 am3 am4 am5 am6 am7 am8 em1 em2 em3 em4 em5 em6 em7 em8", "%7.2f "),
    ("photFlag", "%3d   "),
    ("FINT", "%13.5f "),
    ("EFINT", "%10.5f "),
    ("zspec", "%10.6f "),
    ("zspecFlag", "%3d "),
    ("zneur zneurerr ztem z", "%10.6f "),
    ("j2", "%2d "),
    ("av1", "%5.2f "),
    ("err1", "%10.3f "),
    ("zneurFlag", "%3d "),
    ("amb2", "%7.2f "),
    ("alb", "%7.2f   "),
    ("alp1 alp2 alp3 alp4", "%5.2f "),
    ("alcirr alsb ala220 alagn", "%7.2f "),
    ("alir", "   %7.2f "),
    ("nirtem", "%4d   "),
    ("errir3", "%10.3f "),
    ("als12 als25 als60 als90 als100 als110 als140 als160 als250 als350", "%6.2f "),
    ("als500 als850 als1250 als1380", "%6.2f "),
    ("nirflag", "%3d"),
)
_FORMATS = {name: form for names, form in _LAYOUT for name in names.split()}
_USED = ("ra", "dec", "S60", "S100", "nq3", "nq4", "zspecFlag", "z", "alir", "nirtem", "nirflag")

Fields = Mapping[str, NDArray[Any]]


def read_iifscz(path: Path | str) -> dict[str, NDArray[Any]]:
    """Read the authors' file at `path`, which may be gzipped, into the columns of `as_catalogue`.

    A blank follows every numeric field, so fields are split at blanks, not at fixed positions. That
    also reads the copies whose columns are wider than the authors' description says.
    """
    names = ("nameIRAS", *_USED)
    try:
        rows = np.loadtxt(
            path,
            dtype=[("nameIRAS", "U12"), *((name, float) for name in _USED)],
            usecols=[list(_FORMATS).index(name) for name in names],
            encoding="latin-1",
            ndmin=1,
        )
    except (ValueError, EOFError) as error:
        raise PhistarError(f"{Path(path).name} is not in the IIFSCz's format: {error}") from None
    for name, highest in (("nirtem", 5), ("nirflag", 3)):
        for row in np.flatnonzero(~np.isin(rows[name], range(highest + 1)))[:1]:
            cause = f"row {row + 1} has {name} = {rows[name][row]:g}"
            raise PhistarError(f"{Path(path).name} is not in the IIFSCz's format: {cause}")
    return as_catalogue({name: rows[name] for name in names})


def as_catalogue(fields: Fields) -> dict[str, NDArray[Any]]:
    """Turn `fields`, under the authors' names, into the catalogue's columns.

    `ra` and `dec` are in degrees, `S60` and `S100` in Jy, `z` is heliocentric, and `log_L_IR` is
    log₁₀(L_IR/L☉). An upper limit, or the authors' null of 0, becomes NaN. `photometric` is 1 for a
    photometric redshift, and `template` is the code of the infrared template (see `TEMPLATES`).
    """
    return {
        "name": fields["nameIRAS"],
        "ra": fields["ra"],
        "dec": fields["dec"],
        "S60": np.where(fields["nq3"] > 1, fields["S60"], np.nan),
        "S100": np.where(fields["nq4"] > 1, fields["S100"], np.nan),
        "z": np.where(fields["z"] != 0, fields["z"], np.nan),
        "photometric": ((fields["zspecFlag"] == 0) & (fields["z"] != 0)).astype(np.int16),
        "template": fields["nirtem"].astype(np.int16),
        "log_L_IR": np.where(fields["alir"] != 0, fields["alir"], np.nan),
    }


def format_iifscz(fields: Fields) -> str:
    """`fields`, under the authors' names, as text in their format. A missing field is null, 0."""
    given = [name for name in _FORMATS if name in fields]
    line = "".join(form if name in fields else form % 0 for name, form in _FORMATS.items()) + "\n"
    rows = zip(*(fields[name].tolist() for name in given), strict=True)
    return "".join(line % row for row in rows)
