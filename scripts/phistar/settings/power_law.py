"""The keys of `analyses.clustering` that decide how a power law is fitted to w_p."""

from typing import Literal

from pydantic import Field

from phistar.settings.base import Range, Settings

Weights = Literal["smooth", "diagonal", "covariance"]

USUAL_F_SIGMA8 = 0.45
"""Flat ΛCDM with Ω_m = 0.3 and σ₈ = 0.81 is within 8% of this from z = 0 to 1."""


class PowerLawSettings(Settings):
    """`fit_range` is in r_p, in Mpc."""

    fit_range: Range | None = None
    fit_weights: Weights = "smooth"
    f_sigma8: float | None = Field(None, ge=0, le=1)
    """The amplitude of coherent infall: by default 0.45, or in a simulated survey its input."""

    @property
    def assumed_f_sigma8(self) -> float:
        """`f_sigma8`, or the usual value if that is not given."""
        return USUAL_F_SIGMA8 if self.f_sigma8 is None else self.f_sigma8
