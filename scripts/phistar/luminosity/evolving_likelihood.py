"""The likelihood of a function φ(x, z) that evolves, under any selection.

    ln L = Σ_i w_i [S(x_i, z_i) / s_i(z_i)] ln φ(x_i, z_i) − ∫∫ φ(x, z) S(x, z) dx dV

s_i is a galaxy's visibility. The score has zero mean for any S that vanishes where some kind of
galaxy cannot be seen. If all galaxies of one x are seen alike, S is their visibility, and this is
the likelihood of Marshall et al. (1983). Otherwise S is that of the kind that is hardest to see.
"""

import numpy as np
import scipy

from phistar.arrays import Floats
from phistar.luminosity.eddington import ErrorKernel
from phistar.luminosity.likelihood import Likelihood, fitted_range
from phistar.luminosity.parabolas import interpolation_matrix, nodes_around, spread_on_grid
from phistar.survey.completeness_limit import is_seen_alike, moved_to
from phistar.survey.sample import Sample
from phistar.survey.visibility import Visibility

# In dex. Errors of measurement need the finer grid.
STEP, STEP_WITH_ERRORS = 0.05, 0.02
REDSHIFT_STEPS, SHELLS = 24, 2400
# In dex: S is held constant over these, where it is exact and where it is estimated.
FINE_CELL, CELL = 0.002, 0.01
MOST_NEIGHBOURS, HARDEST = 400, 0.005


class EvolvingLikelihood(Likelihood):
    """The likelihood of a `sample` within `bounds` (dex), on a grid of ln(1 + z) and x."""

    def __init__(self, sample: Sample, bounds: tuple[float, float]) -> None:
        x, redshift = sample.log_luminosity, sample.redshift
        self.used, low, high = fitted_range(x, (sample.weight > 0) & (sample.vmax > 0), bounds)
        is_alike = is_seen_alike(sample)
        cells = int((high - low) / (FINE_CELL if is_alike else CELL)) + 1
        width = (high - low) / cells
        centres = low + width * (np.arange(cells) + 0.5)
        seen = moved_to(sample, centres, 1) if is_alike else _hardest_to_see(sample, centres)
        weight = sample.weight
        if not is_alike:
            cell = np.clip((x - low) / width, 0, cells - 1).astype(np.intp)
            own = sample.visibility.at(redshift)
            weight = weight * seen.subset(cell).at(redshift) / np.where(own > 0, own, np.inf)
            self.used &= weight > 1e-9 * sample.weight
            fitted_range(x, self.used, bounds)
        x, redshift, self.weight = x[self.used], redshift[self.used], weight[self.used]

        error = sample.log_luminosity_error
        nodes = nodes_around(low, high, STEP if error is None else STEP_WITH_ERRORS)
        near, far = np.log1p(sample.selection.redshift_range)
        epochs = nodes_around(near, far, (far - near) / (REDSHIFT_STEPS - 1e-6))
        grid, nearest = spread_on_grid((np.log1p(redshift), x), (epochs, nodes), self.weight)
        volumes = _volumes(sample, seen, epochs).T @ interpolation_matrix(centres, nodes) * width
        self._needed = np.flatnonzero((volumes.ravel() != 0) | (grid != 0))
        self._occupied = np.searchsorted(self._needed, self._occupy(grid, nearest))
        # The second row keeps a parabola through a wildly steep φ from making μ too small.
        volumes = volumes.ravel()[self._needed]
        self._volumes = np.array([volumes, np.maximum(volumes, 0) / 2]).T

        self._errors, chosen = None, self._needed
        if error is not None:
            own_flux = redshift if sample.measures_selection_flux else None
            self._errors = ErrorKernel(
                nodes, nearest, error[self.used], self.weight, own_flux, rows=len(epochs)
            )
            nodes = self._errors.true_nodes
            chosen = np.arange(len(epochs) * len(nodes))
        row, column = np.divmod(chosen, len(nodes))
        self.x, self.z = nodes[column], np.expm1(epochs)[row]

    def intensity(self, ln_phi: Floats) -> tuple[Floats, Floats]:
        if self._errors:
            ln_phi = self._errors.ln_observed(ln_phi)[..., self._needed]
        expected = np.exp(np.maximum(ln_phi, -600)) @ self._volumes
        return ln_phi[..., self._occupied], expected.max(axis=-1)

    def adapt(self, ln_phi: Floats) -> bool:
        return self._errors is not None and self._errors.adapt(ln_phi)


def _hardest_to_see(sample: Sample, x: Floats) -> Visibility:
    """At each `x`, the least visible of the galaxies near it, kept to where all can be seen."""
    count = int(np.clip(len(sample) // 10, 10, MOST_NEIGHBOURS))
    moved, rank = moved_to(sample, x, count), int(HARDEST * count)
    first, last = sample.selection.redshift_range
    near = np.sort(moved.extent(np.array(last))[0].reshape(-1, count))[:, -1 - rank]
    far = np.sort(moved.extent(np.array(first))[1].reshape(-1, count))[:, rank]
    hardest = moved.integral(sample.selection.volume).reshape(-1, count).argsort()[:, rank]
    return moved.subset(count * np.arange(len(x)) + hardest).clipped(near, np.maximum(near, far))


def _volumes(sample: Sample, seen: Visibility, epochs: Floats) -> Floats:
    """∫ S dV in Mpc³ for each cell of x (row), shared among the `epochs` of ln(1 + z) (column)."""
    volume = sample.selection.volume
    first, last = np.log1p(sample.selection.redshift_range)
    edges = np.linspace(first, last, SHELLS + 1)
    within = volume(np.expm1(edges))
    shares = interpolation_matrix((edges[1:] + edges[:-1]) / 2, epochs) * np.diff(within)[:, None]
    table = np.cumulative_sum(shares, axis=0, include_initial=True)
    cumulative = scipy.interpolate.make_interp_spline(within, table, k=1)
    total = np.zeros((seen.near.shape[1], len(epochs)))
    for near, far, area in zip(seen.near, seen.far, seen.area_fraction, strict=True):
        total += area[:, None] * (cumulative(volume(far)) - cumulative(volume(near)))
    return total
