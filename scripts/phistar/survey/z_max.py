"""z_max and z_min: the redshift at which each galaxy, with its K-correction, meets a flux limit."""

import numpy as np

from phistar.arrays import Floats, kernel
from phistar.survey.cosmology import at_position, grid_position, redshift_at_position


def limiting_redshift(
    level: Floats,
    common: Floats,
    k_basis: Floats,
    coefficients: Floats,
    bounds: tuple[float, float],
) -> Floats:
    """Solve common(z) + 0.4 K(z) = `level` for each galaxy's z, clipped to the redshift `bounds`.

    `level` is log₁₀(L/S_lim): its log luminosity less the log flux limit. `common` is the distance
    modulus less evolution, in dex. It and `k_basis` are tabulated at REDSHIFTS, and K in mag is
    `k_basis @ coefficients`, with a row of coefficients for each galaxy or one for all.
    """
    first, last = grid_position(bounds)[0]
    common, k_basis = common[first : last + 2], 0.4 * k_basis[first : last + 2]
    if len(coefficients) != 1:
        steps = _crossing_nodes(common, k_basis, coefficients, level)
        return np.clip(redshift_at_position(first + steps), *bounds)
    # A trial evolution may turn the curve over; the first crossing then counts.
    curve = np.maximum.accumulate(common + k_basis @ coefficients[0])
    # Tabulated at even steps of level, the inverse needs no search.
    levels, step = np.linspace(curve[0], curve[-1] + 1e-9, 4 * len(curve), retstep=True)
    table = redshift_at_position(first + np.interp(levels, curve, np.arange(len(curve))))
    return np.clip(
        at_position(table, np.clip((level - curve[0]) / step, 0, len(table) - 1)), *bounds
    )


@kernel(inline="always")
def _curve(common: Floats, basis: Floats, coefficients: Floats, galaxy: int, node: int) -> float:
    value: float = common[node]
    for term in range(basis.shape[1]):
        value += basis[node, term] * coefficients[galaxy, term]
    return value


@kernel()
def _crossing_nodes(common: Floats, basis: Floats, coefficients: Floats, levels: Floats) -> Floats:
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
