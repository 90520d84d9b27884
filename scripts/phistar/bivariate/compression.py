"""Compress any number of galaxies to a few thousand weighted pseudo-points, to make fits fast.

Galaxies are sorted into cells of the logarithms of their d values. Those of a crowded cell are
replaced by 2^d points with the same count, mean and covariance, so the sum of a smooth function
changes only as the fourth power of the cells' width. Sparse cells, and so the tails, keep their
galaxies. A cell holds similar measurement errors, and its points get their r.m.s.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from itertools import product
from typing import NamedTuple

import numpy as np

from phistar.arrays import Flags, Floats, Integers
from phistar.bivariate.groups import Group, Grouped, Known, alike_groups
from phistar.bivariate.measurements import Measurements
from phistar.bivariate.newton import Range, Real, maximise

# The likelihood has no bound as L_min nears the smallest value, so L_min stops this fraction short.
SMALLEST_GAP = 1e-3
# With fewer rows than this, compression costs more time than it saves.
FEWEST_ROWS = 1000
# Pseudo-points may misstate ln L by this times √N: a fit moves by a few per cent of its errors.
TOLERANCE = 0.01
# Only the scatter of bootstrap replicates matters, and much of that error is common to them.
REPLICATE_TOLERANCE = 0.1
MOST_HALVINGS = 6
ARRANGEMENTS_KEPT = 8
# A cell's width in the errors, as a part of its width in the values.
ERROR_STEP = 0.4


class _Axis(NamedTuple):
    """Every marginal is smooth in ln(value − origin), over steps of `spread`."""

    origin: float
    spread: float
    cuts: Floats


def maximise_sum(
    objective: Callable[[Grouped, Floats], Real],
    axes: Sequence[Measurements],
    start: Sequence[float],
    ranges: Sequence[Range],
    *,
    what: str,
) -> tuple[Floats, float]:
    """Maximise the ln likelihood `objective(groups, point)`, and return the point and the maximum.

    The galaxies of `axes` are compressed, and the cells are halved until the maximum agrees with
    the galaxies' own ln likelihood at that point; failing that, the galaxies themselves are fitted.
    `start`, `ranges` and `what` are as for `maximise`.
    """

    def best_for(groups: Grouped) -> tuple[Floats, float]:
        return maximise(
            partial(objective, groups),
            start,
            ranges,
            rows=groups.rows,
            what=what,
            is_rough=is_rough,
        )

    galaxies = arranged(*axes)
    is_rough = galaxies.rows >= FEWEST_ROWS and bool(axes[0].multiplicity.max() > 1)
    tolerance = (REPLICATE_TOLERANCE if is_rough else TOLERANCE) * np.sqrt(galaxies.rows)
    for coarseness in 0.5 ** np.arange(MOST_HALVINGS + 1):
        if (pseudo_points := arranged(*axes, coarseness=coarseness)) is galaxies:
            break
        point, ln_likelihood = best_for(pseudo_points)
        with np.errstate(all="ignore"):
            exact = float(objective(galaxies, point[:, None, None])[0])
        if abs(exact - ln_likelihood) < tolerance:
            return point, exact
        start = point.tolist()
    return best_for(galaxies)


@lru_cache(maxsize=ARRANGEMENTS_KEPT)
def arranged(
    *axes: Measurements,
    coarseness: float | None = None,
    cuts: tuple[tuple[float, ...], ...] = ((), ()),
) -> Grouped:
    """The galaxies in groups, compressed if there is a `coarseness`. Compared fits share them."""
    if coarseness is None:
        return alike_groups(*axes)
    return compressed(arranged(*axes), axes, coarseness, [np.array(each) for each in cuts])


def compressed(
    galaxies: Grouped,
    axes: Sequence[Measurements],
    coarseness: float,
    cuts: Sequence[Floats] = (np.zeros(0), np.zeros(0)),
) -> Grouped:
    """Pseudo-points for `galaxies`, the groups of `axes`; or `galaxies` if that would save little.

    `coarseness` multiplies the cells' width. No cell spans one of an axis's `cuts`, which are in
    the unit of its values, so the function that is summed may jump there.
    """
    if galaxies.rows < FEWEST_ROWS:
        return galaxies
    # The error of a mean goes as width⁴, and has to fall with its scatter, as 1/√N.
    width = coarseness * (15 / np.sqrt(galaxies.rows)) ** 0.25
    scales = [
        _Axis(data.value.min() * (1 - SMALLEST_GAP), np.log(data.value).std(), at)
        for data, at in zip(axes, cuts, strict=False)
    ]
    *observed, selected = (
        _compressed_group(group, scales, width) for group in (*galaxies.observed, galaxies.selected)
    )
    pseudo_points = Grouped(observed, selected)
    return pseudo_points if pseudo_points.rows < 0.8 * galaxies.rows else galaxies


def _compressed_group(group: Group, scales: list[_Axis], width: float) -> Group:
    if len(group.weight) == 1:
        return group
    logs, spreads = _logarithms(group, scales)
    steps = width * np.minimum(np.maximum(logs.std(axis=1), spreads), 1)
    sides = _sides_of_cuts(group, scales)
    errors = [
        np.arctan(known.error / scale.spread) / (ERROR_STEP * width)
        for known, scale in zip(group.axes, scales, strict=True)
        if known.error is not None
    ]
    places = (logs - logs.min(axis=1)[:, None]) / steps[:, None]
    cell, first = _numbered([sides, *errors, *places])
    points, total = _matching_moments(logs, group.weight, cell)

    def with_errors(known: Known) -> Known:
        if known.error is None:
            return known
        variance = np.bincount(cell, group.weight * known.error**2) / total
        return known._replace(error=np.repeat(np.sqrt(variance), corners))

    corners = points.shape[-1]
    weights = np.repeat(total / corners, corners)
    axes = _from_logarithms(points.reshape(len(logs), -1), group, scales)
    pseudo_points = Group(tuple(map(with_errors, axes)), weights)
    stays = _sides_of_cuts(pseudo_points, scales).reshape(-1, corners) == sides[first, None]
    is_replaced = (np.bincount(cell) > corners) & stays.all(axis=1)
    return _joined(group, ~is_replaced[cell], pseudo_points, np.repeat(is_replaced, corners))


def _logarithms(group: Group, scales: list[_Axis]) -> tuple[Floats, list[float]]:
    """A row of logarithms for each value and truncation limit, and the spread of each.

    An upper limit is measured from its truncation limit, if it has one.
    """
    rows = [
        (excess, scale.spread)
        for (value, _, truncation, *_), scale in zip(group.axes, scales, strict=True)
        for excess in (
            truncation,
            None if value is None else value - (scale.origin if truncation is None else truncation),
        )
        if excess is not None
    ]
    return np.log(np.maximum([row for row, _ in rows], 1e-300)), [spread for _, spread in rows]


def _from_logarithms(logs: Floats, like: Group, scales: list[_Axis]) -> tuple[Known, ...]:
    rows, axes = iter(np.exp(logs)), []
    for known, scale in zip(like.axes, scales, strict=True):
        truncation = None if known.truncation is None else next(rows)
        value = (
            None
            if known.value is None
            else next(rows) + (scale.origin if truncation is None else truncation)
        )
        axes.append(known._replace(value=value, truncation=truncation))
    return tuple(axes)


def _sides_of_cuts(group: Group, scales: list[_Axis]) -> Integers:
    """A number that is the same for rows that no cut divides."""
    sides = np.zeros(len(group.weight), dtype=np.int64)
    for known, scale in zip(group.axes, scales, strict=True):
        for values in (known.value, known.truncation):
            if values is not None and len(scale.cuts):
                sides = sides * (len(scale.cuts) + 1) + np.searchsorted(scale.cuts, values)
    return sides


def _numbered(places: list[Real]) -> tuple[Integers, Integers]:
    """Each row's cell, counted from 0, and a row of each cell. `places` are in cells' widths."""
    key = np.zeros(len(places[0]), dtype=np.int64)
    for place in places:
        key = key * (int(place.max()) + 1) + place.astype(np.int64)
    _, cell = np.unique(key, return_inverse=True)
    member = np.empty(cell.max() + 1, dtype=np.intp)
    member[cell] = np.arange(len(cell))
    return cell, member


def _matching_moments(logs: Floats, count: Floats, cell: Integers) -> tuple[Floats, Floats]:
    """By (dimension, cell, corner), the mean ± each column of the covariance's Cholesky factor."""
    total, size = np.bincount(cell, count).astype(float), len(logs)
    mean = np.array([np.bincount(cell, count * row) for row in logs]) / total
    offset = logs - mean[:, cell]
    # The ridge is for a value that does not vary within a cell.
    covariance = np.tile(1e-14 * np.eye(size), (len(total), 1, 1))
    for row, column in zip(*np.tril_indices(size), strict=True):
        covariance[:, row, column] += (
            np.bincount(cell, count * offset[row] * offset[column]) / total
        )
    signs = np.array(list(product((-1, 1), repeat=size))).T
    return mean[..., None] + np.moveaxis(np.linalg.cholesky(covariance) @ signs, 1, 0), total


def _joined(first: Group, of_first: Flags, second: Group, of_second: Flags) -> Group:
    def both(one: Known, other: Known) -> Known:
        columns: dict[str, Real] = {
            name: np.append(each[of_first], other.columns[name][of_second])
            for name, each in one.columns.items()
        }
        return one._replace(**columns)

    axes = map(both, first.axes, second.axes, strict=True)
    return Group(tuple(axes), np.append(first.weight[of_first], second.weight[of_second]))
