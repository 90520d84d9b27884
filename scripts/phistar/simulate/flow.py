"""Coherent infall: the peculiar velocities that linear theory gives a periodic density field."""

from dataclasses import dataclass
from functools import partial
from typing import Any, Self

import numpy as np
import scipy

from phistar.arrays import Floats


def wavenumbers(cells: int, cell: float) -> tuple[Floats, Floats, Floats]:
    """The three components of k in Mpc⁻¹, for the real FFT of a cube of `cells` of `cell` Mpc."""
    # Single precision halves the time and memory of the transforms.
    k: Any = (2 * np.pi * np.fft.fftfreq(cells, cell)).astype(np.float32)
    return k[:, None, None], k[:, None], np.abs(k[: cells // 2 + 1])


@dataclass(frozen=True, eq=False)
class Flow:
    """A periodic velocity field, as the shift u = v / aH that it causes in redshift space.

    Attributes
    ----------
    shift
        The three components of u in Mpc, at the centre of each cell of a cube.
    cell
        The side of a cell, in Mpc. A corner of the cube is at the observer, who is at rest.
    variance
        The variance of one component of u, in Mpc².
    largest
        The greatest length of u, in Mpc.
    """

    shift: list[Floats]
    cell: float
    variance: float
    largest: float

    @classmethod
    def towards(cls, density: Floats, cell: float, *, beta: float) -> Self:
        """Solve the continuity equation, ∇·u = −β δ, with δ smoothed by a Gaussian of one cell.

        `density` is 1 + δ in a cube of cells of `cell` Mpc, and `beta` is the growth rate over the
        bias of δ.
        """
        k = wavenumbers(len(density), cell)
        squared = k[0] ** 2 + k[1] ** 2 + k[2] ** 2
        squared[0, 0, 0] = np.inf  # the mean density pulls in no direction
        potential = scipy.fft.rfftn(density.astype(np.float32))
        potential *= beta * np.exp(-squared * cell**2 / 2) / squared
        shift = [scipy.fft.irfftn(1j * along * potential, density.shape) for along in k]
        length_squared = shift[0] ** 2 + shift[1] ** 2 + shift[2] ** 2
        return cls(
            shift, cell, float(length_squared.mean() / 3), float(length_squared.max() ** 0.5)
        )

    def at(self, points: Floats) -> Floats:
        """The shift u at each row of Cartesian `points`, all in Mpc."""
        place = points.T / self.cell - 0.5
        interpolate = partial(scipy.ndimage.map_coordinates, order=1, mode="grid-wrap")
        return np.transpose([interpolate(component, place) for component in self.shift])

    def outwards(self, points: Floats) -> Floats:
        """The part of the shift `at` `points` that lies along the line of sight."""
        return np.asarray(np.vecdot(self.at(points), points) / np.linalg.norm(points, axis=1))
