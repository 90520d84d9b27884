"""ξ from pair counts: the estimator of Landy & Szalay (1993), and two alternatives to it."""

from collections.abc import Callable
from typing import Literal

import numpy as np

from phistar.arrays import Floats
from phistar.errors import require_known

Estimator = Literal["landy_szalay", "hamilton", "blanchard_alimi"]

# Wang & Rowan-Robinson (2010), Eqs. 23 to 25, of counts over the weight of all possible pairs.
# In a cross-correlation, RD pairs the first sample's randoms with the second's galaxies.
ESTIMATORS: dict[Estimator, Callable[[Floats, Floats, Floats, Floats], Floats]] = {
    "landy_szalay": lambda dd, dr, rd, rr: (dd - dr - rd + rr) / rr,
    "hamilton": lambda dd, dr, rd, rr: dd * rr / (dr * rd) - 1,
    "blanchard_alimi": lambda dd, dr, rd, rr: dd / dr - 1,
}


def estimate_xi(estimator: Estimator, dd: Floats, dr: Floats, rd: Floats, rr: Floats) -> Floats:
    """ξ by the named `estimator`, or NaN in a bin that lacks random pairs.

    `dd`, `dr`, `rd` and `rr` are pair counts, each divided by the weight of all its possible pairs.
    """
    require_known("estimator", ESTIMATORS, estimator)
    with np.errstate(divide="ignore", invalid="ignore"):
        xi = ESTIMATORS[estimator](dd, dr, rd, rr)
    # Subtracting a region's pairs can leave a rounding error in a bin that should be empty.
    return np.where(np.isfinite(xi) & (rr > 1e-12 * rr.max()), xi, np.nan)
