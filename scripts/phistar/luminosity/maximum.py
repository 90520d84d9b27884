"""The maximum of a likelihood, and its curvature there."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np
import scipy

from phistar.arrays import Floats
from phistar.errors import FitError, notify
from phistar.luminosity.objective import STEP, Objective

ADAPTATIONS = 2
NEWTON_STEPS = 8
# Half of this is the most by which ln L may fall short of its maximum.
CONVERGED = 0.01
# A direction that the data constrain this many times less than its parameters is not constrained.
DEGENERATE = 1e9
# The gain in ln L that shows a component of two parameters, at about 95%.
LEAST_GAIN = 3


def climb(objective: Objective) -> Floats:
    """The best vector that is reached from any of the forms' starts, determined or not."""
    found = []
    for starts in zip(*(part.form.starts for part in objective.parts), strict=True):
        values = {name: value for start in starts for name, value in start.items()}
        vector = np.clip([values[name] for name in objective.names], *objective.bounds)
        if np.isfinite(objective(vector[None])[0]):
            found.append(_descend(objective, _to_counts(objective, vector), ridge=1e-2))
    if not found:
        raise FitError(
            "at the parameters' start, the model is zero or has no value where there are galaxies"
        )
    vector = _descend(objective, found[objective(np.array(found)).argmax()], ridge=1e-6)
    for _ in range(ADAPTATIONS):
        changed = [
            each.likelihood.adapt(objective.ln_phi(each, vector)) for each in objective.parts
        ]
        vector = _descend(objective, vector, ridge=1e-6) if any(changed) else vector
    return _in_order(objective, vector)


@dataclass(frozen=True, eq=False)
class Maximum:
    """The best `vector` of an `objective`, and the inverse of its curvature there."""

    objective: Objective
    vector: Floats
    covariance: Floats

    @classmethod
    def near(cls, objective: Objective, vector: Floats) -> Self:
        """Settle on the maximum next to a `vector` from `climb`, or raise a FitError.

        A user's parameter that has run to its bound is held there.
        """
        gaps = np.abs(vector - objective.bounds).min(axis=0) / objective.unit
        for name in (name for name, gap in zip(objective.names, gaps, strict=True) if gap < STEP):
            if objective.parameters[name].largest_error or len(vector) == 1:
                raise _undetermined(objective, name)
            value = objective.values(vector)[name]
            notify("on_bound", f"{name} ran to its bound of {value:g}, and is held there")
            rest = Objective(objective.parts, objective.fixed | {name: value})
            return cls.near(rest, np.delete(vector, objective.names.index(name)))

        _require_components(objective, vector)
        for _ in range(NEWTON_STEPS):
            basis = whitening(objective, vector, ridge=1 / DEGENERATE) / np.sqrt(objective.count)
            slope, curvature = slope_and_curvature(objective, vector, basis)
            strengths, directions = np.linalg.eigh(curvature)
            if not strengths[0] > 1e-3:
                weakest = np.abs(basis @ directions[:, 0] / objective.unit).argmax()
                raise _undetermined(objective, objective.names[weakest])
            covariance = basis @ np.linalg.solve(curvature, basis.T)
            step = np.linalg.solve(curvature, slope)
            trials = np.clip(vector + np.outer([0, 1, 0.3], basis @ step), *objective.bounds)
            vector = trials[objective(trials).argmax()]
            if slope @ step < CONVERGED:
                break
        largest = np.array([each.largest_error or np.inf for each in objective.parameters.values()])
        if (excess := np.sqrt(np.diag(covariance)) / largest).max() > 1:
            raise _undetermined(objective, objective.names[excess.argmax()])
        if slope @ step > 10 * CONVERGED:
            raise FitError(
                f"the fit of the {objective.parts[0].form.title} function did not converge: check "
                "its `range`, or hold a parameter with `fixed`"
            )
        return cls(objective, vector, covariance)

    @property
    def values(self) -> dict[str, float]:
        """All parameters by name, those that are held included."""
        return self.objective.values(self.vector)


def whitening(objective: Objective, vector: Floats, *, ridge: float) -> Floats:
    """Columns along which one galaxy constrains `vector` equally. A `ridge` bounds their length."""
    information = (objective.information(vector) + np.diag(objective.precision)) / objective.count
    scale = np.sqrt(np.diag(information) + 1e-6 / objective.unit**2)
    strengths, directions = np.linalg.eigh(information / np.outer(scale, scale))
    return np.asarray(directions / np.sqrt(np.maximum(strengths, 0) + ridge) / scale[:, None])


def _undetermined(objective: Objective, name: str) -> FitError:
    count = sum(len(part.likelihood.weight) for part in objective.parts)
    return FitError(
        f"{count} galaxies do not determine the {objective.parts[0].form.title} function's {name}:"
        " hold a parameter with `fixed`, or choose another `model`"
    )


def _require_components(objective: Objective, vector: Floats) -> None:
    """Chance always offers a maximum to a component that is not there, with meaningless errors."""
    optional, values = objective.parts[0].form.optional, objective.values(vector)
    if not optional or not set(optional) < set(objective.names):
        return
    simpler = Objective(objective.parts, objective.fixed | optional)
    start = _to_counts(simpler, np.array([values[name] for name in simpler.names]))
    best = simpler(_descend(simpler, start, ridge=1e-3)[None])[0]
    if objective(vector[None])[0] - best < LEAST_GAIN:
        raise _undetermined(objective, "second component")


def _to_counts(objective: Objective, vector: Floats) -> Floats:
    """Bring the expected numbers near the observed ones, by the move that changes shapes least."""
    for _ in range(20):
        pull, worst = np.zeros(len(vector)), 0.0
        for part in objective.parts:
            own = part.likelihood
            with np.errstate(all="ignore"):
                shortfall = np.log(own.weight.sum() / own.totals(objective.ln_phi(part, vector))[1])
            pull += shortfall * objective.scores(part, vector)[0] @ own.nearest_weight
            worst = max(worst, abs(float(shortfall)))
        if not 0.5 < worst < np.inf:
            break
        basis = whitening(objective, vector, ridge=1e-6)
        step = basis @ basis.T @ pull / (objective.count * objective.mean_weight)
        trials = np.clip(vector + np.outer([0, *0.6 ** np.arange(8)], step), *objective.bounds)
        if not (best := objective(trials).argmax()):
            break
        vector = trials[best]
    return vector


def _descend(objective: Objective, start: Floats, *, ridge: float) -> Floats:
    """By SLSQP in whitened coordinates, where the bounds become linear constraints."""
    basis = whitening(objective, start, ridge=ridge)
    stencil = STEP * np.vstack([np.zeros(len(start)), basis.T, -basis.T])
    level = objective(start[None])[0]

    def cost(place: Floats) -> tuple[float, Floats]:
        costs = (level - objective(start + basis @ place + stencil)) / objective.count
        costs = np.minimum(costs, 1e6)
        return costs[0], np.subtract(*np.split(costs[1:], 2)) / (2 * STEP)

    sides = np.vstack([basis, -basis]) / np.tile(objective.unit, 2)[:, None]
    room = ((objective.bounds - start) * [[-1], [1]] / objective.unit).ravel()
    sides, room = sides[np.isfinite(room)], room[np.isfinite(room)]
    within = {"type": "ineq", "fun": lambda place: room + sides @ place, "jac": lambda _: sides}
    found = scipy.optimize.minimize(
        cost,
        np.zeros(len(start)),
        jac=True,
        method="SLSQP",
        constraints=[within] if len(room) else [],
        options={"ftol": 1e-4 / objective.count, "maxiter": 200},
    )
    ends = np.array([start, np.clip(start + basis @ found.x, *objective.bounds)])
    return np.asarray(ends[objective(ends).argmax()])


def slope_and_curvature(
    function: Callable[[Floats], Floats], vector: Floats, basis: Floats
) -> tuple[Floats, Floats]:
    """The slope, and minus the second derivatives, along the columns of a `basis` of about 1σ."""
    size, step = basis.shape[1], 0.02
    shifts, (first, second) = step * basis.T, np.triu_indices(size, 1)
    moves = np.vstack([shifts, shifts[first] + shifts[second]])
    found = function(vector + np.vstack([moves, -moves, 0 * vector]))
    above, below = np.split(np.maximum(found[:-1] - found[-1], -1e30), 2)
    bends = -(above + below) / step**2
    curvature = np.diag(bends[:size])
    across = (bends[size:] - bends[first] - bends[second]) / 2
    curvature[first, second] = curvature[second, first] = across
    return (above - below)[:size] / (2 * step), curvature


def ordered_pair(objective: Objective) -> list[int]:
    """The places of two free twins, of which the first should be the larger."""
    twins = objective.parts[0].form.twins
    if {*twins, *twins.values()} - set(objective.names):
        return []
    return [objective.names.index(name) for name in next(iter(twins.items()), ())]


def _in_order(objective: Objective, vector: Floats) -> Floats:
    if not (pair := ordered_pair(objective)) or vector[pair[0]] >= vector[pair[1]]:
        return vector
    twins, values = objective.parts[0].form.twins, objective.values(vector)
    twins = twins | {second: first for first, second in twins.items()}
    exchanged = np.array([values[twins.get(name, name)] for name in objective.names])
    return np.asarray(exchanged.clip(*objective.bounds))
