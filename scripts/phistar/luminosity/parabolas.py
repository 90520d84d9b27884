"""Interpolation by parabolas on an even grid, as weights that its nodes take."""

import numpy as np
from numpy.polynomial import Polynomial

from phistar.arrays import Floats, Integers

# Quadratic Lagrange weights of three adjacent nodes, by the offset in steps from the middle one.
LAGRANGE = {-1: Polynomial([0, -0.5, 0.5]), 0: Polynomial([1, 0, -1]), 1: Polynomial([0, 0.5, 0.5])}


def nodes_around(first: float, last: float, step: float) -> Floats:
    """A grid on which the nearest node to any value in the range has both its neighbours."""
    return first + step * np.arange(-1, (last - first) // step + 3)


def interpolation_matrix(values: Floats, nodes: Floats) -> Floats:
    """The weight that each of the `values` (row) gives each of the `nodes` (column)."""
    nearest, weights = _weights(values, nodes)
    matrix = np.zeros((len(values), len(nodes)))
    for shift, weight in weights.items():
        matrix[np.arange(len(values)), nearest + shift] = weight
    return matrix


def spread_on_grid(
    values: tuple[Floats, Floats], nodes: tuple[Floats, Floats], weight: Floats
) -> tuple[Floats, Integers]:
    """Split each `weight` among the nine nodes around its two `values`.

    Returns the sums on the flattened grid of the two sets of `nodes`, and each one's nearest node.
    """
    (row, down), (column, across) = map(_weights, values, nodes, strict=True)
    columns = len(nodes[1])
    node, grid = row * columns + column, np.zeros(len(nodes[0]) * columns)
    for rows, share in down.items():
        in_row = weight * share
        for right, part in across.items():
            grid += np.roll(np.bincount(node, in_row * part, grid.size), rows * columns + right)
    return grid, node


def _weights(values: Floats, nodes: Floats) -> tuple[Integers, dict[int, Floats]]:
    place = (values - nodes[0]) / (nodes[1] - nodes[0])
    nearest = np.rint(place)
    weights = {shift: polynomial(place - nearest) for shift, polynomial in LAGRANGE.items()}
    return nearest.astype(np.intp), weights
