"""A simulated Herschel Reference Survey. It uses none of the bivariate estimators' formulas."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from phistar.errors import PhistarError
from phistar.papers.hrs import archive
from phistar.settings.hrs_simulation import HrsPopulation, HrsSimulation


def mock_catalogue(settings: HrsSimulation, rng: np.random.Generator) -> dict[str, NDArray[Any]]:
    """Simulate the columns of `archive.catalogue_columns`, for late types and then early types.

    In each type, K and SPIRE luminosities are lognormal and joined by a Gaussian copula.
    """
    late, early = (_draw(kind, getattr(settings, kind), settings, rng) for kind in archive.K_LIMITS)
    return {name: np.append(late[name], early[name]) for name in late}


def truth(settings: HrsSimulation) -> dict[str, float]:
    """The input values of ρ, by their paths in the summary.

    The whole sample is a mixture, and has none. The early types are fitted at 250 µm only.
    """
    return {
        f"populations.{kind}.bivariate.k_{band}.rho": spire.rho
        for kind in archive.K_LIMITS
        for band, spire in zip(archive.BANDS, getattr(settings, kind).spire, strict=True)
        if kind == "late" or band == archive.BANDS[0]
    }


def _draw(
    kind: str, population: HrsPopulation, settings: HrsSimulation, rng: np.random.Generator
) -> dict[str, NDArray[Any]]:
    """As in the paper, the model is that of the galaxies that were selected.

    So each is drawn first, and then put anywhere in the volume where it passes the K cut.
    """
    nearest, farthest = archive.DISTANCES
    faintest = archive.k_luminosity(archive.K_LIMITS[kind], nearest)
    if population.k.L_min < faintest:
        raise PhistarError(
            f"simulation.hrs.{kind}.k.L_min must be at least {faintest:.4g}, "
            f"which just passes the K cut at {nearest:g} Mpc"
        )
    # The three SPIRE bands see the same dust, through the same aperture.
    stars, dust, aperture = rng.standard_normal((3, population.count))
    luminosity = population.k.L_min + np.exp(population.k.mu + population.k.sigma * stars)
    depth = np.minimum(nearest * np.sqrt(luminosity / faintest), farthest)
    distance = np.cbrt(rng.uniform(nearest**3, depth**3))
    fluxes = {}
    for band, spire, median in zip(
        archive.BANDS, population.spire, settings.flux_limits, strict=True
    ):
        score = spire.rho * stars + np.sqrt(1 - spire.rho**2) * dust
        flux = np.exp(spire.mu + spire.sigma * score) / archive.spire_luminosity(
            1.0, distance, band
        )
        limit = median * 10 ** (settings.flux_limit_scatter * aperture)
        fluxes[band] = np.maximum(flux, limit), flux < limit
    k = -2.5 * np.log10(luminosity / archive.k_luminosity(0.0, distance))
    return archive.catalogue_columns(
        distance, np.full(population.count, kind == "early"), k, fluxes
    )
