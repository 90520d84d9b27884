"""Settings of this part of the survey file."""

from phistar.survey.settings.base import Settings
from phistar.survey.settings.hrs_simulation import HrsSimulation


class SimulationSettings(Settings):
    hrs: HrsSimulation | None = None
