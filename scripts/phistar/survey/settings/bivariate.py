"""Settings of this part of the survey file."""

from phistar.survey.settings.base import Settings


class BivariateSettings(Settings):
    pass
