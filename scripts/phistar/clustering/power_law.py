"""Fit ξ = (r / r0)^−γ to a projected correlation function, as the survey would measure it."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from phistar.arrays import Floats, Integers, floats
from phistar.errors import FitError
from phistar.statistics.cosmic_variance import WIDTHS, amplitudes, gaussians
from phistar.statistics.derivatives import jacobian
from phistar.statistics.estimate import Estimate

GAMMAS = np.linspace(0.5, 4, 351)


def _quadrature(order: int) -> tuple[Floats, Floats]:
    nodes, weights = np.polynomial.legendre.leggauss(order)
    return (nodes + 1) / 2, weights / 2


_ACROSS, _ALONG = _quadrature(6), _quadrature(24)


@dataclass(frozen=True)
class Separations:
    """The distribution of a survey's pair separations, in the form needed to average ξ over it.

    ξ is the sum of Gaussians of `phistar.statistics.cosmic_variance`, so its mean over pairs is
    linear in the mean of each Gaussian. That gives the integral constraint and the cosmic variance.

    Attributes
    ----------
    among_all
        The weighted mean of each Gaussian over all pairs; dimensionless.
    across_regions
        The part of `among_all` that comes from pairs in different regions.
    h
        H0 / (100 km/s/Mpc).
    """

    among_all: Floats
    across_regions: Floats
    h: float

    @classmethod
    def among(
        cls, position: Floats, weight: Floats, region: Integers, *, H0: float = 100.0
    ) -> Separations:
        """Measure the distribution from about half a million pairs of random points.

        Parameters
        ----------
        position
            Comoving x, y and z in Mpc, one row per random. The rows must be in random order, since
            each is paired with its neighbours in the array.
        weight
            Each random's weight.
        region
            Each random's jackknife region.
        H0
            The Hubble constant behind `position`, in km/s/Mpc.

        Returns
        -------
        Separations
            For the `separations` of a `Window`.
        """
        edges = np.r_[0, np.geomspace(1, 5 * WIDTHS.max(), 81)]
        found, possible = np.zeros((2, len(edges) - 1)), 0.0
        for shift in range(1, min(500_000 // len(weight) + 2, len(weight))):
            apart = np.linalg.norm(position - np.roll(position, shift, axis=0), axis=1) * H0 / 100
            product = weight * np.roll(weight, shift)
            near = apart < edges[-1]
            across = near & (region != np.roll(region, shift))
            found += [np.histogram(apart[n], edges, weights=product[n])[0] for n in (near, across)]
            possible += product.sum()
        among_all, across_regions = found / possible @ gaussians((edges[1:] + edges[:-1]) / 2)
        return cls(among_all, across_regions, H0 / 100)

    def cosmic_variance(self, r0: float, gamma: float) -> float:
        """The cosmic variance δ² of the whole volume's density, which resampling does not measure.

        Parameters
        ----------
        r0, gamma
            The correlation length in Mpc, and the slope, of the power law that ξ follows.

        Returns
        -------
        float
            δ², dimensionless: the sum of ξ over pairs in different regions, divided by the number
            of all pairs, both weighted.
        """
        return float(amplitudes(r0 * self.h, gamma) @ self.across_regions)


@dataclass(frozen=True)
class Window:
    """The bins, line-of-sight depth and volume in which w_p was measured, for modelling it.

    With an infinite `pi_max` and no `separations`, the model is Eq. 27 of Wang & Rowan-Robinson
    (2010), averaged over each bin.

    Attributes
    ----------
    rp_min, rp_max
        The lower and the upper edge of each r_p bin, in Mpc.
    pi_max
        The line-of-sight separation to which ξ was integrated, in Mpc.
    separations
        The survey's pair separations. With them, the model includes the integral constraint, and a
        fit's errors include cosmic variance.
    """

    rp_min: Floats
    rp_max: Floats
    pi_max: float = math.inf
    separations: Separations | None = None

    def __post_init__(self) -> None:
        for edge in ("rp_min", "rp_max"):
            object.__setattr__(self, edge, floats(getattr(self, edge), "Mpc"))

    def take(self, bins: list[int]) -> Window:
        """The same window with only the r_p bins at the indices `bins`."""
        return Window(self.rp_min[bins], self.rp_max[bins], self.pi_max, self.separations)

    def wp(self, r0: float, gamma: float) -> Floats:
        """The w_p that the survey would measure for ξ = (r / r0)^−γ.

        A sample sets its own mean density, so it measures (1 + ξ) / (1 + I) − 1, with I the mean
        of ξ over all its pairs: the integral constraint. That is projected out to `pi_max`.

        Parameters
        ----------
        r0
            The correlation length, in Mpc.
        gamma
            The slope γ, which must exceed 1 if `pi_max` is infinite.

        Returns
        -------
        Floats
            w_p in Mpc, averaged over the area of each r_p bin.
        """
        return np.asarray(self.shape(gamma) / (r0**-gamma + self.constraint(gamma)))

    def constraint(self, gamma: ArrayLike) -> Floats:
        """The integral constraint I for r0 = 1 Mpc, at each slope `gamma`.

        I is dimensionless and scales as r0^γ. It is 0 without `separations`.
        """
        if self.separations is None:
            return np.zeros(np.shape(gamma))
        return amplitudes(self.separations.h, gamma) @ self.separations.among_all

    def shape(self, gamma: ArrayLike) -> Floats:
        """w_p in Mpc for r0 = 1 Mpc, before division by 1 + I, averaged over the area of each bin.

        For any other r0, w_p is proportional to this. The axes are those of `gamma`, then r_p.
        """
        slope = np.asarray(gamma, dtype=float)[..., None, None]
        rp = self.rp_min[:, None] * (self.rp_max / self.rp_min)[:, None] ** _ACROSS[0]
        area = rp**2 * _ACROSS[1]
        if math.isinf(self.pi_max):
            ln_gamma = np.vectorize(math.lgamma)
            column = np.sqrt(np.pi) * np.exp(ln_gamma((slope - 1) / 2) - ln_gamma(slope / 2))
            lost: Floats = np.zeros(1)
        else:
            # With π = r_p sinh t, the integrand is smooth.
            end = np.arcsinh(self.pi_max / rp)
            stretch = np.cosh(end[..., None] * _ALONG[0])
            column = 2 * end * (stretch ** (1 - slope[..., None]) @ _ALONG[1])
            lost = 2 * self.pi_max * self.constraint(gamma)[..., None]
        return np.asarray((rp ** (1 - slope) * column * area).sum(-1) / area.sum(-1) - lost)


@dataclass(frozen=True)
class PowerLawFit:
    """The power law ξ = (r / r0)^−γ that best fits a projected correlation function.

    Attributes
    ----------
    parameters
        r0 in Mpc, and γ, with their errors. The error of a γ that was held is 0.
    chi_square
        χ² at the minimum, corrected for noise in the covariance if the fit was.
    degrees_of_freedom
        The number of bins less the number of free parameters.
    """

    parameters: Estimate
    chi_square: float
    degrees_of_freedom: int

    @property
    def r0(self) -> float:
        """The correlation length, in Mpc."""
        return float(self.parameters.value[0])

    @property
    def gamma(self) -> float:
        """The slope γ."""
        return float(self.parameters.value[1])


def fit_power_law(
    wp: Estimate, window: Window, *, gamma: float | None = None, noisy_covariance: bool = True
) -> PowerLawFit:
    """Fit ξ = (r / r0)^−γ to w_p, by minimising χ² with the full covariance.

        χ² = Δᵀ C⁻¹ Δ,    Δ = measured w_p − `window.wp(r0, γ)`

    Parameters
    ----------
    wp
        w_p in Mpc, with resampled errors, as from `Correlation.wp_over_regions`.
    window
        The bins of `wp`, and how it was measured.
    gamma
        The value at which to hold γ. By default γ is fitted, from 0.5 to 4, or from 1 to 4 if
        `window.pi_max` is infinite.
    noisy_covariance
        Whether to correct the errors and χ² for the finite number of resamples; see Notes.

    Returns
    -------
    PowerLawFit
        r0 in Mpc and γ, with their errors, and χ².

    Raises
    ------
    FitError
        If a bin has no finite error, the resamples are too few for the number of bins, the best γ
        is at an end of its range, or no positive amplitude fits.

    Notes
    -----
    A covariance of p bins from N resamples is noisy. With m = N − p + (free parameters), the
    parameters' true variance is (N − 1)(N − 2) / [(m − 1)(m − 2)] times the formal one, and χ² is
    (N − 1) / (m − 2) times too high.

    If the window has `separations`, the errors include cosmic variance: a fluctuation δ in the
    density of the whole volume, which resampling does not measure. Pair counts are divided by
    (1 + δ)², so the amplitude r0^γ gains a relative error of 2δ. That is conservative where the
    number of close pairs grows with δ. As it may grow on some scales and not on others, the first
    bin also gains a relative error of 2δ against the last.

    References
    ----------
    Wang & Rowan-Robinson (2010), Eq. 33, for χ².
    """
    whiten = _whitener(wp)
    measured, free = whiten @ wp.value, 2 if gamma is None else 1
    if gamma is None:
        gamma = _best_slope(measured, whiten, window)
    shape = whiten @ window.shape(gamma)
    amplitude = shape @ measured / (shape @ shape)
    if not (amplitude > 0 and amplitude * window.constraint(gamma) < 1):
        raise FitError("no power law of positive amplitude fits w_p")
    r0 = float((1 / amplitude - window.constraint(gamma)) ** (-1 / gamma))

    def model(at: Floats) -> Floats:
        return window.wp(r0 * at[0], at[1])

    design = (jacobian(model, np.array([1, gamma])) / [r0, 1])[:, :free]
    response = np.zeros((2, len(measured)))
    response[:free] = np.linalg.pinv(whiten @ design) @ whiten
    chi_square = float(np.sum((measured - amplitude * shape) ** 2))
    freedom = len(measured) - free
    if noisy_covariance:
        count, left = wp.resamples, wp.resamples - freedom
        response *= np.sqrt((count - 1) * (count - 2) / ((left - 1) * (left - 2)))
        chi_square *= (left - 2) / (count - 1)
    parameters = wp.mapped(response, [r0, gamma])
    if window.separations is not None:
        fluctuation = math.sqrt(window.separations.cosmic_variance(r0, gamma))
        tilt = np.linspace(-1, 1, len(measured)) * (len(measured) > 1) * window.wp(r0, gamma)
        parameters = parameters.with_modes(
            "cosmic_variance", fluctuation * np.array([[2 * r0 / gamma, 0], response @ tilt])
        )
    return PowerLawFit(parameters, chi_square, freedom)


def _whitener(wp: Estimate) -> Floats:
    """The matrix that turns residuals into independent ones of unit variance."""
    if not np.isfinite(wp.error).all():
        raise FitError(
            "a fitted bin has too few random pairs: add randoms, or narrow the bins' range"
        )
    if wp.resamples < len(wp.value) + 3 or np.linalg.matrix_rank(
        np.vstack([*wp.modes.values()])
    ) < len(wp.value):
        raise FitError(f"{wp.resamples} resamples give no covariance of {len(wp.value)} bins")
    return np.linalg.inv(np.linalg.cholesky(wp.covariance))


def _best_slope(measured: Floats, whiten: Floats, window: Window) -> float:
    """The amplitude enters linearly, so the search is over γ alone."""
    slopes = GAMMAS[GAMMAS > 1.005] if math.isinf(window.pi_max) else GAMMAS
    shapes = window.shape(slopes) @ whiten.T
    signal = shapes @ measured / np.linalg.norm(shapes, axis=1)
    best = int(signal.argmax())
    if best in (0, len(slopes) - 1):
        raise FitError(f"w_p has no best γ between {slopes[0]:.1f} and {slopes[-1]:.1f}")
    below, at, above = signal[best - 1 : best + 2]
    shift = (below - above) / (2 * (below - 2 * at + above))
    return float(slopes[best] + shift * (slopes[1] - slopes[0]))
