"""The minimum and the curvature of χ² that is known on a grid of P and Q."""

import numpy as np
import scipy

from phistar.arrays import Floats
from phistar.errors import FitError

PARAMETERS = ("P", "Q")
CURVATURE_SPAN = 2.0  # errors, each way from the minimum
CURVATURE_ROUNDS = 3


class GridEdgeError(FitError):
    """χ² is least on the edge of the grid.

    `sides` has, for each of P and Q, −1 at the lower edge, +1 at the upper, and 0 inside.
    """

    def __init__(self, best: Floats, sides: Floats) -> None:
        axis = int(np.abs(sides).argmax())
        super().__init__(
            f"χ² is least at {PARAMETERS[axis]} = {best[axis]:.3g}, the edge of the grid"
        )
        self.sides = sides


class Grid:
    """A grid of `P` and `Q`, refined by cubic splines. An axis with one value is held fixed.

    Attributes
    ----------
    axes
        The values of P and of Q.
    free
        Whether each axis has more than one value.
    bounds
        The first and the last value of each axis.
    """

    def __init__(self, P: Floats, Q: Floats) -> None:
        self.axes = (P, Q)
        self.free = np.array([len(axis) > 1 for axis in self.axes])
        self.bounds = np.array([axis[[0, -1]] for axis in self.axes])

    def spline(self, values: Floats) -> scipy.interpolate.NdBSpline:
        """The spline through `values`, whose first two axes are P and Q."""
        knots = [axis[0] + np.array([-1.0, 1.0]) for axis in self.axes]
        for axis in np.flatnonzero(self.free):
            along = scipy.interpolate.make_interp_spline(self.axes[axis], values, axis=axis)
            knots[axis], values = along.t, np.moveaxis(along.c, 0, axis)
        return scipy.interpolate.NdBSpline(
            tuple(knots), np.ascontiguousarray(values), tuple(3 * self.free)
        )

    def gradient(self, spline: scipy.interpolate.NdBSpline, point: Floats) -> Floats:
        """The derivatives of `spline` by P and by Q, along a first axis, at `point` = (P, Q)."""
        return np.array([spline(point, nu=order) for order in np.eye(2, dtype=int)])

    def minimum(self, chi2: Floats) -> Floats:
        """The (P, Q) within the grid at which the spline through `chi2` is least."""
        cell = np.unravel_index(chi2.argmin(), chi2.shape)
        start = np.array([axis[index] for axis, index in zip(self.axes, cell, strict=True)])
        spline = self.spline(chi2 - chi2.min())
        found = scipy.optimize.minimize(
            spline, start, jac=lambda x: self.gradient(spline, x), bounds=self.bounds, tol=1e-12
        )
        return np.asarray(found.x)

    def interior_minimum(self, chi2: Floats) -> Floats:
        """As `minimum`, but raises `GridEdgeError` if a free parameter ends on an edge."""
        best = self.minimum(chi2)
        sides = 1.0 * (best >= self.bounds[:, 1]) - (best <= self.bounds[:, 0])
        if sides.any():
            raise GridEdgeError(best, sides)
        return best

    def inverse_curvature(self, chi2: Floats, best: Floats) -> Floats:
        """The inverse Hessian of χ²/2 about `best` = (P, Q), with zeros for a held parameter.

        The Hessian is averaged over ±2σ, since a minimum tends to lie in a ripple of χ² that is
        steeper than the valley. Raises `FitError` if it is not positive definite.
        """
        spline, free = self.spline(chi2 / 2), np.eye(2)[self.free]
        steps = 1e-4 * free
        for _ in range(1 + CURVATURE_ROUNDS):
            ends = np.clip([best + steps, best - steps], *self.bounds.T)
            slopes = np.moveaxis(self.gradient(spline, ends), 0, -1)
            hessian = np.linalg.solve(*((each[0] - each[1]) @ free.T for each in (ends, slopes)))
            curvatures, directions = np.linalg.eigh((hessian + hessian.T) / 2)
            if not np.all(curvatures > 0):
                raise FitError("This survey cannot constrain P and Q: χ² has no single minimum.")
            modes = (directions / np.sqrt(curvatures)).T @ free
            steps = CURVATURE_SPAN * modes
        return np.asarray(modes.T @ modes)
