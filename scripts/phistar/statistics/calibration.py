"""A smooth factor that brings one set of counts on a grid up to another."""

import numpy as np

from phistar.arrays import Floats

NEWTON_STEPS = 50


def ln_calibration(wanted: Floats, given: Floats, pieces: int, *, spread: Floats) -> Floats:
    """The ln f, linear in each of `pieces`, for which f × `given` sums to `wanted` about each knot.

    Knots lie at quantiles of the counts `spread`, closer in the tails, where f changes fastest.
    Beyond the outer ones, f is constant.
    """
    filled = np.flatnonzero(spread > 1e-9 * spread.max())
    quantiles = (1 - np.cos(np.linspace(0, np.pi, pieces + 1))) / 2
    cumulative = np.cumsum(spread[filled]) / spread.sum()
    knots = np.unique(filled[np.minimum(np.searchsorted(cumulative, quantiles), len(filled) - 1)])
    nodes = np.arange(len(wanted))
    basis = np.transpose([np.interp(nodes, knots, at_knot) for at_knot in np.eye(len(knots))])
    values = np.log((wanted @ basis) / (given @ basis))
    for _ in range(NEWTON_STEPS):
        found = given * np.exp(basis @ values)
        step = np.linalg.solve((basis.T * found) @ basis, (wanted - found) @ basis)
        values += step / max(np.abs(step).max(), 1)
        if np.abs(step).max() < 1e-6:
            break
    return np.asarray(basis @ values)
