"""The radial density of the joint stepwise maximum likelihood (JSWML) method, on arrays.

Let m_j = Δ_j P_j V_j be the density-weighted volume of shell j, W_j its weighted count, and S_ij
the fraction of it in which galaxy i, of weight W_i, can be seen. Then

    ln L = Σ_j W_j ln m_j − Σ_i W_i ln V_i,        V_i = Σ_j m_j S_ij

(Cole 2011; Loveday et al. 2015, section 4). The papers find the maximum by substitution. ln L is
concave in ln m, so Newton's method reaches the same point in a few passes over the galaxies.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from phistar.arrays import Floats, Integers, kernel
from phistar.errors import FitError, PhistarError
from phistar.luminosity.jswml.shell_visibility import ShellVisibility
from phistar.resampling.replicates import sum_by_region

NO_REGION = -1
# Two shell numbers share one 16-bit key, which NumPy sorts in linear time.
MAX_SHELLS = 255
# A run of this many galaxies stays in the first-level cache while every replicate reads it.
RUN_LENGTH = 1024
# Convergence is quadratic: the error left after a step this small is about its square.
LAST_STEP = 1e-3
MAX_STEPS = 100


@dataclass(frozen=True)
class Solution:
    """The maximum of ln L, with a row for each omitted region and a column for each shell.

    Attributes
    ----------
    weighted_volume
        The density-weighted volume m_j, in Mpc³. The likelihood leaves its scale free.
    observed
        The weighted count W_j.
    exposure
        Σ_i W_i S_ij / V_i, in Mpc⁻³: the number of galaxies visible per unit of m_j.
    curvature
        −∂²ln L / ∂ln m_j ∂ln m_k, as a matrix for each row.
    """

    weighted_volume: Floats
    observed: Floats
    exposure: Floats
    curvature: Floats


def solve_shells(
    visibility: ShellVisibility,
    volume: Floats,
    *,
    omitted: tuple[int, ...] = (NO_REGION,),
    start: Floats | None = None,
) -> Solution:
    """Maximise ln L in shells of `volume` (Mpc³), once without each of the `omitted` regions.

    `NO_REGION` omits none, and `start` is a first guess at m_j. The scale makes Σ_j V_j × exposure
    equal Σ_j W_j: at P = 0, a uniform universe would hold the observed number of galaxies. A row
    does not depend on which others are solved with it.
    """
    if (shells := len(volume)) > MAX_SHELLS:
        raise PhistarError(f"JSWML takes at most {MAX_SHELLS} redshift bins, not {shells}.")
    left_out = np.array(omitted, dtype=visibility.region.dtype)
    observed = _observed(visibility, left_out, shells)
    weighted_volume = np.where(observed > 0, volume if start is None else start, 0.0)
    if len(visibility.near) == 1:
        by_edge = partial(_edge_derivatives, *_sorted_runs(visibility, shells))
    else:
        intervals = visibility.near, visibility.far, visibility.area_fraction
        by_edge = partial(_interval_derivatives, *intervals, visibility.weight, visibility.region)

    exposure = np.empty_like(weighted_volume)
    information = np.empty((*weighted_volume.shape, shells))
    active = np.arange(len(omitted))
    for _ in range(MAX_STEPS):
        slope, curvature = _derivatives(by_edge, left_out[active], weighted_volume[active])
        information[active] = _information(weighted_volume[active], slope, curvature)
        step = _newton_step(observed[active], weighted_volume[active] * slope, information[active])
        exposure[active] = (
            slope - np.matmul(curvature, (weighted_volume[active] * step)[..., None])[..., 0]
        )
        weighted_volume[active] *= np.exp(step)
        active = active[~(np.abs(step).max(axis=1) < LAST_STEP)]
        if not len(active):
            scale = ((exposure * volume).sum(axis=1) / observed.sum(axis=1))[:, None]
            return Solution(weighted_volume * scale, observed, exposure / scale, information)
    raise FitError(
        "JSWML did not converge: too few galaxies could be seen in more than one redshift bin. "
        "Narrow the redshift limits, or use fewer redshift bins."
    )


def _information(weighted_volume: Floats, slope: Floats, curvature: Floats) -> Floats:
    information = -weighted_volume[:, :, None] * curvature * weighted_volume[:, None, :]
    diagonal = np.arange(weighted_volume.shape[1])
    information[:, diagonal, diagonal] += weighted_volume * slope
    return np.asarray(information)


def _newton_step(observed: Floats, expected: Floats, information: Floats) -> Floats:
    """The change in ln m, shortened so that no shell moves by more than a factor e."""
    # This term pins the free scale, and the small ridge keeps empty shells where they are.
    pin = expected[:, :, None] * expected[:, None, :] / observed.sum(axis=1)[:, None, None]
    hessian = information + pin + 1e-9 * np.eye(observed.shape[1])
    step = np.linalg.solve(hessian, (observed - expected)[..., None])[..., 0]
    return np.asarray(step / np.maximum(1, np.abs(step).max(axis=1, keepdims=True)))


Runs = tuple[Integers, Integers, Floats, Floats, Floats, Integers]


def _sorted_runs(visibility: ShellVisibility, shells: int) -> Runs:
    """Galaxies in runs that share their first and last shell, so that the inner loop is SIMD."""
    (near,), (far,) = visibility.near, visibility.far
    first = np.minimum(near, shells - 1).astype(np.uint16)
    last = np.minimum(far, shells - 1).astype(np.uint16)
    key = first * np.uint16(shells) + last
    order = np.argsort(key, kind="stable")
    key = key[order]
    starts = np.union1d(np.flatnonzero(np.diff(key)) + 1, np.arange(0, len(key), RUN_LENGTH))
    return (
        np.append(starts, len(key)),
        np.column_stack(np.divmod(key[starts].astype(np.int64), shells)),
        (near - first)[order],
        (far - last)[order],
        visibility.weight[order],
        visibility.region[order],
    )


def _derivatives(
    by_edge: Callable[..., tuple[Floats, Floats]], omitted: Integers, weighted_volume: Floats
) -> tuple[Floats, Floats]:
    """Σ_i W_i S_ij / V_i and Σ_i W_i S_ij S_ik / V_i²."""
    enclosed = np.pad(np.cumsum(weighted_volume, axis=1), ((0, 0), (1, 0)))
    slope, curvature = by_edge(omitted, enclosed)
    # A shell's density-weighted volume is enclosed by every edge beyond it.
    slope = np.cumsum(slope[:, :0:-1], axis=1)[:, ::-1]
    curvature = np.cumsum(np.cumsum(curvature[:, :0:-1, :0:-1], axis=1), axis=2)[:, ::-1, ::-1]
    return slope, np.ascontiguousarray(curvature)


def _observed(visibility: ShellVisibility, omitted: Integers, shells: int) -> Floats:
    """Σ W in each shell, without each of the `omitted` regions."""
    region, regions = visibility.region.astype(np.intp), int(visibility.region.max(initial=0)) + 1
    sums = sum_by_region(region, visibility.shell, visibility.weight, regions=regions, bins=shells)
    return np.array([sums[np.arange(regions) != each].sum(axis=0) for each in omitted])


@kernel(fastmath={"reassoc", "contract"})
def _run_moments(
    near: Floats,
    far: Floats,
    weight: Floats,
    region: Integers,
    omitted: int,
    volumes: tuple[float, float, float],
) -> tuple[tuple[float, ...], tuple[tuple[float, ...], ...]]:
    """Σ W u / V and Σ W u uᵀ / V², where u = (1, near, far) and V = u · `volumes`."""
    a = an = af = b = bn = bf = bnn = bnf = bff = 0.0
    for i in range(len(weight)):
        n, f = near[i], far[i]
        inverse = 1 / (volumes[0] + n * volumes[1] + f * volumes[2])
        inverse = inverse if region[i] != omitted else 0.0
        once = weight[i] * inverse
        twice = once * inverse
        a += once
        an += once * n
        af += once * f
        b += twice
        bn += twice * n
        bf += twice * f
        bnn += twice * n * n
        bnf += twice * n * f
        bff += twice * f * f
    return (a, an, af), ((b, bn, bf), (bn, bnn, bnf), (bf, bnf, bff))


@kernel()
def _edge_derivatives(
    starts: Integers,
    ends: Integers,
    near: Floats,
    far: Floats,
    weight: Floats,
    region: Integers,
    omitted: Integers,
    enclosed: Floats,
) -> tuple[Floats, Floats]:
    """The sums of `_derivatives`, by the Σ m_j within each edge: a galaxy touches only four."""
    rows, edges = enclosed.shape
    slope = np.zeros((rows, edges))
    curvature = np.zeros((rows, edges, edges))
    for run in range(len(ends)):
        part = slice(starts[run], starts[run + 1])
        galaxies = near[part], far[part], weight[part], region[part]
        first, last = ends[run, 0], ends[run, 1]
        # Each of the three volumes is the difference between what two edges enclose.
        plus, minus = (last, first, last + 1), (first, first + 1, last)
        for row in range(rows):
            within = enclosed[row]
            volumes = (
                within[last] - within[first],
                within[first] - within[first + 1],
                within[last + 1] - within[last],
            )
            once, twice = _run_moments(*galaxies, omitted[row], volumes)
            for u in range(3):
                slope[row, plus[u]] += once[u]
                slope[row, minus[u]] -= once[u]
                for v in range(3):
                    curvature[row, plus[u], plus[v]] += twice[u][v]
                    curvature[row, plus[u], minus[v]] -= twice[u][v]
                    curvature[row, minus[u], plus[v]] -= twice[u][v]
                    curvature[row, minus[u], minus[v]] += twice[u][v]
    return slope, curvature


@kernel()
def _interval_derivatives(
    near: Floats,
    far: Floats,
    area_fraction: Floats,
    weight: Floats,
    region: Integers,
    omitted: Integers,
    enclosed: Floats,
) -> tuple[Floats, Floats]:
    """As `_edge_derivatives`, for galaxies that are visible over several intervals."""
    rows, edges = enclosed.shape
    slope = np.zeros((rows, edges))
    curvature = np.zeros((rows, edges, edges))
    by_edge, touched, values = np.zeros(edges), np.empty(edges, np.int64), np.empty(edges)
    for i in range(len(weight)):
        first, last = edges, 0
        for k in range(len(near)):
            if far[k, i] > near[k, i]:
                area = area_fraction[k, min(i, area_fraction.shape[1] - 1)]
                for end, signed in ((near[k, i], -area), (far[k, i], area)):
                    edge = min(int(end), edges - 2)
                    by_edge[edge] += signed * (edge + 1 - end)
                    by_edge[edge + 1] += signed * (end - edge)
                    if end > 0:  # the first edge encloses nothing
                        first, last = min(first, edge), max(last, edge + 1)
        count = 0
        for edge in range(max(first, 1), last + 1):
            if by_edge[edge] != 0:
                touched[count], values[count], by_edge[edge] = edge, by_edge[edge], 0.0
                count += 1
        for row in range(rows):
            volume = 0.0
            for u in range(count):
                volume += values[u] * enclosed[row, touched[u]]
            if region[i] == omitted[row] or volume <= 0:
                continue
            inverse = 1 / volume
            for u in range(count):
                once = weight[i] * values[u] * inverse
                slope[row, touched[u]] += once
                for v in range(count):
                    curvature[row, touched[u], touched[v]] += once * values[v] * inverse
    return slope, curvature
