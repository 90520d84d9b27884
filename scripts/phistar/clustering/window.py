"""The w_p that a survey would measure, if ξ = (r / r0)^−γ in real space."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from phistar.arrays import Floats, floats
from phistar.clustering.separations import Separations
from phistar.display import Printed
from phistar.settings.power_law import USUAL_F_SIGMA8
from phistar.statistics.cosmic_variance import TYPICAL_GAMMA, TYPICAL_R0, WIDTHS, amplitudes
from phistar.statistics.estimate import modes_of


def _quadrature(order: int) -> tuple[Floats, Floats]:
    nodes, weights = np.polynomial.legendre.leggauss(order)
    return (nodes + 1) / 2, weights / 2


_ACROSS, _ALONG = _quadrature(6), _quadrature(24)
# The Gaussians of ξ that are wider than a cluster of galaxies, about 3 h⁻¹ Mpc, join two haloes.
_TWO_HALO = WIDTHS > 3


@dataclass(frozen=True)
class Infall:
    """Coherent infall in linear theory (Kaiser 1987), for a distant observer.

    Galaxies of any bias share one velocity field. Its divergence has the correlation function
    ξ_θ = f² ξ of matter, taken as a power law of slope 1.8. So β = f / b = √(ξ_θ / ξ) follows from
    the galaxies' own ξ, and no bias need be given.

    Attributes
    ----------
    f_sigma8
        The growth rate f times the r.m.s. overdensity of matter in spheres of 8 h⁻¹ Mpc.
    H0
        The Hubble constant behind all lengths, in km/s/Mpc.
    """

    f_sigma8: float
    H0: float = 100.0

    def wp(self, rp: Floats, pi_max: float, r0: float, gamma: float) -> Floats:
        """What infall adds to w_p at `rp`, by carrying pairs inside `pi_max`; all are in Mpc.

        In redshift space ξ gains 2 ∂²∇⁻² √(ξ ξ_θ) + ∂⁴∇⁻⁴ ξ_θ, with ∂ along the line of sight
        (Hamilton 1992). Both are derivatives, so their integral depends on its ends alone:

            Δw_p = 2 π_max ξ_θ [2 / β + (3 − g μ²) / (5 − g)] / (3 − g)

        Here g is the slope of ξ_θ, and all is at r² = r_p² + π_max² and μ = π_max / r.
        """
        r, g = np.hypot(rp, pi_max), TYPICAL_GAMMA
        xi, xi_theta = (r / r0) ** -gamma, self._divergence(r)
        quadratic = xi_theta * (3 - g * (pi_max / r) ** 2) / (5 - g)
        return np.asarray(2 * pi_max * (2 * np.sqrt(xi * xi_theta) + quadratic) / (3 - g))

    def boost(self, r0: float, gamma: float) -> float:
        """The factor 1 + 2β/3 + β²/5 by which infall raises ξ, in the mean over directions.

        β is that at 8 h⁻¹ Mpc, of galaxies with this `r0` in Mpc and `gamma`.
        """
        r = 800 / self.H0
        beta = math.sqrt(self._divergence(np.array(r)) * (r / r0) ** gamma)
        return 1 + 2 * beta / 3 + beta**2 / 5

    def _divergence(self, r: Floats) -> Floats:
        """ξ_θ at `r` in Mpc, from the variance of a power law in a sphere (Peebles 1980)."""
        g = TYPICAL_GAMMA
        in_sphere = 72 / ((3 - g) * (4 - g) * (6 - g) * 2**g)
        return np.asarray(self.f_sigma8**2 / in_sphere * (r * self.H0 / 800) ** -g)


USUAL_INFALL = Infall(USUAL_F_SIGMA8)


@dataclass(frozen=True)
class Window(Printed):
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
    infall
        The galaxies' coherent velocities, which raise w_p unless `pi_max` is infinite. By default
        fσ₈ = 0.45, for the H₀ of `separations`, or else 100. None leaves them out.
    """

    rp_min: Floats
    rp_max: Floats
    pi_max: float = math.inf
    separations: Separations | None = None
    infall: Infall | None = USUAL_INFALL

    def __post_init__(self) -> None:
        for edge in ("rp_min", "rp_max"):
            object.__setattr__(self, edge, floats(getattr(self, edge), "Mpc"))
        if self.infall is USUAL_INFALL and self.separations is not None:
            object.__setattr__(self, "infall", replace(USUAL_INFALL, H0=100 * self.separations.h))

    @property
    def rp(self) -> Floats:
        """The geometric centre of each bin, in Mpc."""
        return np.sqrt(self.rp_min * self.rp_max)

    def take(self, bins: list[int]) -> Window:
        """The same window with only the r_p bins at the indices `bins`."""
        return replace(self, rp_min=self.rp_min[bins], rp_max=self.rp_max[bins])

    def wp(self, r0: float, gamma: float) -> Floats:
        """The w_p that the survey would measure for ξ = (r / r0)^−γ.

        ξ is projected out to `pi_max`, in redshift space. A sample sets its own mean density, which
        is high by δ. So its ξ is too low by the variance of δ, the integral constraint I; and it
        divides its pairs by (1 + δ)², which is correlated with them. To first order in I,

            ⟨w_p⟩ = (projection of ξ − I, less 2 I × `response`) / (1 + I).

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
        wp = self._projection(r0, gamma)
        if self.separations is None:
            return wp
        constraint, wp, response = self._in_survey(wp, self._amplitudes(r0, gamma))
        return (wp - 2 * constraint * response) / (1 + constraint)

    def response(self, r0: float, gamma: float) -> Floats:
        """How the measured w_p changes with the overdensity δ of the whole sample: dw_p / dδ.

        Pairs in one halo grow as the haloes do, by δ. Pairs in two haloes grow by 2δ and more, as
        the three-point function ζ = ξξ + ξξ + ξξ has it; see `Separations.three_point`. That is
        for typical galaxies. Others are taken to trace those with a linear bias b, so that their
        pairs grow by 1 / b as much for a given δ of their own. Dividing by (1 + δ)² then takes 2δ
        from all of them.

        The result is in Mpc, as `r0` is, and is 0 without `separations`.
        """
        if self.separations is None:
            return np.zeros_like(self.rp)
        return self._in_survey(self._projection(r0, gamma), self._amplitudes(r0, gamma))[2]

    def constraint(self, r0: float, gamma: float) -> float:
        """The integral constraint I of a power law, with `r0` in Mpc; 0 without `separations`."""
        if self.separations is None:
            return 0.0
        return float(self._amplitudes(r0, gamma) @ self.separations.among_all)

    def cosmic_modes(self, r0: float, gamma: float) -> Floats:
        """The errors of w_p that resampling misses, for a power law with `r0` in Mpc.

        They come from fluctuations that regions share, and have two parts.

        1. The whole volume is overdense by δ, which changes w_p by δ times its `response`.
        2. Those fluctuations have a power of their own, which varies as a Gaussian field's does.
           See `Separations.gaussian_covariance`.

        Returns
        -------
        Floats
            A row for each independent 1σ shift of w_p, in Mpc; none without `separations`.
        """
        if self.separations is None:
            return np.empty((0, len(self.rp)))
        xi = self._amplitudes(r0, gamma)
        modes = [math.sqrt(self.separations.cosmic_variance(xi)) * self.response(r0, gamma)]
        if math.isfinite(self.pi_max):
            covariance = self.separations.gaussian_covariance(xi, self.rp, self.pi_max)
            # The symmetric root, whose rows mean the same in all samples that have these bins.
            _, scales, right = np.linalg.svd(modes_of(covariance))
            modes += [*(right.T * scales @ right)]
        return np.array(modes)

    def _projection(self, r0: float, gamma: float) -> Floats:
        """The projection of ξ, averaged over the area of each bin."""
        rp = self.rp_min[:, None] * (self.rp_max / self.rp_min)[:, None] ** _ACROSS[0]
        wp = rp * (rp / r0) ** -gamma
        if math.isinf(self.pi_max):
            wp *= math.sqrt(math.pi) * math.gamma((gamma - 1) / 2) / math.gamma(gamma / 2)
        else:
            # With π = r_p sinh t, the integrand is smooth.
            end = np.arcsinh(self.pi_max / rp)
            wp *= 2 * end * (np.cosh(end[..., None] * _ALONG[0]) ** (1 - gamma) @ _ALONG[1])
            wp += self.infall.wp(rp, self.pi_max, r0, gamma) if self.infall else 0
        return np.asarray(np.average(wp, axis=1, weights=rp**2 * _ACROSS[1]))

    def _in_survey(self, wp: Floats, xi: Floats) -> tuple[float, Floats, Floats]:
        """I, the projection of ξ − I, and `response`, from ξ's projection and its amplitudes."""
        assert self.separations is not None
        constraint = float(xi @ self.separations.among_all)
        wp = wp - (2 * self.pi_max * constraint if math.isfinite(self.pi_max) else 0)
        two_halo, third = self._three_point @ (xi * _TWO_HALO) @ xi / constraint
        bias = math.sqrt(constraint / self._typical_constraint)
        # wp counts every pair once, so those in two haloes need counting once more.
        return constraint, wp, (wp + two_halo + third) / bias - 2 * wp

    @cached_property
    def _three_point(self) -> Floats:
        assert self.separations is not None
        return self.separations.three_point(self.rp, self.pi_max)

    @cached_property
    def _typical_constraint(self) -> float:
        assert self.separations is not None
        return self.constraint(TYPICAL_R0 / self.separations.h, TYPICAL_GAMMA)

    def _amplitudes(self, r0: float, gamma: float) -> Floats:
        """The Gaussians that make up ξ in redshift space, in the mean over directions."""
        assert self.separations is not None
        boost = self.infall.boost(r0, gamma) if self.infall else 1
        return boost * amplitudes(r0 * self.separations.h, gamma)
