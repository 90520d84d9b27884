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
    """How a survey's pairs are spread over separations, which sets the mean of ξ over them.

    `among_all` is the mean over all pairs of each Gaussian of the model of cosmic variance, and
    `across_regions` is the part from pairs in different regions. `h` is H0 / (100 km/s/Mpc).
    """

    among_all: Floats
    across_regions: Floats
    h: float

    @classmethod
    def among(
        cls, position: Floats, weight: Floats, region: Integers, *, H0: float = 100.0
    ) -> Separations:
        """From half a million pairs of randoms: rows of x, y and z in Mpc, in no special order."""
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

    def shared_variance(self, r0: float, gamma: float) -> float:
        """The variance of the density fluctuation that all regions share: their mean mutual ξ."""
        return float(amplitudes(r0 * self.h, gamma) @ self.across_regions)


@dataclass(frozen=True)
class Window:
    """How w_p was measured: in which bins, how far along the line of sight, and in what volume.

    An infinite `pi_max` and no `separations` give Eq. 27 of Wang & Rowan-Robinson (2010).
    """

    rp_min: Floats
    rp_max: Floats
    pi_max: float = math.inf
    separations: Separations | None = None

    def __post_init__(self) -> None:
        for edge in ("rp_min", "rp_max"):
            object.__setattr__(self, edge, floats(getattr(self, edge), "Mpc"))

    def take(self, bins: list[int]) -> Window:
        return Window(self.rp_min[bins], self.rp_max[bins], self.pi_max, self.separations)

    def wp(self, r0: float, gamma: float) -> Floats:
        """The expected w_p in each bin.

        A sample sets its own mean density, so it measures (1 + ξ) / (1 + I) − 1, with I the mean
        of ξ over all its pairs: the integral constraint.
        """
        return np.asarray(self.shape(gamma) / (r0**-gamma + self.constraint(gamma)))

    def constraint(self, gamma: ArrayLike) -> Floats:
        """I for r0 = 1."""
        if self.separations is None:
            return np.zeros(np.shape(gamma))
        return amplitudes(self.separations.h, gamma) @ self.separations.among_all

    def shape(self, gamma: ArrayLike) -> Floats:
        """w_p up to a factor, averaged over the area of each bin."""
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
    """`parameters` are r0 in Mpc, and γ."""

    parameters: Estimate
    chi_square: float
    degrees_of_freedom: int

    @property
    def r0(self) -> float:
        return float(self.parameters.value[0])

    @property
    def gamma(self) -> float:
        return float(self.parameters.value[1])


def fit_power_law(
    wp: Estimate, window: Window, *, gamma: float | None = None, noisy_covariance: bool = True
) -> PowerLawFit:
    """Minimise χ² with the full covariance (Eq. 33), with γ free or held.

    A covariance of p bins from N resamples is noisy. With m = N − p + (free parameters), the
    parameters' variance is (N − 1)(N − 2) / [(m − 1)(m − 2)] times what it claims, and χ² is
    (N − 1) / (m − 2) times too high. Both are corrected if `noisy_covariance`.

    No resampling sees a fluctuation δ in the density of the whole volume. Pair counts are
    divided by (1 + δ)², so the amplitude r0^γ gains a relative error of 2δ. That errs on the safe
    side where close pairs grow with δ. As they may grow on some scales and not on others, the
    first bin also gains an error of 2δ against the last.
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
        fluctuation = math.sqrt(window.separations.shared_variance(r0, gamma))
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
