"""How errors in flux scatter galaxies, as a matrix from true to observed flux (Eddington 1913)."""

from collections.abc import Callable

import numpy as np

from phistar.arrays import Floats
from phistar.luminosity.models import LN10

# In dex. The upper bound, one magnitude, keeps a few wild errors from smearing the whole model.
SMALLEST_ERROR, LARGEST_ERROR = 1e-3, 0.4
# The bright end is so steep that its galaxies come from this many σ fainter.
REACH_IN_ERRORS = 8
ERROR_CLASSES = 8
# In dex. Euclidean counts have 0.29; a smaller mean height shows a bright limit, not a slope.
LEAST_SCALE_HEIGHT = 0.2


def scattering_matrix(height: Floats, error: Floats, nodes: Floats) -> Floats:
    """The chance that a galaxy at a true flux (row) is observed at another (column).

    `height` is each galaxy's log flux above the faint limit, and `error` its error in dex. The
    columns are the evenly spaced heights `nodes`; the rows reach equally further either way.

    The noise is Gaussian in u = ∫ dh / σ(h), where σ(h) is the trend of the errors. So it is
    Gaussian in magnitude if the errors are constant, and in flux if they grow as 1/flux. The
    spread of the errors about the trend makes it a mixture.
    """
    step = nodes[1] - nodes[0]
    error = np.clip(error, SMALLEST_ERROR, LARGEST_ERROR)
    trend = _trend(height, error)
    classes = np.array_split(np.sort(error / trend(height)) ** 2, ERROR_CLASSES)
    variances = np.array([each.mean() for each in classes])
    # Counts that fall as exp(−h / ⟨h⟩) gain most from the largest errors, so those are rarer in
    # truth than in the sample.
    scale_height = max(float(height.mean()), LEAST_SCALE_HEIGHT)
    shares = np.exp(-variances * np.mean(trend(height) ** 2) / (2 * scale_height**2))
    widest = min(np.sqrt(variances[-1]) * trend(height).max(), LARGEST_ERROR)
    reach = int(REACH_IN_ERRORS * widest / step) + 2

    width = step / trend(nodes[0] + step * np.arange(-reach, len(nodes) + reach))
    u = np.cumsum(width) - width / 2
    squared = (u[:, None] - u) ** 2
    matrix = np.zeros((len(u), len(nodes)))
    for variance, share in zip(variances, shares / shares.sum(), strict=True):
        chance = np.exp(-np.minimum(squared / (2 * variance), 100)) * width
        # Where the errors are below a step, the samples of a Gaussian add up to more than one.
        total = np.maximum(chance.sum(axis=1), np.sqrt(2 * np.pi * variance))
        matrix += share * chance[:, reach:-reach] / total[:, None]
    return np.where(matrix > 1e-20, matrix, 0.0)


def _trend(height: Floats, error: Floats) -> Callable[[Floats], Floats]:
    """σ(h): a parabola in ln σ that continues past the limit no faster than 1/flux."""
    top = np.quantile(height, 0.98)
    fitted = height <= top
    parabola = np.linalg.lstsq(np.vander(height[fitted], 3), np.log(error[fitted]))[0]
    rise = np.clip(-parabola[1], 0, LN10)

    def typical_error(at: Floats) -> Floats:
        within = np.polyval(parabola, np.clip(at, 0, top))
        return np.asarray(np.exp(within - rise * np.minimum(at, 0)))

    return typical_error
