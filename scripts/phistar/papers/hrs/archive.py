"""The Herschel Reference Survey's catalogue, from three public tables."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from phistar.arrays import Flags, Floats
from phistar.errors import PhistarError
from phistar.io.catalogue import Catalogue
from phistar.settings.measurements import Band, Column
from phistar.survey.frames import unit_vectors
from phistar.survey.measures import band_scale
from phistar.survey.scale import FluxScale

# The selection of Boselli et al. (2010), as Andreani et al. (2014, section 3) give it.
BANDS = (250, 350, 500)  # µm
DISTANCES = (15.0, 25.0)  # Mpc, for H0 = 70 km/s/Mpc
AREA = 3649.0  # deg²
K_LIMITS = {"late": 12.0, "early": 8.7}

SOLAR_K = 3.28  # the Sun's absolute K magnitude
LAST_EARLY_TYPE = 2  # S0a, in the code of Cortese et al. (2012)
MATCH_RADIUS = 30.0  # arcsec


def k_luminosity(magnitude: Floats | float, distance: Floats | float) -> Floats:
    """The luminosity, in solar K-band units, of an apparent K `magnitude` at `distance` in Mpc."""
    return np.asarray(10 ** (FluxScale().zero_point - 0.4 * (magnitude - SOLAR_K)) * distance**2)


def spire_luminosity(millijansky: Floats | float, distance: Floats, band: int) -> Floats:
    """νL_ν in L☉, from a flux density in mJy, a `distance` in Mpc and the `band` in µm."""
    zero_point = band_scale(Band.model_validate({"wavelength": f"{band} um"}), "Jy").zero_point
    return np.asarray(10**zero_point * millijansky / 1000 * distance**2)


def catalogue_columns(
    distance: Floats, early: Flags, k: Floats, fluxes: Mapping[int, tuple[Floats, Flags]]
) -> dict[str, NDArray[Any]]:
    """The columns that the analyses use: luminosities in solar units, with their limits.

    `distance` is in Mpc, `early` flags early types, and `k` is the apparent K magnitude. `fluxes`
    holds, by wavelength in µm, flux densities in mJy and their upper-limit flags. `L_K_selection`
    is the luminosity of each galaxy's cut, `K_limit`, at its distance.
    """
    # An early type fainter than its own cut entered the survey as a late type.
    limit = np.where(early & (k <= K_LIMITS["early"]), K_LIMITS["early"], K_LIMITS["late"])
    columns = {
        "distance": distance,
        "early": early.astype(int),
        "K": k,
        "K_limit": limit,
        "L_K": k_luminosity(k, distance),
        "L_K_selection": k_luminosity(limit, distance),
    }
    for band, (flux, is_limit) in fluxes.items():
        columns[f"L_{band}"] = spire_luminosity(flux, distance, band)
        columns[f"limit_{band}"] = is_limit.astype(int)
    return columns


def assemble(*, cortese: Catalogue, ciesla: Catalogue, saga: Catalogue) -> dict[str, NDArray[Any]]:
    """Join the three tables into `catalogue_columns`, with HRS number, position and type.

    `cortese` (Cortese et al. 2012) gives positions, types and distances. `ciesla` (Ciesla et al.
    2012) gives SPIRE fluxes; its flag of 0 marks a non-detection, whose flux is its 3σ limit.
    `saga` gives the 2MASS total K of the nearest row within 30″ that has one, or else K is NaN.
    """
    number = cortese.numbers("HRS")
    if not np.array_equal(number, ciesla.numbers("HRS_1")):
        raise PhistarError(f"{cortese.source} and {ciesla.source} list different galaxies")
    ra, dec = cortese.positions(Column(name="R.A."), Column(name="Dec."))
    saga = saga.subset(np.isfinite(saga.numbers("K")))
    cosines = unit_vectors(ra, dec) @ unit_vectors(saga.numbers("RA"), saga.numbers("Dec")).T
    matched = cosines.max(axis=1) > np.cos(np.radians(MATCH_RADIUS / 3600))
    k = np.where(matched, saga.numbers("K")[cosines.argmax(axis=1)], np.nan)
    kind = cortese.numbers("Type")
    fluxes = {
        band: (ciesla.numbers(f"S{band}"), ciesla.numbers(f"Flag{band}") == 0) for band in BANDS
    }
    measured = catalogue_columns(cortese.numbers("Dist."), kind <= LAST_EARLY_TYPE, k, fluxes)
    return {"HRS": number.astype(int), "ra": ra, "dec": dec, "type": kind.astype(int), **measured}
