"""How errors in flux scatter galaxies, as a matrix from true to observed flux (Eddington 1913)."""

import numpy as np
from scipy.special import ive

from phistar.arrays import Floats

# One magnitude. A few wild errors would otherwise smear the whole model.
LARGEST_ERROR = 0.4
# The bright end is so steep that its galaxies come from this many σ fainter.
REACH_IN_ERRORS = 8
ERROR_CLASSES = 4
GALAXIES_PER_FLUX_GROUP = 100
MOST_FLUX_GROUPS = 40


def scattering_matrix(height: Floats, error: Floats, *, step: float, nodes: int) -> Floats:
    """The chance that a galaxy at a true flux (row) is observed at another (column).

    `height` is each galaxy's log flux above the faint limit, and `error` its error in dex. The
    columns are `nodes` heights, `step` apart from zero; the rows reach equally further either
    way. A row mixes the errors of galaxies of that flux, so errors may grow towards the limit.
    """
    group_height, variance = _variance_by_flux(height, np.minimum(error, LARGEST_ERROR))
    reach = int(REACH_IN_ERRORS * np.sqrt(variance.max()) / step) + 2
    true_node = np.arange(-reach, nodes + reach)
    # e^−t I_n(t), the Gaussian of a lattice, keeps its variance t even when σ is below a step.
    shifts = np.arange(reach + 1)
    by_group = ive(shifts[:, None, None], variance / step**2).mean(axis=-1)
    chance = [np.interp(true_node * step, group_height, shift) for shift in by_group]
    shift = np.abs(true_node[:, None] - np.arange(nodes))
    matrix = np.take_along_axis(np.transpose(chance), np.minimum(shift, reach), axis=1)
    return np.where((shift <= reach) & (matrix > 1e-20), matrix, 0.0)


def _variance_by_flux(height: Floats, error: Floats) -> tuple[Floats, Floats]:
    """Each flux group's mean height, and the mean variance in each of its classes of error."""
    count = int(np.clip(len(height) // GALAXIES_PER_FLUX_GROUP, 1, MOST_FLUX_GROUPS))
    groups = np.array_split(np.argsort(height), count)
    variance = [
        [part.mean() for part in np.array_split(np.sort(error[group] ** 2), ERROR_CLASSES)]
        for group in groups
    ]
    return np.array([height[group].mean() for group in groups]), np.array(variance)
