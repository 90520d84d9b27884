"""A likelihood for any quantity under any selection, from each galaxy's visible volume.

    ln L = Σ_i w_i [V_ref(x_i) / V_i] ln φ(x_i) − ∫ φ(x) V_ref(x) dx

Σ w/V is unbiased for φ, so the score has zero mean for any V_ref. It is efficient where V_ref is
the harmonic mean of the V_i near x: the effective volume of Obreschkow et al. (2018). If V_i
depends on x alone, this is the Poisson likelihood of Marshall et al. (1983).
"""

from typing import Self

import numpy as np

from phistar.arrays import Floats, Integers
from phistar.errors import FitError
from phistar.luminosity.eddington import ErrorKernel
from phistar.luminosity.models import Model
from phistar.luminosity.parametric import FEWEST_GALAXIES
from phistar.statistics.calibration import ln_calibration
from phistar.survey.sample import Sample

STEP = 0.01  # dex
# A finer V_ref would follow its own galaxies, and so bias φ by more than this part of its error.
TOLERATED_BIAS = 0.1
MOST_PIECES = 60


class VolumeLikelihood:
    """ln L at its best amplitude: Σ c ln[φ(x) V_ref(x) / ∫ φ V_ref dx], with c = w V_ref / V.

    `x` is in dex and `volume` in Mpc³. Only the `bounds` (dex) count, and the fit starts at the
    faintest galaxy if that is within them. With an `error` of x in dex, φ is convolved with the
    errors; if they are those of the selection flux, `redshift` tells how they depend on it. The
    weights are assigned to a grid of x, so one evaluation costs the same for any number of
    galaxies.

    Attributes
    ----------
    used
        Which galaxies enter the likelihood.
    weight, nearest_node
        Each used galaxy's c, and its index in the result of `ln_probability`.
    typical
        Their median x.
    nodes
        The grid of x.
    errors
        The scatter by errors of measurement, or None.
    """

    def __init__(
        self,
        x: Floats,
        volume: Floats,
        weight: Floats,
        bounds: tuple[float, float],
        error: Floats | None = None,
        redshift: Floats | None = None,
    ) -> None:
        low, high = bounds
        self.used = (x >= low) & (x <= high) & (weight > 0) & (volume > 0)
        if (count := self.used.sum()) < FEWEST_GALAXIES or np.ptp(x[self.used]) < 5 * STEP:
            raise FitError(f"only {count} of {len(x)} galaxies lie in the luminosity `range`")
        if x.min() >= low:  # a galaxy that sets the end of the range is no random draw within it
            low, self.used[x.argmin()] = x.min(), False
        x, volume, weight = x[self.used], volume[self.used], weight[self.used]
        high = min(high, x.max() + 1)
        self.nodes, step = np.linspace(low, high, int((high - low) / STEP) + 2, retstep=True)
        self.typical = float(np.median(x))

        place = (x - low) / step
        below = np.minimum(place.astype(np.intp), len(self.nodes) - 2)
        above = place - below
        sums = [_on_grid(below, above, weight / volume**n, len(self.nodes)) for n in range(3)]
        self._ln_reference = _effective_volume(*sums, count=len(x))
        ln_reference = self._ln_reference[below] + above * np.diff(self._ln_reference)[below]
        self.weight = weight * np.exp(ln_reference) / volume
        self.nearest_node = below + (above > 0.5)
        self._node_weight = _on_grid(below, above, self.weight, len(self.nodes))
        self._widths = step * np.r_[0.5, np.ones(len(self.nodes) - 2), 0.5]
        self.errors = None
        if error is not None:
            self.errors = ErrorKernel(
                self.nodes,
                self.nearest_node,
                error[self.used],
                self.weight,
                None if redshift is None else redshift[self.used],
            )

    @classmethod
    def of(cls, sample: Sample, volume: Floats, bounds: tuple[float, float]) -> Self:
        """The likelihood of the galaxies of a `sample`, which are seen in each `volume`."""
        # At one redshift, the selection would tie the errors of any other x to its values.
        is_selection_flux = len(sample) and np.ptp(sample.flux_offset) < 1e-3
        x, redshift = sample.log_luminosity, sample.redshift if is_selection_flux else None
        return cls(x, volume, sample.weight, bounds, sample.log_luminosity_error, redshift)

    def __call__(self, model: Model) -> float:
        """The weighted log-likelihood of `model`, which does not depend on its amplitude."""
        return float(self._node_weight @ self.ln_probability(model))

    def ln_probability(self, model: Model) -> Floats:
        """ln p at the `nodes`, for p per dex."""
        ln_counts = self._ln_counts(model)
        ln_counts -= ln_counts.max()
        return np.asarray(ln_counts - np.log(np.exp(ln_counts) @ self._widths))

    def expected_count(self, model: Model) -> float:
        """∫ φ V_ref dx."""
        return float(np.exp(self._ln_counts(model)) @ self._widths)

    def adapt(self, model: Model) -> bool:
        """Revise the mixture of errors for a `model` near the fit. Returns whether it changed."""
        return self.errors is not None and self.errors.adapt(model)

    def _ln_counts(self, model: Model) -> Floats:
        errors = self.errors
        ln_density = model.ln_density(self.nodes) if errors is None else errors.ln_observed(model)
        # The floor keeps a node without galaxies from making 0 × ∞.
        return np.maximum(ln_density, -1e30) + self._ln_reference


def _on_grid(below: Integers, above: Floats, values: Floats, nodes: int) -> Floats:
    upper = np.bincount(below, values * above, nodes)
    return np.asarray(np.bincount(below, values, nodes) - upper + np.roll(upper, 1))


def _effective_volume(number: Floats, first: Floats, second: Floats, *, count: int) -> Floats:
    """ln V_ref at the nodes, from their Σ w, Σ w/V and Σ w/V², such that V_ref / V averages 1.

    If V_ref / V has the variance v, each linear piece biases the amplitude by v / N, beside an
    error of √[(1 + v) / N]. So the more V scatters at a given x, the fewer pieces there are.
    """
    most = int(np.clip(np.sqrt(count) / 2, 1, MOST_PIECES))
    fine = ln_calibration(number, first, most, spread=number)
    variance = max(float(second @ np.exp(2 * fine) / number.sum()) - 1, 1e-9)
    pieces = max(int(TOLERATED_BIAS * np.sqrt(count * (1 + variance)) / variance), 2)
    return fine if pieces >= most else ln_calibration(number, first, pieces, spread=number)
