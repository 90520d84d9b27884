"""The survey file's `simulation.hrs` block."""

from typing import Annotated

from pydantic import Field

from phistar.settings.base import Settings

Positive = Annotated[float, Field(gt=0)]


class LognormalLuminosity(Settings):
    """ln(L − L_min) is normal, with L in solar units."""

    mu: float = Field(ge=0, le=50)
    sigma: float = Field(gt=0, le=5)


class KLuminosity(LognormalLuminosity):
    L_min: Positive


class SpireLuminosity(LognormalLuminosity):
    rho: float = Field(gt=-1, lt=1)
    """Of the Gaussian copula with the K band."""


class HrsPopulation(Settings):
    count: int = Field(ge=1, le=10_000_000)
    k: KLuminosity
    spire: tuple[SpireLuminosity, SpireLuminosity, SpireLuminosity]
    """At 250, 350 and 500 µm."""


class HrsSimulation(Settings):
    late: HrsPopulation
    early: HrsPopulation
    flux_limits: tuple[Positive, Positive, Positive]
    """The median upper limit in each band, in mJy."""
    flux_limit_scatter: float = Field(ge=0, le=2)
    """In dex: the limit depends on each galaxy's aperture."""
