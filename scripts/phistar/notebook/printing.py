"""Any result as text, and as an astropy table."""

from typing import Any

import phistar.notebook.bivariate_views
import phistar.notebook.clustering_views
import phistar.notebook.estimate_views
import phistar.notebook.luminosity_views
import phistar.notebook.survey_views  # noqa: F401 (they register their views)
from phistar.errors import PhistarError
from phistar.notebook.view import view


def text(result: object) -> str:
    """The title of a `result`, after any SIMULATED, and its lines."""
    seen = view(result)
    return "\n  ".join(["SIMULATED: " * seen.simulated + seen.title, *seen.lines])


def table(result: object) -> Any:
    """The astropy table of a `result`, which is a copy."""
    seen = view(result)
    if seen.table is None:
        raise PhistarError(f"there is no table of {seen.title}")
    made = seen.table().to_astropy()
    if seen.simulated:
        made.meta["simulated"] = True
    return made


def is_simulated(result: object) -> bool:
    """Whether a `result` knows that its galaxies are simulated."""
    return view(result).simulated
