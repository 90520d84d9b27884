"""Simulated galaxies as the fields of the IIFSCz's own file."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from phistar.errors import require_known
from phistar.papers.iifscz.archive import TEMPLATES, as_catalogue
from phistar.settings.survey import Survey
from phistar.simulate.catalogue import measured_redshifts
from phistar.simulate.galaxies import draw_galaxies

_UPPER_LIMIT, _GOOD_FLUX = 1, 3


def mock_fields(survey: Survey, rng: np.random.Generator) -> dict[str, NDArray[Any]]:
    """Simulate `survey` as fields of the IIFSCz's file, under the authors' names.

    Only the position in degrees, 60 µm flux in Jy, redshift and template type are simulated.
    """
    assert survey.simulation is not None
    types = survey.simulation.galaxy_types
    require_known("IIFSCz type", TEMPLATES, *types)
    galaxies = draw_galaxies(survey, rng)
    redshift, photometric = measured_redshifts(survey, galaxies, rng)
    known = np.isfinite(redshift)
    spectroscopic = known & ~photometric
    count = len(galaxies)
    return {
        "nameIRAS": np.strings.mod("SIM%08d", np.arange(count)),
        "ra": galaxies.ra,
        "dec": galaxies.dec,
        "S60": 10**galaxies.log_flux,
        "S100": np.zeros(count),
        "nq3": np.full(count, _GOOD_FLUX),
        "nq4": np.full(count, _UPPER_LIMIT),
        "zspec": np.where(spectroscopic, redshift, 0),
        "zspecFlag": spectroscopic.astype(int),
        "zneur": np.where(photometric, redshift, 0),
        "z": np.where(known, redshift, 0),
        "alir": np.zeros(count),
        "nirtem": known * np.array([TEMPLATES[name] for name in types])[galaxies.type],
        "nirflag": spectroscopic + 2 * photometric,
    }


def mock_catalogue(survey: Survey, rng: np.random.Generator) -> dict[str, NDArray[Any]]:
    """Simulate `survey` as the columns that `read_iifscz` returns, without writing a file."""
    return as_catalogue(mock_fields(survey, rng))
