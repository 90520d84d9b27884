"""A user's matplotlib style, by name or from a file."""

import logging
import re
import warnings
from logging.handlers import BufferingHandler
from pathlib import Path
from typing import Any

from phistar.errors import PhistarError, require_known

# The labels are mathtext, and a user's names in them are not escaped for LaTeX.
_NEEDED = {"text.usetex": False, "text.parse_math": True}


def read_style(style: str | Path) -> dict[Any, Any]:
    """The rcParams that a `style` sets: one that matplotlib names, or a .mplstyle file.

    Raises
    ------
    PhistarError
        If the name is unknown, or the file has a line that would have no effect, asks for LaTeX, or
        names only fonts that are not installed.
    """
    import matplotlib.style

    if isinstance(style, Path) or style.endswith(".mplstyle"):
        try:
            params = _from_file(Path(style))
        except (OSError, ValueError, KeyError, UserWarning) as error:
            cause = getattr(error, "strerror", None) or str(error).strip().partition("\n")[0]
            raise PhistarError(f"the style {style}: {cause}") from None
    else:
        require_known("style", matplotlib.style.available, style)
        params = dict(matplotlib.style.library[style])
    if "font.family" in params:  # few fonts have all of the labels' symbols
        params["font.family"] = [*params["font.family"], "STIXGeneral", "DejaVu Sans"]
    return params


def _from_file(path: Path) -> dict[Any, Any]:
    import matplotlib.style
    from matplotlib.font_manager import FontProperties, findfont

    # matplotlib only logs an unknown key, a repeated one, or a line without a colon.
    logger, complaints = logging.getLogger("matplotlib"), BufferingHandler(capacity=10**6)
    logger.addHandler(complaints)
    try:
        read = matplotlib.rc_params_from_file(path, fail_on_error=True, use_default_template=False)
    finally:
        logger.removeHandler(complaints)
    for complaint in complaints.buffer:
        if complaint.levelno >= logging.WARNING:
            raise ValueError(re.sub(r" in file .*?(?=, line \d)", "", complaint.getMessage()))
    params: dict[Any, Any] = dict(read)
    for key, needed in _NEEDED.items():
        if params.get(key, needed) != needed:
            raise ValueError(f"{key} must be {needed}; `mathtext.fontset: cm` gives TeX's look")
    with warnings.catch_warnings(action="error"), matplotlib.style.context(params, True):
        try:
            findfont(FontProperties(), fallback_to_default=False, rebuild_if_missing=False)
        except ValueError:
            raise ValueError("none of its fonts is installed") from None
    return params
