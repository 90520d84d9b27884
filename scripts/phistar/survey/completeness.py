"""The fraction of galaxies that a survey records, from which their weights follow."""

import numpy as np
import scipy
from numpy.typing import ArrayLike

from phistar.arrays import Flags, Floats
from phistar.errors import FitError
from phistar.io.catalogue import Catalogue
from phistar.settings.corrections import CompletenessSettings
from phistar.statistics.estimate import Estimate
from phistar.survey.sky_map import SkyMap, nested_pixels

# Bins of this width, in magnitudes, are fine enough to leave the likelihood as it is.
BIN_WIDTH = 0.01
FEWEST_OUTCOMES = 20
# Where a survey samples only the start of the decline, b and c are degenerate.
C_LIMITS = (0.05, 20.0)


def redshift_success(magnitude: Floats, a: float, b: float, c: float) -> Floats:
    """The redshift success rate [1 + exp(a (m − b))]^−c (Loveday et al. 2015, Eq. 1).

    `magnitude` (m) and `b` are in mag, `a` is per mag, and `c` is a pure number.
    """
    return np.exp(-c * np.logaddexp(0, a * (magnitude - b)))


def imaging_completeness(settings: CompletenessSettings, rows: Catalogue) -> Floats:
    """The probability that the imaging detects each galaxy, interpolated in `settings.imaging`.

    It is 1 without that table, and NaN where the table's column is null.
    """
    if table := settings.imaging:
        return np.interp(rows.numbers(table.column), table.values, table.completeness)
    return np.ones(len(rows))


def check_imaging_table(settings: CompletenessSettings, rows: Catalogue, kept: Flags) -> None:
    """Refuse `kept` rows beyond an end of the imaging table at which the weight still changes."""
    if not (table := settings.imaging):
        return
    values = rows.numbers(table.column)[kept]
    outside = (values < table.values[0], 0, 1), (values > table.values[-1], -1, -2)
    for is_beyond, end, inner in outside:
        last = table.completeness[end]
        is_settled = last in (1, table.completeness[inner]) or last * (settings.cap or np.inf) <= 1
        if is_beyond.any() and not is_settled:
            span = f"{values.min():.4g} to {values.max():.4g}"
            cause = f"runs from {span}, and completeness.imaging ends at {table.values[end]:g}"
            raise rows.fault(table.column, f"{cause}; extend the table, or cut those galaxies")


def redshift_completeness(
    settings: CompletenessSettings, targets: Catalogue, log_flux: Floats, has_redshift: Flags
) -> Floats:
    """The probability that each target gets a redshift; 1 if `settings` give no correction.

    It follows the given or fitted `redshift_success` curve, and is NaN where that curve's column
    is null. With `flux_bins` it is the fraction that `has_redshift` in bins of `log_flux` (dex).
    """
    if curve := settings.redshift_success:
        magnitude = targets.magnitudes(curve.column)
        if curve.parameters:
            return redshift_success(magnitude, *curve.parameters)
        return redshift_success(magnitude, *fit_redshift_success(magnitude, has_redshift).value)
    if settings.flux_bins:
        return _success_by_flux(log_flux, has_redshift, settings.flux_bins)
    return np.ones(len(targets))


def _success_by_flux(log_flux: Floats, has_redshift: Flags, bins: int) -> Floats:
    """The fraction with a redshift, in bins of flux that hold equal numbers of targets."""
    edges = np.quantile(log_flux, np.linspace(0, 1, bins + 1)[1:-1])
    which = np.searchsorted(edges, log_flux)
    fraction: Floats = np.bincount(which, has_redshift)[which] / np.bincount(which)[which]
    return fraction


def sky_completeness(nside: int, ra: Floats, dec: Floats, restored: Floats) -> SkyMap:
    """The completeness that the weights leave uncorrected, Σ `restored` / targets, in each pixel.

    `nside` is the HEALPix resolution, and `ra` and `dec` (deg) place all targets. `restored` is a
    target's 1 / (success rate), or 0 if it has no redshift. A pixel without targets gets 1.
    """
    pixels, which = np.unique(nested_pixels(nside, ra, dec), return_inverse=True)
    fraction = np.bincount(which, restored) / np.bincount(which)
    return SkyMap.from_pixels("icrs", nside, [(pixels, fraction)], elsewhere=1)


def fit_redshift_success(magnitude: Floats, succeeded: Flags) -> Estimate:
    """Fit `redshift_success` to the targets' `magnitude` and `succeeded` by binomial likelihood.

    Returns a (per mag), b (mag) and c, with their errors but not their correlations. Raises a
    FitError with under 20 successes or failures, or if success does not fall with magnitude.
    """
    known = np.isfinite(magnitude)
    magnitude, succeeded = magnitude[known], succeeded[known]
    if min(succeeded.sum(), (~succeeded).sum()) < FEWEST_OUTCOMES:
        raise FitError(
            f"The redshift-success curve needs {FEWEST_OUTCOMES} targets with a redshift and as "
            f"many without; the catalogue has {succeeded.sum()} and {(~succeeded).sum()}."
        )
    steps, which = np.unique(np.round(magnitude / BIN_WIDTH), return_inverse=True)
    m, targets, successes = steps * BIN_WIDTH, np.bincount(which), np.bincount(which, succeeded)

    def ln_success(parameters: Floats) -> tuple[Floats, Floats]:
        a, b, c = parameters
        softplus, logistic = np.logaddexp(0, a * (m - b)), scipy.special.expit(a * (m - b))
        slopes = np.array([-c * logistic * (m - b), c * logistic * a, -softplus])
        return np.minimum(-c * softplus, -1e-300), slopes

    def cost(parameters: Floats) -> tuple[float, Floats]:
        ln_c, slopes = ln_success(parameters)
        failures, failure = targets - successes, -np.expm1(ln_c)
        ln_likelihood = successes @ ln_c + failures @ np.log(failure)
        return -float(ln_likelihood), -slopes @ (successes - failures * np.exp(ln_c) / failure)

    def best_within(
        c_limits: tuple[float, float], start: ArrayLike
    ) -> scipy.optimize.OptimizeResult:
        bounds = [(1e-3, 100), (None, None), c_limits]
        return scipy.optimize.minimize(
            cost, start, jac=True, bounds=bounds, options={"ftol": 1e-12}
        )

    found = best_within(C_LIMITS, [2.0, float(np.quantile(magnitude, 0.999)), 1.0])
    ln_c, slopes = ln_success(found.x)
    information = (slopes * targets * np.exp(ln_c) / -np.expm1(ln_c)) @ slopes.T
    error = np.sqrt(np.abs(np.diag(np.linalg.pinv(information, rcond=0))))
    if not error[0] < found.x[0]:
        raise FitError("Redshift success does not fall with this column, so its curve has no fit.")

    # The likelihood is far from Gaussian along the degeneracy of b and c. Widen the errors so that
    # a point of the profile in c at Δ(−2 ln L) = n² lies within n errors, for n from 1 to 3.
    for c in np.geomspace(*C_LIMITS, 13):
        other = best_within((c, c), [*found.x[:2], c])
        sigmas = np.sqrt(max(2 * (other.fun - found.fun), 1))
        if sigmas < 3:
            error = np.maximum(error, np.abs(other.x - found.x) / sigmas)
    return Estimate(found.x, {"curvature": np.diag(error)})
