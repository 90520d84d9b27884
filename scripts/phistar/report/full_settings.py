"""Each analysis's settings with their defaults, from which its method is written.

The workflow hands these to the report's job, which then need not import the settings' classes.
"""

from typing import Any

from phistar.settings.survey import Survey


def full_settings(survey: Survey) -> dict[str, dict[str, Any]]:
    """The settings of each analysis, by population and by name. "" is the whole sample."""
    found = {}
    for population in (None, *survey.populations):
        analyses = survey.analyses_of(population)
        own = analyses.model_dump(mode="json", include=set(analyses.requested))
        if analyses.clustering:
            own["clustering"]["f_sigma8"] = analyses.clustering.assumed_f_sigma8
        found[population or ""] = own
    return found
