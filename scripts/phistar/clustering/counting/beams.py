"""Split a catalogue on the sky into beams, and find the points within the search radius of each.

Index lists keep their order throughout, so they stay sorted by distance. A row of `position` is a
unit vector and a distance in Mpc. Radii on the sky are chords between unit vectors.
"""

import math

import numpy as np
from numpy.typing import NDArray

from phistar.arrays import Floats, Integers, kernel


@kernel()
def search_radii(
    position: Floats, rp_max: float, pi_max: float, spherical: bool
) -> NDArray[np.float32]:
    """The largest chord to any partner within `rp_max` and `pi_max`, in Mpc, for each point.

    Row 0 applies where the point is the nearer of the two, and row 1 always. Both members lie
    r_p / 2 from the line of sight, and the widest pair has the partner level with the point, or
    nearer by π = pi_max. Next to the observer, a pair can span the whole sky. If `spherical`,
    partners lie within a sphere of radius `rp_max`, and the widest is on a tangent to that.
    """
    search_radius = np.empty((2, len(position)), np.float32)
    offset_squared = rp_max**2 / 4
    for index in range(len(position)):
        distance = position[index, 3] * (1 - 1e-5)
        if spherical:
            sine = rp_max / distance
            tangent = sine * math.sqrt(2 / (1 + math.sqrt(1 - sine**2))) if sine < 1 else 2.001
            search_radius[0, index], search_radius[1, index] = min(sine, 2.001), tangent
            continue
        along = math.sqrt(max(distance**2 - offset_squared, 0.0))
        nearer = math.sqrt((along - pi_max) ** 2 + offset_squared)
        across_squared = rp_max**2 + max(pi_max**2 - (distance - nearer) ** 2, 0.0)
        search_radius[0, index] = rp_max / distance if along > pi_max / 2 else 2.001
        search_radius[1, index] = (
            math.sqrt(across_squared / (distance * nearer)) if along > pi_max else 2.001
        )
    return search_radius


@kernel()
def split(position: Floats, members: Integers, limit: float, search_radius: float) -> Integers:
    """Reorder the point indices `members` into compact beams, and return the beams' bounds in it.

    A beam of n points and radius R is halved while n R / (R + `search_radius`) exceeds `limit`:
    that is about the number of its points that are paired in vain. With a search radius of 0,
    `limit` is the most points in a beam.
    """
    bounds = [0]
    pending = [len(members)]
    spare = np.empty_like(members)
    while pending:
        beam = members[bounds[-1] : pending[-1]]
        kept = 0
        if len(beam) > limit:
            axis, middle, radius = _widest_axis(position, beam)
            if len(beam) * radius > limit * (radius + search_radius):
                kept = _partition(position[:, axis], beam, middle, spare)
        if 0 < kept < len(beam):
            pending.append(bounds[-1] + kept)
        else:
            bounds.append(pending.pop())
    return np.array(bounds)


@kernel()
def cones(position: Floats, members: Integers, bounds: Integers) -> Floats:
    """The centre (x, y, z) and radius of a ball around each beam's unit vectors.

    Beam k holds the points `members[bounds[k] : bounds[k + 1]]`.
    """
    balls = np.empty((len(bounds) - 1, 4))
    for number in range(len(balls)):
        beam = members[bounds[number] : bounds[number + 1]]
        (x, y, z), _ = _box(position, beam)
        radius_squared = 0.0
        for index in beam:
            radius_squared = max(radius_squared, _chord_squared(position, index, x, y, z))
        balls[number] = x, y, z, math.sqrt(radius_squared)
    return balls


@kernel()
def within_radius(
    position: Floats, search_radius: NDArray[np.float32], candidates: Integers, cone: Floats
) -> Integers:
    """The `candidates` that lie within their own `search_radius` of `cone`, a row of `cones`."""
    kept = np.empty(len(candidates) + 1, candidates.dtype)
    x, y, z, radius = cone
    count = np.uint64(0)
    for index in candidates:
        kept[count] = index
        count += np.uint64(
            _chord_squared(position, index, x, y, z) <= (radius + search_radius[index]) ** 2
        )
    return kept[:count]


@kernel(inline="always")
def _chord_squared(position: Floats, index: int, x: float, y: float, z: float) -> float:
    dx, dy, dz = position[index, 0] - x, position[index, 1] - y, position[index, 2] - z
    return float(dx * dx + dy * dy + dz * dz)


@kernel()
def _box(position: Floats, beam: Integers) -> tuple[tuple[float, ...], tuple[float, ...]]:
    """The centre and the sides of the box around a beam."""
    x0 = y0 = z0 = np.inf
    x1 = y1 = z1 = -np.inf
    for index in beam:
        x, y, z = position[index, 0], position[index, 1], position[index, 2]
        x0, y0, z0 = min(x0, x), min(y0, y), min(z0, z)
        x1, y1, z1 = max(x1, x), max(y1, y), max(z1, z)
    return ((x0 + x1) / 2, (y0 + y1) / 2, (z0 + z1) / 2), (x1 - x0, y1 - y0, z1 - z0)


@kernel(inline="always")
def _widest_axis(position: Floats, beam: Integers) -> tuple[int, float, float]:
    centre, (x, y, z) = _box(position, beam)
    axis = 0 if x >= max(y, z) else 1 if y >= z else 2
    return axis, centre[axis], math.sqrt(x * x + y * y + z * z) / 2


@kernel()
def _partition(coordinate: Floats, beam: Integers, middle: float, spare: Integers) -> int:
    """Move the points below `middle` to the front, without branches, and count them."""
    below = above = np.uint64(0)
    for index in beam:
        is_below = np.uint64(coordinate[index] < middle)
        beam[below] = spare[above] = index
        below += is_below
        above += np.uint64(1) - is_below
    for moved in range(above):
        beam[below + moved] = spare[moved]
    return int(np.int64(below))
