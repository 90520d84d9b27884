"""The inner loops that count pairs in cells of (r_p, π) or of (s, μ).

The line of sight runs through a pair's midpoint. With t = r₁r₂|û₁ − û₂|² and S = (r₁ + r₂)²,

    r_p² = t (4r₁r₂ − t) / (S − t),    π² = (r₁ − r₂)² S / (S − t),    s² = (r₁ − r₂)² + t.

So s ≥ π ≥ |r₁ − r₂|, and a point's partners are one window of a list sorted by distance.
Branch-free loops, which LLVM vectorises, find each pair's cell in single precision. They mark the
pairs that lie within rounding of an edge, and those are redone in double precision. Several short
loops are faster than one long one, whose chain of dependent operations would stall the processor.

Indices are unsigned and scalars are cast to 32 bits; without that the loops do not vectorise.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy import float32, int32, uint32, uint64
from numpy.typing import NDArray

from phistar.arrays import Floats, Integers, kernel

# Numba's cache watches this file alone, so all that it compiles in is defined here.
ROUNDING = 2.0**-24
# Bin coordinates are fixed-point numbers, with this many steps in a bin.
FRACTION_BITS = 16
STEPS = 1 << FRACTION_BITS
# The table of r_p² or s² is keyed on the exponent and the first 11 bits of the mantissa.
KEY_SHIFT = 12
# A bound on the error of the polynomial that approximates log2.
LOG2_ERROR = 1.6e-4
# Evenly spaced columns are found by arithmetic, if the rows are equal and start at 0.
LOGARITHMIC, LINEAR, TABULATED = range(3)
# The pairs binned at a time: few enough for the first-level cache.
CHUNK = 512
# Windows grow at their far end to a multiple of this, so that no loop has a remainder.
PAD = 8
# Beyond this squared chord, 151°, S − t loses four bits and double precision takes over.
WIDEST = 3.75
# So it does within this part of the largest s, since μ's error grows as 1/s.
CLOSEST = 0.1

# These allocate nothing and Python never calls them, so they need no reference counts or wrappers.
BARE = {
    "fastmath": {"contract"},
    "_nrt": False,
    "no_cpython_wrapper": True,
    "no_cfunc_wrapper": True,
}
inner = kernel(**BARE, forceinline=True)


class Binning(NamedTuple):
    """Bin edges, and the constants and tables that find a pair's cell.

    Columns are of r_p and rows of π, in Mpc; or, if `is_spherical`, of s in Mpc and of μ.
    """

    is_spherical: bool
    column_edges: Floats
    row_edges: Floats
    spacing: int
    # In the natural logarithm, if logarithmic.
    column_width: float
    # Logarithmic: a polynomial in the mantissa of the squared separation, plus a multiple of its
    # bits. Linear: the first term plus the last times the separation.
    column_terms: Floats
    column_table: Integers
    first_key: int
    # π or μ is first placed on an even grid; the table gives the start of each step's row.
    row_step: float
    row_table: Integers

    @property
    def shape(self) -> tuple[int, int]:
        """The rows and columns of a histogram."""
        return len(self.row_edges), len(self.column_edges) + 1


class Side(NamedTuple):
    """One catalogue's arrays. Those that a count does not use are empty."""

    position: Floats
    weight: Floats
    region: Integers
    density: Floats
    multiplicity: Floats


class Job(NamedTuple):
    """One count: beams of `own` are paired with candidates from `other`.

    Candidates nearer than a beam's point are sought to a smaller radius than those beyond it, so
    each half has its own row of `search_radius` and its own pass. Within one catalogue (`auto`)
    the first pass finds every pair.
    """

    own: Side
    other: Side
    auto: bool
    search_radius: NDArray[np.float32]
    binning: Binning
    # 4π J₃ in Mpc³ for each cell, or empty.
    j3: Floats


class Beams(NamedTuple):
    """Beam k holds the points `members[bounds[k] : bounds[k + 1]]`, within the ball `cones[k]`."""

    members: Integers
    bounds: Integers
    cones: Floats


class Packed(NamedTuple):
    """Candidates in contiguous arrays: direction from a nearby centre, distance, search radii."""

    coordinates: Floats
    weight: Floats
    density: Floats
    # Where each candidate's histogram starts, which depends on its region.
    offset: Any
    point: Integers


@kernel(no_cfunc_wrapper=True)
def count_bundle(job: Job, beams: Beams, candidates: Integers, histograms: Any, rows: Any) -> None:
    """Add the pairs between neighbouring beams and their candidates.

    `histograms` has axes (region, lane, cell, replicate). Successive candidates write to different
    lanes, so that an addition need not wait for the one before. If there are `rows`, each member's
    counts are moved to its own.
    """
    other, (members, bounds, cones) = job.other, beams
    # The beams are in the order of splitting, so the middle one is near the middle of them all.
    centre = cones[len(cones) // 2]
    _, lanes, cell_count, _ = histograms.shape
    bundle, beam = _allocate(len(candidates), job), _allocate(len(candidates), job)
    for slot, index in enumerate(candidates):
        for axis in range(3):
            bundle.coordinates[axis, slot] = other.position[index, axis] - centre[axis]
        bundle.coordinates[3, slot] = other.position[index, 3]
        for half in range(len(job.search_radius)):
            bundle.coordinates[4 + half, slot] = job.search_radius[half, index]
        bundle.weight[slot] = other.weight[index]
        region = other.region[index] if len(other.region) else 0
        bundle.offset[slot] = region * lanes * cell_count
        bundle.point[slot] = index
    if len(job.j3):
        bundle.density[: len(candidates)] = other.density[candidates]
    flags, kept = np.empty(len(candidates), np.uint8), np.empty(len(candidates) + 1, uint32)
    scratch = np.empty((2, CHUNK), float32), np.empty(CHUNK, int32), np.empty(CHUNK)
    for number, cone in enumerate(cones):
        first, last = bounds[number], bounds[number + 1]
        sums = histograms.ravel(), rows[first:last]
        for half in range(len(job.search_radius)):
            size = _narrow(bundle, half, centre, cone, flags, kept, beam)
            for slot in range(uint64(PAD), uint64(size)):
                beam.offset[slot] += (int32(slot) & int32(lanes - 1)) * int32(cell_count)
            _count_beam(job, half, members[first:last], beam, size, centre, scratch, sums)


@kernel()
def _allocate(size: int, job: Job) -> Packed:
    """Slots that are not in use have no weight, and coordinates that are in no bin."""
    size += 2 * PAD
    coordinates: Any = np.empty((6, size), float32)
    density = np.zeros(size if len(job.j3) else 0)
    coordinates[:, :PAD] = np.nan
    return Packed(
        coordinates, np.zeros(size), density, np.zeros(size, int32), np.zeros(size, uint32)
    )


@kernel(**BARE)
def _narrow(
    bundle: Packed, half: int, centre: Floats, cone: Floats, flags: Any, kept: Any, beam: Packed
) -> int:
    """Copy the candidates within reach of a cone to `beam`; return where they end."""
    source, target, size = bundle.coordinates, beam.coordinates, len(flags)
    search_radius = source[4 + half]
    x, y, z, radius = _relative(cone, centre)
    padded = float32(radius + 1e-5 * (radius + abs(x) + abs(y) + abs(z)))
    for slot in range(uint64(size)):
        dx, dy, dz = source[0, slot] - x, source[1, slot] - y, source[2, slot] - z
        limit = padded + search_radius[slot]
        flags[slot] = dx * dx + dy * dy + dz * dz <= limit * limit
    count = uint64(0)
    for slot in range(uint64(size)):
        kept[count] = slot
        count += uint64(flags[slot])
    for place in range(count):
        origin, to = kept[place], place + uint64(PAD)
        for axis in range(4):
            target[axis, to] = source[axis, origin]
        beam.weight[to] = bundle.weight[origin]
        beam.offset[to] = bundle.offset[origin]
        beam.point[to] = bundle.point[origin]
    for place in range(count if len(beam.density) else uint64(0)):
        beam.density[place + uint64(PAD)] = bundle.density[kept[place]]
    end = int(np.int64(count)) + PAD
    for slot in range(end, end + PAD):
        for axis in range(4):
            target[axis, slot] = np.nan
        beam.weight[slot] = beam.offset[slot] = 0
    return end


@kernel(**BARE)
def _count_beam(
    job: Job,
    half: int,
    members: Integers,
    beam: Packed,
    size: int,
    centre: Floats,
    scratch: Any,
    sums: tuple[Floats, Floats],
) -> None:
    own, other, auto, _, binning, j3 = job
    (work, cells, products), (histogram, rows) = scratch, sums
    distance, deepest = beam.coordinates[3], _depth(binning)
    closest_squared = float32((CLOSEST * deepest) ** 2)
    low = high = PAD
    for rank, index in enumerate(members):
        point = own.position[index]
        origin = _relative(point, centre)
        depth = deepest + 4 * ROUNDING * (point[3] + deepest)
        low = _advance(distance, low, size, float(origin[3]) if half else point[3] - depth)
        if auto:
            high = _advance(beam.point, high, size, np.int64(index) - 1)
        else:
            high = _advance(distance, high, size, point[3] + depth if half else float(origin[3]))
        if low >= high:
            continue
        margins, extra = _margins(origin, binning), (low - high) % PAD
        first, last = (low, high + extra) if half else (low - extra, high)
        for start in range(first, last, CHUNK):
            stop = min(start + CHUNK, last)
            length = uint64(stop - start) & ~uint64(PAD - 1)
            partners, offset = beam.point[start:stop], beam.offset[start:stop]
            # Inlined with a constant, each case gets a loop of its own.
            if binning.is_spherical:
                _separations(origin, beam, uint64(start), length, work, True, closest_squared)
            else:
                _separations(origin, beam, uint64(start), length, work, False, closest_squared)
            if binning.spacing == LOGARITHMIC:
                _even_cells(work, margins, offset, length, binning, cells, True)
            elif binning.spacing == LINEAR:
                _even_cells(work, margins, offset, length, binning, cells, False)
            else:
                _tabulated_cells(work, margins, offset, length, binning, cells)
            _redo_unsure(point, other.position, partners, offset, binning, cells)
            weight = beam.weight[start:stop]
            if len(j3):
                near, far = own.density[index], beam.density[start:stop]
                for k in range(length):
                    products[k] = j3[uint32(cells[k] - offset[k])]
                for k in range(length):
                    products[k] = weight[k] / (
                        (1 + near * products[k]) * (1 + far[k] * products[k])
                    )
                weight = products[: len(partners)]
            if len(other.multiplicity):
                _add_replicates(own, index, other, partners, cells, weight, histogram)
            else:
                _add(cells, weight, length, own.weight[index], histogram)
        if len(rows):
            for lane in range(0, len(histogram), rows.shape[1]):
                for cell in range(uint64(rows.shape[1])):
                    rows[rank, cell] += histogram[uint64(lane) + cell]
                    histogram[uint64(lane) + cell] = 0


@inner
def _relative(row: Floats, centre: Floats) -> tuple[Any, Any, Any, Any]:
    x, y, z = row[0] - centre[0], row[1] - centre[1], row[2] - centre[2]
    return float32(x), float32(y), float32(z), float32(row[3])


@inner
def _advance(values: Any, place: int, size: int, limit: Any) -> int:
    """The first place, from this one on, whose value exceeds `limit`."""
    while place + 8 < size and values[uint64(place + 8)] <= limit:
        place += 8
    while place < size and values[uint64(place)] <= limit:
        place += 1
    return place


@inner
def _depth(binning: Binning) -> Any:
    """The largest difference in distance within a pair."""
    return binning.column_edges[-1] if binning.is_spherical else binning.row_edges[-1]


@inner
def _margins(origin: Any, binning: Binning) -> tuple[Any, Any]:
    """Bounds on the single-precision errors of one point's columns and rows, in steps."""
    x, y, z, distance = origin
    depth, least = _depth(binning), binning.column_edges[0]
    farthest = distance + depth
    # S / (S − t) magnifies errors, but only in pairs as wide as they are distant.
    widest = 1.2 * (binning.column_edges[-1] + depth)
    stretch = 1 + (widest / max(2 * distance - widest, widest / 4)) ** 2
    row_error = ROUNDING * stretch * (2.1 * farthest + 24 * depth)
    shift = 2.1 * ROUNDING * math.sqrt(x * x + y * y + z * z) * farthest
    if binning.is_spherical:
        shift, least = shift + 2.1 * ROUNDING * farthest, CLOSEST * depth
        row_error = stretch * (1.1 * shift / least + 32 * ROUNDING)
    if binning.spacing == LOGARITHMIC:
        column_error = shift / max(least - shift, 1e-30) + 32 * ROUNDING * stretch
        column_error += LOG2_ERROR * math.log(2) / 2
    else:
        column_error = shift + 32 * ROUNDING * stretch * binning.column_edges[-1]
    column_margin, row_margin = column_error / binning.column_width, row_error / binning.row_step
    return int32(min(column_margin, 0.5) * STEPS + 2), int32(min(row_margin, 0.5) * STEPS + 2)


@inner
def _separations(
    origin: Any, beam: Packed, start: Any, length: Any, work: Floats, spherical: bool, closest: Any
) -> None:
    """Write r_p² and π, or s² and μ, to `work`. An unsure pair gets 0, which is on an edge."""
    x, y, z, distance = origin
    coordinates = beam.coordinates
    for k in range(length):
        slot = start + k
        dx, dy, dz = coordinates[0, slot] - x, coordinates[1, slot] - y, coordinates[2, slot] - z
        chord_squared = dx * dx + dy * dy + dz * dz
        partner = coordinates[3, slot]
        product, total, difference = distance * partner, distance + partner, distance - partner
        t = product * chord_squared
        sight_squared = total * total - t
        along = float32(0) if chord_squared >= float32(WIDEST) else abs(difference * total)
        if spherical:
            work[0, k] = squared = difference * difference + t
            mu = along / np.sqrt(sight_squared * squared)
            work[1, k] = float32(0) if squared <= closest else mu
        else:
            inverse = float32(1) / sight_squared
            work[0, k] = t * (float32(4) * product - t) * inverse
            work[1, k] = along * inverse * np.sqrt(sight_squared)


@inner
def _place(coordinate: Any, last: Any, margin: Any) -> tuple[Any, Any]:
    """The bin of a coordinate raised by `margin`, and an integer that is negative near an edge."""
    steps = int32(coordinate if coordinate < last else last)
    return int32(steps >> FRACTION_BITS), int32((steps & (STEPS - 1)) - int32(2 * margin))


@inner
def _even_cells(
    work: Floats, margins: Any, offset: Any, length: Any, binning: Binning, cells: Any, log: bool
) -> None:
    column_margin, row_margin = margins
    terms = binning.column_terms
    c0, c1, c2, c3, c4 = terms[0] + float32(column_margin), terms[1], terms[2], terms[3], terms[4]
    slope, per_row = terms[5], float32(STEPS / binning.row_step)
    columns = int32(len(binning.column_edges) + 1)
    first, last = float32(0.99 * STEPS), float32((columns - 0.01) * STEPS)
    last_row = float32((len(binning.row_table) - 0.01) * STEPS)
    for k in range(length):
        if log:
            bits = float32(work[0, k]).view(int32)
            m = int32((bits & 0x007FFFFF) | 0x3F800000).view(float32)
            place = float32(bits) * slope + (c0 + m * (c1 + m * (c2 + m * (c3 + m * c4))))
        else:
            place = np.sqrt(work[0, k]) * slope + c0
        column, column_doubt = _place(place if place > first else first, last, column_margin)
        row, row_doubt = _place(work[1, k] * per_row + float32(row_margin), last_row, row_margin)
        cell = int32(row * columns + column + offset[k])
        cells[k] = int32(~k) if int32(column_doubt | row_doubt) < 0 else cell


@inner
def _tabulated_cells(
    work: Floats, margins: Any, offset: Any, length: Any, binning: Binning, cells: Any
) -> None:
    per_row, row_margin = float32(STEPS / binning.row_step), margins[1]
    last_row = float32((len(binning.row_table) - 0.01) * STEPS)
    first_key, last_key = int32(binning.first_key), int32(len(binning.column_table) - 2)
    keys = work[0].view(int32)
    for k in range(length):
        cells[k], doubt = _place(work[1, k] * per_row + float32(row_margin), last_row, row_margin)
        key = min(max(int32((keys[k] >> KEY_SHIFT) - first_key), int32(0)), last_key)
        keys[k] = int32(last_key + 1) if doubt < 0 else key
    for k in range(length):
        row, column = binning.row_table[uint32(cells[k])], binning.column_table[uint32(keys[k])]
        cell = int32(row + column + offset[k])
        cells[k] = int32(~k) if cell < 0 else cell


@inner
def _redo_unsure(
    point: Floats, position: Floats, partners: Integers, offset: Any, binning: Binning, cells: Any
) -> None:
    """An unsure pair's cell is ~k, for its place k, so a vectorised minimum finds the last."""
    stop = len(partners)
    while True:
        lowest = int32(0)
        for k in range(uint64(stop)):
            lowest = min(lowest, cells[k])
        if lowest == 0:
            return
        stop = int(~lowest)
        cell = _exact_cell(
            point,
            position[partners[stop]],
            binning.is_spherical,
            binning.column_edges,
            binning.row_edges,
        )
        cells[stop] = offset[stop] + cell


@kernel(**BARE)
def _exact_cell(
    first: Floats, second: Floats, spherical: bool, column_edges: Floats, row_edges: Floats
) -> int:
    chord_squared = opposite_squared = 0.0
    for axis in range(3):
        chord_squared += (first[axis] - second[axis]) ** 2
        opposite_squared += (first[axis] + second[axis]) ** 2
    product, total, difference = first[3] * second[3], first[3] + second[3], first[3] - second[3]
    # Two forms of |r₁ + r₂|². Neither cancels, and the first is exact along the line of sight.
    if chord_squared < 2:
        sight_squared = total**2 - product * chord_squared
    else:
        sight_squared = difference**2 + product * opposite_squared
    apart, along = total, 0.0
    if sight_squared > 0:
        apart = product * math.sqrt(chord_squared * opposite_squared / sight_squared)
        along = abs(difference) * math.sqrt(total**2 / sight_squared)
    if spherical:
        apart = math.sqrt(difference**2 + product * chord_squared)
        along = min(along / apart, 1 - 1e-16) if apart > 0 else 0.0  # the last bin of μ includes 1
    row = _edges_up_to(along, row_edges) or len(row_edges)
    return (row - 1) * (len(column_edges) + 1) + _edges_up_to(apart, column_edges)


@inner
def _edges_up_to(value: float, edges: Floats) -> int:
    count = 0
    for k in range(uint64(len(edges))):
        count += edges[k] <= value
    return count


@inner
def _add(cells: Any, weight: Floats, length: Any, own_weight: float, histogram: Floats) -> None:
    for k in range(length):
        histogram[uint32(cells[k])] += own_weight * weight[k]


@inner
def _add_replicates(
    own: Side,
    index: Any,
    other: Side,
    partners: Integers,
    cells: Any,
    weight: Floats,
    histogram: Floats,
) -> None:
    replicates = uint64(own.multiplicity.shape[1])
    for k in range(uint64(len(partners))):
        start, product = uint64(cells[k]) * replicates, own.weight[index] * weight[k]
        first, second = own.multiplicity[index], other.multiplicity[partners[k]]
        for replicate in range(replicates):
            histogram[start + replicate] += product * first[replicate] * second[replicate]
