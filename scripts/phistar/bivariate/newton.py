"""Newton's method within bounds, for the thousands of small fits that a bootstrap makes.

All the trial points of a finite-difference Hessian go through the objective in one broadcast
call, so a fit from a nearby start costs three or four calls where a general optimiser makes fifty.
"""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from phistar.arrays import Flags, Floats
from phistar.errors import FitError

type Real = Any
"""A float or an array. A parameter is a column of trial values while it is being fitted."""

Objective = Callable[[Floats], Floats]
"""From parameters of shape (parameters, trials, 1) to one value for each trial."""

DIFFERENCE = 1e-4
LONGEST_STEP = 2.0
MOST_STEPS = 200
# A climb this long is on a narrow ridge, which one-sided differences are too rough to follow.
QUICK_STEPS = 8
# Trials times rows in one call: beyond this the temporaries leave the processor's cache.
BLOCK = 30_000
# A step with a smaller gain and length than these is the last. Convergence is quadratic, so the
# next gain would be about the square of this.
LAST_STEP, ROUGH_LAST_STEP = (1e-3, 0.01), (0.05, 0.1)
STEP_FRACTIONS = 0.4 ** np.arange(1, 13)


class Range(NamedTuple):
    """The bounds of a parameter, on a scale on which 1 is a large change.

    Attributes
    ----------
    lower, upper
        The bounds.
    at_lower, at_upper
        The cause to report if a fit ends on that bound. None allows it to end there.
    """

    lower: float = -np.inf
    upper: float = np.inf
    at_lower: str | None = None
    at_upper: str | None = None


def maximise(
    objective: Objective,
    start: Sequence[float],
    ranges: Sequence[Range],
    *,
    rows: int,
    what: str,
    is_rough: bool = False,
) -> tuple[Floats, float]:
    """The local maximum of `objective` uphill from `start` within `ranges`, and the value there.

    The objective sums over `rows` rows of data and is on the scale of a ln likelihood. `what` names
    the fit in the `FitError` that is raised if it does not converge, or ends on a forbidden bound.
    A fit that `is_rough` may stop a few per cent of its errors short.
    """
    lower, upper = np.array([bounds[:2] for bounds in ranges]).T
    block = max(1, BLOCK // rows)

    def evaluate(trials: Floats) -> Floats:
        columns = trials.T[:, :, None]
        blocks = [objective(columns[:, i : i + block]) for i in range(0, len(trials), block)]
        return np.concatenate(blocks)

    try:
        with np.errstate(all="ignore"):
            point, value = _climb(
                evaluate,
                np.clip(start, lower, upper),
                lower,
                upper,
                ROUGH_LAST_STEP if is_rough else LAST_STEP,
            )
        for found, bounds in zip(point, ranges, strict=True):
            if found <= bounds.lower and bounds.at_lower:
                raise FitError(bounds.at_lower)
            if found >= bounds.upper and bounds.at_upper:
                raise FitError(bounds.at_upper)
    except FitError as cause:
        raise FitError(f"{what} does not converge: {cause}.") from None
    return point, value


def _climb(
    evaluate: Objective, point: Floats, lower: Floats, upper: Floats, last: tuple[float, float]
) -> tuple[Floats, float]:
    offsets, to_gradient, to_hessian = _stencil(len(point))
    values = evaluate(point + offsets)
    for steps in range(MOST_STEPS):
        if not np.isfinite(values).all():
            raise FitError("the model gives some galaxy no probability at all")
        value, rises = float(values[0]), values - values[0]
        gradient = to_gradient @ rises
        hessian = to_hessian @ rises
        if steps >= QUICK_STEPS and np.isfinite(behind := evaluate(point - offsets)).all():
            hessian = (hessian + to_hessian @ (behind - value)) / 2
        step = _newton_step(gradient, hessian, point <= lower, point >= upper)
        gain, length = float(gradient @ step) / 2, np.abs(step).max()
        if gain < 1e-9:
            return point, value
        room = np.where(step > 0, upper - point, point - lower) / np.abs(step)
        # Overshoot a bound by a hair, so that clipping lands exactly on it.
        fraction = min(1.0, LONGEST_STEP / length, room[step != 0].min() * (1 + 1e-9) + 1e-12)
        target = (point + fraction * step).clip(lower, upper)
        if fraction == 1 and gain < last[0] and length < last[1]:
            return target, value + gain
        values = evaluate(target + offsets)
        if not values[0] >= value - 1e-9:
            trials = point + STEP_FRACTIONS[:, None] * (target - point)
            trial_values = np.nan_to_num(evaluate(trials), nan=-np.inf, posinf=-np.inf)
            if trial_values.max() <= value:
                if gain < 1e-3:
                    return point, value
                break
            target = trials[trial_values.argmax()]
            values = evaluate(target + offsets)
        point = target
    raise FitError("the likelihood has no maximum that these data determine")


def _newton_step(gradient: Floats, hessian: Floats, at_lower: Flags, at_upper: Flags) -> Floats:
    """The step uphill, holding each parameter that would leave its range."""
    held = (at_lower & (gradient < 0)) | (at_upper & (gradient > 0))
    while True:
        scale = ~held / np.sqrt(np.abs(hessian.diagonal()) + 1e-6)
        curvatures, axes = np.linalg.eigh(hessian * scale * scale[:, None])
        # Absolute curvatures keep the step uphill where the surface is not concave.
        step: Floats = scale * (axes @ ((scale * gradient) @ axes / (np.abs(curvatures) + 1e-8)))
        leaving = (at_lower & (step < 0)) | (at_upper & (step > 0))
        if not leaving.any():
            return step
        held |= leaving


@cache
def _stencil(size: int) -> tuple[Floats, Floats, Floats]:
    """Trial offsets, and the matrices that turn the values there into derivatives."""
    unit = np.eye(size)
    first, second = np.triu_indices(size, 1)
    offsets = np.vstack([np.zeros(size), unit, -unit, unit[first] + unit[second]])
    trial = np.eye(len(offsets))
    centre, ahead, behind, diagonal = np.split(trial, [1, 1 + size, 1 + 2 * size])
    hessian = np.empty((size, size, len(offsets)))
    hessian[np.diag_indices(size)] = ahead + behind - 2 * centre
    hessian[first, second] = diagonal - ahead[first] - ahead[second] + centre
    hessian[second, first] = hessian[first, second]
    return offsets * DIFFERENCE, (ahead - behind) / (2 * DIFFERENCE), hessian / DIFFERENCE**2
