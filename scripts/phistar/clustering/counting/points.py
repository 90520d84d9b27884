"""A catalogue as the pair counter needs it: checked, and sorted by distance once."""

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

    The inputs are copied, in order of distance. Angles, distances and densities that carry astropy
    units are converted.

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
        As given, in the order of `position`. The last three are None if not given.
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
        distance = (
            np.ones(shape)
            if distance is None
            else _checked("distance", distance, shape, *DISTANCE_RANGE)
        )
        order = np.argsort(distance) if self.has_distances else np.arange(len(distance))

        def ordered(name: str, values: ArrayLike, low: float, high: float = np.inf) -> Floats:
            return _checked(name, values, shape, low, high).take(order)

        # The columns are a unit vector and the distance.
        self.position: Floats = np.empty((len(order), 4))
        self.position[:, 3] = distance.take(order)
        latitude = np.radians(ordered("dec", dec, -90, 90))
        longitude = np.radians(ordered("ra", ra, -360, 720))
        np.sin(latitude, out=self.position[:, 2])
        cos_latitude = np.cos(latitude, out=latitude)
        np.multiply(np.cos(longitude), cos_latitude, out=self.position[:, 0])
        np.multiply(np.sin(longitude), cos_latitude, out=self.position[:, 1])
        del latitude, longitude, cos_latitude

        self.weight = np.ones(shape) if weight is None else ordered("weight", weight, -np.inf)
        self.density = None if density is None else ordered("density", density, 0)
        self.region: Integers | None = None
        if region is not None:
            labels = ordered("region", region, 0, MAX_REGIONS - 1)
            self.region = labels.astype(np.int32)
            if (self.region != labels).any():
                raise PhistarError("Each region label must be a whole number.")
        self.multiplicity: Floats | None = None
        if multiplicity is not None:
            expected = (*np.shape(np.atleast_1d(multiplicity))[:1], *shape)
            rows = _checked("multiplicity", multiplicity, expected, 0)
            self.multiplicity = rows[:, order] if len(rows) else None

    def __len__(self) -> int:
        return len(self.position)

    def parts(self, count: int) -> Iterator[Points]:
        """Deal the points at random into `count` catalogues, in the same way every time."""
        if count == 1:
            yield self
            return
        label = np.random.default_rng(0).integers(count, size=len(self), dtype=np.int16)
        for number in range(count):
            part, rows = copy(self), np.flatnonzero(label == number)
            for name in ("position", "weight", "density", "region", "multiplicity"):
                if (values := getattr(self, name)) is not None:
                    setattr(part, name, values.take(rows, axis=int(name == "multiplicity")))
            yield part


def _checked(
    name: str, values: ArrayLike, shape: tuple[int, ...], low: float, high: float = np.inf
) -> Floats:
    if np.ma.is_masked(values):
        raise PhistarError(f"{name} has masked values; leave those points out.")
    array = floats(values, UNITS.get(name))
    if array.shape != shape:
        raise PhistarError(f"{name} has shape {array.shape}, where {shape} is needed.")
    bad = ~(np.isfinite(array) & (array >= low) & (array <= high))
    if bad.any():
        raise PhistarError(
            f"{name} must be finite and from {low:g} to {high:g}; "
            f"{bad.sum()} values are not, such as {array[bad][0]:g}."
        )
    return array
