"""Eddington (1913) bias: how errors of measurement scatter a luminosity function."""

from collections.abc import Callable

import numpy as np
import scipy
from numpy.lib.stride_tricks import sliding_window_view

from phistar.arrays import Floats, Integers
from phistar.models.base import LN10
from phistar.resampling.replicates import sum_by_region

# In dex. The upper bound, one magnitude, keeps a few wild errors from smearing the whole model.
SMALLEST_ERROR, LARGEST_ERROR = 1e-3, 0.4
# The bright end is so steep that its galaxies come from this many σ fainter.
MARGIN_IN_SIGMAS = 8
ERROR_CLASSES = 8
# In dex. Euclidean counts have ⟨log(S/S_lim)⟩ = 0.29; much less is due to a bright limit.
LEAST_COUNT_SCALE = 0.2
# Masses and star-formation rates have larger errors than fluxes do. In dex.
LARGEST_QUANTITY_ERROR = 1.0
CLASS_RATIO = 1.3
# The classes' proportions are smoothed over this many dex, and weighed against so many galaxies.
SMOOTHING, PRIOR_GALAXIES = 0.2, 10
GALAXIES_FOR_TREND = 20_000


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


class ErrorKernel:
    """The scatter of any quantity x by its errors, as a mixture of classes of like error.

    `nodes` are even steps of x. Each galaxy has a `nearest_node`, a 1σ `error` in dex, a `weight`
    that is in proportion to its number density among those of its x, and perhaps a `redshift`.
    The grid may have several `rows` of those nodes, one after another. φ is needed at `true_nodes`.

    Within a class the noise is Gaussian in u = ∫ dx / σ(x), as in `scattering_matrix`, with
    κ = −∂ln σ/∂x at a fixed redshift. The classes' proportions follow x. Large errors are commoner
    in the data than in truth where φ is steep, which `adapt` allows for.
    """

    def __init__(
        self,
        nodes: Floats,
        nearest_node: Integers,
        error: Floats,
        weight: Floats,
        redshift: Floats | None,
        rows: int = 1,
    ) -> None:
        self.nodes, self._step, self._rows = nodes, nodes[1] - nodes[0], rows
        error = np.clip(error, SMALLEST_ERROR, LARGEST_QUANTITY_ERROR)
        # Errors below a step scatter nothing, so they share a class.
        rank = (np.log(error.max() / np.maximum(error, self._step)) / np.log(CLASS_RATIO)).clip(0)
        rank = rank.astype(np.intp)
        kind = (np.cumsum(np.bincount(rank) > 0) - 1)[rank]
        self._sigmas = np.sqrt(np.bincount(kind, error**2) / np.bincount(kind))
        self._counts = sum_by_region(
            kind, nearest_node, weight, regions=len(self._sigmas), bins=rows * len(nodes)
        )
        margin = int(MARGIN_IN_SIGMAS * self._sigmas.max() / self._step) + 1
        self._offset = self._step * np.arange(-margin, margin + 1)  # true less observed
        self.true_nodes = nodes[0] + self._step * np.arange(-margin, len(nodes) + margin)
        some = slice(None, None, len(error) // GALAXIES_FOR_TREND + 1)
        terms = [np.ones(len(error[some])), nodes[nearest_node[some] % len(nodes)]]
        terms += [] if redshift is None else [np.log(redshift[some])]
        self._trend = np.transpose(terms), np.log(error[some]), weight[some]
        self._trend_cells = kind[some], nearest_node[some]
        self._mix(np.ones(self._counts.shape))

    def ln_observed(self, ln_true: Floats) -> Floats:
        """ln φ after the errors at the `nodes`, from ln φ at the `true_nodes` on the last axis."""
        observed = np.vecdot(self._windows(ln_true), self._mixture)
        return np.asarray(np.log(observed).reshape(*ln_true.shape[:-1], -1))

    def adapt(self, ln_true: Floats) -> bool:
        """Take out of the classes what this ln φ has scatter in. Returns whether that matters."""
        if len(self._sigmas) > 1:
            true = self._windows(ln_true).reshape(-1, len(self._offset))
            self._mix(true[:, len(self._offset) // 2] / (self._kernels @ true.T))
        return len(self._sigmas) > 1

    def _windows(self, ln_true: Floats) -> Floats:
        true = np.exp(np.clip(ln_true, -500, 300)).reshape(*ln_true.shape[:-1], self._rows, -1)
        return sliding_window_view(true, len(self._offset), axis=-1)

    def _mix(self, kept: Floats) -> None:
        counts = (self._counts * kept).reshape(len(kept), self._rows, -1)
        smooth = scipy.ndimage.gaussian_filter1d(counts, SMOOTHING / self._step, mode="constant")
        # Where galaxies are few, the proportions tend to those of the whole sample.
        overall = counts.sum(axis=(1, 2), keepdims=True) / counts.sum()
        smooth += PRIOR_GALAXIES * overall * self._step / (np.sqrt(2 * np.pi) * SMOOTHING)

        terms, ln_error, weight = self._trend
        root = np.sqrt(weight * kept[self._trend_cells])
        slope = np.linalg.lstsq(terms * root[:, None], ln_error * root)[0][1]
        rise = float(np.clip(-slope, -1, LN10)) or 1e-12
        offset, sigmas = self._offset, self._sigmas[:, None]
        exponent = -0.5 * (np.expm1(rise * offset) / (rise * sigmas)) ** 2
        is_near = np.abs(offset) <= MARGIN_IN_SIGMAS * sigmas + self._step
        chance = np.where(is_near, np.exp(np.maximum(exponent, -100)), 0)
        self._kernels = chance / (chance @ np.exp(rise * offset))[:, None]
        self._mixture = np.tensordot(smooth / smooth.sum(axis=0), self._kernels, (0, 0))
