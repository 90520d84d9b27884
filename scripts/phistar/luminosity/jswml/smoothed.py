"""The Gaussian-smoothed luminosity function (Loveday et al. 2015, Eq. 11)."""

from dataclasses import dataclass

import numpy as np
import scipy

from phistar.arrays import Floats
from phistar.statistics.interpolation import interpolate_evenly

NODES = 2048


@dataclass(frozen=True, eq=False)
class SmoothedLF:
    """φ per dex at even steps of log luminosity between the bounds."""

    bounds: tuple[float, float]
    phi: Floats
    bandwidth: float

    def __call__(self, log_luminosity: Floats) -> Floats:
        return interpolate_evenly(log_luminosity, self.bounds, self.phi)

    def integral(self, lower: Floats, upper: Floats) -> Floats:
        """∫ φ dx, taking φ as zero beyond the bounds."""
        # Summed from the bright end, where φ is far below the rounding error of the total.
        strips = np.ptp(self.bounds) / (NODES - 1) * (self.phi[1:] + self.phi[:-1]) / 2
        brighter = np.append(np.cumsum(strips[::-1])[::-1], 0)
        above_lower, above_upper = (
            interpolate_evenly(x, self.bounds, brighter) for x in (lower, upper)
        )
        return above_lower - above_upper


def smoothed_lf(log_luminosity: Floats, density: Floats, bounds: tuple[float, float]) -> SmoothedLF:
    """φ(x) = Σ_i (W_i / V_i) G((x − x_i) / b) / b, where `density` is W_i / V_i.

    The bandwidth is Scott's, b = 1.06 σ N^(−1/5). Near the bounds, φ is divided by the fraction of
    the kernel that lies within them.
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
