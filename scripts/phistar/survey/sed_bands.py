"""The columns that an SED fit adds for each filter, and which filter some magnitudes are in."""

import re

import numpy as np

from phistar.arrays import Floats
from phistar.io.catalogue import Catalogue

MAGNITUDE_COLUMN, K_COLUMN = "sed_magnitude_", "sed_k_"
# In mag. Two kinds of photometry in one band agree better than this.
LARGEST_OFFSET, LARGEST_SCATTER = 0.3, 0.25


def filter_named(rows: Catalogue, name: str | None) -> str | None:
    """The one fitted filter that `name` stands for, as `sdss_g0` or `g` does for `sdss_g0`."""
    pattern = rf"(.*_)?{re.escape(name or '?')}\d?"
    matches = [each for each in _filters(rows) if re.fullmatch(pattern, each)]
    return matches[0] if len(matches) == 1 else None


def differences(rows: Catalogue, magnitude: Floats) -> dict[str, tuple[float, float]]:
    """By fitted filter, the median offset of `magnitude` from it and their scatter, in mag."""
    found = {}
    for name in _filters(rows):
        difference = magnitude - rows.numbers(MAGNITUDE_COLUMN + name)
        if len(difference := difference[np.isfinite(difference)]):
            offset = float(np.median(difference))
            found[name] = abs(offset), 1.4826 * float(np.median(np.abs(difference - offset)))
    return found


def filter_like(rows: Catalogue, magnitude: Floats) -> str | None:
    """The fitted filter whose photometry is nearest to `magnitude`, if any is near."""
    near = {
        name: np.hypot(offset, scatter)
        for name, (offset, scatter) in differences(rows, magnitude).items()
        if offset < LARGEST_OFFSET and scatter < LARGEST_SCATTER
    }
    return min(near, key=near.__getitem__, default=None)


def _filters(rows: Catalogue) -> list[str]:
    return [name.removeprefix(K_COLUMN) for name in rows.columns if name.startswith(K_COLUMN)]
