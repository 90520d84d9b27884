"""Linear interpolation in a table with even steps, which needs no search."""

import numpy as np
from numpy.typing import ArrayLike

from phistar.arrays import Floats, kernel


def interpolate_evenly(x: ArrayLike, bounds: tuple[float, float], table: Floats) -> Floats:
    """As `np.interp(x, np.linspace(*bounds, len(table)), table)`, for x that are not NaN."""
    values = np.asarray(x, dtype=float)
    return _interpolate(values.ravel(), float(bounds[0]), float(bounds[1]), table).reshape(
        values.shape
    )


@kernel()
def _interpolate(x: Floats, first: float, last: float, table: Floats) -> Floats:
    steps = len(table) - 1
    per_unit = steps / (last - first)
    values = np.empty(len(x))
    for i in range(len(x)):
        place = min(max(0.0, (x[i] - first) * per_unit), steps)
        node = min(int(place), steps - 1)
        values[i] = table[node] + (place - node) * (table[node + 1] - table[node])
    return values
