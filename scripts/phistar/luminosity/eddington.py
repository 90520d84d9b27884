"""Eddington (1913) bias: the scatter by flux errors, as a matrix from true to observed flux."""

from collections.abc import Callable

import numpy as np

from phistar.arrays import Floats
from phistar.luminosity.models import LN10

# In dex. The upper bound, one magnitude, keeps a few wild errors from smearing the whole model.
SMALLEST_ERROR, LARGEST_ERROR = 1e-3, 0.4
# The bright end is so steep that its galaxies come from this many σ fainter.
MARGIN_IN_SIGMAS = 8
ERROR_CLASSES = 8
# In dex. Euclidean counts have ⟨log(S/S_lim)⟩ = 0.29; much less is due to a bright limit.
LEAST_COUNT_SCALE = 0.2


def scattering_matrix(log_flux_ratio: Floats, error: Floats, nodes: Floats) -> Floats:
    """The probability that a galaxy at a true flux (row) is observed at another (column).

    `log_flux_ratio` is each galaxy's h = log₁₀(S/S_lim), and `error` its 1σ error, both in dex.
    The columns are the evenly spaced `nodes` of h; the rows extend equally beyond both ends.

    The noise is Gaussian in u = ∫ dh / σ(h), where σ(h) is the trend of the errors. So it is
    Gaussian in magnitude if the errors are constant, and in flux if they grow as 1/flux. The
    spread of the errors about the trend makes it a mixture of Gaussians.
    """
    step = nodes[1] - nodes[0]
    error = np.clip(error, SMALLEST_ERROR, LARGEST_ERROR)
    trend = _trend(log_flux_ratio, error)
    classes = np.array_split(np.sort(error / trend(log_flux_ratio)) ** 2, ERROR_CLASSES)
    variances = np.array([each.mean() for each in classes])
    # Counts that fall as exp(−h / ⟨h⟩) gain most from the largest errors, so those are rarer in
    # truth than in the sample.
    count_scale = max(float(log_flux_ratio.mean()), LEAST_COUNT_SCALE)
    fractions = np.exp(-variances * np.mean(trend(log_flux_ratio) ** 2) / (2 * count_scale**2))
    widest = min(np.sqrt(variances[-1]) * trend(log_flux_ratio).max(), LARGEST_ERROR)
    margin = int(MARGIN_IN_SIGMAS * widest / step) + 2

    width = step / trend(nodes[0] + step * np.arange(-margin, len(nodes) + margin))
    u = np.cumsum(width) - width / 2
    squared = (u[:, None] - u) ** 2
    matrix = np.zeros((len(u), len(nodes)))
    for variance, fraction in zip(variances, fractions / fractions.sum(), strict=True):
        chance = np.exp(-np.minimum(squared / (2 * variance), 100)) * width
        # Where the errors are below a step, the samples of a Gaussian add up to more than one.
        total = np.maximum(chance.sum(axis=1), np.sqrt(2 * np.pi * variance))
        matrix += fraction * chance[:, margin:-margin] / total[:, None]
    return np.where(matrix > 1e-20, matrix, 0.0)


def _trend(log_flux_ratio: Floats, error: Floats) -> Callable[[Floats], Floats]:
    """σ(h): a parabola in ln σ that continues past the limit no faster than 1/flux."""
    top = np.quantile(log_flux_ratio, 0.98)
    fitted = log_flux_ratio <= top
    parabola = np.linalg.lstsq(np.vander(log_flux_ratio[fitted], 3), np.log(error[fitted]))[0]
    rise = np.clip(-parabola[1], 0, LN10)

    def typical_error(at: Floats) -> Floats:
        within = np.polyval(parabola, np.clip(at, 0, top))
        return np.asarray(np.exp(within - rise * np.minimum(at, 0)))

    return typical_error
