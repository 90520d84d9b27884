"""The three pair counts behind a correlation function, and minimum-variance weights for them."""

from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from phistar.arrays import Floats, floats
from phistar.clustering.correlation import Correlation
from phistar.clustering.counting import count_pairs
from phistar.clustering.points import Points

# ξ falls below a power law at about this many Mpc, so J₃ stops growing.
J3_REACH = 30.0


def correlate(
    galaxies: Points,
    randoms: Points,
    *,
    rp_edges: ArrayLike,
    pi_edges: ArrayLike,
    j3: ArrayLike | None = None,
    threads: int = 1,
    shard: tuple[int, int] = (0, 1),
    progress: Callable[[str, float], None] = lambda name, share: None,
) -> Correlation:
    """Count DD, DR and RR. Options are those of `count_pairs`; `progress` is told which count."""
    regions = 0 if randoms.region is None else 1 + int(randoms.region.max(initial=0))
    bins = partial(count_pairs, rp_edges=rp_edges, pi_edges=pi_edges, j3=j3)
    count = partial(bins, regions=regions, threads=threads, shard=shard)
    return Correlation(
        count(galaxies, progress=partial(progress, "DD")),
        count(galaxies, randoms, progress=partial(progress, "DR")),
        count(randoms, progress=partial(progress, "RR")),
    )


def power_law_j3(rp_edges: ArrayLike, pi_edges: ArrayLike, *, r0: float, gamma: float) -> Floats:
    """J₃(s) = ∫₀ˢ ξ r² dr in Mpc³, for ξ = (r / r0)^−γ, at the middle of each (r_p, π) bin."""
    rp, pi = (
        np.convolve(floats(edges, "Mpc"), [0.5, 0.5], "valid") for edges in (rp_edges, pi_edges)
    )
    separation = np.minimum(np.hypot(rp[:, None], pi), J3_REACH)
    return np.asarray(r0**gamma * separation ** (3 - gamma) / (3 - gamma))
