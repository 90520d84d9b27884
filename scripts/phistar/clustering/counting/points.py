"""A catalogue as the pair counter needs it: checked, with unit vectors for its directions."""

from collections.abc import Iterator
from copy import copy

import numpy as np
from numpy.typing import ArrayLike

from phistar.arrays import Floats, Integers, floats
from phistar.display import Printed
from phistar.errors import PhistarError

MAX_REGIONS = 2000
# Squares of products of two distances have to fit in single precision.
DISTANCE_RANGE = (1e-6, 1e7)
UNITS = {"ra": "deg", "dec": "deg", "distance": "Mpc", "density": "Mpc-3"}


class Points(Printed):
    """A catalogue of positions and weights, for `count_pairs` and `correlate`.

    The inputs are copied. Angles, distances and densities that carry astropy units are converted.

    Parameters
    ----------
    ra, dec
        Right ascension and declination, in degrees.
    distance
        Comoving distance in Mpc, from 10⁻⁶ to 10⁷. Angular counts need none.
    weight
        The factor that a point gives each of its pairs; 1 by default.
    region
        Each point's region, from 0 to 1999, for the jackknife and the bootstrap over regions.
    multiplicity
        How often each point is drawn in each bootstrap of single points, by (replicate, point).
    density
        The mean number density n at each point, in Mpc⁻³, for minimum-variance weights.

    Attributes
    ----------
    position
        One row per point: the unit vector's x, y and z, and the distance in Mpc, or else 1.
    weight, region, multiplicity, density
        As given. The last three are None if not given.
    simulated
        Set it if the galaxies are simulated, and their correlation functions will say so.

    Raises
    ------
    PhistarError
        If an input has the wrong shape, or a masked, non-finite or out-of-range value.
    """

    simulated = False

    def __init__(
        self,
        ra: ArrayLike,
        dec: ArrayLike,
        distance: ArrayLike | None = None,
        weight: ArrayLike | None = None,
        *,
        region: ArrayLike | None = None,
        multiplicity: ArrayLike | None = None,
        density: ArrayLike | None = None,
    ) -> None:
        self.has_distances = distance is not None
        shape = (np.size(ra if distance is None else distance),)
        # The columns are a unit vector and the distance.
        self.position: Floats = np.empty((*shape, 4))
        self.position[:, 3] = (
            1 if distance is None else _checked("distance", distance, shape, *DISTANCE_RANGE)
        )
        latitude = np.radians(_checked("dec", dec, shape, -90, 90))
        longitude = np.radians(_checked("ra", ra, shape, -360, 720))
        np.sin(latitude, out=self.position[:, 2])
        cos_latitude = np.cos(latitude, out=latitude)
        np.multiply(np.cos(longitude), cos_latitude, out=self.position[:, 0])
        np.multiply(np.sin(longitude), cos_latitude, out=self.position[:, 1])
        del latitude, longitude, cos_latitude

        self.weight = np.ones(shape) if weight is None else _checked("weight", weight, shape)
        self.density = None if density is None else _checked("density", density, shape, 0)
        self.region: Integers | None = None
        if region is not None:
            labels = _checked("region", region, shape, 0, MAX_REGIONS - 1)
            self.region = labels.astype(np.int32)
            if (self.region != labels).any():
                raise PhistarError("Each region label must be a whole number.")
        self.multiplicity: Floats | None = None
        if multiplicity is not None:
            expected = (*np.shape(np.atleast_1d(multiplicity))[:1], *shape)
            rows = _checked("multiplicity", multiplicity, expected, 0)
            self.multiplicity = rows if len(rows) else None

    def __len__(self) -> int:
        return len(self.position)

    def parts(self, count: int) -> Iterator[Points]:
        """Deal the points at random into `count` catalogues, in the same way every time."""
        if count == 1:
            yield self
            return
        label = np.random.default_rng(0).integers(count, size=len(self), dtype=np.int16)
        if self.has_distances:  # so that the order of the rows does not matter
            label[np.argsort(self.position[:, 3])] = label.copy()
        for number in range(count):
            part, rows = copy(self), np.flatnonzero(label == number)
            for name in ("position", "weight", "density", "region", "multiplicity"):
                if (values := getattr(self, name)) is not None:
                    setattr(part, name, values.take(rows, axis=int(name == "multiplicity")))
            yield part


def _checked(
    name: str, values: ArrayLike, shape: tuple[int, ...], low: float = -np.inf, high: float = np.inf
) -> Floats:
    if np.ma.is_masked(values):
        raise PhistarError(f"{name} has masked values; leave those points out.")
    array = floats(values, UNITS.get(name)).copy()
    if array.shape != shape:
        raise PhistarError(f"{name} has shape {array.shape}, where {shape} is needed.")
    bad = ~(np.isfinite(array) & (array >= low) & (array <= high))
    if bad.any():
        raise PhistarError(
            f"{name} must be finite and from {low:g} to {high:g}; "
            f"{bad.sum()} values are not, such as {array[bad][0]:g}."
        )
    return array
