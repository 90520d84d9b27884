"""A likelihood for any quantity under any selection, from each galaxy's visible volume.

    ln L = Σ_i w_i [V_ref(x_i) / V_i] ln φ(x_i) − ∫ φ(x) V_ref(x) dx

Σ w/V is unbiased for φ, so the score has zero mean for any V_ref. It is efficient where V_ref is
the harmonic mean of the V_i near x: the effective volume of Obreschkow et al. (2018). If V_i
depends on x alone, this is the Poisson likelihood of Marshall et al. (1983).
"""

from collections.abc import Callable
from functools import partial
from typing import Self

import numpy as np

from phistar.arrays import Floats, Integers
from phistar.luminosity.eddington import ErrorKernel
from phistar.luminosity.likelihood import Likelihood, fitted_range
from phistar.statistics.calibration import ln_calibration
from phistar.survey.completeness_limit import is_seen_alike, volume_at
from phistar.survey.sample import Sample

STEP = 0.01  # dex
# An exact volume may have steps, so it is sampled this many times more finely.
FINER = 5
# A finer V_ref would follow its own galaxies, and so bias φ by more than this part of its error.
TOLERATED_BIAS = 0.1
MOST_PIECES = 60


class VolumeLikelihood(Likelihood):
    """λ = φ(x) V_ref(x), with c = w V_ref / V.

    `x` is in dex and `volume` in Mpc³. Only the `bounds` (dex) count, and the fit starts at the
    faintest galaxy if that is within them. With an `error` of x in dex, φ is convolved with the
    errors, which `errors` then holds; if they are those of the selection flux, `redshift` tells how
    they depend on it. If the volume depends on x alone, `exact` gives it, and it is V_ref.
    """

    def __init__(
        self,
        x: Floats,
        volume: Floats,
        weight: Floats,
        bounds: tuple[float, float],
        error: Floats | None = None,
        redshift: Floats | None = None,
        exact: Callable[[Floats], Floats] | None = None,
    ) -> None:
        self.used, low, high = fitted_range(x, (weight > 0) & (volume > 0), bounds)
        x, volume, weight = x[self.used], volume[self.used], weight[self.used]
        nodes, step = np.linspace(low, high, int((high - low) / STEP) + 2, retstep=True)

        below, above = _between(nodes, x)
        self._widths = step * np.r_[0.5, np.ones(len(nodes) - 2), 0.5]
        if exact:
            cells = FINER * (len(nodes) - 1)
            fine = low + (high - low) * (np.arange(cells) + 0.5) / cells
            shares = _on_grid(*_between(nodes, fine), exact(fine) * step / FINER, len(nodes))
            self.weight, self._ln_reference = (
                weight,
                np.log(np.maximum(shares / self._widths, 1e-30)),
            )
        else:
            sums = [_on_grid(below, above, weight / volume**n, len(nodes)) for n in range(3)]
            self._ln_reference = _effective_volume(*sums, count=len(x))
            ln_reference = self._ln_reference[below] + above * np.diff(self._ln_reference)[below]
            self.weight = weight * np.exp(ln_reference) / volume
        nearest = below + (above > 0.5)
        self._occupied = self._occupy(_on_grid(below, above, self.weight, len(nodes)), nearest)
        self.x, self.errors = nodes, None
        if error is not None:
            redshift = None if redshift is None else redshift[self.used]
            self.errors = ErrorKernel(nodes, nearest, error[self.used], self.weight, redshift)
            self.x = self.errors.true_nodes

    @classmethod
    def of(
        cls,
        sample: Sample,
        volume: Floats,
        bounds: tuple[float, float],
        within: Callable[[Floats], Floats] | None = None,
    ) -> Self:
        """The likelihood of the galaxies of a `sample`, which are seen in each `volume`.

        `within` gives the volume out to a redshift, if those are corrected for the density.
        """
        exact = partial(volume_at, sample, within=within or sample.selection.volume)
        # At one redshift, the selection would tie the errors of any other x to its values.
        redshift = sample.redshift if sample.measures_selection_flux else None
        x, error = sample.log_luminosity, sample.log_luminosity_error
        return cls(
            x,
            volume,
            sample.weight,
            bounds,
            error,
            redshift,
            exact if len(x) and is_seen_alike(sample) else None,
        )

    def intensity(self, ln_phi: Floats) -> tuple[Floats, Floats]:
        ln_counts = (
            self.errors.ln_observed(ln_phi) if self.errors else ln_phi
        ) + self._ln_reference
        return ln_counts[..., self._occupied], np.exp(np.maximum(ln_counts, -600)) @ self._widths

    def adapt(self, ln_phi: Floats) -> bool:
        return self.errors is not None and self.errors.adapt(ln_phi)


def _between(nodes: Floats, x: Floats) -> tuple[Integers, Floats]:
    """The node below each `x`, and the part of a step by which it lies above that."""
    place = (x - nodes[0]) / (nodes[1] - nodes[0])
    below = np.minimum(place.astype(np.intp), len(nodes) - 2)
    return below, place - below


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
