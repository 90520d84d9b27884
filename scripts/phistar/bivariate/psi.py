"""A bivariate luminosity function with its amplitude, and its integrals over x."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from phistar.arrays import Floats, Integers, floats
from phistar.bivariate.marginals import score_of
from phistar.bivariate.model import BivariateModel
from phistar.display import Plotted
from phistar.errors import PhistarError

# The widest step of the midpoint rule, in dex.
STEP = 0.04
# y is integrated between these normal scores, given x.
_TAILS = special.ndtr([-4.0, 7.0])


@dataclass(frozen=True)
class BivariateLF(Plotted):
    """ψ(x, y) = n c(F(x), G(y)) f(x) g(y), in Mpc⁻³ dex⁻².

    Edges and ranges are log₁₀ of values in the marginals' units. Results are of true values: any
    measurement errors are removed, and galaxies with limits are included.

    Attributes
    ----------
    model
        The distribution, normalised to 1.
    amplitude
        n in Mpc⁻³. It counts all that the model holds, also below the survey's limits, where it is
        an extrapolation. With 1, results are fractions.
    log_y_min
        The least y that the survey can see. Integrals over y start there.
    simulated
        Whether the galaxies are known to be simulated.

    References
    ----------
    Takeuchi (2010); Andreani et al. (2014), Eq. 7.
    """

    model: BivariateModel
    amplitude: float = 1.0
    log_y_min: float = -np.inf
    simulated: bool = False

    def __call__(self, log_x: ArrayLike, log_y: ArrayLike) -> Floats:
        """ψ in Mpc⁻³ dex⁻², at `log_x` and `log_y`, which broadcast against each other."""
        return self.amplitude * self.model.density_per_dex(10 ** floats(log_x), 10 ** floats(log_y))

    def number_in(self, x_edges: ArrayLike, y_edges: ArrayLike) -> Floats:
        """∬ ψ in Mpc⁻³, with a row for each bin of x and a column for each bin of y.

        `x_edges` are finite; `y_edges` may be infinite.
        """
        _, score, number, starts = self._steps(x_edges)
        below = self._fraction_below(score, floats(y_edges))
        return np.asarray(np.add.reduceat(number[:, None] * np.diff(below), starts))

    def function_of_y(self, x_range: tuple[float, float], y_edges: ArrayLike) -> Floats:
        """φ(y) = ∫ ψ d log x over `x_range`, in Mpc⁻³ dex⁻¹, as its mean in each bin of y."""
        return np.asarray(self.number_in(x_range, y_edges)[0] / np.diff(floats(y_edges)))

    def density_of_y(self, x_range: tuple[float, float]) -> float:
        """∬ y ψ over `x_range`: the luminosity or mass density, in y's unit per Mpc³."""
        x = 10 ** self._steps(x_range)[0][[0, -1], None]
        ends = self.model.conditional_quantile(x, _TAILS)
        low, high = np.log10(ends.clip(1e-300, 1e300)).ravel()[[ends.argmin(), ends.argmax()]]
        edges, step = np.linspace(max(low, self.log_y_min, high - 16), high, 321, retstep=True)
        return float(self.number_in(x_range, edges)[0] @ 10 ** (edges[1:] - step / 2))

    def ratio_below(self, x_range: tuple[float, float], log_ratio: ArrayLike) -> Floats:
        """The number in Mpc⁻³, over `x_range`, whose log₁₀(y/x) is below each `log_ratio`."""
        log_x, score, number, _ = self._steps(x_range)
        below = self._fraction_below(score, log_x[:, None] + np.append(-np.inf, log_ratio))
        return np.asarray(number @ (below[:, 1:] - below[:, :1]))

    def _steps(self, x_edges: ArrayLike) -> tuple[Floats, Floats, Floats, Integers]:
        """Each step's middle, median score and number in Mpc⁻³; and each bin's first step."""
        edges = floats(x_edges)
        if not (len(edges) > 1 and np.all(np.diff(edges) > 0) and np.ptp(edges) < 100):
            raise PhistarError(f"Give ascending values of log₁₀ x, unlike {edges.tolist()}.")
        starts = np.append(0, np.cumsum(np.ceil(np.diff(edges) / STEP))).astype(int)
        fine = np.interp(np.arange(starts[-1] + 1), starts, edges)
        below, above = self.model.x.tails(10**fine)
        median = score_of((below[1:] + below[:-1]) / 2, (above[1:] + above[:-1]) / 2)
        return (fine[1:] + fine[:-1]) / 2, median, -self.amplitude * np.diff(above), starts[:-1]

    def _fraction_below(self, x_score: Floats, log_y: Floats) -> Floats:
        log_y = np.maximum(log_y, self.log_y_min)
        with np.errstate(all="ignore"):
            y_score = self.model.y.score(10 ** log_y.clip(-100, 100))
            below = np.exp(self.model.copula.log_conditional(x_score[:, None], y_score))
        return np.where(np.isinf(log_y), log_y > 0, below)
