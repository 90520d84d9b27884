"""The Gaussian-smoothed luminosity function (Loveday et al. 2015, section 4)."""

from dataclasses import dataclass

import numpy as np
import scipy

from phistar.arrays import Floats
from phistar.display import Plotted
from phistar.statistics.interpolation import interpolate_evenly

NODES = 2048


@dataclass(frozen=True, eq=False)
class SmoothedLF(Plotted):
    """A luminosity function convolved with a Gaussian, as a table.

    Attributes
    ----------
    bounds
        The first and the last log luminosity of the table, in dex.
    phi
        φ in Mpc⁻³ dex⁻¹, at even steps between the bounds.
    bandwidth
        The Gaussian's standard deviation, in dex.
    """

    bounds: tuple[float, float]
    phi: Floats
    bandwidth: float

    def __call__(self, log_luminosity: Floats) -> Floats:
        """φ at `log_luminosity` (dex), in Mpc⁻³ dex⁻¹; constant beyond the bounds."""
        return interpolate_evenly(log_luminosity, self.bounds, self.phi)

    def integral(self, lower: Floats, upper: Floats) -> Floats:
        """∫ φ dx from `lower` to `upper` (dex), in Mpc⁻³, taking φ as zero beyond the bounds."""
        # Summed from the bright end, where φ is far below the rounding error of the total.
        strips = np.ptp(self.bounds) / (NODES - 1) * (self.phi[1:] + self.phi[:-1]) / 2
        brighter = np.append(np.cumsum(strips[::-1])[::-1], 0)
        above_lower, above_upper = (
            interpolate_evenly(x, self.bounds, brighter) for x in (lower, upper)
        )
        return above_lower - above_upper


def smoothed_lf(log_luminosity: Floats, density: Floats, bounds: tuple[float, float]) -> SmoothedLF:
    """Estimate the luminosity function with a Gaussian kernel.

        φ(x) = Σ_i (W_i / V_i) G((x − x_i) / b) / b

    G is the unit Gaussian. The bandwidth follows Scott's rule, b = 1.06 σ N^(−1/5), for N galaxies
    whose x has the standard deviation σ. Near the bounds, φ is divided by the fraction of the
    kernel that lies within them. The result is broader than the true φ, so fit models to a binned
    estimate instead.

    Parameters
    ----------
    log_luminosity
        Each galaxy's x_i, in dex.
    density
        Each galaxy's weight over its visible volume, W_i / V_i, in Mpc⁻³.
    bounds
        The range of log luminosity, in dex. Galaxies outside it are ignored.

    Returns
    -------
    lf
        A function of log luminosity that gives φ in Mpc⁻³ dex⁻¹.

    References
    ----------
    Loveday et al. (2015), section 4.
    """
    inside = (log_luminosity >= bounds[0]) & (log_luminosity <= bounds[1])
    values, density = log_luminosity[inside], density[inside]
    bandwidth = float(1.06 * values.std() * len(values) ** -0.2)
    nodes, step = np.linspace(*bounds, NODES, retstep=True)

    place = (values - bounds[0]) / step
    node = np.minimum(place.astype(np.intp), NODES - 2)
    upper_part = density * (place - node)
    gridded = np.bincount(node, density - upper_part, NODES)
    gridded += np.bincount(node + 1, upper_part, NODES)

    margin = min(int(8 * bandwidth / step) + 1, NODES - 1)
    gaussian = np.exp(-0.5 * (np.arange(-margin, margin + 1) * step / bandwidth) ** 2)
    blurred = np.convolve(gridded, gaussian)[margin : margin + NODES]
    within = scipy.special.ndtr((bounds[1] - nodes) / bandwidth) - scipy.special.ndtr(
        (bounds[0] - nodes) / bandwidth
    )
    return SmoothedLF(bounds, blurred / (np.sqrt(2 * np.pi) * bandwidth * within), bandwidth)
