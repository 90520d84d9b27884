"""Settings of this part of the survey file."""

from phistar.survey.settings.base import Settings


class LuminosityFunctionSettings(Settings):
    pass


class DensityEvolutionSettings(Settings):
    pass


class SelectionFunctionSettings(Settings):
    pass
