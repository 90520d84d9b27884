"""Derivatives of smooth functions of a few parameters, each of order one."""

from collections.abc import Callable

import numpy as np

from phistar.arrays import Floats

STEP = 1e-4


def jacobian(function: Callable[[Floats], Floats | float], point: Floats) -> Floats:
    """The derivatives of `function` at `point`, with the parameters along the last axis.

    They are central differences with an absolute step of 10⁻⁴.
    """
    shifts = STEP * np.eye(len(point))
    changes = [np.subtract(function(point + shift), function(point - shift)) for shift in shifts]
    return np.asarray(np.stack(changes, axis=-1) / (2 * STEP))
