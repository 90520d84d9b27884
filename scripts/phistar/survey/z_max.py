"""z_max and z_min: the redshift at which each galaxy, with its K-correction, meets a flux limit."""

from typing import Any

import numpy as np

from phistar.arrays import Floats, Integers, kernel
from phistar.survey.cosmology import at_position, grid_position, redshift_at_position

# A curve that turns over is searched at this many nodes, between which it is linear to 0.001 mag.
SEARCHED_NODES = 256
CURVES_TRIED = 500
NEWTON_STEPS = 3


def limiting_redshift(
    level: Floats,
    common: Floats,
    k_basis: Floats,
    coefficients: Floats,
    bounds: tuple[float, float],
) -> Floats:
    """Solve common(z) + 0.4 K(z) = `level` for each galaxy's z, clipped to the redshift `bounds`.

    The curve must rise, as `fades` tells. `level` is log₁₀(L/S_lim): its log luminosity less the
    log flux limit. `common` is the distance modulus less evolution, in dex. It and `k_basis` are
    tabulated at REDSHIFTS, and K in mag is `k_basis @ coefficients`, with a row of coefficients for
    each galaxy or one for all.
    """
    first, last = grid_position(bounds)[0]
    common, k_basis = common[first : last + 2], 0.4 * k_basis[first : last + 2]
    if len(coefficients) != 1:
        typical = common + k_basis @ coefficients[:: len(coefficients) // CURVES_TRIED + 1].mean(0)
        steps = _crossing_nodes(common, k_basis, coefficients, level, typical)
        return np.clip(redshift_at_position(first + steps), *bounds)
    # A wiggle too narrow for `fades` to see must not spoil the inverse.
    curve = np.maximum.accumulate(common + k_basis @ coefficients[0])
    # Tabulated at even steps of level, the inverse needs no search.
    levels, step = np.linspace(curve[0], curve[-1] + 1e-9, 4 * len(curve), retstep=True)
    table = redshift_at_position(first + np.interp(levels, curve, np.arange(len(curve))))
    return np.clip(
        at_position(table, np.clip((level - curve[0]) / step, 0, len(table) - 1)), *bounds
    )


def fades(
    common: Floats, k_basis: Floats, coefficients: Floats, bounds: tuple[float, float]
) -> bool:
    """Whether galaxies grow ever fainter with redshift within `bounds`, judged by up to 500.

    The curves are as for `limiting_redshift`.
    """
    nodes, some = _searched(bounds), coefficients[:: len(coefficients) // CURVES_TRIED + 1]
    steps = np.diff(common[nodes]) + 0.4 * some @ np.diff(k_basis[nodes], axis=0).T
    return bool(np.all(steps > 1e-9))


def visible_intervals(
    level: Floats,
    limits: tuple[float, float],
    common: Floats,
    k_basis: Floats,
    coefficients: Floats,
    bounds: tuple[float, float],
) -> tuple[Floats, Floats]:
    """All intervals of redshift in which a log flux lies within the faint and bright `limits`.

    The log flux is `level` − common(z) − 0.4 K(z), and may rise and fall. The other arguments are
    as for `limiting_redshift`. Returns the near ends and the far ends, by interval and galaxy.
    """
    nodes = _searched(bounds)
    # The margin keeps a flux that does not change with redshift on a limit that it equals.
    widened = limits[0] - 1e-9, limits[1] + 1e-9
    curves = common[nodes], 0.4 * k_basis[nodes], coefficients
    ends, most = _crossings(*curves, level, widened, 2)
    if most > len(ends):
        ends, most = _crossings(*curves, level, widened, most)
    steps = np.interp(ends[: max(most, 2)], np.arange(len(nodes)), nodes)
    redshifts = np.clip(redshift_at_position(steps), *bounds)
    return redshifts[0::2], redshifts[1::2]


def _searched(bounds: tuple[float, float]) -> Integers:
    first, last = grid_position(bounds)[0]
    return np.unique(np.linspace(first, last + 1, SEARCHED_NODES).round().astype(np.intp))


@kernel()
def _crossings(
    common: Floats,
    basis: Floats,
    coefficients: Floats,
    levels: Floats,
    limits: tuple[float, float],
    room: int,
) -> tuple[Floats, int]:
    """The first `room` nodes at which each galaxy crosses a limit; and the most needed."""
    last = len(common) - 1
    ends, most = np.full((room, len(levels)), float(last)), 0
    found = np.empty(2 * len(common) + 2)
    for galaxy, level in enumerate(levels):
        own = min(galaxy, len(coefficients) - 1)
        before = level - _curve(common, basis, coefficients, own, 0)
        found[0], count = 0.0, int(limits[0] <= before <= limits[1])
        for node in range(last):
            after = level - _curve(common, basis, coefficients, own, node + 1)
            if (before < limits[0]) != (after < limits[0]):
                found[count], count = node + (limits[0] - before) / (after - before), count + 1
            if (before > limits[1]) != (after > limits[1]):
                found[count], count = node + (limits[1] - before) / (after - before), count + 1
                if count > 1 and found[count - 2] > found[count - 1]:
                    found[count - 2], found[count - 1] = found[count - 1], found[count - 2]
            before = after
        for crossing in range(min(count, room)):
            ends[crossing, galaxy] = found[crossing]
        most = max(most, count + count % 2)
    return ends, most


@kernel(inline="always")
def _curve(common: Floats, basis: Floats, coefficients: Floats, which: Any, place: Any) -> float:
    galaxy, node = np.uint64(which), np.uint64(place)
    value: float = common[node]
    for term in range(np.uint64(basis.shape[1])):
        value += basis[node, term] * coefficients[galaxy, term]
    return value


@kernel()
def _crossing_nodes(
    common: Floats, basis: Floats, coefficients: Floats, levels: Floats, typical: Floats
) -> Floats:
    """The fractional node at which each galaxy's rising curve reaches its level.

    The curve is `common + basis @ coefficients[galaxy]`, linear between nodes. Newton's method,
    with the slope of a `typical` curve, nearly always finds the step; if not, bisection does.
    """
    last = len(common) - 1
    per_level = 1 / np.maximum(np.diff(typical), 1e-12)
    crossings: Floats = (levels - typical[0]) * (last / max(typical[last] - typical[0], 1e-12))
    # A pass for each step lets the processor work on many galaxies at once.
    for _ in range(NEWTON_STEPS):
        for galaxy in range(np.uint64(len(levels))):
            node = np.uint64(min(max(0.0, crossings[galaxy]), last - 1))
            miss = _curve(common, basis, coefficients, galaxy, node) - levels[galaxy]
            crossings[galaxy] = node - miss * per_level[node]
    for galaxy in range(np.uint64(len(levels))):
        level, low = levels[galaxy], int(min(max(0.0, crossings[galaxy]), last - 1))
        below = _curve(common, basis, coefficients, galaxy, low) - level
        above = _curve(common, basis, coefficients, galaxy, low + 1) - level
        if (below >= 0 and low > 0) or (above < 0 and low < last - 1):
            low, high = (0, low) if below >= 0 else (low + 1, last)
            while high - low > 1:
                middle = (low + high) // 2
                is_below = _curve(common, basis, coefficients, galaxy, middle) < level
                low, high = (middle, high) if is_below else (low, middle)
            below = _curve(common, basis, coefficients, galaxy, low) - level
            above = _curve(common, basis, coefficients, galaxy, low + 1) - level
        crossings[galaxy] = low + (
            0 if below >= 0 else 1 if above <= 0 else below / (below - above)
        )
    return crossings
