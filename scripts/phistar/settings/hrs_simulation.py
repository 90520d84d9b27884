"""The survey file's `simulation.hrs` block, for a mock Herschel Reference Survey."""

from typing import Annotated

from pydantic import Field

from phistar.settings.base import Settings

Positive = Annotated[float, Field(gt=0)]


class LognormalLuminosity(Settings):
    """ln(L − L_min) is normal, with mean `mu` and standard deviation `sigma`; L is in L☉."""

    mu: float = Field(ge=0, le=50)
    sigma: float = Field(gt=0, le=5)


class KLuminosity(LognormalLuminosity):
    """An HRS population's `k`: in the K band, ln(L − L_min) is normal, with L and L_min in L☉."""

    L_min: Positive


class SpireLuminosity(LognormalLuminosity):
    """An entry of an HRS population's `spire`: a lognormal luminosity in L☉ in one band.

    `rho` is the correlation of its Gaussian copula with the K band.
    """

    rho: float = Field(gt=-1, lt=1)
    """Of the Gaussian copula with the K band."""


class HrsPopulation(Settings):
    """`simulation.hrs.late` or `early`: the number of galaxies, and their luminosities."""

    count: int = Field(ge=1, le=10_000_000)
    k: KLuminosity
    spire: tuple[SpireLuminosity, SpireLuminosity, SpireLuminosity]
    """At 250, 350 and 500 µm."""


class HrsSimulation(Settings):
    """`simulation.hrs`: late and early types of a mock Herschel Reference Survey.

    `flux_limits` are in mJy at 250, 350 and 500 µm, and `flux_limit_scatter` is in dex.
    """

    late: HrsPopulation
    early: HrsPopulation
    flux_limits: tuple[Positive, Positive, Positive]
    """The median upper limit in each band, in mJy."""
    flux_limit_scatter: float = Field(ge=0, le=2)
    """In dex: the limit depends on each galaxy's aperture."""
