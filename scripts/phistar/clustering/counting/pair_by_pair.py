"""Count pair by pair, in any bins.

Each leaf copies the points near its box. Each of its points then lists the pairs that are within
reach, so that only those pay for finding a cell and adding to it. Indices are unsigned where that
spares Numba's test for a negative one.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy import float32, int32, uint32, uint64

from phistar.arrays import Floats, Integers, kernel
from phistar.clustering.counting.binning import Binning
from phistar.clustering.counting.cells import Pairs, exact_cell, find_cells
from phistar.clustering.counting.search import (
    Limits,
    Reach,
    box_of_leaf,
    is_within_rp,
    limits_for,
    near_bits,
    near_children,
    points_at,
    slack_at,
)
from phistar.clustering.counting.tree import AXES, LEAF, Singles, Tree
from phistar.clustering.counting.vectors import (
    WIDTH,
    absolute,
    as_bits,
    count_bits,
    inner,
    lane_order,
    load,
    store,
)

# The candidates, and the pairs, that are worked on at a time: few enough for the first-level cache.
CANDIDATES = 1024
PAIRS = 256
# Replicates are added this many at a time.
REPLICATES = 4


class Side(NamedTuple):
    """One catalogue. `position` is by row, and the rest by slot; or empty, if it is not used."""

    tree: Tree
    position: Floats
    density: Floats
    # The first column is the catalogue itself, and zeros fill out the last few.
    multiplicity: Floats


class Job(NamedTuple):
    """One count, between the leaves of `own` and the points of `other`."""

    own: Side
    other: Side
    auto: bool
    reach: Reach
    binning: Binning
    # 4π J₃ in Mpc³ for each cell, or empty.
    j3: Floats


class Candidates(NamedTuple):
    """Points near one leaf, in contiguous arrays."""

    coordinates: Singles
    slot: Integers


@kernel(no_cfunc_wrapper=True)
def count_pair_by_pair(job: Job, runs: Integers, groups: Integers, histograms: Floats) -> None:
    """Add the pairs in the `runs` of `near_groups` to `histograms`: (regions, cell, replicate)."""
    leaves = np.empty(WIDTH * (len(job.other.tree.region) + 1), int32)
    size = CANDIDATES + LEAF + WIDTH
    candidates = Candidates(np.empty((AXES, size), float32), np.empty(size, int32))
    whole, single = np.empty((4, size + PAIRS), int32), np.empty((3, size + PAIRS), float32)
    weights = np.empty(size + PAIRS)
    pairs = Pairs(whole[0], whole[1], single[0], single[1], single[2], whole[2], whole[3], weights)
    # With one side resampled, each of a leaf's points has a histogram, to be weighted afterwards.
    is_by_point = len(job.own.multiplicity) and not len(job.other.multiplicity)
    by_point = np.zeros((LEAF if is_by_point else 0, histograms.shape[1]))
    for number in range(len(runs)):
        group, region, start, stop = runs[number]
        sums = by_point if is_by_point else histograms[region].reshape(1, -1)
        for leaf in range(group * WIDTH, (group + 1) * WIDTH):
            _count_leaf(job, leaf, groups[start:stop], leaves, candidates, pairs, sums)
            _resample(by_point, job.own.multiplicity[leaf * LEAF :], histograms[region])


@inner
def _count_leaf(
    job: Job,
    leaf: int,
    groups: Integers,
    leaves: Integers,
    candidates: Candidates,
    pairs: Pairs,
    sums: Floats,
) -> None:
    own, other, first = job.own.tree, job.other.tree, leaf * LEAF
    if own.row[first] < 0:
        return
    box = box_of_leaf(own, leaf)
    limits, slack = limits_for(box, job.reach), slack_at(box[-1], job.reach)
    count = near_children(other.boxes, groups, box, limits, leaves)
    while job.auto and count and leaves[count - 1] > leaf:
        count -= 1
    done = waiting = 0
    while done < count:
        size = 0
        while done < count and size < CANDIDATES:
            size = _copy_near(other, leaves[uint64(done)], box, limits, candidates, size)
            done += 1
        store(candidates.coordinates[0], size, np.nan)
        # A leaf's own points are its last candidates. Each leaves them before its turn.
        is_itself = job.auto and leaves[done - 1] == leaf
        for slot in range(first + LEAF - 1, first - 1, -1):
            if own.row[uint64(slot)] >= 0:
                if is_itself:
                    size -= 1
                    candidates.coordinates[0, uint64(size)] = np.nan
                lists = candidates, size, pairs, waiting
                # Inlined with constants, each case gets a loop of its own.
                if limits.across:
                    waiting = _list_pairs(own, slot, limits, lists, True, True)
                elif limits.depth:
                    waiting = _list_pairs(own, slot, limits, lists, True, False)
                else:
                    waiting = _list_pairs(own, slot, limits, lists, False, False)
            if waiting >= PAIRS or (done == count and slot == first):
                _count_listed(job, pairs, waiting, slack, sums)
                waiting = 0


@inner
def _copy_near(
    tree: Tree, leaf: int, box: Any, limits: Limits, candidates: Candidates, size: int
) -> int:
    """Append a leaf's points that are near a `box` to the `size` candidates; return the size."""
    for half in range(0, LEAF, WIDTH):
        points = points_at(tree, leaf * LEAF + half)
        bits = near_bits(box, points, limits)
        order = lane_order(bits)
        for axis in range(AXES):
            store(candidates.coordinates[axis], size, points[axis][order])
        store(candidates.slot, size, order + (leaf * LEAF + half))
        size += count_bits(bits)
    return size


@inner
def _list_pairs(
    own: Tree, slot: int, limits: Limits, lists: Any, is_projected: bool, is_close: bool
) -> Any:
    """Append one point's pairs with the candidates, in whole vectors; return the number waiting."""
    (coordinates, slots), size, pairs, start = lists
    point, count = own.coordinates[:, uint64(slot)], start
    x, y, z, near = point[0], point[1], point[2], point[3]
    limit = limits.square / near if is_projected else limits.square
    for k in range(0, size, WIDTH):
        dx, dy = x - load(coordinates[0], k), y - load(coordinates[1], k)
        dz, far = z - load(coordinates[2], k), load(coordinates[3], k)
        square = dx * dx + dy * dy + dz * dz
        if is_close:
            gap_squared = (near - far) * (near - far)
            is_within = is_within_rp((square, square), near * far, gap_squared, limits)
            bits = as_bits(is_within & (gap_squared <= limits.depth**2))
        elif is_projected:
            bits = as_bits((square * far <= limit) & (absolute(far - near) <= limits.depth))
        else:
            bits = as_bits(square <= limit)
        order = lane_order(bits)
        store(pairs.square, count, square[order])
        store(pairs.along, count, far[order])
        store(pairs.second, count, load(slots, k)[order])
        count += count_bits(bits)
    # Copies of a real pair fill the last vector, with a partner of no weight.
    store(pairs.square, count, pairs.square[uint64(start)])
    store(pairs.along, count, pairs.along[uint64(start)])
    store(pairs.second, count, 0)
    count += -count % WIDTH
    for vector in range(start // WIDTH, count // WIDTH, WIDTH):
        store(pairs.first, vector, slot)
    return count


@inner
def _count_listed(job: Job, pairs: Pairs, count: int, slack: float, sums: Floats) -> None:
    """Add the waiting pairs to `sums`, which has one row, or one for each point of the leaf."""
    own, other = job.own, job.other
    unsure = find_cells(pairs, count, own.tree.coordinates[3], slack, job.binning)
    for k in pairs.unsure[:unsure]:
        one, two = own.tree.row[pairs.first[k // WIDTH]], other.tree.row[pairs.second[k]]
        pairs.cell[k] = (
            0 if two < 0 else exact_cell(own.position[one], other.position[two], job.binning)
        )
    if len(job.j3):
        _weigh_by_j3(job, pairs, count)
    if len(other.multiplicity):
        _add_replicates(job, pairs, count, sums)
    elif len(job.j3):
        _add(job, pairs, count, sums, True)
    else:
        _add(job, pairs, count, sums, False)


@inner
def _weigh_by_j3(job: Job, pairs: Pairs, count: int) -> None:
    """Each second member's weight, divided by 1 + 4π n J₃ for both members."""
    for vector in range(uint64(count // WIDTH)):
        k, near = vector * uint64(WIDTH), job.own.density[uint32(pairs.first[vector])]
        volume, second = job.j3[load(pairs.cell, k)], load(pairs.second, k)
        divisor = (1 + near * volume) * (1 + job.other.density[second] * volume)
        store(pairs.weight, k, job.other.tree.weight[second] / divisor)


@inner
def _add(job: Job, pairs: Pairs, count: int, sums: Floats, has_j3: bool) -> None:
    """Memory limits this loop, so it reads the indices of two pairs at a time."""
    seconds, cells = pairs.second.view(uint64), pairs.cell.view(uint64)
    weights = pairs.weight if has_j3 else job.other.tree.weight
    for vector in range(uint64(count // WIDTH)):
        one = uint32(pairs.first[vector])
        weight, histogram = job.own.tree.weight[one], sums[one & uint32(len(sums) - 1)]
        for lane in range(uint64(WIDTH // 2)):
            k = vector * uint64(WIDTH // 2) + lane
            cell, two = cells[k], seconds[k]
            low = k + k if has_j3 else uint64(uint32(two))
            high = k + k + uint64(1) if has_j3 else two >> uint64(32)
            histogram[uint32(cell)] += weight * weights[low]
            histogram[cell >> uint64(32)] += weight * weights[high]


@inner
def _add_replicates(job: Job, pairs: Pairs, count: int, sums: Floats) -> None:
    """Add pairs that have multiplicities on both sides."""
    own, other, width = job.own, job.other, job.other.multiplicity.shape[1]
    for k in range(uint64(count)):
        one, two = uint32(pairs.first[k // uint64(WIDTH)]), uint32(pairs.second[k])
        product = own.tree.weight[one] * (
            pairs.weight[k] if len(job.j3) else other.tree.weight[two]
        )
        for replicate in range(0, width, REPLICATES):
            drawn = load(own.multiplicity[one], replicate, REPLICATES)
            drawn *= load(other.multiplicity[two], replicate, REPLICATES)
            _increase(sums, pairs.cell[k] * width + replicate, drawn * product)


@inner
def _resample(by_point: Floats, multiplicity: Floats, histogram: Floats) -> None:
    """Move each point's counts to the `histogram`, by (cell, replicate)."""
    for point in range(uint64(len(by_point))):
        for cell in range(uint64(by_point.shape[1])):
            found = by_point[point, cell]
            if found:
                by_point[point, cell] = 0
                for replicate in range(0, histogram.shape[1], REPLICATES):
                    drawn = load(multiplicity[point], replicate, REPLICATES)
                    _increase(histogram[cell], replicate, drawn * found)


@inner
def _increase(sums: Floats, index: int, values: Any) -> None:
    store(sums, index, load(sums, index, REPLICATES) + values)
