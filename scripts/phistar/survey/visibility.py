"""The redshift at which each galaxy, with its own K-correction, reaches a flux limit."""

import numpy as np

from phistar.arrays import Floats, kernel


@kernel(inline="always")
def _curve(common: Floats, basis: Floats, coefficients: Floats, galaxy: int, node: int) -> float:
    value: float = common[node]
    for term in range(basis.shape[1]):
        value += basis[node, term] * coefficients[galaxy, term]
    return value


@kernel()
def crossing_nodes(common: Floats, basis: Floats, coefficients: Floats, levels: Floats) -> Floats:
    """The fractional node at which each galaxy's rising curve reaches its level.

    The curve is `common + basis @ coefficients[galaxy]`, linear between nodes.
    """
    last = len(common) - 1
    crossings = np.empty(len(levels))
    for galaxy, level in enumerate(levels):
        low, high = 0, last
        below = _curve(common, basis, coefficients, galaxy, low) - level
        above = _curve(common, basis, coefficients, galaxy, high) - level
        if below >= 0 or above <= 0:
            crossings[galaxy] = low if below >= 0 else high
            continue
        # The curve is nearly straight, so stepping along its mean slope soon brackets the level.
        slope = (above - below) / last
        node, steps = int(-below / slope), 0
        while high - low > 1:
            node = min(max(node, low + 1), high - 1) if steps < 10 else (low + high) // 2
            miss = _curve(common, basis, coefficients, galaxy, node) - level
            if miss < 0:
                low, below = node, miss
            else:
                high, above = node, miss
            node, steps = int(node - miss / slope), steps + 1
        crossings[galaxy] = low - below / (above - below)
    return crossings
